//! From the viewer's space to the screen, and the fog on the way.

use crate::fixed::{product, reciprocal};
use crate::lanes::Lanes;
use crate::{Bounds, Error, Fixed, Matrix, Vec3};

/// Screen positions count sixteenths of a pixel.
pub(crate) const SUBPIXEL_BITS: u32 = 4;
/// Only triangles that reach this far from the screen's centre are cut at the sides; the others are trimmed
/// row by row. Across twice this, a slope still fits 16.16.
pub(crate) const GUARD: i32 = 1000 << SUBPIXEL_BITS;
/// Nearness is `near / distance` in 2.30, kept within these.
pub(crate) const LEAST_NEARNESS: i32 = 1 << 15;
pub(crate) const MOST_NEARNESS: i32 = (1 << 30) - 1;

/// Just short of where distances saturate, so that whatever lies beyond the range is cut off.
pub(crate) const FARTHEST: i32 = i32::MAX - 1;

/// The ways in which a point can be out of sight.
pub(crate) mod outside {
    pub const LEFT: u8 = 1;
    pub const RIGHT: u8 = 2;
    pub const ABOVE: u8 = 4;
    pub const BELOW: u8 = 8;
    pub const NEAR: u8 = 16;
    pub const FAR: u8 = 32;
    /// Points beyond the guard may lie on opposite sides, so this alone hides nothing.
    pub const GUARD: u8 = 64;
    pub const NEEDS_CLIPPING: u8 = NEAR | FAR | GUARD;
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Projected {
    pub x: i16,
    pub y: i16,
    pub nearness: i32,
    pub distance: i32,
    pub outside: u8,
}

/// What is sure of everything inside a box.
pub(crate) enum Sight {
    /// It cannot touch the band.
    Hidden,
    /// It lies between the near and far planes, and within the guard.
    Unclipped,
    Partial,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    /// In subpixels, as are the centre and the window.
    pub focal_length: i32,
    pub near: i32,
    pub far: i32,
    pub centre: [i32; 2],
    /// The band's right, top and bottom edges. Its left is 0.
    pub window: [i32; 3],
}

impl Lens {
    pub fn set(&mut self, focal_length: Fixed, near: Fixed, far: Fixed) -> Result<(), Error> {
        if !(Fixed::ONE..=Fixed::int(8192)).contains(&focal_length) || near.0 < 256 || far <= near {
            return Err(Error::Lens);
        }
        (self.focal_length, self.near, self.far) =
            (focal_length.0 >> (16 - SUBPIXEL_BITS), near.0, far.0.min(FARTHEST));
        Ok(())
    }

    /// Without `MAY_CLIP`, the point must be of a box that is [`Sight::Unclipped`].
    #[inline(always)]
    pub fn project<const MAY_CLIP: bool>(&self, point: Vec3) -> Projected {
        let distance = if MAY_CLIP { (-point.z).0 } else { -point.z.0 };
        if MAY_CLIP && distance < self.near {
            return Projected { outside: outside::NEAR, ..Projected::default() };
        }
        let (inverse, bits) = reciprocal(distance);
        let scale = i64::from(product(self.focal_length, inverse, 3));
        let [x, y] = [point.x, point.y].map(|part| (((i64::from(part.0) * scale) >> (bits + 11)) + 1) >> 1);
        let limit = i64::from(GUARD + 64);
        let beyond_guard = MAY_CLIP && x.abs().max(y.abs()) > limit;
        let held = |offset: i64| if MAY_CLIP { offset.clamp(-limit, limit) } else { offset } as i32;
        let (x, y) = (self.centre[0] + held(x), self.centre[1] - held(y));
        let flag = |holds: bool, flag: u8| if holds { flag } else { 0 };
        let nearness = ((i64::from(self.near) * i64::from(inverse)) << 15 >> bits) as i32;
        Projected {
            x: x as i16,
            y: y as i16,
            nearness: nearness.clamp(LEAST_NEARNESS, MOST_NEARNESS),
            distance,
            outside: flag(x < 0, outside::LEFT)
                | flag(x > self.window[0], outside::RIGHT)
                | flag(y < self.window[1], outside::ABOVE)
                | flag(y > self.window[2], outside::BELOW)
                | flag(MAY_CLIP && distance > self.far, outside::FAR)
                | flag(beyond_guard, outside::GUARD),
        }
    }

    pub fn sight(&self, bounds: &Bounds, matrix: &Matrix) -> Sight {
        let sizes = |axis: Vec3| axis.map(Fixed::abs);
        let spread = Matrix { x: sizes(matrix.x), y: sizes(matrix.y), z: sizes(matrix.z), ..*matrix };
        let wide = |vector: Vec3| vector.to_array().map(|part| i64::from(part.0));
        let [x, y, z] = wide(matrix.transform(bounds.centre()));
        let rounding = Vec3::splat(Fixed(2));
        let [reach_x, reach_y, reach_z] =
            wide(spread.transform_direction(bounds.reach() + rounding) + rounding);
        if (x.abs() + reach_x).max(y.abs() + reach_y).max(z.abs() + reach_z) >= i32::MAX.into() {
            // Vertices may saturate, and then leave the box.
            return Sight::Partial;
        }
        // Whether the whole box lies past the plane through the eye and a line `edge` subpixels from the centre.
        let past = |place: i64, reach: i64, edge: i32| {
            let edge = i64::from(edge + (1 << SUBPIXEL_BITS));
            (place - reach) * i64::from(self.focal_length) > edge * -z + edge.abs() * reach_z
        };
        let hidden = reach_z - z < self.near.into()
            || -z - reach_z > self.far.into()
            || past(x, reach_x, self.centre[0])
            || past(-x, reach_x, self.centre[0])
            || past(y, reach_y, self.centre[1] - self.window[1])
            || past(-y, reach_y, self.window[2] - self.centre[1]);
        let (nearest, aside) = (-z - reach_z, (x.abs() + reach_x).max(y.abs() + reach_y));
        let unclipped = nearest >= self.near.into()
            && reach_z - z < self.far.into()
            && aside * i64::from(self.focal_length) < nearest * i64::from(GUARD);
        match (hidden, unclipped) {
            (true, _) => Sight::Hidden,
            (_, true) => Sight::Unclipped,
            _ => Sight::Partial,
        }
    }
}

/// Linear fog to black. It counts half distances along -z, so that no sum overflows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fog {
    start: i32,
    thickness: i32,
    /// How far the thickness shifts left to fill 31 bits.
    shift: u32,
    /// 2^48 over the shifted thickness, rounded up.
    density: i32,
}

impl Fog {
    pub const NONE: Self = Self { start: i32::MAX, thickness: 0, shift: 0, density: 0 };

    pub fn new(start: Fixed, thickness: Fixed) -> Result<Self, Error> {
        if start.0 > 0 || thickness.0 <= 0 {
            return Err(Error::Fog);
        }
        let thickness = (thickness.0 / 2).max(1);
        let shift = thickness.leading_zeros() - 1;
        let density = (1_u64 << 48).div_ceil((thickness as u64) << shift) as i32;
        Ok(Self { start: (-start).0 / 2, thickness, shift, density })
    }

    #[inline(always)]
    pub fn reaches(&self, distance: i32) -> bool {
        distance / 2 > self.start
    }

    /// What is left of `light` at twice `half_distance`.
    #[inline(always)]
    pub fn dim<L: Lanes>(&self, light: L, half_distance: L) -> L {
        let clear = light
            .filled(self.start + self.thickness)
            .minus(half_distance)
            .at_least(0)
            .at_most(self.thickness);
        light.product(clear.left(self.shift).product(light.filled(self.density), 32), 16)
    }

    /// Whether the fog changes too much between two distances to be worked out at the corners alone.
    #[inline(always)]
    pub fn varies(&self, nearest: i32, farthest: i32) -> bool {
        nearest / 2 - self.start < self.thickness && farthest - nearest > self.thickness / 4
    }
}
