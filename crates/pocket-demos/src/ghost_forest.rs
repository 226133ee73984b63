//! Fog and keyed textures. A tree is two crossed quads, and nothing is sorted: a keyed texel leaves no depth.

use sombre_pocket::{Angle, Error, Fixed, Matrix, Object, Pocket, Scene, Vec3};

use crate::Keys;

const FOG_START: i32 = -1000;
const FOG_THICKNESS: i32 = 3024;
/// The forest is a grid of cells, each a tile of ground and what grows on it. It repeats every 64 cells.
const CELL: i32 = 1024;
const CELLS_IN_SIGHT: i32 = 5;

pub struct GhostForest {
    /// Ground, spruce, dead tree, fern, ghost and moon.
    things: [Object<'static>; 6],
    /// In 16.16, wrapping where the forest repeats.
    x: i32,
    z: i32,
    heading: Angle,
    time: Angle,
}

impl GhostForest {
    pub fn new() -> Result<Self, Error> {
        let scene = Scene::new(
            include_bytes!("../media/ghost-forest.p3d"),
            include_bytes!("../media/ghost-forest.tex"),
        )?;
        let [a, b, c, d, e, f] =
            ["ground", "spruce", "dead tree", "fern", "ghost", "moon"].map(|name| scene.find(name));
        Ok(Self { things: [a?, b?, c?, d?, e?, f?], x: 0, z: 0, heading: Angle(0), time: Angle(0) })
    }

    pub fn step(&mut self, keys: Keys) {
        self.heading = self.heading - Angle(220) * keys.rightwards();
        let speed = 4 + 9 * keys.upwards();
        self.x = self.x.wrapping_sub(self.heading.sin().0 * speed);
        self.z = self.z.wrapping_sub(self.heading.cos().0 * speed);
        self.time = self.time + Angle(256);
    }

    pub fn draw(&self, pocket: &mut Pocket) -> Result<(), Error> {
        let [ground, spruce, dead_tree, fern, ghost, moon] = &self.things;
        let focal_length = Fixed::int(pocket.height() as i32 * 7 / 8);
        pocket.set_lens(focal_length, Fixed::int(40), Fixed::MAX)?;
        pocket
            .matrix
            .rotate_x(Angle::degrees(-5))
            .rotate_y(-self.heading + Angle((self.time.sin().0 >> 8) as u16));
        let view = *pocket.matrix;
        pocket.matrix.translate(Vec3::int(900, 3900, -8000));
        moon.draw(pocket, 0);

        // What the fog hides need not be drawn.
        pocket.set_lens(focal_length, Fixed::int(40), Fixed::int(FOG_THICKNESS - FOG_START))?;
        pocket.set_fog(Fixed::int(FOG_START), Fixed::int(FOG_THICKNESS))?;
        // The walker's own cell is the origin, which keeps every number small.
        let ([here_x, here_z], within) =
            ([self.x, self.z].map(|at| at >> 26), |at: i32| Fixed(at & ((CELL << 16) - 1)));
        let eye = Vec3::new(
            within(self.x),
            Fixed::int(170) + (self.time * 6).sin() * Fixed::int(4),
            within(self.z),
        );
        // 0, -1, 1, -2 and so on. Any order gives the same picture, but hidden pixels are cheap, so near comes first.
        let range = || (0..=2 * CELLS_IN_SIGHT).map(|n| if n % 2 == 0 { n / 2 } else { -1 - n / 2 });
        for (x, z) in range().flat_map(|z| range().map(move |x| (x, z))) {
            let mut cell = view;
            cell.translate(Vec3::int(x * CELL + CELL / 2, 0, z * CELL + CELL / 2) - eye);
            if !in_sight(pocket, cell.origin) {
                continue;
            }
            *pocket.matrix = cell;
            ground.draw(pocket, 0);
            let mut seed = (((here_x + x) & 63) * 64 + ((here_z + z) & 63)) as u32;
            for plant in [spruce, dead_tree, spruce, spruce, fern, fern, fern] {
                scatter(pocket, cell, &mut seed).rotate_y(Angle(random(&mut seed, 65536) as u16));
                pocket.matrix.scale(Vec3::splat(Fixed::ratio(75 + random(&mut seed, 50), 100)));
                plant.draw(pocket, 0);
            }
            if random(&mut seed, 3) == 0 {
                let drift = self.time + Angle(random(&mut seed, 65536) as u16);
                let offset =
                    Vec3::new(drift.cos() * Fixed::int(3), Fixed::int(2) + (drift * 2).sin(), Fixed::ZERO);
                scatter(pocket, cell, &mut seed).translate(offset * Fixed::int(50)).rotate_y(self.heading);
                ghost.draw(pocket, 0);
            }
        }
        Ok(())
    }
}

/// Whether anything within a cell's length of a point in the viewer's space can be seen.
fn in_sight(pocket: &Pocket, centre: Vec3) -> bool {
    let (aside, ahead) = (centre.x.floor().abs() - CELL, CELL - centre.z.floor());
    ahead < FOG_THICKNESS - FOG_START + 2 * CELL
        && aside.max(0) * 7 * (pocket.height() as i32) < ahead * 4 * pocket.width() as i32
}

/// Moves to a random spot of the cell, off the path that runs along its edge.
fn scatter<'a>(pocket: &'a mut Pocket, cell: Matrix, seed: &mut u32) -> &'a mut Matrix {
    *pocket.matrix = cell;
    pocket.matrix.translate(Vec3::int(random(seed, 640) - 320, 0, random(seed, CELL) - CELL / 2))
}

fn random(seed: &mut u32, below: i32) -> i32 {
    *seed = (*seed ^ *seed >> 13).wrapping_mul(0x9e37_79b1).wrapping_add(12345);
    (*seed >> 12) as i32 % below
}
