//! Window, input, sound device, clock and confined files for Sombre.

mod capture;
mod clock;
mod devices;
mod disk;
mod error;
mod native;
mod options;
mod picture;
mod processes;
mod run;
mod scale;
mod script;
mod window;
mod writers;

pub use disk::{Disk, Permissions, data_folder, is_personal};
pub use error::HostError;
pub use options::{ClockKind, Options};
pub use run::run;
pub use writers::Writers;
