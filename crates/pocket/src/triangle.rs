//! Finds the pixels of a triangle, and the values at each.
//!
//! Every value is a function of the pixel alone, never of the row where drawing began, so bands join exactly.

use crate::fixed::{product, reciprocal};
use crate::lanes::Lanes;
use crate::lens::{Fog, Projected, SUBPIXEL_BITS};
use crate::perspective::Perspective;
use crate::span::{FULL_LEVEL, HALF_LEVEL, LIGHT_BITS, Paint, Runs, UV_BITS, Values};
use crate::{Mesh, TexCoord};

const HALF_PIXEL: i32 = 1 << (SUBPIXEL_BITS - 1);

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
pub(crate) fn fill<L: Lanes>(
    brush: &mut impl Paint<Lanes = L>,
    screen: &Screen,
    fog: &Fog,
    [a, b, c]: [&Corner; 3],
) {
    let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
    let (b, c) = if b.y <= c.y { (b, c) } else { (c, b) };
    let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
    let corners = [a, b, c];
    let area = area([(a.x, a.y), (b.x, b.y), (c.x, c.y)]);
    let (top, bottom) = (first_pixel(a.y).max(screen.top), first_pixel(c.y).min(screen.bottom));
    if top >= bottom || area == 0 {
        return;
    }
    let outline = Outline::new(corners, area, top, bottom);
    let (nearest, farthest) = extremes([a.distance, b.distance, c.distance]);
    let (left, right) = extremes([a.x, b.x, c.x]);
    let size = (right - left).max(c.y - a.y) >> SUBPIXEL_BITS;
    // Without perspective a texel lands at most `size * (farthest - nearest) / (4 * nearest)` pixels astray.
    let flat = i64::from(size) * i64::from(farthest - nearest) <= 2 * i64::from(nearest);
    let fog = fog.reaches(farthest).then_some(fog);
    let fog_varies = fog.is_some_and(|fog| fog.varies(nearest, farthest));
    let (mut row, indices) = (top, brush.indices());
    if flat && !fog_varies {
        let lit = |corner: &Corner| {
            let light = corner.values.light;
            Values {
                light: fog.map_or(light, |fog| fog.dim(light, corner.distance / 2)) + HALF_LEVEL,
                ..corner.values
            }
        };
        let plane = Plane::new(corners, [lit(a), lit(b), lit(c)], area, top);
        while row < bottom {
            brush.paint::<true>(outline.runs(screen, &plane, indices.plus(indices.filled(row))));
            row += L::COUNT;
        }
    } else {
        let (perspective, divided) = Perspective::new([a.values, b.values, c.values], screen.near);
        let plane = Plane::new(corners, divided, area, top);
        let least = divided[0].nearness.min(divided[1].nearness).min(divided[2].nearness);
        let run = Perspective::longest_run(least, plane.right.nearness, fog_varies);
        while row < bottom {
            perspective.paint(
                brush,
                fog,
                run,
                outline.runs(screen, &plane, indices.plus(indices.filled(row))),
            );
            row += L::COUNT;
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
    fn column<L: Lanes>(&self, rows_down: L) -> L {
        rows_down.filled(self.x).plus(rows_down.filled(self.slope).times(rows_down)).right(16)
    }
}

/// The three edges, from the first row that is drawn.
struct Outline {
    long: Edge,
    upper: Edge,
    lower: Edge,
    long_is_left: bool,
    top: i32,
    middle: i32,
    bottom: i32,
}

impl Outline {
    #[inline(always)]
    fn new([a, b, c]: [&Corner; 3], area: i32, top: i32, bottom: i32) -> Self {
        let (long, upper, lower) = (Edge::new(a, c, top), Edge::new(a, b, top), Edge::new(b, c, top));
        Self { long, upper, lower, long_is_left: area > 0, top, middle: first_pixel(b.y), bottom }
    }

    /// The pixels of the row in each lane. None lies outside the screen.
    #[inline(always)]
    fn runs<L: Lanes>(&self, screen: &Screen, plane: &Plane, row: L) -> Runs<L> {
        let down = row.minus(row.filled(self.top));
        let long = self.long.column(down);
        let short =
            row.filled(self.middle).minus(row).if_positive(self.upper.column(down), self.lower.column(down));
        let side = row.filled(self.long_is_left.into());
        let left = side.if_positive(long, short).at_least(0);
        let right = side.if_positive(short, long).at_most(screen.width);
        Runs {
            at: row.minus(row.filled(screen.top)).times(row.filled(screen.width)).plus(left),
            count: row.filled(self.bottom).minus(row).if_positive(right.minus(left), row.filled(0)),
            first: plane
                .start
                .spread(row)
                .advanced(plane.down.spread(row), down)
                .advanced(plane.right.spread(row), left),
            step: plane.right.spread(row),
        }
    }
}

/// Values that change evenly across the screen. Outside the triangle they may wrap, which does no harm.
struct Plane {
    /// At column 0 of the first row that is drawn.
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
}
