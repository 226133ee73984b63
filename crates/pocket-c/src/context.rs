//! The context, its matrix stack, and meshes from C's arrays.

use core::ffi::c_int;
use core::mem::MaybeUninit;
use core::slice::from_raw_parts_mut;

use sombre_pocket::{
    Angle, Error, Face, Fixed, Matrix, Mesh, Pocket, TexCoord, Texel, Texture, Vec3, Vertex,
};

use crate::{array, status};

const _: () = assert!(size_of::<Pocket>() <= size_of::<[u64; 416]>(), "the header's `pocket` is too small");

#[repr(C)]
pub struct CMesh {
    pub vertices: *const Vertex,
    pub tex_coords: *const TexCoord,
    pub intensities: *const u8,
    pub vertex_count: usize,
    pub faces: *const Face,
    pub face_count: usize,
    pub two_sided: bool,
}

#[repr(C)]
pub struct CTexture {
    pub texels: *const Texel,
    pub width: usize,
    pub height: usize,
    pub frames: usize,
    pub keyed: bool,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocket_init(
    pocket: &mut MaybeUninit<Pocket>,
    width: usize,
    height: usize,
    colour: *mut u16,
    depth: *mut u16,
    length: usize,
) -> c_int {
    status(|| {
        if colour.is_null() || depth.is_null() {
            return Err(Error::BufferSize);
        }
        // SAFETY: the header asks for two separate buffers of this length that outlive the context.
        let (colour, depth) =
            unsafe { (from_raw_parts_mut(colour, length), from_raw_parts_mut(depth, length)) };
        pocket.write(Pocket::new(width, height, colour, depth)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_begin_band(pocket: &mut Pocket, top: usize, background: u16) -> usize {
    pocket.begin_band(top, background);
    pocket.rows().len()
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_set_lens(
    pocket: &mut Pocket,
    focal_length: Fixed,
    near: Fixed,
    far: Fixed,
) -> c_int {
    status(|| pocket.set_lens(focal_length, near, far))
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_set_fog(pocket: &mut Pocket, start: Fixed, thickness: Fixed) -> c_int {
    status(|| pocket.set_fog(start, thickness))
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_clear_fog(pocket: &mut Pocket) {
    pocket.clear_fog();
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_reset(pocket: &mut Pocket) {
    pocket.matrix.reset();
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_push(pocket: &mut Pocket) -> c_int {
    status(|| pocket.matrix.push())
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_pop(pocket: &mut Pocket) -> c_int {
    status(|| pocket.matrix.pop())
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_translate(pocket: &mut Pocket, x: Fixed, y: Fixed, z: Fixed) {
    pocket.matrix.translate(Vec3::new(x, y, z));
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_scale(pocket: &mut Pocket, x: Fixed, y: Fixed, z: Fixed) {
    pocket.matrix.scale(Vec3::new(x, y, z));
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_rotate_x(pocket: &mut Pocket, angle: Angle) {
    pocket.matrix.rotate_x(angle);
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_rotate_y(pocket: &mut Pocket, angle: Angle) {
    pocket.matrix.rotate_y(angle);
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_rotate_z(pocket: &mut Pocket, angle: Angle) {
    pocket.matrix.rotate_z(angle);
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_multiply(pocket: &mut Pocket, matrix: &Matrix) {
    pocket.matrix.multiply(matrix);
}

#[unsafe(no_mangle)]
pub extern "C" fn pocket_current_matrix(pocket: &Pocket) -> Matrix {
    *pocket.matrix
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocket_draw(
    pocket: &mut Pocket,
    mesh: &CMesh,
    texture: &CTexture,
    frame: usize,
) -> c_int {
    status(|| {
        let (count, area) = (mesh.vertex_count, texture.width.checked_mul(texture.height));
        let size = area.and_then(|area| area.checked_mul(texture.frames)).ok_or(Error::TextureSize)?;
        // SAFETY: the header asks for arrays of these lengths.
        let (vertices, tex_coords, intensities, faces, texels) = unsafe {
            (
                array(mesh.vertices, count),
                array(mesh.tex_coords, count),
                array(mesh.intensities, count),
                array(mesh.faces, mesh.face_count),
                array(texture.texels, size),
            )
        };
        let mut checked_mesh = Mesh::new(vertices, tex_coords, faces)?.with_intensities(intensities)?;
        let mut checked_texture = Texture::new(texture.width, texture.height, texels)?.frame(frame);
        (checked_mesh.two_sided, checked_texture.keyed) = (mesh.two_sided, texture.keyed);
        pocket.draw(&checked_mesh, &checked_texture);
        Ok(())
    })
}
