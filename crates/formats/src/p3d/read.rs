//! A `.p3d` file and its `.tex` as a model. An animated texture shows its first frame.

use glam::{Mat4, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use sombre_pocket::{Fixed, Matrix, Part, Scene, Texel, rgb888};

use super::pictures::png;
use super::{FLIP_Z, flip_z};
use crate::{Error, Material, Mesh, Model, Node, Result, Source, Texture};

pub(crate) fn read(source: &mut Source) -> Result<Model> {
    let file_name = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let tex_name = format!("{}.tex", file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem));
    let tex = (source.sibling)(&tex_name)
        .ok_or_else(|| Error::new(format!("its textures, {tex_name}, are not beside it")))?;
    let failed = |error| Error::new(format!("with {tex_name}: {error}"));
    let scene = Scene::new(source.bytes, &tex).map_err(failed)?;

    let mut model = Model::default();
    // Each texture gives two materials: one-sided, then two-sided.
    for index in 0..scene.texture_count() {
        let texture = scene.texture(index).map_err(failed)?;
        let picture = Texture { path: format!("{tex_name}:{index}"), embedded: png(&first_frame(&texture)) };
        let material = Material { texture: Some(picture), transparent: texture.keyed, ..Material::default() };
        model.materials.extend([material.clone(), Material { two_sided: true, ..material }]);
    }
    for object in scene.objects() {
        let mut whole = Mesh::default();
        for part in object.parts() {
            whole.append(&mesh(&part), Some(part.texture_index * 2 + usize::from(part.mesh.two_sided)));
        }
        whole.parts.dedup_by(|next, kept| {
            let joins = next.material == kept.material;
            kept.indices.end = if joins { next.indices.end } else { kept.indices.end };
            joins
        });
        if whole.colours.iter().all(|&colour| colour == u32::MAX) {
            whole.colours.clear();
        }
        let mesh = (!whole.indices.is_empty()).then_some(model.meshes.len());
        model.meshes.extend(mesh.map(|_| whole));
        let (name, transform) = (object.name.to_owned(), flip_z(matrix(object.local)));
        model.nodes.push(Node { name, parent: object.parent, transform, mesh, ..Node::default() });
    }
    model.sort_nodes(false)?;
    Ok(model)
}

fn float(value: Fixed) -> f32 {
    value.0 as f32 / 65536.0
}

fn vector(vector: sombre_pocket::Vec3) -> Vec3 {
    vector.to_array().map(float).into()
}

fn matrix(Matrix { x, y, z, origin }: Matrix) -> Mat4 {
    Mat4::from_cols(
        vector(x).extend(0.0),
        vector(y).extend(0.0),
        vector(z).extend(0.0),
        vector(origin).extend(1.0),
    )
}

fn mesh(Part { mesh, .. }: &Part) -> Mesh {
    Mesh {
        positions: mesh.vertices().iter().map(|vertex| vector(vertex.position()) * FLIP_Z).collect(),
        uvs: mesh.tex_coords().iter().map(|coord| Vec2::from(coord.uv().map(float))).collect(),
        colours: (0..mesh.vertices().len())
            .map(|at| 0xff00_0000 | (u32::from(mesh.intensity(at)) * 0x01_0101))
            .collect(),
        indices: mesh
            .faces()
            .iter()
            .map(|face| face.corners().map(u32::from))
            .flat_map(|[a, b, c]| [a, c, b])
            .collect(),
        ..Mesh::default()
    }
}

fn first_frame(texture: &sombre_pocket::Texture) -> RgbaImage {
    RgbaImage::from_fn(texture.width() as u32, texture.height() as u32, |x, y| {
        let texel = texture.texels()[y as usize * texture.width() + x as usize];
        let [red, green, blue] = rgb888(texel.colour());
        Rgba(if texture.keyed && texel == Texel::KEY { [0; 4] } else { [red, green, blue, 255] })
    })
}
