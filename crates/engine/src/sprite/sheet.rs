//! An image cut into the frames of an animation.

use std::time::Duration;

use glam::{UVec2, Vec2};
use sombre_raster::Rect;

/// A grid of frames, counted from 0 along each row.
#[derive(Clone, Debug)]
pub struct Sheet {
    grid: UVec2,
    /// The column and row of the frame that is shown.
    place: UVec2,
    /// While it plays: the frame to show next, and when the last was shown.
    playing: Option<(u32, Option<Duration>)>,
}

impl Sheet {
    pub fn new(across: u32, down: u32) -> Sheet {
        Sheet {
            grid: UVec2::new(across, down).clamp(UVec2::ONE, UVec2::splat(sombre_raster::MAX_SIZE)),
            place: UVec2::ZERO,
            playing: None,
        }
    }

    pub fn frames(&self) -> u32 {
        self.grid.element_product()
    }

    pub fn frame(&self) -> u32 {
        self.place.y * self.grid.x + self.place.x
    }

    /// Stops playing and shows a frame, if the sheet has it.
    pub fn show(&mut self, frame: u32) {
        self.playing = None;
        if frame < self.frames() {
            self.place = UVec2::new(frame % self.grid.x, frame / self.grid.x);
        }
    }

    /// Goes on to the next frame from `first` to `last`, and round again, if more than `delay` has passed since the last.
    pub fn play(&mut self, first: u32, last: u32, delay: Duration, now: Duration) {
        match self.playing {
            None => self.playing = Some((first, None)),
            Some((frame, shown))
                if shown.is_none_or(|shown| now.as_millis() > (shown + delay).as_millis()) =>
            {
                self.show(frame);
                self.playing = Some((if frame < last { frame + 1 } else { first }, Some(now)));
            }
            Some(_) => {}
        }
    }

    /// The frame's pixels in an image of this size.
    #[inline]
    pub(super) fn cell(&self, width: u32, height: u32) -> Rect {
        if self.grid == UVec2::ONE {
            return Rect::sized(0, 0, width, height);
        }
        let image = UVec2::new(width, height);
        let (corner, size) = ((image * self.place / self.grid).as_ivec2(), image / self.grid);
        Rect::sized(corner.x, corner.y, size.x, size.y)
    }

    /// The frame's top left and bottom right corner as texture coordinates.
    pub(super) fn uv(&self) -> (Vec2, Vec2) {
        (self.place.as_vec2() / self.grid.as_vec2(), (self.place + 1).as_vec2() / self.grid.as_vec2())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playing_steps_after_each_delay_and_goes_round() {
        let mut sheet = Sheet::new(2, 2);
        let frames = [0, 1, 5, 12, 23, 34].map(|time| {
            sheet.play(1, 3, Duration::from_millis(10), Duration::from_millis(time));
            sheet.frame()
        });
        assert_eq!(frames, [0, 1, 1, 2, 3, 1]);
    }
}
