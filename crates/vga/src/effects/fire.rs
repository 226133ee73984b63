//! Heat rises from the bottom edge: each pixel becomes the mean of four below it, less a little. How much less comes
//! from a cloudy map that rises too, which tears the glow into tongues.

use alloc::vec;
use alloc::vec::Vec;

use super::{Effect, Parameter, parameters};
use crate::noise::{clouds, dither};
use crate::simd::vectorized;
use crate::{Palette, Random, Screen, Size};

pub struct Fire {
    /// How far the flames lean to the right, per cent.
    pub wind: i32,
    /// The heat at the bottom, up to 255.
    pub fuel: i32,
    /// How fast they cool, per cent.
    pub cooling: i32,
    hearth: Option<Hearth>,
    palette: Palette,
    frame: u32,
    random: Random,
}

struct Hearth {
    made_for: (Size, i32),
    /// Rows that heat rises in a frame. As many columns lie hidden at each side, and one more.
    rise: usize,
    stride: usize,
    /// The screen's rows, and `rise + 1` rows of embers below them.
    heat: Vec<u8>,
    cooling: Vec<u8>,
}

impl Hearth {
    fn new(made_for @ (size, cooling): (Size, i32)) -> Hearth {
        let rise = size.height().div_ceil(130);
        let stride = size.width() + 2 * (rise + 1);
        let (across, down) = (1.0 / (14.0 * size.scale()), 8.0 / size.height() as f32);
        let cool = |(x, y): (i32, i32)| {
            let (u, v) = (x as f32 * across, y as f32 * down);
            let cloud = 0.65 * clouds(u, v, [4096, 8]) + 0.35 * clouds(u * 2.6, v * 3.0, [4096, 24]);
            (cloud * cloud * cloud * cooling as f32 * 0.2 + dither(x, y)) as u8
        };
        let heat = vec![0; stride * (size.height() + rise + 1)];
        Hearth { made_for, rise, stride, heat, cooling: size.places().map(cool).collect() }
    }
}

impl Fire {
    pub fn new(seed: u32) -> Fire {
        let stops = [
            (0, [0, 0, 0]),
            (40, [18, 0, 2]),
            (100, [54, 10, 0]),
            (160, [63, 38, 0]),
            (215, [63, 59, 18]),
            (255, [63; 3]),
        ];
        Fire {
            wind: 0,
            fuel: 255,
            cooling: 100,
            hearth: None,
            palette: Palette::gradient(&stops),
            frame: 0,
            random: Random(seed),
        }
    }

    /// Heats a pixel of the last frame, so that any shape can burn.
    pub fn ignite(&mut self, x: usize, y: usize, heat: u8) {
        if let Some(Hearth { made_for: (size, _), rise, stride, heat: all, .. }) = &mut self.hearth
            && x < size.width()
            && y < size.height()
        {
            all[y * *stride + *rise + 1 + x] = heat;
        }
    }
}

impl Effect for Fire {
    fn draw(&mut self, screen: &mut Screen) {
        let (size, wanted) = (screen.size(), (screen.size(), self.cooling));
        if self.hearth.as_ref().is_none_or(|hearth| hearth.made_for != wanted) {
            let old = self.hearth.take().filter(|old| old.made_for.0 == size);
            let new = self.hearth.insert(Hearth::new(wanted));
            old.into_iter().for_each(|old| new.heat = old.heat);
        }
        let Some(Hearth { rise, stride, heat, cooling, .. }) = &mut self.hearth else { return };
        let (rise, stride, width, height) = (*rise, *stride, size.width(), size.height());

        let (embers, fuel) = (&mut heat[height * stride..], self.fuel.clamp(0, 255));
        for coal in embers[..stride].chunks_mut(2 * rise) {
            coal.fill((fuel * (256 - self.random.below(80)) / 256) as u8);
        }
        (1..=rise).for_each(|row| embers.copy_within(..stride, row * stride));

        screen.palette.clone_from(&self.palette);
        let risen = self.frame as usize % height * (rise + rise.div_ceil(2));
        let lean = self.wind.clamp(-100, 100) * rise as i32;
        vectorized!({
            for (y, row) in screen.rows_mut().enumerate() {
                // A lean of part of a pixel is a whole one on some of the rows.
                let lean = (lean + self.random.below(100)).div_euclid(100);
                let (above, below) = heat[y * stride..].split_at_mut(rise * stride);
                let below = &below[(rise as i32 - lean) as usize..];
                burn(row, below, &below[stride + 1..], &cooling[(y + risen) % height * width..]);
                above[rise + 1..][..width].copy_from_slice(row);
                // The hidden columns repeat the edges, or wind would blow in the cold.
                above[..=rise].fill(row[0]);
                above[rise + 1 + width..stride].fill(row[width - 1]);
            }
        });
        self.frame = self.frame.wrapping_add(1);
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        parameters!(self; wind: -100..=100, fuel: 0..=255, cooling: 20..=400)
    }
}

/// `below` starts one pixel to the left of `row`.
#[inline(always)]
fn burn(row: &mut [u8], below: &[u8], lower: &[u8], cooling: &[u8]) {
    let width = row.len();
    let (below, lower, cooling) = (&below[..width + 2], &lower[..width], &cooling[..width]);
    // Processors have an instruction for this mean of two bytes. It rounds up, and the last one makes up for that.
    let mean = |a: u8, b: u8| ((u16::from(a) + u16::from(b) + 1) >> 1) as u8;
    for x in 0..width {
        let warmth = !mean(!mean(below[x], below[x + 2]), !mean(below[x + 1], lower[x]));
        row[x] = warmth.saturating_sub(cooling[x]);
    }
}
