use sombre_formats::{Creases, MAX_NESTING, Source};

use crate::samples::{self, X};
use crate::{assert_near, failure, model, names};

#[test]
fn frames_materials_bones_and_keys_are_read() {
    let model = model("a.x", X);
    assert_eq!(names(&model), ["", "body", "leg", "arm"]);
    let mesh = &model.meshes[0];
    assert_eq!(mesh.indices, [0, 1, 2, 0, 2, 3]);
    assert_eq!(mesh.colours, [u32::MAX, u32::MAX, 0xffff_0000, u32::MAX]);
    assert_eq!((mesh.bones[0].node, &mesh.bones[0].weights[..]), (Some(3), &[(1, 1.0), (2, 0.5)][..]));
    let material = &model.materials[mesh.parts[0].material.unwrap()];
    assert_near(material.ambient, [1.0, 0.5, 0.25]);
    assert_eq!(material.texture.as_ref().unwrap().candidates()[..2], ["art/wall.bmp", "wall.bmp"]);
    assert_eq!(model.frames(), 10.0);
    assert_near(model.pose(Some(5.0))[3].w_axis.truncate(), [5.0, 1.0, 0.0]);
    assert_near(model.pose(Some(99.0))[3].x_axis.truncate(), [0.0, 1.0, 0.0]);
}

#[test]
fn sloppy_files_give_the_same_model() {
    let clean = model("a.x", X);
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(X.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        X.replace(';', ";;"),
        X.replace(";,", ",").replace(";;", ""),
        X.replace(',', ";"),
        X.replace('\n', " // remark {\r\n"),
        X.replace('\n', " # remark\r"),
        X.replace("0032", "0064"),
        X.replace(' ', "\u{a0}"),
        X.replace("1.500000", "1,500000").replace(".000000", ",000000"),
        X.replace("0.000000", "-1.#IND00"),
        X.replace("MeshNormals", "Unheard odd { 2; 1.0, 2.0; Inner { \"}\"; } } MESHNORMALS"),
        X.replace("Frame arm {", "Frame arm{<01234567-89ab-cdef-0123-456789abcdef>"),
        format!("\u{feff}{X}}}"),
        X.trim_end().trim_end_matches('}').to_owned(),
    ];
    for (number, bytes) in texts
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16, samples::compressed(X.as_bytes(), 300)])
        .enumerate()
    {
        assert_eq!(model("a.x", bytes), clean, "variant {number}");
    }
}

#[test]
fn empty_and_orphaned_bones_load() {
    for lists in ["0; ; ;", "0; 0; 0.0;"] {
        let model = model("a.x", X.replace("\"arm\"; 2; 1,2; 1.0,0.5;", &format!("\"nobody\"; {lists}")));
        let bone = &model.meshes[0].bones[0];
        assert_eq!((bone.node, bone.weights.len(), bone.offset), (None, 0, glam::Mat4::IDENTITY));
    }
}

#[test]
fn binary_and_compressed_files_agree() {
    let plain = model("a.x", samples::binary_x());
    assert_eq!(names(&plain), ["sail"]);
    assert_near(plain.meshes[0].positions[2], [3.0, 0.0, 0.0]);
    assert_near(plain.meshes[0].normals[0], [0.0, 0.0, -1.0]);
    assert_eq!(model("a.x", samples::compressed(&samples::binary_x(), 50)), plain);
}

#[test]
fn a_crease_splits_its_vertices_unless_asked_not_to() {
    let text = X
        .replace("1; 4;0,1,2,3;;", "2; 3;0,1,2;, 3;0,2,3;;")
        .replace("1; 0.0;0.0;-1.0;; 1; 4;0,0,0,0;;", "2; 0;0;-1;, 0;1;0;; 2; 3;0,0,0;, 3;1,1,1;;");
    let split = model("a.x", &text).meshes.remove(0);
    assert_eq!((split.positions.len(), split.bones[0].weights.len()), (6, 3));
    let source = Source {
        name: "a.x",
        bytes: text.as_bytes(),
        sibling: &mut |_| None,
        creases: Creases::LastFaceWins,
    };
    let kept = sombre_formats::read(source).unwrap().meshes.remove(0);
    assert_eq!((kept.positions.len(), kept.normals[0]), (4, glam::Vec3::Y));
}

#[test]
fn what_is_written_reads_back() {
    let (before, after) = (model("a.x", X), model("b.x", sombre_formats::x::write(&model("a.x", X))));
    let [old, new] = [&before, &after].map(|model| &model.meshes[0]);
    assert_eq!(
        (&old.positions, &old.uvs, &old.colours, &old.indices),
        (&new.positions, &new.uvs, &new.colours, &new.indices)
    );
    assert_eq!(before.materials[0].specular, after.materials[0].specular);
}

#[test]
fn errors_name_the_file_the_line_and_the_cause() {
    assert_eq!(
        failure("a.x", X.replace("4;0,1,2,3", "4;0,1,2,9")),
        "a.x:8: in `mesh square`, a face uses vertex 9 of a mesh that has 4"
    );
    assert!(
        failure("a.x", X.replace("  4; 0.0", "  4000000000; 0.0"))
            .starts_with("a.x:8: in `mesh square`, 12000000000 more")
    );
    assert!(failure("a.x", format!("xof 0303txt 0032{}", "Frame{".repeat(MAX_NESTING + 1))).contains("nest"));
    assert!(failure("a.x", "hello").contains("does not start with `xof`"));
}
