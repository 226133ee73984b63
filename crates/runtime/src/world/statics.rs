//! Collisions with things that never move.

use glam::{Vec3, vec3};
use sombre_engine::scene::Extent;

use crate::{Machine, commands};

#[derive(Default)]
pub(super) struct Statics {
    /// What undoes the last collision that was found.
    pub push: Vec3,
    /// Where the last line of sight ended.
    pub sight: Vec3,
}

#[commands]
impl Machine {
    /// Adds an unseen box, from its lowest corner to its highest, for the static collision commands.
    fn make_static_collision_box(&mut self, x1: f32, y1: f32, z1: f32, x2: f32, y2: f32, z2: f32) {
        self.world.scene.static_boxes.0.push(Extent::new(vec3(x1, y1, z1), vec3(x2, y2, z2)));
    }

    /// 1 if a box that moves from its old corners to its new ones ends up touching a static box.
    /// `get static collision x` and its like then say how to slide clear.
    fn get_static_collision_hit(
        &mut self,
        old_x1: f32,
        old_y1: f32,
        old_z1: f32,
        old_x2: f32,
        old_y2: f32,
        old_z2: f32,
        x1: f32,
        y1: f32,
        z1: f32,
        x2: f32,
        y2: f32,
        z2: f32,
    ) -> bool {
        let before = Extent::new(vec3(old_x1, old_y1, old_z1), vec3(old_x2, old_y2, old_z2));
        let push =
            self.world.scene.static_boxes.overlap(before, Extent::new(vec3(x1, y1, z1), vec3(x2, y2, z2)));
        self.world.statics.push = push.unwrap_or_default();
        push.is_some()
    }

    /// 1 if a static box comes within `width` of the line between two points. As in the original, an `accuracy` above
    /// 1 looks along only that fraction of the line.
    fn static_line_of_sight(
        &mut self,
        x1: f32,
        y1: f32,
        z1: f32,
        x2: f32,
        y2: f32,
        z2: f32,
        width: f32,
        accuracy: f32,
    ) -> bool {
        let (from, share) = (vec3(x1, y1, z1), if accuracy > 0.0 { accuracy.recip() } else { 1.0 });
        let stop = self.world.scene.static_boxes.line_of_sight(from, vec3(x2, y2, z2), width, share);
        self.world.statics.sight = stop.unwrap_or(from);
        stop.is_some()
    }
}
