//! Stars that slide across the screen in three layers. The far ones are darker and slower, which gives depth.

use alloc::vec::Vec;

use super::{Effect, MOST_STARS, Parameter, greys, parameters, populate};
use crate::{Random, Screen};

/// Each layer's grey and its share of the speed, in quarters. The farthest comes first, so nearer stars cover it.
const LAYERS: [(u8, i32); 3] = [(21, 1), (42, 2), (63, 4)];

pub struct Scroll {
    /// How far the nearest layer moves rightwards in a frame, in sixteenths of a mode 13h pixel.
    pub dx: i32,
    /// The same, upwards.
    pub dy: i32,
    pub stars: i32,
    /// Fractions of the screen's width and height. Overflow is what wraps them round its edges.
    places: Vec<[u32; 2]>,
    random: Random,
}

impl Scroll {
    pub fn new(seed: u32) -> Scroll {
        Scroll { dx: -32, dy: 0, stars: 300, places: Vec::new(), random: Random(seed) }
    }
}

impl Effect for Scroll {
    fn draw(&mut self, screen: &mut Screen) {
        populate(&mut self.places, self.stars, || {
            [(); 2].map(|()| (self.random.below(u16::MAX) as u32) << 16)
        });
        screen.palette = greys();
        screen.clear(0);
        let size = screen.size();
        let pixel = |fraction: u32, side: usize| ((u64::from(fraction) * side as u64) >> 32) as i32;
        for (layer, (grey, quarters)) in LAYERS.into_iter().enumerate() {
            let step =
                |speed: i32, side: i64| (((i64::from(speed) * i64::from(quarters)) << 26) / side) as u32;
            for [x, y] in self.places.iter_mut().skip(layer).step_by(LAYERS.len()) {
                (*x, *y) = (x.wrapping_add(step(self.dx, 320)), y.wrapping_sub(step(self.dy, 200)));
                screen.dot(pixel(*x, size.width()), pixel(*y, size.height()), grey);
            }
        }
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        parameters!(self; dx: -160..=160, dy: -160..=160, stars: 0..=MOST_STARS)
    }
}
