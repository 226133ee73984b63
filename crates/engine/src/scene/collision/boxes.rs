//! Boxes against boxes.

use glam::{Affine3A, Mat3A, Vec3A};

use crate::scene::Extent;

pub(super) struct TurnedBox {
    pub centre: Vec3A,
    pub half: Vec3A,
    /// Of unit length.
    pub axes: Mat3A,
}

impl TurnedBox {
    pub fn around(extent: Extent, matrix: &Affine3A) -> TurnedBox {
        let columns = [0, 1, 2].map(|axis| matrix.matrix3.col(axis));
        let [x, y, z] = columns.map(Vec3A::normalize_or_zero);
        let half = extent.size() * 0.5 * Vec3A::from_array(columns.map(Vec3A::length));
        TurnedBox { centre: matrix.transform_point3a(extent.centre()), half, axes: Mat3A::from_cols(x, y, z) }
    }

    /// How far it reaches from its centre along `direction`, times that direction's length.
    fn reach(&self, direction: Vec3A) -> f32 {
        (self.axes.transpose() * direction).abs().dot(self.half)
    }

    /// They overlap unless a plane fits between them, and one of fifteen will if any does.
    pub fn overlaps(&self, other: &TurnedBox) -> bool {
        let [own, theirs] = [self, other].map(|turned| [0, 1, 2].map(|axis| turned.axes.col(axis)));
        let edges = own.into_iter().flat_map(|edge| theirs.map(|other| edge.cross(other)));
        let mut directions =
            own.into_iter().chain(theirs).chain(edges.filter(|cross| cross.length_squared() > 1e-8));
        directions.all(|along| {
            (other.centre - self.centre).dot(along).abs() <= self.reach(along) + other.reach(along)
        })
    }

    /// The axis of this box along which `other` is furthest outside it.
    pub fn face_towards(&self, other: &TurnedBox) -> Vec3A {
        let gaps = [0, 1, 2].map(|axis| {
            let along = self.axes.col(axis);
            (other.centre - self.centre).dot(along).abs() - self.half[axis] - other.reach(along)
        });
        self.axes.col(Vec3A::from_array(gaps).max_position())
    }
}

/// One of the six sides of a box that lies along the axes.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub axis: usize,
    low: bool,
}

/// The side of `obstacle` that is nearest to the facing side of `mover`.
pub(super) fn nearest_side(mover: Extent, obstacle: Extent) -> Side {
    let sides = (0..6).map(|number| Side { axis: number / 2, low: number % 2 == 0 });
    let gap = |side: &Side| side.depth(mover, obstacle)[side.axis].abs();
    sides.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(Side { axis: 0, low: true })
}

impl Side {
    /// How far `mover` has gone in through this side of `obstacle`.
    pub fn depth(self, mover: Extent, obstacle: Extent) -> Vec3A {
        let mut depth = Vec3A::ZERO;
        depth[self.axis] =
            if self.low { mover.max - obstacle.min } else { mover.min - obstacle.max }[self.axis];
        depth
    }
}
