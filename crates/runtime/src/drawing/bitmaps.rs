//! Bitmaps: the screen, which is number 0, and pictures off it to draw on.

use sombre_engine::{Canvas, Picture, SharedRenderer};
use sombre_raster::Rect;

use super::Depth;
use crate::{Error, MAX_NUMBER, Machine, Numbered, Numbering, Result, commands};

const NUMBERING: Numbering =
    Numbering { noun: "bitmap", first: 0, last: MAX_NUMBER, illegal: 1001, exists: 1005, missing: 1002 };

pub(crate) struct Bitmaps {
    all: Numbered<Box<Bitmap>>,
    /// Always one that exists.
    current: i32,
    pub depth: Depth,
}

struct Bitmap {
    canvas: Canvas,
    mirrored: bool,
    flipped: bool,
}

impl Bitmaps {
    pub fn new(width: u32, height: u32, renderer: SharedRenderer) -> Bitmaps {
        let mut bitmaps = Bitmaps { all: Numbered::new(&NUMBERING), current: 0, depth: Depth::Dword };
        bitmaps.replace(0, Canvas::new(width, height, renderer)).expect("0 is a legal number");
        bitmaps
    }

    fn replace(&mut self, number: i32, canvas: Canvas) -> Result {
        self.all.replace(number, Box::new(Bitmap { canvas, mirrored: false, flipped: false })).map(drop)
    }

    /// Makes a black bitmap in place of any with that number.
    pub(super) fn create(&mut self, number: i32, width: i64, height: i64) -> Result {
        if number == 0 {
            return Err(Error::new(1001, "bitmap 0 is the screen; `set display mode` changes its size"));
        }
        let size = Picture::check_size(width, height);
        let (width, height) =
            size.map_err(|cause| Error::new(1005, format!("cannot create bitmap {number}: {cause}")))?;
        let renderer = self.screen().renderer().clone();
        self.replace(number, Canvas::new(width, height, renderer))
    }

    pub fn canvas(&mut self, number: i32) -> Result<&mut Canvas> {
        Ok(&mut self.all.get_mut(number)?.canvas)
    }

    #[inline]
    pub fn screen(&mut self) -> &mut Canvas {
        &mut self.all.find_mut(0).expect("the screen always exists").canvas
    }

    pub fn screen_size(&self) -> (u32, u32) {
        let screen = &self.all.find(0).expect("the screen always exists").canvas;
        (screen.width(), screen.height())
    }

    #[inline]
    pub fn current(&mut self) -> &mut Canvas {
        &mut self.all.find_mut(self.current).expect("the current bitmap always exists").canvas
    }

    #[inline]
    pub fn current_number(&self) -> i32 {
        self.current
    }

    fn named_or_current(&self, number: Option<i32>) -> Result<&Bitmap> {
        Ok(self.all.get(number.unwrap_or(self.current))?)
    }
}

#[commands]
impl Machine {
    /// Makes a black `bitmap`, up to 16384 pixels each way, and makes it the current one. `in_system_memory` and `silent`
    /// have nothing to act on here.
    ///
    /// ```basic
    /// create bitmap 1, 64, 64 ` drawing now goes here, out of sight
    /// circle 32, 32, 30 : get image 1, 0, 0, 64, 64
    /// set current bitmap 0 : paste image 1, 100, 100
    /// ```
    fn create_bitmap(
        &mut self,
        bitmap: i32,
        width: i32,
        height: i32,
        _in_system_memory: Option<i32>,
        _silent: Option<i32>,
    ) -> Result {
        self.release_pixels();
        self.bitmaps.create(bitmap, width.into(), height.into())?;
        self.set_current_bitmap(bitmap)
    }

    /// Loads a picture into a `bitmap`, or onto the screen, and makes that the current one. A bitmap that exists keeps
    /// its size.
    fn load_bitmap(&mut self, path: String, bitmap: Option<i32>) -> Result {
        let bitmap = bitmap.unwrap_or(0);
        let exists = self.bitmaps.all.exists(bitmap)?;
        let mut picture = self.load_picture(&path, None, 1003)?;
        picture.make_opaque();
        if !exists {
            self.bitmaps.create(bitmap, picture.width.into(), picture.height.into())?;
        }
        self.bitmap_to_change(bitmap)?.put(&picture, 0, 0);
        self.set_current_bitmap(bitmap)
    }

    /// Saves a `bitmap`, or the screen, in the format that the extension of `path` names.
    fn save_bitmap(&mut self, path: String, bitmap: Option<i32>) -> Result {
        let picture = self.bitmap_picture(bitmap.unwrap_or(0))?;
        self.save_picture(&path, &picture, 1004)
    }

    /// Deletes a `bitmap`, and makes the screen the current one.
    fn delete_bitmap(&mut self, bitmap: i32) -> Result {
        if bitmap == 0 {
            return Err(Error::new(1001, "bitmap 0 is the screen, and cannot be deleted"));
        }
        self.release_pixels();
        self.bitmaps.all.remove(bitmap)?;
        self.set_current_bitmap(0)
    }

    /// Sends all 2D drawing to this `bitmap`. 0 is the screen.
    pub(super) fn set_current_bitmap(&mut self, bitmap: i32) -> Result {
        self.bitmaps.all.get(bitmap)?;
        self.bitmaps.current = bitmap;
        Ok(())
    }

    /// The bitmap that 2D drawing goes to.
    fn current_bitmap(&self) -> i32 {
        self.bitmaps.current
    }

    /// Copies as much of bitmap `from` as fits to the top left of bitmap `to`.
    fn copy_bitmap(&mut self, from: i32, to: i32) -> Result {
        let all = self.bitmaps.canvas(from)?.rect();
        if from == to {
            return Err(Error::new(1001, format!("cannot copy bitmap {from} onto itself")));
        }
        self.copy_area(from, all, to, all)
    }

    /// Copies an area of bitmap `from` to an area of bitmap `to`, stretching it if their widths differ. Areas leave out
    /// their right column and bottom row.
    #[name("copy bitmap")]
    fn copy_bitmap_area(
        &mut self,
        from: i32,
        left: i32,
        top: i32,
        right: i32,
        bottom: i32,
        to: i32,
        to_left: i32,
        to_top: i32,
        to_right: i32,
        to_bottom: i32,
    ) -> Result {
        self.copy_area(
            from,
            Rect::new(left, top, right, bottom),
            to,
            Rect::new(to_left, to_top, to_right, to_bottom),
        )
    }

    /// Swaps the left and right of a `bitmap`.
    fn mirror_bitmap(&mut self, bitmap: i32) -> Result {
        self.bitmaps.all.get_mut(bitmap)?.mirrored ^= true;
        self.edit_bitmap(bitmap, Picture::mirror)
    }

    /// Swaps the top and bottom of a `bitmap`.
    fn flip_bitmap(&mut self, bitmap: i32) -> Result {
        self.bitmaps.all.get_mut(bitmap)?.flipped ^= true;
        self.edit_bitmap(bitmap, Picture::flip)
    }

    /// Darkens a `bitmap` to this `percent` of its brightness, 0 to 100.
    fn fade_bitmap(&mut self, bitmap: i32, percent: i32) -> Result {
        let share = if (0..100).contains(&percent) { percent as f32 / 100.0 } else { 1.0 };
        self.edit_bitmap(bitmap, |picture| picture.scale_colors([share; 3]))
    }

    /// Blurs a `bitmap` over squares of this `size`, 1 to 9.
    fn blur_bitmap(&mut self, bitmap: i32, size: i32) -> Result {
        self.edit_bitmap(bitmap, |picture| picture.blur(size.clamp(1, 9) as usize))
    }

    /// Has nothing to act on here: every bitmap has 32 bits a pixel.
    fn set_bitmap_format(&self, _format: i32) {}

    /// 1 if the `bitmap` exists.
    fn bitmap_exist(&self, bitmap: Option<i32>) -> Result<bool> {
        self.bitmaps.all.exists(bitmap.unwrap_or(self.bitmaps.current))
    }

    /// The width of a `bitmap`, or of the current one.
    fn bitmap_width(&self, bitmap: Option<i32>) -> Result<i32> {
        Ok(self.bitmaps.named_or_current(bitmap)?.canvas.width() as i32)
    }

    /// The height of a `bitmap`, or of the current one.
    fn bitmap_height(&self, bitmap: Option<i32>) -> Result<i32> {
        Ok(self.bitmaps.named_or_current(bitmap)?.canvas.height() as i32)
    }

    /// Bits in a pixel of a `bitmap`: the same as `screen depth()`.
    fn bitmap_depth(&self, bitmap: Option<i32>) -> Result<i32> {
        self.bitmaps.named_or_current(bitmap).map(|_| self.bitmaps.depth as i32)
    }

    /// 1 if a `bitmap`, or the current one, has been mirrored an odd number of times.
    fn bitmap_mirrored(&self, bitmap: Option<i32>) -> Result<bool> {
        Ok(self.bitmaps.named_or_current(bitmap)?.mirrored)
    }

    /// 1 if a `bitmap`, or the current one, has been flipped an odd number of times.
    fn bitmap_flipped(&self, bitmap: Option<i32>) -> Result<bool> {
        Ok(self.bitmaps.named_or_current(bitmap)?.flipped)
    }
}

impl Machine {
    /// The current bitmap, to draw on.
    #[inline]
    pub(crate) fn canvas(&mut self) -> &mut Canvas {
        self.release_pixels();
        if self.bitmaps.current == 0 {
            self.note_visible_change();
        }
        self.bitmaps.current()
    }

    pub(crate) fn bitmap_to_change(&mut self, bitmap: i32) -> Result<&mut Canvas> {
        self.release_pixels();
        if bitmap == 0 {
            self.note_visible_change();
        }
        self.bitmaps.canvas(bitmap)
    }

    pub(super) fn bitmap_picture(&mut self, bitmap: i32) -> Result<Picture> {
        self.release_pixels();
        Ok(self.bitmaps.canvas(bitmap)?.grab(Rect::ALL))
    }

    fn edit_bitmap(&mut self, bitmap: i32, edit: impl FnOnce(&mut Picture)) -> Result {
        let mut picture = self.bitmap_picture(bitmap)?;
        edit(&mut picture);
        self.bitmap_to_change(bitmap)?.put(&picture, 0, 0);
        Ok(())
    }

    fn copy_area(&mut self, from: i32, area: Rect, to: i32, place: Rect) -> Result {
        self.bitmap_to_change(to)?;
        let source = self.bitmaps.canvas(from)?;
        let (seen, picture) = (area.intersect(source.rect()), source.grab(area));
        let target = self.bitmaps.canvas(to)?;
        if area.width() == place.width() {
            let shift = |place: i32, seen: i32, asked: i32| place.saturating_add(seen.saturating_sub(asked));
            target.put(
                &picture,
                shift(place.left, seen.left, area.left),
                shift(place.top, seen.top, area.top),
            );
        } else {
            target.put_stretched(&picture, place);
        }
        Ok(())
    }
}
