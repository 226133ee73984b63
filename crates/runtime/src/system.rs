//! The checklist, and questions about the machine and the run.

use sombre_abi::layout::MAX_MEMORY;

use crate::{Error, Machine, Result, commands};

/// One line of the checklist that the `perform checklist` commands fill.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChecklistItem {
    pub text: String,
    /// `checklist value a` to `d`.
    pub values: [i32; 4],
    /// `checklist fvalue a` to `d`.
    pub floats: [f32; 4],
}

/// `None` until a `perform checklist` command has run.
pub(crate) type Checklist = Option<Vec<ChecklistItem>>;

/// What programs are told of video memory. Pictures live in ordinary memory here.
const VIDEO_MEGABYTES: i32 = 1024;

#[commands]
impl Machine {
    /// How many items the last `perform checklist` command found.
    fn checklist_quantity(&self) -> i32 {
        self.checklist.as_ref().map_or(0, Vec::len) as i32
    }

    /// The text of checklist `item`, from 1.
    #[name("checklist string$")]
    fn checklist_string(&self, item: i32) -> Result<String> {
        Ok(self.checklist_item(item)?.text.clone())
    }

    /// The first number of checklist `item`, from 1.
    fn checklist_value_a(&self, item: i32) -> Result<i32> {
        Ok(self.checklist_item(item)?.values[0])
    }

    /// The second number of checklist `item`.
    fn checklist_value_b(&self, item: i32) -> Result<i32> {
        Ok(self.checklist_item(item)?.values[1])
    }

    /// The third number of checklist `item`.
    fn checklist_value_c(&self, item: i32) -> Result<i32> {
        Ok(self.checklist_item(item)?.values[2])
    }

    /// The fourth number of checklist `item`.
    fn checklist_value_d(&self, item: i32) -> Result<i32> {
        Ok(self.checklist_item(item)?.values[3])
    }

    /// The first float of checklist `item`.
    fn checklist_fvalue_a(&self, item: i32) -> Result<f32> {
        Ok(self.checklist_item(item)?.floats[0])
    }

    /// The second float of checklist `item`.
    fn checklist_fvalue_b(&self, item: i32) -> Result<f32> {
        Ok(self.checklist_item(item)?.floats[1])
    }

    /// The third float of checklist `item`.
    fn checklist_fvalue_c(&self, item: i32) -> Result<f32> {
        Ok(self.checklist_item(item)?.floats[2])
    }

    /// The fourth float of checklist `item`.
    fn checklist_fvalue_d(&self, item: i32) -> Result<f32> {
        Ok(self.checklist_item(item)?.floats[3])
    }

    /// Forgets the checklist.
    fn empty_checklist(&mut self) {
        self.checklist = None;
    }

    /// The arguments after `--` on the command line, with spaces between.
    #[name("cl$")]
    fn command_line(&self) -> String {
        self.settings.arguments.clone()
    }

    /// The path that the original's executable would have: the program's folder and name, and `.exe`.
    #[name("appname$")]
    fn application_name(&self) -> String {
        format!("{}.exe", self.disk.files.home().join(&self.settings.name))
    }

    /// Today's date as MM/DD/YY.
    #[name("get date$")]
    fn get_date(&mut self) -> String {
        let now = self.host.date_time();
        format!("{:02}/{:02}/{:02}", now.month, now.day, now.year % 100)
    }

    /// The time of day as HH:MM:SS.
    #[name("get time$")]
    fn get_time(&mut self) -> String {
        let now = self.host.date_time();
        format!("{:02}:{:02}:{:02}", now.hour, now.minute, now.second)
    }

    /// "9.0c", the version of DirectX whose drawing Sombre follows.
    #[name("get dx version$")]
    fn get_dx_version(&self) -> String {
        "9.0c".to_owned()
    }

    /// Megabytes that the program may use for strings, arrays and memblocks.
    fn system_tmem_available(&self) -> i32 {
        (MAX_MEMORY >> 20) as i32
    }

    /// Megabytes that the program's memory may still grow by. The `mode` is ignored.
    fn system_smem_available(&self, _mode: Option<i32>) -> i32 {
        self.system_tmem_available() - (self.memory.size() >> 20) as i32
    }

    /// Always 1024 megabytes. There is no separate video memory to run out of.
    fn system_dmem_available(&self) -> i32 {
        VIDEO_MEGABYTES
    }

    /// Leaves a message for the user, to read when the program has ended.
    fn exit_prompt(&mut self, message: String, title: String) {
        self.frames.exit_prompt = Some((message, title));
    }

    /// Has nothing to act on here, as in the original outside its debugger.
    #[name("break")]
    fn break_point(&self, _message: Option<String>) {}

    /// Has nothing to act on here: it served a debugging build of the original.
    fn memory_snapshot(&self, _mode: i32) {}
}

impl Machine {
    fn checklist_item(&self, item: i32) -> Result<&ChecklistItem> {
        let list = self.checklist.as_ref().ok_or_else(|| Error::new(9005, "there is no checklist"))?;
        let number = if item < 1 { 9001 } else { 9002 };
        list.get((item as usize).wrapping_sub(1)).ok_or_else(|| {
            Error::new(number, format!("the checklist has no item {item}: it has {}", list.len()))
        })
    }
}
