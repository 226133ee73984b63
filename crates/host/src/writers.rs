//! The files that a program is writing. They are buffered here, so that they can be flushed without its help.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

type Buffered = Mutex<BufWriter<File>>;

#[derive(Clone, Default)]
pub struct Writers(Arc<Mutex<Vec<Weak<Buffered>>>>);

pub(crate) struct Writer(Arc<Buffered>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Writers {
    pub(crate) fn add(&self, file: File) -> Writer {
        let (writer, mut open) = (Arc::new(Mutex::new(BufWriter::new(file))), lock(&self.0));
        open.retain(|other| other.strong_count() > 0);
        open.push(Arc::downgrade(&writer));
        Writer(writer)
    }

    /// What cannot be written stays in its buffer, so the failure comes again when the file is closed.
    pub fn flush(&self) -> io::Result<()> {
        let results: Vec<_> =
            lock(&self.0).iter().filter_map(Weak::upgrade).map(|writer| lock(&writer).flush()).collect();
        results.into_iter().collect()
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        lock(&self.0).flush()
    }
}
