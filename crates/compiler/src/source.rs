//! A program's text, and places in it.

use std::fmt;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub(crate) fn to(self, last: Self) -> Self {
        if last.file == self.file { Self { end: last.end.max(self.end), ..self } } else { self }
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// What messages call the file. No two files of a program have the same name.
    pub name: String,
    text: String,
    line_starts: Vec<u32>,
}

impl SourceFile {
    /// Lines may end in any way.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        let later_starts = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        Self { name: name.into(), line_starts: [0].into_iter().chain(later_starts).collect(), text }
    }

    /// With a line feed alone between lines.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that holds a byte, from 0.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// Where a line starts, and its text without the ending. A line past the last is empty.
    pub fn line(&self, line: usize) -> (u32, &str) {
        let start = self.line_starts.get(line).copied().unwrap_or(self.text.len() as u32);
        (start, self.text[start as usize..].split('\n').next().unwrap_or_default())
    }
}

/// The files of a program, in the order in which their code follows on.
#[derive(Clone, Debug, Default)]
pub struct Sources(pub Vec<SourceFile>);

impl Sources {
    pub fn file(&self, span: Span) -> &SourceFile {
        &self.0[span.file as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span).text[span.start as usize..span.end as usize]
    }

    /// `FILE:LINE`.
    pub fn place(&self, span: Span) -> impl fmt::Display {
        format!("{}:{}", self.file(span).name, self.file(span).line_of(span.start) + 1)
    }
}
