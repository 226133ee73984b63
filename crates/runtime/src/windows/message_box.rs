//! Windows' message box, drawn over the program's screen.

use sombre_engine::{BuiltInFamily, Canvas, Font};
use sombre_platform::{Event, Frame, Key};
use sombre_raster::{Blend, Rect};

use crate::{Machine, Result};

const LINE: i32 = 16;
const MARGIN: i32 = 12;
const BUTTON: (i32, i32) = (76, 24);
const INK: u32 = 0xff00_0000;
const PAPER: u32 = 0xffe4_e4e4;
const ACCENT: u32 = 0xff24_4c8c;
const WHITE: u32 = u32::MAX;

/// For each kind of box, its buttons and what Windows answers for them.
const BUTTONS: [&[(&str, i32)]; 6] = [
    &[("OK", 1)],
    &[("OK", 1), ("Cancel", 2)],
    &[("Abort", 3), ("Retry", 4), ("Ignore", 5)],
    &[("Yes", 6), ("No", 7), ("Cancel", 2)],
    &[("Yes", 6), ("No", 7)],
    &[("Retry", 4), ("Cancel", 2)],
];

/// Breaks text at its line ends, and between words where it is wider than `width`.
fn wrap(font: &mut Font, text: &str, width: i32) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.replace("\r\n", "\n").split(['\r', '\n']) {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if !line.is_empty() && font.width(&line).saturating_add(font.width(word)) > width {
                lines.push(std::mem::take(&mut line));
            }
            line.push_str(word);
        }
        lines.push(line);
    }
    lines
}

/// Draws the box, and gives where its buttons are.
fn draw(canvas: &mut Canvas, text: &str, title: &str, buttons: &[(&str, i32)], chosen: usize) -> Vec<Rect> {
    let mut font = Font::new(BuiltInFamily::Sans.face(false, false), LINE as u32);
    let (screen, row_width) = (canvas.rect(), buttons.len() as i32 * (BUTTON.0 + MARGIN) - MARGIN);
    let mut lines = wrap(&mut font, text, screen.right * 3 / 4);
    lines.truncate((screen.bottom / LINE - 6).max(1) as usize);
    let widest = lines
        .iter()
        .map(String::as_str)
        .chain([title])
        .map(|line| font.width(line))
        .fold(row_width, i32::max);
    let (width, height) =
        (widest.min(screen.right) + 2 * MARGIN, (lines.len() as i32 + 1) * LINE + 4 * MARGIN + BUTTON.1);
    let (left, top) = ((screen.right - width) / 2, (screen.bottom - height) / 2);

    canvas.fill_box((left - 2, top - 2), (left + width + 2, top + height + 2), ACCENT);
    canvas.fill_box((left, top + LINE + MARGIN), (left + width, top + height), PAPER);
    font.draw(canvas, (left + MARGIN, top + MARGIN / 2), title, WHITE, None);
    font.draw(canvas, (left + MARGIN, top + LINE + 2 * MARGIN), &lines.join("\n"), INK, None);
    let draw_button = |(index, (label, _)): (usize, &(&str, i32))| {
        let (x, y) = (
            (screen.right - row_width) / 2 + index as i32 * (BUTTON.0 + MARGIN),
            top + height - MARGIN - BUTTON.1,
        );
        let (place, (paper, ink)) = (
            Rect::new(x, y, x + BUTTON.0, y + BUTTON.1),
            if index == chosen { (ACCENT, WHITE) } else { (WHITE, INK) },
        );
        canvas.list().fill(place, paper, Blend::OPAQUE);
        let label_x = x + (BUTTON.0 - font.width(label)) / 2;
        font.draw(canvas, (label_x, y + (BUTTON.1 - LINE) / 2), label, ink, None);
        place
    };
    buttons.iter().enumerate().map(draw_button).collect()
}

impl Machine {
    /// Shows the box until the user picks a button. With no window, prints it and takes the default button.
    pub(crate) fn message_box(&mut self, text: &str, title: &str, style: i32) -> Result<i32> {
        let buttons = BUTTONS.get(style as usize & 15).unwrap_or(&BUTTONS[0]);
        let mut chosen = (style as usize >> 8 & 3).min(buttons.len() - 1);
        if !self.host.has_window() {
            self.host.print(&format!("{title}: {text} [{}]\n", buttons[chosen].0));
            return Ok(buttons[chosen].1);
        }
        let (screen, count) = (self.bitmaps.screen(), buttons.len());
        let (behind, renderer) = (screen.grab(Rect::ALL), screen.renderer().clone());
        let mut canvas = Canvas::new(behind.width, behind.height, renderer);
        canvas.put(&behind, 0, 0);
        let mut pointer = self.start_dialog();
        let answer = 'shown: loop {
            let places = draw(&mut canvas, text, title, buttons, chosen);
            self.host.present(Frame::new(canvas.pixels(), behind.width, behind.height));
            let under = |(x, y): (i32, i32)| places.iter().position(|place| place.contains(x, y));
            let old = chosen;
            while chosen == old {
                let picked = match self.next_dialog_event()? {
                    Event::KeyDown { key: Key::ENTER | Key::NUMPAD_ENTER | Key::SPACE, .. } => Some(chosen),
                    Event::KeyDown { key: Key::ESCAPE, .. } => Some(count - 1),
                    Event::KeyDown { key: key @ (Key::LEFT | Key::RIGHT | Key::TAB), .. } => {
                        chosen = (chosen + if key == Key::LEFT { count - 1 } else { 1 }) % count;
                        None
                    }
                    Event::KeyDown { text: Some(letter), .. } => {
                        buttons.iter().position(|(label, _)| label.starts_with(letter.to_ascii_uppercase()))
                    }
                    Event::PointerAt { x, y } => {
                        (pointer, chosen) = ((x, y), under((x, y)).unwrap_or(chosen));
                        None
                    }
                    Event::ButtonDown(0) => under(pointer),
                    _ => None,
                };
                if let Some(picked) = picked {
                    break 'shown buttons[picked].1;
                }
            }
        };
        self.host.present(Frame::new(&behind.pixels, behind.width, behind.height));
        self.end_dialog();
        Ok(answer)
    }
}
