//! Showing the screen.

use sombre_platform::{Frame, Pace, WindowSetting};

use super::overlay::Overlay;
use super::{Backsave, Frames};
use crate::{Machine, Result, commands};

#[commands]
impl Machine {
    /// Shows the screen: draws the sprites, shows it, waits for the `sync rate`, then draws the 3D scene for the next
    /// frame, so that later 2D drawing lands on top. `messages` has nothing to act on here.
    ///
    /// ```basic
    /// sync on : sync rate 60
    /// do
    ///   cls : circle mousex(), mousey(), 20
    ///   sync
    /// loop
    /// ```
    pub(crate) fn sync(&mut self, _messages: Option<i32>) -> Result {
        let unset = if self.frames.waits_for_display { Pace::Display } else { Pace::Unlimited };
        self.frame(self.frames.pace.unwrap_or(unset))
    }

    /// As `sync`, but does not wait for the `sync rate`. `updates` has nothing to act on here.
    fn fastsync(&mut self, _updates: Option<i32>) -> Result {
        let is_paced = self.frames.pace.is_none() && self.frames.waits_for_display;
        self.frame(if is_paced { Pace::Display } else { Pace::Unlimited })
    }

    /// From now on the screen is shown only by `sync`.
    pub(crate) fn sync_on(&mut self) {
        self.frames.manual = true;
    }

    /// The screen is shown by itself, as at the start: on each turn of a `do`, `while` or `repeat` loop that changed
    /// something visible, up to 250 times a second, and whenever the program waits.
    fn sync_off(&mut self) {
        self.frames.manual = false;
    }

    /// Holds the program to `rate` frames a second. With 0, a window keeps to the display's rate unless `set display
    /// mode` turned that off.
    ///
    /// ```basic
    /// sync on : sync rate 30
    /// for frame = 1 to 90 : sync : next frame ` three seconds
    /// ```
    pub(crate) fn sync_rate(&mut self, rate: i32) {
        self.frames.pace = (rate > 0).then_some(Pace::Rate(rate as u32));
    }

    /// Chooses the cameras that `sync` draws: camera n is bit n of `mask`. Without bit 0 the screen is not shown.
    fn sync_mask(&mut self, mask: u32) {
        self.frames.mask = mask;
    }

    /// Has nothing to act on here: a waiting program always gives up the processor.
    fn sync_sleep(&self, _flag: i32) {}

    /// 2D drawing goes behind the 3D scene. Turn the backdrop off, or it is wiped.
    fn draw_to_back(&mut self) {
        self.frames.world_on_top = true;
    }

    /// 2D drawing goes in front of the 3D scene, as at the start.
    fn draw_to_front(&mut self) {
        self.frames.world_on_top = false;
    }

    /// Has nothing to act on here: 2D drawing always goes to the current bitmap.
    fn draw_to_screen(&self) {}

    /// Sprites go behind the 3D scene and 2D drawing. Turn the backdrop off, or they are wiped.
    fn draw_sprites_first(&mut self) {
        self.frames.sprites_first = true;
    }

    /// Sprites go in front of everything, as at the start.
    fn draw_sprites_last(&mut self) {
        self.frames.sprites_first = false;
    }
}

impl Machine {
    /// Shows the screen, lets one frame's time pass, and takes in new input.
    pub(crate) fn frame(&mut self, pace: Pace) -> Result {
        let began = self.host.now();
        self.refresh();
        if self.frames.mask & 1 == 0 {
            return Ok(());
        }
        if let Some(overlay) = &mut self.frames.overlay {
            overlay.count(began, self.host.now());
        }
        self.host.end_frame(pace)?;
        let now = self.host.now();
        if !self.controls.wants_overlay {
            self.frames.overlay = None;
        } else {
            let renderer = self.bitmaps.screen().renderer();
            self.frames.overlay.get_or_insert_with(|| Overlay::new(now, renderer.clone())).resumed = now;
        }
        self.frames.turns.reset();
        if self.world.moving {
            self.note_visible_change();
        }
        self.frames.rate.count(now);
        self.next_input()
    }

    /// All that `sync` does to the screen.
    pub(crate) fn refresh(&mut self) {
        self.release_pixels();
        if self.frames.mask & 1 == 0 {
            return self.draw_world();
        }
        self.advance_world();
        let restores = self.frames.backsave == Backsave::Restore;
        if restores {
            self.bitmaps.screen().pixels().clone_into(&mut self.frames.behind);
        }
        if !self.frames.sprites_first {
            self.draw_sprites();
        }
        if self.frames.world_on_top {
            self.draw_world();
        }
        self.present();

        let screen = self.bitmaps.screen();
        if restores {
            screen.pixels_mut().copy_from_slice(&self.frames.behind);
            screen.mark_unchanged();
        } else if self.frames.backsave == Backsave::Wipe && !self.sprites.is_empty() {
            self.bitmaps.current().clear(self.frames.wipe_color);
        }
        if self.frames.sprites_first {
            self.draw_sprites();
        }
        if !self.frames.world_on_top {
            self.draw_world();
        }
    }

    fn present(&mut self) {
        let screen = self.bitmaps.screen();
        screen.mark_unchanged();
        let (width, height, mut pixels) = (screen.width(), screen.height(), screen.pixels());
        let Frames { gamma, overlay, spare, .. } = &mut self.frames;
        if gamma.is_some() || overlay.is_some() {
            (spare.width, spare.height) = (width, height);
            pixels.clone_into(&mut spare.pixels);
            gamma.inspect(|&gamma| spare.scale_colors(gamma));
            if let Some(overlay) = overlay {
                overlay.draw(spare, self.world.drawn.triangles, self.memory.size());
            }
            pixels = &spare.pixels;
        }
        let frame = Frame::new(pixels, width, height);
        let aspect = self.vga.mode.as_ref().map_or(frame.aspect, |mode| mode.size.aspect());
        self.host.present(Frame { aspect, ..frame });
        self.frames.shown = Some(self.host.now());
    }

    /// Under `sync off`, brings the screen up to date for a program that is about to wait. The 3D scene is drawn a
    /// refresh ahead, so that can take two. Under `sync on`, only makes sure that the window has opened.
    pub(crate) fn settle_screen(&mut self) {
        if !self.frames.manual {
            self.refresh();
            self.refresh_if_stale();
        } else if self.frames.shown.is_none() {
            self.present();
        }
    }

    /// Under `sync off`, refreshes unless the screen would look the same.
    pub(crate) fn refresh_if_stale(&mut self) {
        if !self.frames.manual && (self.bitmaps.screen().is_changed() || self.frames.shown.is_none()) {
            self.refresh();
        }
    }

    /// Shows what a program that has stopped left on its screen.
    pub(crate) fn show_last_screen(&mut self) {
        match (self.frames.turns.changed || self.frames.shown.is_none(), self.frames.manual) {
            (false, _) => {}
            // A second refresh would wipe all but the sprites.
            (true, false) if !self.sprites.is_empty() => self.refresh(),
            (true, _) => self.settle_screen(),
        }
    }

    /// Call after [`Machine::finish`] if the program ended by itself. If it printed something that the user has had no
    /// time to read, this keeps its window open until a key is pressed. It also shows the `exit prompt`.
    pub fn linger(&mut self) {
        if let Some((text, title)) = self.frames.exit_prompt.take() {
            self.host.notice(&format!("{title}: {}", text.replace("\r\n", "\n").replace('\r', "\n")));
            if self.host.has_window() {
                self.msgbox(text, 0, title).ok();
            }
        } else if self.host.has_window() && self.frames.has_unread_text && !self.controls.has_escaped {
            if self.bitmaps.screen().is_changed() && self.frames.manual {
                self.present();
            }
            self.frames.manual = true;
            self.host
                .set_window(WindowSetting::Title(format!("{} has ended: press a key", self.settings.name)));
            // Closing the window is as good as a key.
            self.wait_key().ok();
        }
    }
}
