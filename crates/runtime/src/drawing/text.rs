//! Text at a place, and the choice of font.

use rustc_hash::FxHashMap;
use sombre_engine::{BuiltInFamily, Face, Font, OPAQUE};
use sombre_platform::Host;

use crate::system::ChecklistItem;
use crate::{Machine, commands};

/// The font at the start. On Windows it is a bitmap font of heavy letters, none smaller than 8 by 15 pixels.
const SYSTEM_FONT: &str = "Fixedsys";
const SYSTEM_FONT_HEIGHT: i32 = 15;
const GREATEST_SIZE: i32 = 100;

/// Programs switch between fonts many times a frame, so this many are kept ready.
const MOST_KEPT: usize = 128;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Style {
    name: String,
    size: i32,
    bold: bool,
    italic: bool,
}

pub(crate) struct Fonts {
    style: Style,
    kept: FxHashMap<Style, Font>,
}

impl Default for Fonts {
    fn default() -> Fonts {
        Fonts {
            style: Style { name: SYSTEM_FONT.to_owned(), size: 12, bold: false, italic: false },
            kept: FxHashMap::default(),
        }
    }
}

impl Fonts {
    pub fn current(&mut self, host: &mut dyn Host) -> &mut Font {
        if !self.kept.contains_key(&self.style) {
            if self.kept.len() == MOST_KEPT {
                self.kept.clear();
            }
            self.kept.insert(self.style.clone(), self.style.open(host));
        }
        self.kept.get_mut(&self.style).expect("it was just put there")
    }
}

impl Style {
    fn open(&self, host: &mut dyn Host) -> Font {
        let name = self.name.trim();
        if name.eq_ignore_ascii_case(SYSTEM_FONT) {
            return Font::new(
                BuiltInFamily::Monospace.face(true, self.italic),
                self.size.max(SYSTEM_FONT_HEIGHT) as u32,
            );
        }
        let is_built_in = BuiltInFamily::NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
        let file = if is_built_in { None } else { host.font(name, self.bold, self.italic) };
        let face = file.and_then(|file| Face::new(file.bytes, file.index));
        let height = if self.size == 0 { 16 } else { self.size as u32 };
        Font::new(face.unwrap_or_else(|| BuiltInFamily::like(name).face(self.bold, self.italic)), height)
    }
}

#[commands]
impl Machine {
    /// Draws `text` in the ink with its top left corner at `x`, `y`.
    ///
    /// ```basic
    /// ink rgb(255, 255, 0), 0
    /// text 10, 10, "Frames a second: " + str$(screen fps())
    /// ```
    fn text(&mut self, x: i32, y: i32, text: String) {
        self.draw_text((x, y), &text);
    }

    /// Draws `text` with the middle of its top at `x`, `y`.
    fn center_text(&mut self, x: i32, y: i32, text: String) {
        let width = self.font().width(&text);
        self.draw_text((x.saturating_sub(width / 2), y), &text);
    }

    /// The pixels that `text` takes across in the current font.
    ///
    /// ```basic
    /// words$ = "At the right edge"
    /// text screen width() - text width(words$), 0, words$
    /// ```
    fn text_width(&mut self, text: String) -> i32 {
        self.font().width(&text)
    }

    /// The pixels that a line of `text` takes down in the current font; 0 if it is empty.
    fn text_height(&mut self, text: String) -> i32 {
        if text.chars().all(char::is_control) { 0 } else { self.font().height() as i32 }
    }

    /// Chooses the font by its `name`. Arial, Times New Roman and Courier New are built in, and the nearest of them
    /// stands in for one that is not installed. `character_set` has nothing to act on here: text is Unicode.
    ///
    /// ```basic
    /// set text font "Times New Roman" : set text size 40
    /// center text screen width() / 2, 200, "Game over"
    /// ```
    fn set_text_font(&mut self, name: String, _character_set: Option<i32>) {
        self.pen.fonts.style.name = name;
    }

    /// Sets the height of a line of text in pixels, up to 100.
    fn set_text_size(&mut self, size: i32) {
        self.pen.fonts.style.size = if size < 0 { GREATEST_SIZE } else { size.min(GREATEST_SIZE) };
    }

    /// Text is neither bold nor italic.
    fn set_text_to_normal(&mut self) {
        self.set_text_style(false, false);
    }

    /// Text is bold, and not italic.
    fn set_text_to_bold(&mut self) {
        self.set_text_style(true, false);
    }

    /// Text is italic, and not bold.
    fn set_text_to_italic(&mut self) {
        self.set_text_style(false, true);
    }

    /// Text is bold and italic.
    fn set_text_to_bolditalic(&mut self) {
        self.set_text_style(true, true);
    }

    /// Text is drawn on a box of the paper colour that `ink` sets.
    fn set_text_opaque(&mut self) {
        self.pen.is_opaque = true;
    }

    /// Text is drawn with nothing behind it, as at the start.
    fn set_text_transparent(&mut self) {
        self.pen.is_opaque = false;
    }

    /// The name given to `set text font`.
    #[name("text font$")]
    fn text_font(&self) -> String {
        self.pen.fonts.style.name.clone()
    }

    /// The size given to `set text size`.
    fn text_size(&self) -> i32 {
        self.pen.fonts.style.size
    }

    /// 0 for normal text, 1 for italic, 2 for bold, 3 for both.
    fn text_style(&self) -> i32 {
        i32::from(self.pen.fonts.style.italic) + 2 * i32::from(self.pen.fonts.style.bold)
    }

    /// 1 if text is opaque.
    fn text_background_type(&self) -> bool {
        self.pen.is_opaque
    }

    /// Fills the checklist with the names of the built-in and the installed fonts. A headless run has only the first.
    fn perform_checklist_for_fonts(&mut self) {
        let mut names = self.host.font_families();
        names.extend(BuiltInFamily::NAMES.iter().chain(&[SYSTEM_FONT]).map(|name| (*name).to_owned()));
        names.sort();
        names.dedup();
        self.checklist =
            Some(names.into_iter().map(|text| ChecklistItem { text, ..ChecklistItem::default() }).collect());
    }
}

impl Machine {
    fn set_text_style(&mut self, bold: bool, italic: bool) {
        (self.pen.fonts.style.bold, self.pen.fonts.style.italic) = (bold, italic);
    }

    pub(super) fn font(&mut self) -> &mut Font {
        self.pen.fonts.current(&mut *self.host)
    }

    pub(super) fn draw_text(&mut self, place: (i32, i32), text: &str) {
        self.canvas();
        self.frames.has_unread_text |= self.bitmaps.current_number() == 0;
        let pen = &mut self.pen;
        // The original fades text by the ink's top byte only on black paper. Programs that leave that byte 0 mean solid.
        let fades = pen.paper == 0 && !pen.is_opaque && pen.ink & OPAQUE != 0;
        let (ink, paper) =
            (if fades { pen.ink } else { pen.ink | OPAQUE }, pen.is_opaque.then_some(pen.paper));
        pen.fonts.current(&mut *self.host).draw(self.bitmaps.current(), place, text, ink, paper);
    }
}
