//! Stars in three dimensions, which fly through a box that can be turned about its middle.

use alloc::vec::Vec;

use super::{DEGREES, Effect, MOST_STARS, Parameter, greys, parameters, populate};
use crate::noise::{clouds, dither};
use crate::{Point, Projection, Random, Rotation, Screen};

/// The box reaches from the viewer to here.
const DEPTH: i32 = 1024;
const BREADTH: u16 = 640;
/// Nearer stars are crosses.
const CLOSE: i32 = 400;
/// The planet's 64 colours start here, after the greys.
const PLANET: u8 = 64;

pub struct Starfield {
    /// Degrees about the y axis.
    pub yaw: i32,
    /// Degrees about the x axis.
    pub pitch: i32,
    /// Degrees about the z axis.
    pub roll: i32,
    /// The projection's D, in mode 13h pixels.
    pub distance: i32,
    /// 1 for a fixed background with a planet.
    pub planet: i32,
    pub stars: i32,
    pub field: Vec<Star>,
    background: Option<Screen>,
    random: Random,
}

#[derive(Clone, Copy, Debug)]
pub struct Star {
    pub place: Point,
    /// Its grey when it is nearest, up to 63.
    pub color: u8,
    pub speed: u8,
}

impl Star {
    fn new(z: i32, random: &mut Random) -> Star {
        let [x, y] = [(); 2].map(|()| random.below(BREADTH) - i32::from(BREADTH / 2));
        Star { place: [x, y, z], color: 63 - random.below(12) as u8, speed: 2 + random.below(5) as u8 }
    }
}

impl Starfield {
    pub fn new(seed: u32) -> Starfield {
        let (field, background, random) = (Vec::new(), None, Random(seed));
        Starfield {
            yaw: 0,
            pitch: 0,
            roll: 0,
            distance: 256,
            planet: 0,
            stars: 200,
            field,
            background,
            random,
        }
    }

    fn clear(&mut self, screen: &mut Screen) {
        screen.palette = greys();
        if self.planet == 0 {
            return screen.clear(0);
        }
        screen.palette.ramp(PLANET..=PLANET + 39, [1, 1, 5], [44, 16, 26]);
        screen.palette.ramp(PLANET + 39..=PLANET + 63, [44, 16, 26], [63, 56, 36]);
        self.background.take_if(|background| background.size() != screen.size());
        let background = self.background.get_or_insert_with(|| planet(Screen::new(screen.size())));
        screen.pixels_mut().copy_from_slice(background.pixels());
    }
}

impl Effect for Starfield {
    fn draw(&mut self, screen: &mut Screen) {
        populate(&mut self.field, self.stars, || {
            Star::new(self.random.below(DEPTH as u16), &mut self.random)
        });
        self.clear(screen);
        let (size, arm) = (screen.size(), screen.dot_side());
        let distance = libm::roundf(self.distance as f32 * size.scale()) as i32;
        let projection =
            Projection { distance, tall_pixels: size.pixel_height() > 1.0, ..Projection::new(size) };
        let rotation = Rotation::new([self.pitch, self.yaw, self.roll]);
        for star in &mut self.field {
            star.place[2] = star.place[2].saturating_sub(star.speed.into());
            if star.place[2] <= 0 {
                *star = Star::new(DEPTH, &mut self.random);
            }
            let [x, y, z] = rotation.apply([star.place[0], star.place[1], star.place[2] - DEPTH / 2]);
            let z = z.saturating_add(DEPTH / 2);
            let Some((x, y)) = projection.project([x, y, z]) else { continue };
            let grey = (i32::from(star.color.min(63)) * (DEPTH * 5 / 4 - z).clamp(0, DEPTH) / DEPTH) as u8;
            screen.dot(x, y, grey);
            if z < CLOSE {
                for (right, down) in [(-arm, 0), (arm, 0), (0, -arm), (0, arm)] {
                    screen.dot(x.saturating_add(right), y.saturating_add(down), grey * 2 / 3);
                }
            }
        }
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        parameters!(self; yaw: DEGREES, pitch: DEGREES, roll: DEGREES, distance: 16..=1024, planet: 0..=1, stars: 0..=MOST_STARS)
    }
}

/// A banded ball, lit from the upper left.
fn planet(mut screen: Screen) -> Screen {
    let (size, centred) = (screen.size(), screen.size().centred());
    for (pixel, (column, row)) in screen.pixels_mut().iter_mut().zip(size.places()) {
        let (x, y) = centred(column, row);
        let (x, y) = ((x - 85.0) / 62.0, (y - 45.0) / 62.0);
        if x * x + y * y < 1.0 {
            let z = libm::sqrtf(1.0 - x * x - y * y);
            let bands = clouds(x * 1.5 + 4.0, (y + 0.3 * x - 0.2 * z) * 9.0 + 16.0, [64; 2]);
            let light = (0.45 * z - 0.7 * x - 0.5 * y).max(0.0) * (0.6 + 0.4 * bands);
            *pixel = PLANET + (light * 63.0 + dither(column, row)) as u8;
        }
    }
    screen
}
