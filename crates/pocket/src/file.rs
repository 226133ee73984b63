//! `.p3d` and `.tex` files, checked once and then used where they lie. `docs/pocket-files.md` gives their layout.

use crate::{Bounds, Error, Face, Fixed, Matrix, Mesh, Pocket, TexCoord, Texel, Texture, Vec3, Vertex};

pub const P3D_MAGIC: [u8; 4] = *b"P3D\x1a";
pub const TEX_MAGIC: [u8; 4] = *b"TEX\x1a";
pub const VERSION: u32 = 1;
/// The parent of an object that has none.
pub const NO_PARENT: u32 = u32::MAX;
pub const TWO_SIDED: u32 = 1;
pub const KEYED: u32 = 1;

/// The sizes of the headers and records, in 32-bit words.
pub const P3D_HEADER_WORDS: usize = 5;
pub const OBJECT_WORDS: usize = 29;
pub const PART_WORDS: usize = 11;
pub const TEX_HEADER_WORDS: usize = 4;
pub const TEXTURE_WORDS: usize = 5;

type Record<const WORDS: usize> = [[u8; 4]; WORDS];

/// # Safety
/// The type must be made of bytes alone, so that it needs no alignment and any bytes are a value of it.
unsafe trait Plain {}
// SAFETY: a byte.
unsafe impl Plain for u8 {}
// SAFETY: arrays of bytes.
unsafe impl<const WORDS: usize> Plain for Record<WORDS> {}
// SAFETY: a transparent wrapper of arrays of bytes.
unsafe impl Plain for Vertex {}
// SAFETY: likewise.
unsafe impl Plain for TexCoord {}
// SAFETY: likewise.
unsafe impl Plain for Face {}
// SAFETY: likewise.
unsafe impl Plain for Texel {}

/// Takes `count` values from the front of `bytes`.
fn take<'a, T: Plain>(bytes: &mut &'a [u8], count: u32) -> Result<&'a [T], Error> {
    let size = (count as usize).checked_mul(size_of::<T>());
    let taken = size.and_then(|size| bytes.split_off(..size)).ok_or(Error::Damaged)?;
    // SAFETY: `taken` has the size of `count` values, and `T` is plain.
    Ok(unsafe { core::slice::from_raw_parts(taken.as_ptr().cast(), count as usize) })
}

fn from(file: &[u8], offset: u32) -> &[u8] {
    file.get(offset as usize..).unwrap_or_default()
}

/// Checks the magic, version and length. Gives the header and the rest of the file.
fn header<const WORDS: usize>(file: &[u8], magic: [u8; 4]) -> Result<([u32; WORDS], &[u8]), Error> {
    if !file.starts_with(&magic) {
        return Err(Error::WrongKindOfFile);
    }
    let mut rest = file;
    let words = take::<Record<WORDS>>(&mut rest, 1).or(Err(Error::Truncated))?[0].map(u32::from_le_bytes);
    match (words[1], words[2] as usize) {
        (VERSION, length) if length <= file.len() => Ok((words, rest)),
        (VERSION, _) => Err(Error::Truncated),
        _ => Err(Error::UnknownVersion),
    }
}

fn vector(words: &[[u8; 4]]) -> Vec3 {
    let part = |index: usize| Fixed(i32::from_le_bytes(words[index]));
    Vec3::new(part(0), part(1), part(2))
}

fn matrix(words: &[[u8; 4]]) -> Matrix {
    Matrix { x: vector(words), y: vector(&words[3..]), z: vector(&words[6..]), origin: vector(&words[9..]) }
}

/// Named objects, in a hierarchy, with their textures.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    p3d: &'a [u8],
    tex: &'a [u8],
    objects: &'a [Record<OBJECT_WORDS>],
    parts: &'a [Record<PART_WORDS>],
    textures: &'a [Record<TEXTURE_WORDS>],
}

impl<'a> Scene<'a> {
    /// Checks both files, which need no alignment.
    pub fn new(p3d: &'a [u8], tex: &'a [u8]) -> Result<Self, Error> {
        let ([.., objects, parts], mut tables) = header::<P3D_HEADER_WORDS>(p3d, P3D_MAGIC)?;
        let ([.., textures], mut table) = header::<TEX_HEADER_WORDS>(tex, TEX_MAGIC)?;
        let (objects, parts) = (take(&mut tables, objects)?, take(&mut tables, parts)?);
        let scene = Self { p3d, tex, objects, parts, textures: take(&mut table, textures)? };
        // Nothing may be stored once and used twice, so a small file cannot stand for endless work.
        let (mut p3d_left, mut tex_left, mut parts_left) = (p3d.len(), tex.len(), parts.len());
        let spend = |left: &mut usize, used: usize| {
            left.checked_sub(used).map(|rest| *left = rest).ok_or(Error::Damaged)
        };
        for index in 0..scene.textures.len() {
            let texture = scene.texture(index)?;
            spend(&mut tex_left, size_of_val(texture.all_texels()))?;
        }
        for index in 0..parts.len() {
            let mesh = scene.part(index)?.mesh;
            spend(&mut p3d_left, size_of_val(mesh.vertices) + size_of_val(mesh.faces))?;
            if Mesh::new(mesh.vertices, mesh.tex_coords, mesh.faces)?.bounds != mesh.bounds {
                return Err(Error::Damaged);
            }
        }
        for index in 0..objects.len() {
            let object = scene.object(index)?;
            spend(&mut p3d_left, object.name.len())?;
            spend(&mut parts_left, object.parts.len())?;
        }
        Ok(scene)
    }

    /// Parents come before their children.
    pub fn objects(&self) -> impl Iterator<Item = Object<'a>> + use<'a> {
        let scene = *self;
        (0..self.objects.len()).filter_map(move |index| scene.object(index).ok())
    }

    pub fn object(&self, index: usize) -> Result<Object<'a>, Error> {
        let record = self.objects.get(index).ok_or(Error::NoSuchObject)?;
        let word = |index: usize| u32::from_le_bytes(record[index]);
        let parent = (word(2) != NO_PARENT).then_some(word(2) as usize);
        let parts = word(3) as usize..(word(3) as usize).saturating_add(word(4) as usize);
        if parent >= Some(index) || parts.end > self.parts.len() {
            return Err(Error::Damaged);
        }
        let name = str::from_utf8(take(&mut from(self.p3d, word(0)), word(1))?).or(Err(Error::Damaged))?;
        let (local, placement) = (matrix(&record[5..]), matrix(&record[17..]));
        Ok(Object { scene: *self, parts, index, name, parent, local, placement })
    }

    /// The first object of that name.
    pub fn find(&self, name: &str) -> Result<Object<'a>, Error> {
        self.objects().find(|object| object.name == name).ok_or(Error::NoSuchObject)
    }

    pub fn texture_count(&self) -> usize {
        self.textures.len()
    }

    pub fn texture(&self, index: usize) -> Result<Texture<'a>, Error> {
        let record = self.textures.get(index).ok_or(Error::MissingTexture)?;
        let [width, height, frames, flags, offset] = record.map(u32::from_le_bytes);
        let texels = take(&mut from(self.tex, offset), width.saturating_mul(height).saturating_mul(frames))?;
        let mut texture = Texture::new(width as usize, height as usize, texels)?;
        texture.keyed = flags & KEYED != 0;
        Ok(texture)
    }

    fn part(&self, index: usize) -> Result<Part<'a>, Error> {
        let record = &self.parts[index];
        let word = |index: usize| u32::from_le_bytes(record[index]);
        let (texture_index, vertices, data) = (word(0) as usize, word(2), &mut from(self.p3d, word(4)));
        let mesh = Mesh {
            vertices: take(data, vertices)?,
            tex_coords: take(data, vertices)?,
            faces: take(data, word(3))?,
            intensities: take(data, vertices)?,
            bounds: Bounds { min: vector(&record[5..]), max: vector(&record[8..]) },
            two_sided: word(1) & TWO_SIDED != 0,
        };
        Ok(Part { mesh, texture: self.texture(texture_index)?, texture_index })
    }

    /// The box around everything, as its author placed it.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.objects().flat_map(|object| {
            let vertices = object.parts().flat_map(|part| part.mesh.vertices);
            vertices.map(move |vertex| object.placement.transform(vertex.position()))
        }))
    }

    /// Draws every object as its author placed it, with that frame of each animated texture.
    pub fn draw(&self, pocket: &mut Pocket, frame: usize) {
        let outer = *pocket.matrix;
        for object in self.objects().filter(|object| !object.parts.is_empty()) {
            *pocket.matrix = outer * object.placement;
            object.draw(pocket, frame);
        }
        *pocket.matrix = outer;
    }
}

/// A thing with a pivot, which is the origin of its vertices. A group or helper has no parts.
#[derive(Clone, Debug)]
pub struct Object<'a> {
    scene: Scene<'a>,
    parts: core::ops::Range<usize>,
    pub index: usize,
    pub name: &'a str,
    pub parent: Option<usize>,
    /// Its pivot and axes in its parent's space.
    pub local: Matrix,
    /// Its pivot and axes in the scene's space.
    pub placement: Matrix,
}

impl<'a> Object<'a> {
    pub fn parts(&self) -> impl Iterator<Item = Part<'a>> + use<'a> {
        let scene = self.scene;
        self.parts.clone().filter_map(move |index| scene.part(index).ok())
    }

    /// Draws it, without its children, with its pivot at the current matrix's origin.
    pub fn draw(&self, pocket: &mut Pocket, frame: usize) {
        self.parts().for_each(|part| pocket.draw(&part.mesh, &part.texture.frame(frame)));
    }
}

/// The faces of an object that share a texture.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    pub mesh: Mesh<'a>,
    pub texture: Texture<'a>,
    pub texture_index: usize,
}
