//! Mode 13h: a memblock as the screen, its palette, and the built-in effects.

mod effects;
mod palette;

use sombre_engine::Image;
use sombre_raster::Texture;
use sombre_vga::{Palette, Ports, RETRACE_RATE, Size};

use crate::table::Command;
use crate::{Error, Machine, Result, commands};

pub(crate) const BLOCKS: &[&[Command]] = &[COMMANDS, palette::COMMANDS, effects::COMMANDS];

#[derive(Default)]
pub(crate) struct Vga {
    pub mode: Option<Mode>,
    effects: effects::Effects,
}

pub(crate) struct Mode {
    memblock: i32,
    pub size: Size,
    palette: Palette,
    ports: Ports,
    /// From 0 for the palette's own colours to 64 for black.
    darkness: u16,
}

#[commands]
impl Machine {
    /// Switches to VGA mode 13h: 320x200 shown at 4:3, or another `width` and `height`. It makes `memblock` the back
    /// buffer, with one byte a pixel at position `x + width * y`, in place of any with that number. It also sets the
    /// standard palette, `sync on` and `sync rate 70`, and deletes what `set display mode` does, which ends the mode.
    ///
    /// ```basic
    /// vga mode 1
    /// vga palette 1, 63, 32, 0
    /// write memblock byte 1, 160 + 320 * 100, 1
    /// vga sync
    /// ```
    fn vga_mode(&mut self, memblock: i32, width: Option<i32>, height: Option<i32>) -> Result {
        let size = size_or(Size::MODE_13H, width, height)?;
        self.memory.replace_memblock(memblock, size.area())?;
        self.resize_screen(size.width() as u32, size.height() as u32, 32);
        self.sync_on();
        self.sync_rate(RETRACE_RATE as i32);
        self.vga.mode =
            Some(Mode { memblock, size, palette: Palette::standard(), ports: Ports::default(), darkness: 0 });
        Ok(())
    }

    /// Shows the back buffer and waits for the retrace: `vga paste`, then `sync`.
    fn vga_sync(&mut self) -> Result {
        self.vga_paste()?;
        self.sync(None)
    }

    /// Copies the back buffer to the screen in the palette's colours, so that text and other drawing can go on top before
    /// `sync`.
    fn vga_paste(&mut self) -> Result {
        self.bitmap_to_change(0)?;
        let mode = self.vga.mode()?;
        mode.expand(&self.memory, self.bitmaps.screen().pixels_mut())
    }

    /// Makes an `image` of the back buffer in the palette's colours. Objects and sprites that show it change with it.
    fn vga_image(&mut self, image: i32) -> Result {
        let mode = self.vga.mode()?;
        let (size, mut colors) = (mode.size, vec![0; mode.size.area()]);
        mode.expand(&self.memory, &mut colors)?;
        self.set_image(image, to_image(size, &colors))
    }

    /// Fills the back buffer with palette entry `color`, or 0.
    fn vga_cls(&mut self, color: Option<i32>) -> Result {
        let color = entry(color.unwrap_or(0))?;
        self.vga.mode()?.pixels_mut(&mut self.memory).map(|pixels| pixels.fill(color))
    }

    /// Sets the pixel at (`x`, `y`) of the back buffer to palette entry `color`. Off the screen it does nothing.
    fn vga_dot(&mut self, x: i32, y: i32, color: i32) -> Result {
        let (mode, color) = (self.vga.mode()?, entry(color)?);
        if let Some(offset) = mode.size.offset(x, y) {
            mode.pixels_mut(&mut self.memory)?[offset] = color;
        }
        Ok(())
    }
}

impl Vga {
    fn mode(&mut self) -> Result<&mut Mode> {
        self.mode.as_mut().ok_or_else(|| Error::new(0, "there is no VGA screen: call `vga mode` first"))
    }
}

impl Mode {
    fn pixels_mut<'a>(&self, memory: &'a mut crate::Memory) -> Result<&'a mut [u8]> {
        let bytes = memory.memblock_mut(self.memblock)?;
        self.check(bytes.len())?;
        Ok(&mut bytes[..self.size.area()])
    }

    fn expand(&self, memory: &crate::Memory, colors: &mut [u32]) -> Result {
        let bytes = memory.memblock(self.memblock)?;
        self.check(bytes.len())?;
        self.palette.faded(&Palette::BLACK, self.darkness, 64).expand(bytes, colors);
        Ok(())
    }

    /// The program may have put another memblock in its place.
    fn check(&self, length: usize) -> Result {
        let (memblock, needed) = (self.memblock, self.size.area());
        if length < needed {
            return Err(Error::new(
                5106,
                format!("the VGA screen takes {needed} bytes, and memblock {memblock} has {length}"),
            ));
        }
        Ok(())
    }
}

fn to_image(size: Size, colors: &[u32]) -> Image {
    Image::from_texture(Texture::new(size.width() as u32, size.height() as u32, colors), false)
}

fn size_or(usual: Size, width: Option<i32>, height: Option<i32>) -> Result<Size> {
    match (width, height) {
        (Some(width), Some(height)) => Size::new(width.max(0) as usize, height.max(0) as usize)
            .map_err(|cause| Error::new(1501, format!("cannot draw at {width}x{height}: {cause}"))),
        (None, _) => Ok(usual),
        (Some(_), None) => Err(Error::new(1501, "a width needs a height after it")),
    }
}

fn entry(index: i32) -> Result<u8> {
    u8::try_from(index).map_err(|_| Error::new(0, format!("a palette entry is from 0 to 255, not {index}")))
}
