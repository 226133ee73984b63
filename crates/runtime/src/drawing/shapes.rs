//! Colours, dots, lines, boxes and circles.

use sombre_engine::OPAQUE;

use crate::{Machine, commands};

#[commands]
impl Machine {
    /// A colour from `red`, `green` and `blue`, each 0 to 255.
    ///
    /// ```basic
    /// orange = rgb(255, 128, 0)
    /// print rgbg(orange) ` 128
    /// ```
    #[inlined(Rgb)]
    fn rgb(&self, red: i32, green: i32, blue: i32) -> u32 {
        u32::from_be_bytes([255, red as u8, green as u8, blue as u8])
    }

    /// The red in a `color`, 0 to 255.
    #[inlined(RgbPart(16))]
    fn rgbr(&self, color: u32) -> i32 {
        (color >> 16 & 255) as i32
    }

    /// The green in a `color`, 0 to 255.
    #[inlined(RgbPart(8))]
    fn rgbg(&self, color: u32) -> i32 {
        (color >> 8 & 255) as i32
    }

    /// The blue in a `color`, 0 to 255.
    #[inlined(RgbPart(0))]
    fn rgbb(&self, color: u32) -> i32 {
        (color & 255) as i32
    }

    /// Sets the `color` of shapes and text, and the `paper` behind opaque text.
    ///
    /// ```basic
    /// ink rgb(200, 30, 30), 0 : box 20, 20, 120, 70
    /// ```
    fn ink(&mut self, color: u32, paper: Option<u32>) {
        (self.pen.ink, self.pen.paper) = (color, paper.unwrap_or(self.pen.paper));
    }

    /// Fills the current bitmap with a `color`, or with black, and moves the cursor to its top left corner.
    fn cls(&mut self, color: Option<u32>) {
        self.pen.cursor = (0, 0);
        self.frames.has_unread_text = false;
        self.canvas().clear(color.unwrap_or(0) | OPAQUE);
    }

    /// Sets the pixel at `x`, `y` to a `color`, or to the ink.
    fn dot(&mut self, x: i32, y: i32, color: Option<u32>) {
        let color = color.unwrap_or(self.pen.ink);
        match self.locked_pixel(x, y) {
            Some(address) => {
                self.bitmaps.depth.pack(&[color], self.memory.bytes_mut(address, self.bitmaps.depth.size()))
            }
            None => self.canvas().dot(x, y, color),
        }
    }

    /// The colour of the pixel at `x`, `y` in the current bitmap; 0 outside it.
    fn point(&mut self, x: i32, y: i32) -> u32 {
        match self.locked_pixel(x, y) {
            Some(address) => {
                let (depth, mut color) = (self.bitmaps.depth, [0]);
                depth.unpack(self.memory.bytes(address, depth.size()), &mut color);
                color[0]
            }
            None => self.bitmaps.current().pixel(x, y).unwrap_or(0),
        }
    }

    /// Draws a line from `x1`, `y1` to `x2`, `y2`. It leaves out its last pixel or, if it is steep, its lowest.
    fn line(&mut self, x1: i32, y1: i32, x2: i32, y2: i32) {
        let ink = self.pen.ink;
        self.canvas().line((x1, y1), (x2, y2), ink);
    }

    /// Fills a box, but for its `right` column and `bottom` row. The top byte of the ink is its opacity.
    #[name("box")]
    fn fill_box(&mut self, left: i32, top: i32, right: i32, bottom: i32) {
        let ink = self.pen.ink;
        self.canvas().fill_box((left, top), (right, bottom), ink);
    }

    /// Fills a box with colours that fade from one corner to the next.
    #[name("box")]
    fn gradient_box(
        &mut self,
        left: i32,
        top: i32,
        right: i32,
        bottom: i32,
        bottom_left: u32,
        top_left: u32,
        bottom_right: u32,
        top_right: u32,
    ) {
        self.canvas().gradient_box(
            (left, top),
            (right, bottom),
            [bottom_left, top_left, bottom_right, top_right],
        );
    }

    /// Draws the outline of a circle about `x`, `y`. Its `radius` is at most 1,048,576.
    fn circle(&mut self, x: i32, y: i32, radius: i32) {
        let ink = self.pen.ink;
        self.canvas().circle((x, y), radius, ink);
    }

    /// Draws the outline of an ellipse about `x`, `y`. Each radius is at most 1,048,576.
    fn ellipse(&mut self, x: i32, y: i32, radius_x: i32, radius_y: i32) {
        let ink = self.pen.ink;
        self.canvas().ellipse((x, y), (radius_x, radius_y), ink);
    }
}
