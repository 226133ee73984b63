//! A plasma whose pixels never change. Only the palette turns, which cost a real VGA 768 bytes a frame, not 64,000.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use libm::{sinf, sqrtf};

use super::{Effect, Parameter, parameters};
use crate::{Palette, Screen, Size};

pub struct PlasmaCycle {
    /// Sixteenths of a palette entry a frame.
    pub speed: i32,
    /// How many times the palette goes by from the lowest place to the highest.
    pub bands: i32,
    /// Its last colour should lead back to its first.
    pub palette: Palette,
    time: i32,
    made_for: Option<(Size, i32)>,
    picture: Vec<u8>,
}

impl Default for PlasmaCycle {
    fn default() -> PlasmaCycle {
        let level =
            |index: u8, lead: f32| (32.0 + 31.0 * sinf((f32::from(index) / 256.0 + lead) * TAU)) as u8;
        let palette = Palette::from_fn(|index| [0.0, 0.13, 0.27].map(|lead| level(index, lead)));
        PlasmaCycle { speed: 32, bands: 3, palette, time: 0, made_for: None, picture: Vec::new() }
    }
}

impl Effect for PlasmaCycle {
    fn draw(&mut self, screen: &mut Screen) {
        let size = screen.size();
        if self.made_for.replace((size, self.bands)) != Some((size, self.bands)) {
            let height = |(x, y): (f32, f32)| {
                let ring = sqrtf((x + 60.0) * (x + 60.0) + (y - 30.0) * (y - 30.0));
                let sum = sinf(x / 37.0)
                    + sinf(y / 23.0 + sinf(x / 51.0))
                    + sinf((x + y) / 61.0)
                    + sinf(ring / 19.0);
                ((sum + 4.0) * 32.0 * self.bands as f32) as u32 as u8
            };
            let centred = size.centred();
            self.picture = size.places().map(|(x, y)| height(centred(x, y))).collect();
        }
        // The same picture each time, in case something else has drawn on the screen.
        screen.pixels_mut().copy_from_slice(&self.picture);
        screen.palette.clone_from(&self.palette);
        screen.palette.cycle(0..=255, self.time >> 4);
        self.time = self.time.wrapping_add(self.speed);
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        parameters!(self; speed: -128..=128, bands: 1..=12)
    }
}
