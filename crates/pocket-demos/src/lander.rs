//! A model from 3ds Max, converted to one object and drawn with one call.

use sombre_pocket::{Angle, Error, Pocket, Scene, Vec3};

use crate::{Keys, sky};

pub struct Lander {
    sky: Scene<'static>,
    lander: Scene<'static>,
    heading: Angle,
    spin: Angle,
}

impl Lander {
    pub fn new() -> Result<Self, Error> {
        // The files are checked here, and then used where they lie: nothing is copied to RAM.
        let lander =
            Scene::new(include_bytes!("../media/lander.p3d"), include_bytes!("../media/lander.tex"))?;
        Ok(Self { sky: sky::load()?, lander, heading: Angle::degrees(20), spin: Angle(140) })
    }

    pub fn step(&mut self, keys: Keys) {
        if keys.rightwards() != 0 {
            self.spin = Angle(140) * keys.rightwards();
        }
        self.heading = self.heading + self.spin;
    }

    pub fn draw(&self, pocket: &mut Pocket) -> Result<(), Error> {
        sky::set_lens(pocket)?;
        self.sky.draw(pocket, 0);
        pocket.matrix.translate(Vec3::int(0, -20, -1250)).rotate_x(Angle::degrees(12)).rotate_y(self.heading);
        self.lander.draw(pocket, 0);
        Ok(())
    }
}
