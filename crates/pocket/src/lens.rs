//! From the viewer's space to the screen, and the fog on the way.

use crate::fixed::{product, reciprocal};
use crate::{Bounds, Error, Fixed, Matrix, Vec3};

/// Screen positions count sixteenths of a pixel.
pub(crate) const SUBPIXEL_BITS: u32 = 4;
/// Only triangles that reach this far from the screen's centre are cut at the sides; the others are trimmed
/// row by row. Across twice this, a slope still fits 16.16.
pub(crate) const GUARD: i32 = 1000 << SUBPIXEL_BITS;
/// Nearness is `near / distance` in 2.30, kept within these.
pub(crate) const LEAST_NEARNESS: i32 = 1 << 15;
pub(crate) const MOST_NEARNESS: i32 = (1 << 30) - 1;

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
        (self.focal_length, self.near, self.far) = (focal_length.0 >> (16 - SUBPIXEL_BITS), near.0, far.0);
        Ok(())
    }

    #[inline]
    pub fn project(&self, point: Vec3) -> Projected {
        let distance = (-point.z).0;
        if distance < self.near {
            return Projected { outside: outside::NEAR, ..Projected::default() };
        }
        let (inverse, bits) = reciprocal(distance);
        let scale = i64::from(product(self.focal_length, inverse, 3));
        let [x, y] = [point.x, point.y].map(|part| (((i64::from(part.0) * scale) >> (bits + 11)) + 1) >> 1);
        let limit = i64::from(GUARD + 64);
        let beyond_guard = x.abs().max(y.abs()) > limit;
        let x = self.centre[0] + x.clamp(-limit, limit) as i32;
        let y = self.centre[1] - y.clamp(-limit, limit) as i32;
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
                | flag(distance > self.far, outside::FAR)
                | flag(beyond_guard, outside::GUARD),
        }
    }

    /// False only if nothing inside the box can touch the band.
    pub fn may_see(&self, bounds: &Bounds, matrix: &Matrix) -> bool {
        let sizes = |axis: Vec3| axis.map(Fixed::abs);
        let spread = Matrix { x: sizes(matrix.x), y: sizes(matrix.y), z: sizes(matrix.z), ..*matrix };
        let wide = |vector: Vec3| vector.to_array().map(|part| i64::from(part.0));
        let [x, y, z] = wide(matrix.transform(bounds.centre()));
        let rounding = Vec3::splat(Fixed(2));
        let [reach_x, reach_y, reach_z] =
            wide(spread.transform_direction(bounds.reach() + rounding) + rounding);
        // Whether the whole box lies past the plane through the eye and a line `edge` subpixels from the centre.
        let past = |place: i64, reach: i64, edge: i32| {
            let edge = i64::from(edge + (1 << SUBPIXEL_BITS));
            (place - reach) * i64::from(self.focal_length) > edge * -z + edge.abs() * reach_z
        };
        !(reach_z - z < self.near.into()
            || -z - reach_z > self.far.into()
            || past(x, reach_x, self.centre[0])
            || past(-x, reach_x, self.centre[0])
            || past(y, reach_y, self.centre[1] - self.window[1])
            || past(-y, reach_y, self.window[2] - self.centre[1]))
    }
}

/// Linear fog to black, by distance along -z.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fog {
    start: i32,
    thickness: i32,
    /// 2^48 / thickness.
    density: i64,
}

impl Fog {
    pub const NONE: Self = Self { start: i32::MAX, thickness: 1 << 16, density: 1 << 32 };

    pub fn new(start: Fixed, thickness: Fixed) -> Result<Self, Error> {
        if start.0 > 0 || thickness.0 <= 0 {
            return Err(Error::Fog);
        }
        Ok(Self { start: (-start).0, thickness: thickness.0, density: (1 << 48) / i64::from(thickness.0) })
    }

    /// What is left of `light` at `distance`.
    #[inline]
    pub fn dim(&self, light: i32, distance: i32) -> i32 {
        if distance <= self.start {
            return light;
        }
        let clear = (self.thickness - (distance - self.start)).max(0);
        product(light, ((i64::from(clear) * self.density) >> 32) as i32, 16)
    }

    /// Whether the fog changes too much between two distances to be worked out at the corners alone.
    #[inline]
    pub fn varies(&self, nearest: i32, farthest: i32) -> bool {
        farthest > self.start
            && nearest - self.start < self.thickness
            && farthest - nearest > self.thickness / 8
    }
}
