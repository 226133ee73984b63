//! Real and virtual time.

use std::time::{Duration, Instant};

use sombre_platform::Ended;

use crate::run::{STOP_CHECK, Stop};

pub(crate) struct Clock {
    time: Time,
    /// When the last frame was due to end. Counting from there keeps a rate steady, however late each sleep wakes.
    frame_end: Duration,
    /// Virtual time that this frame has spent working. Like real work, it is part of the frame's length.
    worked: Duration,
}

enum Time {
    Real(Instant),
    Virtual(Duration),
}

impl Clock {
    pub fn new(is_virtual: bool) -> Clock {
        let time = if is_virtual { Time::Virtual(Duration::ZERO) } else { Time::Real(Instant::now()) };
        Clock { time, frame_end: Duration::ZERO, worked: Duration::ZERO }
    }

    pub fn is_virtual(&self) -> bool {
        matches!(self.time, Time::Virtual(_))
    }

    pub fn now(&self) -> Duration {
        match self.time {
            Time::Real(start) => start.elapsed(),
            Time::Virtual(now) => now,
        }
    }

    pub fn wait_until(&mut self, deadline: Duration, stop: &Stop) -> Result<(), Ended> {
        while !stop.is_raised() {
            match (deadline.saturating_sub(self.now()), &mut self.time) {
                (Duration::ZERO, _) => return Ok(()),
                (_, Time::Virtual(now)) => *now = deadline,
                (left, Time::Real(_)) => std::thread::sleep(left.min(STOP_CHECK)),
            }
        }
        Err(Ended)
    }

    /// Counts work that stands for this much time, which a real clock has seen pass already.
    pub fn add_work(&mut self, time: Duration) {
        if let Time::Virtual(now) = &mut self.time {
            *now += time;
            self.worked += time;
        }
    }

    /// When a frame of this length is to end. One that runs a little late is made up for by the next; a long stall is not.
    pub fn next_frame_end(&mut self, length: Duration) -> Duration {
        let now = self.now();
        self.frame_end = match self.time {
            Time::Virtual(_) => now + length.saturating_sub(std::mem::take(&mut self.worked)),
            Time::Real(_) => (self.frame_end + length).max(now.saturating_sub(length)),
        };
        self.frame_end
    }
}
