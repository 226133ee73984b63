//! Canvas, sprites, text, 3D scene, collision and sound mixer for retro games.

mod canvas;
mod image;
mod picture;

pub use canvas::{Canvas, SharedRenderer};
pub use image::Image;
pub use picture::{OPAQUE, Picture, PictureError, PictureFormat};
