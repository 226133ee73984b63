//! Images and bitmaps as memblocks: dwords for width, height and depth, then the pixels in rows from the top.

use std::borrow::Cow;

use sombre_engine::{Image, OPAQUE, Picture};
use sombre_raster::Texture;

use crate::{Error, Machine, Result, commands};

const HEADER: usize = 12;

#[commands]
impl Machine {
    /// Makes a `memblock` of an `image`: dwords for width, height and depth (32), then blue, green, red and alpha bytes.
    fn make_memblock_from_image(&mut self, memblock: i32, image: i32) -> Result {
        let picture = self.images.get(image)?.picture();
        self.picture_to_memblock(memblock, &picture)
    }

    /// Makes a `memblock` of a `bitmap`, laid out like that of an image.
    fn make_memblock_from_bitmap(&mut self, memblock: i32, bitmap: i32) -> Result {
        let picture = self.bitmap_picture(bitmap)?;
        self.picture_to_memblock(memblock, &picture)
    }

    /// Makes an `image` from a `memblock`, with no colour key. Sprites and objects that show the image change with it.
    fn make_image_from_memblock(&mut self, image: i32, memblock: i32) -> Result {
        let (width, height, pixels) = self.memblock_pixels(memblock)?;
        let texture = Texture::new(width, height, &pixels);
        self.set_image(image, Image::from_texture(texture, false))
    }

    /// Makes a `bitmap` from a `memblock`. Bitmap 0, the screen, keeps its size.
    fn make_bitmap_from_memblock(&mut self, bitmap: i32, memblock: i32) -> Result {
        let (width, height, pixels) = self.memblock_pixels(memblock)?;
        let picture = Picture { width, height, pixels: pixels.into_owned() };
        self.release_pixels();
        let fits =
            self.bitmaps.canvas(bitmap).is_ok_and(|old| (old.width(), old.height()) == (width, height));
        if bitmap != 0 && !fits {
            self.bitmaps.create(bitmap, width.into(), height.into())?;
        }
        self.bitmap_to_change(bitmap)?.put(&picture, 0, 0);
        Ok(())
    }
}

impl Machine {
    fn picture_to_memblock(&mut self, memblock: i32, picture: &Picture) -> Result {
        let bytes = self.memory.replace_memblock(memblock, HEADER + picture.pixels.len() * 4)?;
        bytes[..HEADER].copy_from_slice(bytemuck::cast_slice(&[picture.width, picture.height, 32]));
        bytes[HEADER..].copy_from_slice(bytemuck::cast_slice(&picture.pixels));
        Ok(())
    }

    fn memblock_pixels(&self, memblock: i32) -> Result<(u32, u32, Cow<'_, [u32]>)> {
        let bytes = self.memory.memblock(memblock)?;
        let refuse =
            |cause: String| Error::new(5106, format!("memblock {memblock} is not a picture: {cause}"));
        let (header, rest) = bytes
            .split_at_checked(HEADER)
            .ok_or_else(|| refuse(format!("its header alone takes {HEADER} bytes")))?;
        let [width, height, depth]: [u32; 3] = bytemuck::pod_read_unaligned(header);
        Picture::check_size(width.into(), height.into()).map_err(|cause| refuse(cause.to_string()))?;
        if depth != 16 && depth != 32 {
            return Err(refuse(format!("its depth is {depth}, not 16 or 32")));
        }
        let size = (width * height * (depth / 8)) as usize;
        let pixels = rest.get(..size).ok_or_else(|| {
            refuse(format!(
                "{width}x{height} pixels take {} bytes, and its size is {}",
                HEADER + size,
                bytes.len()
            ))
        })?;
        let pixels = match depth {
            16 => bytemuck::cast_slice(pixels).iter().copied().map(from_a1r5g5b5).collect(),
            _ => Cow::Borrowed(bytemuck::cast_slice(pixels)),
        };
        Ok((width, height, pixels))
    }
}

fn from_a1r5g5b5(pixel: u16) -> u32 {
    let level = |shift: u16| u32::from(pixel >> shift & 31) * 255 / 31;
    (u32::from(pixel >> 15) * OPAQUE) | level(10) << 16 | level(5) << 8 | level(0)
}
