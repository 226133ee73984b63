//! The state of one run.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use sombre_abi::layout::{COUNTDOWN, RANDOM};
use sombre_platform::Host;
use sombre_platform::files::Files;
use sombre_raster::Renderer;

use crate::drawing::{Bitmaps, Images, Pen, PixelLock};
use crate::files::Disk;
use crate::frame::Frames;
use crate::input::Controls;
use crate::language::Language;
use crate::maths::Vectors;
use crate::sound::Audio;
use crate::sprites::Sprites;
use crate::system::Checklist;
use crate::table::{self, Command};
use crate::vga::Vga;
use crate::windows::Libraries;
use crate::world::World;
use crate::{Memory, Pages, Result, Stop};

/// What the user and the project file chose for a run.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The program's name, without folder or extension.
    pub name: String,
    /// What `cl$()` gives.
    pub arguments: String,
    /// Rendering threads. 0 means one for each core.
    pub threads: usize,
    /// The `key=value` lines of the project file, with keys in lower case. Empty for a bare source.
    pub project: BTreeMap<String, String>,
}

/// Everything that a running program has made. Each command is a method of it.
pub struct Machine {
    commands: &'static [Command],
    pub(crate) settings: Settings,
    pub(crate) host: Box<dyn Host>,
    pub(crate) memory: Memory,
    pub(crate) language: Language,
    pub(crate) disk: Disk,
    pub(crate) vectors: Vectors,
    pub(crate) checklist: Checklist,
    pub(crate) frames: Frames,
    pub(crate) bitmaps: Bitmaps,
    pub(crate) pixel_lock: PixelLock,
    pub(crate) pen: Pen,
    pub(crate) images: Images,
    pub(crate) sprites: Sprites,
    pub(crate) controls: Controls,
    pub(crate) audio: Audio,
    pub(crate) libraries: Libraries,
    pub(crate) world: World,
    pub(crate) vga: Vga,
}

impl Machine {
    /// `pages` must already hold the program's variables and literals.
    pub fn new(
        settings: Settings,
        mut host: Box<dyn Host>,
        files: Box<dyn Files>,
        pages: Box<dyn Pages>,
    ) -> Self {
        let mut memory = Memory::new(pages);
        memory.store(RANDOM, host.seed() as u32);
        let mut machine = Self {
            commands: table::commands(),
            memory,
            language: Language::default(),
            disk: Disk::new(files),
            vectors: Vectors::default(),
            checklist: Checklist::default(),
            frames: Frames::new(host.seed()),
            bitmaps: Bitmaps::new(640, 480, Rc::new(RefCell::new(Renderer::new(settings.threads)))),
            pixel_lock: PixelLock::default(),
            pen: Pen::default(),
            images: Images::default(),
            sprites: Sprites::default(),
            controls: Controls::new(&mut *host),
            audio: Audio::default(),
            libraries: Libraries::default(),
            world: World::new(host.seed() as u32),
            vga: Vga::default(),
            host,
            settings,
        };
        machine.apply_project_display();
        machine
    }

    /// Carries out one call from compiled code.
    #[inline]
    pub fn call(&mut self, call: u32) -> Result {
        let (command, given) = sombre_abi::decode_call(call);
        (self.commands[command].run)(self, given)
    }

    /// To be called once when the program has stopped, however it did. It gives the last word on how: closing the
    /// files may still fail.
    pub fn finish(&mut self, stop: Stop) -> Stop {
        self.show_last_screen();
        match (self.disk.close_all(), stop) {
            (Err(error), Stop::Ended) => error.into_stop(),
            (_, stop) => stop,
        }
    }

    /// For the next run in the same window.
    pub fn into_host(self) -> Box<dyn Host> {
        self.host
    }

    /// Lets compiled loops turn this many more times before they call `loop_turn`.
    pub(crate) fn poll_after(&mut self, turns: i32) {
        self.memory.store(COUNTDOWN, turns);
    }

    /// Makes the next turn of a `do`, `while`, `repeat` or `goto` loop call `loop_turn`.
    #[inline]
    pub(crate) fn poll_soon(&mut self) {
        self.poll_after(0);
    }
}
