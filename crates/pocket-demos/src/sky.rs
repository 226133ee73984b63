//! The backdrop that the scenes in space share.

use sombre_pocket::{Error, Fixed, Pocket, Scene};

pub fn load() -> Result<Scene<'static>, Error> {
    Scene::new(include_bytes!("../media/sky.p3d"), include_bytes!("../media/sky.tex"))
}

/// Nothing comes closer than this, so the depth buffer's precision is spent where the models are.
pub fn set_lens(pocket: &mut Pocket) -> Result<(), Error> {
    pocket.set_lens(Fixed::int(pocket.height() as i32), Fixed::int(400), Fixed::MAX)
}
