//! Colours a run of pixels along which everything changes by equal steps.

use crate::lanes::Lanes;
use crate::{Texel, Texture};

/// Texture coordinates count 2^-20 of the texture.
pub(crate) const UV_BITS: u32 = 20;
/// Light has 33 levels, as many as five bits of colour can show, above this many bits of fraction.
pub(crate) const LIGHT_BITS: u32 = 16;
pub(crate) const FULL_LEVEL: i32 = 32;
/// Added to light, so that dropping its fraction rounds it.
pub(crate) const HALF_LEVEL: i32 = 1 << (LIGHT_BITS - 1);
/// The depth buffer keeps the 16 bits of nearness above these.
pub(crate) const DEPTH_SHIFT: u32 = 14;
/// RGB565 with green moved to the high half, so that one multiplication dims all three.
const SPREAD: u32 = 0x07e0_f81f;

/// What a pixel needs, or how that changes from one pixel to the next. The arithmetic wraps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Values<L = i32> {
    pub u: L,
    pub v: L,
    pub light: L,
    pub nearness: L,
}

impl Values {
    #[inline(always)]
    pub fn zip(self, other: Self, join: impl Fn(i32, i32) -> i32) -> Self {
        Self {
            u: join(self.u, other.u),
            v: join(self.v, other.v),
            light: join(self.light, other.light),
            nearness: join(self.nearness, other.nearness),
        }
    }

    #[inline(always)]
    pub fn spread<L: Lanes>(self, like: L) -> Values<L> {
        Values {
            u: like.filled(self.u),
            v: like.filled(self.v),
            light: like.filled(self.light),
            nearness: like.filled(self.nearness),
        }
    }
}

impl<L: Lanes> Values<L> {
    #[inline(always)]
    pub fn advanced(self, step: Self, times: L) -> Self {
        Self {
            u: self.u.plus(step.u.times(times)),
            v: self.v.plus(step.v.times(times)),
            light: self.light.plus(step.light.times(times)),
            nearness: self.nearness.plus(step.nearness.times(times)),
        }
    }
}

/// In each lane, `count` pixels from index `at` of the band. A count below 1 means none.
pub(crate) struct Runs<L> {
    pub at: L,
    pub count: L,
    pub first: Values<L>,
    pub step: Values<L>,
}

/// Writes pixels. Every implementation gives exactly those of [`Brush`].
pub(crate) trait Paint {
    type Lanes: Lanes;

    /// 0, 1, 2 and so on.
    fn indices(&self) -> Self::Lanes;

    /// `SAME_STEP` promises that the step is the same in every lane.
    fn paint<const SAME_STEP: bool>(&mut self, runs: Runs<Self::Lanes>);
}

/// A texture, and the band to put it on.
pub(crate) struct Brush<'a> {
    pub colour: &'a mut [u16],
    pub depth: &'a mut [u16],
    pub sampler: Sampler<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sampler<'a> {
    pub texels: &'a [Texel],
    pub u_shift: u32,
    pub u_mask: u32,
    pub v_shift: u32,
    pub v_mask: u32,
    /// No texel equals this unless the texture is keyed.
    pub key: u32,
}

impl<'a> Sampler<'a> {
    pub fn new(texture: &Texture<'a>) -> Self {
        Self {
            texels: texture.texels(),
            u_shift: UV_BITS - texture.width_bits,
            u_mask: texture.width() as u32 - 1,
            v_shift: UV_BITS - texture.width_bits - texture.height_bits,
            v_mask: (texture.height() as u32 - 1) << texture.width_bits,
            key: if texture.keyed { Texel::KEY.colour().into() } else { u32::MAX },
        }
    }

    #[inline(always)]
    fn texel(&self, u: i32, v: i32) -> u32 {
        let index = (u as u32 >> self.u_shift & self.u_mask) | (v as u32 >> self.v_shift & self.v_mask);
        // SAFETY: together the masks are one less than the number of texels.
        unsafe { self.texels.get_unchecked(index as usize) }.colour().into()
    }
}

impl Paint for Brush<'_> {
    type Lanes = i32;

    #[inline(always)]
    fn indices(&self) -> i32 {
        0
    }

    #[inline(always)]
    fn paint<const SAME_STEP: bool>(&mut self, Runs { at, count, first, step }: Runs<i32>) {
        if count > 0 {
            self.paint_run(at as usize, count as usize, first, &step);
        }
    }
}

impl Brush<'_> {
    // On its own it has all the registers, of which a Cortex-M has too few to share.
    #[inline(never)]
    fn paint_run(&mut self, at: usize, count: usize, mut here: Values, step: &Values) {
        let (sampler, step) = (self.sampler, *step);
        for (colour, depth) in self.colour[at..at + count].iter_mut().zip(&mut self.depth[at..at + count]) {
            let nearness = (here.nearness >> DEPTH_SHIFT).clamp(0, 0xffff) as u16;
            if nearness >= *depth {
                let texel = sampler.texel(here.u, here.v);
                if texel != sampler.key {
                    let level = (here.light >> LIGHT_BITS).clamp(0, FULL_LEVEL) as u32;
                    let dimmed = ((((texel | texel << 16) & SPREAD) * level) >> 5) & SPREAD;
                    (*colour, *depth) = ((dimmed | dimmed >> 16) as u16, nearness);
                }
            }
            here = here.advanced(step, 1);
        }
    }
}
