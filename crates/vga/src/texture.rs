//! 256x256 texels, so that a byte for each coordinate makes them tile for nothing.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::f32::consts::TAU;

use libm::{atan2f, cosf, hypotf};

use crate::Palette;
use crate::noise::clouds;

#[derive(Clone, Debug)]
pub struct Texture {
    /// The texel at (u, v) has the offset `u + 256 * v`.
    pub texels: Box<[u8; 65536]>,
    pub palette: Palette,
}

impl Texture {
    pub fn from_fn(palette: Palette, mut texel: impl FnMut(u8, u8) -> u8) -> Texture {
        let texels: Vec<u8> = (0..=u16::MAX).map(|at| texel(at as u8, (at >> 8) as u8)).collect();
        Texture { texels: texels.try_into().expect("there is one for each u16"), palette }
    }

    /// Golden flowers on a blue chessboard.
    pub fn flowers() -> Texture {
        let palette = Palette::gradient(&[
            (0, [1, 1, 8]),
            (70, [8, 14, 42]),
            (127, [20, 50, 60]),
            (128, [12, 0, 12]),
            (170, [54, 6, 26]),
            (215, [63, 40, 6]),
            (255, [63, 63, 48]),
        ]);
        Texture::from_fn(palette, |u, v| {
            let (x, y) = (f32::from(u) - 127.5, f32::from(v) - 127.5);
            let (radius, angle) = (hypotf(x, y), atan2f(y, x));
            // Three rings of petals, the innermost on top.
            for (reach, petals, light) in
                [(22.0, 0.0, 255.0), (58.0, 4.0, 245.0), (84.0, 6.0, 220.0), (112.0, 8.0, 190.0)]
            {
                let depth = reach * (0.72 + 0.28 * cosf(angle * petals).abs()) - radius;
                if depth > 0.0 {
                    return (128.0 + depth * 30.0).min(light - depth * 1.5).max(128.0) as u8;
                }
            }
            let square = if (u ^ v) & 32 == 0 { 30.0 } else { 70.0 };
            (square + f32::from((u ^ v) & 31) * 0.8 + (radius - 125.0).min(30.0)) as u8
        })
    }

    /// Rough bricks with glowing seams, in 32 colours.
    pub fn bricks() -> Texture {
        let palette = Palette::gradient(&[
            (0, [5, 2, 14]),
            (12, [34, 10, 40]),
            (23, [63, 42, 36]),
            (24, [2, 16, 30]),
            (28, [10, 50, 60]),
            (31, [54, 63, 63]),
        ]);
        Texture::from_fn(palette, |u, v| {
            let shifted = u.wrapping_add(v / 32 % 2 * 32);
            let edge = (shifted % 64).min(63 - shifted % 64).min(v % 32).min(31 - v % 32);
            let (x, y) = (f32::from(u), f32::from(v));
            if edge < 2 {
                return (27.5 + 3.0 * cosf(y * TAU / 256.0)) as u8 + 1 - edge;
            }
            let tone = clouds(f32::from(shifted / 64), f32::from(v / 32), [8; 2]);
            let grain = clouds(x / 16.0, y / 16.0, [16; 2]) + 0.6 * clouds(x / 4.0, y / 4.0, [64; 2]);
            ((3.0 + 11.0 * tone + 6.0 * grain) * f32::from(edge.min(6)) / 6.0) as u8
        })
    }

    /// Stretches a picture of 0xAARRGGBB `pixels`, in rows of `width`, to 256x256 and reduces it to the first `colors`
    /// entries of a palette. What is transparent becomes black.
    #[cfg(feature = "std")]
    pub fn from_picture(pixels: &[u32], width: usize, colors: usize) -> Texture {
        let height = pixels.len().checked_div(width).unwrap_or(0);
        let span = |at: usize, side: usize| {
            at * side / 256..((at + 1) * side / 256).max(at * side / 256 + 1).min(side)
        };
        let mean = |at: usize| {
            let (mut sums, mut weight) = ([0u64; 3], 0);
            for &pixel in span(at / 256, height).flat_map(|y| &pixels[y * width..][span(at % 256, width)]) {
                let [alpha, levels @ ..] = pixel.to_be_bytes().map(u64::from);
                sums.iter_mut().zip(levels).for_each(|(sum, level)| *sum += level * alpha);
                weight += 255;
            }
            let [red, green, blue] = sums.map(|sum| (sum / weight.max(1)) as u8);
            [red, green, blue, 255]
        };
        let picture: Vec<[u8; 4]> = (0..65536).map(mean).collect();
        let quantiser = color_quant::NeuQuant::new(1, colors.clamp(2, 256), picture.as_flattened());
        let palette = Palette::from_fn(|index| {
            let [red, green, blue, _] = quantiser.lookup(index.into()).unwrap_or_default();
            [red >> 2, green >> 2, blue >> 2]
        });
        Texture::from_fn(palette, |u, v| {
            quantiser.index_of(&picture[usize::from(u) + 256 * usize::from(v)]) as u8
        })
    }
}
