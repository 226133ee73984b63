//! 2D work on rows of pixels: in a tile's buffer, or straight in the target.

use crate::color::Color;
use crate::list::{Blit, Command, Span};
use crate::simd::*;
use crate::{Blend, DrawList, Rect, WHITE};
use std::marker::PhantomData;

/// Sole access to a rectangle of pixels, addressed in the target's coordinates.
pub struct Canvas<'a> {
    first: *mut u32,
    stride: usize,
    rect: Rect,
    pixels: PhantomData<&'a mut [u32]>,
}

// SAFETY: a shared canvas gives no access to pixels but through `part`, whose callers keep their parts apart.
unsafe impl Sync for Canvas<'_> {}

impl<'a> Canvas<'a> {
    /// `pixels` begins with the top left pixel of `rect`.
    pub fn new(pixels: &'a mut [u32], stride: usize, rect: Rect) -> Canvas<'a> {
        assert!(rect.width() as usize <= stride && stride * rect.height() as usize <= pixels.len());
        Canvas { first: pixels.as_mut_ptr(), stride, rect, pixels: PhantomData }
    }

    /// # Safety
    /// Parts that exist at the same time must not overlap.
    pub unsafe fn part(&self, rect: Rect) -> Canvas<'_> {
        assert!(self.rect.covers(rect));
        Canvas { first: self.address(rect.left, rect.top), stride: self.stride, rect, pixels: PhantomData }
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    #[inline(always)]
    fn address(&self, x: i32, y: i32) -> *mut u32 {
        self.first.wrapping_add((y - self.rect.top) as usize * self.stride + (x - self.rect.left) as usize)
    }

    /// The pixels from (x, y) to the right edge.
    #[inline(always)]
    pub fn row(&mut self, x: i32, y: i32) -> &mut [u32] {
        assert!(self.rect.contains(x, y));
        // SAFETY: the pixels lie in the rectangle, to which this canvas has sole access.
        unsafe { std::slice::from_raw_parts_mut(self.address(x, y), (self.rect.right - x) as usize) }
    }

    /// Does what a command does to colour, unless it draws triangles.
    pub fn apply<S: Simd>(&mut self, simd: S, command: &Command, list: &DrawList) {
        match *command {
            Command::Clear { rect, color: Some(color), .. } => self.fill(simd, rect, color, Blend::OPAQUE),
            Command::Fill { rect, color, blend } => self.fill(simd, rect, color, blend),
            Command::Blit(ref blit) => self.blit(simd, blit),
            Command::Spans(ref spans) => {
                list.spans[spans.start as usize..spans.end as usize].iter().for_each(|&span| self.span(span));
            }
            Command::Clear { color: None, .. } | Command::Screen { .. } | Command::Draw(_) => {}
        }
    }

    #[inline]
    pub fn span(&mut self, Span { left, right, y, color }: Span) {
        let rect = Rect::new(left.into(), y.into(), right.into(), i32::from(y) + 1).intersect(self.rect);
        if !rect.is_empty() {
            match &mut self.row(rect.left, rect.top)[..rect.width() as usize] {
                [pixel] => *pixel = color,
                pixels => pixels.fill(color),
            }
        }
    }

    fn fill<S: Simd>(&mut self, simd: S, rect: Rect, color: u32, blend: Blend) {
        let rect = rect.intersect(self.rect);
        if rect.is_empty() {
            return;
        }
        let (width, replaces) =
            (rect.width() as usize, blend == Blend::OPAQUE || (blend == Blend::ALPHA && color >> 24 == 255));
        vectorized!(simd, {
            for y in rect.top..rect.bottom {
                let row = self.row(rect.left, y);
                if replaces {
                    let (vectors, rest) = row[..width].as_chunks_mut::<LANES>();
                    for vector in vectors {
                        U32::splat(simd, color).store_array(vector);
                    }
                    rest.fill(color);
                } else {
                    blend_row(
                        simd,
                        row,
                        width,
                        blend,
                        #[inline(always)]
                        |_| Color::splat(simd, color),
                    );
                }
            }
        })
    }

    fn blit<S: Simd>(&mut self, simd: S, blit: &Blit) {
        let rect = blit.rect.intersect(self.rect);
        if rect.is_empty() {
            return;
        }
        let (width, tint, blend) = (rect.width() as usize, blit.tint, blit.blend);
        let source_x = blit.source[0] + (rect.left - blit.rect.left) as u32;
        vectorized!(simd, {
            for y in rect.top..rect.bottom {
                let texels = blit.texture.texels_from(source_x, blit.source[1] + (y - blit.rect.top) as u32);
                let row = self.row(rect.left, y);
                if blend == Blend::OPAQUE && tint == WHITE {
                    row[..width].copy_from_slice(&texels[..width]);
                    continue;
                }
                blend_row(
                    simd,
                    row,
                    width,
                    blend,
                    #[inline(always)]
                    |x| {
                        let color = Color::unpack(load_up_to(simd, &texels[x..]));
                        if tint == WHITE { color } else { color.times(Color::splat(simd, tint)) }
                    },
                );
            }
        })
    }
}

/// Blends into the first `width` pixels of a row. The pixels after them let the last vector be a whole one.
#[inline(always)]
fn blend_row<S: Simd>(
    simd: S,
    row: &mut [u32],
    width: usize,
    blend: Blend,
    source: impl Fn(usize) -> Color<S>,
) {
    for x in (0..width).step_by(LANES) {
        let pixels = &mut row[x..];
        let old = load_up_to(simd, pixels);
        let new = LANE_NUMBERS.get(simd).simd_lt((width - x) as i32).select(source(x).blend(old, blend), old);
        match pixels.first_chunk_mut() {
            Some(vector) => new.store_array(vector),
            None => pixels.copy_from_slice(&new.as_slice()[..pixels.len()]),
        }
    }
}

#[inline(always)]
fn load_up_to<S: Simd>(simd: S, pixels: &[u32]) -> U32<S> {
    if let Some(vector) = pixels.first_chunk() {
        return U32::load_array_ref(simd, vector);
    }
    let mut padded = [0; LANES];
    padded[..pixels.len()].copy_from_slice(pixels);
    U32::load_array(simd, padded)
}
