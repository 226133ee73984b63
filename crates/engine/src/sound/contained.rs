//! The libraries that read and play music panic on some damaged files. Here that becomes an error, or the tune's end.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Sample, SoundError, Stream};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would be taken for a damaged file, so that a panic hook need not show it.
pub fn is_decoding() -> bool {
    IS_DECODING.get()
}

pub(super) fn contain<T>(decode: impl FnOnce() -> Result<T, SoundError>) -> Result<T, SoundError> {
    let outer = IS_DECODING.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(outer);
    outcome.unwrap_or_else(|_| Err(SoundError::damaged("it is damaged or cut short")))
}

/// A stream that ends for good where its decoder fails.
pub(super) struct Contained {
    pub stream: Box<dyn Stream>,
    pub has_failed: bool,
}

impl Contained {
    fn attempt(&mut self, work: impl FnOnce(&mut dyn Stream)) {
        let stream = &mut *self.stream;
        self.has_failed = self.has_failed
            || contain(|| {
                work(stream);
                Ok(())
            })
            .is_err();
    }
}

impl Stream for Contained {
    fn rate(&self) -> u32 {
        self.stream.rate()
    }

    fn length(&self) -> Option<u64> {
        self.stream.length()
    }

    fn read(&mut self, out: &mut Vec<Sample>) {
        self.attempt(|stream| stream.read(out));
    }

    fn rewind(&mut self) {
        self.attempt(|stream| stream.rewind());
    }
}
