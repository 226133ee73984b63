//! Angles and trigonometry.

use core::ops::{Add, Mul, Neg, Sub};

use crate::Fixed;
use crate::fixed::product;

/// A whole turn is 65536, so angles wrap as the integer does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Angle(pub u16);

/// The series of sin(x * pi / 2) in 2.30, from the 11th power down to the first.
const SINE_SERIES: [i32; 6] = [-3864, 172_272, -5_026_995, 85_569_306, -693_598_668, 1_686_629_713];

/// atan(2^-n), where a turn is 2^32.
const ARCTANGENTS: [i32; 18] = [
    536870912, 316933406, 167458907, 85004756, 42667331, 21354465, 10679838, 5340245, 2670163, 1335087,
    667544, 333772, 166886, 83443, 41722, 20861, 10430, 5215,
];

impl Angle {
    pub const QUARTER: Self = Self(1 << 14);

    pub const fn degrees(degrees: i32) -> Self {
        Self(((degrees.rem_euclid(360) * 65536 + 180) / 360) as u16)
    }

    /// Within 0.51 of a step of 1/65536.
    pub fn sin(self) -> Fixed {
        let from_peak = i32::from(self.0 & 0x7fff) - 0x4000;
        let x = (0x4000 - from_peak.abs()) << 16;
        let square = product(x, x, 30);
        let series = SINE_SERIES.iter().fold(0, |sum, term| product(sum, square, 30) + term);
        let size = (product(series, x, 30) + (1 << 13)) >> 14;
        Fixed(if self.0 < 0x8000 { size } else { -size })
    }

    pub fn cos(self) -> Fixed {
        (self + Self::QUARTER).sin()
    }

    /// The direction of (x, y), anticlockwise from +x, within 0.6 of a step of 1/65536 turn. 0 for (0, 0).
    pub fn atan2(y: Fixed, x: Fixed) -> Self {
        let bits = x.0.unsigned_abs() | y.0.unsigned_abs();
        if bits == 0 {
            return Self(0);
        }
        // CORDIC: turn the vector onto +x in ever smaller steps. It grows by 1.65, so it starts with 29 bits.
        let fit = |part: Fixed| (i64::from(part.0) << bits.leading_zeros() >> 3) as i32;
        let (mut x, mut y, mut turned) =
            if x.0 < 0 { (-fit(x), -fit(y), i32::MIN) } else { (fit(x), fit(y), 0) };
        for (step, arctangent) in ARCTANGENTS.iter().enumerate() {
            let sign = if y < 0 { -1 } else { 1 };
            (x, y) = (x + sign * (y >> step), y - sign * (x >> step));
            turned = turned.wrapping_add(sign * arctangent);
        }
        Self((turned.wrapping_add(1 << 15) >> 16) as u16)
    }
}

impl Add for Angle {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Mul<i32> for Angle {
    type Output = Self;
    fn mul(self, times: i32) -> Self {
        Self(self.0.wrapping_mul(times as u16))
    }
}
