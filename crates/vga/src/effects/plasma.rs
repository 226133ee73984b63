//! The sum of four moving waves: across, down, diagonal and circular. The first three are worked out once for each
//! column, row and diagonal, and the fourth takes each pixel's distance from a table.

use alloc::vec::Vec;

use super::{Effect, Parameter, parameters};
use crate::simd::vectorized;
use crate::{Palette, Screen, Size};

pub struct Plasma {
    /// Sixteenths of a 256th of a wave a frame.
    pub speed: i32,
    /// The waves' length, per cent.
    pub zoom: i32,
    pub palette: Palette,
    time: i32,
    made_for: Option<(Size, i32)>,
    rings: Vec<u8>,
    across: Vec<u8>,
    diagonal: Vec<u8>,
}

impl Default for Plasma {
    fn default() -> Plasma {
        let palette = Palette::gradient(&[
            (0, [40, 63, 56]),
            (50, [0, 38, 50]),
            (90, [2, 4, 24]),
            (125, [32, 4, 44]),
            (160, [62, 14, 26]),
            (200, [63, 48, 10]),
            (255, [63, 63, 60]),
        ]);
        let (rings, across, diagonal) = Default::default();
        Plasma { speed: 16, zoom: 100, palette, time: 0, made_for: None, rings, across, diagonal }
    }
}

/// A wave from 0 to 63 with a period of 256. Two parabolas pass for a sine, and need no table, so that many pixels
/// can be done at once.
#[inline(always)]
fn wave(phase: u8) -> u8 {
    let phase = i16::from(phase as i8);
    ((phase * (127 - (phase ^ phase >> 15)) + 4096) >> 7) as u8
}

impl Effect for Plasma {
    fn draw(&mut self, screen: &mut Screen) {
        let (size, density) = (screen.size(), 100.0 / self.zoom.max(1) as f32);
        let (width, height) = (size.width(), size.height());
        if self.made_for.replace((size, self.zoom)) != Some((size, self.zoom)) {
            let centred = size.centred();
            let ring = |(x, y): (f32, f32)| (libm::sqrtf(x * x + y * y) * 2.0 * density) as u32 as u8;
            self.rings = size.places().map(|(x, y)| ring(centred(x, y))).collect();
        }
        // Phases are 8.24 fixed point.
        let step = (density / size.scale() * 1_048_576.0) as u32;
        let line = |at: usize, sixteenths: u32, rate: i32| {
            let start = (self.time.wrapping_mul(rate) as u32) << 19;
            wave(((at as u32).wrapping_mul(step.wrapping_mul(sixteenths)).wrapping_add(start) >> 24) as u8)
        };
        let ripple = (self.time >> 4) as u8;

        screen.palette.clone_from(&self.palette);
        self.across.resize(width, 0);
        self.diagonal.resize(width + height, 0);
        vectorized!({
            self.across.iter_mut().enumerate().for_each(|(x, level)| *level = line(x, 21, 3));
            self.diagonal.iter_mut().enumerate().for_each(|(at, level)| *level = line(at, 13, 4));
            for (y, row) in screen.rows_mut().enumerate() {
                add_up(
                    row,
                    &self.across,
                    line(y, 33, -2),
                    &self.diagonal[y..],
                    &self.rings[y * width..],
                    ripple,
                );
            }
        });
        self.time = self.time.wrapping_add(self.speed);
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        parameters!(self; speed: -128..=128, zoom: 20..=400)
    }
}

#[inline(always)]
fn add_up(row: &mut [u8], across: &[u8], down: u8, diagonal: &[u8], rings: &[u8], ripple: u8) {
    for (((pixel, across), diagonal), ring) in row.iter_mut().zip(across).zip(diagonal).zip(rings) {
        *pixel =
            across.wrapping_add(down).wrapping_add(*diagonal).wrapping_add(wave(ring.wrapping_sub(ripple)));
    }
}
