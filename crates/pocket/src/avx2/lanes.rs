//! Eight lanes in an AVX2 register.

use core::arch::x86_64::*;
use core::mem::transmute;

use crate::lanes::Lanes;

/// Private to a module whose only entry checks for AVX2.
#[derive(Clone, Copy)]
pub(super) struct Eight(pub __m256i);

macro_rules! with_avx2 {
    ($(fn $name:ident $parameters:tt -> $result:ty { $($body:tt)* })*) => {
        $(#[inline(always)]
        fn $name $parameters -> $result {
            // SAFETY: this type is used only where AVX2 is present. Any bits make eight integers.
            unsafe { $($body)* }
        })*
    };
}

impl Lanes for Eight {
    const COUNT: i32 = 8;

    with_avx2! {
        fn splat(value: i32) -> Self { Self(_mm256_set1_epi32(value)) }
        fn indices() -> Self { Self(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)) }
        fn plus(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(_mm256_sub_epi32(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(_mm256_mullo_epi32(self.0, other.0)) }
        fn product(self, other: Self, shift: u32) -> Self {
            let even = _mm256_mul_epi32(self.0, other.0);
            let odd = _mm256_mul_epi32(_mm256_srli_epi64::<32>(self.0), _mm256_srli_epi64::<32>(other.0));
            Self(_mm256_blend_epi32::<0b1010_1010>(
                _mm256_srlv_epi64(even, _mm256_set1_epi64x(shift.into())),
                _mm256_sllv_epi64(odd, _mm256_set1_epi64x((32 - shift).into())),
            ))
        }
        fn left(self, shift: u32) -> Self { Self(_mm256_sllv_epi32(self.0, Self::splat(shift as i32).0)) }
        fn right(self, shift: u32) -> Self { Self(_mm256_srav_epi32(self.0, Self::splat(shift as i32).0)) }
        fn at_least(self, least: i32) -> Self { Self(_mm256_max_epi32(self.0, Self::splat(least).0)) }
        fn at_most(self, most: i32) -> Self { Self(_mm256_min_epi32(self.0, Self::splat(most).0)) }
        fn if_positive(self, then: Self, otherwise: Self) -> Self {
            Self(_mm256_blendv_epi8(otherwise.0, then.0, _mm256_cmpgt_epi32(self.0, _mm256_setzero_si256())))
        }
        fn each(self, change: impl Fn(i32) -> i32) -> Self {
            let mut lanes = self.to_array();
            for lane in &mut lanes {
                *lane = change(*lane);
            }
            Self(transmute::<[i32; 8], __m256i>(lanes))
        }
    }

    #[inline(always)]
    fn any_positive(self) -> bool {
        self.positive_lanes() != 0
    }
}

impl Eight {
    #[inline(always)]
    pub fn to_array(self) -> [i32; 8] {
        // SAFETY: any bits make eight integers.
        unsafe { transmute(self.0) }
    }

    /// A bit for each.
    #[inline(always)]
    pub fn positive_lanes(self) -> u32 {
        // SAFETY: this type is used only where AVX2 is present.
        unsafe {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(self.0, _mm256_setzero_si256()))) as u32
        }
    }
}
