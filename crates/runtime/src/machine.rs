//! The state of one run.

use std::collections::BTreeMap;

use sombre_abi::layout::{COUNTDOWN, RANDOM};
use sombre_platform::Host;
use sombre_platform::files::Files;

use crate::files::Disk;
use crate::language::Language;
use crate::maths::Vectors;
use crate::system::Checklist;
use crate::table::{self, Command};
use crate::{Memory, Pages, Result};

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
        Self {
            commands: table::commands(),
            memory,
            language: Language::default(),
            disk: Disk::new(files),
            vectors: Vectors::default(),
            checklist: Checklist::default(),
            host,
            settings,
        }
    }

    /// Carries out one call from compiled code.
    #[inline]
    pub fn call(&mut self, call: u32) -> Result {
        let (command, given) = sombre_abi::decode_call(call);
        (self.commands[command].run)(self, given)
    }

    /// To be called once when the program has stopped, however it did.
    pub fn finish(&mut self) -> Result {
        self.disk.close_all()
    }

    /// Lets compiled loops turn this many more times before they call `loop_turn`.
    pub(crate) fn poll_after(&mut self, turns: i32) {
        self.memory.store(COUNTDOWN, turns);
    }

    /// Makes the next turn of a `do`, `while`, `repeat` or `goto` loop call `loop_turn`.
    #[expect(dead_code)]
    pub(crate) fn poll_soon(&mut self) {
        self.poll_after(0);
    }
}
