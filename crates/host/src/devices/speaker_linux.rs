//! Sound output through ALSA, which also reaches PulseAudio and PipeWire. It is loaded at run time, so that neither
//! building nor running needs it.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender, TryRecvError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use libloading::Library;
use sombre_platform::SAMPLE_RATE;

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 60_000;
const BLOCK: usize = 512;
/// A device that is only a sink takes sound as fast as it comes. It is held to a little over the true rate, and may
/// run this far ahead.
const LEAD: Duration = Duration::from_millis(250);
const SHORTEST_BLOCK: Duration = Duration::from_micros(990_000 * BLOCK as u64 / SAMPLE_RATE as u64);
/// A device that takes nothing in this many tries has gone, whatever it says.
const TRIES: u32 = 8;

/// It is never unloaded, since it would lose track of its configuration's memory.
// SAFETY: ALSA needs nothing done before it is loaded.
static ALSA: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new("libasound.so.2") }.ok());

type Handle = *mut c_void;
type ErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);

/// Plays on a thread of its own until it is dropped.
pub struct Speaker {
    thread: JoinHandle<()>,
    _keep_playing: Sender<()>,
}

impl Speaker {
    pub fn open(mut fill: impl FnMut(&mut [[f32; 2]]) + Send + 'static) -> Result<Speaker, String> {
        let device = Device::open()?;
        let (keep_playing, dropped) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            let (mut block, mut played_by) = ([[0.0; 2]; BLOCK], Instant::now());
            while dropped.try_recv() == Err(TryRecvError::Empty) {
                fill(&mut block);
                if !device.play(&block.map(|pair| pair.map(|level| ((level * 32767.0) as i16).to_le()))) {
                    break;
                }
                let now = Instant::now();
                played_by = played_by.max(now) + SHORTEST_BLOCK;
                std::thread::sleep((played_by - now).saturating_sub(LEAD));
            }
        });
        Ok(Speaker { thread, _keep_playing: keep_playing })
    }

    pub fn is_playing(&self) -> bool {
        !self.thread.is_finished()
    }
}

struct Device {
    handle: Handle,
    write: unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
}

// SAFETY: ALSA lets a handle move between threads, and only one owns it at a time.
unsafe impl Send for Device {}

/// # Safety
/// `F` must be the type of the library's function.
unsafe fn function<F: Copy>(library: &'static Library, name: &CStr) -> Result<F, String> {
    // SAFETY: as the caller promises.
    unsafe { library.get(name.to_bytes_with_nul()) }.map(|symbol| *symbol).map_err(|error| error.to_string())
}

impl Device {
    fn open() -> Result<Device, String> {
        // ALSA would print a dozen lines about a missing device.
        extern "C" fn stay_quiet(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char) {}

        let library = ALSA.as_ref().ok_or("ALSA is not installed")?;
        // SAFETY: the types are those of alsa/pcm.h and alsa/error.h, and the handle is used only after it was opened.
        unsafe {
            let set_handler: unsafe extern "C" fn(ErrorHandler) -> c_int =
                function(library, c"snd_lib_error_set_handler")?;
            let describe: unsafe extern "C" fn(c_int) -> *const c_char = function(library, c"snd_strerror")?;
            let open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int =
                function(library, c"snd_pcm_open")?;
            let set_up: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int =
                function(library, c"snd_pcm_set_params")?;
            let write = function(library, c"snd_pcm_writei")?;
            let recover = function(library, c"snd_pcm_recover")?;
            let close = function(library, c"snd_pcm_close")?;
            let check = |code| match code {
                0.. => Ok(()),
                _ => Err(format!("ALSA: {}", CStr::from_ptr(describe(code)).to_string_lossy())),
            };

            set_handler(stay_quiet);
            let mut handle = std::ptr::null_mut();
            check(open(&mut handle, c"default".as_ptr(), STREAM_PLAYBACK, 0))?;
            let device = Device { handle, write, recover, close };
            check(set_up(
                handle,
                FORMAT_S16_LE,
                ACCESS_RW_INTERLEAVED,
                2,
                SAMPLE_RATE,
                1,
                LATENCY_MICROSECONDS,
            ))?;
            Ok(device)
        }
    }

    /// Waits until the device has taken the samples. False if it has gone.
    fn play(&self, mut samples: &[[i16; 2]]) -> bool {
        let mut tries = 0;
        while !samples.is_empty() && tries < TRIES {
            // SAFETY: the handle is open for pairs of 16-bit samples, and the slice holds that many.
            let taken =
                unsafe { (self.write)(self.handle, samples.as_ptr().cast(), samples.len() as c_ulong) };
            match usize::try_from(taken) {
                Ok(taken @ 1..) => (samples, tries) = (&samples[taken..], 0),
                // SAFETY: the handle is open.
                Err(_) if unsafe { (self.recover)(self.handle, taken as c_int, 1) } < 0 => return false,
                _ => tries += 1,
            }
        }
        samples.is_empty()
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_that_always_recovers_and_never_plays_has_gone() {
        extern "C" fn underrun(_: Handle, _: *const c_void, _: c_ulong) -> c_long {
            -32
        }
        extern "C" fn recover(_: Handle, _: c_int, _: c_int) -> c_int {
            0
        }
        extern "C" fn close(_: Handle) -> c_int {
            0
        }
        assert!(!Device { handle: std::ptr::null_mut(), write: underrun, recover, close }.play(&[[0; 2]]));
    }
}
