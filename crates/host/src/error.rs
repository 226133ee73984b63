//! Why a run could not start, or could not save what it was asked to.

use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{}:{line}: {cause}", path.display())]
    Script { path: PathBuf, line: usize, cause: String },
    #[error("cannot open a window ({0}); --headless runs without one")]
    Window(String),
    #[error("cannot start the run")]
    Start(#[from] std::io::Error),
}

impl HostError {
    pub(crate) fn file(path: &Path, cause: impl ToString) -> HostError {
        HostError::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
