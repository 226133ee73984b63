//! A screen with its back buffer, its ports, the retrace and the keyboard.

use alloc::vec;
use alloc::vec::Vec;

use crate::{Ports, Screen, Size};

/// Frames a second.
pub const RETRACE_RATE: u32 = 70;

/// What the card is plugged into: a window, or a panel and some buttons.
pub trait Monitor {
    /// Why no more can be shown, such as a closed window.
    type Off;

    /// Shows 0xAARRGGBB `pixels` in the shape of [`Size::aspect`], and waits for the next retrace.
    fn show(&mut self, pixels: &[u32], size: Size) -> Result<(), Self::Off>;

    /// The scan code of the oldest key press that has not been taken yet. It never waits.
    fn key(&mut self) -> Option<u8>;
}

pub struct Vga<M> {
    /// The back buffer. Its pixels are seen after a [`flip`](Self::flip), and its palette at the next retrace.
    pub back: Screen,
    pub monitor: M,
    front: Vec<u8>,
    shown: Vec<u32>,
    ports: Ports,
}

impl<M: Monitor> Vga<M> {
    pub fn new(monitor: M, size: Size) -> Self {
        let (front, shown) = (vec![0; size.area()], vec![0; size.area()]);
        Vga { back: Screen::new(size), monitor, front, shown, ports: Ports::default() }
    }

    /// Copies the back buffer to the front.
    pub fn flip(&mut self) {
        self.front.clear();
        self.front.extend_from_slice(self.back.pixels());
    }

    /// Shows the front buffer in the palette's present colours, and waits out a seventieth of a second.
    pub fn wait_retrace(&mut self) -> Result<(), M::Off> {
        self.shown.resize(self.back.size().area(), 0);
        self.back.palette.expand(&self.front, &mut self.shown);
        self.monitor.show(&self.shown, self.back.size())
    }

    /// The scan code of a key that has been pressed, if any has. It never waits.
    pub fn key(&mut self) -> Option<u8> {
        self.monitor.key()
    }

    /// Writes to one of the [`Ports`]. Any other port ignores it.
    pub fn outp(&mut self, port: u16, value: u8) {
        self.ports.write(&mut self.back.palette, port, value);
    }

    /// Reads one of the [`Ports`]. Any other port gives 255, as an empty bus does.
    pub fn inp(&mut self, port: u16) -> u8 {
        self.ports.read(&self.back.palette, port).unwrap_or(255)
    }
}
