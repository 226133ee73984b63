//! Cameras and lights.

use crate::Rect;
use glam::{Mat4, Vec3};

/// The most lights that shine on one draw.
pub const MAX_LIGHTS: usize = 8;

/// Whose rules a [`View`]'s matrices follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// Clip z runs from 0 to w and the camera looks along +z. Pixels are sampled at their top left corners, so the
    /// picture lies half a pixel to the right of OpenGL's and half a pixel below it.
    #[default]
    Direct3D9,
    /// Clip z runs from -w to w, the camera looks along -z, and pixels are sampled at their centres.
    OpenGl,
}

/// A camera, and the part of the target that it draws into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where clip x and y from -1 to 1 land. It may reach past the target; nothing is drawn outside it.
    pub viewport: Rect,
    /// From world space to view space.
    pub view: Mat4,
    /// From view space to clip space.
    pub projection: Mat4,
    /// The depth range and the pixel centres.
    pub convention: Convention,
}

/// A light in world space, applied at each vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is and how it spreads.
    pub kind: LightKind,
    /// Its diffuse colour, with 1 as full strength.
    pub diffuse: Vec3,
    /// The colour of its highlights.
    pub specular: Vec3,
}

/// The shape of a [`Light`]. Directions need not be of unit length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays.
    Directional {
        /// The way that the rays travel.
        direction: Vec3,
    },
    /// Rays from one point.
    Point {
        /// The source.
        position: Vec3,
        /// Nothing further away than this is lit.
        range: f32,
        /// Strength at distance d is 1 / (a\[0\] + a\[1\] d + a\[2\] d²).
        attenuation: [f32; 3],
    },
    /// A point light confined to a cone, which fades linearly in the cosine from the inner angle to the outer.
    Spot {
        /// The source.
        position: Vec3,
        /// The axis of the cone.
        direction: Vec3,
        /// Nothing further away than this is lit.
        range: f32,
        /// As for a point light.
        attenuation: [f32; 3],
        /// The whole angle of the fully lit cone, in radians: Direct3D's theta.
        inner: f32,
        /// The whole angle of the cone that gets any light: Direct3D's phi.
        outer: f32,
    },
}
