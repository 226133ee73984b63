//! The real file system, confined to the folders that a program was given.

use std::fs::{self, Metadata};
use std::hash::{Hash, Hasher};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use cap_std::fs::{Dir, OpenOptions};
use sombre_platform::files::{Entry, FileError, FilePath, FileResult, Files, read_whole};

use crate::folders::{cache_folder, data_folder, is_personal};
use crate::letter_case::LetterCase;
use crate::processes::Processes;
use crate::writers::Writers;

/// The most names in a path. Real ones have a dozen.
const DEEPEST: usize = 256;

/// What the user lets a program do beyond its own folder.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Permissions {
    /// Let the program read, write and delete files in DIR too
    #[arg(long, value_name = "DIR")]
    pub allow: Vec<PathBuf>,

    /// Let the program start other programs, which nothing confines
    #[arg(long)]
    pub allow_run: bool,

    /// Let the program use the network. No command does yet
    #[arg(long)]
    pub allow_net: bool,
}

pub struct Disk {
    home: FilePath,
    /// Where the files under `home` really are. It is the last of `allowed`.
    store: PathBuf,
    /// Whether `store` is a data folder, and not the program's own.
    is_redirected: bool,
    /// With every link followed.
    allowed: Vec<PathBuf>,
    /// Where machine code is kept, likewise.
    cache: Option<PathBuf>,
    letter_case: LetterCase,
    writers: Writers,
    processes: Option<Processes>,
}

impl Disk {
    /// For the program `name` in `folder`. If the folder holds much else of the user's, it gets a data folder instead.
    pub fn for_program(folder: &Path, name: &str, permissions: &Permissions) -> io::Result<Self> {
        let disk = Self::new(folder, permissions)?;
        let was_allowed = disk.allowed.iter().rev().skip(1).any(|allowed| disk.store.starts_with(allowed));
        if was_allowed || !is_personal(&disk.store) {
            return Ok(disk);
        }
        let mut hasher = rustc_hash::FxHasher::default();
        disk.store.hash(&mut hasher);
        disk.redirected(&data_folder(&format!("{name}-{:08x}", hasher.finish() as u32))?)
    }

    /// Confined to `folder` and those that the user allowed.
    pub fn new(folder: &Path, permissions: &Permissions) -> io::Result<Self> {
        let resolve = |path: &Path| {
            path.canonicalize().map_err(|cause| io::Error::other(format!("{}: {cause}", path.display())))
        };
        let store = resolve(folder)?;
        let mut allowed: Vec<_> =
            permissions.allow.iter().map(|path| resolve(path)).collect::<Result<_, _>>()?;
        allowed.push(store.clone());
        Ok(Self {
            home: FilePath::default().join(&store.to_string_lossy()),
            store,
            is_redirected: false,
            allowed,
            cache: cache_folder().and_then(|cache| resolved(&cache, true)),
            letter_case: LetterCase::default(),
            writers: Writers::default(),
            processes: permissions.allow_run.then(Processes::default),
        })
    }

    /// Keeps what the program stores under its folder in another.
    fn redirected(mut self, folder: &Path) -> io::Result<Self> {
        (self.store, self.is_redirected) = (folder.canonicalize()?, true);
        self.allowed.pop();
        self.allowed.push(self.store.clone());
        Ok(self)
    }

    /// Tracks the program's files in `writers`, which outlasts the run.
    pub fn with_writers(self, writers: Writers) -> Self {
        Self { writers, ..self }
    }

    /// Where a path leads on the disk, in the disk's letter case. Files being written are brought up to date first.
    pub fn locate(&self, path: &FilePath) -> PathBuf {
        self.writers.flush().ok();
        match path.within(&self.home) {
            Some(rest) => self.letter_case.follow(self.store.clone(), rest),
            None => self.anywhere(path),
        }
    }

    fn anywhere(&self, path: &FilePath) -> PathBuf {
        match path.drive() {
            Some(drive) if cfg!(windows) => {
                self.letter_case.follow(format!("{drive}\\").into(), &path.parts()[1..])
            }
            _ => self.letter_case.follow("/".into(), path.parts()),
        }
    }

    /// To be called before something is made at `path`.
    fn note(&self, path: &FilePath) {
        let found = self.locate(path);
        self.letter_case.add(&found);
        self.writers.note(found);
    }

    /// Media may also lie beside a program that keeps its own files elsewhere.
    fn locate_media(&self, path: &FilePath) -> PathBuf {
        let found = self.locate(path);
        if self.is_redirected && !found.exists() { self.anywhere(path) } else { found }
    }

    /// An allowed folder, and the way from there. Links are followed first, and `Dir` guards against any that change.
    fn confine(&self, path: &FilePath, follow_last_link: bool) -> FileResult<(Dir, PathBuf)> {
        if path.parts().len() > DEEPEST {
            return Err(io::Error::other(format!("it is more than {DEEPEST} folders deep")).into());
        }
        let found = self.locate(path);
        let real = resolved(&found, follow_last_link);
        // To move a folder above the cache would be a way into it.
        if let (Some(real), Some(cache)) = (&real, &self.cache)
            && (within_any_case(real, cache) || !follow_last_link && within_any_case(cache, real))
        {
            return Err(FileError::Refused("Sombre keeps compiled code there".to_owned()));
        }
        let inside = |folder: &PathBuf| {
            Some((folder.clone(), Path::new(".").join(real.as_ref()?.strip_prefix(folder).ok()?)))
        };
        let leads_nowhere = follow_last_link && found.is_symlink() && !found.exists();
        let (folder, rest) =
            self.allowed.iter().find_map(inside).filter(|_| !leads_nowhere).ok_or_else(|| {
                let real = real.as_ref().unwrap_or(&found);
                let folder = real.ancestors().find(|folder| folder.is_dir()).unwrap_or(real);
                FileError::Refused(format!(
                    "it is outside the program's folder; `--allow \"{}\"` would let it",
                    folder.display()
                ))
            })?;
        Ok((Dir::open_ambient_dir(folder, cap_std::ambient_authority())?, rest.components().collect()))
    }

    /// As [`Self::confine`], for something that is to be moved or removed.
    fn confine_entry(&self, path: &FilePath) -> FileResult<(Dir, PathBuf)> {
        let (folder, rest) = self.confine(path, false)?;
        if rest == Path::new(".") {
            return Err(FileError::Refused(
                "it is the whole of a folder that the program was given".to_owned(),
            ));
        }
        Ok((folder, rest))
    }
}

/// With the links followed in as much of it as exists.
fn resolved(path: &Path, follow_last_link: bool) -> Option<PathBuf> {
    let mut ancestors = path.ancestors().skip((!follow_last_link).into());
    ancestors.find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}

fn within_any_case(path: &Path, folder: &Path) -> bool {
    let [path, folder] = [path, folder].map(|path| FilePath::default().join(&path.to_string_lossy()));
    path.within(&folder).is_some()
}

fn entry(name: &str, metadata: &Metadata) -> Entry {
    let seconds = |time: io::Result<SystemTime>| {
        time.ok()?.duration_since(UNIX_EPOCH).ok().map(|age| age.as_secs() as i64)
    };
    let modified = seconds(metadata.modified()).unwrap_or(0);
    let created = seconds(metadata.created()).unwrap_or(modified);
    Entry { name: name.to_owned(), is_folder: metadata.is_dir(), size: metadata.len(), modified, created }
}

/// Reading a device or a pipe might never end.
fn must_be_plain(is_file: bool) -> io::Result<()> {
    if is_file { Ok(()) } else { Err(io::Error::other("it is not an ordinary file")) }
}

impl Files for Disk {
    fn home(&self) -> FilePath {
        self.home.clone()
    }

    fn entry(&self, path: &FilePath) -> Option<Entry> {
        Some(entry(path.name(), &self.locate_media(path).metadata().ok()?))
    }

    fn read_media(&self, path: &FilePath) -> FileResult<Vec<u8>> {
        let found = self.locate_media(path);
        let metadata = found.metadata()?;
        must_be_plain(metadata.is_file())?;
        Ok(read_whole(fs::File::open(found)?, metadata.len())?)
    }

    fn check_access(&self, path: &FilePath) -> FileResult<()> {
        self.confine(path, true).map(drop)
    }

    fn open(&self, path: &FilePath) -> FileResult<Box<dyn Read>> {
        let (folder, rest) = self.confine(path, true)?;
        if self.is_redirected && !folder.exists(&rest) && self.anywhere(path).exists() {
            let folder = self.anywhere(&self.home);
            let advice = format!("move it to a folder of its own, or use `--allow \"{}\"`", folder.display());
            return Err(FileError::Refused(format!(
                "the program lies among the user's other files; {advice}"
            )));
        }
        must_be_plain(folder.metadata(&rest)?.is_file())?;
        Ok(Box::new(folder.open(rest)?))
    }

    fn create(&self, path: &FilePath) -> FileResult<Box<dyn Write>> {
        let (folder, rest) = self.confine(path, true)?;
        self.note(path);
        let file = folder.open_with(rest, OpenOptions::new().write(true).create_new(true))?;
        Ok(Box::new(self.writers.add(file.into_std())))
    }

    fn replace(&self, path: &FilePath, bytes: &[u8]) -> FileResult<()> {
        let (folder, rest) = self.confine(path, true)?;
        let parent = folder.open_dir(
            rest.parent()
                .filter(|parent| *parent != Path::new(""))
                .ok_or(io::Error::from(ErrorKind::IsADirectory))?,
        )?;
        self.note(path);
        let mut file = cap_tempfile::TempFile::new(&parent)?;
        file.write_all(bytes)?;
        Ok(file.replace(rest.file_name().unwrap_or_default())?)
    }

    fn list(&self, folder: &FilePath) -> FileResult<Vec<Entry>> {
        self.check_access(folder)?;
        let found = fs::read_dir(self.locate(folder))?.flatten();
        Ok(found
            .filter_map(|one| Some(entry(&one.file_name().to_string_lossy(), &one.path().metadata().ok()?)))
            .collect())
    }

    fn make_folder(&self, path: &FilePath) -> FileResult<()> {
        let (folder, rest) = self.confine(path, true)?;
        self.note(path);
        Ok(folder.create_dir(rest)?)
    }

    fn remove(&self, path: &FilePath) -> FileResult<()> {
        let (folder, rest) = self.confine_entry(path)?;
        Ok(if folder.symlink_metadata(&rest)?.is_dir() {
            folder.remove_dir_all(rest)
        } else {
            folder.remove_file(rest)
        }?)
    }

    fn rename(&self, from: &FilePath, to: &FilePath) -> FileResult<()> {
        let ((from_folder, old), (to_folder, new)) = (self.confine_entry(from)?, self.confine_entry(to)?);
        self.note(to);
        if from_folder.is_dir(&old) {
            self.letter_case.forget();
        }
        Ok(from_folder.rename(old, &to_folder, new)?)
    }

    fn start(&self, program: &str, arguments: &str, folder: &FilePath) -> FileResult<u32> {
        let refusal =
            || FileError::Refused("starting other programs is off; `--allow-run` would let it".to_owned());
        let processes = self.processes.as_ref().ok_or_else(refusal)?;
        let beside = Some(self.locate_media(&folder.join(program))).filter(|path| path.is_file());
        Ok(processes.start(&beside.unwrap_or_else(|| program.into()), arguments, &self.locate(folder))?)
    }

    fn is_running(&self, process: u32) -> bool {
        self.processes.as_ref().is_some_and(|processes| processes.is_running(process))
    }

    fn stop(&self, process: u32) {
        self.processes.iter().for_each(|processes| processes.stop(process));
    }
}
