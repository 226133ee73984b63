//! Sound that is held whole in memory.

use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use super::{Sample, SoundError, Stream};

/// 25 minutes of stereo at 44,100 Hz, counting each channel.
pub(super) const MOST_SAMPLES: usize = 1 << 27;
const BLOCK: usize = 256;

/// Clones share their samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// With the channels interleaved.
    samples: Arc<[i16]>,
    /// 1 or 2.
    pub channels: u16,
    pub rate: u32,
    /// 8 or 16: the size of a sample in [`Clip::pcm`].
    pub bits: u16,
}

impl Clip {
    /// From the samples of a WAV file: unsigned bytes or little-endian words, in one or two channels.
    pub fn from_pcm(pcm: &[u8], channels: u32, rate: u32, bits: u32) -> Result<Clip, SoundError> {
        let samples = match (channels, rate, bits) {
            _ if pcm.len() > MOST_SAMPLES * (bits as usize / 8).clamp(1, 2) => {
                return Err(SoundError::TooLong);
            }
            (1 | 2, 1..=768_000, 8) => pcm.iter().map(|&level| (i16::from(level) - 128) << 8).collect(),
            (1 | 2, 1..=768_000, 16) => pcm.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect(),
            _ => {
                let found = format!("{channels} channels of {bits} bits at {rate} Hz");
                return Err(SoundError::Damaged(format!(
                    "it has {found}, not 1 or 2 of 8 or 16 at up to 768000"
                )));
            }
        };
        Ok(Clip { samples, channels: channels as u16, rate, bits: bits as u16 })
    }

    pub(super) fn from_stream(stream: &mut dyn Stream, channels: u16, bits: u16) -> Result<Clip, SoundError> {
        let (mut samples, mut block) = (Vec::new(), Vec::new());
        let promised = stream.length().unwrap_or(0).saturating_mul(channels.into());
        while promised.max(samples.len() as u64) <= MOST_SAMPLES as u64 {
            block.clear();
            stream.read(&mut block);
            if block.is_empty() {
                return Ok(Clip { samples: samples.into(), channels, rate: stream.rate(), bits });
            }
            samples.extend(
                block.iter().flat_map(|pair| &pair[..channels.into()]).map(|level| (level * 32768.0) as i16),
            );
        }
        Err(SoundError::TooLong)
    }

    /// The inverse of [`Clip::from_pcm`].
    pub fn pcm(&self) -> Vec<u8> {
        match self.bits {
            8 => self.samples.iter().map(|level| ((level >> 8) + 128) as u8).collect(),
            _ => self.samples.iter().flat_map(|level| level.to_le_bytes()).collect(),
        }
    }

    /// The bytes that one sample of every channel takes in [`Clip::pcm`].
    pub fn block_size(&self) -> u32 {
        u32::from(self.channels * self.bits / 8)
    }

    /// The bytes of a 16-bit WAV file.
    pub fn to_wav(&self) -> Result<Vec<u8>, SoundError> {
        let (channels, sample_rate, sample_format) = (self.channels, self.rate, hound::SampleFormat::Int);
        let (mut file, format) = (
            Cursor::new(Vec::new()),
            hound::WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format },
        );
        let mut writer = hound::WavWriter::new(&mut file, format).map_err(SoundError::damaged)?;
        let whole = &self.samples[..self.length() * usize::from(channels)];
        whole
            .iter()
            .try_for_each(|&level| writer.write_sample(level))
            .and_then(|()| writer.finalize())
            .map_err(SoundError::damaged)?;
        Ok(file.into_inner())
    }

    /// Samples in each channel.
    pub fn length(&self) -> usize {
        self.samples.len() / usize::from(self.channels)
    }

    /// Plays from sample `start` to the end of `range`, and goes back to the start of `range` when it loops.
    pub fn section(&self, range: Range<usize>, start: usize) -> Section {
        let end = range.end.min(self.length());
        Section { clip: self.clone(), range: range.start.min(end)..end, position: start.min(end) }
    }
}

/// Part of a [`Clip`], as a stream.
pub struct Section {
    clip: Clip,
    range: Range<usize>,
    position: usize,
}

impl Stream for Section {
    fn rate(&self) -> u32 {
        self.clip.rate
    }

    fn length(&self) -> Option<u64> {
        Some((self.range.end - self.position) as u64)
    }

    fn read(&mut self, out: &mut Vec<Sample>) {
        let (channels, end) = (usize::from(self.clip.channels), (self.position + BLOCK).min(self.range.end));
        let block = self.clip.samples[self.position * channels..end * channels].chunks_exact(channels);
        out.extend(
            block.map(|levels| [levels[0], levels[channels - 1]].map(|level| f32::from(level) / 32768.0)),
        );
        self.position = end;
    }

    fn rewind(&mut self) {
        self.position = self.range.start;
    }
}
