//! Writes a model's frames, meshes and materials as text.

use std::fmt::{Display, Write};

use crate::{Material, Mesh, Model};

/// The model at rest, as a text `.x` file.
pub fn write(model: &Model) -> String {
    let mut text = String::from("xof 0303txt 0032\n");
    // A lone mesh needs no frame, and so comes back as limb 0.
    let framed = model.nodes.len() > 1;
    let mut open = Vec::new();
    for (index, node) in model.nodes.iter().enumerate() {
        while open.pop_if(|&mut last| Some(last) != node.parent).is_some() {
            text += "}\n";
        }
        if framed {
            open.push(index);
            let name: String =
                node.name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
            let cells = joined((node.transform * node.adjustment.matrix()).to_cols_array().map(decimal), ",");
            let _ = writeln!(text, "Frame {name} {{\nFrameTransformMatrix {{ {cells};; }}");
        }
        if let Some(mesh) = node.mesh {
            text += &mesh_block(&model.meshes[mesh], &model.materials);
        }
    }
    text + &"}\n".repeat(open.len())
}

fn mesh_block(mesh: &Mesh, materials: &[Material]) -> String {
    let faces = list(mesh.indices.chunks(3).map(|corners| format!("3;{};", joined(corners, ","))));
    let mut text = format!("Mesh {{\n{}{faces}", list(mesh.positions.iter().map(|p| floats(p.as_ref()))));
    if !mesh.normals.is_empty() {
        let _ = writeln!(
            text,
            "MeshNormals {{\n{}{faces}}}",
            list(mesh.normals.iter().map(|n| floats(n.as_ref())))
        );
    }
    if !mesh.uvs.is_empty() {
        let _ =
            writeln!(text, "MeshTextureCoords {{\n{}}}", list(mesh.uvs.iter().map(|uv| floats(uv.as_ref()))));
    }
    if !mesh.colours.is_empty() {
        let entries = mesh.colours.iter().enumerate().map(|(vertex, colour)| {
            let [alpha, red, green, blue] = colour.to_be_bytes().map(|part| f32::from(part) / 255.0);
            format!("{vertex};{};", floats(&[red, green, blue, alpha]))
        });
        let _ = writeln!(text, "MeshVertexColors {{\n{}}}", list(entries));
    }
    let mut numbers = vec![0; mesh.indices.len() / 3];
    let mut blocks = String::new();
    for (number, part) in mesh.parts.iter().enumerate() {
        numbers[part.indices.start / 3..part.indices.end / 3].fill(number);
        blocks +=
            &material_block(part.material.map_or(&Material::default(), |material| &materials[material]));
    }
    let _ = writeln!(text, "MeshMaterialList {{\n{};\n{}{blocks}}}", mesh.parts.len(), list(numbers.iter()));
    text + "}\n"
}

fn material_block(material: &Material) -> String {
    let [diffuse, specular, emissive] =
        [&material.diffuse.as_ref()[..], material.specular.as_ref(), material.emissive.as_ref()].map(floats);
    let texture =
        material.texture.as_ref().map(|texture| texture.path.replace('\\', "/").replace(['"', '\n'], ""));
    let texture = texture.map(|path| format!("TextureFilename {{ \"{path}\"; }} ")).unwrap_or_default();
    format!("Material {{ {diffuse}; {}; {specular}; {emissive}; {texture}}}\n", decimal(material.power))
}

fn decimal(number: f32) -> String {
    format!("{number:.6}")
}

fn floats(numbers: &[f32]) -> String {
    joined(numbers.iter().copied().map(decimal), ";") + ";"
}

fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn list(items: impl ExactSizeIterator<Item: Display>) -> String {
    format!("{};\n{};\n", items.len(), joined(items, ",\n"))
}
