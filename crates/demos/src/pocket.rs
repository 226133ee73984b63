//! Pocket's scenes, at any size.

use sombre_platform::{Frame, Host, Key};
use sombre_pocket_demos::{Demo, Error, HEIGHT, Keys, Player, Pocket, RATE, WIDTH, rgb888};
use sombre_vga::Size;

use crate::{Stop, Window};

/// Pocket's buffers, and how to stretch them over a frame.
pub(crate) struct Panel {
    width: usize,
    height: usize,
    colors: Vec<u16>,
    depths: Vec<u16>,
    /// The column that each of the frame's shows.
    columns: Vec<usize>,
}

impl Panel {
    /// Pocket's pixels are square, it has a largest size, and a lens needs more than one row.
    pub fn new(frame_width: usize, frame_height: usize, pixel_height: f32) -> Panel {
        let tall = (frame_height as f32 * pixel_height).round() as usize;
        let shrink = frame_width.max(tall).div_ceil(Pocket::MAX_SIDE);
        let (width, height) = (frame_width.div_ceil(shrink), tall.div_ceil(shrink).max(2));
        let columns = (0..frame_width).map(|x| x * width / frame_width).collect();
        Panel { width, height, colors: vec![0; width * height], depths: vec![0; width * height], columns }
    }

    pub fn draw(&mut self, player: &Player, frame: &mut [u32]) -> Result<(), Error> {
        player
            .draw_band(&mut Pocket::new(self.width, self.height, &mut self.colors, &mut self.depths)?, 0)?;
        let rows = frame.len() / self.columns.len();
        for (y, row) in frame.chunks_exact_mut(self.columns.len()).enumerate() {
            let source = &self.colors[y * self.height / rows * self.width..];
            for (pixel, &x) in row.iter_mut().zip(&self.columns) {
                let [red, green, blue] = rgb888(source[x]);
                *pixel = u32::from_be_bytes([255, red, green, blue]);
            }
        }
        Ok(())
    }
}

/// With no `size`, plays it on the screen that it was made for.
pub fn play_pocket(host: &mut dyn Host, demo: &Demo, size: Option<Size>) -> Result<(), Stop> {
    let (width, height) = size.map_or((WIDTH, HEIGHT), |size| (size.width(), size.height()));
    let (mut player, mut panel, mut pixels) =
        (demo.start()?, Panel::new(width, height, 1.0), vec![0; width * height]);
    let mut window = Window::new(host);
    window.rate = RATE;
    while !window.has_escaped() {
        panel.draw(&player, &mut pixels)?;
        window.frame(Frame::new(&pixels, width as u32, height as u32))?;
        let [left, right, up, down] =
            [Key::LEFT, Key::RIGHT, Key::UP, Key::DOWN].map(|key| window.input.is_down(key));
        player.step(Keys { left, right, up, down });
    }
    Ok(())
}
