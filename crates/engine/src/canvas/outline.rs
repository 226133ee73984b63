//! Which pixels make up a line, a circle or an ellipse.

use std::sync::LazyLock;

type Point = (i32, i32);

/// The points of a line but its last or, if it is steep, its lowest: so the original draws it. Those that are off a
/// canvas of this size along the line's longer axis are left out.
pub fn line(from: Point, to: Point, width: u32, height: u32) -> impl ExactSizeIterator<Item = Point> {
    let steep = from.1.abs_diff(to.1) > from.0.abs_diff(to.0);
    let along_and_across =
        |(x, y): Point| if steep { (i64::from(y), i64::from(x)) } else { (x.into(), y.into()) };
    let ((start, offset), (end, end_offset)) = (along_and_across(from), along_and_across(to));
    let covered = if start <= end || steep { start.min(end)..start.max(end) } else { end + 1..start + 1 };
    let limit = i64::from(if steep { height } else { width });
    let (first, last) = (covered.start.clamp(0, limit), covered.end.clamp(0, limit));

    // The distance across is in 32.32 fixed point. The bias outweighs the slope's rounding, and settles exact halves.
    let (rise, run) =
        (i128::from(end_offset - offset) << 32, i128::from(if start == end { 1 } else { end - start }));
    let slope = (rise / run) as i64;
    let bias = (1 << 31) + if slope > 0 && !steep { 1 << 15 } else { -1 << 15 };
    let at_first = ((i128::from(offset) << 32) + rise * i128::from(first - start) / run + bias) as i64;
    (0..(last - first) as i32).map(move |step| {
        let (along, across) =
            (first as i32 + step, (at_first.wrapping_add(slope * i64::from(step)) >> 32) as i32);
        if steep { (across, along) } else { (along, across) }
    })
}

/// An eighth of a midpoint circle about the origin. The original's steps lack the usual +3 and +5, which squares it.
pub fn circle_eighth(radius: i32) -> impl Iterator<Item = Point> {
    let next = |&(x, y, error): &(i32, i32, i32)| {
        (y > x)
            .then(|| if error < 0 { (x + 1, y, error + 2 * x) } else { (x + 1, y - 1, error + 2 * (x - y)) })
    };
    std::iter::successors(Some((0, radius, 1 - radius)), next).map(|(x, y, _)| (x, y))
}

/// A little over a quarter of an ellipse about the origin: a walk, pixel by pixel, towards points at rising angles.
pub fn ellipse_quarter((radius_x, radius_y): Point) -> impl Iterator<Item = Point> {
    static DIRECTIONS: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
        let angles = std::iter::successors(Some(0f32), |angle| Some((f64::from(*angle) + 0.001) as f32));
        angles.take_while(|angle| *angle < 2.0).map(|angle| f64::from(angle).sin_cos()).collect()
    });
    let reach = |share: f64, radius: i32| (share * f64::from(radius)) as f32 as i32;
    let goal_of = move |&(sin, cos): &(f64, f64)| (reach(sin, radius_x), reach(cos, radius_y));
    // On a small ellipse, long runs of angles give one pixel. They are passed in strides, but for the one that holds
    // the quarter turn, within which a pixel can be left and met again.
    const QUARTER_TURN: usize = 1571;
    let stride = (256 / radius_x.unsigned_abs().max(radius_y.unsigned_abs()).max(1)).max(1) as usize;
    let (mut at, mut goal, mut angle) = ((0, radius_y), (0, radius_y), 0);
    std::iter::from_fn(move || {
        if at == goal {
            let directions = &DIRECTIONS[..];
            while stride > 1
                && !(angle..=angle + stride).contains(&QUARTER_TURN)
                && directions.get(angle + stride).map(goal_of) == Some(at)
            {
                angle += stride;
            }
            angle += directions[angle..].iter().position(|direction| goal_of(direction) != at)?;
            goal = goal_of(&directions[angle]);
        }
        at = (at.0 + (goal.0 - at.0).signum(), at.1 + (goal.1 - at.1).signum());
        Some(at)
    })
}

/// Each point in all four quarters about `centre`.
pub fn mirrored(centre: Point, points: impl Iterator<Item = Point>) -> impl Iterator<Item = Point> {
    points
        .flat_map(|(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)])
        .map(move |(x, y)| (centre.0.saturating_add(x), centre.1.saturating_add(y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(from: Point, to: Point) -> Vec<Point> {
        line(from, to, 8, 8).collect()
    }

    #[test]
    fn a_line_leaves_out_one_end() {
        assert_eq!(points((1, 1), (4, 2)), [(1, 1), (2, 1), (3, 2)]);
        assert_eq!(points((2, 4), (1, 1)), [(1, 1), (1, 2), (2, 3)]);
        assert_eq!(points((4, 1), (2, 1)), [(3, 1), (4, 1)]);
        assert_eq!(points((3, 3), (3, 3)), []);
    }

    #[test]
    fn a_vast_line_costs_only_what_is_seen() {
        assert_eq!(
            points((i32::MIN, i32::MIN), (i32::MAX, i32::MAX)),
            (0..8).map(|n| (n, n)).collect::<Vec<_>>()
        );
    }
}
