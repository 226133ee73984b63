//! A frame that outlasts the call that showed it.

use sombre_platform::Frame;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Picture {
    pub pixels: Vec<u32>,
    pub width: u32,
    pub height: u32,
    pub aspect: f32,
}

impl Picture {
    pub fn set(&mut self, frame: Frame<'_>) {
        frame.pixels.clone_into(&mut self.pixels);
        (self.width, self.height, self.aspect) = (frame.width, frame.height, frame.aspect);
    }

    /// Three bytes a pixel: red, green, blue.
    pub fn rgb(pixels: &[u32]) -> Vec<u8> {
        pixels
            .iter()
            .map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8))
            .collect::<Vec<_>>()
            .into_flattened()
    }
}
