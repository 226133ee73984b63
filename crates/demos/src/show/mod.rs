//! The show: one scene after another, in time with the music.

mod lettering;
mod music;
mod script;

use std::sync::{Arc, Mutex, PoisonError};

use sombre_platform::{Host, Key};
use sombre_pocket_demos::{Keys, Player};
use sombre_vga::effects::{Effect, Fire, Starfield};
use sombre_vga::{Monitor, RETRACE_RATE, Screen, Size, Texture};

use crate::pocket::Panel;
use crate::{Demo, Stop, Window};
use lettering::Patch;
use music::Music;
use script::{BAR, Scene};

pub const SHOW_KEYS: &str = "space, enter or right: next scene";

/// Frames that a fade takes.
const FADE: u32 = 20;

/// What draws the present scene.
enum Actor {
    Stars(Box<Starfield>),
    Fire(Box<Fire>),
    Effect(Box<dyn Effect>),
    Pocket(Box<Player>, Panel),
}

struct Stage {
    screen: Screen,
    pixels: Vec<u32>,
}

/// Plays it once, or in a window until it is closed. `texture` may give one with a number of colours.
pub fn play_show(
    host: &mut dyn Host,
    size: Size,
    texture: &dyn Fn(usize) -> Option<Texture>,
) -> Result<(), Stop> {
    let (music, seed) = (Arc::new(Mutex::new(Music::new())), host.seed() as u32);
    host.play_sound(music.clone());
    let mut stage = Stage { screen: Screen::new(size), pixels: vec![0; size.area()] };
    let mut window = Window::new(host);
    // The clock leads, so that a slow machine stays with the music.
    let clock = |window: &mut Window| {
        (window.host.now().as_nanos() * u128::from(RETRACE_RATE) / 1_000_000_000) as u32
    };
    let (mut origin, mut frame) = (clock(&mut window), 0);
    while frame < script::length() || window.host.has_window() {
        let (start, scene) = script::scene_at(frame);
        let first = frame - frame % script::length() + start;
        let (mut actor, end) = (Actor::new(scene, size, seed, texture)?, first + scene.frames());
        while frame < end {
            stage.draw(&mut actor, scene, start, frame - first)?;
            window.show(&stage.pixels, size)?;
            if window.has_escaped() {
                return Ok(());
            } else if [Key::SPACE, Key::ENTER, Key::RIGHT].iter().any(|&key| window.input.was_pressed(key)) {
                (origin, frame) = (clock(&mut window).wrapping_sub(end), end - 1);
                music.lock().unwrap_or_else(PoisonError::into_inner).seek(end);
            }
            // Counting is smoother than following each wobble of the clock.
            let due = clock(&mut window).wrapping_sub(origin);
            frame = if due.abs_diff(frame + 1) > 2 { due } else { frame + 1 };
        }
    }
    Ok(())
}

impl Actor {
    fn new(
        scene: &Scene,
        size: Size,
        seed: u32,
        texture: &dyn Fn(usize) -> Option<Texture>,
    ) -> Result<Actor, Stop> {
        Ok(match (scene.demo, Demo::find(scene.demo)) {
            ("starfield", _) => Actor::Stars(Box::new(Starfield::new(seed))),
            ("fire", _) => Actor::Fire(Box::new(Fire::new(seed))),
            (_, Some(Demo::Effect(kind))) => {
                Actor::Effect((kind.start)(seed, kind.texture_colors.and_then(texture)))
            }
            (_, Some(Demo::Pocket(demo))) => Actor::Pocket(
                Box::new(demo.start()?),
                Panel::new(size.width(), size.height(), size.pixel_height()),
            ),
            (name, _) => unreachable!("the script names no demo called {name}"),
        })
    }
}

impl Stage {
    /// Draws the frame that is `age` frames into a scene.
    fn draw(&mut self, actor: &mut Actor, scene: &Scene, start: u32, age: u32) -> Result<(), Stop> {
        let (size, title) = (self.screen.size(), lettering::title(scene.title, age));
        match actor {
            Actor::Stars(stars) => {
                (stars.stars, stars.planet, stars.roll) = (700, 1, age as i32 / 2);
                stars.draw(&mut self.screen);
            }
            Actor::Fire(fire) => {
                (fire.wind, fire.cooling) = ((30.0 * (age as f32 * 0.015).sin()) as i32, 190);
                burn(fire, &title, size);
                fire.draw(&mut self.screen);
            }
            Actor::Effect(effect) => effect.draw(&mut self.screen),
            Actor::Pocket(player, panel) => {
                player.step(Keys {
                    up: scene.demo == "lander-flame",
                    left: scene.demo == "quad",
                    ..Keys::default()
                });
                panel.draw(player, &mut self.pixels)?;
            }
        }
        if !matches!(actor, Actor::Pocket(..)) {
            self.screen.palette.expand(self.screen.pixels(), &mut self.pixels);
        }
        lettering::paint(&title, &mut self.pixels, size);
        self.light(scene, age);
        self.darken_foot();
        lettering::paint(&lettering::scroller(start + age), &mut self.pixels, size);
        Ok(())
    }

    /// Gives the scroller something calm to run on.
    fn darken_foot(&mut self) {
        let size = self.screen.size();
        for (y, row) in self.pixels.chunks_exact_mut(size.width()).enumerate().skip(size.height() * 3 / 4) {
            let share = ((y * 200 / size.height()).saturating_sub(152) * 9).min(190) as u32;
            row.iter_mut().for_each(|pixel| *pixel = mix(*pixel, 0x28_0418, share));
        }
    }

    /// Fades a scene in and out. One with drums comes in with a flash, and brightens on each beat.
    fn light(&mut self, scene: &Scene, age: u32) {
        let (left, has_drums) = (scene.frames() - 1 - age, scene.parts & music::DRUMS != 0);
        let (color, share) = match age {
            _ if left < FADE => (0, 256 - 256 * left / FADE),
            0..FADE => (if has_drums { 0xff_ffff } else { 0 }, 256 - 256 * (age + 1) / FADE),
            _ if has_drums => (0xff_ffff, 16u32.saturating_sub(2 * (age % (BAR / 4)))),
            _ => (0, 0),
        };
        if share > 0 {
            self.pixels.iter_mut().for_each(|pixel| *pixel = mix(*pixel, color, share));
        }
    }
}

fn burn(fire: &mut Fire, patches: &[Patch], size: Size) {
    for (columns, rows) in patches.iter().map(|patch| patch.pixels(size)) {
        rows.for_each(|y| columns.clone().for_each(|x| fire.ignite(x, y, 150)));
    }
}

/// The opaque colour that is `share` in 256 of the way from one to another.
fn mix(from: u32, to: u32, share: u32) -> u32 {
    let channels = |mask: u32| {
        (from & mask).wrapping_mul(256 - share).wrapping_add((to & mask).wrapping_mul(share)) >> 8 & mask
    };
    0xff00_0000 | channels(0xff_00ff) | channels(0xff00)
}
