//! Keyboard, mouse, gamepads and the clipboard.

mod dialog;
mod joystick;
mod keyboard;
mod mouse;

use std::collections::VecDeque;
use std::time::Duration;

use sombre_platform::{Event, Host, Input, Key};

use crate::table::Command;
use crate::{Error, Machine, Result};

pub(crate) const BLOCKS: &[&[Command]] = &[keyboard::COMMANDS, mouse::COMMANDS, joystick::COMMANDS];

/// When more events than this wait, the oldest are applied whether or not the program has asked.
const MOST_WAITING: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Controls {
    state: Input,
    /// Events are applied when the program asks, so that `wait key` and `input` can take them one at a time.
    waiting: VecDeque<Event>,
    strokes: keyboard::Strokes,
    ignores_escape: bool,
    pub has_escaped: bool,
    pub pauses_without_focus: bool,
    /// Control+F3 turns this on and off.
    pub wants_overlay: bool,
    mouse: mouse::Mouse,
    joystick: joystick::Joystick,
}

impl Controls {
    /// Has the input that is there before the first frame.
    pub fn new(host: &mut dyn Host) -> Controls {
        let mut controls = Controls::default();
        controls.fetch(host);
        controls
    }

    fn fetch(&mut self, host: &mut dyn Host) {
        while let Some(event) = host.next_event() {
            self.has_escaped |=
                matches!(event, Event::KeyDown { key: Key::ESCAPE, .. }) && !self.ignores_escape;
            if self.waiting.len() >= MOST_WAITING {
                self.apply_waiting();
            }
            self.waiting.push_back(event);
        }
    }

    pub fn has_news(&self) -> bool {
        !self.waiting.is_empty()
    }

    #[inline]
    fn apply_waiting(&mut self) {
        while let Some(event) = self.waiting.pop_front() {
            self.apply(event);
        }
    }

    fn apply(&mut self, event: Event) {
        if let Event::KeyDown { key, text: Some(character) } = event
            && !self.state.is_held(key)
        {
            self.strokes.add(character);
        }
        if matches!(event, Event::KeyDown { key: Key::F3, .. }) && !self.state.is_held(Key::F3) {
            self.wants_overlay ^=
                self.state.is_held(Key::LEFT_CONTROL) || self.state.is_held(Key::RIGHT_CONTROL);
        }
        self.state.apply(event);
    }
}

impl Machine {
    /// Keyboard and mouse as they are now.
    #[inline]
    fn input_state(&mut self) -> &mut Input {
        self.note_input_asked();
        self.controls.apply_waiting();
        &mut self.controls.state
    }

    /// Takes the host's events. The escape key ends the run, unless the program has disabled that.
    pub(crate) fn fetch_input(&mut self) -> Result {
        self.controls.fetch(&mut *self.host);
        if self.controls.has_escaped { Err(Error::ended()) } else { Ok(()) }
    }

    /// Starts a new frame of input. A key that was tapped since the last one counts as down until the next.
    pub(crate) fn next_input(&mut self) -> Result {
        self.controls.state.forget_presses();
        self.controls.apply_waiting();
        self.controls.strokes.next_frame();
        self.controls.joystick.forget_state();
        self.update_mouse_capture();
        while self.controls.pauses_without_focus && !self.controls.state.focused {
            self.host.wait_for_event(Some(Duration::from_secs(1)))?;
            self.fetch_input()?;
            self.controls.apply_waiting();
        }
        self.fetch_input()
    }

    /// Sets aside what a user pressed before being asked. A script's events are all meant, so they stay.
    pub(crate) fn start_waiting_for_input(&mut self) {
        if self.host.has_window() && self.frames.has_been_shown() {
            self.controls.apply_waiting();
        }
        self.controls.state.forget_presses();
        self.frames.has_unread_text = false;
    }

    /// Applies events one by one, waiting for more if need be, until `accept` makes something of one.
    fn wait_for<T>(&mut self, accept: impl Fn(Event, &Input) -> Option<T>) -> Result<T> {
        loop {
            while let Some(event) = self.controls.waiting.pop_front() {
                let accepted = accept(event, &self.controls.state);
                self.controls.state.forget_presses();
                self.controls.strokes = keyboard::Strokes::default();
                self.controls.apply(event);
                if let Some(value) = accepted {
                    return Ok(value);
                }
            }
            self.await_input()?;
        }
    }

    /// Waits for the next character that is typed. It does not go to `entry$()`.
    pub(crate) fn next_typed(&mut self) -> Result<char> {
        let typed =
            self.wait_for(|event, _| if let Event::KeyDown { text, .. } = event { text } else { None })?;
        self.controls.state.typed.clear();
        self.controls.strokes = keyboard::Strokes::default();
        Ok(typed)
    }
}
