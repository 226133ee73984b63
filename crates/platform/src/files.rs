//! The files that a program sees.

use std::fmt;
use std::io::{self, Read, Write};

/// An absolute path with no `.` or `..` in it. Its letter case need not match the disk's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FilePath(Vec<String>);

impl FilePath {
    /// Follows `path` from this folder as Windows would: either slash, drive letters, trailing spaces ignored.
    pub fn join(&self, path: &str) -> Self {
        let path = path.trim_start_matches(r"\\?\");
        let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        let mut parts = if has_drive {
            vec![path[..2].to_ascii_uppercase()]
        } else if path.starts_with(['/', '\\']) {
            self.drive().map(str::to_owned).into_iter().collect()
        } else {
            self.0.clone()
        };
        for part in path[if has_drive { 2 } else { 0 }..].split(['/', '\\']) {
            match part.trim_end() {
                "" | "." => {}
                ".." => drop(parts.pop_if(|last| !is_drive(last))),
                name => parts.push(name.to_owned()),
            }
        }
        Self(parts)
    }

    pub fn parts(&self) -> &[String] {
        &self.0
    }

    pub fn drive(&self) -> Option<&str> {
        self.0.first().map(String::as_str).filter(|first| is_drive(first))
    }

    pub fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn parent(&self) -> Self {
        self.join("..")
    }

    /// The parts that lead from `folder` to this path, if it lies there.
    pub fn within(&self, folder: &Self) -> Option<&[String]> {
        let (start, rest) = self.0.split_at_checked(folder.0.len())?;
        start.iter().zip(&folder.0).all(|(a, b)| same_name(a, b)).then_some(rest)
    }
}

fn is_drive(part: &str) -> bool {
    matches!(part.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic())
}

/// Whether Windows would take two file names for the same.
pub fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// A file name without its letter case.
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

impl fmt::Display for FilePath {
    /// With backslashes, which is what programs look for.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = if self.drive().is_some() { "" } else { "\\" };
        write!(f, "{root}{}", self.0.join("\\"))
    }
}

/// A file or folder that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    pub size: u64,
    /// Seconds since 1970.
    pub modified: i64,
    pub created: i64,
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// The program may not do this. The text names the option that would let it.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub type FileResult<T> = Result<T, FileError>;

/// The largest file that is read whole.
pub const MAX_FILE_SIZE: u64 = 1 << 30;

/// A file system that keeps a program inside the folders that it was given.
pub trait Files {
    /// The program's own folder, where it starts.
    fn home(&self) -> FilePath;

    /// What is at any path that the user can read.
    fn entry(&self, path: &FilePath) -> Option<Entry>;

    /// Reads a picture, sound or model from any path that the user can read.
    fn read_media(&self, path: &FilePath) -> FileResult<Vec<u8>>;

    /// Fails if the path is outside the program's folders, whether or not it exists.
    fn check_access(&self, path: &FilePath) -> FileResult<()>;

    fn open(&self, path: &FilePath) -> FileResult<Box<dyn Read>>;

    /// Makes a file that does not exist yet. What is written reaches the disk however the run ends.
    fn create(&self, path: &FilePath) -> FileResult<Box<dyn Write>>;

    /// Writes a whole file. One that exists is replaced only by a complete one.
    fn replace(&self, path: &FilePath, bytes: &[u8]) -> FileResult<()>;

    fn list(&self, folder: &FilePath) -> FileResult<Vec<Entry>>;

    fn make_folder(&self, path: &FilePath) -> FileResult<()>;

    /// Removes a file, or a folder with all that it holds.
    fn remove(&self, path: &FilePath) -> FileResult<()>;

    fn rename(&self, from: &FilePath, to: &FilePath) -> FileResult<()>;

    /// Starts another program, or opens a document, and gives a number for it.
    fn start(&self, _program: &str, _arguments: &str, _folder: &FilePath) -> FileResult<u32> {
        Err(FileError::Refused("other programs cannot be started here".into()))
    }

    /// Whether a program from [`Files::start`] still runs.
    fn is_running(&self, _process: u32) -> bool {
        false
    }

    fn stop(&self, _process: u32) {}
}

/// Reads to the end, up to [`MAX_FILE_SIZE`].
pub fn read_whole(file: impl Read, size: u64) -> io::Result<Vec<u8>> {
    if size > MAX_FILE_SIZE {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20)));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::FilePath;

    #[test]
    fn joins_as_windows_does() {
        let home = FilePath::default().join("/games/Pong");
        assert_eq!(home.join(r".\media\\..\Sounds/hit.wav ").to_string(), r"\games\Pong\Sounds\hit.wav");
        assert_eq!(home.join("../../../..").to_string(), r"\");
        assert_eq!(home.join(r"c:\a\..\..\b").to_string(), r"C:\b");
        assert_eq!(home.join(r"C:\a").join(r"\b").to_string(), r"C:\b");
    }

    #[test]
    fn containment_is_by_whole_names_in_any_case() {
        let home = FilePath::default().join("/games/Pong");
        assert_eq!(home.join("/GAMES/pong/a").within(&home), Some(&["a".to_owned()][..]));
        assert_eq!(home.join("../Pong2/a").within(&home), None);
    }
}
