//! How a host takes sound from a program.

use std::sync::{Arc, Mutex};

/// Samples a second on each channel, for all sound that reaches a host.
pub const SAMPLE_RATE: u32 = 44_100;

/// An endless stream of stereo sound.
pub trait SoundSource: Send {
    /// Overwrites `out` with the next samples, left and right, from -1 to 1.
    fn fill(&mut self, out: &mut [[f32; 2]]);

    /// Moves on by `samples` that nobody will hear.
    fn skip(&mut self, samples: usize);
}

/// A source that the program changes while the host, perhaps on another thread, plays it.
pub type SharedSound = Arc<Mutex<dyn SoundSource>>;
