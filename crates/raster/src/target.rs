//! The picture that is drawn into, and its depth buffer.

use crate::tile::DepthTile;
use crate::{MAX_SIZE, Rect, Texture};

/// A picture of `0xAARRGGBB` pixels with a depth buffer. Both last from one list to the next, so a frame can
/// be drawn in parts.
#[derive(Clone)]
pub struct Target {
    width: u32,
    height: u32,
    pub(crate) pixels: Vec<u32>,
    /// Empty until a mesh is drawn.
    pub(crate) depth: Vec<DepthTile>,
}

impl Target {
    /// An opaque black picture with a cleared depth buffer. Each side is cut to [`MAX_SIZE`].
    pub fn new(width: u32, height: u32) -> Target {
        let (width, height) = (width.min(MAX_SIZE), height.min(MAX_SIZE));
        Target { width, height, pixels: vec![0xff00_0000; (width * height) as usize], depth: Vec::new() }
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

    /// The pixels, in rows from the top with no padding.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }

    /// A copy of the pixels as a texture.
    pub fn to_texture(&self) -> Texture {
        Texture::new(self.width, self.height, self.pixels())
    }
}
