//! Chance that repeats from a seed.

/// A linear congruential generator.
#[derive(Clone, Debug)]
pub struct Random(pub u32);

impl Random {
    /// From 0 to `limit - 1`.
    pub fn below(&mut self, limit: u16) -> i32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (((self.0 >> 16) * u32::from(limit)) >> 16) as i32
    }
}

/// Soft blobs from 0 to 1, about one unit wide, that repeat every `period` units across and down.
pub(crate) fn clouds(x: f32, y: f32, period: [u32; 2]) -> f32 {
    let corner = |right: u32, down: u32| {
        let place = (x as u32 + right) % period[0] + ((y as u32 + down) % period[1]) * 4099 + 1;
        let mixed = place.wrapping_mul(0x9e37_79b1);
        ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as f32 / 65536.0
    };
    let ease = |from: f32, to: f32, at: f32| {
        let share = at - at as u32 as f32;
        from + (to - from) * share * share * (3.0 - 2.0 * share)
    };
    ease(ease(corner(0, 0), corner(1, 0), x), ease(corner(0, 1), corner(1, 1), x), y)
}

/// From 0 to 1 in a fine, even pattern. Added before rounding down, it hides the steps between levels.
pub(crate) fn dither(x: i32, y: i32) -> f32 {
    const ORDER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    f32::from(ORDER[y as usize % 4][x as usize % 4]) / 16.0
}
