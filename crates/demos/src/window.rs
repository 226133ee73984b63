//! A host as the monitor and keyboard of a VGA.

use std::collections::VecDeque;

use sombre_platform::{Ended, Event, Frame, Host, Input, Key, Pace};
use sombre_vga::{Monitor, RETRACE_RATE, Size};

/// Presses wait in a buffer as long as the BIOS's.
const KEY_BUFFER: usize = 15;

pub struct Window<'a> {
    pub host: &'a mut dyn Host,
    pub input: Input,
    /// Frames a second.
    pub rate: u32,
    presses: VecDeque<Key>,
}

impl<'a> Window<'a> {
    pub fn new(host: &'a mut dyn Host) -> Self {
        Window { host, input: Input::default(), rate: RETRACE_RATE, presses: VecDeque::new() }
    }

    pub(crate) fn has_escaped(&self) -> bool {
        self.input.is_down(Key::ESCAPE)
    }

    /// Shows a frame, waits out its time and takes in new input.
    pub(crate) fn frame(&mut self, frame: Frame) -> Result<(), Ended> {
        self.host.present(frame);
        self.host.end_frame(Pace::Rate(self.rate))?;
        self.input.forget_presses();
        while let Some(event) = self.host.next_event() {
            if let Event::KeyDown { key, .. } = event
                && self.presses.len() < KEY_BUFFER
            {
                self.presses.push_back(key);
            }
            self.input.apply(event);
        }
        Ok(())
    }
}

impl Monitor for Window<'_> {
    type Off = Ended;

    fn show(&mut self, pixels: &[u32], size: Size) -> Result<(), Ended> {
        self.frame(Frame {
            pixels,
            width: size.width() as u32,
            height: size.height() as u32,
            aspect: size.aspect(),
        })
    }

    fn key(&mut self) -> Option<u8> {
        self.presses.pop_front().map(|key| key.0)
    }
}
