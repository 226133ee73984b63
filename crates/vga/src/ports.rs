//! The palette as a DOS program saw it: through I/O ports.

use crate::{Color, Palette};

/// Where the next write and the next read will fall.
#[derive(Clone, Debug, Default)]
pub struct Ports {
    writing: Cursor,
    reading: Cursor,
    /// A colour changes only once its blue has arrived.
    pending: Color,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    index: u8,
    channel: usize,
}

impl Cursor {
    /// Moves on by a channel, and gives the place before that.
    fn advance(&mut self) -> Cursor {
        let before = *self;
        self.channel = (self.channel + 1) % 3;
        self.index = self.index.wrapping_add(u8::from(self.channel == 0));
        before
    }
}

impl Ports {
    /// Takes the index of the first colour to read.
    pub const READ_INDEX: u16 = 0x3c7;
    /// Takes the index of the first colour to write.
    pub const WRITE_INDEX: u16 = 0x3c8;
    /// Takes or gives red, green and blue, and then moves on to the next colour.
    pub const DATA: u16 = 0x3c9;

    /// Gives `None` if nothing listens at `port`.
    pub fn write(&mut self, palette: &mut Palette, port: u16, value: u8) -> Option<()> {
        match port {
            Self::READ_INDEX => self.reading = Cursor { index: value, channel: 0 },
            Self::WRITE_INDEX => self.writing = Cursor { index: value, channel: 0 },
            Self::DATA => {
                let Cursor { index, channel } = self.writing.advance();
                self.pending[channel] = value;
                if channel == 2 {
                    palette.set(index, self.pending);
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Gives `None` if nothing answers at `port`.
    pub fn read(&mut self, palette: &Palette, port: u16) -> Option<u8> {
        match port {
            Self::WRITE_INDEX => Some(self.writing.index),
            Self::DATA => {
                let Cursor { index, channel } = self.reading.advance();
                Some(palette.get(index)[channel])
            }
            _ => None,
        }
    }
}
