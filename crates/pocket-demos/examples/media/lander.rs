//! A lunar module, in centimetres. It faces -Y.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Affine3A, Vec3, vec2, vec3};

use crate::shape::{Object, Shape};

const FOIL: &str = "foil.png";
const PANELS: &str = "panels.png";
const SOOT: &str = "soot.png";
const DISH_PIVOT: Vec3 = vec3(75.0, 45.0, 335.0);
const THRUSTERS: Vec3 = vec3(0.0, -205.0, 175.0);

/// The module as one object, with no flames.
pub fn whole() -> Object {
    Object::new("lander", solid_parts().into_iter().map(|part| part.shape).collect())
}

pub fn parts() -> Vec<Object> {
    let mut parts = solid_parts();
    for side in 0..4 {
        let place = Affine3A::from_rotation_z(FRAC_PI_4 + side as f32 * FRAC_PI_2)
            * Affine3A::from_translation(THRUSTERS - Vec3::Z * 40.0);
        parts.push(part(&format!("steering flame {}", side + 1), place, flame(50.0, 130.0)));
    }
    parts.push(part("main flame", Affine3A::from_translation(Vec3::Z * -185.0), flame(190.0, 430.0)));
    parts
}

fn part(name: &str, pivot: Affine3A, shape: Shape) -> Object {
    Object { name: name.to_owned(), parent: Some("body"), pivot, shape: shape.placed(pivot) }
}

fn solid_parts() -> Vec<Object> {
    let legs = (0..4).map(|side| {
        let hinge =
            Affine3A::from_rotation_z(side as f32 * FRAC_PI_2) * Affine3A::from_translation(Vec3::Y * -185.0);
        part(&format!("leg {}", side + 1), hinge, leg(side == 0))
    });
    let dish = part("dish", Affine3A::from_translation(DISH_PIVOT), dish());
    let parts = [Object::new("body", body())].into_iter().chain(legs).chain([dish]);
    parts.map(|part| Object { shape: part.shape.sunlit(), ..part }).collect()
}

fn body() -> Shape {
    let lying = Affine3A::from_rotation_x(FRAC_PI_2);
    let cabin = [(0.0, -60.0), (112.0, -60.0), (112.0, 50.0), (86.0, 82.0)];
    // The cabin's front is one picture, seen head on.
    let face = Shape::lathe("cabin.png", &[(86.0, 82.0), (0.0, 100.0)], 8, 1.0)
        .edited(|point| point.uv = point.position.truncate() / 164.0 + vec2(0.5, 0.5));
    let thrusters = (0..4).map(|side| {
        let nozzles = Shape::lathe(
            SOOT,
            &[(13.0, -40.0), (3.0, -12.0), (3.0, 12.0), (13.0, 40.0), (0.0, 30.0)],
            4,
            90.0,
        );
        let cluster: Shape =
            [nozzles.rounded(), Shape::block(PANELS, Vec3::splat(26.0))].into_iter().collect();
        let arm = Shape::strut(PANELS, vec3(0.0, -100.0, 160.0), THRUSTERS, 7.0);
        let both: Shape = [cluster.at(THRUSTERS.x, THRUSTERS.y, THRUSTERS.z), arm].into_iter().collect();
        both.turned(FRAC_PI_4 + side as f32 * FRAC_PI_2)
    });
    let soot_panels = (0..4).map(|side| {
        Shape::card(SOOT, 104.0, 96.0).at(0.0, -188.0, -80.0).turned(FRAC_PI_4 + side as f32 * FRAC_PI_2)
    });
    [
        Shape::lathe(FOIL, &[(0.0, -105.0), (200.0, -105.0), (200.0, 45.0), (0.0, 45.0)], 8, 190.0),
        Shape::lathe(SOOT, &[(0.0, -150.0), (72.0, -190.0), (56.0, -140.0), (30.0, -105.0)], 8, 110.0)
            .rounded(),
        Shape::lathe(
            PANELS,
            &[(95.0, 45.0), (150.0, 105.0), (140.0, 215.0), (85.0, 275.0), (0.0, 275.0)],
            6,
            150.0,
        )
        .at(0.0, 15.0, 0.0),
        [Shape::lathe(PANELS, &cabin, 8, 150.0), face]
            .into_iter()
            .collect::<Shape>()
            .placed(lying)
            .at(0.0, -75.0, 160.0),
        Shape::lathe(SOOT, &[(48.0, 275.0), (44.0, 305.0), (0.0, 298.0)], 8, 110.0).rounded(),
        Shape::block(SOOT, vec3(170.0, 60.0, 120.0)).at(0.0, 150.0, 160.0),
        Shape::sphere(PANELS, 58.0, [6, 4]).at(-145.0, 15.0, 110.0),
        Shape::sphere(SOOT, 50.0, [6, 4]).at(140.0, 15.0, 100.0),
        Shape::strut(PANELS, vec3(60.0, 40.0, 260.0), DISH_PIVOT, 6.0),
        Shape::strut(PANELS, vec3(-60.0, 50.0, 270.0), vec3(-105.0, 75.0, 385.0), 3.5),
        Shape::card("badge.png", 80.0, 50.0).at(0.0, -191.0, -57.0).turned(-FRAC_PI_4),
    ]
    .into_iter()
    .chain(thrusters)
    .chain(soot_panels)
    .collect()
}

fn leg(with_ladder: bool) -> Shape {
    let (hip, knee, foot) = (vec3(0.0, -65.0, 15.0), vec3(0.0, -133.0, -140.0), vec3(0.0, -185.0, -258.0));
    let mut pieces = vec![
        Shape::strut(FOIL, hip, knee, 15.0),
        Shape::strut(PANELS, knee, foot, 9.0),
        Shape::lathe(FOIL, &[(0.0, -16.0), (46.0, -8.0), (52.0, 6.0), (0.0, 0.0)], 6, 190.0)
            .at(foot.x, foot.y, foot.z),
    ];
    for x in [-70.0, 70.0] {
        pieces.push(Shape::strut(FOIL, vec3(x, 0.0, 38.0), hip, 7.0));
        pieces.push(Shape::strut(PANELS, vec3(x, 0.0, -98.0), knee, 6.0));
    }
    if with_ladder {
        let leaning = Affine3A::from_rotation_x(-0.41);
        pieces.push(Shape::card("ladder#k.png", 56.0, 260.0).placed(leaning).at(0.0, -180.0, -195.0));
        pieces.push(Shape::block(PANELS, vec3(66.0, 84.0, 6.0)).at(0.0, -36.0, 46.0));
    }
    pieces.into_iter().collect()
}

fn dish() -> Shape {
    let bowl = Shape::lathe(PANELS, &[(0.0, 0.0), (34.0, 8.0), (56.0, 26.0), (0.0, 10.0)], 8, 220.0);
    let feed = Shape::strut(SOOT, Vec3::Z * 8.0, Vec3::Z * 62.0, 4.0);
    [bowl, feed].into_iter().collect::<Shape>().placed(Affine3A::from_rotation_x(PI / 3.2))
}

/// Hangs from its pivot, so that scaling it leaves it on the nozzle.
fn flame(width: f32, length: f32) -> Shape {
    Shape::crossed("flame1.png", width, length, 3).at(0.0, 0.0, -length)
}
