use std::io::BufReader;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, Frames};

use crate::Game;

const MOVING_DOT: &str = "set display mode 16, 8, 32 : sync on : sync rate 10
    for x = 1 to 3 : cls rgb(0, 0, 90) : dot x, 2, rgb(255, 200, 0) : sync : next x : sync : wait 1000";

/// For each frame, how far across its dot is and how many milliseconds it lasts.
fn dots(frames: Frames<'_>) -> Vec<(Vec<u32>, u32)> {
    let describe = |frame: image::Frame| {
        let (time, parts) = frame.delay().numer_denom_ms();
        ((0..16).filter(|&x| frame.buffer()[(x, 2)].0 != [0, 0, 90, 255]).collect(), time / parts)
    };
    frames.map(Result::unwrap).map(describe).collect()
}

#[test]
fn gif_and_png_hold_each_picture_for_its_time() {
    let (game, expected) = (Game::new(MOVING_DOT), [(vec![1], 100), (vec![2], 100), (vec![3], 1200)]);
    let record = |name: &str| {
        game.run(&format!("--record {name}"));
        BufReader::new(std::fs::File::open(game.path(name)).unwrap())
    };
    assert_eq!(dots(GifDecoder::new(record("run.gif")).unwrap().into_frames()), expected);
    assert_eq!(dots(PngDecoder::new(record("run.PNG")).unwrap().apng().unwrap().into_frames()), expected);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_run() {
    for options in ["--record run.doc", "--record nowhere/run.gif", "--screenshot nowhere/shot.png"] {
        let outcome = Game::new("print 1").attempt(options);
        assert!(outcome.status != 0 && outcome.lines.is_empty(), "{options}");
    }
}
