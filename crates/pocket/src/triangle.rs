//! Finds the pixels of a triangle, and the values at each.
//!
//! Every value is a function of the pixel alone, never of the row where drawing began, so bands join exactly.

use crate::fixed::{product, reciprocal};
use crate::lens::{Fog, LEAST_NEARNESS, Projected, SUBPIXEL_BITS};
use crate::span::{FULL_LEVEL, LIGHT_BITS, Paint, UV_BITS, Values};
use crate::{Mesh, TexCoord};

const HALF_PIXEL: i32 = 1 << (SUBPIXEL_BITS - 1);
/// Added to light, so that dropping its fraction rounds it.
const HALF_LEVEL: i32 = 1 << (LIGHT_BITS - 1);
/// The longest run between two perspective divisions is 2^this pixels.
const LONGEST_RUN_BITS: u32 = 6;

/// The part of the screen that is being drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub width: i32,
    pub top: i32,
    pub bottom: i32,
    /// The near plane's distance.
    pub near: i32,
}

#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub u: i32,
    pub v: i32,
    pub light: i32,
}

impl Surface {
    #[inline]
    pub fn of(mesh: &Mesh, vertex: usize) -> Self {
        let limit = TexCoord::LIMIT << 16;
        let [u, v] = mesh.tex_coords[vertex].uv().map(|part| part.0.clamp(-limit, limit) << (UV_BITS - 16));
        Self { u, v, light: i32::from(mesh.intensity(vertex)) * ((FULL_LEVEL << LIGHT_BITS) / 255) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub x: i32,
    pub y: i32,
    distance: i32,
    values: Values,
}

impl Corner {
    #[inline]
    pub fn new(point: &Projected, Surface { u, v, light }: Surface) -> Self {
        let values = Values { u, v, light, nearness: point.nearness };
        Self { x: point.x.into(), y: point.y.into(), distance: point.distance, values }
    }
}

/// Twice the area. It is negative for a face that looks anticlockwise, since y grows downwards.
#[inline]
pub(crate) fn area([a, b, c]: [(i32, i32); 3]) -> i32 {
    (b.0 - a.0) * (c.1 - a.1) - (c.0 - a.0) * (b.1 - a.1)
}

/// The first row or column whose centre is at or past a subpixel position.
#[inline]
fn first_pixel(position: i32) -> i32 {
    (position + HALF_PIXEL - 1) >> SUBPIXEL_BITS
}

#[inline(always)]
pub(crate) fn fill<P: Paint>(brush: &mut P, screen: &Screen, fog: &Fog, [a, b, c]: [&Corner; 3]) {
    let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
    let (b, c) = if b.y <= c.y { (b, c) } else { (c, b) };
    let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
    let corners = [a, b, c];
    let area = area([(a.x, a.y), (b.x, b.y), (c.x, c.y)]);
    let (top, bottom) = (first_pixel(a.y).max(screen.top), first_pixel(c.y).min(screen.bottom));
    if top >= bottom || area == 0 {
        return;
    }
    let mut rows = Rows::new(corners, area, top, bottom);
    let (nearest, farthest) = extremes([a.distance, b.distance, c.distance]);
    let (left, right) = extremes([a.x, b.x, c.x]);
    let size = (right - left).max(c.y - a.y) >> SUBPIXEL_BITS;
    // Without perspective a texel lands at most `size * (farthest - nearest) / (4 * nearest)` pixels astray.
    let flat = i64::from(size) * i64::from(farthest - nearest) <= 2 * i64::from(nearest);
    if flat && !fog.varies(nearest, farthest) {
        let lit = |corner: &Corner| Values {
            light: fog.dim(corner.values.light, corner.distance) + HALF_LEVEL,
            ..corner.values
        };
        let mut plane = Plane::new(corners, [lit(a), lit(b), lit(c)], area, top);
        let step = brush.step(plane.right);
        while let Some((at, x, count)) = rows.next(screen) {
            if count > 0 {
                brush.paint(at, count as usize, plane.at(x), &step);
            }
            plane.next_row();
        }
    } else {
        let (perspective, divided) = Perspective::new(corners, screen.near);
        let mut plane = Plane::new(corners, divided, area, top);
        let longest = if fog.varies(nearest, farthest) { LONGEST_RUN_BITS - 1 } else { LONGEST_RUN_BITS };
        while let Some((at, x, count)) = rows.next(screen) {
            if count > 0 {
                perspective.paint_row(brush, fog, (at, count), (plane.at(x), plane.right), longest);
            }
            plane.next_row();
        }
    }
}

#[inline(always)]
fn extremes([a, b, c]: [i32; 3]) -> (i32, i32) {
    (a.min(b).min(c), a.max(b).max(c))
}

/// An edge's column in 16.16. Both faces on an edge walk it downwards, so they agree on every pixel.
#[derive(Clone, Copy)]
struct Edge {
    x: i32,
    slope: i32,
}

impl Edge {
    #[inline(always)]
    fn new(from: &Corner, to: &Corner, row: i32) -> Self {
        let slope = ((to.x - from.x) << 16) / (to.y - from.y).max(1);
        let run = product(slope, (row << SUBPIXEL_BITS) + HALF_PIXEL - from.y, SUBPIXEL_BITS);
        Self { x: ((from.x << (16 - SUBPIXEL_BITS)) + 0x7fff).wrapping_add(run), slope }
    }

    #[inline(always)]
    fn next(&mut self) -> i32 {
        let column = self.x >> 16;
        self.x = self.x.wrapping_add(self.slope);
        column
    }
}

struct Rows {
    long: Edge,
    upper: Edge,
    lower: Edge,
    long_is_left: bool,
    row: i32,
    middle: i32,
    bottom: i32,
}

impl Rows {
    #[inline(always)]
    fn new([a, b, c]: [&Corner; 3], area: i32, row: i32, bottom: i32) -> Self {
        let (long, upper, lower) = (Edge::new(a, c, row), Edge::new(a, b, row), Edge::new(b, c, row));
        Self { long, upper, lower, long_is_left: area > 0, row, middle: first_pixel(b.y), bottom }
    }

    /// The next row's first index in the band, first column and number of pixels, which may be below 1.
    #[inline(always)]
    fn next(&mut self, screen: &Screen) -> Option<(usize, i32, i32)> {
        if self.row >= self.bottom {
            return None;
        }
        let (long, upper, lower) = (self.long.next(), self.upper.next(), self.lower.next());
        let short = if self.row < self.middle { upper } else { lower };
        let (left, right) = if self.long_is_left { (long, short) } else { (short, long) };
        let (left, right) = (left.max(0), right.min(screen.width));
        let at = (self.row - screen.top) * screen.width + left;
        self.row += 1;
        Some((at as usize, left, right - left))
    }
}

/// Values that change evenly across the screen. Outside the triangle they may wrap, which does no harm.
struct Plane {
    /// At column 0 of the current row.
    start: Values,
    right: Values,
    down: Values,
}

impl Plane {
    #[inline(always)]
    fn new([a, b, c]: [&Corner; 3], [at_a, at_b, at_c]: [Values; 3], area: i32, row: i32) -> Self {
        let (inverse, bits) = reciprocal(area.abs());
        let (inverse, shift) = (inverse * area.signum(), bits + 15 - SUBPIXEL_BITS);
        let (to_b, to_c) = (at_b.zip(at_a, i32::wrapping_sub), at_c.zip(at_a, i32::wrapping_sub));
        // A sliver's slope may be too steep for 32 bits, but the wrapped sums inside it still come out right.
        let slope = |for_b: i32, for_c: i32| {
            let (for_b, for_c) = (i64::from(for_b * inverse), i64::from(for_c * inverse));
            to_b.zip(to_c, |b, c| ((i64::from(b) * for_b + i64::from(c) * for_c) >> shift) as i32)
        };
        let (right, down) = (slope(c.y - a.y, a.y - b.y), slope(a.x - c.x, b.x - a.x));
        // From the first corner to the centre of a pixel beside it.
        let (column, first_row) = (first_pixel(a.x), first_pixel(a.y));
        let x = (column << SUBPIXEL_BITS) + HALF_PIXEL - a.x;
        let y = (first_row << SUBPIXEL_BITS) + HALF_PIXEL - a.y;
        let weigh = |share: i32| i64::from(share) * i64::from(inverse);
        let for_b = weigh(x * (c.y - a.y) + y * (a.x - c.x)) >> 5;
        let for_c = weigh(x * (a.y - b.y) + y * (b.x - a.x)) >> 5;
        let offset =
            to_b.zip(to_c, |b, c| ((i64::from(b) * for_b + i64::from(c) * for_c) >> (shift - 1)) as i32);
        let start = at_a.advanced(offset, 1).advanced(right, -column).advanced(down, row - first_row);
        Self { start, right, down }
    }

    #[inline(always)]
    fn at(&self, column: i32) -> Values {
        self.start.advanced(self.right, column)
    }

    #[inline(always)]
    fn next_row(&mut self) {
        self.start = self.start.advanced(self.down, 1);
    }
}

/// Recovers true values from those that were multiplied by nearness, which alone change evenly on the screen.
struct Perspective {
    /// The nearest corner's values. The others are kept as differences, so errors are least where they show most.
    origin: Values,
    /// How far the differences in u and v, and nearness, were shifted left to fill their bits.
    uv_shift: u32,
    nearness_shift: u32,
    /// The distance at which shifted nearness is 2^30.
    unit_distance: i32,
}

const LIGHT_SHIFT: u32 = 7;

/// 2^16 / n, for the last run of a row.
const SHARES: [i32; (1 << LONGEST_RUN_BITS) + 1] = {
    let mut shares = [0; (1 << LONGEST_RUN_BITS) + 1];
    let mut n = 1;
    while n < shares.len() {
        shares[n] = (1 << 16) / n as i32;
        n += 1;
    }
    shares
};

impl Perspective {
    #[inline(always)]
    fn new([a, b, c]: [&Corner; 3], near: i32) -> (Self, [Values; 3]) {
        let nearer = |a: Values, b: Values| if a.nearness >= b.nearness { a } else { b };
        let origin = nearer(nearer(a.values, b.values), c.values);
        let spread =
            |corner: &Corner| (corner.values.u - origin.u).abs() | (corner.values.v - origin.v).abs();
        let uv_shift = (spread(a) | spread(b) | spread(c) | 1).leading_zeros().saturating_sub(3);
        let nearness_shift = origin.nearness.leading_zeros() - 2;
        let divide = |corner: &Corner| {
            let nearness = corner.values.nearness << nearness_shift;
            Values {
                u: product((corner.values.u - origin.u) << uv_shift, nearness, 30),
                v: product((corner.values.v - origin.v) << uv_shift, nearness, 30),
                light: product((corner.values.light - origin.light) << LIGHT_SHIFT, nearness, 30),
                nearness,
            }
        };
        let unit_distance = near.saturating_mul(1 << nearness_shift);
        (Self { origin, uv_shift, nearness_shift, unit_distance }, [divide(a), divide(b), divide(c)])
    }

    #[inline(always)]
    fn recover(&self, divided: Values, fog: &Fog) -> Values {
        let (inverse, bits) = reciprocal(divided.nearness.clamp(LEAST_NEARNESS, (1 << 30) - 1));
        let depth = inverse << (30 - bits);
        let light = self.origin.light + (product(divided.light, depth, 15) >> LIGHT_SHIFT);
        let distance = ((i64::from(self.unit_distance) * i64::from(depth)) >> 15).min(i32::MAX.into()) as i32;
        Values {
            u: self.origin.u.wrapping_add(product(divided.u, depth, 15) >> self.uv_shift),
            v: self.origin.v.wrapping_add(product(divided.v, depth, 15) >> self.uv_shift),
            light: fog.dim(light, distance) + HALF_LEVEL,
            nearness: divided.nearness >> self.nearness_shift,
        }
    }

    /// Divides at the ends of runs, which are as long as they can be with no texel half a pixel astray.
    #[inline(always)]
    fn paint_row<P: Paint>(
        &self,
        brush: &mut P,
        fog: &Fog,
        (mut at, mut count): (usize, i32),
        (mut divided, right): (Values, Values),
        longest: u32,
    ) {
        let least = divided.nearness.min(divided.advanced(right, count - 1).nearness);
        let steepness = right.nearness.unsigned_abs().leading_zeros().saturating_sub(least.leading_zeros());
        let run = 1 << (steepness / 2).clamp(2, longest);
        let mut first = self.recover(divided, fog);
        while count > 0 {
            // The last run ends on its own last pixel, because the next one is outside the triangle.
            let (pixels, steps) = if count > run { (run, run) } else { (count, count - 1) };
            divided = divided.advanced(right, steps);
            let (last, share) = (self.recover(divided, fog), SHARES[steps as usize]);
            let step = last.zip(first, |last, first| product(last.wrapping_sub(first), share, 16));
            let step = brush.step(Values { nearness: right.nearness >> self.nearness_shift, ..step });
            brush.paint(at, pixels as usize, first, &step);
            (first, at, count) = (last, at + pixels as usize, count - pixels);
        }
    }
}
