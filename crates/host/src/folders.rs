//! The user's own folders, and Sombre's among them.

use std::io;
use std::path::{Path, PathBuf};

/// Makes, if need be, the folder where the program `name` keeps its files among the user's data.
pub fn data_folder(name: &str) -> io::Result<PathBuf> {
    // A source named `...dba` must not get the folder above.
    let name = if name.trim_matches('.').is_empty() { "unnamed" } else { name };
    let folder = dirs::data_dir()
        .ok_or_else(|| io::Error::other("the user has no data folder"))?
        .join("sombre")
        .join(name);
    std::fs::create_dir_all(&folder).map(|()| folder)
}

/// Where machine code is kept between runs. No program may touch it, whatever it has been allowed.
pub fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("sombre"))
}

/// The home folder or one above it, the desktop, documents or downloads.
pub fn is_personal(folder: &Path) -> bool {
    let home = dirs::home_dir().and_then(|home| home.canonicalize().ok());
    let usual = ["Desktop", "Documents", "Downloads"].map(|name| Some(home.as_ref()?.join(name)));
    let mut named =
        usual.into_iter().chain([dirs::desktop_dir(), dirs::document_dir(), dirs::download_dir()]).flatten();
    named.any(|one| one.canonicalize().is_ok_and(|one| one == folder))
        || home.is_some_and(|home| home.starts_with(folder))
}
