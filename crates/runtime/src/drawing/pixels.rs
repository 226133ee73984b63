//! Pixels behind a pointer. Pointers reach only the program's own memory, so it gets a copy of the bitmap.

use crate::{Machine, Result, commands};

#[derive(Default)]
pub(crate) struct PixelLock {
    /// The bitmap that `lock pixels` named.
    bitmap: Option<i32>,
    /// The copy's address and size. It outlives the lock, so that the next gets the same address.
    block: (u32, u32),
    /// The bitmap whose pixels are in the block now.
    lent: Option<Loan>,
}

#[derive(Clone, Copy)]
struct Loan {
    bitmap: i32,
    width: u32,
    height: u32,
}

#[commands]
impl Machine {
    /// Opens the current bitmap to `get pixels pointer()`. `dot` and `point` are as fast without it.
    fn lock_pixels(&mut self) {
        self.pixel_lock.bitmap.get_or_insert(self.bitmaps.current_number());
    }

    /// Opens the screen to `get backbuffer ptr()`.
    fn lock_backbuffer(&mut self) {
        self.release_pixels();
        self.pixel_lock.bitmap = Some(0);
    }

    /// Puts what was written through the pointer into the bitmap.
    #[name("unlock pixels", "unlock backbuffer")]
    fn unlock_pixels(&mut self) {
        self.release_pixels();
        self.pixel_lock.bitmap = None;
    }

    /// The address of the top left pixel of the locked bitmap, whose pixels have `screen depth()` bits. It is good until `unlock pixels`
    /// or a drawing command other than `dot` and `point`.
    #[name("get pixels pointer", "get backbuffer ptr")]
    fn get_pixels_pointer(&mut self) -> Result<u32> {
        if let (Some(bitmap), None) = (self.pixel_lock.bitmap, self.pixel_lock.lent) {
            let (depth, canvas) = (self.bitmaps.depth, self.bitmaps.canvas(bitmap)?);
            let (width, height) = (canvas.width(), canvas.height());
            let (block, size) = (&mut self.pixel_lock.block, width * height * depth.size());
            if block.1 != size {
                self.memory.free_block(std::mem::take(block).0);
                *block = (self.memory.make_block(size)?, size);
            }
            depth.pack(canvas.pixels(), self.memory.bytes_mut(block.0, size));
            self.pixel_lock.lent = Some(Loan { bitmap, width, height });
        }
        Ok(self.pixel_lock.block.0)
    }

    /// The bytes from one row of the locked bitmap to the next.
    #[name("get pixels pitch", "get backbuffer pitch")]
    fn get_pixels_pitch(&mut self) -> Result<i32> {
        let bitmap = self.pixel_lock.bitmap.unwrap_or(self.bitmaps.current_number());
        Ok((self.bitmaps.canvas(bitmap)?.width() * self.bitmaps.depth.size()) as i32)
    }
}

impl Machine {
    /// The address of a pixel of the current bitmap, while the program has its pointer.
    #[inline]
    pub(super) fn locked_pixel(&self, x: i32, y: i32) -> Option<u32> {
        let Loan { bitmap, width, height } = self.pixel_lock.lent?;
        let is_inside = bitmap == self.bitmaps.current_number() && (x as u32) < width && (y as u32) < height;
        is_inside.then(|| self.pixel_lock.block.0 + (y as u32 * width + x as u32) * self.bitmaps.depth.size())
    }

    /// Takes back pixels that the program has a pointer to. Whatever else touches a bitmap calls this first.
    #[inline]
    pub(crate) fn release_pixels(&mut self) {
        if let Some(loan) = self.pixel_lock.lent {
            self.take_back(loan);
        }
    }

    #[cold]
    fn take_back(&mut self, loan: Loan) {
        self.pixel_lock.lent = None;
        let ((address, size), depth) = (self.pixel_lock.block, self.bitmaps.depth);
        if let Ok(canvas) = self.bitmaps.canvas(loan.bitmap) {
            depth.unpack(self.memory.bytes(address, size), canvas.pixels_mut());
        }
        if loan.bitmap == 0 {
            self.note_visible_change();
        }
    }
}
