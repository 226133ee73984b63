//! Takes a program's sound as time passes: for the speaker, for the recording, or for nobody.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use sombre_platform::{SAMPLE_RATE, SharedSound};

use super::speaker::Speaker;
use crate::capture::Capture;

pub(crate) struct SoundOutput {
    source: SharedSound,
    capture: Arc<Capture>,
    speaker: Option<Speaker>,
    /// The time up to which sound has been taken, in samples.
    taken: u64,
}

fn samples_in(time: Duration) -> u64 {
    (time.as_nanos() * u128::from(SAMPLE_RATE) / 1_000_000_000) as u64
}

fn pull(source: &SharedSound, capture: &Capture, out: &mut [[f32; 2]]) {
    source.lock().unwrap_or_else(PoisonError::into_inner).fill(out);
    capture.sound(out);
}

impl SoundOutput {
    pub fn new(source: SharedSound, capture: Arc<Capture>, now: Duration) -> SoundOutput {
        capture.silence_until(now);
        SoundOutput { source, capture, speaker: None, taken: samples_in(now) }
    }

    /// Hands the pace over to the machine's sound device.
    pub fn open_device(&mut self) -> Result<(), String> {
        let (source, capture) = (self.source.clone(), self.capture.clone());
        self.speaker = Some(Speaker::open(move |out| pull(&source, &capture, out))?);
        Ok(())
    }

    /// Without a working device, takes the sound that would have played by `now`.
    pub fn catch_up(&mut self, now: Duration) {
        let due = samples_in(now).saturating_sub(self.taken) as usize;
        self.taken += due as u64;
        if due == 0 || self.speaker.as_ref().is_some_and(Speaker::is_playing) {
            return;
        }
        if !self.capture.wants_sound() {
            return self.source.lock().unwrap_or_else(PoisonError::into_inner).skip(due);
        }
        let mut block = [[0.0; 2]; 1024];
        for start in (0..due).step_by(block.len()) {
            let length = block.len().min(due - start);
            pull(&self.source, &self.capture, &mut block[..length]);
        }
    }
}
