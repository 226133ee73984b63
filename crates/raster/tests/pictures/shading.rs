//! Blending, texture operations, light and fog, against their formulas.

use crate::*;
use glam::Vec4;
use proptest::prelude::*;

fn one_pixel(record: impl FnOnce(&mut DrawList)) -> u32 {
    picture(1, 1, record).pixels()[0]
}

fn plain(color: u32) -> Stage {
    Stage::new(Arc::new(Texture::new(1, 1, &[color])), Sampler::default())
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn blend_factors_follow_direct3d(new: u32, old: u32, source in 1usize..12, destination in 1usize..12) {
        let (s, d) = (channels(new), channels(old));
        let (sa, da, saturated) =
            (Vec4::splat(s.w), Vec4::splat(d.w), Vec3::splat(s.w.min(1.0 - d.w)).extend(1.0));
        let weights = [Vec4::ZERO, Vec4::ONE, s, 1.0 - s, sa, 1.0 - sa, da, 1.0 - da, d, 1.0 - d, saturated];
        let [first, second] =
            [source, destination].map(|number| Factor::from_direct3d(number as u32).unwrap());
        let pixel = one_pixel(|list| {
            list.fill(Rect::ALL, old, Blend::OPAQUE);
            list.draw(
                &square(|v| v.color = new),
                &Mat4::IDENTITY,
                &Style { blend: Blend::new(first, second), ..Style::default() },
            );
        });
        assert_near(pixel, s * weights[source - 1] + d * weights[destination - 1], 1.01);
    }

    #[test]
    fn texture_operations_follow_direct3d(colors: [u32; 4], number in 2u32..27) {
        let Some(op) = Op::from_direct3d(number) else { return Ok(()) };
        let [diffuse, current, a, b] = colors.map(channels);
        let result = match number {
            2 => a,
            3 => b,
            4..=6 => a * b * (1 << (number - 4)) as f32,
            7 => a + b,
            8 | 9 => (a + b - 0.5) * (number - 7) as f32,
            10 => a - b,
            11 => a + b - a * b,
            12 => b.lerp(a, diffuse.w),
            13 => b.lerp(a, a.w),
            14 => b.lerp(a, b.w),
            15 | 20 => a + b * (1.0 - a.w),
            16 => b.lerp(a, current.w),
            18 => a + a.w * b,
            19 => a * b + a.w,
            21 => (1.0 - a) * b + a.w,
            24 => Vec4::splat(4.0 * (a - 0.5).truncate().dot((b - 0.5).truncate())),
            25 => current + a * b,
            _ => a * current + b * (1.0 - current),
        };
        let texel = Combine::select(Arg::Texture);
        let first = Stage { color: texel, alpha: texel, ..plain(colors[1]) };
        let second = Stage {
            color: Combine::new(op, Arg::Texture, Arg::Factor),
            alpha: Combine::select(Arg::Diffuse),
            ..plain(colors[2])
        };
        let style = Style { stages: [Some(first), Some(second)], factor: colors[3], ..Style::default() };
        let pixel = one_pixel(|list| list.draw(&square(|v| v.color = colors[0]), &Mat4::IDENTITY, &style));
        assert_near(pixel, if op == Op::DotProduct3 { result } else { result.with_w(diffuse.w) }, 1.01);
    }

    #[test]
    fn a_spot_light_follows_direct3d(
        place in prop::array::uniform3(-3.0f32..3.0),
        power in 0.0f32..60.0,
        scale in 0.5f32..2.0,
        normalize: bool,
    ) {
        let (position, point, direction) =
            (Vec3::from(place), Vec3::new(0.0, 0.0, 4.0), Vec3::new(0.2, 0.0, 2.0));
        let kind = LightKind::Spot {
            position,
            direction,
            range: 6.0,
            attenuation: [0.8, 0.1, 0.02],
            inner: 0.8,
            outer: 2.0,
        };
        let light = Light { kind, diffuse: Vec3::new(0.9, 0.6, 0.3), specular: Vec3::new(0.2, 0.3, 0.4) };
        let (diffuse, ambient, emissive) = (Vec4::new(0.5, 0.7, 0.9, 0.6), Vec3::splat(0.5), Vec3::X * 0.1);
        let material =
            Material { diffuse, ambient, emissive, specular: Vec3::splat(0.5), power, ..Material::default() };
        let pixel = one_pixel(|list| {
            list.set_view(&deep_view(Rect::new(-1, -1, 1, 1)));
            list.set_lights(Vec3::splat(0.2), &[light]);
            let mesh =
                Mesh::unindexed(Primitive::Points, &[Vertex { normal: Vec3::NEG_Z, ..Vertex::default() }]);
            let model = Mat4::from_translation(point) * Mat4::from_scale(Vec3::splat(scale));
            list.draw(
                &Arc::new(mesh),
                &model,
                &Style { material: Some(material), normalize, ..Style::default() },
            );
        });
        let (normal, (to_light, distance)) =
            (Vec3::NEG_Z / if normalize { 1.0 } else { scale }, (position - point).normalize_and_length());
        let cone = ((-to_light.dot(direction.normalize()) - 1f32.cos()) / (0.4f32.cos() - 1f32.cos()))
            .clamp(0.0, 1.0);
        let strength =
            if distance > 6.0 { 0.0 } else { cone / (0.8 + 0.1 * distance + 0.02 * distance * distance) };
        let lit =
            emissive + ambient * 0.2 + diffuse.truncate() * light.diffuse * normal.dot(to_light) * strength;
        let highlight =
            0.5 * light.specular * normal.dot((to_light + Vec3::NEG_Z).normalize()).powf(power) * strength;
        assert_near(pixel, (lit + highlight).extend(0.6), 2.5);
    }
}

#[test]
fn the_alpha_test_keeps_its_limit_and_dropped_pixels_write_no_depth() {
    for (alpha, expected) in [(206, 5), (207, 207 << 24)] {
        let pixel = one_pixel(|list| {
            list.draw(
                &square(|v| v.color = alpha << 24),
                &Mat4::IDENTITY,
                &Style { min_alpha: 207, ..Style::default() },
            );
            list.draw(&square(|v| v.color = 5), &Mat4::from_translation(Vec3::Z * 0.5), &Style::default());
        });
        assert_eq!(pixel, expected);
    }
}

#[test]
fn fog_and_colour_follow_depth_across_a_clipped_floor() {
    let floor = square(|v| {
        v.color = if v.position.y > 0.0 { 0xffff_0000 } else { BLACK };
        v.position = Vec3::new(v.position.x * 50.0, -1.0, v.position.y * 20.0);
    });
    let target = picture(64, 64, |list| {
        list.set_view(&deep_view(Rect::sized(0, 0, 64, 64)));
        list.draw(
            &floor,
            &Mat4::IDENTITY,
            &Style { fog: Some(Fog { color: 0xff, start: 2.0, end: 10.0 }), ..Style::default() },
        );
    });
    for y in 35..64 {
        let depth = 32.0 / (y as f32 - 32.0);
        let clear = ((10.0 - depth) / 8.0).clamp(0.0, 1.0);
        assert_near(
            target.pixels()[y * 64 + 20],
            Vec4::new((depth + 20.0) / 40.0 * clear, 0.0, 1.0 - clear, 1.0),
            3.0,
        );
    }
}
