//! Tracker modules: MOD, S3M, XM and IT.

use std::sync::Arc;

use sombre_platform::SAMPLE_RATE;
use xmrs::prelude::Module;
use xmrsplayer::prelude::XmrsPlayer;

use super::{Sample, SoundError, Stream};

const BLOCK: usize = 256;

self_cell::self_cell!(
    pub(super) struct TrackerStream {
        owner: Arc<Module>,
        #[not_covariant]
        dependent: XmrsPlayer,
    }
);

/// `None` if the bytes lack the signature of any tracker.
pub(super) fn open(bytes: &[u8]) -> Option<Result<Module, SoundError>> {
    let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let module = match bytes.get(1080..1084) {
        _ if has(0, b"RIFF") || has(0, b"OggS") || has(0, b"ID3") => return None,
        _ if has(0, b"Extended Module") => Module::load_xm(bytes),
        _ if has(0, b"IMPM") => Module::load_it(bytes),
        _ if has(44, b"SCRM") => Module::load_s3m(bytes),
        Some(b"M.K." | b"M!K!" | [b'F', b'L', b'T', b'4' | b'8'] | [b'1'..=b'9', b'C', b'H', b'N']) => {
            Module::load_mod(bytes)
        }
        Some([b'1'..=b'3', b'0'..=b'9', b'C', b'H']) => Module::load_mod(bytes),
        _ => return None,
    };
    Some(module.map_err(|error| SoundError::Damaged(format!("bad tracker module: {error:?}"))))
}

pub(super) fn stream(module: Arc<Module>) -> TrackerStream {
    TrackerStream::new(module, |module| {
        let mut player = XmrsPlayer::new(module, SAMPLE_RATE, 0);
        player.set_max_loop_count(1);
        player
    })
}

impl Stream for TrackerStream {
    fn rate(&self) -> u32 {
        SAMPLE_RATE
    }

    fn length(&self) -> Option<u64> {
        None
    }

    fn read(&mut self, out: &mut Vec<Sample>) {
        self.with_dependent_mut(|_, player| {
            let samples = std::iter::from_fn(|| player.sample(true)).take(BLOCK);
            out.extend(samples.map(|(left, right)| [left, right].map(|level| f32::from(level) / 32768.0)));
        });
    }

    fn rewind(&mut self) {
        *self = stream(self.borrow_owner().clone());
    }
}
