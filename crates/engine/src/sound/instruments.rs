//! A small General MIDI SoundFont, made of one cycle of a wave and an envelope for each family of instruments.

use std::f32::consts::TAU;

/// One cycle at this length and rate is the A of MIDI key 57, 220 Hz.
const CYCLE: usize = 200;
const RATE: u32 = 44_000;
const ROOT_KEY: u8 = 57;
const NOISE_LENGTH: usize = 16_000;
/// The format wants silence after each sample.
const GAP: usize = 46;
const DRUM_BANK: u16 = 128;

// The SoundFont generators in use.
const PITCH_FALL: u16 = 7;
const PITCH_FALL_TIME: u16 = 28;
const PITCH_SUSTAIN: u16 = 29;
const ATTACK: u16 = 34;
const DECAY: u16 = 36;
const SUSTAIN: u16 = 37;
const RELEASE: u16 = 38;
const INSTRUMENT: u16 = 41;
const KEY_RANGE: u16 = 43;
const ATTENUATION: u16 = 48;
const SAMPLE: u16 = 53;
const LOOPS: u16 = 54;
const FIXED_KEY_TUNING: u16 = 51;
const SCALE_TUNING: u16 = 56;

#[derive(Clone, Copy)]
enum Wave {
    Sine,
    Mellow,
    Hollow,
    Bright,
    Noise,
}

use Wave::*;

/// For each eight programs, from piano to sound effects: wave, seconds of attack, and seconds to die away (0 for never).
const FAMILIES: [(Wave, f32, f32); 16] = [
    (Mellow, 0.002, 7.0),
    (Sine, 0.002, 3.5),
    (Hollow, 0.01, 0.0),
    (Bright, 0.002, 5.0),
    (Mellow, 0.004, 8.0),
    (Bright, 0.06, 0.0),
    (Bright, 0.12, 0.0),
    (Bright, 0.03, 0.0),
    (Hollow, 0.03, 0.0),
    (Sine, 0.04, 0.0),
    (Hollow, 0.005, 0.0),
    (Mellow, 0.25, 0.0),
    (Mellow, 0.1, 12.0),
    (Bright, 0.002, 3.0),
    (Sine, 0.002, 1.2),
    (Noise, 0.05, 2.0),
];

/// For a range of drum keys: wave, semitones above the root, seconds to die away, and centibels of attenuation.
const DRUMS: [(u8, u8, Wave, i16, f32, i16); 10] = [
    (35, 36, Sine, -24, 0.7, 0),
    (37, 40, Noise, -10, 0.6, 60),
    (41, 41, Sine, -15, 0.9, 30),
    (42, 44, Noise, 0, 0.2, 250),
    (45, 45, Sine, -10, 0.9, 30),
    (46, 46, Noise, 0, 0.9, 280),
    (47, 48, Sine, -5, 0.8, 30),
    (49, 59, Noise, 0, 2.2, 300),
    (60, 68, Sine, 3, 0.4, 100),
    (69, 81, Noise, -3, 0.3, 280),
];

impl Wave {
    const ALL: [Wave; 5] = [Sine, Mellow, Hollow, Bright, Noise];

    fn samples(self) -> Vec<i16> {
        let strength = |harmonic: f32| match self {
            Mellow => harmonic.powi(-2),
            Hollow => 0.7 * (harmonic % 2.0) / harmonic,
            Bright => 0.55 / harmonic,
            Sine | Noise => f32::from(harmonic == 1.0),
        };
        let level = |at: usize| {
            (1..=10).map(|n| strength(n as f32) * (TAU * (n * at) as f32 / CYCLE as f32).sin()).sum::<f32>()
        };
        let noise = std::iter::successors(Some(1u32), |seed| {
            Some(seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
        });
        match self {
            Noise => noise.take(NOISE_LENGTH).map(|seed| (seed >> 16) as i16 / 2).collect(),
            _ => (0..CYCLE * 2).map(|at| (level(at) * 14_000.0) as i16).collect(),
        }
    }
}

fn timecents(seconds: f32) -> i16 {
    (1200.0 * seconds.max(0.001).log2()) as i16
}

/// The settings of one instrument for a range of keys.
fn zone(keys: [u8; 2], wave: Wave, attack: f32, decay: f32, more: &[(u16, i16)]) -> Vec<(u16, i16)> {
    let sustain = if decay > 0.0 { 1000 } else { 50 };
    let envelope = [
        (ATTACK, timecents(attack)),
        (DECAY, timecents(decay.max(0.2))),
        (SUSTAIN, sustain),
        (RELEASE, timecents(0.5)),
    ];
    [&[(KEY_RANGE, i16::from_le_bytes(keys))], &envelope[..], more, &[(LOOPS, 1), (SAMPLE, wave as i16)]]
        .concat()
}

fn chunk(name: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    [name, &(content.len() as u32).to_le_bytes()[..], &content].concat()
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The format's two lists for zones: where each one's settings start, and the settings. Each has a closing record.
fn zone_lists(zones: &[Vec<(u16, i16)>]) -> (Vec<u8>, Vec<u8>) {
    let (mut starts, mut settings) = (Vec::new(), Vec::new());
    for zone in zones.iter().chain([&vec![(0, 0)]]) {
        starts.extend(words(&[settings.len() as u16 / 4, 0]));
        settings.extend(zone.iter().flat_map(|&(generator, value)| words(&[generator, value as u16])));
    }
    (starts, settings)
}

/// The bytes of the `.sf2` file.
pub(super) fn sound_font() -> Vec<u8> {
    const NO_NAME: &[u8] = &[0; 20];
    let (mut samples, mut sample_headers) = (Vec::<i16>::new(), Vec::new());
    for wave in Wave::ALL.map(Wave::samples) {
        let (start, end) = (samples.len() as u32, (samples.len() + wave.len()) as u32);
        let places = [start, end, start, end - CYCLE as u32, RATE].map(u32::to_le_bytes);
        sample_headers.extend([NO_NAME, places.as_flattened(), &[ROOT_KEY, 0, 0, 0, 1, 0]].concat());
        samples.extend(wave.into_iter().chain([0; GAP]));
    }

    let drum = |&(low, high, wave, pitch, decay, attenuation): &(u8, u8, Wave, i16, f32, i16)| {
        let fall = [
            (PITCH_FALL, if matches!(wave, Sine) { 1500 } else { 0 }),
            (PITCH_FALL_TIME, timecents(0.07)),
            (PITCH_SUSTAIN, 1000),
        ];
        let rest = [
            (SCALE_TUNING, 0),
            (FIXED_KEY_TUNING, pitch),
            (ATTENUATION, attenuation),
            (RELEASE, timecents(decay)),
        ];
        zone([low, high], wave, 0.0, decay, &[&fall[..], &rest].concat())
    };
    let melodic = FAMILIES.iter().map(|&(wave, attack, decay)| zone([0, 127], wave, attack, decay, &[]));
    let zones: Vec<_> = melodic.chain(DRUMS.iter().map(drum)).collect();
    let first_zones = (0..=FAMILIES.len()).chain([zones.len()]);
    let instruments: Vec<u8> =
        first_zones.flat_map(|first| [NO_NAME, &words(&[first as u16])].concat()).collect();

    // Program 128 stands for the drum kit, and 129 for the closing record.
    let preset = |program: u16| {
        [NO_NAME, &words(&[program % 128, program / 128 * DRUM_BANK, program]), &[0; 12]].concat()
    };
    let presets: Vec<u8> = (0..130).flat_map(preset).collect();
    let preset_zones: Vec<_> = (0..129).map(|program| vec![(INSTRUMENT, program / 8)]).collect();
    let ((preset_starts, preset_settings), (starts, settings)) =
        (zone_lists(&preset_zones), zone_lists(&zones));

    let lists = [
        chunk(b"phdr", &[&presets]),
        chunk(b"pbag", &[&preset_starts]),
        chunk(b"pmod", &[&[0; 10]]),
        chunk(b"pgen", &[&preset_settings]),
        chunk(b"inst", &[&instruments]),
        chunk(b"ibag", &[&starts]),
        chunk(b"imod", &[&[0; 10]]),
        chunk(b"igen", &[&settings]),
        chunk(b"shdr", &[&sample_headers, &[0; 46]]),
    ];
    let info = chunk(b"LIST", &[b"INFO", &chunk(b"ifil", &[&words(&[2, 1])])]);
    let sound = chunk(b"LIST", &[b"sdta", &chunk(b"smpl", &[&words(bytemuck::cast_slice(&samples))])]);
    chunk(b"RIFF", &[b"sfbk", &info, &sound, &chunk(b"LIST", &[b"pdta", &lists.concat()])])
}
