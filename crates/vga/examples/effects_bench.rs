//! Times four effects with their palette expansion, on one thread, taking turns with another program.
//!
//! `effects_bench [--avx2] [BASELINE]`. BASELINE is called with a width and a height, and prints lines such as
//! `fire 48.4 us`. Each figure is the best of three turns, each the best of five rounds of 100 frames.

use std::error::Error;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use sombre_vga::{Screen, Size, effects};

const NAMES: [&str; 4] = ["rotozoom", "tunnel", "fire", "plasma"];
const FRAMES: u32 = 100;

fn microseconds(name: &str, size: Size) -> f64 {
    let (mut screen, mut shown) = (Screen::new(size), vec![0; size.area()]);
    let round = |_| {
        // Every round times the same frames. The one before them builds the tables.
        let mut effect = (effects::find(name).expect("it is built in").start)(1, None);
        effect.draw(&mut screen);
        let start = Instant::now();
        for _ in 0..FRAMES {
            effect.draw(&mut screen);
            screen.palette.expand(screen.pixels(), black_box(&mut shown));
        }
        start.elapsed().as_secs_f64() * 1e6 / f64::from(FRAMES)
    };
    (0..5).map(round).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, baseline): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word == "--avx2");
    sombre_vga::avoid_avx512(!flags.is_empty());
    for size in [Size::MODE_13H, Size::new(1920, 1080)?] {
        // `min` passes over NaN, which stays where there is no baseline.
        let (mut ours, mut theirs) = ([f64::NAN; 4], [f64::NAN; 4]);
        for _ in 0..3 {
            if let Some(program) = baseline.first() {
                let sides = [size.width(), size.height()].map(|side| side.to_string());
                let output = String::from_utf8(Command::new(program).args(sides).output()?.stdout)?;
                for (name, best) in NAMES.iter().zip(&mut theirs) {
                    let time = output.split_whitespace().skip_while(|word| word != name).nth(1);
                    *best = best.min(time.ok_or(format!("{program} gave no time for {name}"))?.parse()?);
                }
            }
            NAMES.iter().zip(&mut ours).for_each(|(name, best)| *best = best.min(microseconds(name, size)));
        }
        println!("{}x{}", size.width(), size.height());
        let mut product = 1.0;
        for ((name, ours), theirs) in NAMES.iter().zip(ours).zip(theirs) {
            product *= theirs / ours;
            let beside = format!(", baseline {theirs:7.1} us, {:.2}x", theirs / ours);
            println!("  {name:9}{ours:7.1} us{}", if baseline.is_empty() { "" } else { &beside });
        }
        if !baseline.is_empty() {
            println!("  geometric mean {:.2}x", product.powf(0.25));
        }
    }
    Ok(())
}
