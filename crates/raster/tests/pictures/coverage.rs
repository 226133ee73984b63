//! Which pixels primitives touch.

use crate::*;
use proptest::prelude::*;

/// Adds up the vertex colours, so that a colour of 1 counts the hits.
const COUNT: Blend = Blend::new(Factor::One, Factor::One);

fn counting() -> Style {
    Style { blend: COUNT, depth_write: false, ..Style::default() }
}

/// The triangles of a 6x6 grid from -1 to 1 whose inner corners are moved a little.
fn jittered_grid(jitter: &[(f32, f32)]) -> Vec<Vec2> {
    let corner = |x: usize, y: usize| {
        let is_inner = (1..6).contains(&x) && (1..6).contains(&y);
        let moved =
            Vec2::new(x as f32, y as f32) + if is_inner { jitter[y * 7 + x].into() } else { Vec2::ZERO };
        moved / 3.0 - 1.0
    };
    let cell = |x: usize, y: usize| {
        [(0, 0), (1, 0), (1, 1), (0, 0), (0, 1), (1, 1)].map(|(dx, dy)| corner(x + dx, y + dy))
    };
    (0..36).flat_map(|index| cell(index % 6, index / 6)).collect()
}

fn jitter() -> impl Strategy<Value = Vec<(f32, f32)>> {
    prop::collection::vec((-0.2f32..0.2, -0.2f32..0.2), 49)
}

fn screen_triangles(list: &mut DrawList, corners: impl IntoIterator<Item = Vec2>) {
    let vertices: Vec<_> =
        corners.into_iter().map(|position| ScreenVertex { position, uv: Vec2::ZERO, color: 1 }).collect();
    list.triangles(&vertices, &ScreenStyle { texture: None, sampler: Sampler::default(), blend: COUNT });
}

fn hostile() -> impl Strategy<Value = f32> {
    let special =
        vec![0.0, 1.0, -1.0, 1e-40, 1e-20, 1e9, -1e9, 1e25, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
    prop_oneof![3 => -3.0f32..3.0, 1 => prop::sample::select(special), 1 => any::<u32>().prop_map(f32::from_bits)]
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_triangle_covers_the_centres_that_the_top_left_rule_gives(
        corners in prop::array::uniform3((-64i64..64, -64i64..64)),
        step in prop::sample::select(vec![1, 4, 8, 16, 40, 4000]),
    ) {
        let corners = corners.map(|(x, y)| (x * step + 1000, y * step + 1000));
        let target = picture(131, 127, |list| {
            screen_triangles(list, corners.map(|(x, y)| Vec2::new(x as f32, y as f32) / 16.0))
        });
        let side = |a: (i64, i64), b: (i64, i64), p: (i64, i64)| {
            (b.0 - a.0) * (p.1 - a.1) - (b.1 - a.1) * (p.0 - a.0)
        };
        let [a, b, c] = corners;
        let edges = if side(a, b, c) > 0 { [(a, b), (b, c), (c, a)] } else { [(a, c), (c, b), (b, a)] };
        for (index, &hits) in (0..).zip(target.pixels()) {
            let centre = (index % 131 * 16 + 8, index / 131 * 16 + 8);
            let inside = |&(a, b): &((i64, i64), (i64, i64))| {
                side(a, b, centre) + i64::from(b.1 < a.1 || (b.1 == a.1 && b.0 > a.0)) > 0
            };
            prop_assert_eq!(
                hits,
                u32::from(side(a, b, c) != 0 && edges.iter().all(inside)),
                "at {:?}",
                centre
            );
        }
    }

    #[test]
    fn shared_edges_leave_no_gap_and_no_double_hit(
        jitter in jitter(),
        scale in 1.0f32..25.0,
        angle in 0.0f32..7.0,
    ) {
        let (turn, scale) = (Vec2::from_angle(angle), scale.exp2());
        let corners = jittered_grid(&jitter).into_iter().map(|corner| turn.rotate(corner) * scale + 64.0);
        let target = picture(130, 130, |list| screen_triangles(list, corners));
        for (index, &hits) in target.pixels().iter().enumerate() {
            let from_centre =
                Vec2::new((index % 130) as f32, (index / 130) as f32).distance(Vec2::splat(63.5));
            prop_assert!(hits == 1 || (hits == 0 && from_centre > scale - 0.2), "{} hits at {}", hits, index);
        }
    }

    #[test]
    fn a_closed_room_is_seen_exactly_once(
        jitter in jitter(),
        angles in prop::array::uniform3(0.0f32..7.0),
        size in 2.0f32..500.0,
    ) {
        let grid = jittered_grid(&jitter);
        let wall = |axis: usize, side: f32| {
            grid.iter().map(move |corner| {
                let mut position = [corner.x, corner.y, side];
                position.rotate_left(axis);
                vertex(position, 1)
            })
        };
        let walls: Vec<_> = (0..3).flat_map(|axis| wall(axis, -1.0).chain(wall(axis, 1.0))).collect();
        let model = Mat4::from_euler(glam::EulerRot::XYZ, angles[0], angles[1], angles[2])
            * Mat4::from_scale(Vec3::splat(size));
        let target = picture(150, 90, |list| {
            list.set_view(&deep_view(Rect::sized(0, 0, 150, 90)));
            list.draw(&Arc::new(Mesh::unindexed(Primitive::Triangles, &walls)), &model, &counting());
        });
        prop_assert_eq!(target.pixels().iter().position(|&hits| hits != 1), None);
    }

    #[test]
    fn hostile_numbers_stay_inside_the_viewport(
        numbers in prop::collection::vec(prop::array::uniform5(hostile()), 60),
        primitive in prop::sample::select(vec![Primitive::Triangles, Primitive::Triangles, Primitive::Lines, Primitive::Points]),
        (wireframe, scale, bias) in (any::<bool>(), hostile(), prop_oneof![Just(0.0), hostile()]),
    ) {
        let vertices: Vec<_> = numbers
            .iter()
            .map(|&[x, y, z, u, v]| Vertex {
                normal: Vec3::new(u, v, x),
                uv: [Vec2::new(u, v); 2],
                ..vertex([x, y, z], WHITE)
            })
            .collect();
        let texture = Arc::new(Texture::new(5, 3, &[WHITE; 15]).with_mips());
        let sampler = Sampler { mip: Mip::Linear, wrap: [Wrap::Repeat, Wrap::Mirror], ..Sampler::default() };
        let cube = Stage {
            coords: Coords::Reflection,
            ..Stage::new(Arc::new(Texture::cube(1, [&[WHITE]; 6])), sampler)
        };
        let material = Material { specular: Vec3::ONE, power: scale, ..Material::default() };
        let stages = [Some(Stage::new(texture.clone(), sampler)), Some(cube)];
        let style =
            Style { wireframe, depth_bias: bias, material: Some(material), stages, ..Style::default() };
        let viewport = Rect::new(9, 7, 90, 71);
        let target = picture(100, 80, |list| {
            list.set_view(&deep_view(viewport));
            let kind =
                LightKind::Point { position: Vec3::splat(scale), range: scale, attenuation: [scale; 3] };
            list.set_lights(Vec3::ONE, &[Light { kind, diffuse: Vec3::ONE, specular: Vec3::ONE }]);
            let mesh = Arc::new(Mesh::unindexed(primitive, &vertices));
            list.draw(&mesh, &Mat4::IDENTITY, &style);
            list.draw(&mesh, &Mat4::from_scale(Vec3::splat(scale)), &style);
            list.set_clip(viewport);
            let flat: Vec<_> = vertices
                .iter()
                .map(|v| ScreenVertex { position: v.position.truncate() * 50.0, uv: v.uv[0], color: WHITE })
                .collect();
            list.triangles(&flat, &ScreenStyle { texture: Some(&texture), sampler, blend: Blend::OPAQUE });
        });
        for (index, &pixel) in (0..).zip(target.pixels()) {
            prop_assert!(pixel == 0 || viewport.contains(index % 100, index / 100));
        }
    }
}

fn hits(target: &Target) -> u32 {
    target.pixels().iter().sum()
}

#[test]
fn culling_goes_by_the_winding_on_the_screen() {
    for (cull, expected) in [(Cull::None, 64), (Cull::Clockwise, 0), (Cull::CounterClockwise, 64)] {
        let target = picture(8, 8, |list| {
            list.draw(&square(|v| v.color = 1), &Mat4::IDENTITY, &Style { cull, ..counting() })
        });
        assert_eq!(hits(&target), expected, "{cull:?}");
    }
}

#[test]
fn only_depths_between_the_planes_are_drawn() {
    for (z, expected) in [(0.99, 0), (1.01, 64), (990.0, 64), (1010.0, 0), (-5.0, 0)] {
        let target = picture(8, 8, |list| {
            list.set_view(&deep_view(Rect::sized(0, 0, 8, 8)));
            let model = Mat4::from_translation(Vec3::Z * z) * Mat4::from_scale(Vec3::splat(2.0 * z));
            list.draw(&square(|v| v.color = 1), &model, &counting());
        });
        assert_eq!(hits(&target), expected, "at {z}");
    }
}

#[test]
fn direct3d_samples_pixels_at_their_corners() {
    for (convention, expected) in [(Convention::OpenGl, [1, 0, 0, 0]), (Convention::Direct3D9, [1, 1, 0, 0])]
    {
        let target = picture(4, 1, |list| {
            list.set_view(&View { convention, ..flat_view(Rect::sized(0, 0, 4, 1)) });
            list.draw(
                &square(|v| v.color = 1),
                &Mat4::from_translation(Vec3::new(-1.35, 0.0, 0.5)),
                &counting(),
            );
        });
        assert_eq!(target.pixels(), expected);
    }
}

#[test]
fn lines_points_and_wireframes_are_one_pixel_wide() {
    let draw = |primitive, places: &[[f32; 3]], wireframe| {
        let vertices: Vec<_> = places.iter().map(|&place| vertex(place, 1)).collect();
        let mesh = Arc::new(Mesh::unindexed(primitive, &vertices));
        hits(&picture(200, 200, |list| list.draw(&mesh, &Mat4::IDENTITY, &Style { wireframe, ..counting() })))
    };
    assert_eq!(draw(Primitive::Points, &[[0.0; 3], [0.513, 0.2, 0.0], [3.0, 0.0, 0.0]], false), 2);
    assert_eq!(draw(Primitive::Lines, &[[-0.5, 0.1, 0.0], [0.5, 0.43, 0.0]], false), 100);
    assert_eq!(draw(Primitive::Lines, &[[0.1, -1e6, 0.0], [0.2, 1e6, 0.0]], false), 200);
    assert_eq!(draw(Primitive::Triangles, &[[0.0; 3], [0.5, 0.0, 0.0], [0.0, 0.5, 0.0]], true), 150);
}

#[test]
fn bad_indices_and_empty_things_draw_nothing() {
    let target = picture(8, 8, |list| {
        let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]].map(|place| vertex(place, 1));
        list.draw(
            &Arc::new(Mesh::new(Primitive::Triangles, &corners, &[0, 1, 3, 0, 1])),
            &Mat4::IDENTITY,
            &counting(),
        );
        list.draw(&Arc::new(Mesh::unindexed(Primitive::Lines, &[])), &Mat4::IDENTITY, &counting());
        for viewport in [
            Rect::new(5, 5, 2, 2),
            Rect::new(i32::MAX, i32::MIN, i32::MIN, i32::MAX),
            Rect::new(90, 0, 99, 9),
        ] {
            list.set_view(&flat_view(viewport));
            list.draw(&square(|_| ()), &Mat4::IDENTITY, &counting());
        }
    });
    assert_eq!(hits(&target), 0);
    assert!(picture(0, 5, |list| list.pixel(0, 0, 1)).pixels().is_empty());
}
