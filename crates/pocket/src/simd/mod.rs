//! The pixels of [`Brush`], eight at a time, on any instruction set.

mod lanes;

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u16x8, u32x4, u64x4};

use crate::Texel;
use crate::lanes::Lanes;
use crate::lens::{Fog, SUBPIXEL_BITS};
use crate::pocket::fill_narrow;
use crate::span::{Brush, DEPTH_SHIFT, FULL_LEVEL, LIGHT_BITS, Paint, Runs, Sampler, Values};
use crate::triangle::{self, Corner, Screen};

const BLOCK: usize = 8;
/// From `BLOCK - n` on, this is a mask of the first `n` pixels.
static COVERED: [u16; 2 * BLOCK] = [!0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0, 0, 0];

#[inline(always)]
pub(crate) fn fill<S: Simd>(simd: S, brush: &mut Brush, screen: &Screen, fog: &Fog, corners: [&Corner; 3]) {
    if screen.width < BLOCK as i32 {
        return fill_narrow(brush, screen, fog, corners);
    }
    // The last block of a run may reach past it, so the band's last row is left to the narrow brush.
    let split = screen.bottom - 1;
    let above = Screen { bottom: split, ..*screen };
    if brush.sampler.is_keyed() {
        fill_wide::<S, true>(simd, brush, &above, fog, corners);
    } else {
        fill_wide::<S, false>(simd, brush, &above, fog, corners);
    }
    if split >= screen.top && corners.iter().any(|corner| corner.y > split << SUBPIXEL_BITS) {
        let skip = ((split - screen.top) * screen.width) as usize;
        let (colour, depth) = (&mut brush.colour[skip..], &mut brush.depth[skip..]);
        fill_narrow(&mut Brush { colour, depth, ..*brush }, &Screen { top: split, ..*screen }, fog, corners);
    }
}

#[inline(always)]
fn fill_wide<S: Simd, const KEYED: bool>(
    simd: S,
    brush: &mut Brush,
    screen: &Screen,
    fog: &Fog,
    corners: [&Corner; 3],
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            // Equal lengths let one bounds check serve both buffers.
            let depth = &mut brush.depth[..brush.colour.len()];
            let mut wide =
                WideBrush::<S, KEYED> { simd, colour: brush.colour, depth, sampler: brush.sampler };
            triangle::fill(&mut wide, screen, fog, corners);
        },
    );
}

/// Its buffers reach at least a block past every run.
struct WideBrush<'a, S, const KEYED: bool> {
    simd: S,
    colour: &'a mut [u16],
    depth: &'a mut [u16],
    sampler: Sampler<'a>,
}

#[inline(always)]
fn arrays<S: Simd>(Values { u, v, light, nearness }: Values<i32x8<S>>) -> Values<[i32; BLOCK]> {
    Values { u: u.to_array(), v: v.to_array(), light: light.to_array(), nearness: nearness.to_array() }
}

#[inline(always)]
fn in_lane(Values { u, v, light, nearness }: &Values<[i32; BLOCK]>, lane: usize) -> Values {
    Values { u: u[lane], v: v[lane], light: light[lane], nearness: nearness[lane] }
}

impl<S: Simd, const KEYED: bool> Paint for WideBrush<'_, S, KEYED> {
    type Lanes = i32x8<S>;

    #[inline(always)]
    fn indices(&self) -> i32x8<S> {
        i32x8::load_array(self.simd, [0, 1, 2, 3, 4, 5, 6, 7])
    }

    #[inline(always)]
    fn paint<const SAME_STEP: bool>(&mut self, runs: Runs<i32x8<S>>) {
        let (starts, counts, firsts, steps) =
            (runs.at.to_array(), runs.count.to_array(), arrays(runs.first), arrays(runs.step));
        let indices = self.indices();
        let mut lanes = runs.count.simd_gt(0).to_bitmask();
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % BLOCK;
            lanes &= lanes - 1;
            let step = if SAME_STEP { runs.step } else { in_lane(&steps, lane).spread(indices) };
            let mut here = in_lane(&firsts, lane).spread(indices).advanced(step, indices);
            let (mut at, mut count) = (starts[lane] as u32 as usize, counts[lane] as u32 as usize);
            while count > BLOCK {
                self.block(at, BLOCK, here);
                here = here.advanced(step, indices.filled(BLOCK as i32));
                (at, count) = (at + BLOCK, count - BLOCK);
            }
            self.block(at, count, here);
        }
    }
}

impl<S: Simd, const KEYED: bool> WideBrush<'_, S, KEYED> {
    /// Paints the first `count` of the eight pixels from `at`.
    #[inline(always)]
    fn block(&mut self, at: usize, count: usize, Values { u, v, light, nearness }: Values<i32x8<S>>) {
        let simd = self.simd;
        let (colour, depth) = (&mut self.colour[at..at + BLOCK], &mut self.depth[at..at + BLOCK]);
        let nearness = (nearness >> DEPTH_SHIFT).max(0).cast_unsigned();
        let (nearness, level) =
            nearness.saturating_narrow((light >> LIGHT_BITS).max(0).cast_unsigned()).split();
        let old_depth = u16x8::from_slice(simd, depth);
        let covered = u16x8::from_slice(simd, &COVERED[BLOCK - count..][..BLOCK]);
        let mut visible = nearness.simd_ge(old_depth) & covered.simd_ne(0);
        if visible.all_false() {
            return;
        }
        let texel = self.sampler.fetch(u, v);
        if KEYED {
            visible &= texel.simd_ne(Texel::KEY.colour());
        }
        let shaded = shade(texel, level.min(FULL_LEVEL as u16));
        visible.select(shaded, u16x8::from_slice(simd, colour)).store_slice(colour);
        visible.select(nearness, old_depth).store_slice(depth);
    }
}

impl Sampler<'_> {
    fn is_keyed(&self) -> bool {
        self.key != u32::MAX
    }

    /// Eight plain loads are faster than a processor's gather.
    #[inline(always)]
    fn fetch<S: Simd>(&self, u: i32x8<S>, v: i32x8<S>) -> u16x8<S> {
        let column = (u.cast_unsigned() >> self.u_shift) & self.u_mask;
        let row = (v.cast_unsigned() >> self.v_shift) & self.v_mask;
        let pairs = (column | row).bitcast::<u64x4<S>>().to_array();
        let mut texels = [0; BLOCK / 2];
        for (two, pair) in texels.iter_mut().zip(&pairs) {
            // SAFETY: `pair` is a reference, and together the masks are one less than the number of texels.
            *two = unsafe {
                // Volatile, so that the indices come through memory, which is cheaper than taking lanes apart.
                let pair = core::ptr::read_volatile(pair);
                let texel = |index: u32| u32::from(self.texels.get_unchecked(index as usize).colour());
                texel(pair as u32) | texel((pair >> 32) as u32) << 16
            };
        }
        u32x4::load_array(u.simd, texels).bitcast()
    }
}

#[inline(always)]
fn shade<S: Simd>(texel: u16x8<S>, level: u16x8<S>) -> u16x8<S> {
    let red = ((texel >> 5) & 0x07c0) * level;
    let green = (texel & 0x07e0) * level;
    let blue = (texel & 0x001f) * level;
    (red & 0xf800) | (((green & 0xfc00) | blue) >> 5)
}
