//! The run's sound, as a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::time::Duration;

use sombre_platform::SAMPLE_RATE;
use tempfile::NamedTempFile;

use super::{Failure, draft_of};

/// Six hours. A WAV file cannot hold much more.
const MOST_SAMPLES: u32 = 6 * 3600 * SAMPLE_RATE;

pub(super) struct Soundtrack {
    draft: NamedTempFile,
    /// The writer, or what stopped it.
    writer: hound::Result<hound::WavWriter<BufWriter<File>>>,
    samples: u32,
}

impl Soundtrack {
    pub fn start(beside: &Path) -> Result<Soundtrack, Failure> {
        let draft = draft_of(beside, "wav")?;
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        Ok(Soundtrack {
            writer: hound::WavWriter::new(BufWriter::new(draft.reopen()?), format),
            draft,
            samples: 0,
        })
    }

    pub fn add(&mut self, samples: &[[f32; 2]]) {
        let samples = &samples[..samples.len().min((MOST_SAMPLES - self.samples) as usize)];
        self.samples += samples.len() as u32;
        let Ok(writer) = &mut self.writer else { return };
        if let Err(error) = samples
            .as_flattened()
            .iter()
            .try_for_each(|level| writer.write_sample((level * 32767.0).round() as i16))
        {
            self.writer = Err(error);
        }
    }

    pub fn pad_until(&mut self, time: Duration) {
        let wanted = ((time.as_secs_f64() * f64::from(SAMPLE_RATE)) as u32).min(MOST_SAMPLES);
        while self.samples < wanted {
            self.add(&[[0.0; 2]; 1024][..(wanted - self.samples).min(1024) as usize]);
        }
    }

    pub fn finish(mut self, end: Duration) -> Result<NamedTempFile, Failure> {
        self.pad_until(end);
        self.writer?.finalize()?;
        Ok(self.draft)
    }
}
