//! Writing the files that a command makes. One that exists is replaced only by a complete one.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

/// A whole file beside `path`, which is removed unless it is given its name.
pub fn draft(path: &Path, parts: &[&[u8]], executable: bool) -> Result<TempPath> {
    let write = || -> Result<TempPath> {
        ensure!(!path.is_dir(), "it is a folder");
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        fs::create_dir_all(&folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if executable {
            0o777
        } else {
            0o666
        }));
        #[cfg(not(unix))]
        let _ = (executable, &mut builder);
        let (mut file, draft) = builder.tempfile_in(folder)?.into_parts();
        parts.iter().try_for_each(|part| file.write_all(part))?;
        Ok(draft)
    };
    write().with_context(|| cannot_write(path))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes a file from its parts.
pub fn write_whole(path: &Path, parts: &[&[u8]], executable: bool) -> Result<()> {
    draft(path, parts, executable)?.persist(path).with_context(|| cannot_write(path))
}

/// Writes every file in full before the first takes its name.
pub fn write_together(files: &[(PathBuf, &[u8])]) -> Result<()> {
    let drafts: Vec<_> =
        files.iter().map(|(path, bytes)| draft(path, &[bytes], false)).collect::<Result<_>>()?;
    files
        .iter()
        .zip(drafts)
        .try_for_each(|((path, _), draft)| draft.persist(path).with_context(|| cannot_write(path)))
}
