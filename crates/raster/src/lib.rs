//! A fast 3D and 2D renderer for the CPU.
