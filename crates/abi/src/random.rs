//! The original's `rnd`: a weighted sum of 15-bit draws, bits 16 to 30 of a linear congruential state.

pub const MULTIPLIER: u32 = 214_013;
pub const INCREMENT: u32 = 2_531_011;

/// The weight of each draw for `rnd(limit)`, in order.
pub fn weights(limit: i32) -> impl Iterator<Item = u32> {
    [(1000, 1000), (100, 100), (10, 10), (0, 1)]
        .into_iter()
        .filter(move |draw| limit > draw.0)
        .map(|draw| draw.1)
}
