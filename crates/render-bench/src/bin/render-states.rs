//! Times every pipeline state and every kind of 2D work, to show up cliffs.

use anyhow::Result;
use clap::Parser;
use render_bench::{RendererOptions, time_frames};
use sombre_raster::glam::{Mat4, Vec2, Vec3, Vec4};
use sombre_raster::*;
use std::hint::black_box;
use std::sync::Arc;

/// Times every pipeline state and every kind of 2D work, and prints Markdown tables.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    renderer: RendererOptions,
    /// How long to time each figure.
    #[arg(long, default_value_t = 0.02)]
    seconds: f64,
}

/// Width, height, and the side in pixels of the cells that fill the screen, each two triangles.
const COLUMNS: [(u32, u32, u32); 5] =
    [(320, 200, 320), (1280, 720, 1280), (3840, 2160, 3840), (1280, 720, 16), (1280, 720, 2)];

struct Bench {
    renderer: Renderer,
    list: DrawList,
    seconds: f64,
}

impl Bench {
    fn nanoseconds(&mut self, target: &mut Target, mut record: impl FnMut(&mut DrawList)) -> f64 {
        let timing = time_frames(1, self.seconds, |_| {
            self.list.reset();
            record(&mut self.list);
            self.renderer.render(&self.list, target);
        });
        timing.min_ms * 1e6
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut bench =
        Bench { renderer: options.renderer.start()?, list: DrawList::new(), seconds: options.seconds };
    print_states(&mut bench);
    print_flat_work(&mut bench);
    Ok(())
}

fn noise(count: u32) -> Vec<u32> {
    (0..count).map(|index| (index ^ index >> 7).wrapping_mul(0x9e37_79b9)).collect()
}

/// Cells that fill the screen, further away towards the top, with about 1.4 texels of a 256x256 texture to a
/// pixel.
fn wall(width: u32, height: u32, cell: u32) -> (Vec<Vertex>, Vec<u32>) {
    let (columns, rows) = (width.div_ceil(cell), height.div_ceil(cell));
    let vertex = |(index, color): (u32, u32)| {
        let at = Vec2::new(
            (index % (columns + 1)) as f32 / columns as f32,
            (index / (columns + 1)) as f32 / rows as f32,
        );
        let uv = at * Vec2::new(width as f32, height as f32) * 1.4 / 256.0;
        let position = (at * 2.0 - 1.0).extend(-1.0) * (2.0 + at.y);
        Vertex { position, normal: (at - 0.5).extend(1.0).normalize(), color, uv: [uv, at] }
    };
    let corners = |index: u32| {
        [0, 1, columns + 2, 0, columns + 2, columns + 1].map(|step| index + index / columns + step)
    };
    (
        (0..).zip(noise((columns + 1) * (rows + 1))).map(vertex).collect(),
        (0..columns * rows).flat_map(corners).collect(),
    )
}

fn states() -> Vec<(String, Style)> {
    let texture = Arc::new(Texture::new(256, 256, &noise(256 * 256)).with_mips());
    let stage = |sampler| Stage::new(texture.clone(), sampler);
    let staged = |first, second| Style { stages: [Some(first), second], ..Style::default() };
    let (bilinear, trilinear) = (Sampler::default(), Sampler { mip: Mip::Linear, ..Sampler::default() });
    let base = || staged(stage(bilinear), None);
    let second = |op| {
        Some(Stage { coords: Coords::Uv1, color: Combine { op, ..Combine::MODULATE }, ..stage(bilinear) })
    };
    let cube = Stage::new(Arc::new(Texture::cube(64, [&noise(64 * 64); 6])), bilinear);
    let fog = Some(Fog { color: WHITE, start: 1.0, end: 5.0 });
    let shiny = Some(Material { specular: Vec3::ONE, power: 20.0, ..Material::default() });
    let mut states: Vec<_> = [
        ("vertex colours", Style::default()),
        ("nearest", staged(stage(Sampler { filter: Filter::Nearest, ..bilinear }), None)),
        ("bilinear", base()),
        ("nearest mip level", staged(stage(Sampler { mip: Mip::Nearest, ..bilinear }), None)),
        ("trilinear", staged(stage(trilinear), None)),
        ("mirror", staged(stage(Sampler { wrap: [Wrap::Mirror; 2], ..bilinear }), None)),
        ("clamp", staged(stage(Sampler { wrap: [Wrap::Clamp; 2], ..bilinear }), None)),
        ("fog", Style { fog, ..base() }),
        ("alpha test", Style { min_alpha: 64, ..base() }),
        ("alpha test and blend", Style { min_alpha: 1, blend: Blend::ALPHA, ..base() }),
        ("eight lights", Style { material: Some(Material::default()), ..base() }),
        ("eight lights, specular", Style { material: shiny, ..base() }),
        (
            "alpha from the factor",
            staged(Stage { alpha: Combine::select(Arg::Factor), ..stage(bilinear) }, None),
        ),
        ("two stages, modulate", staged(stage(bilinear), second(Op::Modulate))),
        ("two stages, dot product", staged(stage(bilinear), second(Op::DotProduct3))),
        ("sphere map", staged(Stage { coords: Coords::Sphere, ..stage(bilinear) }, None)),
        ("cube map", staged(Stage { coords: Coords::Reflection, ..cube }, None)),
        ("wireframe", Style { wireframe: true, ..Style::default() }),
        (
            "all at once",
            Style {
                material: shiny,
                fog,
                min_alpha: 1,
                blend: Blend::ALPHA,
                ..staged(stage(trilinear), second(Op::Add))
            },
        ),
    ]
    .map(|(name, style)| (name.to_owned(), style))
    .into();
    // Alpha, additive, and DarkBASIC's six ghost modes.
    for numbers in [[5, 6], [5, 2], [2, 4], [1, 3], [3, 2], [2, 2], [3, 9], [9, 3]] {
        let [source, destination] =
            numbers.map(|number| Factor::from_direct3d(number).unwrap_or(Factor::One));
        states.push((
            format!("blend {source:?}, {destination:?}"),
            Style { blend: Blend::new(source, destination), ..base() },
        ));
    }
    states
}

fn print_states(bench: &mut Bench) {
    let mut walls = COLUMNS.map(|(width, height, cell)| {
        let (vertices, indices) = wall(width, height, cell);
        (Target::new(width, height), Arc::new(Mesh::new(Primitive::Triangles, &vertices, &indices)))
    });
    let headings = COLUMNS.map(|(width, height, cell)| format!("{width}x{height}, {cell} px cells"));
    println!("| ns a pixel | {} |\n|{}", headings.join(" | "), "---|".repeat(COLUMNS.len() + 1));
    let projection = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, -1.0, -1.0), Vec4::NEG_Z);
    let kind = LightKind::Point { position: Vec3::Y, range: 100.0, attenuation: [1.0, 0.0, 0.1] };
    let lights = [Light { kind, diffuse: Vec3::splat(0.2), specular: Vec3::splat(0.1) }; MAX_LIGHTS];
    let states = states();
    for (name, style) in
        [("clear only", None)].into_iter().chain(states.iter().map(|(name, style)| (&name[..], Some(style))))
    {
        let figures = walls.each_mut().map(|(target, mesh)| {
            let viewport = target.rect();
            let time = bench.nanoseconds(target, |list| {
                list.clear(viewport, Some(0), true);
                list.set_view(&View {
                    viewport,
                    view: Mat4::IDENTITY,
                    projection,
                    convention: Convention::OpenGl,
                });
                list.set_lights(Vec3::splat(0.2), &lights);
                style.inspect(|style| list.draw(mesh, &Mat4::IDENTITY, style));
            });
            format!("{:.2}", time / target.pixels().len() as f64)
        });
        println!("| {name} | {} |", figures.join(" | "));
    }
}

fn print_flat_work(bench: &mut Bench) {
    let (mut target, random) = (Target::new(1280, 720), noise(200_000));
    let texture = Arc::new(Texture::new(64, 64, &random));
    let sprite = ScreenStyle {
        texture: Some(&texture),
        sampler: Sampler { filter: Filter::Nearest, ..Sampler::default() },
        blend: Blend::ALPHA,
    };
    let turned = |x: i32, y: i32| {
        let corner = |uv| ScreenVertex {
            position: Vec2::new(x as f32, y as f32) + Vec2::from_angle(0.5).rotate(uv) * 32.0,
            uv,
            color: WHITE,
        };
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner)
    };
    type Work<'a> = &'a dyn Fn(&mut DrawList, i32, i32);
    let kinds: [(&str, usize, Work); 9] = [
        ("pixel", 200_000, &|list, x, y| list.pixel(x, y, WHITE)),
        ("span of 50", 20_000, &|list, x, y| list.span(x, x + 50, y, WHITE)),
        ("fill 10x10", 5000, &|list, x, y| list.fill(Rect::sized(x, y, 10, 10), WHITE, Blend::OPAQUE)),
        ("fill 64x64, blended", 1000, &|list, x, y| {
            list.fill(Rect::sized(x, y, 64, 64), 0x80ff_ffff, Blend::ALPHA)
        }),
        ("blit 64x64", 1000, &|list, x, y| list.blit(&texture, Rect::ALL, x, y, WHITE, Blend::OPAQUE)),
        ("blit 64x64, blended", 1000, &|list, x, y| {
            list.blit(&texture, Rect::ALL, x, y, WHITE, Blend::ALPHA)
        }),
        ("glyph 8x14, tinted", 5000, &|list, x, y| {
            list.blit(&texture, Rect::sized(0, 0, 8, 14), x, y, 0xffff_8000, Blend::ALPHA)
        }),
        ("turned sprite 32x32", 2000, &|list, x, y| list.quad(turned(x, y), &sprite)),
        ("turned sprite, then a pixel", 2000, &|list, x, y| {
            list.quad(turned(x, y), &sprite);
            list.pixel(x, y, WHITE)
        }),
    ];
    println!("\n| ns each, at 1280x720 | alone | in a frame with triangles |\n|---|---|---|");
    for (name, count, work) in kinds {
        let [alone, mixed] = [false, true].map(|with_triangles| {
            let time = bench.nanoseconds(&mut target, |list| {
                if with_triangles {
                    list.quad(turned(0, 0), &sprite);
                }
                for place in &random[..count] {
                    work(list, (place >> 16) as i32 % 1216, (place & 0xffff) as i32 % 656);
                }
            });
            time / count as f64
        });
        println!("| {name} | {alone:.1} | {mixed:.1} |");
    }

    let (vertices, indices) = wall(512, 512, 2);
    let soup: Vec<_> = indices.iter().map(|&index| vertices[index as usize]).collect();
    let pixels = target.pixels().len();
    let makers: [(&str, usize, &dyn Fn()); 4] = [
        ("target to texture, a pixel", pixels, &|| drop(black_box(target.to_texture()))),
        ("the same with mip levels", pixels, &|| drop(black_box(target.to_texture().with_mips()))),
        ("indexed mesh, a triangle", soup.len() / 3, &|| {
            drop(black_box(Mesh::new(Primitive::Triangles, &vertices, &indices)))
        }),
        ("unindexed mesh, a triangle", soup.len() / 3, &|| {
            drop(black_box(Mesh::unindexed(Primitive::Triangles, &soup)))
        }),
    ];
    println!("\n| making | ns |\n|---|---|");
    for (name, count, make) in makers {
        println!("| {name} | {:.2} |", time_frames(1, bench.seconds, |_| make()).min_ms * 1e6 / count as f64);
    }
}
