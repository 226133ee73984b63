//! Other programs that a program has started.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::process::{Child, Command};

#[derive(Default)]
pub(crate) struct Processes(RefCell<Vec<Child>>);

impl Processes {
    /// No shell is involved. Arguments are split at spaces, except between double quotes.
    pub fn start(&self, program: &Path, arguments: &str, folder: &Path) -> io::Result<u32> {
        let mut quoted = false;
        let words = arguments.split(|character| {
            quoted ^= character == '"';
            character == ' ' && !quoted
        });
        let words = words.filter(|word| !word.is_empty()).map(|word| word.replace('"', ""));
        let child = Command::new(program).args(words).current_dir(folder).spawn()?;
        Ok(self.0.borrow_mut().push_mut(child).id())
    }

    pub fn is_running(&self, process: u32) -> bool {
        let mut children = self.0.borrow_mut();
        children.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
        children.iter().any(|child| child.id() == process)
    }

    pub fn stop(&self, process: u32) {
        for child in self.0.borrow_mut().iter_mut().filter(|child| child.id() == process) {
            // It may have ended by itself.
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}
