//! `print` and `input`: text at a cursor that moves on and scrolls.

use sombre_engine::OPAQUE;
use sombre_raster::Rect;

use crate::language::number_text::{general, leading_number};
use crate::{Machine, Result, Value, commands};

/// The most characters that `input` takes.
const LONGEST_LINE: usize = 4096;

/// Adds a typed character to a line that is shorter than `limit`, or takes one away for backspace.
pub(crate) fn edit_line(line: &mut String, typed: char, limit: usize) {
    if typed == '\u{8}' {
        line.pop();
    } else if !typed.is_control() && line.len() < limit {
        line.push(typed);
    }
}

#[commands]
impl Machine {
    /// Prints a `value` at the cursor and starts a new line, scrolling the screen when it is full. Several values may
    /// follow each other, parted by `;` or `,`, and a `;` at the end stays on the line.
    pub(crate) fn print(&mut self, value: Option<Value>) {
        value.into_iter().for_each(|value| self.printc(value));
        self.new_line();
    }

    /// Prints a `value` at the cursor and stays on the line.
    fn printc(&mut self, value: Value) {
        self.print_text(&match value {
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => general(f64::from(number as f32), 6),
            Value::String(text) => text,
        });
    }

    /// Moves the cursor of `print` and `input` to the pixel at `x`, `y`.
    ///
    /// ```basic
    /// set cursor 100, 50 : print "Here"
    /// ```
    fn set_cursor(&mut self, x: i32, y: i32) {
        self.pen.cursor = (x, y);
    }

    /// Lets the user type a line at the cursor, and puts it in the variable when enter is pressed. A prompt may come
    /// first, as in `input "Name? ", name$`.
    #[assigns]
    fn input(&mut self) -> Result<String> {
        let (start, height) = (self.pen.cursor, self.font().height());
        let strip = Rect::sized(0, start.1.max(0), sombre_raster::MAX_SIZE, height);
        let behind = self.canvas().grab(strip);
        let mut line = String::new();
        self.start_waiting_for_input();
        loop {
            self.draw_text(start, &format!("{line}_"));
            self.refresh();
            let typed = self.next_typed()?;
            self.canvas().put(&behind, 0, strip.top);
            if matches!(typed, '\r' | '\n' | '\u{1b}') {
                break;
            }
            edit_line(&mut line, typed, LONGEST_LINE);
        }
        self.print_text(&line);
        self.new_line();
        self.frames.has_unread_text = false;
        Ok(line)
    }

    /// Reads a typed line as a whole number; 0 if it does not start with one.
    #[assigns]
    #[name("input")]
    fn input_integer(&mut self) -> Result<i64> {
        let line = self.input()?;
        Ok(line.trim().parse().unwrap_or_else(|_| leading_number(line.as_bytes()) as i64))
    }

    /// Reads a typed line as a number, whose decimal mark is a point or a comma; 0 if it does not start with one.
    #[assigns]
    #[name("input")]
    fn input_float(&mut self) -> Result<f64> {
        Ok(leading_number(self.input()?.replace(',', ".").as_bytes()))
    }
}

impl Machine {
    fn print_text(&mut self, text: &str) {
        self.host.print(text);
        self.draw_text(self.pen.cursor, text);
        self.pen.cursor.0 = self.pen.cursor.0.saturating_add(self.font().width(text));
    }

    fn new_line(&mut self) {
        self.host.print("\n");
        let (height, paper) = (self.font().height() as i32, self.pen.paper);
        // The original scrolls by the size of its window, whichever bitmap is current.
        let last_line = (self.screen_size().1 as i32 - height).max(0);
        let y = self.pen.cursor.1.saturating_add(height);
        self.pen.cursor = (0, y.min(last_line));
        if y > last_line {
            let canvas = self.canvas();
            canvas.scroll_up((y - last_line) as u32);
            canvas.fill_box((0, last_line), (i32::MAX, i32::MAX), paper | OPAQUE);
        }
    }
}
