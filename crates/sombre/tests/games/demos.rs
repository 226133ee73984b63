//! `sombre demo`.

use std::collections::HashSet;

use image::{Rgb, RgbImage};

use crate::Game;

fn shot(game: &Game, arguments: &str) -> RgbImage {
    let outcome = game.sombre(&format!("demo {arguments} --headless --screenshot shot.png"));
    assert_eq!(outcome.status, 0, "{arguments}: {}", outcome.errors);
    image::open(game.path("shot.png")).unwrap().into_rgb8()
}

#[test]
fn every_listed_demo_moves_repeats_and_takes_any_size() {
    let game = Game::new("");
    let names = game.sombre("demo --list").lines;
    assert!(["show", "fire", "lander"].iter().all(|name| names.iter().any(|listed| listed == name)));
    for name in names {
        let [early, late, again] =
            [10, 30, 30].map(|frames| shot(&game, &format!("{name} --frames {frames}")));
        assert!([(320, 200), (240, 320)].contains(&late.dimensions()), "{name}");
        assert!(early != late && late == again, "{name}");
        assert_eq!(shot(&game, &format!("{name} --frames 2 --size 2001x1")).dimensions(), (2001, 1));
    }
}

#[test]
fn keys_do_what_set_does() {
    let game = Game::new("").with("keys.txt", "1 press p\n1 press right\n11 release right");
    let by_keys = shot(&game, "starfield --frames 20 --input keys.txt");
    assert!(by_keys == shot(&game, "starfield --frames 20 --set planet=1 --set YAW=370"));
    assert!(by_keys != shot(&game, "starfield --frames 20 --set planet=1"));
}

#[test]
fn a_users_picture_becomes_the_texture() {
    let game = Game::new("");
    RgbImage::from_fn(5, 3, |x, _| Rgb([0, 50 + 50 * x as u8, 0])).save(game.path("green.png")).unwrap();
    for name in ["rotozoom", "tunnel"] {
        let picture = shot(&game, &format!("{name} --frames 1 --texture green.png"));
        assert!(picture.pixels().all(|pixel| pixel[0] == 0 && pixel[2] == 0), "{name}");
        assert!(picture.pixels().collect::<HashSet<_>>().len() >= 5, "{name}");
    }
}

#[test]
fn mistakes_are_named() {
    let game = Game::new("");
    for (arguments, status, words) in [
        ("plazma", 2, "plasma"),
        ("fire --size 0x9", 2, "1 to 8192"),
        ("fire --set heat=1", 2, "wind, fuel, cooling"),
        ("fire --set fuel=256", 2, "0 to 255"),
        ("fire --texture game.dba", 2, "rotozoom"),
        ("tunnel --texture game.dba", 1, "game.dba"),
    ] {
        let outcome = game.sombre(&format!("demo {arguments} --headless --frames 1"));
        assert!(
            outcome.status == status && outcome.errors.contains(words),
            "{arguments}: {}",
            outcome.errors
        );
    }
}

#[test]
fn the_show_has_sound_and_can_be_skipped_to_its_end() {
    let presses: String =
        (1..40).map(|n| format!("{} press space\n{} release space\n", 7 * n, 7 * n + 1)).collect();
    let game = Game::new("").with("keys.txt", presses);
    shot(&game, "--input keys.txt --record show.wav");
    let mut sound = hound::WavReader::open(game.path("show.wav")).unwrap();
    // Thirteen scenes of seven frames.
    assert!(sound.duration().abs_diff(13 * 4410) < 700, "{}", sound.duration());
    assert!(sound.samples::<i16>().any(|level| level.unwrap() > 8000));
}
