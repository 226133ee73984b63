//! Cuts a face of many corners into triangles, also where it is concave.

use glam::Vec3;

/// The work grows as the square of the corners, so a face with more is taken to be convex.
const MAX_CONCAVE_CORNERS: usize = 1024;
/// A face that crosses itself may have no ear, so the search ends after this many tries for each corner.
const TRIES: usize = 8;

/// Adds the triangles of `face`, whose corners must all be in `positions`. A convex face becomes a fan.
pub(crate) fn triangulate(face: &[u32], positions: &[Vec3], triangles: &mut Vec<u32>) {
    let place = |corner: u32| positions[corner as usize];
    let mut left = face.to_vec();
    if (4..=MAX_CONCAVE_CORNERS).contains(&face.len()) {
        let spoke = |corner: u32| place(corner) - place(face[0]);
        let normal: Vec3 = face.windows(2).map(|edge| spoke(edge[0]).cross(spoke(edge[1]))).sum();
        let is_inner = |from: Vec3, to: Vec3, point: Vec3| (to - from).cross(point - from).dot(normal) >= 0.0;
        let mut first = 0;
        for _ in 0..TRIES * face.len() {
            let count = left.len();
            if count == 3 {
                break;
            }
            let ear = [0, 1, 2].map(|step| left[(first + step) % count]);
            let [a, b, c] = ear.map(place);
            let covers = |point: Vec3| {
                ![a, b, c].contains(&point)
                    && is_inner(a, b, point)
                    && is_inner(b, c, point)
                    && is_inner(c, a, point)
            };
            if is_inner(a, b, c) && !left.iter().any(|&corner| covers(place(corner))) {
                triangles.extend(ear);
                left.remove((first + 1) % count);
                // The next ear is likeliest beside this one.
                first = first.saturating_sub(1).min(count - 3);
            } else {
                first = (first + 1) % count;
            }
        }
    }
    for edge in left.windows(2).skip(1) {
        triangles.extend([left[0], edge[0], edge[1]]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_triangle_lies_outside_a_concave_face() {
        let arc = |radius: f32, step: u32| {
            Vec3::new((step as f32 / 10.0).cos(), (step as f32 / 10.0).sin(), 0.0) * radius
        };
        let horseshoe: Vec<_> =
            (0..50).map(|step| arc(5.0, step)).chain((0..50).rev().map(|step| arc(4.0, step))).collect();
        for start in 0..100 {
            let (face, mut triangles): (Vec<_>, _) =
                ((0..100).map(|n| (start + n) % 100).collect(), Vec::new());
            triangulate(&face, &horseshoe, &mut triangles);
            assert_eq!(triangles.len(), 3 * 98);
            for triangle in triangles.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|corner| horseshoe[corner as usize]);
                assert!((b - a).cross(c - a).z >= 0.0, "from {start}: {triangle:?}");
            }
        }
    }
}
