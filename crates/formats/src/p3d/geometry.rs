//! A model's nodes as Pocket's objects.

use std::collections::HashMap;

use glam::{Mat4, Vec2, Vec3};
use sombre_pocket::{Fixed, TexCoord};

use super::{FLIP_Z, flip_z, rigid};
use crate::{Error, Mesh, Model, Result, Texture};

/// Parts this small fit Pocket's vertex cache, and are often wholly outside a band.
const VERTICES_A_PART: usize = 128;
/// Within this of the origin, a vertex is also within Pocket's range of any pivot, however that is turned.
const LARGEST_DISTANCE: f32 = 16000.0;
/// A model smaller than this would be coarse in steps of 1/65536.
const SMALLEST_SIZE: f32 = 0.125;

pub(super) struct Object {
    pub name: String,
    pub parent: Option<usize>,
    pub local: Mat4,
    pub placement: Mat4,
    pub parts: Vec<Part>,
}

#[derive(Default)]
pub(super) struct Part {
    pub texture: usize,
    pub two_sided: bool,
    pub corners: Vec<Corner>,
    pub faces: Vec<[u16; 3]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Corner {
    pub position: [Fixed; 3],
    pub uv: [Fixed; 2],
    pub intensity: u8,
}

/// A texture, and the first object that shows it.
pub(super) type Used<'a> = (&'a Texture, String);

pub(super) fn fixed(value: f32) -> Fixed {
    Fixed((value * 65536.0).round() as i32)
}

pub(super) fn objects<'a>(
    model: &'a Model,
    scale: Option<f32>,
    notes: &mut Vec<String>,
) -> Result<(Vec<Object>, Vec<Used<'a>>)> {
    let pose = model.pose(None);
    let shown = |node: usize| model.nodes[node].mesh.map(|mesh| &model.meshes[mesh]);
    let world: Vec<_> = (0..pose.len())
        .map(|node| shown(node).map_or(Vec::new(), |mesh| placed(mesh, node, &pose)))
        .collect();
    let mut needed: Vec<_> = world.iter().map(|positions| !positions.is_empty()).collect();
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            needed[parent] |= needed[index];
        }
    }
    // A distant light or camera is no reason to shrink the scene.
    let pivots = pose.iter().zip(needed).filter(|pair| pair.1).map(|pair| pair.0.w_axis.truncate());
    let reach = world.iter().flatten().copied().chain(pivots).map(Vec3::length).fold(0.0, f32::max);
    let scale = choose_scale(reach, scale, notes)?;

    let (mut objects, mut textures, mut numbers) = (Vec::<Object>::new(), Vec::new(), HashMap::new());
    for (index, node) in model.nodes.iter().enumerate() {
        let mut placement = flip_z(rigid(pose[index]));
        placement.w_axis *= Vec3::splat(scale).extend(1.0);
        let local = node.parent.map_or(placement, |parent| objects[parent].placement.inverse() * placement);
        let mut object =
            Object { name: node.name.clone(), parent: node.parent, local, placement, parts: Vec::new() };
        if let Some(mesh) = shown(index).filter(|mesh| !mesh.indices.is_empty()) {
            let label = if node.name.is_empty() {
                format!("object {index}")
            } else {
                format!("object `{}`", node.name)
            };
            let to_own = placement.inverse() * Mat4::from_scale(FLIP_Z * scale);
            let order = if turned_inside_out(mesh, &pose[index]) { [0, 1, 2] } else { [0, 2, 1] };
            for part in &mesh.parts {
                let material = part.material.map(|material| &model.materials[material]);
                let Some((material, texture)) =
                    material.and_then(|used| Some((used, used.texture.as_ref()?)))
                else {
                    let named = material.filter(|material| !material.name.is_empty());
                    let detail =
                        named.map_or(String::new(), |material| format!(" in material `{}`", material.name));
                    return Err(Error::new(format!(
                        "{label} has no texture{detail}; Pocket draws only textured faces"
                    )));
                };
                let texture = *numbers.entry(texture).or_insert_with(|| {
                    textures.push((texture, label.clone()));
                    textures.len() - 1
                });
                let triangles =
                    mesh.indices[part.indices.clone()].as_chunks::<3>().0.iter().map(|triangle| {
                        let vertices = order.map(|corner| triangle[corner] as usize);
                        let uvs =
                            near_origin(vertices.map(|at| mesh.uvs.get(at).copied().unwrap_or_default()))
                                .ok_or_else(|| {
                                    Error::new(format!(
                                        "{label} repeats its texture over 500 times across one face"
                                    ))
                                })?;
                        Ok([0, 1, 2].map(|corner| Corner {
                            position: to_own
                                .transform_point3(world[index][vertices[corner]])
                                .to_array()
                                .map(fixed),
                            uv: uvs[corner].to_array().map(fixed),
                            intensity: mesh
                                .colours
                                .get(vertices[corner])
                                .map_or(u8::MAX, |&colour| brightness(colour)),
                        }))
                    });
                add_parts(&mut object.parts, triangles, texture, material.two_sided)?;
            }
            if mesh.uvs.is_empty() {
                notes
                    .push(format!("{label} has no texture coordinates, so it takes the colour of one texel"));
            }
        }
        objects.push(object);
    }
    if textures.is_empty() {
        return Err(Error::new("it holds no faces"));
    }
    Ok((objects, textures))
}

/// The mesh's vertices in the model's space.
fn placed(mesh: &Mesh, node: usize, pose: &[Mat4]) -> Vec<Vec3> {
    let mut sums = vec![(Vec3::ZERO, 0.0); mesh.positions.len()];
    for bone in &mesh.bones {
        let matrix = bone.node.map_or(Mat4::IDENTITY, |node| pose[node] * bone.offset);
        for &(vertex, weight) in &bone.weights {
            let sum = &mut sums[vertex as usize];
            *sum =
                (sum.0 + matrix.transform_point3(mesh.positions[vertex as usize]) * weight, sum.1 + weight);
        }
    }
    let place = |(&position, (sum, weight))| {
        if weight > 0.0 { sum / weight } else { pose[node].transform_point3(position) }
    };
    mesh.positions.iter().zip(sums).map(place).collect()
}

fn choose_scale(reach: f32, asked: Option<f32>, notes: &mut Vec<String>) -> Result<f32> {
    let fitting = match reach {
        _ if reach > LARGEST_DISTANCE => (LARGEST_DISTANCE / reach).log10().floor(),
        _ if reach < SMALLEST_SIZE && reach > 1e-20 => (1.0 / reach).log10().ceil(),
        _ => 0.0,
    };
    let scale = asked.unwrap_or(10_f32.powf(fitting));
    if !(scale > 0.0 && reach * scale <= LARGEST_DISTANCE * 1.001) {
        let scaled = if asked.is_some() { reach * scale } else { reach };
        return Err(Error::new(format!(
            "it would reach {scaled} units from its origin, and the limit is {LARGEST_DISTANCE}"
        )));
    }
    if asked.is_none() && fitting != 0.0 {
        notes.push(format!(
            "it reaches {reach} units from its origin, so it is scaled by {scale} to suit Pocket's numbers"
        ));
    }
    Ok(scale)
}

/// Whether a mirroring transform leaves the faces pointing against their normals. Some exporters allow for
/// that already, and others leave it to the reader.
fn turned_inside_out(mesh: &Mesh, transform: &Mat4) -> bool {
    let agreement = || {
        let by_corners = Mesh::smooth_normals(&mesh.positions, &mesh.indices);
        by_corners.iter().zip(&mesh.normals).map(|(a, &b)| a.dot(b)).sum::<f32>()
    };
    mesh.bones.is_empty() && transform.determinant() < 0.0 && agreement() >= 0.0
}

/// Moves a face's texture coordinates into Pocket's range by whole repeats, if they are not in it.
fn near_origin(uvs: [Vec2; 3]) -> Option<[Vec2; 3]> {
    let uvs = uvs.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO });
    let fits = |uvs: &[Vec2; 3]| uvs.iter().all(|uv| uv.abs().max_element() <= TexCoord::LIMIT as f32);
    let middle = uvs[0].min(uvs[1]).min(uvs[2]).midpoint(uvs[0].max(uvs[1]).max(uvs[2])).round();
    [uvs, uvs.map(|uv| uv - middle)].into_iter().find(fits)
}

/// Rec. 601 luma, which leaves a grey as it is.
fn brightness(colour: u32) -> u8 {
    let [_, red, green, blue] = colour.to_be_bytes().map(u32::from);
    ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8
}

fn add_parts(
    parts: &mut Vec<Part>,
    triangles: impl Iterator<Item = Result<[Corner; 3]>>,
    texture: usize,
    two_sided: bool,
) -> Result<()> {
    let empty = || Part { texture, two_sided, ..Part::default() };
    let (mut part, mut numbers) = (empty(), HashMap::new());
    for triangle in triangles {
        let triangle = triangle?;
        let new = triangle.iter().filter(|&corner| !numbers.contains_key(corner)).count();
        if part.corners.len() + new > VERTICES_A_PART {
            parts.push(std::mem::replace(&mut part, empty()));
            numbers.clear();
        }
        let face = triangle.map(|corner| {
            *numbers.entry(corner).or_insert_with(|| {
                part.corners.push(corner);
                part.corners.len() as u16 - 1
            })
        });
        part.faces.push(face);
    }
    parts.push(part);
    Ok(())
}
