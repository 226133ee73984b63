use glam::{Quat, Vec3, Vec4};

use super::*;
use crate::bytes::Bytes;
use crate::fvf::Layout;
use crate::mesh::{fan, strip};
use crate::{
    Adjustment, Bone, Error, Keys, MAX_NODES, Material, Mesh, Model, Node, Part, Result, Texture, Track,
};

/// Direct3D's 65 vertex elements of 8 bytes; the size that the file states for them is wrong.
const DECLARATION_BYTES: usize = 520;

/// One list of fields.
#[derive(Default)]
struct Fields<'a> {
    fields: Vec<(u32, Bytes<'a>)>,
    /// The frames that follow a mesh's [`MORPHS`] field without being counted in its size.
    morphs: Vec<Fields<'a>>,
}

impl<'a> Fields<'a> {
    fn read(bytes: &mut Bytes<'a>, is_morph: bool) -> Result<Self> {
        let mut list = Self::default();
        while !bytes.is_empty() {
            let (code, size) = (bytes.u32()?, bytes.count()?);
            if code == 0 {
                break;
            }
            let mut field = Bytes(bytes.take(if code == DECLARATION { DECLARATION_BYTES } else { size })?);
            list.fields.push((code, field));
            if code == MORPHS && !is_morph {
                for _ in 0..field.count()?.min(bytes.0.len() / 8) {
                    list.morphs.push(Self::read(bytes, true)?);
                }
            }
        }
        Ok(list)
    }

    fn get(&self, code: u32) -> Option<Bytes<'a>> {
        self.fields.iter().find(|field| field.0 == code).map(|field| field.1)
    }

    fn bytes(&self, code: u32) -> Bytes<'a> {
        self.get(code).unwrap_or(Bytes(&[]))
    }

    fn number(&self, code: u32) -> usize {
        self.bytes(code).count().unwrap_or(0)
    }

    fn flag(&self, code: u32) -> Option<bool> {
        self.bytes(code).u8().ok().map(|flag| flag != 0)
    }

    fn text(&self, code: u32) -> String {
        self.bytes(code).counted_text().unwrap_or_default()
    }

    /// The list inside a field, unless it is empty.
    fn inner(&self, code: u32) -> Result<Option<Self>> {
        Ok(Some(Self::read(&mut self.bytes(code), false)?).filter(|list| !list.fields.is_empty()))
    }

    /// The lists that follow one another inside a field.
    fn lists(&self, code: u32) -> Result<Vec<Self>> {
        let mut bytes = self.bytes(code);
        let next =
            || Self::read(&mut bytes, true).map(|list| (!list.fields.is_empty()).then_some(list)).transpose();
        std::iter::from_fn(next).collect()
    }
}

pub(crate) fn read(file: &[u8]) -> Result<Model> {
    let mut bytes = Bytes(file);
    bytes.take(MAGIC.len() + 12)?;
    // Custom data may follow these two, in a form that varies with the version.
    let mut root = Fields::default();
    for _ in 0..2 {
        let (code, size) = (bytes.u32()?, bytes.count()?);
        root.fields.push((code, Bytes(bytes.take(size)?)));
    }
    let mut model = Model::default();
    let mut pending: Vec<_> = root.inner(ROOT_FRAME)?.map(|frame| (frame, None)).into_iter().collect();
    while let Some((frame, parent)) = pending.pop() {
        let index = model.nodes.len();
        if index > MAX_NODES {
            break;
        }
        let vector = |code, default| frame.bytes(code).vec3().unwrap_or(default);
        let mut node = Node {
            name: frame.text(FRAME_NAME),
            parent,
            transform: frame.bytes(FRAME_MATRIX).mat4().unwrap_or_default(),
            adjustment: Adjustment {
                offset: vector(FRAME_OFFSET, Vec3::ZERO),
                angles: vector(FRAME_ANGLES, Vec3::ZERO),
                scale: vector(FRAME_SCALE, Vec3::ONE),
            },
            mesh: None,
        };
        if let Some(fields) = frame.inner(FRAME_MESH)? {
            node.mesh = Some(model.meshes.len());
            model.meshes.push(mesh(&fields, &mut model.materials)?);
        }
        model.nodes.push(node);
        pending.extend(frame.inner(FRAME_SIBLING)?.map(|sibling| (sibling, parent)));
        pending.extend(frame.inner(FRAME_CHILD)?.map(|child| (child, Some(index))));
    }
    let nodes = model.nodes_by_name();
    for bone in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.bones) {
        bone.node = nodes.get(&bone.name).copied();
    }
    let mut next = root.inner(ROOT_ANIMATION)?.unwrap_or_default().inner(SET_TRACKS)?;
    while let Some(fields) = next {
        if let Some(&node) = nodes.get(&fields.text(TRACK_NAME)) {
            let turn =
                |key: &mut Bytes| Ok(Quat::from_vec4(Vec4::from_array(key.floats()?).normalize_or(Vec4::W)));
            model.tracks.push(Track {
                node,
                positions: keys(&fields, POSITIONS, 28, |key| key.vec3())?,
                rotations: keys(&fields, ROTATIONS, 20, turn)?,
                scales: keys(&fields, SCALES, 28, |key| key.vec3())?,
                matrices: keys(&fields, MATRICES, 132, |key| key.mat4())?,
            });
        }
        next = fields.inner(NEXT_TRACK)?;
    }
    Ok(model)
}

fn keys<T>(
    track: &Fields,
    code: u32,
    size: usize,
    read: impl Fn(&mut Bytes) -> Result<T>,
) -> Result<Keys<T>> {
    track.bytes(code).list(track.number(code - 1), size, |key| Ok((key.u32()? as f32, read(key)?)))
}

fn vertices(fields: &Fields) -> Result<Mesh> {
    let (format, words) = (fields.number(FORMAT) as u32, fields.number(VERTEX_SIZE) / 4);
    let layout = match fields.get(DECLARATION) {
        Some(declaration) if format == 0 => Some(declared_layout(declaration, words)?),
        _ => Layout::new(format),
    };
    let unknown = || Error::new(format!("a mesh has vertex format {format} in {} bytes", words * 4));
    let layout = layout.filter(|layout| (3..=words).contains(&layout.words)).ok_or_else(unknown)?;
    let data =
        fields.bytes(VERTICES).list(fields.number(VERTEX_COUNT).saturating_mul(words), 4, Bytes::u32)?;
    Ok(Layout { words, ..layout }.decode(&data))
}

/// Each element is a stream, a byte offset, a type, a method, a usage and the usage's number.
fn declared_layout(mut declaration: Bytes, words: usize) -> Result<Layout> {
    let mut layout = Layout::blank(words);
    while declaration.u16()? != 0xff {
        let at = usize::from(declaration.u16()?) / 4;
        let [kind, _, usage, number] = declaration.array()?.map(usize::from);
        layout.declare(at, kind, usage, number);
    }
    Ok(layout)
}

fn mesh(fields: &Fields, materials: &mut Vec<Material>) -> Result<Mesh> {
    let mut mesh = vertices(fields)?;
    let corners = match fields.number(INDEX_COUNT) {
        0 => (0..mesh.positions.len() as u32).collect(),
        count => fields.bytes(INDICES).list(count, 2, |index| index.u16().map(u32::from))?,
    };
    mesh.indices = match fields.number(PRIMITIVE) as u32 {
        TRIANGLE_STRIP => strip(corners.len()).flatten().map(|corner| corners[corner]).collect(),
        TRIANGLE_FAN => fan(corners.len()).flatten().map(|corner| corners[corner]).collect(),
        _ => corners,
    };
    for frame in &fields.morphs {
        mesh.morphs.extend(
            frame.inner(FRAME_MESH)?.map(|mesh| vertices(&mesh)).transpose()?.map(|mesh| mesh.positions),
        );
    }
    for bone in fields.lists(BONES)? {
        let count = bone.number(BONE_WEIGHT_COUNT);
        let vertices = bone.bytes(BONE_VERTICES).list(count, 4, Bytes::u32)?;
        let weights =
            vertices.into_iter().zip(bone.bytes(BONE_WEIGHTS).list(count, 4, Bytes::f32)?).collect();
        mesh.bones.push(Bone {
            name: bone.text(BONE_NAME),
            node: None,
            offset: bone.bytes(BONE_OFFSET).mat4()?,
            weights,
        });
    }

    let mut add_part = |indices, colours: Option<Bytes>, texture: String| {
        mesh.parts.push(Part { indices, material: Some(materials.len()) });
        materials.push(Material {
            texture: Texture::named(&texture),
            two_sided: fields.flag(CULL) == Some(false),
            transparent: fields.flag(TRANSPARENT) == Some(true),
            ..colours.and_then(|colours| material(colours).ok()).unwrap_or_default()
        });
    };
    if fields.flag(USES_PARTS) == Some(true) {
        for part in fields.lists(PARTS)? {
            let start = part.number(PART_START);
            let end = start.saturating_add(part.number(PART_TRIANGLES).saturating_mul(3));
            add_part(start..end, part.get(PART_MATERIAL), part.text(PART_TEXTURE));
        }
    } else {
        let texture = fields.lists(TEXTURES)?.first().map(|texture| texture.text(TEXTURE_NAME));
        let colours = fields.get(MATERIAL).filter(|_| fields.flag(USES_MATERIAL) == Some(true));
        add_part(0..usize::MAX, colours, texture.unwrap_or_default());
    }
    Ok(mesh)
}

fn material(mut bytes: Bytes) -> Result<Material> {
    let mut colour = || bytes.floats().map(Vec4::from_array);
    let [diffuse, _ambient, specular, emissive] = [colour()?, colour()?, colour()?, colour()?];
    // The original's loader, too, puts the diffuse colour in place of the ambient one.
    Ok(Material {
        specular: specular.truncate(),
        emissive: emissive.truncate(),
        power: bytes.f32()?,
        ..Material::coloured(diffuse)
    })
}
