//! Stops a program whose images, meshes, sounds and variables together take too much of the machine's memory.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use sombre_runtime::{Error, Result};

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// The limit in MiB while it is passed, else 0.
static PASSED: AtomicU32 = AtomicU32::new(0);

/// Watches the whole process, from now until it ends.
pub fn watch(mebibytes: u32) {
    std::thread::spawn(move || {
        while let Some(usage) = memory_stats::memory_stats() {
            let is_passed = usage.physical_mem >> 20 > mebibytes as usize;
            PASSED.store(if is_passed { mebibytes } else { 0 }, Ordering::Relaxed);
            std::thread::sleep(LOOK_EVERY);
        }
    });
}

#[inline]
pub fn check() -> Result {
    match PASSED.load(Ordering::Relaxed) {
        0 => Ok(()),
        limit => Err(refusal(limit)),
    }
}

#[cold]
fn refusal(limit: u32) -> Error {
    Error::new(101, format!("the program takes more than {limit} MiB of memory; `--memory` allows more"))
}
