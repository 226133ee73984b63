//! How a sound in space reaches two ears.

use glam::{EulerRot, Quat, Vec3};

/// How much of a sound that is straight to one side is kept from the other ear.
const HEAD_SHADOW: f32 = 0.85;

#[derive(Clone, Copy, Debug)]
pub struct Listener {
    pub position: Vec3,
    /// Degrees about X, Y and Z. With all 0 it faces +Z, and +X is to its right.
    pub angles: Vec3,
    /// Sounds have their full volume up to this distance, and half of it at twice that.
    pub reach: f32,
}

impl Default for Listener {
    fn default() -> Listener {
        Listener { position: Vec3::ZERO, angles: Vec3::ZERO, reach: 100.0 }
    }
}

impl Listener {
    /// The factors for left and right of a sound at `position`.
    pub fn gain(&self, position: Vec3) -> [f32; 2] {
        let [x, y, z] = self.angles.to_array().map(f32::to_radians);
        let (way, right) = (position - self.position, Quat::from_euler(EulerRot::XYZ, x, y, z) * Vec3::X);
        let (loudness, side) =
            ((self.reach / way.length()).clamp(0.0, 1.0), way.normalize_or_zero().dot(right));
        [side, -side]
            .map(|away| loudness * (1.0 - HEAD_SHADOW * away.max(0.0)))
            .map(|gain| if gain.is_finite() { gain.clamp(0.0, 1.0) } else { 0.0 })
    }
}
