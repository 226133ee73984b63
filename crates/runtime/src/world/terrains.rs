//! Landscapes from pictures of heights.

use glam::{vec2, vec3};
use sombre_engine::scene::Terrain;

use super::TERRAINS;
use crate::{Error, Machine, Result, commands};

#[commands]
impl Machine {
    /// Makes `terrain` from a square picture `file`, one unit to a pixel, with white 100 high. It starts out covering
    /// X and Z from 0 up.
    fn make_terrain(&mut self, terrain: i32, file: String) -> Result {
        TERRAINS.check_unused(&self.world.scene.terrains, terrain)?;
        let picture = self.load_picture(&file, None, 7126)?;
        let oblong = || {
            Error::new(
                7129,
                format!(
                    "\"{file}\" is {} by {}, and a terrain needs a square",
                    picture.width, picture.height
                ),
            )
        };
        let made = Terrain::new(&picture).ok_or_else(oblong)?;
        self.world.cameras.show_new(vec3(0.5, 0.0, 0.5) * made.side(), Terrain::HEIGHT / 2.0);
        self.scene_mut().terrains.insert(terrain, made);
        Ok(())
    }

    /// Deletes `terrain`.
    fn delete_terrain(&mut self, terrain: i32) -> Result {
        TERRAINS.delete(&mut self.scene_mut().terrains, terrain)
    }

    /// 1 if `terrain` exists.
    fn terrain_exist(&self, terrain: i32) -> Result<bool> {
        TERRAINS.is_in(&self.world.scene.terrains, terrain)
    }

    /// Puts the top left corner of the picture of `terrain` at a point. Its rows run from there towards -Z.
    fn position_terrain(&mut self, terrain: i32, x: f32, y: f32, z: f32) -> Result {
        TERRAINS
            .find_mut(&mut self.scene_mut().terrains, terrain)
            .map(|terrain| terrain.position = vec3(x, y, z))
    }

    /// Stretches `image` over the whole of `terrain`.
    fn texture_terrain(&mut self, terrain: i32, image: i32) -> Result {
        let skin = self.optional_skin(image);
        TERRAINS
            .find_mut(&mut self.scene_mut().terrains, terrain)
            .map(|terrain| terrain.surface.set_skin(skin.as_ref()))
    }

    /// The height of `terrain` at a place relative to the bottom left corner of its picture.
    fn get_terrain_height(&self, terrain: i32, x: f32, z: f32) -> Result<f32> {
        Ok(TERRAINS.find(&self.world.scene.terrains, terrain)?.height_at(vec2(x, z)))
    }

    /// The greatest height that `terrain` can have: 100.
    fn get_total_terrain_height(&self, terrain: i32) -> Result<f32> {
        TERRAINS.find(&self.world.scene.terrains, terrain).map(|_| Terrain::HEIGHT)
    }
}
