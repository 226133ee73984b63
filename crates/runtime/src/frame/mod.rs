//! Frames and time: when the screen is shown, and what happens while a program waits.

mod clock;
mod display;
mod loops;
mod overlay;
mod sync;
mod window;

use std::time::Duration;

use sombre_engine::Picture;
use sombre_platform::Pace;

use crate::table::Command;

pub(crate) const BLOCKS: &[&[Command]] = &[sync::COMMANDS, loops::COMMANDS, clock::COMMANDS];
pub(crate) const DISPLAY_BLOCKS: &[&[Command]] = &[display::COMMANDS, window::COMMANDS];

/// How often the screen refreshes under `sync off` while a program waits or computes.
const REFRESH_PERIOD: Duration = Duration::from_nanos(16_666_667);

/// What becomes of the screen once it has been shown with its sprites.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Backsave {
    /// The sprites stay where they were drawn.
    #[default]
    Keep,
    /// What was behind them comes back.
    Restore,
    /// All of it is wiped, while any sprite exists.
    Wipe,
}

pub(crate) struct Frames {
    /// Under `sync on`, only `sync` shows the screen.
    manual: bool,
    pace: Option<Pace>,
    waits_for_display: bool,
    /// `draw to back`: the 3D scene is drawn just before the screen is shown, so it covers 2D drawing.
    world_on_top: bool,
    sprites_first: bool,
    /// Bit n lets camera n draw. Without bit 0 the screen is not shown.
    pub mask: u32,
    pub backsave: Backsave,
    /// Room for what [`Backsave::Restore`] brings back.
    behind: Vec<u32>,
    /// The colour of [`Backsave::Wipe`]: the backdrop's, once the program has set that.
    pub wipe_color: u32,
    gamma: Option<[f32; 3]>,
    /// Room for the screen with its gamma or the overlay.
    spare: Picture,
    /// When the screen was last shown.
    shown: Option<Duration>,
    /// Whether text was the program's last word, which the user may not have read yet.
    pub has_unread_text: bool,
    /// The text and title of a message to show at the end.
    pub exit_prompt: Option<(String, String)>,
    rate: clock::RateMeter,
    /// What `timer()` gave when the run began.
    timer_start: i32,
    turns: loops::Turns,
    overlay: Option<overlay::Overlay>,
}

impl Frames {
    pub fn new(seed: u64) -> Frames {
        Frames {
            manual: false,
            pace: None,
            waits_for_display: true,
            world_on_top: false,
            sprites_first: false,
            mask: u32::MAX,
            backsave: Backsave::Keep,
            behind: Vec::new(),
            wipe_color: 0xff00_0080,
            gamma: None,
            spare: Picture { width: 0, height: 0, pixels: Vec::new() },
            shown: None,
            has_unread_text: false,
            exit_prompt: None,
            rate: clock::RateMeter::default(),
            // Programs seed `rnd` from it, and keep it in floats, which count milliseconds for only four hours.
            timer_start: 100_000 + (seed % 2_000_003) as i32,
            turns: loops::Turns::default(),
            overlay: None,
        }
    }

    pub fn has_been_shown(&self) -> bool {
        self.shown.is_some()
    }
}
