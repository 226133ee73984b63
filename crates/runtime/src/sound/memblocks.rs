//! Sounds as memblocks: seven dwords of format, then the samples.

use sombre_engine::sound::{Clip, VoiceId};

use super::sounds::Sound;
use crate::{Error, Machine, Result, commands};

const HEADER: usize = 28;
const PLAIN_SAMPLES: u32 = 1;

#[commands]
impl Machine {
    /// Makes a `memblock` of a `sound`: dwords for format (1), channels, rate, bytes a second, bytes a sample of all
    /// channels, bits, and one unused; then the samples, as unsigned bytes or signed words.
    fn make_memblock_from_sound(&mut self, memblock: i32, sound: i32) -> Result {
        let clip = &self.audio.sounds.get(sound)?.clip;
        let (pcm, block) = (clip.pcm(), clip.block_size());
        let header =
            [PLAIN_SAMPLES, clip.channels.into(), clip.rate, clip.rate * block, block, clip.bits.into(), 0];
        let bytes = self.memory.replace_memblock(memblock, HEADER + pcm.len())?;
        bytes[..HEADER].copy_from_slice(bytemuck::cast_slice(&header));
        bytes[HEADER..].copy_from_slice(&pcm);
        Ok(())
    }

    /// Makes a `sound` from a `memblock`, in place of any with that number.
    fn make_sound_from_memblock(&mut self, sound: i32, memblock: i32) -> Result {
        self.audio.sounds.exists(sound)?;
        let refuse = |cause: String| Error::new(3002, format!("memblock {memblock} is not a sound: {cause}"));
        let parts = self.memory.memblock(memblock)?.split_at_checked(HEADER);
        let (header, pcm) = parts.ok_or_else(|| refuse(format!("its header alone takes {HEADER} bytes")))?;
        let [_, channels, rate, _, _, bits, _]: [u32; 7] = bytemuck::pod_read_unaligned(header);
        let clip = Clip::from_pcm(pcm, channels, rate, bits).map_err(|cause| refuse(cause.to_string()))?;
        self.audio.mixer().stop(sound as VoiceId);
        self.audio.sounds.replace(sound, Sound::new(clip, None)).map(drop)
    }
}
