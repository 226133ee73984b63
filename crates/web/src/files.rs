//! A game's files, in memory. The page keeps what changes for the next visit.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::rc::Rc;

use sombre_platform::files::{Entry, FileError, FilePath, FileResult, Files};

use crate::page;

/// A path from the game's folder, in lower case.
type Key = Vec<String>;

#[derive(Clone)]
struct Node {
    /// From the game's folder, as it was written. A folder's ends in `/`.
    path: String,
    bytes: Vec<u8>,
}

#[derive(Default)]
struct Tree {
    nodes: BTreeMap<Key, Node>,
    /// What has been written or removed since the page last heard.
    changed: BTreeSet<Key>,
}

#[derive(Clone, Default)]
pub struct MemoryFiles(Rc<RefCell<Tree>>);

struct Writer(MemoryFiles, Key);

impl Node {
    fn entry(&self) -> Entry {
        let name = self.path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_owned();
        Entry { name, is_folder: self.path.ends_with('/'), size: self.bytes.len() as u64, ..Entry::default() }
    }
}

fn failure<T>(kind: ErrorKind) -> FileResult<T> {
    Err(io::Error::from(kind).into())
}

impl MemoryFiles {
    /// Puts a file or folder in place, or with `None` takes it away, as no change of this run's.
    pub fn restore(&self, path: &str, bytes: Option<Vec<u8>>) {
        let (key, nodes) = (
            path.trim_end_matches('/').split('/').map(str::to_lowercase).collect(),
            &mut self.0.borrow_mut().nodes,
        );
        match bytes {
            Some(bytes) => nodes.insert(key, Node { path: path.to_owned(), bytes }),
            None => nodes.remove(&key),
        };
    }

    pub fn save_changes(&self) {
        let Ok(mut tree) = self.0.try_borrow_mut() else { return };
        for key in std::mem::take(&mut tree.changed) {
            let removed = key.join("/");
            let (path, contents, length) =
                tree.nodes.get(&key).map_or((&removed, std::ptr::null(), 0), |node| {
                    (&node.path, node.bytes.as_ptr(), node.bytes.len())
                });
            page::save(path.as_ptr(), path.len(), contents, length);
        }
    }

    fn inside<'a>(&self, path: &'a FilePath) -> FileResult<&'a [String]> {
        path.within(&self.home())
            .ok_or_else(|| FileError::Refused("in a browser a game has only its own folder".to_owned()))
    }

    fn key(&self, path: &FilePath) -> FileResult<Key> {
        Ok(self.inside(path)?.iter().map(|name| name.to_lowercase()).collect())
    }

    fn put(&self, path: &FilePath, ending: &str, bytes: Vec<u8>) -> FileResult<Key> {
        let key = self.key(path)?;
        if self.entry(path).is_some_and(|entry| entry.is_folder) {
            return failure(ErrorKind::AlreadyExists);
        } else if !self.entry(&path.parent()).is_some_and(|parent| parent.is_folder) {
            return failure(ErrorKind::NotFound);
        }
        let mut tree = self.0.borrow_mut();
        tree.nodes.insert(key.clone(), Node { path: self.inside(path)?.join("/") + ending, bytes });
        tree.changed.insert(key.clone());
        Ok(key)
    }

    fn put_new(&self, path: &FilePath, ending: &str) -> FileResult<Key> {
        if self.entry(path).is_some() {
            failure(ErrorKind::AlreadyExists)
        } else {
            self.put(path, ending, Vec::new())
        }
    }

    /// Takes out a file, or a folder with all that it holds.
    fn take(&self, path: &FilePath) -> FileResult<Vec<Node>> {
        let (key, tree) = (self.key(path)?, &mut *self.0.borrow_mut());
        if !tree.nodes.contains_key(&key) {
            return failure(ErrorKind::NotFound);
        }
        let (keys, nodes): (Vec<_>, _) =
            tree.nodes.extract_if(key.clone().., |other, _| other.starts_with(&key)).unzip();
        tree.changed.extend(keys);
        Ok(nodes)
    }
}

impl Files for MemoryFiles {
    fn home(&self) -> FilePath {
        FilePath::default().join("game")
    }

    fn entry(&self, path: &FilePath) -> Option<Entry> {
        match self.key(path).ok()? {
            home if home.is_empty() => Some(Entry { is_folder: true, ..Entry::default() }),
            key => self.0.borrow().nodes.get(&key).map(Node::entry),
        }
    }

    fn read_media(&self, path: &FilePath) -> FileResult<Vec<u8>> {
        match self.0.borrow().nodes.get(&self.key(path)?) {
            Some(node) if node.entry().is_folder => failure(ErrorKind::IsADirectory),
            Some(node) => Ok(node.bytes.clone()),
            None => failure(ErrorKind::NotFound),
        }
    }

    fn check_access(&self, path: &FilePath) -> FileResult<()> {
        self.inside(path).map(drop)
    }

    fn open(&self, path: &FilePath) -> FileResult<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.read_media(path)?)))
    }

    fn create(&self, path: &FilePath) -> FileResult<Box<dyn Write>> {
        Ok(Box::new(Writer(self.clone(), self.put_new(path, "")?)))
    }

    fn replace(&self, path: &FilePath, bytes: &[u8]) -> FileResult<()> {
        self.put(path, "", bytes.to_vec()).map(drop)
    }

    fn list(&self, folder: &FilePath) -> FileResult<Vec<Entry>> {
        let (key, tree) = (self.key(folder)?, self.0.borrow());
        Ok(tree
            .nodes
            .iter()
            .filter(|(other, _)| other.len() == key.len() + 1 && other.starts_with(&key))
            .map(|(_, node)| node.entry())
            .collect())
    }

    fn make_folder(&self, path: &FilePath) -> FileResult<()> {
        self.put_new(path, "/").map(drop)
    }

    fn remove(&self, path: &FilePath) -> FileResult<()> {
        self.take(path).map(drop)
    }

    fn rename(&self, from: &FilePath, to: &FilePath) -> FileResult<()> {
        let depth = self.inside(from)?.len();
        if to.within(from).is_some() || !self.entry(&to.parent()).is_some_and(|parent| parent.is_folder) {
            return failure(ErrorKind::NotFound);
        }
        for node in self.take(from)? {
            let rest: Vec<_> = node.path.split('/').skip(depth).collect();
            self.put(&to.join(&rest.join("/")), if node.path.ends_with('/') { "/" } else { "" }, node.bytes)?;
        }
        Ok(())
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let tree = &mut *self.0.0.borrow_mut();
        tree.nodes.get_mut(&self.1).ok_or(ErrorKind::NotFound)?.bytes.extend(bytes);
        if !tree.changed.contains(&self.1) {
            tree.changed.insert(self.1.clone());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
