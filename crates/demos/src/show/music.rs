//! The soundtrack: a chip tune in A minor. Each sample is a function of its time alone, so skipping costs nothing.

use std::f32::consts::TAU;

use sombre_platform::{SAMPLE_RATE, SoundSource};
use sombre_vga::RETRACE_RATE;

use super::script::{self, BAR};

pub const PAD: u8 = 1;
pub const ARPEGGIO: u8 = 2;
pub const BASS: u8 = 4;
pub const KICK: u8 = 8;
pub const DRUMS: u8 = 16;
pub const LEAD: u8 = 32;

const FRAME: u32 = SAMPLE_RATE / RETRACE_RATE;
/// Samples in a sixteenth note: 131 beats a minute.
const STEP: u32 = BAR * FRAME / 16;

/// A chord a bar, as MIDI notes: Am F C G, Am F Dm E.
const CHORDS: [[u8; 3]; 8] = [
    [57, 60, 64],
    [53, 57, 60],
    [60, 64, 67],
    [55, 59, 62],
    [57, 60, 64],
    [53, 57, 60],
    [62, 65, 69],
    [52, 56, 59],
];

/// The notes of each bar, with their lengths in steps.
const MELODY: [&[(u8, u32)]; 8] = [
    &[(76, 3), (81, 3), (83, 2), (84, 4), (83, 2), (81, 2)],
    &[(84, 3), (81, 3), (77, 6), (79, 2), (81, 2)],
    &[(79, 3), (76, 3), (79, 2), (84, 4), (86, 2), (88, 2)],
    &[(86, 6), (83, 2), (79, 8)],
    &[(88, 3), (84, 3), (81, 2), (88, 4), (86, 2), (84, 2)],
    &[(89, 3), (88, 3), (84, 6), (81, 2), (84, 2)],
    &[(86, 3), (89, 3), (88, 2), (86, 4), (84, 2), (81, 2)],
    &[(83, 6), (80, 2), (76, 4), (80, 2), (83, 2)],
];

pub struct Music {
    /// The instruments of each bar.
    parts: Vec<u8>,
    position: u32,
    last: [f32; 2],
    /// The last level before a jump. It dies away, where dropping it would click.
    tail: [f32; 2],
}

impl Music {
    pub fn new() -> Music {
        let parts = script::SCENES.iter().flat_map(|scene| (0..scene.bars).map(|_| scene.parts)).collect();
        Music { parts, position: 0, last: [0.0; 2], tail: [0.0; 2] }
    }

    pub fn seek(&mut self, frame: u32) {
        (self.position, self.tail) = (frame % script::length() * FRAME, self.last);
    }

    fn length(&self) -> u32 {
        self.parts.len() as u32 * 16 * STEP
    }

    /// One instrument's level at sample `at`.
    fn part(&self, part: u8, at: u32) -> f32 {
        let (bar, at) = ((at / (16 * STEP)) as usize, at % (16 * STEP));
        let chord = CHORDS[bar % 8];
        match self.parts[bar] & part {
            PAD => pad(chord, at),
            ARPEGGIO => arpeggio(chord, at),
            BASS => bass(chord[0], at),
            KICK => kick(at),
            DRUMS => drums(at, bar % 4 == 3),
            LEAD => lead(MELODY[bar % 8], at),
            _ => 0.0,
        }
    }

    fn sample(&self, at: u32) -> [f32; 2] {
        let middle: f32 = [PAD, BASS, KICK, DRUMS].map(|part| self.part(part, at)).iter().sum();
        let echoing = |steps: u32| {
            at.checked_sub(steps * STEP).map_or(0.0, |at| self.part(ARPEGGIO, at) + self.part(LEAD, at))
        };
        let dry = middle + echoing(0);
        let fade = (seconds(self.length() - at) / 4.0).min(1.0);
        [dry + 0.45 * echoing(3), dry + 0.3 * echoing(6)].map(|level| level * fade * 0.8)
    }
}

impl SoundSource for Music {
    fn fill(&mut self, out: &mut [[f32; 2]]) {
        for sample in out {
            let [left, right] = self.sample(self.position);
            self.last = [left + self.tail[0], right + self.tail[1]];
            self.tail = self.tail.map(|level| if level.abs() < 1e-6 { 0.0 } else { level * 0.99 });
            *sample = self.last;
            self.skip(1);
        }
    }

    fn skip(&mut self, samples: usize) {
        self.position = ((u64::from(self.position) + samples as u64) % u64::from(self.length())) as u32;
    }
}

fn seconds(samples: u32) -> f32 {
    samples as f32 / SAMPLE_RATE as f32
}

fn hertz(note: u8) -> f32 {
    440.0 * ((f32::from(note) - 69.0) / 12.0).exp2()
}

/// Rises from 0 at a note's start and is back there at its end, so that nothing clicks.
fn gate(at: u32, length: u32, edge: f32) -> f32 {
    (seconds(at.min(length - at)) / edge).min(1.0)
}

/// A sawtooth whose drop is rounded off over `softness` samples, which takes away both aliasing and brightness.
fn saw(hertz: f32, time: f32, softness: f32) -> f32 {
    let (phase, width) = ((hertz * time).fract(), (hertz * softness / SAMPLE_RATE as f32).min(0.5));
    let near = |distance: f32| (1.0 - distance / width).max(0.0).powi(2);
    2.0 * phase - 1.0 + near(phase) - near(1.0 - phase)
}

fn pulse(hertz: f32, time: f32, duty: f32, softness: f32) -> f32 {
    saw(hertz, time, softness) - saw(hertz, time + duty / hertz, softness)
}

fn noise(at: u32) -> f32 {
    let mixed = at.wrapping_mul(0x9e37_79b1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) as i32 as f32 / i32::MAX as f32
}

fn pad(chord: [u8; 3], at: u32) -> f32 {
    let voice =
        |note| [0.997, 1.003].map(|detune| saw(hertz(note) * detune, seconds(at), 24.0)).iter().sum::<f32>();
    0.04 * chord.map(voice).iter().sum::<f32>() * gate(at, 16 * STEP, 0.15)
}

fn arpeggio(chord: [u8; 3], at: u32) -> f32 {
    let (place, time) = ([0, 1, 2, 3, 4, 3, 2, 1][(at / STEP % 8) as usize], seconds(at % STEP));
    let note = chord[place % 3] + 12 * (1 + place as u8 / 3);
    0.07 * pulse(hertz(note), time, 0.25, 3.0) * (-time * 16.0).exp() * gate(at % STEP, STEP, 0.002)
}

fn bass(root: u8, at: u32) -> f32 {
    let (octave, at) = ([0, 0, 12, 0, 0, 12, 0, 12][(at / STEP / 2) as usize], at % (2 * STEP));
    let (pitch, time) = (hertz(33 + (root - 33) % 12 + octave), seconds(at));
    let tone = saw(pitch, time, 6.0 + 500.0 * time) - 0.5 * (TAU * pitch * time).sin();
    0.16 * tone * (-time * 3.0).exp() * gate(at, 2 * STEP, 0.005)
}

fn kick(at: u32) -> f32 {
    let time = seconds(at % (4 * STEP));
    let turns = 48.0 * time + 3.5 * (1.0 - (-time * 38.0).exp());
    0.38 * (TAU * turns).sin() * (-time * 11.0).exp() * gate(at % (4 * STEP), 4 * STEP, 0.001)
}

/// A snare on the second and fourth beats, or a roll to end a phrase, and hi-hats between.
fn drums(at: u32, rolls: bool) -> f32 {
    let (step, time) = (at / STEP, seconds(at % STEP));
    let level = if step % 8 == 4 || (rolls && step > 12) {
        (0.17 * noise(at / 2) + 0.12 * (TAU * 190.0 * time).sin()) * (-time * 20.0).exp()
    } else {
        (noise(at) - noise(at + 1))
            * if step % 4 == 2 { 0.045 * (-time * 25.0).exp() } else { 0.025 * (-time * 90.0).exp() }
    };
    level * gate(at % STEP, STEP, 0.001)
}

fn lead(notes: &[(u8, u32)], mut at: u32) -> f32 {
    for &(note, steps) in notes {
        if at < steps * STEP {
            let time = seconds(at);
            let vibrato = 0.0003 * (TAU * 5.5 * time).sin() * (time * 2.5).min(1.0);
            let tone = pulse(hertz(note - 12), time + vibrato, 0.5 - 0.3 * (-time * 4.0).exp(), 2.0);
            return 0.12 * tone * (0.6 + 0.4 * (-time * 6.0).exp()) * gate(at, steps * STEP, 0.008);
        }
        at -= steps * STEP;
    }
    0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_melody_fills_its_bars_and_is_in_tune() {
        assert!(MELODY.iter().all(|bar| bar.iter().map(|note| note.1).sum::<u32>() == 16));
        // The second note is a 440 Hz A.
        let levels: Vec<f32> = (3 * STEP..6 * STEP).map(|at| lead(MELODY[0], at)).collect();
        let waves = levels.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        assert!((waves as f32 / seconds(3 * STEP) - 440.0).abs() < 5.0, "{waves}");
    }

    #[test]
    fn every_scene_is_heard_and_none_clips() {
        let mut music = Music::new();
        for (start, scene) in script::timetable() {
            let mut bar = vec![[0.0; 2]; 16 * STEP as usize];
            music.seek(start);
            music.fill(&mut bar);
            let peak = bar.as_flattened().iter().fold(0.0, |peak: f32, level| peak.max(level.abs()));
            assert!((0.1..1.0).contains(&peak), "{}: {peak}", scene.demo);
        }
    }
}
