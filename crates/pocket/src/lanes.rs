//! One number for each of the rows that are worked on together, so the same source serves one row or eight.

/// Sums and products wrap.
pub(crate) trait Lanes: Copy {
    const COUNT: i32;

    /// `value` in every lane. `self` only proves that the processor has such lanes.
    fn filled(self, value: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// The low 32 bits of `self * other >> shift`, for a shift of at most 32.
    fn product(self, other: Self, shift: u32) -> Self;
    fn left(self, shift: u32) -> Self;
    fn right(self, shift: u32) -> Self;
    fn at_least(self, least: i32) -> Self;
    fn at_most(self, most: i32) -> Self;
    fn if_positive(self, then: Self, otherwise: Self) -> Self;
    fn any_positive(self) -> bool;
    fn each(self, change: impl Fn(i32) -> i32) -> Self;
}

impl Lanes for i32 {
    const COUNT: i32 = 1;

    #[inline(always)]
    fn filled(self, value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    #[inline(always)]
    fn product(self, other: Self, shift: u32) -> Self {
        crate::fixed::product(self, other, shift)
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
        if self > 0 { then } else { otherwise }
    }

    #[inline(always)]
    fn any_positive(self) -> bool {
        self > 0
    }

    #[inline(always)]
    fn each(self, change: impl Fn(i32) -> i32) -> Self {
        change(self)
    }
}
