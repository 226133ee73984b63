//! Reads 3D model files into one model type.
