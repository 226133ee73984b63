//! glTF 2.0, as `.gltf` or `.glb`. It is right-handed, so Z is mirrored.

mod animation;
mod data;

use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::mesh::Mode;
use gltf::{Document, Gltf, Primitive};

use crate::mesh::{fan, pack_colour, strip};
use crate::{Bone, Creases, Error, Material, Mesh, Model, Node, Result, Source, Texture};
use data::Data;

const MIRROR: Vec3 = Vec3::new(1.0, 1.0, -1.0);

fn mirrored(matrix: Mat4) -> Mat4 {
    Mat4::from_scale(MIRROR) * matrix * Mat4::from_scale(MIRROR)
}

/// glTF's colours are linear, and ours are as the screen shows them.
fn for_screen([red, green, blue, alpha]: [f32; 4]) -> Vec4 {
    Vec3::new(red, green, blue).max(Vec3::ZERO).powf(1.0 / 2.2).extend(alpha)
}

pub(crate) fn read(source: &mut Source) -> Result<Model> {
    let mut file = parse(source.bytes)?;
    let mut data = Data::load(&mut file, source)?;
    let document = &file.document;
    let pictures = document.images().map(|image| texture(&image, &data)).collect::<Result<Vec<_>>>()?;
    let materials = document.materials().map(|entry| material(&entry, &pictures)).collect();
    // Node 0 gathers the scene's roots, so the file's node n is our n + 1.
    let mut model = Model { nodes: vec![Node::default()], materials, tinted: true, ..Model::default() };
    let mut meshes = std::collections::HashMap::new();
    for node in document.nodes() {
        let mut number = None;
        if let Some(entry) = node.mesh() {
            let key = (entry.index(), node.skin().map(|skin| skin.index()));
            if let std::collections::hash_map::Entry::Vacant(slot) = meshes.entry(key) {
                slot.insert(model.meshes.len());
                model.meshes.push(mesh(&entry, node.skin(), &mut data)?);
            }
            number = Some(meshes[&key]);
        }
        model.nodes.push(Node {
            name: node.name().unwrap_or_default().to_owned(),
            parent: Some(0),
            transform: mirrored(Mat4::from_cols_array_2d(&node.transform().matrix())),
            mesh: number,
            ..Node::default()
        });
    }
    for node in document.nodes() {
        node.children().for_each(|child| model.nodes[child.index() + 1].parent = Some(node.index() + 1));
    }
    animation::add(&mut model, document, &mut data)?;
    model.sort_nodes(false)?;
    Ok(model)
}

fn parse(bytes: &[u8]) -> Result<Gltf> {
    let error = |error: gltf::Error| match error {
        gltf::Error::Deserialize(error) => Error::at(Some(error.line() as u32), error.to_string()),
        error => Error::new(error.to_string()),
    };
    let file = if bytes.starts_with(b"glTF") {
        if bytes.len() < 12 || crate::bytes::Bytes(&bytes[8..]).u32()? < 12 {
            return Err(Error::new("its header is damaged"));
        }
        Gltf::from_slice_without_validation(bytes)
    } else {
        Gltf::from_slice_without_validation(crate::bytes::text(bytes).as_bytes())
    };
    let Gltf { document, blob } = file.map_err(error)?;
    let mut json = document.into_json();
    // These are read well enough without knowing them.
    json.extensions_required
        .retain(|name| !name.starts_with("KHR_materials") && name != "KHR_mesh_quantization");
    json.extensions_required.retain(|name| name != "KHR_lights_punctual" && name != "KHR_texture_transform");
    if let Some(name) = json.extensions_required.first() {
        return Err(Error::new(format!("it needs the extension {name}; export it without that")));
    }
    // The library's validation trusts these, and its accessors panic on them.
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut positions =
        primitives.filter_map(|primitive| primitive.attributes.get(&Checked::Valid(Semantic::Positions)));
    let mut targets =
        json.animations.iter().flat_map(|animation| &animation.channels).map(|channel| &channel.target);
    if positions.any(|accessor| accessor.value() >= json.accessors.len())
        || targets.any(|target| target.node.value() >= json.nodes.len() || target.path == Checked::Invalid)
        || json.images.iter().any(|image| {
            image.buffer_view.as_ref().map_or(image.uri.is_none(), |_| image.mime_type.is_none())
        })
    {
        return Err(Error::new("a mesh, animation or image refers to something that is missing"));
    }
    Ok(Gltf { document: Document::from_json(json).map_err(error)?, blob })
}

fn texture(image: &gltf::Image, data: &Data) -> Result<Texture> {
    let embedded = match image.source() {
        gltf::image::Source::View { view, .. } => Some(data.view(&view, 0)?.into()),
        gltf::image::Source::Uri { uri, .. } if uri.starts_with("data:") => data::inline(uri).map(Into::into),
        gltf::image::Source::Uri { uri, .. } => return Ok(Texture { path: data::path(uri), embedded: None }),
    };
    Ok(Texture {
        path: image.name().map_or_else(|| format!("image {}", image.index()), str::to_owned),
        embedded,
    })
}

fn material(material: &gltf::Material, pictures: &[Texture]) -> Material {
    let surface = material.pbr_metallic_roughness();
    let [red, green, blue] =
        if material.emissive_texture().is_some() { [0.0; 3] } else { material.emissive_factor() };
    Material {
        name: material.name().unwrap_or_default().to_owned(),
        emissive: for_screen([red, green, blue, 1.0]).truncate(),
        texture: surface.base_color_texture().map(|used| pictures[used.texture().source().index()].clone()),
        two_sided: material.double_sided(),
        transparent: material.alpha_mode() != gltf::material::AlphaMode::Opaque,
        ..Material::coloured(for_screen(surface.base_color_factor()))
    }
}

fn mesh(entry: &gltf::Mesh, skin: Option<gltf::Skin>, data: &mut Data) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    if let Some(skin) = skin {
        let offsets = skin.inverse_bind_matrices().map(|accessor| data.read::<16>(&accessor)).transpose()?;
        let mut offsets = offsets.into_iter().flatten().map(|cells| mirrored(Mat4::from_cols_array(&cells)));
        mesh.bones.extend(skin.joints().map(|joint| Bone {
            name: joint.name().unwrap_or_default().to_owned(),
            node: Some(joint.index() + 1),
            offset: offsets.next().unwrap_or_default(),
            weights: Vec::new(),
        }));
    }
    for primitive in entry.primitives() {
        let piece = piece(&primitive, mesh.bones.len(), data)?;
        let first = mesh.positions.len() as u32;
        for (bone, moved) in mesh.bones.iter_mut().zip(&piece.bones) {
            bone.weights.extend(moved.weights.iter().map(|&(vertex, weight)| (first + vertex, weight)));
        }
        mesh.append(&piece, primitive.material().index());
    }
    Ok(mesh)
}

fn attribute<const N: usize, T>(
    primitive: &Primitive,
    semantic: Semantic,
    data: &mut Data,
    make: impl Fn([f32; N]) -> T,
) -> Result<Vec<T>> {
    let Some(accessor) = primitive.get(&semantic) else { return Ok(Vec::new()) };
    Ok(data.read(&accessor)?.into_iter().map(make).collect())
}

fn piece(primitive: &Primitive, bones: usize, data: &mut Data) -> Result<Mesh> {
    let colour = |linear| pack_colour(for_screen(linear).to_array());
    let mut mesh = Mesh {
        positions: attribute(primitive, Semantic::Positions, data, Vec3::from_array)?,
        normals: attribute(primitive, Semantic::Normals, data, Vec3::from_array)?,
        colours: attribute(primitive, Semantic::Colors(0), data, colour)?,
        uvs: attribute(primitive, Semantic::TexCoords(0), data, Vec2::from_array)?,
        second_uvs: attribute(primitive, Semantic::TexCoords(1), data, Vec2::from_array)?,
        bones: vec![Bone::default(); bones],
        ..Mesh::default()
    };
    let corners: Vec<u32> = match primitive.indices() {
        Some(accessor) => data.read(&accessor)?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..mesh.positions.len() as u32).collect(),
    };
    mesh.indices = match primitive.mode() {
        Mode::Triangles => corners[..corners.len() / 3 * 3].to_vec(),
        Mode::TriangleStrip => strip(corners.len()).flatten().map(|corner| corners[corner]).collect(),
        Mode::TriangleFan => fan(corners.len()).flatten().map(|corner| corners[corner]).collect(),
        _ => Vec::new(),
    };
    mesh.check_indices()?;
    for set in 0..2 {
        let joints = attribute(primitive, Semantic::Joints(set), data, |joints: [f32; 4]| joints)?;
        let weights = attribute(primitive, Semantic::Weights(set), data, |weights: [f32; 4]| weights)?;
        for ((vertex, joints), weights) in (0..mesh.positions.len() as u32).zip(joints).zip(weights) {
            for (joint, weight) in joints.into_iter().zip(weights).filter(|pair| pair.1 > 0.0) {
                mesh.bones
                    .get_mut(joint as usize)
                    .into_iter()
                    .for_each(|bone| bone.weights.push((vertex, weight)));
            }
        }
    }
    mesh.mirror_z();
    if mesh.normals.len() != mesh.positions.len() {
        mesh.smooth_by_groups(&[], Creases::Split);
    }
    Ok(mesh)
}
