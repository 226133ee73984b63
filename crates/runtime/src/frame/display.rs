//! The size of the screen, and questions about the display.

use sombre_platform::WindowSetting;

use crate::drawing::{Bitmaps, Depth, Pen};
use crate::system::ChecklistItem;
use crate::{Error, Machine, Result, commands};

const GREATEST_SIDE: i32 = 8192;
const CARD: &str = "Sombre software renderer";

/// What a program that lists display modes is offered, besides the desktop's own.
const USUAL_MODES: [(u32, u32); 9] = [
    (640, 480),
    (800, 600),
    (1024, 768),
    (1152, 864),
    (1280, 720),
    (1280, 800),
    (1280, 1024),
    (1600, 900),
    (1920, 1080),
];

fn is_mode(width: i32, height: i32) -> bool {
    [width, height].iter().all(|side| (1..=GREATEST_SIDE).contains(side))
}

#[commands]
impl Machine {
    /// Gives the screen a new `width` and `height`, up to 8192, and deletes all bitmaps, images and sprites. Any size
    /// works, since the window scales it. `depth` is 16, 24 or 32, and drawing has 32 bits regardless. With `vsync` 0,
    /// `sync rate 0` runs flat out. The other settings have nothing to act on here.
    ///
    /// ```basic
    /// if check display mode(1024, 768, 32) then set display mode 1024, 768, 32
    /// ```
    fn set_display_mode(
        &mut self,
        width: i32,
        height: i32,
        depth: i32,
        vsync: Option<bool>,
        _multisampling: Option<i32>,
        _monitors: Option<i32>,
        _buffer_width: Option<i32>,
        _buffer_height: Option<i32>,
        _stereo: Option<i32>,
    ) -> Result {
        let (width, height) = (width.saturating_abs(), height.saturating_abs());
        if !is_mode(width, height) {
            return Err(Error::new(
                1501,
                format!("the screen cannot be {width}x{height}: a side is 1 to {GREATEST_SIDE}"),
            ));
        }
        if ![0, 16, 24, 32].contains(&depth) {
            return Err(Error::new(1502, format!("the screen's depth is 16, 24 or 32, not {depth}")));
        }
        self.frames.waits_for_display = vsync.unwrap_or(true);
        self.resize_screen(width as u32, height as u32, depth);
        Ok(())
    }

    /// 1 if `set display mode` would accept this `width`, `height` and `depth`, and no `multisampling` is asked for.
    fn check_display_mode(
        &self,
        width: i32,
        height: i32,
        depth: i32,
        _vsync: Option<i32>,
        multisampling: Option<i32>,
        _monitors: Option<i32>,
    ) -> bool {
        is_mode(width, height) && [16, 24, 32].contains(&depth) && multisampling.unwrap_or(0) <= 0
    }

    /// Fills the checklist with common display modes that fit the desktop. Values a, b and c are width, height and depth.
    fn perform_checklist_for_display_modes(&mut self) {
        let desktop = self.host.display().desktop_size;
        let smaller = USUAL_MODES
            .into_iter()
            .filter(|&mode| mode.0 <= desktop.0 && mode.1 <= desktop.1 && mode != desktop);
        let item = |(width, height), depth| ChecklistItem {
            text: format!("{width}x{height}x{depth}"),
            values: [width as i32, height as i32, depth, 0],
            ..ChecklistItem::default()
        };
        self.checklist =
            Some(smaller.chain([desktop]).flat_map(|mode| [item(mode, 16), item(mode, 32)]).collect());
    }

    /// The screen's width in pixels.
    #[name("screen width", "get backbuffer width")]
    fn screen_width(&self) -> i32 {
        self.screen_size().0 as i32
    }

    /// The screen's height in pixels.
    #[name("screen height", "get backbuffer height")]
    fn screen_height(&self) -> i32 {
        self.screen_size().1 as i32
    }

    /// Bits in a pixel of the screen: 32, or 16 if a full-screen project asked for that.
    #[name("screen depth", "get backbuffer depth")]
    fn screen_depth(&self) -> i32 {
        self.bitmaps.depth as i32
    }

    /// Always 1, which programs take to mean that 3D drawing is fast enough.
    fn screen_type(&self) -> i32 {
        1
    }

    /// Always 0: the screen and its media are never lost.
    fn screen_invalid(&self) -> bool {
        false
    }

    /// The desktop's width in pixels. A headless run has 1920.
    pub(crate) fn desktop_width(&mut self) -> i32 {
        self.host.display().desktop_size.0 as i32
    }

    /// The desktop's height in pixels. A headless run has 1080.
    pub(crate) fn desktop_height(&mut self) -> i32 {
        self.host.display().desktop_size.1 as i32
    }

    /// Dims or brightens the `red`, `green` and `blue` of all that is shown, from 0 to 511. 255 changes nothing.
    fn set_gamma(&mut self, red: i32, green: i32, blue: i32) {
        let levels = [red, green, blue];
        self.frames.gamma =
            (levels != [255; 3]).then(|| levels.map(|level| level.clamp(0, 511) as f32 / 255.0));
        self.note_visible_change();
    }

    /// The name of Sombre's renderer.
    #[name("current graphics card$")]
    fn current_graphics_card(&self) -> String {
        CARD.to_owned()
    }

    /// Fills the checklist with one item, Sombre's renderer.
    fn perform_checklist_for_graphics_cards(&mut self) {
        self.checklist = Some(vec![ChecklistItem { text: CARD.to_owned(), ..ChecklistItem::default() }]);
    }

    /// Has nothing to act on here: Sombre uses no graphics card.
    fn set_graphics_card(&self, _name: String) {}

    /// Has nothing to act on here: Sombre uses no graphics card.
    #[name("force adapter ordinal", "set nvperfhud")]
    fn force_adapter_ordinal(&self, _number: i32) {}

    /// Has nothing to act on here: Sombre has one renderer.
    #[name("set emulation on", "set emulation off")]
    fn set_emulation(&self) {}

    /// Always 0: the renderer is not the slow stand-in that this once warned of.
    fn emulation_mode(&self) -> bool {
        false
    }

    /// "9.0c", the version of DirectX whose drawing Sombre follows.
    #[name("directx version$")]
    fn directx_version(&self) -> String {
        "9.0c".to_owned()
    }

    /// How many times a second the display refreshes.
    #[name("directx refresh rate$")]
    fn directx_refresh_rate(&mut self) -> String {
        self.host.display().refresh_rate.round().to_string()
    }
}

impl Machine {
    pub(crate) fn screen_size(&self) -> (u32, u32) {
        self.bitmaps.screen_size()
    }

    pub(crate) fn resize_screen(&mut self, width: u32, height: u32, depth: i32) {
        self.vga.mode = None;
        self.release_pixels();
        self.bitmaps = Bitmaps::new(width, height, self.bitmaps.screen().renderer().clone());
        // In a window the original has the desktop's depth, whatever it is asked for.
        if depth == 16 && self.graphics_mode() == "fullscreen" {
            self.bitmaps.depth = Depth::Word;
        }
        self.images.clear();
        self.sprites.clear();
        self.forget_world();
        self.pen = Pen { ink: self.pen.ink, paper: self.pen.paper, ..Pen::default() };
    }

    fn project_setting(&self, key: &str) -> Option<&str> {
        self.settings.project.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn graphics_mode(&self) -> String {
        self.project_setting("graphics mode").unwrap_or("window").to_ascii_lowercase()
    }

    /// Sets up screen and window as the project file asks.
    pub(crate) fn apply_project_display(&mut self) {
        let (setting, mode) = (|key| self.project_setting(key), self.graphics_mode());
        let title = setting("app title").unwrap_or(&self.settings.name).to_owned();
        let size = setting(if mode == "fullscreen" { "fullscreen resolution" } else { "window resolution" });
        let sides: Vec<i32> =
            size.unwrap_or_default().split(['x', 'X']).map_while(|side| side.trim().parse().ok()).collect();
        let icon = setting("icon1").and_then(|path| self.load_picture(path, None, 0).ok());

        if let [width, height, ..] = sides[..]
            && is_mode(width, height)
        {
            self.resize_screen(width as u32, height as u32, sides.get(2).copied().unwrap_or(32));
        }
        self.host.set_window(WindowSetting::Title(title));
        if let Some(icon) = icon {
            self.host.set_window(WindowSetting::Icon {
                width: icon.width,
                height: icon.height,
                pixels: icon.pixels,
            });
        }
        match mode.as_str() {
            "fullscreen" | "fulldesktop" => self.host.set_window(WindowSetting::FullScreen(true)),
            "desktop" => self.host.set_window(WindowSetting::Maximize),
            "hidden" => self.host.set_window(WindowSetting::Visible(false)),
            _ => {}
        }
    }
}
