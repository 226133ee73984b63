//! How a program sees a bitmap's pixels in memory. Drawing itself always has 32 bits.

use sombre_engine::OPAQUE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Five bits of red, six of green and five of blue.
    Word = 16,
    Dword = 32,
}

impl Depth {
    /// Bytes in a pixel.
    pub fn size(self) -> u32 {
        self as u32 / 8
    }

    #[inline]
    pub fn pack(self, colors: &[u32], bytes: &mut [u8]) {
        if self == Depth::Dword {
            return bytes.copy_from_slice(bytemuck::cast_slice(colors));
        }
        for (word, color) in bytes.as_chunks_mut().0.iter_mut().zip(colors) {
            *word = ((color >> 8 & 0xf800 | color >> 5 & 0x07e0 | color >> 3 & 0x001f) as u16).to_le_bytes();
        }
    }

    #[inline]
    pub fn unpack(self, bytes: &[u8], colors: &mut [u32]) {
        if self == Depth::Dword {
            return bytemuck::cast_slice_mut(colors).copy_from_slice(bytes);
        }
        for (&word, color) in bytes.as_chunks().0.iter().zip(colors) {
            let word = u16::from_le_bytes(word);
            *color = OPAQUE | level(word >> 11, 5) << 16 | level(word >> 5, 6) << 8 | level(word, 5);
        }
    }
}

/// Stretches the low `bits` of a word to a byte.
fn level(word: u16, bits: u32) -> u32 {
    let most = (1 << bits) - 1;
    ((u32::from(word) & most) * 255 + most / 2) / most
}

/// Images of 16 bits have a bit of alpha, and five of each colour.
pub(super) fn image_color(word: u16) -> u32 {
    (u32::from(word >> 15) * OPAQUE) | level(word >> 10, 5) << 16 | level(word >> 5, 5) << 8 | level(word, 5)
}
