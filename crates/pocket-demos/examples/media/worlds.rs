//! The sky, the solar system and the forest.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use crate::paint::random;
use crate::shape::{Object, Shape};

/// Seen from the origin, looking along +Y.
pub fn sky() -> Vec<Object> {
    let star = |index: i32| {
        let [x, z, size] = [1, 2, 3].map(|seed| random(index, seed, 7));
        let side = 30.0 + 32.0 * size.powi(6);
        let card = Shape::card("star.png", side, side).at((x - 0.5) * 12000.0, 9000.0, (z - 0.5) * 9000.0);
        card.edited(|point| point.light = 0.3 + 0.7 * size)
    };
    // Row by row, so that each of the converter's parts lies in few bands.
    let mut stars: Vec<_> = (0..124).map(star).collect();
    stars.sort_by(|a, b| a.faces[0].0[0].position.z.total_cmp(&b.faces[0].0[0].position.z));
    let ground = Shape::grid("craters.png", [10, 4], |x, y| {
        let place = vec2(x as f32 * 1100.0 - 5500.0, 2600.0 + y as f32 * 1100.0);
        let height = -1480.0 - place.x.powi(2) / 16000.0 + 130.0 * random(x as i32, y as i32, 3);
        (place.extend(height), place / 2100.0)
    });
    let ground =
        ground.edited(|point| point.light = 0.95 - point.position.y / 14000.0 - point.position.x / 22000.0);
    let earth = Shape::sphere("earth.png", 520.0, [12, 8])
        .edited(|point| point.light = (0.3 + point.normal.dot(vec3(-0.9, -0.4, 0.5))).max(0.06));
    vec![
        Object::new("stars", stars.into_iter().collect()),
        Object::new("ground", ground),
        Object::new("earth", earth.at(-2000.0, 8000.0, 2900.0)),
    ]
}

/// Each is modelled at its pivot; the demo sets them in orbit.
pub fn solar_system() -> Vec<Object> {
    let ring = |picture, inner: f32, outer: f32, sides: usize| {
        Shape::grid(picture, [sides, 1], |side, edge| {
            let place = Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32) * [outer, inner][edge];
            (place.extend(0.0), vec2(0.5, 0.02 + 0.96 * edge as f32))
        })
    };
    vec![
        Object::new("sun", Shape::sphere("sun.png", 190.0, [16, 10])),
        Object::new("mars", Shape::sphere("mars.png", 46.0, [10, 6])),
        Object::new("earth", Shape::sphere("earth.png", 78.0, [12, 8])),
        Object::new("moon", Shape::sphere("craters.png", 26.0, [8, 5])),
        Object::new("saturn", Shape::sphere("saturn.png", 100.0, [12, 8])),
        Object::new("rings", ring("rings#k.png", 130.0, 215.0, 20)),
        Object::new("orbit", ring("orbit.png", 992.0, 1008.0, 48)),
    ]
}

/// One of each thing, at its pivot; the demo plants them.
pub fn forest() -> Vec<Object> {
    let tree = |picture, width, height: f32| {
        // The two cards differ a little, as the lit and the shaded side do.
        let cards = [(0.0, 1.0), (FRAC_PI_2, 0.78)].map(|(angle, light)| {
            let card = Shape::card(picture, width, height).turned(angle);
            card.edited(|point| point.light = light * (0.7 + 0.3 * point.position.z / height))
        });
        cards.into_iter().collect::<Shape>()
    };
    let ground = Shape::grid("moss.png", [2, 2], |x, y| {
        let uv = vec2(x as f32, y as f32);
        (((uv - 1.0) * 512.0).extend(0.0), uv * 2.0)
    });
    // Corners match from tile to tile.
    let glade = |place: Vec3| [0.55, 0.8, 1.0][usize::from(place.x == 0.0) + usize::from(place.y == 0.0)];
    vec![
        Object::new("ground", ground.edited(|point| point.light = glade(point.position))),
        Object::new("spruce", tree("spruce#k.png", 520.0, 1000.0)),
        Object::new("dead tree", tree("dead tree#k.png", 720.0, 820.0)),
        Object::new("fern", tree("fern#k.png", 190.0, 110.0)),
        Object::new("ghost", Shape::card("ghost.png", 150.0, 200.0)),
        Object::new("moon", Shape::sphere("moon.png", 480.0, [16, 8]).placed(Affine3A::from_rotation_z(1.0))),
    ]
}
