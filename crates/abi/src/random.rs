//! The original's `rnd`: a weighted sum of 15-bit draws, bits 16 to 30 of a linear congruential state.

pub const MULTIPLIER: u32 = 214_013;
pub const INCREMENT: u32 = 2_531_011;

/// The draws of `rnd(limit)` in order: each is made if the limit is above the first number, and has the second as its weight.
pub const DRAWS: [(i32, u32); 4] = [(1000, 1000), (100, 100), (10, 10), (0, 1)];
