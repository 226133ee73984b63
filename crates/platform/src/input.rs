//! Input events, and the state of keyboard and mouse that they add up to.

use std::collections::VecDeque;

use crate::{Host, Key};

/// The most typed characters that wait to be read; older ones are dropped.
const TYPED_LIMIT: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A key went down, or repeats. `text` is what it types in the user's layout: `'\r'` for enter, 8 for backspace.
    KeyDown {
        key: Key,
        text: Option<char>,
    },
    KeyUp(Key),
    /// A mouse button went down: 0 is left, 1 right, 2 middle, 3 and 4 the side buttons.
    ButtonDown(u8),
    ButtonUp(u8),
    /// The pointer is over this pixel of the frame.
    PointerAt {
        x: i32,
        y: i32,
    },
    /// The mouse moved by this much, even if the pointer is at an edge.
    MouseMoved {
        x: i32,
        y: i32,
    },
    /// The wheel turned away from the user, by 120 a notch.
    Wheel(i32),
    /// The keyboard went to another window, so nothing counts as held any more.
    FocusLost,
    FocusGained,
}

/// A gamepad or joystick as it is held now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gamepad {
    pub name: String,
    /// From -1 to 1, right and down being positive: X, Y, Z, the twists about those, and two sliders.
    pub axes: [f32; 8],
    /// One bit a button, the first in bit 0.
    pub buttons: u32,
    /// The direction pad: -1, 0 or 1 to the right and down.
    pub hat: (i8, i8),
}

/// A key or button. One that is pressed and released between two frames counts as down for the second.
#[derive(Clone, Copy, Debug, Default)]
struct Switch {
    held: bool,
    pressed: bool,
}

impl Switch {
    fn press(&mut self) {
        self.pressed |= !self.held;
        self.held = true;
    }

    fn is_down(self) -> bool {
        self.held || self.pressed
    }
}

/// Keyboard and mouse as a game polls them.
#[derive(Clone, Debug)]
pub struct Input {
    keys: [Switch; 256],
    buttons: [Switch; 8],
    /// The keys that are down and typed something, the latest last.
    typing: Vec<(Key, char)>,
    /// Characters typed and not yet taken, oldest first.
    pub typed: VecDeque<char>,
    /// The frame's pixel under the pointer.
    pub pointer: (i32, i32),
    /// All mouse movement so far, wrapping.
    pub travel: (i32, i32),
    /// All wheel movement so far, wrapping.
    pub wheel: i32,
    pub focused: bool,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            keys: [Switch::default(); 256],
            buttons: Default::default(),
            typing: Vec::new(),
            typed: VecDeque::new(),
            pointer: (0, 0),
            travel: (0, 0),
            wheel: 0,
            focused: true,
        }
    }
}

impl Input {
    /// Forgets the last frame's presses and takes the host's new events. Call it once a frame.
    pub fn next_frame(&mut self, host: &mut dyn Host) {
        self.forget_presses();
        while let Some(event) = host.next_event() {
            self.apply(event);
        }
    }

    /// Lets go of what was pressed and released since the last call.
    pub fn forget_presses(&mut self) {
        self.keys.iter_mut().chain(&mut self.buttons).for_each(|switch| switch.pressed = false);
        self.typing.retain(|(key, _)| self.keys[usize::from(key.0)].held);
    }

    pub fn apply(&mut self, event: Event) {
        match event {
            Event::KeyDown { key, text } => {
                self.keys[usize::from(key.0)].press();
                if let Some(character) = text {
                    self.typing.retain(|(other, _)| *other != key);
                    self.typing.push((key, character));
                    if self.typed.len() == TYPED_LIMIT {
                        self.typed.pop_front();
                    }
                    self.typed.push_back(character);
                }
            }
            Event::KeyUp(key) => self.keys[usize::from(key.0)].held = false,
            Event::ButtonDown(button) => self.buttons[usize::from(button % 8)].press(),
            Event::ButtonUp(button) => self.buttons[usize::from(button % 8)].held = false,
            Event::PointerAt { x, y } => self.pointer = (x, y),
            Event::MouseMoved { x, y } => {
                self.travel = (self.travel.0.wrapping_add(x), self.travel.1.wrapping_add(y))
            }
            Event::Wheel(turn) => self.wheel = self.wheel.wrapping_add(turn),
            Event::FocusLost => {
                self.focused = false;
                self.keys.iter_mut().chain(&mut self.buttons).for_each(|switch| switch.held = false);
            }
            Event::FocusGained => self.focused = true,
        }
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.keys[usize::from(key.0)].is_down()
    }

    /// Whether the key is down at this very moment, whatever it did since the last frame.
    pub fn is_held(&self, key: Key) -> bool {
        self.keys[usize::from(key.0)].held
    }

    /// Whether the key went down since the last frame.
    pub fn was_pressed(&self, key: Key) -> bool {
        self.keys[usize::from(key.0)].pressed
    }

    /// The keys that are down, by rising scan code.
    pub fn keys_down(&self) -> impl Iterator<Item = Key> {
        (1..=u8::MAX).map(Key).filter(|key| self.is_down(*key))
    }

    /// The character of the latest key that is still down.
    pub fn held_character(&self) -> Option<char> {
        self.typing.last().map(|(_, character)| *character)
    }

    /// One bit for each mouse button that is down, the left in bit 0.
    pub fn buttons(&self) -> u8 {
        self.buttons.iter().rev().fold(0, |bits, button| bits << 1 | u8::from(button.is_down()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_frames_lasts_one_frame() {
        let mut input = Input::default();
        input.apply(Event::KeyDown { key: Key::SPACE, text: Some(' ') });
        input.apply(Event::KeyUp(Key::SPACE));
        input.apply(Event::ButtonDown(1));
        input.apply(Event::ButtonUp(1));
        assert_eq!(
            (input.is_down(Key::SPACE), input.held_character(), input.buttons()),
            (true, Some(' '), 2)
        );
        input.forget_presses();
        assert_eq!((input.is_down(Key::SPACE), input.held_character(), input.buttons()), (false, None, 0));
    }

    #[test]
    fn losing_focus_releases_held_keys() {
        let mut input = Input::default();
        input.apply(Event::KeyDown { key: Key::LEFT, text: None });
        input.forget_presses();
        assert!(input.is_down(Key::LEFT) && !input.was_pressed(Key::LEFT));
        input.apply(Event::FocusLost);
        assert_eq!(input.keys_down().count(), 0);
    }
}
