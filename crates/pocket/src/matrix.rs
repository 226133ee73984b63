//! Affine matrices, and the stack that builds hierarchies from them.

use core::ops::{Deref, DerefMut, Mul};

use crate::{Angle, Error, Fixed, Vec3};

/// Where the three axes point, and where the origin lies.
///
/// As in OpenGL, the change that is asked for last is the first that a vertex undergoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Matrix {
    pub x: Vec3,
    pub y: Vec3,
    pub z: Vec3,
    pub origin: Vec3,
}

impl Default for Matrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Matrix {
    pub const IDENTITY: Self =
        Self { x: Vec3::int(1, 0, 0), y: Vec3::int(0, 1, 0), z: Vec3::int(0, 0, 1), origin: Vec3::ZERO };

    /// Each coordinate is rounded once, to the nearest step.
    pub fn transform(&self, point: Vec3) -> Vec3 {
        let row = |start, x, y, z| Fixed::sum_of_products(start, [(x, point.x), (y, point.y), (z, point.z)]);
        Vec3::new(
            row(self.origin.x, self.x.x, self.y.x, self.z.x),
            row(self.origin.y, self.x.y, self.y.y, self.z.y),
            row(self.origin.z, self.x.z, self.y.z, self.z.z),
        )
    }

    /// The same, and faster, for a result that is known to be in range.
    #[inline(always)]
    pub(crate) fn transform_in_range(&self, point: Vec3) -> Vec3 {
        let times = |a: Fixed, b: Fixed| i64::from(a.0) * i64::from(b.0);
        let row = |start: Fixed, x, y, z| {
            let sum = (times(x, point.x) + (1 << 15))
                .wrapping_add(times(y, point.y))
                .wrapping_add(times(z, point.z));
            Fixed(start.0.wrapping_add((sum >> 16) as i32))
        };
        Vec3::new(
            row(self.origin.x, self.x.x, self.y.x, self.z.x),
            row(self.origin.y, self.x.y, self.y.y, self.z.y),
            row(self.origin.z, self.x.z, self.y.z, self.z.z),
        )
    }

    /// Like [`transform`](Self::transform), but the origin plays no part.
    pub fn transform_direction(&self, direction: Vec3) -> Vec3 {
        Self { origin: Vec3::ZERO, ..*self }.transform(direction)
    }

    pub fn translate(&mut self, by: Vec3) -> &mut Self {
        self.origin = self.transform(by);
        self
    }

    /// A mirroring scale turns faces inside out, as in OpenGL.
    pub fn scale(&mut self, by: Vec3) -> &mut Self {
        (self.x, self.y, self.z) = (self.x * by.x, self.y * by.y, self.z * by.z);
        self
    }

    /// Anticlockwise, seen from +x.
    pub fn rotate_x(&mut self, angle: Angle) -> &mut Self {
        (self.y, self.z) = turn(self.y, self.z, angle);
        self
    }

    pub fn rotate_y(&mut self, angle: Angle) -> &mut Self {
        (self.z, self.x) = turn(self.z, self.x, angle);
        self
    }

    pub fn rotate_z(&mut self, angle: Angle) -> &mut Self {
        (self.x, self.y) = turn(self.x, self.y, angle);
        self
    }

    pub fn multiply(&mut self, inner: &Self) -> &mut Self {
        *self = *self * *inner;
        self
    }
}

fn turn(from: Vec3, towards: Vec3, angle: Angle) -> (Vec3, Vec3) {
    let (sin, cos) = (angle.sin(), angle.cos());
    (from * cos + towards * sin, towards * cos - from * sin)
}

impl Mul for Matrix {
    type Output = Self;
    fn mul(self, inner: Self) -> Self {
        let [x, y, z] = [inner.x, inner.y, inner.z].map(|axis| self.transform_direction(axis));
        Self { x, y, z, origin: self.transform(inner.origin) }
    }
}

/// The current matrix, whose methods it offers, and those saved by [`push`](Self::push).
#[derive(Clone, Debug, Default)]
pub struct MatrixStack {
    current: Matrix,
    saved: [Matrix; Self::DEPTH],
    depth: usize,
}

impl MatrixStack {
    pub const DEPTH: usize = 16;

    pub fn push(&mut self) -> Result<(), Error> {
        *self.saved.get_mut(self.depth).ok_or(Error::StackOverflow)? = self.current;
        self.depth += 1;
        Ok(())
    }

    pub fn pop(&mut self) -> Result<(), Error> {
        self.depth = self.depth.checked_sub(1).ok_or(Error::StackUnderflow)?;
        self.current = self.saved[self.depth];
        Ok(())
    }

    /// Empties the stack and loads the identity.
    pub fn reset(&mut self) -> &mut Self {
        (self.current, self.depth) = (Matrix::IDENTITY, 0);
        self
    }
}

impl Deref for MatrixStack {
    type Target = Matrix;
    fn deref(&self) -> &Matrix {
        &self.current
    }
}

impl DerefMut for MatrixStack {
    fn deref_mut(&mut self) -> &mut Matrix {
        &mut self.current
    }
}
