//! ASE files, and the way from any model to Pocket's files and back.

use std::io::Cursor;

use glam::Vec3;
use image::{ImageFormat, Rgba, RgbaImage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sombre_formats::p3d::{Converted, Options, convert};
use sombre_formats::{Creases, Model, Result, Source};
use sombre_pocket::{Scene, Texel, Vec3 as Fixed3};

const MILL: &str = include_str!("scene/mill.ase");

type Files = Vec<(&'static str, Vec<u8>)>;

fn row(pixels: &[[u8; 4]], format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_fn(pixels.len() as u32, 1, |x, _| Rgba(pixels[x as usize]))
        .write_to(&mut file, format)
        .unwrap();
    file.into_inner()
}

fn files() -> Files {
    let png = |pixels: &[[u8; 4]]| row(pixels, ImageFormat::Png);
    vec![
        ("brick.png", png(&[[255, 0, 255, 255], [255, 0, 0, 128], [255, 0, 0, 127], [0, 0, 0, 255]])),
        ("ivy#k.png", png(&[[63, 63, 63, 255], [0, 64, 0, 255]])),
        ("cloth08.png", png(&[[255, 0, 0, 255]; 3])),
        ("cloth09.png", png(&[[0, 255, 0, 255]; 3])),
        ("cloth10.png", png(&[[0, 0, 255, 255]; 3])),
    ]
}

fn with_source<T>(name: &str, bytes: &[u8], files: &Files, work: impl FnOnce(Source) -> T) -> T {
    let sibling =
        &mut |path: &str| Some(files.iter().find(|file| file.0.eq_ignore_ascii_case(path))?.1.clone());
    work(Source { name, bytes, sibling, creases: Creases::Split })
}

fn converted(name: &str, bytes: impl AsRef<[u8]>, files: &Files) -> Result<Converted> {
    with_source(name, bytes.as_ref(), files, |source| convert(source, &Options::default()))
}

fn mill(from: &str, to: &str) -> Result<Converted> {
    assert!(MILL.contains(from));
    converted("mill.ase", MILL.replace(from, to), &files())
}

fn open(converted: &Converted) -> Scene<'_> {
    Scene::new(&converted.p3d, &converted.tex).unwrap()
}

fn colours(scene: &Scene, object: &str, part: usize) -> Vec<u16> {
    let texture = scene.find(object).unwrap().parts().nth(part).unwrap().texture;
    texture.all_texels().iter().map(|texel| texel.colour()).collect()
}

#[test]
fn objects_come_out_upright_about_their_pivots_in_their_hierarchy() {
    let converted = mill("", "").unwrap();
    let scene = open(&converted);
    let tree: Vec<_> =
        scene.objects().map(|object| (object.name, object.parent, object.local.origin)).collect();
    assert_eq!(
        tree,
        [
            ("mühle größer", None, Fixed3::int(100, 0, 0)),
            ("wall", Some(0), Fixed3::int(0, 20, 0)),
            ("hub", Some(1), Fixed3::int(0, 30, 5)),
            ("sail", Some(2), Fixed3::int(-5, 0, 0)),
        ]
    );
    // The mirror and the scale are in the vertices, and the faces still look along Max's -Y.
    let sail = scene.find("sail").unwrap();
    assert_eq!((sail.placement.origin, sail.placement.x), (Fixed3::int(100, 50, 10), Fixed3::int(1, 0, 0)));
    let mesh = sail.parts().next().unwrap().mesh;
    let corners = mesh.faces()[0].corners().map(|corner| mesh.vertices()[usize::from(corner)].position());
    assert_eq!(corners, [Fixed3::int(-20, 0, 0), Fixed3::ZERO, Fixed3::int(0, 10, 0)]);
    assert_eq!(mesh.intensities(), [255; 4]);
}

#[test]
fn sub_materials_bring_their_mapping_and_colours_become_intensities() {
    let converted = mill("", "").unwrap();
    let parts: Vec<_> = open(&converted).find("wall").unwrap().parts().collect();
    let uvs = |part: usize| {
        parts[part].mesh.tex_coords().iter().map(|at| at.uv().map(|part| part.0 as f32 / 65536.0))
    };
    assert!(uvs(0).eq([[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]));
    assert!(uvs(1).eq([[1.5, 1.25], [-0.5, 0.25], [-0.5, 1.25]]));
    assert_eq!(parts[0].mesh.intensities(), [51, 51, 76]);
}

#[test]
fn only_low_alpha_or_darkness_in_a_k_texture_is_transparent() {
    let converted = mill("", "").unwrap();
    let key = Texel::KEY.colour();
    assert_eq!(colours(&open(&converted), "wall", 0), [0xf83f, 0xf800, key, 0]);
    assert_eq!(colours(&open(&converted), "wall", 1), [key, 0x0200]);
}

#[test]
fn tga_and_plain_bmp_bring_their_alpha() {
    let pixels = [[255, 0, 0, 0], [255, 0, 0, 255]];
    let header =
        [0x4d42_0000, 62, 0, 54, 40, 2, 1, 32 << 16 | 1, 0, 8, 0, 0, 0, 0, 0x00ff_0000, 0xffff_0000_u32];
    let bmp = header.iter().flat_map(|word| word.to_le_bytes()).skip(2).collect();
    for picture in [row(&pixels, ImageFormat::Tga), bmp] {
        let converted =
            converted("mill.ase", MILL, &[vec![("brick.png", picture)], files()].concat()).unwrap();
        assert_eq!(colours(&open(&converted), "wall", 0), [Texel::KEY.colour(), 0xf800]);
    }
}

#[test]
fn sequences_and_lists_are_animated_but_separate_textures_are_not() {
    let frames = |converted: Result<Converted>| -> Vec<_> {
        colours(&open(&converted.unwrap()), "sail", 0).into_iter().step_by(4).collect()
    };
    assert_eq!(frames(mill("", "")), [0xf800, 0x07e0, 0x001f]);
    assert_eq!(frames(mill("BRICK.PNG", "cloth09.png")), [0xf800]);
    let list = ("wave.ifl", b"; waves\r\nC:\\maps\\Cloth10.png 2\r\ncloth08.png\r\n".to_vec());
    let listed =
        converted("mill.ase", MILL.replace("cloth08.png", "wave.ifl"), &[files(), vec![list]].concat());
    assert_eq!(frames(listed), [0x001f, 0x001f, 0xf800]);
}

#[test]
fn files_as_exporters_write_them_give_the_same_result() {
    let clean = mill("", "").unwrap();
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{MILL}").encode_utf16().flat_map(bytes).collect();
    let variants: [Vec<u8>; 8] = [
        MILL.replace('\t', "\u{a0}").replace(" {", "\u{a0}{").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        MILL.chars().map(|letter| letter as u8).collect(),
        MILL.replace('.', ",").replace(",png", ".png").replace(",PNG", ".PNG").into(),
        MILL.replace('\n', "\r\n").into(),
        MILL.replace('\n', "\r").into(),
        MILL.replace("*MATERIAL 0 {", "*MATERIAL {").replace('\n', " ").into(),
    ];
    for (number, variant) in variants.iter().enumerate() {
        let converted = converted("mill.ase", variant, &files()).unwrap();
        assert!(converted.p3d == clean.p3d && converted.tex == clean.tex, "variant {number}");
    }
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    let cases = [
        ("B: 2 C: 3", "B: 2 C: 4", "*MESH_FACE uses vertex 4 of a mesh that has 4"),
        ("40.50", "4O.50", "*MESH_VERTEX has `4O.50` where a number belongs"),
        (
            "*MESH_TFACE 1\t0",
            "*MESH_TFACE 1\t-1",
            "*MESH_TFACE has `-1` where a whole number from 0 up belongs",
        ),
        ("*MATERIAL_REF 1", "*MATERIAL_REF 7", "*MATERIAL_REF names material 7, which the file lacks"),
        (
            "*PLUGIN_DATA {",
            "*PLUGIN_DATA { *MORE {",
            "*PLUGIN_DATA is never closed: the file is cut short or lacks a `}`",
        ),
    ];
    for (from, to, cause) in cases {
        let line = MILL.lines().position(|line| line.contains(from)).unwrap() + 1;
        assert_eq!(mill(from, to).unwrap_err().to_string(), format!("mill.ase:{line}: {cause}"));
    }
    assert!(
        mill("PARENT \"wall\"", "PARENT \"sail\"").unwrap_err().cause.ends_with("`sail` is its own ancestor")
    );
}

#[test]
fn an_object_without_its_texture_is_named_but_still_reads_as_a_model() {
    let bare = MILL.replace("*MATERIAL_REF 1", "");
    assert!(
        converted("mill.ase", &bare, &files()).unwrap_err().cause.starts_with("object `sail` has no texture")
    );
    assert_eq!(sombre_formats::read_bytes("mill.ase", bare.as_bytes()).unwrap().meshes.len(), 2);
    let cause = mill("cloth08", "linen").unwrap_err().cause;
    assert_eq!(cause, "the texture of object `sail`, `linen.png`, was not found beside the model");
}

fn world_triangles(model: &Model) -> Vec<Vec3> {
    let placed = model
        .nodes
        .iter()
        .zip(model.pose(None))
        .filter_map(|(node, pose)| Some((&model.meshes[node.mesh?], pose)));
    placed
        .flat_map(|(mesh, pose)| {
            mesh.indices.iter().map(move |&at| pose.transform_point3(mesh.positions[at as usize]))
        })
        .collect()
}

#[test]
fn a_p3d_file_reads_back_as_the_model_that_it_came_from() {
    let Converted { p3d, tex, .. } = mill("", "").unwrap();
    let before = with_source("mill.ase", MILL.as_bytes(), &files(), sombre_formats::read).unwrap();
    let after =
        with_source("models\\mill.p3d", &p3d, &vec![("mill.tex", tex)], sombre_formats::read).unwrap();
    let (from, to) = (world_triangles(&before), world_triangles(&after));
    assert!(
        to.len() == 12 && from.iter().zip(&to).all(|(a, b)| a.abs_diff_eq(*b, 1e-3)),
        "{from:?} became {to:?}"
    );
    assert!(
        after.materials[0].transparent && after.materials[0].texture.as_ref().unwrap().embedded.is_some()
    );
    assert!(sombre_formats::read_bytes("mill.p3d", &p3d).unwrap_err().cause.contains("mill.tex"));
}

#[test]
fn another_format_converts_with_many_vertices_and_too_great_a_size() {
    let face = |n: u32| format!("v {n}00 0 0\nv {n}50 0 0\nv {n}00 1000 0\nf -3/1 -2/1 -1/1\n");
    let obj = format!("mtllib a.mtl\nusemtl a\nvt 900.5 0\n{}", (0..1000).map(face).collect::<String>());
    let library = ("a.mtl", b"newmtl a\nmap_Kd brick.png\n".to_vec());
    let converted = converted("big.obj", obj, &[files(), vec![library]].concat()).unwrap();
    let scene = open(&converted);
    assert!(converted.notes[0].contains("scaled by 0.1 "), "{:?}", converted.notes);
    assert_eq!(scene.bounds().max.to_array().map(|part| (part.0 + 0x8000) >> 16), [9995, 100, 0]);
    let meshes = || scene.objects().flat_map(|object| object.parts()).map(|part| part.mesh);
    assert_eq!(meshes().map(|mesh| mesh.faces().len()).sum::<usize>(), 1000);
    assert!(
        meshes().all(|mesh| mesh.vertices().len() <= 128 && mesh.tex_coords()[0].uv()[0].abs().0 == 0x8000)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_export_is_refused_or_gives_valid_files(at in 0..MILL.len(), cut in 0..9_usize, insert in "[-{}*\"\n 0-9e.é]{0,4}") {
        let bytes = MILL.as_bytes();
        let damaged = [&bytes[..at], insert.as_bytes(), &bytes[(at + cut).min(bytes.len())..]].concat();
        if let Ok(converted) = converted("mill.ase", damaged, &files()) {
            prop_assert!(Scene::new(&converted.p3d, &converted.tex).is_ok());
        }
    }
}
