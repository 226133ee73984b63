//! Converted scenes.

use core::ffi::{CStr, c_char, c_int};
use core::mem::MaybeUninit;

use sombre_pocket::{Error, Matrix, Part, Pocket, Scene};

use crate::context::{CMesh, CTexture};
use crate::{array, status};

const _: () =
    assert!(size_of::<Scene>() <= size_of::<[usize; 10]>(), "the header's `pocket_scene` is too small");

#[repr(C)]
pub struct CObject {
    name: *const u8,
    name_length: usize,
    parent: isize,
    part_count: usize,
    local: Matrix,
    placement: Matrix,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocket_scene_open(
    scene: &mut MaybeUninit<Scene>,
    p3d: *const u8,
    p3d_size: usize,
    tex: *const u8,
    tex_size: usize,
) -> c_int {
    // SAFETY: the header asks for files of these sizes that outlive the scene.
    let (p3d, tex) = unsafe { (array(p3d, p3d_size), array(tex, tex_size)) };
    status(|| {
        scene.write(Scene::new(p3d, tex)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_scene_count(scene: &Scene) -> usize {
    scene.objects().count()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocket_scene_find(
    scene: &Scene,
    name: *const c_char,
    index: &mut MaybeUninit<usize>,
) -> c_int {
    // SAFETY: the header asks for a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_str();
    status(|| {
        index.write(scene.find(name.or(Err(Error::NoSuchObject))?)?.index);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_scene_object(scene: &Scene, index: usize, out: &mut MaybeUninit<CObject>) -> c_int {
    status(|| {
        let object = scene.object(index)?;
        out.write(CObject {
            name: object.name.as_ptr(),
            name_length: object.name.len(),
            parent: object.parent.map_or(-1, |parent| parent as isize),
            part_count: object.parts().count(),
            local: object.local,
            placement: object.placement,
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_scene_part(
    scene: &Scene,
    index: usize,
    part: usize,
    mesh_out: &mut MaybeUninit<CMesh>,
    texture_out: &mut MaybeUninit<CTexture>,
) -> c_int {
    status(|| {
        let Part { mesh, texture, .. } = scene.object(index)?.parts().nth(part).ok_or(Error::NoSuchObject)?;
        mesh_out.write(CMesh {
            vertices: mesh.vertices().as_ptr(),
            tex_coords: mesh.tex_coords().as_ptr(),
            intensities: mesh.intensities().as_ptr(),
            vertex_count: mesh.vertices().len(),
            faces: mesh.faces().as_ptr(),
            face_count: mesh.faces().len(),
            two_sided: mesh.two_sided,
        });
        texture_out.write(CTexture {
            texels: texture.all_texels().as_ptr(),
            width: texture.width(),
            height: texture.height(),
            frames: texture.frames(),
            keyed: texture.keyed,
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_draw_scene(pocket: &mut Pocket, scene: &Scene, frame: usize) {
    scene.draw(pocket, frame);
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_draw_object(
    pocket: &mut Pocket,
    scene: &Scene,
    index: usize,
    frame: usize,
) -> c_int {
    status(|| scene.object(index).map(|object| object.draw(pocket, frame)))
}
