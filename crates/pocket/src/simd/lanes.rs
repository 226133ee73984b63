//! Eight lanes in vector registers.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u64x4};

use crate::lanes::Lanes;

impl<S: Simd> Lanes for i32x8<S> {
    const COUNT: i32 = 8;

    #[inline(always)]
    fn filled(self, value: i32) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self - other
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn product(self, other: Self, shift: u32) -> Self {
        // Even and odd lanes stay where they are. `widening_mul` would spend more on shuffles than on products.
        let (a, b): (u64x4<S>, u64x4<S>) = (self.bitcast(), other.bitcast());
        let even = low_products(a, b) >> shift;
        let odd = low_products(a >> 32, b >> 32) << (32 - shift);
        ((even & 0xffff_ffff) | (odd & !0xffff_ffff)).bitcast()
    }

    #[inline(always)]
    fn left(self, shift: u32) -> Self {
        self << shift
    }

    #[inline(always)]
    fn right(self, shift: u32) -> Self {
        self >> shift
    }

    #[inline(always)]
    fn at_least(self, least: i32) -> Self {
        self.max(least)
    }

    #[inline(always)]
    fn at_most(self, most: i32) -> Self {
        self.min(most)
    }

    #[inline(always)]
    fn if_positive(self, then: Self, otherwise: Self) -> Self {
        self.simd_gt(0).select(then, otherwise)
    }

    #[inline(always)]
    fn any_positive(self) -> bool {
        self.simd_gt(0).any_true()
    }

    #[inline(always)]
    fn each(self, change: impl Fn(i32) -> i32) -> Self {
        let mut lanes = self.to_array();
        for lane in &mut lanes {
            *lane = change(*lane);
        }
        Self::load_array(self.simd, lanes)
    }
}

/// The signed products of the low halves.
#[inline(always)]
fn low_products<S: Simd>(a: u64x4<S>, b: u64x4<S>) -> u64x4<S> {
    u64x4::from_fn(
        a.simd,
        #[inline(always)]
        |lane| (i64::from(a[lane] as i32) * i64::from(b[lane] as i32)) as u64,
    )
}
