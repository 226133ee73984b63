//! 2D drawing: shapes, bitmaps, images and text.

mod bitmaps;
mod console;
mod depth;
mod images;
mod memblocks;
mod pixels;
mod shapes;
mod text;

use sombre_engine::{Picture, PictureFormat};

use crate::table::Command;
use crate::{Error, Machine, Result};
pub(crate) use bitmaps::Bitmaps;
pub(crate) use console::edit_line;
pub(crate) use depth::Depth;
pub(crate) use images::Images;
pub(crate) use pixels::PixelLock;

pub(crate) const BLOCKS: &[&[Command]] = &[shapes::COMMANDS, pixels::COMMANDS, bitmaps::COMMANDS];
pub(crate) const IMAGE_BLOCKS: &[&[Command]] = &[images::COMMANDS, memblocks::COMMANDS];
pub(crate) const TEXT_BLOCKS: &[&[Command]] = &[text::COMMANDS, console::COMMANDS];

/// The colours, font and cursor that drawing commands use.
pub(crate) struct Pen {
    pub ink: u32,
    pub paper: u32,
    pub fonts: text::Fonts,
    /// Whether text has the paper colour behind it.
    pub is_opaque: bool,
    /// Where `print` goes on.
    pub cursor: (i32, i32),
}

impl Default for Pen {
    fn default() -> Pen {
        Pen { ink: u32::MAX, paper: 0, fonts: text::Fonts::default(), is_opaque: false, cursor: (0, 0) }
    }
}

impl Machine {
    /// Reads a picture file. Any failure is the error with this `number`.
    pub(crate) fn load_picture(&self, path: &str, key: Option<u32>, number: u32) -> Result<Picture> {
        let bytes = self.read_media(path).map_err(|error| error.numbered(number))?;
        Picture::decode(&bytes, key)
            .map_err(|cause| Error::new(number, format!("cannot load \"{path}\": {cause}")))
    }

    fn save_picture(&self, path: &str, picture: &Picture, number: u32) -> Result {
        let bytes = picture.encode(PictureFormat::of_name(path));
        let bytes = bytes.map_err(|cause| Error::new(number, format!("cannot save \"{path}\": {cause}")))?;
        self.write_whole_file(path, &bytes).map_err(|error| error.numbered(number))
    }
}
