//! A hierarchy of 11 objects. Each is drawn about its own pivot, so turning the dish is one more rotation.

use sombre_pocket::{Angle, Error, Pocket, Scene, Vec3};

use crate::{Keys, sky};

pub fn load() -> Result<Scene<'static>, Error> {
    static P3D: &[u8] = include_bytes!("../media/lander-parts.p3d");
    static TEX: &[u8] = include_bytes!("../media/lander-parts.tex");
    Scene::new(P3D, TEX)
}

pub struct LanderParts {
    sky: Scene<'static>,
    lander: Scene<'static>,
    heading: Angle,
    dish: Angle,
}

impl LanderParts {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { sky: sky::load()?, lander: load()?, heading: Angle::degrees(-25), dish: Angle(0) })
    }

    pub fn step(&mut self, keys: Keys) {
        self.heading = self.heading + Angle(50) * (1 + 6 * keys.rightwards());
        self.dish = self.dish + Angle::degrees(3);
    }

    pub fn draw(&self, pocket: &mut Pocket) -> Result<(), Error> {
        sky::set_lens(pocket)?;
        self.sky.draw(pocket, 0);
        pocket.matrix.translate(Vec3::int(0, 70, -1300)).rotate_x(Angle::degrees(14)).rotate_y(self.heading);
        let body = self.lander.find("body")?;
        body.draw(pocket, 0);
        for child in self.lander.objects().filter(|object| object.parent == Some(body.index)) {
            pocket.matrix.push()?;
            pocket.matrix.multiply(&child.local);
            if child.name == "dish" {
                pocket.matrix.rotate_y(self.dish);
            }
            child.draw(pocket, 0);
            pocket.matrix.pop()?;
        }
        Ok(())
    }
}
