//! An animated texture: the converter joined six numbered pictures, and each frame shows the next.

use sombre_pocket::{Angle, Error, Fixed, Pocket, Scene, Vec3};

use crate::{Keys, lander_parts, sky};

/// Power is in hundredths.
const IDLE: i32 = 45;
const FULL: i32 = 140;

pub struct LanderFlame {
    sky: Scene<'static>,
    lander: Scene<'static>,
    frame: usize,
    heading: Angle,
    power: i32,
    steering: bool,
}

impl LanderFlame {
    pub fn new() -> Result<Self, Error> {
        let (sky, lander) = (sky::load()?, lander_parts::load()?);
        Ok(Self { sky, lander, frame: 0, heading: Angle::degrees(35), power: IDLE, steering: false })
    }

    pub fn step(&mut self, keys: Keys) {
        self.frame = (self.frame + 1) % 6;
        self.power = (self.power + if keys.up { 3 } else { -2 }).clamp(IDLE, FULL);
        self.heading = self.heading + Angle(40) * (1 + 8 * keys.rightwards());
        self.steering = keys.rightwards() != 0;
    }

    pub fn draw(&self, pocket: &mut Pocket) -> Result<(), Error> {
        sky::set_lens(pocket)?;
        self.sky.draw(pocket, 0);
        pocket.matrix.translate(Vec3::int(0, self.power * 2 - 60, -1400)).rotate_y(self.heading);
        for object in
            self.lander.objects().filter(|object| self.steering || !object.name.starts_with("steering"))
        {
            pocket.matrix.push()?;
            pocket.matrix.multiply(&object.placement);
            if object.name == "main flame" {
                // Its pivot is at the nozzle, so it grows away from there.
                let (width, length) = (Fixed::ratio(self.power + 130, 250), Fixed::ratio(self.power, 100));
                pocket.matrix.scale(Vec3::new(width, length, width));
            }
            object.draw(pocket, self.frame);
            pocket.matrix.pop()?;
        }
        Ok(())
    }
}
