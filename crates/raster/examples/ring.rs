//! Draws a shiny, textured ring over a foggy floor, and writes the picture as a PPM:
//!
//! `cargo run -p sombre-raster --example ring > ring.ppm`

use sombre_raster::glam::camera::lh::{proj::directx::perspective, view::look_at_mat4};
use sombre_raster::glam::{Mat4, Quat, Vec2, Vec3};
use sombre_raster::*;
use std::f32::consts::TAU;
use std::io::Write;
use std::sync::Arc;

const SKY: u32 = 0xff8c_aad2;

fn main() -> std::io::Result<()> {
    let mut target = Target::new(640, 480);
    let mut list = DrawList::new();
    list.clear(target.rect(), Some(SKY), true);
    list.set_view(&View {
        viewport: target.rect(),
        view: look_at_mat4(Vec3::new(0.0, 2.5, -4.0), Vec3::Y * 1.3, Vec3::Y),
        projection: perspective(1.0, 640.0 / 480.0, 0.1, 200.0),
        convention: Convention::Direct3D9,
    });
    let sun = LightKind::Directional { direction: Vec3::new(0.5, -1.0, 0.8) };
    list.set_lights(Vec3::splat(0.3), &[Light { kind: sun, diffuse: Vec3::splat(0.8), specular: Vec3::ONE }]);

    let squares: Vec<_> = (0..64 * 64)
        .map(|i| if (i % 64 < 32) == (i / 64 < 32) { 0xffd8_5030 } else { 0xfff0_e8d0 })
        .collect();
    let texture = Arc::new(Texture::new(64, 64, &squares).with_mips());
    let matt = Style {
        material: Some(Material::default()),
        stages: [Some(Stage::new(texture, Sampler { mip: Mip::Linear, ..Sampler::default() })), None],
        fog: Some(Fog { color: SKY, start: 3.0, end: 40.0 }),
        ..Style::default()
    };
    let floor = surface(Vec2::splat(40.0), |uv| (Vec3::new(uv.x - 0.5, 0.0, uv.y - 0.5) * 100.0, Vec3::Y));
    list.draw(&floor, &Mat4::IDENTITY, &matt);

    let ring = surface(Vec2::new(10.0, 4.0), |uv| {
        let around = Quat::from_rotation_z(uv.x * TAU);
        let normal = around * Quat::from_rotation_y(uv.y * TAU) * Vec3::X;
        (around * Vec3::X + normal * 0.4, normal)
    });
    let shiny = Material { specular: Vec3::ONE, power: 30.0, ..Material::default() };
    let place = Mat4::from_translation(Vec3::Y * 1.4) * Mat4::from_rotation_y(0.6);
    list.draw(&ring, &place, &Style { material: Some(shiny), ..matt });

    // 2D work takes its turn in the same list.
    list.fill(Rect::new(0, 440, 640, 480), 0x8000_0000, Blend::ALPHA);
    Renderer::new(0).render(&list, &mut target);

    let rgb = target.pixels().iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
    std::io::stdout().write_all(&b"P6 640 480 255\n".iter().copied().chain(rgb).collect::<Vec<_>>())
}

/// A grid of triangles from a function that gives a position and a normal for u and v from 0 to 1.
fn surface(repeats: Vec2, shape: impl Fn(Vec2) -> (Vec3, Vec3)) -> Arc<Mesh> {
    const CELLS: u32 = 64;
    const ROW: u32 = CELLS + 1;
    let vertex = |index: u32| {
        let uv = Vec2::new((index % ROW) as f32, (index / ROW) as f32) / CELLS as f32;
        let (position, normal) = shape(uv);
        Vertex { position, normal, uv: [uv * repeats; 2], color: WHITE }
    };
    let cell =
        |index: u32| [0, 1, ROW + 1, 0, ROW + 1, ROW].map(|step| index / CELLS * ROW + index % CELLS + step);
    let (vertices, indices): (Vec<_>, Vec<_>) =
        ((0..ROW * ROW).map(vertex).collect(), (0..CELLS * CELLS).flat_map(cell).collect());
    Arc::new(Mesh::new(Primitive::Triangles, &vertices, &indices))
}
