//! Input scripts: keys and mouse, frame by frame.

use std::collections::VecDeque;
use std::path::Path;

use sombre_platform::{Event, Key};

use crate::HostError;

const ACTIONS: &str = "press KEY, release KEY, type TEXT, mouse X Y, move X Y or wheel NOTCHES";

/// The events that are still to come, each with the number of frames that go before it.
#[derive(Debug, Default)]
pub(crate) struct Script {
    events: VecDeque<(u64, Event)>,
    held: Vec<Key>,
    /// Where the pointer is, to tell how far `mouse` moves it.
    pub pointer: (i32, i32),
}

impl Script {
    pub fn read(path: &Path) -> Result<Script, HostError> {
        let bytes = std::fs::read(path).map_err(|error| HostError::file(path, error))?;
        Script::parse(&sombre_platform::text::decode(&bytes)).map_err(|(line, cause)| HostError::Script {
            path: path.to_owned(),
            line,
            cause,
        })
    }

    fn parse(text: &str) -> Result<Script, (usize, String)> {
        let mut events = Vec::new();
        for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
            let line = line.split('#').next().unwrap_or_default().trim_end_matches('\u{1a}').trim();
            if !line.is_empty() {
                let (frame, found) = parse_line(line).map_err(|cause| (index + 1, cause))?;
                events.extend(found.into_iter().map(|event| (frame, event)));
            }
        }
        events.sort_by_key(|(frame, _)| *frame);
        Ok(Script { events: events.into(), ..Script::default() })
    }

    pub fn next_frame(&self) -> Option<u64> {
        self.events.front().map(|(frame, _)| *frame)
    }

    /// Moves the events that are due after `frames` frames to `queue`.
    pub fn deliver(&mut self, frames: u64, queue: &mut VecDeque<Event>) {
        while let Some((_, mut event)) = self.events.pop_front_if(|(frame, _)| *frame <= frames) {
            match &mut event {
                // Pressing a key again is a new stroke, even if the script never released it.
                Event::KeyDown { key, .. } if self.held.contains(key) => queue.push_back(Event::KeyUp(*key)),
                Event::KeyDown { key, .. } => self.held.push(*key),
                Event::KeyUp(key) => self.held.retain(|held| held != key),
                Event::PointerAt { x, y } => {
                    let from = std::mem::replace(&mut self.pointer, (*x, *y));
                    queue.push_back(Event::MouseMoved {
                        x: x.wrapping_sub(from.0),
                        y: y.wrapping_sub(from.1),
                    });
                }
                _ => {}
            }
            if let Event::KeyDown { key, text: Some(text) } = &mut event
                && self.held.contains(&Key::LEFT_SHIFT)
            {
                *text = key.us_character(true).unwrap_or(*text);
            }
            queue.push_back(event);
        }
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn parse_line(line: &str) -> Result<(u64, Vec<Event>), String> {
    let (frame, rest) = first_word(line);
    let frame =
        frame.parse::<u32>().map_err(|_| format!("a line starts with its frame number, not {frame:?}"))?;
    let (action, rest) = first_word(rest);
    let events = match action.to_ascii_lowercase().as_str() {
        "press" => vec![switch(rest, true)?],
        "release" => vec![switch(rest, false)?],
        "type" => rest.chars().flat_map(stroke).collect(),
        "mouse" => numbers(rest).map(|[x, y]| vec![Event::PointerAt { x, y }])?,
        "move" => numbers(rest).map(|[x, y]| vec![Event::MouseMoved { x, y }])?,
        "wheel" => numbers(rest).map(|[notches]| vec![Event::Wheel(notches.saturating_mul(120))])?,
        _ => return Err(format!("expected {ACTIONS}, not {action:?}")),
    };
    Ok((frame.into(), events))
}

fn stroke(character: char) -> [Event; 2] {
    let key = Key::typing(character).unwrap_or(Key::UNKNOWN);
    [Event::KeyDown { key, text: Some(character) }, Event::KeyUp(key)]
}

fn switch(name: &str, down: bool) -> Result<Event, String> {
    if let Some(Ok(button @ 1..=5)) = name.to_ascii_lowercase().strip_prefix("mouse").map(str::parse::<u8>) {
        return Ok(if down { Event::ButtonDown(button - 1) } else { Event::ButtonUp(button - 1) });
    }
    let key = Key::from_name(name).ok_or_else(|| {
        format!("no key is named {name:?}; names are like a, 7, up, space, enter, escape, shift, control, f1 and mouse1")
    })?;
    Ok(if down { Event::KeyDown { key, text: key.us_character(false) } } else { Event::KeyUp(key) })
}

fn numbers<const N: usize>(text: &str) -> Result<[i32; N], String> {
    let found: Option<Vec<i32>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
    found
        .and_then(|found| found.try_into().ok())
        .ok_or_else(|| format!("expected {N} whole numbers, not {text:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(text: &str, frames: u64) -> Vec<Event> {
        let mut queue = VecDeque::new();
        Script::parse(text).unwrap().deliver(frames, &mut queue);
        queue.into()
    }

    #[test]
    fn events_come_by_frame_whatever_the_order_and_line_ends() {
        let found = events("9 press up\r2\tPRESS Mouse2 # aim\r\n\n1 mouse 3 -4\n", 2);
        assert_eq!(
            found,
            [Event::MouseMoved { x: 3, y: -4 }, Event::PointerAt { x: 3, y: -4 }, Event::ButtonDown(1)]
        );
    }

    #[test]
    fn shift_changes_what_a_key_types() {
        assert_eq!(
            events("0 press shift\n0 press a", 0)[1],
            Event::KeyDown { key: Key(30), text: Some('A') }
        );
    }

    #[test]
    fn a_bad_line_is_named() {
        for bad in ["press a", "1 jump", "1 press sideways", "1 mouse 5", "-1 press a"] {
            assert_eq!(Script::parse(&format!("# first\r\n{bad}")).unwrap_err().0, 2, "{bad}");
        }
    }
}
