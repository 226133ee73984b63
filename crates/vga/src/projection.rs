//! From space to the screen, in integers.

use crate::Size;

/// x is rightwards, y up and z away from the viewer.
pub type Point = [i32; 3];

/// Central projection: `x' = D * x / z`, from the middle of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Projection {
    /// D: how far the viewer is from the screen, in pixels.
    pub distance: i32,
    pub centre: (i32, i32),
    /// Whether heights shrink to 5/6, which keeps circles round in mode 13h.
    pub tall_pixels: bool,
}

impl Projection {
    /// Only points beyond this are seen.
    pub const NEAR: i32 = 10;

    pub fn new(size: Size) -> Projection {
        let centre = (size.width() as i32 / 2, size.height() as i32 / 2);
        Projection { distance: 256, centre, tall_pixels: false }
    }

    /// Where a point is seen, which may be off the screen. Quotients are rounded towards the centre.
    pub fn project(&self, [x, y, z]: Point) -> Option<(i32, i32)> {
        if z <= Self::NEAR {
            return None;
        }
        let [right, up] = [x, y].map(|side| i64::from(self.distance) * i64::from(side) / i64::from(z));
        let up = if self.tall_pixels { up * 5 / 6 } else { up };
        let fit = |at: i64| at.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Some((fit(i64::from(self.centre.0) + right), fit(i64::from(self.centre.1) - up)))
    }
}

/// Turns about x, then y, then z. It holds their sines and cosines, in 16.16.
#[derive(Clone, Copy, Debug)]
pub struct Rotation([(i64, i64); 3]);

impl Rotation {
    pub fn new(degrees: [i32; 3]) -> Rotation {
        let fixed = |value: f32| libm::roundf(value * 65536.0) as i64;
        let turns = degrees.map(|angle| libm::sincosf(((angle % 360) as f32).to_radians()));
        Rotation(turns.map(|(sine, cosine)| (fixed(sine), fixed(cosine))))
    }

    pub fn apply(&self, point: Point) -> Point {
        let mut point = point.map(i64::from);
        for (axis, (sine, cosine)) in self.0.into_iter().enumerate() {
            let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
            (point[a], point[b]) =
                ((point[a] * cosine - point[b] * sine) >> 16, (point[a] * sine + point[b] * cosine) >> 16);
        }
        point.map(|side| side as i32)
    }
}
