//! The world's part in a frame, and what it needs from the screen and the images.

use sombre_engine::Image;
use sombre_engine::scene::{Drawn, Skin};
use sombre_raster::Rect;

use super::World;
use crate::{Machine, Result};

impl Machine {
    /// Moves animations and particles on by one frame, and does the automatic collisions.
    pub(crate) fn advance_world(&mut self) {
        self.calculate_automatic_collision();
        self.world.moving = self.world.scene.advance();
    }

    /// Adds each camera's backdrop and view to the current bitmap's work, or draws it into the camera's image.
    pub(crate) fn draw_world(&mut self) {
        self.hand_over_vertexdata();
        let screen = self.screen_rect();
        let World { scene, cameras, drawn, .. } = &mut self.world;
        *drawn = Drawn::default();
        for (number, camera) in cameras.order.iter().map(|number| (number, &cameras.all[number])) {
            // A program without 3D must not pay for it, nor see its screen as changed.
            if camera.mask & self.frames.mask == 0 || (scene.is_empty() && !camera.backdrop.on) {
                continue;
            }
            let film = cameras.films.get_mut(number);
            let canvas = film.map_or(self.bitmaps.current(), |film| &mut film.0);
            let seen = scene.draw(camera, screen, canvas.list());
            (drawn.triangles, drawn.meshes) = (drawn.triangles + seen.triangles, drawn.meshes + seen.meshes);
            if let Some((canvas, image)) = cameras.films.get_mut(number) {
                image.replace(&Image::new(&canvas.grab(Rect::ALL), false));
            }
        }
    }

    /// A new display mode takes the whole 3D world with it, as in the original.
    pub(crate) fn forget_world(&mut self) {
        let mut fresh = World::new(self.world.scene.random.0);
        fresh.cameras.autocam = self.world.cameras.autocam;
        self.world = fresh;
    }

    pub(super) fn screen_rect(&self) -> Rect {
        let (width, height) = self.bitmaps.screen_size();
        Rect::sized(0, 0, width, height)
    }

    pub(super) fn skin(&self, number: i32) -> Result<Skin> {
        let image = self.images.get(number)?.clone();
        Ok(Skin { image, number, name: self.images.paths.get(&number).cloned().unwrap_or_default() })
    }
}
