//! Cuts a triangle to the near and far planes and to the guard around the screen.

use crate::lens::{GUARD, Lens};
use crate::triangle::{Corner, Surface};
use crate::{Fixed, Vec3};

/// A point in the viewer's space, then its u, v and light.
pub(crate) type Unclipped = [i32; 6];

const PLANES: usize = 6;
/// Each plane can add one corner.
const MOST_CORNERS: usize = 3 + PLANES;

pub(crate) fn unclipped(position: Vec3, surface: Surface) -> Unclipped {
    [position.x.0, position.y.0, position.z.0, surface.u, surface.v, surface.light]
}

/// Calls `emit` for each triangle of what is left.
#[inline(never)]
pub(crate) fn clip(lens: &Lens, triangle: [Unclipped; 3], emit: &mut dyn FnMut([&Corner; 3])) {
    let mut polygon = [[0; 6]; MOST_CORNERS];
    polygon[..3].copy_from_slice(&triangle);
    let mut count = 3;
    for plane in 0..PLANES {
        if polygon[..count].iter().all(|point| clearance(lens, plane, point) >= 0) {
            continue;
        }
        let (before, corners) = (polygon, count);
        count = 0;
        for (index, point) in before[..corners].iter().enumerate() {
            let next = &before[(index + 1) % corners];
            let (here, there) = (clearance(lens, plane, point), clearance(lens, plane, next));
            // Always from the inside out, so that both faces on an edge get the same point.
            let crossing = match (here >= 0, there >= 0) {
                (true, false) => Some(between(point, next, here, there)),
                (false, true) => Some(between(next, point, there, here)),
                _ => None,
            };
            for kept in (here >= 0).then_some(*point).into_iter().chain(crossing) {
                if count < MOST_CORNERS {
                    polygon[count] = kept;
                    count += 1;
                }
            }
        }
    }
    let mut corners = polygon[..count].iter().map(|&[x, y, z, u, v, light]| {
        let position = Vec3::new(Fixed(x), Fixed(y), Fixed(z.min(-lens.near)));
        Corner::new(&lens.project::<true>(position), Surface { u, v, light })
    });
    if let (Some(first), Some(mut last)) = (corners.next(), corners.next()) {
        for corner in corners {
            emit([&first, &last, &corner]);
            last = corner;
        }
    }
}

/// Below zero outside the plane.
fn clearance(lens: &Lens, plane: usize, point: &Unclipped) -> i64 {
    let distance = -i64::from(point[2]);
    let aside = i64::from(point[plane / 4]) * i64::from(lens.focal_length);
    match plane {
        0 => distance - i64::from(lens.near),
        1 => i64::from(lens.far) - distance,
        2 | 4 => distance * i64::from(GUARD) - aside,
        _ => distance * i64::from(GUARD) + aside,
    }
}

fn between(inside: &Unclipped, outside: &Unclipped, above: i64, below: i64) -> Unclipped {
    let excess = (above - below).ilog2().saturating_sub(31);
    let share = (above >> excess << 30) / ((above - below) >> excess);
    core::array::from_fn(|part| {
        let (from, to) = (i64::from(inside[part]), i64::from(outside[part]));
        (from + (((to - from) * share + (1 << 29)) >> 30)) as i32
    })
}
