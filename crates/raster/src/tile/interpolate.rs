//! Fragments become slots: blocks of pixels with their attributes, ready to shade.
//!
//! Fragments of one block that do not overlap share a slot, so the costly stages after this one see full vectors
//! even where triangles are small.

use super::cover::Coverage;
use super::sample::Fetches;
use super::setup::{Attribute, ColorAttribute, Triangles};
use super::{BLOCKS, Fragment, Fragments};
use crate::color::{Color, weight};
use crate::geometry::SUBPIXELS;
use crate::simd::*;
use crate::state::{State, Timing};
use bytemuck::Zeroable;

/// Each shading stage runs over this many slots before the next begins, all in the first-level cache.
pub const SLOTS: usize = 32;

pub type PerSlot<T> = [Row<T>; SLOTS];

/// One set of texture coordinates.
#[derive(Clone, Copy, Zeroable)]
pub struct SlotCoords {
    pub uv: [PerSlot<f32>; 2],
    /// The square of a pixel's longer step in texels; for a cube map, the third coordinate.
    pub third: PerSlot<f32>,
}

#[derive(Zeroable)]
pub struct Slots {
    pub len: usize,
    pub blocks: [u8; SLOTS],
    pub masks: [u16; SLOTS],
    /// The newest slot of each block. It is stale unless that slot is in use and names the block.
    newest: [u8; BLOCKS],
    pub color: PerSlot<u32>,
    pub fog: PerSlot<f32>,
    pub depth: PerSlot<f32>,
    pub highlight: PerSlot<u32>,
    pub coords: [SlotCoords; 2],
    pub texels: [PerSlot<u32>; 2],
    pub fetches: Fetches,
}

/// The pixels of one fragment, as shares of its triangle's corners.
#[derive(Clone, Copy)]
struct Shares<S: Simd> {
    triangle: u8,
    s: F32<S>,
    t: F32<S>,
    w: F32<S>,
}

impl<S: Simd> Shares<S> {
    /// How far an attribute is from its value at the first corner.
    #[inline(always)]
    fn change(&self, attribute: &Attribute) -> F32<S> {
        self.s * attribute.0[1].float(self.triangle) + self.t * attribute.0[2].float(self.triangle)
    }

    #[inline(always)]
    fn value(&self, attribute: &Attribute) -> F32<S> {
        self.change(attribute) + attribute.0[0].float(self.triangle)
    }

    #[inline(always)]
    fn color(&self, color: &ColorAttribute) -> U32<S> {
        let (s, t) = (weight(self.s), weight(self.t));
        Color { br: self.channels(&color.br, s, t), ga: self.channels(&color.ga, s, t) }.pack_high()
    }

    #[inline(always)]
    fn channels(&self, Attribute([first, by_s, by_t]): &Attribute, s: U16<S>, t: U16<S>) -> U16<S> {
        let (simd, triangle) = (s.simd, self.triangle);
        U32::splat(simd, first.word(triangle)).bitcast::<U16<S>>()
            + U32::splat(simd, by_s.word(triangle)).bitcast::<U16<S>>() * s
            + U32::splat(simd, by_t.word(triangle)).bitcast::<U16<S>>() * t
    }

    /// Writes one set of coordinates.
    #[inline(always)]
    fn put_coords(
        &self,
        triangles: &Triangles,
        set: usize,
        mip_size: Option<[f32; 2]>,
        slots: &mut SlotCoords,
        slot: usize,
        mask: Mask<S>,
    ) {
        let (triangle, [u, v]) = (self.triangle, &triangles.coords[set]);
        let (du, dv) = (self.change(u), self.change(v));
        slots.uv[0][slot].merge(mask, du + u.0[0].float(triangle));
        slots.uv[1][slot].merge(mask, dv + v.0[0].float(triangle));
        if let Some([width, height]) = mip_size {
            // The derivative of u = (u/w) / (1/w), short of a factor w.
            let ([u_slope, v_slope], q) = (&triangles.coord_slopes[set], &triangles.inverse_w_slope);
            let (qx, qy, aspect) = (q.x.float(triangle), q.y.float(triangle), height / width);
            let (ux, vx) =
                (du * qx - u_slope.x.float(triangle), (dv * qx - v_slope.x.float(triangle)) * aspect);
            let (uy, vy) =
                (du * qy - u_slope.y.float(triangle), (dv * qy - v_slope.y.float(triangle)) * aspect);
            let scale = self.w * (width * SUBPIXELS as f32);
            slots.third[slot].merge(mask, (ux * ux + vx * vx).max(uy * uy + vy * vy) * (scale * scale));
        }
    }
}

impl Slots {
    /// Fills the slots from the first fragments, and gives the number taken.
    pub fn interpolate<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        triangles: &Triangles,
        coverage: &Coverage,
        state: &State,
    ) -> usize {
        vectorized!(simd, {
            let (mut len, mut taken) = (0, 0);
            let (first_set, has_fog, has_extras) = (state.sets[0], state.fog.is_some(), state.has_extras());
            let needs_depth = state.timing == Timing::Immediate;
            for &Fragment { mask, block, triangle } in fragments {
                let newest = usize::from(self.newest[usize::from(block)]) % SLOTS;
                let joins =
                    (newest < len) & (self.blocks[newest] == block) & (self.masks[newest] & mask == 0);
                let slot = std::hint::select_unpredictable(joins, newest, len);
                if slot >= SLOTS {
                    break;
                }
                self.masks[slot] = mask | std::hint::select_unpredictable(joins, self.masks[newest], 0);
                (self.blocks[slot], self.newest[usize::from(block)]) = (block, slot as u8);
                (len, taken) = (len + usize::from(!joins), taken + 1);

                let mask = Mask::from_bitmask(simd, mask.into());
                let offset = coverage.centres.offsets(simd, block, triangles, triangle);
                let w = F32::splat(simd, 1.0)
                    / (triangles.inverse_w_slope.at(triangle, offset) + triangles.inverse_w.float(triangle));
                let t = saturate(triangles.shares[1].at(triangle, offset) * w);
                let s = (triangles.shares[0].at(triangle, offset) * w).max(t).min(1.0);
                let shares = Shares { triangle, s, t, w };
                self.color[slot].merge(mask, shares.color(&triangles.color));
                if let Some(set) = first_set {
                    shares.put_coords(triangles, 0, set.mip_size, &mut self.coords[0], slot, mask);
                }
                if has_fog {
                    self.fog[slot].merge(mask, shares.value(&triangles.fog));
                }
                if needs_depth {
                    self.depth[slot].merge(mask, triangles.depth_at(triangle, offset));
                }
                if has_extras {
                    self.highlight[slot].merge(mask, shares.color(&triangles.highlight));
                    if let Some(set) = state.sets[1] {
                        self.coords[1].third[slot].merge(mask, shares.value(&triangles.third_coord));
                        shares.put_coords(triangles, 1, set.mip_size, &mut self.coords[1], slot, mask);
                    }
                }
            }
            self.len = len;
            taken
        })
    }

    /// Adds the pixels that the slots drew to a list of fragments.
    pub fn list_drawn(&self, fragments: &mut Fragments) {
        let mut len = fragments.len;
        for (&block, &mask) in self.blocks.iter().zip(&self.masks).take(self.len) {
            fragments.put(&mut len, Fragment { mask, block, triangle: 0 });
        }
        fragments.len = len;
    }
}
