//! Canvas, sprites, text, 3D scene, collision and sound mixer for retro games.
