//! Modelling, with Z up as in 3ds Max.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub light: f32,
}

#[derive(Clone, Default)]
pub struct Shape {
    /// Each with its picture's file name.
    pub faces: Vec<([Point; 3], &'static str)>,
}

pub struct Object {
    pub name: String,
    pub parent: Option<&'static str>,
    pub pivot: Affine3A,
    /// In world space.
    pub shape: Shape,
}

impl Object {
    pub fn new(name: &str, shape: Shape) -> Self {
        Self { name: name.to_owned(), parent: None, pivot: Affine3A::IDENTITY, shape }
    }
}

impl Shape {
    /// Quads between the points of a grid, facing the side from which columns run right and rows up.
    pub fn grid(
        picture: &'static str,
        [columns, rows]: [usize; 2],
        point: impl Fn(usize, usize) -> (Vec3, Vec2),
    ) -> Self {
        let mut shape = Self::default();
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let [a, b, c, d] = [point(x, y), point(x + 1, y), point(x + 1, y + 1), point(x, y + 1)];
            for corners in [[a, b, c], [a, c, d]] {
                let area = (corners[1].0 - corners[0].0).cross(corners[2].0 - corners[0].0);
                if area.length() > 0.01 {
                    let point = |(position, uv)| Point { position, normal: area.normalize(), uv, light: 1.0 };
                    shape.faces.push((corners.map(point), picture));
                }
            }
        }
        shape
    }

    /// Stands on the X axis and faces -Y.
    pub fn card(picture: &'static str, width: f32, height: f32) -> Self {
        Self::grid(picture, [1, 1], |x, y| {
            // Just inside the picture, so that its opposite edge never shows.
            let uv = vec2(x as f32, y as f32);
            (vec3((uv.x - 0.5) * width, 0.0, uv.y * height), uv * 0.99 + 0.005)
        })
    }

    /// `count` cards through one upright axis.
    pub fn crossed(picture: &'static str, width: f32, height: f32, count: usize) -> Self {
        let card = |index| Self::card(picture, width, height).turned(index as f32 * PI / count as f32);
        (0..count).map(card).collect()
    }

    /// An outline of (radius, height), from the bottom up, swept about Z. The picture repeats every `tile` units.
    pub fn lathe(picture: &'static str, outline: &[(f32, f32)], sides: usize, tile: f32) -> Self {
        let widest = outline.iter().map(|point| point.0).fold(0.0, f32::max);
        let repeats = (TAU * widest / tile).round().max(1.0);
        let band = |pair: &[(f32, f32)]| {
            Self::grid(picture, [sides, 1], |side, row| {
                let ((radius, height), share) = (pair[row], side as f32 / sides as f32);
                let place = Vec2::from_angle(TAU * ((side % sides) as f32 + 0.5) / sides as f32) * radius;
                let is_cap = (pair[0].1 - pair[1].1).abs() < 0.5 * (pair[0].0 - pair[1].0).abs();
                (
                    place.extend(height),
                    if is_cap { place / tile } else { vec2(share * repeats, height / tile) },
                )
            })
        };
        outline.windows(2).map(band).collect()
    }

    pub fn strut(picture: &'static str, from: Vec3, to: Vec3, radius: f32) -> Self {
        let rod = Self::lathe(picture, &[(radius, 0.0), (radius, from.distance(to))], 4, 120.0).rounded();
        rod.placed(Affine3A::from_rotation_translation(
            Quat::from_rotation_arc(Vec3::Z, (to - from).normalize()),
            from,
        ))
    }

    pub fn block(picture: &'static str, size: Vec3) -> Self {
        let (radius, top) = (size.x * 0.5_f32.sqrt(), size.z / 2.0);
        let cube = Self::lathe(picture, &[(0.0, -top), (radius, -top), (radius, top), (0.0, top)], 4, 130.0);
        cube.placed(Affine3A::from_scale(vec3(1.0, size.y / size.x, 1.0)))
    }

    pub fn sphere(picture: &'static str, radius: f32, [sides, rings]: [usize; 2]) -> Self {
        let ball = Self::grid(picture, [sides, rings], |side, ring| {
            let uv = vec2(side as f32 / sides as f32, ring as f32 / rings as f32);
            let (across, down) = (uv.y * PI).sin_cos();
            (
                (Vec2::from_angle(TAU * uv.x.fract()) * across).extend(-down) * radius,
                vec2(uv.x, uv.y * 0.99 + 0.005),
            )
        });
        ball.edited(|point| point.normal = point.position.normalize())
    }

    pub fn edited(mut self, edit: impl FnMut(&mut Point)) -> Self {
        self.faces.iter_mut().flat_map(|face| &mut face.0).for_each(edit);
        self
    }

    /// Hides the creases that run along Z.
    pub fn rounded(self) -> Self {
        self.edited(|point| {
            let sideways =
                point.normal.truncate().length().copysign(point.normal.dot(point.position.with_z(0.0)));
            point.normal = (point.position.truncate().normalize_or_zero() * sideways).extend(point.normal.z);
        })
    }

    pub fn placed(self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        self.edited(|point| {
            point.position = transform.transform_point3(point.position);
            point.normal = (for_normals * point.normal).normalize_or_zero();
        })
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.placed(Affine3A::from_translation(vec3(x, y, z)))
    }

    pub fn turned(self, angle: f32) -> Self {
        self.placed(Affine3A::from_rotation_z(angle))
    }

    /// Paints sunlight, and a weaker light from behind, into the vertex colours.
    pub fn sunlit(self) -> Self {
        let (sun, fill) = (vec3(-0.5, -0.65, 0.57), vec3(0.6, 0.75, 0.25));
        self.edited(|point| {
            point.light = 0.36 + 0.7 * point.normal.dot(sun).max(0.0) + 0.42 * point.normal.dot(fill).max(0.0)
        })
    }
}

impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Self {
        Self { faces: shapes.into_iter().flat_map(|shape| shape.faces).collect() }
    }
}
