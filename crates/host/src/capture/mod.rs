//! `--screenshot` and `--record`. The main thread saves them, so a program that never returns loses neither.

mod animation;
mod recorder;
mod soundtrack;
mod video;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sombre_platform::Frame;
use tempfile::NamedTempFile;

use crate::picture::Picture;
use crate::{HostError, Options};
use recorder::Recorder;
use soundtrack::Soundtrack;

type Failure = Box<dyn Error + Send + Sync>;

pub(crate) struct Capture {
    screenshot: Option<(PathBuf, Mutex<Picture>)>,
    recorder: Mutex<Option<Recorder>>,
    soundtrack: Mutex<Option<Soundtrack>>,
    progress: ProgressBar,
    /// When the run ended.
    end: OnceLock<Duration>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// A file to fill and then rename to `path`, so that an old one is replaced only by a complete one.
fn draft_of(path: &Path, extension: &str) -> std::io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| folder != &Path::new("")).unwrap_or(Path::new("."));
    std::fs::read_dir(folder)?;
    let suffix = format!(".{extension}");
    let create = |path: &Path| std::fs::File::options().read(true).write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".sombre-").suffix(&suffix).make_in(folder, create)
}

impl Capture {
    /// Fails now, not after the run, if a file cannot be written.
    pub fn new(options: &Options) -> Result<Capture, HostError> {
        if let Some(path) = &options.screenshot {
            draft_of(path, "png").map_err(|error| HostError::file(path, error))?;
        }
        let start = |path: &Path| Recorder::start(path).map_err(|error| HostError::file(path, error));
        let (recorder, soundtrack) = options.record.as_deref().map(start).transpose()?.unzip();
        let (progress, layout) = match (&recorder, options.frames) {
            (None, _) => (ProgressBar::hidden(), ""),
            (_, None) => (ProgressBar::no_length(), "recording: {pos} frames"),
            (_, Some(frames)) => {
                (ProgressBar::new(frames), "recording {wide_bar} {pos}/{len} frames, {eta} left")
            }
        };
        Ok(Capture {
            screenshot: options.screenshot.clone().map(|path| (path, Mutex::default())),
            recorder: Mutex::new(recorder),
            soundtrack: Mutex::new(soundtrack.flatten()),
            progress: progress
                .with_style(ProgressStyle::with_template(layout).expect("the layouts are valid")),
            end: OnceLock::new(),
        })
    }

    pub fn frame(&self, frame: Frame<'_>, time: Duration) {
        if self.is_closed() {
            return;
        }
        if let Some((_, picture)) = &self.screenshot {
            lock(picture).set(frame);
        }
        if let Some(recorder) = &mut *lock(&self.recorder) {
            recorder.add(frame, time);
        }
    }

    pub fn show_progress(&self, frames: u64) {
        self.progress.set_position(frames);
    }

    pub fn wants_sound(&self) -> bool {
        lock(&self.soundtrack).is_some()
    }

    pub fn sound(&self, samples: &[[f32; 2]]) {
        lock(&self.soundtrack).iter_mut().for_each(|soundtrack| soundtrack.add(samples));
    }

    pub fn silence_until(&self, time: Duration) {
        lock(&self.soundtrack).iter_mut().for_each(|soundtrack| soundtrack.pad_until(time));
    }

    pub fn close(&self, time: Duration) {
        self.end.get_or_init(|| time);
    }

    pub fn is_closed(&self) -> bool {
        self.end.get().is_some()
    }

    pub fn save(&self) -> Result<(), HostError> {
        let end = *self.end.get_or_init(Duration::default);
        let screenshot = self.screenshot.as_ref().map_or(Ok(()), |(path, picture)| {
            save_screenshot(path, &lock(picture)).map_err(|error| HostError::file(path, error))
        });
        let (recorder, soundtrack) = (lock(&self.recorder).take(), lock(&self.soundtrack).take());
        let recording = recorder.map_or(Ok(()), |recorder| recorder.finish(end, soundtrack));
        self.progress.finish_and_clear();
        screenshot.and(recording)
    }
}

fn save_screenshot(path: &Path, picture: &Picture) -> Result<(), Failure> {
    if picture.pixels.is_empty() {
        return Err("the run showed no frame to save".into());
    }
    let format = image::ImageFormat::from_path(path).ok().filter(image::ImageFormat::writing_enabled);
    let (mut bytes, rgb) = (std::io::Cursor::new(Vec::new()), Picture::rgb(&picture.pixels));
    let format = format.unwrap_or(image::ImageFormat::Png);
    image::write_buffer_with_format(
        &mut bytes,
        &rgb,
        picture.width,
        picture.height,
        image::ColorType::Rgb8,
        format,
    )?;
    let draft = draft_of(path, "png")?;
    std::fs::write(&draft, bytes.into_inner())?;
    draft.persist(path)?;
    Ok(())
}
