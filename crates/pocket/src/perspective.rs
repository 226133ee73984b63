//! Recovers true values from those multiplied by nearness, which alone change evenly across the screen.

use crate::fixed::{product, reciprocal};
use crate::lanes::Lanes;
use crate::lens::{Fog, LEAST_NEARNESS, MOST_NEARNESS};
use crate::span::{HALF_LEVEL, Paint, Runs, Values};

/// The longest run between two divisions is 2^this pixels.
const LONGEST_RUN_BITS: u32 = 6;
const LIGHT_SHIFT: u32 = 7;

/// 2^16 / n.
const SHARES: [i32; (1 << LONGEST_RUN_BITS) + 1] = {
    let mut shares = [0; (1 << LONGEST_RUN_BITS) + 1];
    let mut n = 1;
    while n < shares.len() {
        shares[n] = (1 << 16) / n as i32;
        n += 1;
    }
    shares
};

pub(crate) struct Perspective {
    /// The nearest corner's values. The others are kept as differences, so errors are least where they show most.
    origin: Values,
    /// How far the differences in u and v, and nearness, were shifted left to fill their bits.
    uv_shift: u32,
    nearness_shift: u32,
    /// The distance at which shifted nearness is 2^30.
    unit_distance: i32,
}

impl Perspective {
    /// Also gives the corners' values, multiplied by nearness.
    #[inline(always)]
    pub fn new([a, b, c]: [Values; 3], near: i32) -> (Self, [Values; 3]) {
        let nearer = |a: Values, b: Values| if a.nearness >= b.nearness { a } else { b };
        let origin = nearer(nearer(a, b), c);
        let spread = |corner: Values| (corner.u - origin.u).abs() | (corner.v - origin.v).abs();
        let uv_shift = (spread(a) | spread(b) | spread(c) | 1).leading_zeros().saturating_sub(3);
        let nearness_shift = origin.nearness.leading_zeros() - 2;
        let divide = |corner: Values| {
            let nearness = corner.nearness << nearness_shift;
            Values {
                u: product((corner.u - origin.u) << uv_shift, nearness, 30),
                v: product((corner.v - origin.v) << uv_shift, nearness, 30),
                light: product((corner.light - origin.light) << LIGHT_SHIFT, nearness, 30),
                nearness,
            }
        };
        let unit_distance = near.saturating_mul(1 << nearness_shift);
        (Self { origin, uv_shift, nearness_shift, unit_distance }, [divide(a), divide(b), divide(c)])
    }

    /// The most pixels that can share a division with no texel a whole pixel astray.
    #[inline(always)]
    pub fn longest_run(least_nearness: i32, step: i32, fog_varies: bool) -> i32 {
        let gentleness = step.unsigned_abs().leading_zeros().saturating_sub(least_nearness.leading_zeros());
        1 << gentleness.div_ceil(2).clamp(2, LONGEST_RUN_BITS - u32::from(fog_varies))
    }

    #[inline(always)]
    fn recover<L: Lanes>(&self, divided: Values<L>, fog: Option<&Fog>) -> Values<L> {
        // 2^45 / nearness.
        let depth = divided.nearness.at_least(LEAST_NEARNESS).at_most(MOST_NEARNESS).each(|nearness| {
            let (inverse, bits) = reciprocal(nearness);
            inverse << (30 - bits)
        });
        let origin = self.origin.spread(depth);
        let mut light = origin.light.plus(divided.light.product(depth, 15 + LIGHT_SHIFT));
        if let Some(fog) = fog {
            light = fog.dim(light, depth.filled(self.unit_distance).product(depth, 16));
        }
        Values {
            u: origin.u.plus(divided.u.product(depth, 15).right(self.uv_shift)),
            v: origin.v.plus(divided.v.product(depth, 15).right(self.uv_shift)),
            light: light.plus(light.filled(HALF_LEVEL)),
            nearness: divided.nearness.right(self.nearness_shift),
        }
    }

    /// Cuts rows of divided values into runs, and divides at their ends.
    #[inline(always)]
    pub fn paint<L: Lanes>(
        &self,
        brush: &mut impl Paint<Lanes = L>,
        fog: Option<&Fog>,
        run: i32,
        rows: Runs<L>,
    ) {
        let Runs { mut at, mut count, first: mut divided, step: right } = rows;
        let mut first = self.recover(divided, fog);
        while count.any_positive() {
            // The last run ends on its own last pixel, because the next one is outside the triangle.
            let steps = count.minus(count.filled(1)).at_most(run).at_least(0);
            divided = divided.advanced(right, steps);
            let (last, share) = (self.recover(divided, fog), steps.each(|steps| SHARES[steps as usize]));
            let step = Values {
                u: last.u.minus(first.u).product(share, 16),
                v: last.v.minus(first.v).product(share, 16),
                light: last.light.minus(first.light).product(share, 16),
                nearness: right.nearness.right(self.nearness_shift),
            };
            brush.paint::<false>(Runs { at, count: count.at_most(run), first, step });
            (first, at, count) = (last, at.plus(count.filled(run)), count.minus(count.filled(run)));
        }
    }
}
