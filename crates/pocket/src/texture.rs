//! RGB565 textures, with frames and binary transparency.

use crate::Error;

/// The nearest RGB565 colour.
pub const fn rgb565(red: u8, green: u8, blue: u8) -> u16 {
    const fn reduce(value: u8, most: u16) -> u16 {
        (value as u16 * most + 127) / 255
    }
    reduce(red, 31) << 11 | reduce(green, 63) << 5 | reduce(blue, 31)
}

/// Red, green and blue from 0 to 255.
pub const fn rgb888(colour: u16) -> [u8; 3] {
    let (red, green, blue) = ((colour >> 11) as u8, (colour >> 5) as u8 & 63, colour as u8 & 31);
    [red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2]
}

/// An RGB565 colour, as little-endian bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Texel([u8; 2]);

impl Texel {
    /// Pure magenta. In a keyed texture it writes neither colour nor depth.
    pub const KEY: Self = Self::new(0xf81f);

    pub const fn new(colour: u16) -> Self {
        Self(colour.to_le_bytes())
    }

    /// The nearest colour that is not [`KEY`](Self::KEY).
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        let colour = rgb565(red, green, blue);
        Self::new(if colour == Self::KEY.colour() { colour | 1 << 5 } else { colour })
    }

    #[inline]
    pub const fn colour(self) -> u16 {
        u16::from_le_bytes(self.0)
    }
}

/// One or more frames of the same size, one of which is shown.
#[derive(Clone, Copy, Debug)]
pub struct Texture<'a> {
    texels: &'a [Texel],
    frame: usize,
    pub(crate) width_bits: u32,
    pub(crate) height_bits: u32,
    /// Whether [`Texel::KEY`] is transparent.
    pub keyed: bool,
}

impl<'a> Texture<'a> {
    pub const MAX_SIDE: usize = 1024;

    /// `texels` holds each frame in turn, in rows from the top. The sides must be powers of two.
    pub const fn new(width: usize, height: usize, texels: &'a [Texel]) -> Result<Self, Error> {
        const fn allowed(side: usize) -> bool {
            side.is_power_of_two() && side <= Texture::MAX_SIDE
        }
        if !allowed(width)
            || !allowed(height)
            || texels.is_empty()
            || !texels.len().is_multiple_of(width * height)
        {
            return Err(Error::TextureSize);
        }
        Ok(Self { texels, frame: 0, width_bits: width.ilog2(), height_bits: height.ilog2(), keyed: false })
    }

    pub const fn width(&self) -> usize {
        1 << self.width_bits
    }

    pub const fn height(&self) -> usize {
        1 << self.height_bits
    }

    pub const fn frames(&self) -> usize {
        self.texels.len() >> (self.width_bits + self.height_bits)
    }

    /// The same texture showing another frame. Past the last frame it starts again.
    pub const fn frame(self, frame: usize) -> Self {
        Self { frame: frame % self.frames(), ..self }
    }

    /// Every frame in turn.
    pub fn all_texels(&self) -> &'a [Texel] {
        self.texels
    }

    /// The frame that is shown.
    pub fn texels(&self) -> &'a [Texel] {
        let size = self.width() * self.height();
        &self.texels[self.frame * size..][..size]
    }
}
