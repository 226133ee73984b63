//! Pocket with `embedded-graphics`: send bands to any display, and draw text and shapes over them.

use embedded_graphics_core::pixelcolor::Rgb565;
use embedded_graphics_core::pixelcolor::raw::RawU16;
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;

use crate::Pocket;

impl Pocket<'_> {
    /// Sends the band to its rows of the display, in one transfer.
    pub fn present<D: DrawTarget<Color: From<Rgb565>>>(&self, display: &mut D) -> Result<(), D::Error> {
        let size = Size::new(self.width() as u32, self.rows().len() as u32);
        let colours = self.pixels().iter().map(|&pixel| Rgb565::from(RawU16::new(pixel)).into());
        display.fill_contiguous(&Rectangle::new(Point::new(0, self.rows().start as i32), size), colours)
    }
}

impl OriginDimensions for Pocket<'_> {
    fn size(&self) -> Size {
        Size::new(self.width() as u32, self.height() as u32)
    }
}

/// Points are those of the whole screen, and the ones outside the band are dropped. Depth plays no part.
impl DrawTarget for Pocket<'_> {
    type Color = Rgb565;
    type Error = core::convert::Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, pixels: I) -> Result<(), Self::Error> {
        let (width, rows) = (self.width(), self.rows());
        for Pixel(point, colour) in pixels {
            let (x, y) = (point.x as usize, point.y as usize);
            if x < width && rows.contains(&y) {
                self.pixels_mut()[(y - rows.start) * width + x] = colour.into_storage();
            }
        }
        Ok(())
    }
}
