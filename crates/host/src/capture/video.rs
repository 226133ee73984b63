//! Video, through the user's ffmpeg.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use tempfile::NamedTempFile;

use super::Failure;
use super::recorder::Encoder;
use crate::picture::Picture;

/// Smaller pictures are enlarged, or the video's half-size colour planes would smear their pixels.
const LEAST_HEIGHT: u32 = 480;

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-y", "-loglevel", "error"]).stdin(Stdio::null()).stdout(Stdio::null());
    // Ctrl-C is to end the run, and leave ffmpeg to finish the file.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

fn wait_for(child: &mut Child) -> Result<(), Failure> {
    let status = child.wait()?;
    if status.success() { Ok(()) } else { Err(format!("ffmpeg failed ({status})").into()) }
}

pub(super) fn check_for_ffmpeg() -> Result<(), Failure> {
    let started = ffmpeg().arg("-version").spawn();
    wait_for(
        &mut started
            .map_err(|_| "video needs ffmpeg, which is not installed; .gif, .png and .wav need nothing")?,
    )
}

/// Puts pictures and sound into one file.
pub(super) fn join(
    pictures: &NamedTempFile,
    sound: &NamedTempFile,
    whole: NamedTempFile,
) -> Result<NamedTempFile, Failure> {
    let mut command = ffmpeg();
    command
        .arg("-i")
        .arg(pictures.path())
        .arg("-i")
        .arg(sound.path())
        .args(["-c:v", "copy"])
        .arg(whole.path());
    wait_for(&mut command.spawn()?).map(|()| whole)
}

pub(super) struct Video(Child);

impl Encoder for Video {
    const TICKS: u32 = 60;
    const SHORTEST: u64 = 1;

    fn start(file: &NamedTempFile, first: &Picture) -> Result<Video, Failure> {
        let height = (first.height * LEAST_HEIGHT.div_ceil(first.height)).next_multiple_of(2);
        let width = ((height as f32 * first.aspect).round() as u32).max(1).next_multiple_of(2);
        let mut command = ffmpeg();
        command.args(["-f", "rawvideo", "-pixel_format", "rgb24", "-framerate", &Self::TICKS.to_string()]);
        command.args(["-video_size", &format!("{}x{}", first.width, first.height), "-i", "-"]);
        command.args([
            "-vf",
            &format!("scale={width}:{height}:flags=neighbor,setsar=1"),
            "-pix_fmt",
            "yuv420p",
        ]);
        Ok(Video(command.arg(file.path()).stdin(Stdio::piped()).spawn()?))
    }

    fn add(&mut self, picture: &Picture, ticks: u64) -> Result<(), Failure> {
        let (rgb, input) =
            (Picture::rgb(&picture.pixels), self.0.stdin.as_mut().ok_or("ffmpeg takes no input")?);
        (0..ticks)
            .try_for_each(|_| input.write_all(&rgb))
            .map_err(|error| format!("ffmpeg stopped early: {error}").into())
    }

    fn finish(mut self) -> Result<(), Failure> {
        wait_for(&mut self.0)
    }
}
