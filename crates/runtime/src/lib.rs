//! The commands of DarkBASIC Professional.
//!
//! [`table`] lists them for the compiler and the help. A [`Machine`] holds one run's state, and carries out
//! the calls that compiled code makes.

mod convert;
mod drawing;
mod error;
mod files;
mod frame;
mod input;
mod language;
mod machine;
mod maths;
mod memblocks;
mod memory;
mod numbered;
mod sound;
mod sprites;
mod system;
pub mod table;
mod vga;
mod windows;
mod world;

pub use convert::Value;
pub use error::{Error, Result, Stop};
pub use machine::{Machine, Settings};
pub use memory::arrays::Array;
pub use memory::strings::Text;
pub use memory::{Memory, Pages};
pub use numbered::{MAX_NUMBER, Numbered, Numbering};
use sombre_macros::commands;
