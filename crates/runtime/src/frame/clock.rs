//! Telling the time, and waiting.

use std::time::Duration;

use super::REFRESH_PERIOD;
use crate::{Machine, Result, commands};

const TICKS_PER_SECOND: i64 = 10_000_000;

/// Counts frames a second.
#[derive(Default)]
pub(super) struct RateMeter {
    since: Duration,
    frames: u32,
    rate: i32,
}

impl RateMeter {
    pub fn count(&mut self, now: Duration) {
        self.frames += 1;
        let time = (now - self.since).as_secs_f64();
        // Until a whole second has passed, a first estimate is better than the original's 0.
        if time >= 1.0 || self.since.is_zero() && time > 0.0 {
            self.rate = (f64::from(self.frames) / time).round() as i32;
        }
        if time >= 1.0 {
            (self.since, self.frames) = (now, 0);
        }
    }
}

#[commands]
impl Machine {
    /// A count of milliseconds that began some time before the program did.
    ///
    /// ```basic
    /// started = timer()
    /// wait 500
    /// print timer() - started ` about 500
    /// ```
    pub(crate) fn timer(&mut self) -> i32 {
        self.frames.timer_start.wrapping_add(self.time().as_millis() as i32)
    }

    /// A fine count of time, `perffreq()` to the second.
    pub(crate) fn perftimer(&mut self) -> i64 {
        i64::from(self.frames.timer_start) * (TICKS_PER_SECOND / 1000) + (self.time().as_nanos() / 100) as i64
    }

    /// How much `perftimer()` grows in a second: 10,000,000.
    pub(crate) fn perffreq(&self) -> i64 {
        TICKS_PER_SECOND
    }

    /// Frames a second, over the last whole second.
    fn screen_fps(&self) -> i32 {
        self.frames.rate.rate
    }

    /// Does nothing for this many `milliseconds`. Under `sync off` the screen still refreshes.
    #[name("wait", "sleep")]
    pub(crate) fn wait(&mut self, milliseconds: i32) -> Result {
        let time = Duration::from_millis(milliseconds.max(0) as u64);
        let end = self.host.now() + time;
        if time >= REFRESH_PERIOD {
            self.settle_screen();
        } else {
            self.refresh_when_due();
        }
        self.frames.has_unread_text &= time < Duration::from_secs(1);
        if let Some(overlay) = &mut self.frames.overlay {
            overlay.resumed += time;
        }
        let slice = if self.host.clock_is_virtual() { time } else { REFRESH_PERIOD };
        loop {
            let left = end.saturating_sub(self.host.now());
            if self.frames.turns.awaits_input() {
                self.host.wait_for_event(Some(left.min(slice)))?;
            } else {
                self.host.wait(left.min(slice))?;
            }
            self.fetch_input()?;
            if self.host.now() >= end {
                return Ok(());
            }
            self.refresh_if_stale();
        }
    }
}

impl Machine {
    /// Time since the run began, for a command whose answer depends on it.
    pub(crate) fn time(&mut self) -> Duration {
        self.note_time_asked();
        self.host.now()
    }

    /// Waits for a while, or until there is input. Under `sync off` the screen still refreshes.
    pub(crate) fn await_input(&mut self) -> Result {
        self.host.wait_for_event(self.host.has_window().then_some(REFRESH_PERIOD))?;
        self.refresh_if_stale();
        self.fetch_input()
    }
}
