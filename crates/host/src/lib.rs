//! Window, input, sound device, clock and confined files for Sombre.

mod capture;
mod clock;
mod devices;
mod error;
mod native;
mod options;
mod picture;
mod run;
mod scale;
mod script;
mod window;

pub use error::HostError;
pub use options::{ClockKind, Options};
pub use run::run;
