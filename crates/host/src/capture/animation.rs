//! Animated GIF and PNG. Each stores only the part of a frame that changed.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use tempfile::NamedTempFile;

use super::Failure;
use super::recorder::Encoder;
use crate::picture::Picture;
use crate::scale::Area;

/// Splits a time into delays that the formats can hold.
fn delays(ticks: u64) -> impl Iterator<Item = u16> {
    (0..ticks).step_by(u16::MAX.into()).map(move |start| u16::try_from(ticks - start).unwrap_or(u16::MAX))
}

/// The smallest area, of at least one pixel, that holds all that differs from `previous`, and its pixels.
fn changes(previous: &mut Vec<u32>, picture: &Picture) -> (Area, Vec<u32>) {
    let width = picture.width as usize;
    let (mut columns, mut rows) = (0..width, 0..picture.height as usize);
    if !previous.is_empty() {
        let changed = previous.chunks(width).zip(picture.pixels.chunks(width)).enumerate().filter_map(
            |(y, (old, new))| {
                let pairs = || old.iter().zip(new);
                let first = pairs().position(|(a, b)| a != b)?;
                Some((first..pairs().rposition(|(a, b)| a != b)? + 1, y..y + 1))
            },
        );
        let union =
            changed.reduce(|a, b| (a.0.start.min(b.0.start)..a.0.end.max(b.0.end), a.1.start..b.1.end));
        (columns, rows) = union.unwrap_or((0..1, 0..1));
    }
    previous.clone_from(&picture.pixels);
    let area = Area { left: columns.start, top: rows.start, width: columns.len(), height: rows.len() };
    (area, rows.flat_map(|y| &picture.pixels[y * width..][columns.clone()]).copied().collect())
}

pub(super) struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    previous: Vec<u32>,
}

/// The palette and indices of a picture of at most 256 colours.
fn exact_palette(pixels: &[u32]) -> Option<(Vec<u8>, Vec<u8>)> {
    let (mut colors, mut known, mut indices) = (Vec::new(), HashMap::new(), Vec::with_capacity(pixels.len()));
    for run in pixels.chunk_by(u32::eq) {
        let color = run[0] & 0xff_ffff;
        let index = *known.entry(color).or_insert_with(|| {
            colors.push(color);
            colors.len() - 1
        });
        indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
    }
    Some((Picture::rgb(&colors), indices))
}

impl Encoder for Gif {
    const TICKS: u32 = 100;
    /// Browsers slow down anything shorter.
    const SHORTEST: u64 = 2;

    fn start(file: &NamedTempFile, first: &Picture) -> Result<Gif, Failure> {
        let mut encoder = gif::Encoder::new(
            BufWriter::new(file.reopen()?),
            first.width.try_into()?,
            first.height.try_into()?,
            &[],
        )?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Gif { encoder, previous: Vec::new() })
    }

    fn add(&mut self, picture: &Picture, ticks: u64) -> Result<(), Failure> {
        for delay in delays(ticks) {
            let (area, pixels) = changes(&mut self.previous, picture);
            let (width, height) = (area.width as u16, area.height as u16);
            let frame = match exact_palette(&pixels) {
                Some((palette, indices)) => {
                    gif::Frame::from_palette_pixels(width, height, indices, palette, None)
                }
                None => gif::Frame::from_rgb_speed(width, height, &Picture::rgb(&pixels), 20),
            };
            let (left, top, dispose) = (area.left as u16, area.top as u16, gif::DisposalMethod::Keep);
            self.encoder.write_frame(&gif::Frame { left, top, delay, dispose, ..frame })?;
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Failure> {
        Ok(self.encoder.into_inner()?.flush()?)
    }
}

pub(super) struct Apng {
    writer: png::Writer<BufWriter<File>>,
    file: File,
    previous: Vec<u32>,
    frames: u32,
}

impl Encoder for Apng {
    const TICKS: u32 = 1000;
    /// Browsers slow down anything shorter.
    const SHORTEST: u64 = 11;

    fn start(file: &NamedTempFile, first: &Picture) -> Result<Apng, Failure> {
        let mut encoder = png::Encoder::new(BufWriter::new(file.reopen()?), first.width, first.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_animated(u32::MAX, 0)?;
        Ok(Apng { writer: encoder.write_header()?, file: file.reopen()?, previous: Vec::new(), frames: 0 })
    }

    fn add(&mut self, picture: &Picture, ticks: u64) -> Result<(), Failure> {
        for delay in delays(ticks) {
            let (area, pixels) = changes(&mut self.previous, picture);
            self.writer.reset_frame_position()?;
            self.writer.set_frame_dimension(area.width as u32, area.height as u32)?;
            self.writer.set_frame_position(area.left as u32, area.top as u32)?;
            self.writer.set_frame_delay(delay, Self::TICKS as u16)?;
            self.writer.write_image_data(&Picture::rgb(&pixels))?;
            self.frames += 1;
        }
        Ok(())
    }

    /// The number of frames stands at the start of the file, and is known only now.
    fn finish(mut self) -> Result<(), Failure> {
        self.writer.finish()?;
        let mut head = [0; 64];
        self.file.read_exact(&mut head)?;
        let place =
            head.windows(4).position(|name| name == b"acTL").ok_or("the PNG has no animation chunk")?;
        let chunk = [*b"acTL", self.frames.to_be_bytes(), [0; 4]].concat();
        self.file.seek(SeekFrom::Start(place as u64))?;
        Ok(self.file.write_all(&[&chunk[..], &crc32fast::hash(&chunk).to_be_bytes()].concat())?)
    }
}
