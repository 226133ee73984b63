//! Plain pixels, and the files that hold them.

mod effects;
mod file;

pub use file::{PictureError, PictureFormat};

/// The top byte of a colour that hides what is behind it.
pub const OPAQUE: u32 = 0xff00_0000;

/// Colours as `0xAARRGGBB`, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u32>,
}

impl Picture {
    /// Whether a picture may have this size: from 1 to [`sombre_raster::MAX_SIZE`] each way.
    pub fn check_size(width: i64, height: i64) -> Result<(u32, u32), PictureError> {
        let allowed = 1..=i64::from(sombre_raster::MAX_SIZE);
        if allowed.contains(&width) && allowed.contains(&height) {
            Ok((width as u32, height as u32))
        } else {
            Err(PictureError::Size { width, height })
        }
    }

    /// Makes the pixels of the colour `key` transparent black, and all others opaque.
    pub fn apply_color_key(&mut self, key: u32) {
        for pixel in &mut self.pixels {
            *pixel = if (*pixel ^ key) & !OPAQUE == 0 { 0 } else { *pixel | OPAQUE };
        }
    }

    pub fn make_opaque(&mut self) {
        self.pixels.iter_mut().for_each(|pixel| *pixel |= OPAQUE);
    }
}
