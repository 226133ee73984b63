//! Other programs, and the named values that the original shares with them.

use std::time::Duration;

use crate::{Error, Machine, Result, commands};

#[commands]
impl Machine {
    /// Starts another program in `folder`, and with `wait` 1 waits for its end. It needs `--allow-run`.
    fn execute_file(
        &mut self,
        program: String,
        arguments: String,
        folder: String,
        wait: Option<bool>,
    ) -> Result {
        let process = self.execute_executable(program, arguments, folder, None)?;
        while wait == Some(true) && self.executable_running(process) {
            self.host.wait(Duration::from_millis(10))?;
        }
        Ok(())
    }

    /// Starts another program and gives a number for it. It needs `--allow-run`. The `priority` is ignored.
    fn execute_executable(
        &mut self,
        program: String,
        arguments: String,
        folder: String,
        _priority: Option<i32>,
    ) -> Result<u32> {
        let started = self.disk.files.start(&program, &arguments, &self.disk.path(&folder));
        started.map_err(|cause| Error::file(8103, "start", &program, cause))
    }

    /// 1 while a program from `execute executable` runs.
    fn executable_running(&self, process: u32) -> bool {
        self.disk.files.is_running(process)
    }

    /// Ends a program from `execute executable`.
    fn stop_executable(&mut self, process: u32) {
        self.disk.files.stop(process);
    }

    /// Keeps a number under a `name`. Other programs cannot see it, as they could in the original.
    fn write_filemap_value(&mut self, name: String, value: u32) {
        self.disk.maps.entry(name).or_default().0 = value;
    }

    /// Keeps a string under a `name`. Other programs cannot see it, as they could in the original.
    fn write_filemap_string(&mut self, name: String, text: String) {
        self.disk.maps.entry(name).or_default().1 = text;
    }

    /// The number from `write filemap value`, or 0.
    fn read_filemap_value(&self, name: String) -> u32 {
        self.disk.maps.get(&name).map_or(0, |map| map.0)
    }

    /// The string from `write filemap string`, or "".
    fn read_filemap_string(&self, name: String) -> String {
        self.disk.maps.get(&name).map(|map| map.1.clone()).unwrap_or_default()
    }
}
