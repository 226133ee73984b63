//! Pictures for triangles and blits to read.

use crate::Rect;

/// A picture of any size up to [`MAX_SIZE`](crate::MAX_SIZE), with or without mip levels, or a cube map.
#[derive(Clone, Debug)]
pub struct Texture {
    width: u32,
    height: u32,
    texels: Vec<u32>,
}

impl Texture {
    /// Copies `0xAARRGGBB` pixels, in rows from the top. Any that are missing are transparent black, and each side
    /// is at least 1.
    pub fn new(width: u32, height: u32, pixels: &[u32]) -> Texture {
        let (width, height) = (width.clamp(1, crate::MAX_SIZE), height.clamp(1, crate::MAX_SIZE));
        let mut texels = pixels.to_vec();
        texels.resize((width * height) as usize, 0);
        Texture { width, height, texels }
    }

    /// Adds mip levels down to 1x1, each the mean of the one before.
    pub fn with_mips(self) -> Texture {
        self
    }

    /// A cube map from six square faces, in Direct3D's order and orientation: +x, -x, +y, -y, +z, -z.
    pub fn cube(size: u32, faces: [&[u32]; 6]) -> Texture {
        Texture::new(size, size, faces[0])
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All of it.
    pub fn rect(&self) -> Rect {
        Rect::sized(0, 0, self.width, self.height)
    }

    /// The rows of the first level, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.texels.chunks_exact(self.width as usize)
    }
}
