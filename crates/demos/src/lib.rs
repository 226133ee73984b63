//! What `sombre demo` plays: the mode 13h effects, Pocket's scenes, and a show of both.

mod effect;
mod pocket;
mod show;
mod window;

use sombre_platform::Ended;
use sombre_vga::effects::{self, Kind};

pub use effect::{effect_keys, play_effect};
pub use pocket::play_pocket;
pub use show::{SHOW_KEYS, play_show};
pub use window::Window;

#[derive(Clone, Copy)]
pub enum Demo {
    Show,
    Effect(&'static Kind),
    Pocket(&'static sombre_pocket_demos::Demo),
}

impl Demo {
    pub fn all() -> impl Iterator<Item = Demo> {
        let (effects, scenes) = (effects::ALL.iter(), sombre_pocket_demos::DEMOS.iter());
        [Demo::Show].into_iter().chain(effects.map(Demo::Effect)).chain(scenes.map(Demo::Pocket))
    }

    pub fn find(name: &str) -> Option<Demo> {
        Demo::all().find(|demo| demo.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Demo::Show => "show",
            Demo::Effect(kind) => kind.name,
            Demo::Pocket(scene) => scene.name,
        }
    }
}

/// Why a demo stopped before its end, or before the escape key.
#[derive(Debug)]
pub enum Stop {
    Ended,
    Pocket(sombre_pocket_demos::Error),
}

impl From<Ended> for Stop {
    fn from(_: Ended) -> Stop {
        Stop::Ended
    }
}

impl From<sombre_pocket_demos::Error> for Stop {
    fn from(error: sombre_pocket_demos::Error) -> Stop {
        Stop::Pocket(error)
    }
}
