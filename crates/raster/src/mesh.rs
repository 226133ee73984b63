//! Geometry, stored as the renderer likes to read it.

use crate::WHITE;
use crate::simd::{LANES, Row};
use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec3A};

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

impl Primitive {
    pub(crate) fn corners(self) -> usize {
        match self {
            Primitive::Triangles => 3,
            Primitive::Lines => 2,
            Primitive::Points => 1,
        }
    }
}

/// The most vertices in a cluster, so that a byte can index them.
pub(crate) const CLUSTER_VERTICES: usize = 256;
/// The most primitives in a cluster.
pub(crate) const CLUSTER_PRIMITIVES: usize = 384;

/// Sixteen vertices, field by field.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(crate) struct VertexBlock {
    pub position: [Row<f32>; 3],
    pub normal: [Row<f32>; 3],
    pub color: Row<u32>,
    pub uv: [[Row<f32>; 2]; 2],
}

/// Consecutive primitives with their own copy of their vertices: the unit of culling and of threads' work.
#[derive(Clone, Debug)]
pub(crate) struct Cluster {
    pub centre: Vec3,
    /// Half the size of the bounding box.
    pub extent: Vec3,
    pub blocks: std::ops::Range<usize>,
    pub primitives: std::ops::Range<usize>,
    /// For each sixteen primitives, a bit for each block that they use.
    pub used_blocks: [u16; CLUSTER_PRIMITIVES / LANES],
}

/// Triangles, lines or points, ready to draw. Making one is a single pass over its input.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) primitive: Primitive,
    pub(crate) clusters: Vec<Cluster>,
    pub(crate) blocks: Vec<VertexBlock>,
    /// Each primitive's corners within its cluster. Lines and points leave the rest 0.
    pub(crate) corners: Vec<[u8; 3]>,
}

impl Mesh {
    /// Copies indexed geometry. A primitive with an index past the last vertex is left out.
    pub fn new(primitive: Primitive, vertices: &[Vertex], indices: &[u32]) -> Mesh {
        let mut builder = Builder::new(primitive, vertices.len().min(indices.len()), indices.len());
        // Where each vertex was last copied to, plus one.
        let mut copies = vec![0; vertices.len()];
        for indices in indices.chunks_exact(primitive.corners()) {
            if indices.iter().any(|&index| index as usize >= vertices.len()) {
                continue;
            }
            builder.make_room();
            let mut corners = [0; 3];
            for (corner, &index) in corners.iter_mut().zip(indices) {
                let copy = &mut copies[index as usize];
                if *copy <= builder.first_vertex {
                    builder.push(&vertices[index as usize]);
                    *copy = builder.next_vertex;
                }
                *corner = (*copy - 1 - builder.first_vertex) as u8;
            }
            builder.mesh.corners.push(corners);
        }
        builder.finish()
    }

    /// Copies geometry that uses each vertex once, in order.
    pub fn unindexed(primitive: Primitive, vertices: &[Vertex]) -> Mesh {
        let mut builder = Builder::new(primitive, vertices.len(), vertices.len());
        for vertices in vertices.chunks_exact(primitive.corners()) {
            builder.make_room();
            let mut corners = [0; 3];
            for (corner, vertex) in corners.iter_mut().zip(vertices) {
                *corner = (builder.next_vertex - builder.first_vertex) as u8;
                builder.push(vertex);
            }
            builder.mesh.corners.push(corners);
        }
        builder.finish()
    }

    /// The cost of its geometry, in triangles.
    pub(crate) fn work(&self) -> u64 {
        self.corners.len() as u64 * if self.primitive == Primitive::Triangles { 1 } else { 4 }
    }
}

struct Builder {
    mesh: Mesh,
    first_vertex: usize,
    next_vertex: usize,
    first_primitive: usize,
    bounds: [Vec3A; 2],
}

impl Builder {
    const NO_BOUNDS: [Vec3A; 2] = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];

    fn new(primitive: Primitive, vertices: usize, indices: usize) -> Builder {
        let mesh = Mesh {
            primitive,
            clusters: Vec::new(),
            blocks: Vec::with_capacity((vertices + vertices / 8).div_ceil(LANES)),
            corners: Vec::with_capacity(indices / primitive.corners()),
        };
        Builder { mesh, first_vertex: 0, next_vertex: 0, first_primitive: 0, bounds: Builder::NO_BOUNDS }
    }

    #[inline]
    fn make_room(&mut self) {
        if self.next_vertex - self.first_vertex + 3 > CLUSTER_VERTICES
            || self.mesh.corners.len() - self.first_primitive == CLUSTER_PRIMITIVES
        {
            self.end_cluster();
        }
    }

    #[inline]
    fn push(&mut self, vertex: &Vertex) {
        let lane = self.next_vertex % LANES;
        if lane == 0 {
            self.mesh.blocks.push(VertexBlock::zeroed());
        }
        let block = &mut self.mesh.blocks[self.next_vertex / LANES];
        for axis in 0..3 {
            block.position[axis].0[lane] = vertex.position[axis];
            block.normal[axis].0[lane] = vertex.normal[axis];
        }
        block.color.0[lane] = vertex.color;
        for (rows, uv) in block.uv.iter_mut().zip(vertex.uv) {
            (rows[0].0[lane], rows[1].0[lane]) = (uv.x, uv.y);
        }
        let position = Vec3A::from(vertex.position);
        let [low, high] = self.bounds;
        // Written as comparisons so that a NaN leaves the bounds as they are.
        self.bounds = [
            Vec3A::select(position.cmplt(low), position, low),
            Vec3A::select(position.cmpgt(high), position, high),
        ];
        self.next_vertex += 1;
    }

    fn end_cluster(&mut self) {
        let [low, high] = std::mem::replace(&mut self.bounds, Builder::NO_BOUNDS).map(Vec3::from);
        let mut used_blocks = [0; CLUSTER_PRIMITIVES / LANES];
        for (used, corners) in
            used_blocks.iter_mut().zip(self.mesh.corners[self.first_primitive..].chunks(LANES))
        {
            *used = corners
                .as_flattened()
                .iter()
                .fold(0, |used, &corner| used | 1 << (usize::from(corner) / LANES));
        }
        self.mesh.clusters.push(Cluster {
            used_blocks,
            centre: (low + high) / 2.0,
            extent: (high - low) / 2.0,
            blocks: self.first_vertex / LANES..self.mesh.blocks.len(),
            primitives: self.first_primitive..self.mesh.corners.len(),
        });
        self.next_vertex = self.mesh.blocks.len() * LANES;
        (self.first_vertex, self.first_primitive) = (self.next_vertex, self.mesh.corners.len());
    }

    fn finish(mut self) -> Mesh {
        if self.first_primitive < self.mesh.corners.len() {
            self.end_cluster();
        }
        self.mesh
    }
}
