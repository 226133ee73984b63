//! Takes a program's sound as time passes: for the speaker, for the recording, or for nobody.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use sombre_platform::{SAMPLE_RATE, SharedSound};

use super::speaker::Speaker;
use crate::capture::Capture;

/// A device that takes no sound for this long has gone, and is looked for again as often.
const PATIENCE: Duration = Duration::from_secs(1);

/// A thread that keeps a speaker open until this is dropped. Opening one can take long, so the program never does.
struct Device {
    _keep_playing: Sender<()>,
    /// Set whenever the speaker takes sound.
    has_pulled: Arc<AtomicBool>,
    /// When that was last seen.
    heard: Duration,
}

pub(crate) struct SoundOutput {
    source: SharedSound,
    capture: Arc<Capture>,
    device: Option<Device>,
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

impl Device {
    fn is_playing(&mut self, now: Duration) -> bool {
        if self.has_pulled.swap(false, Ordering::Relaxed) {
            self.heard = now;
        }
        now < self.heard + PATIENCE
    }
}

impl SoundOutput {
    pub fn new(source: SharedSound, capture: Arc<Capture>, now: Duration) -> SoundOutput {
        capture.silence_until(now);
        SoundOutput { source, capture, device: None, taken: samples_in(now) }
    }

    /// Hands the pace over to the machine's sound device.
    pub fn open_device(&mut self, now: Duration) -> Result<(), String> {
        let has_pulled = Arc::new(AtomicBool::new(false));
        let (source, capture, pulled) = (self.source.clone(), self.capture.clone(), has_pulled.clone());
        let fill = move |out: &mut [[f32; 2]]| {
            pulled.store(true, Ordering::Relaxed);
            pull(&source, &capture, out);
        };
        let ((keep_playing, dropped), (report, opened)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            let mut speaker = Speaker::open(fill.clone());
            report.send(speaker.as_ref().map(drop).map_err(String::clone)).ok();
            while dropped.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                if !speaker.as_ref().is_ok_and(Speaker::is_playing) {
                    drop(speaker);
                    speaker = Speaker::open(fill.clone());
                }
            }
        });
        opened.recv_timeout(PATIENCE).unwrap_or(Ok(()))?;
        self.device = Some(Device { _keep_playing: keep_playing, has_pulled, heard: now });
        Ok(())
    }

    /// Without a working device, takes the sound that would have played by `now`.
    pub fn catch_up(&mut self, now: Duration) {
        let due = samples_in(now).saturating_sub(self.taken) as usize;
        self.taken += due as u64;
        if due == 0 || self.device.as_mut().is_some_and(|device| device.is_playing(now)) {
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
