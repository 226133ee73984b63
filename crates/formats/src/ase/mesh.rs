//! A `*MESH` block. It numbers positions, texture coordinates and colours separately.

use std::collections::HashMap;

use glam::{Mat4, Vec2, Vec3Swizzles};

use super::material::Materials;
use super::tree::Item;
use crate::mesh::pack_colour;
use crate::{Creases, Mesh, Result};

struct Face<'a> {
    item: &'a Item<'a>,
    corners: [usize; 3],
    smoothing: u32,
    material_id: usize,
}

/// `None` if it has no faces. The file's vertices are in world space, and `to_own` takes them from there.
pub(super) fn read(
    block: &Item,
    to_own: Mat4,
    materials: &Materials,
    material: Option<usize>,
) -> Result<Option<Mesh>> {
    let positions = numbered(block, "MESH_VERTEX_LIST", "MESH_VERTEX", |item| item.vector(1))?;
    let uvs = numbered(block, "MESH_TVERTLIST", "MESH_TVERT", |item| {
        // Max writes `1.#QNAN` and the like for coordinates that its mapping could not work out.
        let part = |at| {
            if item.words().nth(at).is_some_and(|word| word.contains('#')) {
                Ok(0.0)
            } else {
                item.number(at)
            }
        };
        Ok(Vec2::new(part(1)?, part(2)?))
    })?;
    let colours = numbered(block, "MESH_CVERTLIST", "MESH_VERTCOL", |item| item.vector(1))?;
    let uv_faces = side_faces(block, "MESH_TFACELIST", "MESH_TFACE", uvs.len(), "texture coordinate")?;
    let colour_faces = side_faces(block, "MESH_CFACELIST", "MESH_CFACE", colours.len(), "colour")?;

    let (mut mesh, mut known) = (Mesh::default(), HashMap::new());
    let (mut groups, mut face_materials) = (Vec::new(), Vec::new());
    for (number, face) in faces(block)?.into_iter().enumerate() {
        in_range(face.item, face.corners, positions.len(), "vertex")?;
        let material = material.map(|material| materials.of_face(material, face.material_id));
        // Exporters already reverse the corners of a mirrored object. Swapping Y and Z reverses all once more.
        for corner in [0, 2, 1] {
            let [uv, colour] =
                [&uv_faces, &colour_faces].map(|faces| faces.get(number).map(|face| face[corner]));
            let position = face.corners[corner];
            mesh.indices.push(*known.entry((position, uv, colour, material)).or_insert_with(|| {
                mesh.positions.push(to_own.transform_point3(positions[position].xzy()));
                if !uv_faces.is_empty() {
                    let uv = uv.map_or(Vec2::ZERO, |uv| uvs[uv]);
                    let uv =
                        material.map_or(uv, |material| materials.mappings[material].transform_point2(uv));
                    mesh.uvs.push(Vec2::new(uv.x, 1.0 - uv.y));
                }
                if !colour_faces.is_empty() {
                    mesh.colours
                        .push(colour.map_or(u32::MAX, |at| pack_colour(colours[at].extend(1.0).into())));
                }
                mesh.positions.len() as u32 - 1
            }));
        }
        groups.push(face.smoothing);
        face_materials.push(material);
    }
    mesh.smooth_by_groups(&groups, Creases::Split);
    mesh.group_by_material(&face_materials);
    Ok((!mesh.indices.is_empty()).then_some(mesh))
}

/// The entries of a list, each put at the number that it starts with.
fn numbered<T: Copy + Default>(
    block: &Item,
    list: &'static str,
    entry: &'static str,
    read: impl Fn(&Item) -> Result<T>,
) -> Result<Vec<T>> {
    let entries = || block.all(list).flat_map(|list| list.all(entry));
    let count = entries().count();
    let mut values = vec![None; count];
    for item in entries() {
        let number = item.index(0)?;
        let slot = values
            .get_mut(number)
            .ok_or_else(|| item.error(format!("is numbered {number} in a list of {count}")))?;
        if slot.replace(read(item)?).is_some() {
            return Err(item.error(format!("{number} is given twice")));
        }
    }
    Ok(values.into_iter().flatten().collect())
}

/// Each face's three numbers in another list, which has `count` entries. Without that list they mean nothing.
fn side_faces(
    block: &Item,
    list: &'static str,
    entry: &'static str,
    count: usize,
    what: &str,
) -> Result<Vec<[usize; 3]>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    numbered(block, list, entry, |item| {
        in_range(item, [item.index(1)?, item.index(2)?, item.index(3)?], count, what)
    })
}

fn in_range(item: &Item, corners: [usize; 3], count: usize, what: &str) -> Result<[usize; 3]> {
    match corners.iter().find(|&&corner| corner >= count) {
        Some(corner) => Err(item.error(format!("uses {what} {corner} of a mesh that has {count}"))),
        None => Ok(corners),
    }
}

fn faces<'a>(block: &'a Item) -> Result<Vec<Face<'a>>> {
    let mut faces: Vec<Face> = Vec::new();
    for item in block.all("MESH_FACE_LIST").flat_map(|list| &list.children) {
        match faces.last_mut() {
            // `0: A: 1 B: 2 C: 3`, then edge flags that only an editor needs.
            _ if item.is("MESH_FACE") => {
                let corners = [item.index(2)?, item.index(4)?, item.index(6)?];
                faces.push(Face { item, corners, smoothing: 0, material_id: 0 });
            }
            Some(face) if item.is("MESH_SMOOTHING") => {
                let groups = item
                    .words()
                    .flat_map(|word| word.split(','))
                    .filter_map(|group| group.parse::<u32>().ok());
                face.smoothing = groups.fold(0, |bits, group| bits | 1 << (group % 32));
            }
            Some(face) if item.is("MESH_MTLID") && item.words().next().is_some() => {
                face.material_id = item.index(0)?
            }
            _ => {}
        }
    }
    Ok(faces)
}
