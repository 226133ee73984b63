//! Direct3D's flexible vertex formats, in which mesh memblocks and `.dbo` files hold their vertices.

use glam::{Vec2, Vec3};

use crate::Mesh;

pub const POSITION: u32 = 0x002;
pub const NORMAL: u32 = 0x010;
pub const POINT_SIZE: u32 = 0x020;
pub const DIFFUSE: u32 = 0x040;
pub const SPECULAR: u32 = 0x080;
/// Times the number of texture coordinate sets.
pub const UV_SETS: u32 = 0x100;
/// Position, normal and one pair of texture coordinates: 274.
pub const STANDARD: u32 = POSITION | NORMAL | UV_SETS;

/// Where each value lies in a vertex, counted in 32-bit words. The position is at 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub format: u32,
    /// The words in a vertex.
    pub words: usize,
    pub normal: Option<usize>,
    pub diffuse: Option<usize>,
    pub specular: Option<usize>,
    pub uvs: [Option<usize>; 8],
}

impl Layout {
    pub const STANDARD: Self = Self::new(STANDARD).expect("274 has a position");

    /// `None` if the format has no position, or more than eight sets of texture coordinates.
    pub const fn new(format: u32) -> Option<Self> {
        const fn place(words: &mut usize, present: bool, size: usize) -> Option<usize> {
            if !present {
                return None;
            }
            *words += size;
            Some(*words - size)
        }
        // After X, Y and Z comes nothing, a reciprocal W, or one to five blend weights.
        let mut words = match (format & 0xe) as usize / 2 {
            0 => return None,
            1 => 3 + (format >> 14 & 1) as usize,
            2 => 4,
            kind => kind + 1,
        };
        let normal = place(&mut words, format & NORMAL != 0, 3);
        place(&mut words, format & POINT_SIZE != 0, 1);
        let diffuse = place(&mut words, format & DIFFUSE != 0, 1);
        let specular = place(&mut words, format & SPECULAR != 0, 1);
        let sets = (format >> 8 & 0xf) as usize;
        if sets > 8 {
            return None;
        }
        let mut uvs = [None; 8];
        let mut set = 0;
        while set < sets {
            let size = [2, 3, 4, 1][(format >> (16 + 2 * set) & 3) as usize];
            let at = place(&mut words, true, size);
            uvs[set] = if size > 1 { at } else { None };
            set += 1;
        }
        Some(Self { format, words, normal, diffuse, specular, uvs })
    }

    /// A vertex of `words` words in which only the position is known.
    pub(crate) fn blank(words: usize) -> Self {
        Self { format: 0, words, normal: None, diffuse: None, specular: None, uvs: [None; 8] }
    }

    /// Takes in one element of a Direct3D vertex declaration, if it is one that we use and it fits.
    pub(crate) fn declare(&mut self, at: usize, kind: usize, usage: usize, number: usize) {
        match (kind, usage, number) {
            (2, 3, 0) if at + 3 <= self.words => self.normal = Some(at),
            (1, 5, 0..8) if at + 2 <= self.words => self.uvs[number] = Some(at),
            (4, 10, 0) if at < self.words => self.diffuse = Some(at),
            _ => {}
        }
    }

    /// The smallest format, from [`STANDARD`] up, that holds all of a mesh's values.
    pub fn of(mesh: &Mesh) -> Self {
        let colours = if mesh.colours.is_empty() { 0 } else { DIFFUSE };
        let second_uvs = if mesh.second_uvs.is_empty() { 0 } else { UV_SETS };
        Self::new(STANDARD + colours + second_uvs).unwrap_or(Self::STANDARD)
    }

    /// A mesh with these vertices and no triangles.
    pub fn decode(&self, words: &[u32]) -> Mesh {
        fn column<T>(layout: &Layout, words: &[u32], at: Option<usize>, read: fn(&[u32]) -> T) -> Vec<T> {
            at.map(|at| words.chunks_exact(layout.words).map(|vertex| read(&vertex[at..])).collect())
                .unwrap_or_default()
        }
        Mesh {
            positions: column(self, words, Some(0), vec3),
            normals: column(self, words, self.normal, vec3),
            colours: column(self, words, self.diffuse, |words| words[0]),
            uvs: column(self, words, self.uvs[0], vec2),
            second_uvs: column(self, words, self.uvs[1], vec2),
            ..Mesh::default()
        }
    }

    /// A mesh's vertices in this format. Colours that it lacks are white, and other values 0.
    pub fn encode(&self, mesh: &Mesh) -> Vec<u32> {
        let mut words = vec![0; mesh.positions.len() * self.words];
        for (index, vertex) in words.chunks_exact_mut(self.words).enumerate() {
            put(vertex, mesh.positions[index].to_array());
            if let (Some(at), Some(normal)) = (self.normal, mesh.normals.get(index)) {
                put(&mut vertex[at..], normal.to_array());
            }
            if let Some(at) = self.diffuse {
                vertex[at] = mesh.colours.get(index).copied().unwrap_or(u32::MAX);
            }
            for (at, uvs) in self.uvs.iter().zip([&mesh.uvs, &mesh.second_uvs]) {
                if let (Some(at), Some(uv)) = (*at, uvs.get(index)) {
                    put(&mut vertex[at..], uv.to_array());
                }
            }
        }
        words
    }
}

/// The first two words, as floats.
#[inline]
pub fn vec2(words: &[u32]) -> Vec2 {
    Vec2::new(f32::from_bits(words[0]), f32::from_bits(words[1]))
}

/// The first three words, as floats.
#[inline]
pub fn vec3(words: &[u32]) -> Vec3 {
    vec2(words).extend(f32::from_bits(words[2]))
}

/// Stores floats in the first words.
#[inline]
pub fn put<const N: usize>(words: &mut [u32], floats: [f32; N]) {
    words[..N].copy_from_slice(&floats.map(f32::to_bits));
}
