//! A tiled texture that turns and zooms. A row of the screen is a straight line through the texture, so each pixel is
//! two additions from the last.

use alloc::vec::Vec;

use super::{DEGREES, Effect, Parameter, parameters};
use crate::simd::{sample, vectorized};
use crate::{Screen, Texture};

pub struct Rotozoom {
    /// Degrees, clockwise.
    pub angle: i32,
    /// Per cent: at 100 a texel is as wide as a mode 13h pixel.
    pub zoom: i32,
    /// How far both swing about those, per cent.
    pub swing: i32,
    pub texture: Texture,
    frame: u32,
    /// The texel for each pixel of one row.
    places: Vec<[u8; 2]>,
}

impl Rotozoom {
    pub fn new(texture: Texture) -> Rotozoom {
        Rotozoom { angle: 0, zoom: 80, swing: 100, texture, frame: 0, places: Vec::new() }
    }

    /// Draws one view, with the texture's middle at the screen's. `magnification` is pixels to a texel.
    pub fn draw_view(&mut self, screen: &mut Screen, radians: f32, magnification: f32) {
        let size = screen.size();
        // In 8.24 fixed point the top byte is the texel, and overflow does the tiling.
        let fixed = |texels: f32| (texels * 16_777_216.0) as i64 as u32;
        let (sine, cosine) = libm::sincosf(radians);
        let (sine, cosine) = (sine / magnification, cosine / magnification);
        let (du, dv) = (fixed(cosine), fixed(-sine));
        let left = 0.5 - size.width() as f32 / 2.0;

        screen.palette.clone_from(&self.texture.palette);
        self.places.resize(size.width(), [0; 2]);
        for (y, row) in screen.rows_mut().enumerate() {
            let down = (y as f32 + 0.5 - size.height() as f32 / 2.0) * size.pixel_height();
            let (u, v) =
                (fixed(128.0 + left * cosine + down * sine), fixed(128.0 - left * sine + down * cosine));
            let places = &mut self.places[..];
            vectorized!({ walk(places, (u, v), (du, dv)) });
            sample(&self.texture.texels, &self.places, row);
        }
    }
}

#[inline(always)]
fn walk(places: &mut [[u8; 2]], (mut u, mut v): (u32, u32), (du, dv): (u32, u32)) {
    for place in places {
        *place = ((u >> 24 | v >> 24 << 8) as u16).to_le_bytes();
        (u, v) = (u.wrapping_add(du), v.wrapping_add(dv));
    }
}

impl Effect for Rotozoom {
    fn draw(&mut self, screen: &mut Screen) {
        let swing = |rate: f64| libm::sin(f64::from(self.frame) * rate) as f32 * self.swing as f32 / 100.0;
        let radians = (self.angle as f32).to_radians() + 3.5 * swing(0.0057);
        let magnification = self.zoom as f32 / 100.0 * libm::exp2f(-1.4 * swing(0.017));
        self.draw_view(screen, radians, magnification * screen.size().scale());
        self.frame = self.frame.wrapping_add(1);
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        parameters!(self; angle: DEGREES, zoom: 10..=800, swing: 0..=200)
    }
}
