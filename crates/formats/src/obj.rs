//! Wavefront OBJ files, read by `tobj`.

use std::cell::RefCell;
use std::collections::HashSet;

use glam::{Vec2, Vec3};

use crate::bytes::text;
use crate::mesh::pack_colour;
use crate::polygon::triangulate;
use crate::{Creases, Error, Material, Mesh, Model, Node, Result, Source, Texture};

/// Clean UTF-8 with plain line ends, points for decimal commas, and the short forms that `tobj` refuses spelt out.
fn tidy(bytes: &[u8]) -> String {
    let mut tidy = String::with_capacity(bytes.len());
    for line in text(bytes).replace("\r\n", "\n").replace("\\\n", " ").split(['\n', '\r']) {
        let keyword = line.split_whitespace().next().unwrap_or_default();
        if matches!(keyword, "v" | "vt" | "vn" | "f" | "Ka" | "Kd" | "Ks" | "Ke" | "Ns" | "Ni" | "d") {
            let line = line.split('#').next().unwrap_or_default().replace(',', ".");
            tidy += &line;
            if keyword.starts_with('K') {
                // One value is a grey. The library reads only three, and panics at fewer.
                tidy += &format!(" {}", line.split_whitespace().skip(1).last().unwrap_or("0")).repeat(3);
            }
        } else if matches!(line.trim(), "newmtl" | "usemtl") {
            tidy += &format!("{keyword} unnamed");
        } else {
            tidy += line;
        }
        tidy.push('\n');
    }
    tidy
}

pub(crate) fn read(source: &mut Source) -> Result<Model> {
    let text = tidy(source.bytes);
    let sibling = RefCell::new(&mut *source.sibling);
    // Some files name their library again for each object.
    let libraries = RefCell::new(HashSet::new());
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let mut rest = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut rest, &options, |path| {
        let bytes = sibling.borrow_mut()(&path.to_string_lossy()).ok_or(tobj::LoadError::OpenFileFailed)?;
        let is_new = libraries.borrow_mut().insert(bytes.clone());
        if is_new { tobj::load_mtl_buf(&mut tidy(&bytes).as_bytes()) } else { Ok(Default::default()) }
    });
    let (objects, materials) = loaded.map_err(|error| {
        // Faces are only checked when their object ends, so their line is not known.
        let late = error.to_string().contains("out of bounds");
        let line = text[..text.len() - rest.len()].lines().count() as u32;
        Error::at((!late).then_some(line), error.to_string())
    })?;

    let materials = materials.unwrap_or_default().into_iter().map(material).collect();
    let mut model = Model { nodes: vec![Node::default()], materials, ..Model::default() };
    for object in objects.into_iter().filter(|object| !object.mesh.indices.is_empty()) {
        // An object comes in one piece for each of its materials.
        if model.meshes.is_empty() || model.nodes.last().is_some_and(|node| node.name != object.name) {
            let mesh = Some(model.meshes.len());
            model.nodes.push(Node { name: object.name, parent: Some(0), mesh, ..Node::default() });
            model.meshes.push(Mesh::default());
        }
        let last = model.meshes.len() - 1;
        model.meshes[last].append(&mesh(&object.mesh)?, object.mesh.material_id);
    }
    Ok(model)
}

fn mesh(piece: &tobj::Mesh) -> Result<Mesh> {
    let vectors = |floats: &[f32]| floats.as_chunks().0.iter().copied().map(Vec3::from_array).collect();
    let mut mesh = Mesh {
        positions: vectors(&piece.positions),
        normals: vectors(&piece.normals),
        colours: piece
            .vertex_color
            .as_chunks()
            .0
            .iter()
            .map(|&[r, g, b]| pack_colour([r, g, b, 1.0]))
            .collect(),
        uvs: piece.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect(),

        ..Mesh::default()
    };
    if piece.indices.iter().any(|&index| index as usize >= mesh.positions.len()) {
        return Err(Error::new("a face uses a vertex that its object lacks"));
    }
    // The library lists no sizes if all faces are triangles.
    let mut sizes = piece.face_arities.iter().map(|&size| size as usize);
    let mut rest = &piece.indices[..];
    while let Some(face) = rest.split_off(..sizes.next().unwrap_or(3)) {
        triangulate(face, &mesh.positions, &mut mesh.indices);
    }
    mesh.mirror_z();
    if mesh.normals.len() != mesh.positions.len() {
        mesh.smooth_by_groups(&[], Creases::Split);
    }
    Ok(mesh)
}

fn material(material: tobj::Material) -> Material {
    // Blender leaves the colour out, or grey, where a picture replaces it.
    let texture = material.diffuse_texture.as_deref().and_then(|line| Texture::named(without_options(line)));
    let colour = material.diffuse.filter(|_| texture.is_none()).map_or(Vec3::ONE, Vec3::from_array);
    let alpha = material.dissolve.unwrap_or(1.0);
    Material {
        name: material.name,
        power: material.shininess.unwrap_or(0.0),
        emissive: material.emissive.map_or(Vec3::ZERO, Vec3::from_array),
        transparent: alpha < 1.0 || material.dissolve_texture.is_some(),
        texture,
        ..Material::coloured(colour.extend(alpha))
    }
}

/// The file name in a line such as `-s 2 2 1 old wall.png`.
fn without_options(mut line: &str) -> &str {
    while let Some((word, rest)) = line.split_once(' ') {
        if !(word.starts_with('-') || word.parse::<f32>().is_ok() || matches!(word, "on" | "off" | "")) {
            break;
        }
        line = rest;
    }
    line
}
