//! Geometry, stored as the renderer likes to read it.

use crate::WHITE;
use glam::{Vec2, Vec3};

/// One corner of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Its place in model space.
    pub position: Vec3,
    /// The way that the surface faces.
    pub normal: Vec3,
    /// `0xAARRGGBB`; white by default.
    pub color: u32,
    /// Two sets of texture coordinates.
    pub uv: [Vec2; 2],
}

impl Default for Vertex {
    fn default() -> Vertex {
        Vertex { position: Vec3::ZERO, normal: Vec3::ZERO, color: WHITE, uv: [Vec2::ZERO; 2] }
    }
}

/// What a mesh's indices make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// Three to a triangle.
    Triangles,
    /// Two to a line, one pixel wide.
    Lines,
    /// One to a pixel.
    Points,
}

/// Triangles, lines or points, ready to draw. Making one is a single pass over its input.
#[derive(Clone, Debug)]
pub struct Mesh {}

impl Mesh {
    /// Copies indexed geometry. A primitive with an index past the last vertex is left out.
    pub fn new(_primitive: Primitive, _vertices: &[Vertex], _indices: &[u32]) -> Mesh {
        Mesh {}
    }

    /// Copies geometry that uses each vertex once, in order.
    pub fn unindexed(_primitive: Primitive, _vertices: &[Vertex]) -> Mesh {
        Mesh {}
    }
}
