//! What 3D costs through BASIC, beside what it is compared with: `cargo bench -p sombre --bench world`.
//!
//! Each program prints the milliseconds that its frames took. Everything runs on one thread, in turn, and the best
//! of several rounds counts.

use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use sombre_engine::scene::{Camera, Shape};
use sombre_raster::glam::{EulerRot, Mat4, Vec3};
use sombre_raster::{
    Convention, Cull, DrawList, Light, LightKind, Material, Mesh, Primitive, Renderer, Style, Target, View,
};

const FRAMES: u32 = 300;
const ROUNDS: u32 = 5;

/// 1000 lit, turning cubes in a block of 10 by 10 by 10.
const CUBES: (&str, &str) = (
    "for n = 0 to 999
        make object cube n + 1, 2 : position object n + 1, (n mod 10) * 4 - 18, (n / 10 mod 10) * 4 - 18, n / 100 * 4 + 30
    next n",
    "for n = 0 to 999 : rotate object n + 1, frame + n, frame * 2, 0 : next n",
);

/// Milliseconds a frame.
fn basic(set_up: &str, each_frame: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let source = format!(
        "sync on : sync rate 0 : autocam off : backdrop on\n{set_up}
        for frame = -3 to {FRAMES} - 1\nif frame = 0 then started = timer()\n{each_frame}\nsync\nnext frame
        print timer() - started"
    );
    std::fs::write(folder.path().join("a.dba"), source).unwrap();
    let arguments = ["run", "a.dba", "--headless", "--clock", "real", "--threads", "1"];
    let output =
        Command::new(env!("CARGO_BIN_EXE_sombre")).current_dir(&folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().parse::<f64>().unwrap() / f64::from(FRAMES)
}

fn timed(mut frame: impl FnMut(f32)) -> f64 {
    let started = Instant::now();
    (0..FRAMES).for_each(|number| frame(number as f32));
    started.elapsed().as_secs_f64() * 1000.0 / f64::from(FRAMES)
}

/// The scene of [`CUBES`] through the renderer's own API.
fn cubes_directly() -> f64 {
    let cube = Shape::Box(Vec3::splat(2.0)).geometry();
    let mesh = Arc::new(Mesh::new(Primitive::Triangles, cube.vertices(), cube.indices()));
    let (mut renderer, mut target, mut list) = (Renderer::new(1), Target::new(640, 480), DrawList::new());
    let projection = Camera::default().projection(target.rect());
    let view =
        View { viewport: target.rect(), view: Mat4::IDENTITY, projection, convention: Convention::Direct3D9 };
    let sun = Light {
        kind: LightKind::Directional { direction: Vec3::new(0.1, -0.7, 0.2) },
        diffuse: Vec3::ONE,
        specular: Vec3::ZERO,
    };
    let style =
        Style { material: Some(Material::default()), cull: Cull::CounterClockwise, ..Style::default() };
    timed(|frame| {
        list.reset();
        list.clear(target.rect(), Some(0xff19_4c7f), true);
        list.set_view(&view);
        list.set_lights(Vec3::splat(0.25), &[sun]);
        for n in 0..1000 {
            let place =
                Vec3::new((n % 10 * 4 - 18) as f32, (n / 10 % 10 * 4 - 18) as f32, (n / 100 * 4 + 30) as f32);
            let turn = Mat4::from_euler(
                EulerRot::ZYX,
                0.0,
                (frame * 2.0).to_radians(),
                (frame + n as f32).to_radians(),
            );
            list.draw(&mesh, &(Mat4::from_translation(place) * turn), &style);
        }
        renderer.render(&list, &mut target);
    })
}

fn compare(title: &str, measured: impl Fn() -> f64, against: &str, other: impl Fn() -> f64) {
    let best = |best: (f64, f64), _| (best.0.min(measured()), best.1.min(other()));
    let (own, other) = (0..ROUNDS).fold((f64::MAX, f64::MAX), best);
    println!("{title}: {own:.3} ms a frame; {against}: {other:.3} ms; ratio {:.2}", own / other);
}

fn main() {
    let cubes = || basic(CUBES.0, CUBES.1);
    compare("1000 cubes in BASIC", cubes, "through the renderer's API", cubes_directly);

    let scattered = "for n = 2001 to 52000 : make object cube n, 2 : position object n, rnd(9000) - 4500, 0, -50 - rnd(9000) : next n";
    compare(
        "with 50,000 more out of view",
        || basic(&format!("{}\n{scattered}", CUBES.0), CUBES.1),
        "without",
        cubes,
    );

    let matrix = |cells: u32| {
        let set_up = format!(
            "cls 255 : get image 1, 0, 0, 64, 64 : set camera range 1, 400 : position camera {cells} * 5, 30, {cells} * 5
            make matrix 1, {cells} * 10, {cells} * 10, {cells}, {cells} : prepare matrix texture 1, 1, 2, 2"
        );
        basic(&set_up, "yrotate camera frame")
    };
    compare("a matrix of 1,000,000 tiles", || matrix(1000), "of 10,000", || matrix(100));

    let rays = |side: u32| {
        let shoot = "for n = 1 to 1000 : d# = intersect object(1, rnd(80) - 40, rnd(80) - 40, -99, 0, 0, 99) : next n";
        basic(&format!("backdrop off : make object sphere 1, 100, {side}, {side} : hide object 1"), shoot)
    };
    compare("1000 rays at 1,000,000 triangles", || rays(707), "at 1000", || rays(22));

    // One vertex is in view and the rest are past the camera's range, so the mesh is made ready but hardly drawn.
    let set_up = "make memblock 1, 12 + 196605 * 32
        write memblock dword 1, 0, 274 : write memblock dword 1, 4, 32 : write memblock dword 1, 8, 196605
        for v = 0 to 196604 : write memblock float 1, 20 + v * 32, 9000 * (v > 0) + 5 : write memblock float 1, 28 + v * 32, 1 : next v
        make mesh from memblock 1, 1 : make object 1, 1, 0";
    let copy = || {
        let (from, mut to) = (vec![1_u8; 196_605 * 32], vec![0; 196_605 * 32]);
        timed(|_| black_box(&mut to).copy_from_slice(black_box(&from)))
    };
    let change = || basic(set_up, "change mesh from memblock 1, 1 : change mesh 1, 0, 1") - basic(set_up, "");
    compare("changing a mesh of 196,605 vertices", change, "copying its memblock", copy);
}
