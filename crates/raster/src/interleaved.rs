//! Meshes straight from a vertex buffer, and vertices back out of a mesh.

use glam::{Vec2, Vec3};

use crate::mesh::{CLUSTER_PRIMITIVES, Cluster, VertexBlock};
use crate::simd::{LANES, Row};
use crate::{Mesh, Primitive, Vertex, WHITE};

/// Whole triangles that also fill whole blocks.
const CLUSTER_CORNERS: usize = 15 * LANES;

/// Where each value lies in a vertex of 32-bit words that starts with its position.
#[derive(Clone, Copy, Debug)]
pub struct Interleaving {
    /// The words from one vertex to the next.
    pub stride: usize,
    /// Three floats.
    pub normal: Option<usize>,
    /// `0xAARRGGBB`.
    pub color: Option<usize>,
    /// Two floats each.
    pub uv: [Option<usize>; 2],
}

impl Mesh {
    /// Separate triangles from a vertex buffer, in one pass that is several times quicker than [`Mesh::unindexed`].
    /// Normals get unit length. A value that does not fit in the stride counts as missing.
    ///
    /// The memory of a `spare` mesh is used again, which halves the cost of replacing a large one in every frame.
    pub fn interleaved(words: &[u32], layout: &Interleaving, spare: Option<Mesh>) -> Mesh {
        let stride = layout.stride.max(3);
        let triangles = words.len() / stride / 3;
        let (mut blocks, mut corners) = spare.map(|spare| (spare.blocks, spare.corners)).unwrap_or_default();
        make_room(&mut blocks, (3 * triangles).div_ceil(LANES));
        make_room(&mut corners, triangles);
        let mut mesh = Mesh { primitive: Primitive::Triangles, clusters: Vec::new(), blocks, corners };
        let in_order: [[u8; 3]; CLUSTER_CORNERS / 3] =
            std::array::from_fn(|triangle| [0, 1, 2].map(|corner| (3 * triangle + corner) as u8));
        for cluster in words[..3 * triangles * stride].chunks(CLUSTER_CORNERS.saturating_mul(stride)) {
            let (first_block, first_triangle) = (mesh.blocks.len(), mesh.corners.len());
            let (mut low, mut high) = ([[f32::INFINITY; LANES]; 3], [[f32::NEG_INFINITY; LANES]; 3]);
            for vertices in cluster.chunks(LANES * stride) {
                mesh.blocks.push(block(vertices, stride, layout));
                for (axis, row) in mesh.blocks[mesh.blocks.len() - 1].position.iter().enumerate() {
                    for (lane, &value) in row.0.iter().enumerate() {
                        // Written as comparisons so that a NaN leaves the bounds as they are.
                        low[axis][lane] = if value < low[axis][lane] { value } else { low[axis][lane] };
                        high[axis][lane] = if value > high[axis][lane] { value } else { high[axis][lane] };
                    }
                }
            }
            mesh.corners.extend_from_slice(&in_order[..cluster.len() / stride / 3]);
            let low = Vec3::from(low.map(|lanes| lanes.into_iter().fold(f32::INFINITY, f32::min)));
            let high = Vec3::from(high.map(|lanes| lanes.into_iter().fold(f32::NEG_INFINITY, f32::max)));
            let present = (1_u16 << (mesh.blocks.len() - first_block)) - 1;
            mesh.clusters.push(Cluster {
                centre: (low + high) / 2.0,
                extent: (high - low) / 2.0,
                blocks: first_block..mesh.blocks.len(),
                primitives: first_triangle..mesh.corners.len(),
                // Sixteen triangles use three blocks.
                used_blocks: std::array::from_fn::<_, { CLUSTER_PRIMITIVES / LANES }, _>(|group| {
                    0b111_u16.unbounded_shl(3 * group as u32) & present
                }),
            });
        }
        mesh
    }

    /// The vertex at each corner of each primitive, in order.
    pub fn corners(&self) -> impl Iterator<Item = Vertex> {
        self.clusters.iter().flat_map(move |cluster| {
            let primitives = self.corners[cluster.primitives.clone()].iter();
            primitives.flat_map(|corners| &corners[..self.primitive.corners()]).map(move |&corner| {
                let (block, lane) = (
                    &self.blocks[cluster.blocks.start + usize::from(corner) / LANES],
                    usize::from(corner) % LANES,
                );
                let vector = |rows: &[Row<f32>; 3]| Vec3::from(rows.each_ref().map(|row| row.0[lane]));
                let uv = block.uv.each_ref().map(|[u, v]| Vec2::new(u.0[lane], v.0[lane]));
                Vertex {
                    position: vector(&block.position),
                    normal: vector(&block.normal),
                    color: block.color.0[lane],
                    uv,
                }
            })
        })
    }

    /// The lowest and highest corner of a box around the mesh, to within rounding. `None` if it is empty.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let boxes = self
            .clusters
            .iter()
            .map(|cluster| (cluster.centre - cluster.extent, cluster.centre + cluster.extent));
        boxes
            .filter(|(low, high)| !(low.is_nan() || high.is_nan()))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}

/// Empties `list`, and leaves it room for `count` items and not much more.
fn make_room<T>(list: &mut Vec<T>, count: usize) {
    if (count..=2 * count).contains(&list.capacity()) {
        list.clear();
    } else {
        *list = Vec::with_capacity(count);
    }
}

/// Up to sixteen vertices, field by field. Spare lanes repeat the last vertex.
#[inline(always)]
fn block(vertices: &[u32], stride: usize, layout: &Interleaving) -> VertexBlock {
    let last = vertices.len() - stride;
    let lanes: [&[u32]; LANES] = std::array::from_fn(|lane| &vertices[(lane * stride).min(last)..][..stride]);
    let normal = rows::<3>(&lanes, layout.normal);
    let scale: [f32; LANES] = std::array::from_fn(|lane| {
        let length =
            (normal[0].0[lane].powi(2) + normal[1].0[lane].powi(2) + normal[2].0[lane].powi(2)).sqrt();
        let scale = 1.0 / length;
        if scale < f32::INFINITY { scale } else { 0.0 }
    });
    VertexBlock {
        position: rows(&lanes, Some(0)),
        normal: [0, 1, 2].map(|axis| Row(std::array::from_fn(|lane| normal[axis].0[lane] * scale[lane]))),
        color: Row(layout
            .color
            .filter(|&at| at < stride)
            .map_or([WHITE; LANES], |at| std::array::from_fn(|lane| lanes[lane][at]))),
        uv: [rows(&lanes, layout.uv[0]), rows(&lanes, layout.uv[1])],
    }
}

#[inline(always)]
fn rows<const N: usize>(lanes: &[&[u32]; LANES], at: Option<usize>) -> [Row<f32>; N] {
    let mut rows = [Row([0.0; LANES]); N];
    if let Some(at) = at.filter(|&at| at <= lanes[0].len() - N) {
        for (lane, vertex) in lanes.iter().enumerate() {
            for (row, &word) in rows.iter_mut().zip(&vertex[at..at + N]) {
                row.0[lane] = f32::from_bits(word);
            }
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_makes_the_triangles_that_its_vertices_make() {
        let mut spare = None;
        for count in [0, 2, 3, 48, 243, 240, 1000, 900] {
            let vertex = |n: u32| Vertex {
                position: Vec3::new(n as f32, -(n as f32), 7.0),
                normal: Vec3::AXES[n as usize % 3],
                color: n,
                uv: [Vec2::ZERO, Vec2::new(0.5, n as f32)],
            };
            let vertices: Vec<_> = (0..count).map(vertex).collect();
            let words = |vertex: &Vertex| {
                let floats = [
                    vertex.position.to_array(),
                    (vertex.normal * 4.0).to_array(),
                    vertex.uv[1].extend(9.0).to_array(),
                ];
                floats
                    .as_flattened()
                    .iter()
                    .map(|float| float.to_bits())
                    .chain([vertex.color])
                    .collect::<Vec<_>>()
            };
            let layout = Interleaving { stride: 10, normal: Some(3), color: Some(9), uv: [Some(9), Some(6)] };
            let mesh =
                Mesh::interleaved(&vertices.iter().flat_map(words).collect::<Vec<_>>(), &layout, spare);
            assert!(mesh.corners().eq(vertices[..count as usize / 3 * 3].iter().copied()), "{count}");
            assert_eq!(mesh.bounds(), Mesh::unindexed(Primitive::Triangles, &vertices).bounds());
            spare = Some(mesh);
        }
    }
}
