//! Numbers, angles, vectors and matrices.

mod angles;
mod matrix4;
mod numbers;
mod vector_store;
mod vectors;

pub(crate) use vector_store::Vectors;

use crate::table::Command;

pub(crate) const BLOCKS: &[&[Command]] =
    &[numbers::COMMANDS, angles::COMMANDS, vectors::COMMANDS, matrix4::COMMANDS];
