//! The tree of blocks that both encodings describe.

use glam::{Mat4, Vec3};

use crate::{Error, MAX_NESTING, Result};

/// `Kind name { data and children }`. A reference, `{ name }`, has an empty kind.
#[derive(Debug, Default)]
pub(super) struct Block {
    /// In lower case.
    pub kind: String,
    pub name: String,
    pub line: Option<u32>,
    pub numbers: Vec<f64>,
    pub strings: Vec<String>,
    pub children: Vec<Block>,
}

/// Builds the tree from a stream of tokens.
#[derive(Default)]
pub(super) struct Builder {
    pub current: Block,
    outer: Vec<Block>,
    /// Words seen since the last brace or separator: the next block's kind and name.
    pub words: Vec<String>,
}

impl Builder {
    pub fn open(&mut self, line: Option<u32>) -> Result<()> {
        if self.outer.len() >= MAX_NESTING {
            return Err(Error::at(line, format!("blocks nest more than {MAX_NESTING} deep")));
        }
        let kind = self.words.first().map(|kind| kind.to_ascii_lowercase()).unwrap_or_default();
        let name = self.words.get(1..).unwrap_or_default().join(" ");
        self.words.clear();
        self.outer.push(std::mem::replace(&mut self.current, Block { kind, name, line, ..Block::default() }));
        Ok(())
    }

    pub fn close(&mut self) {
        if self.current.kind.is_empty() {
            self.current.name = self.words.join(" ");
        }
        self.words.clear();
        if let Some(outer) = self.outer.pop() {
            let block = std::mem::replace(&mut self.current, outer);
            if block.kind != "template" {
                self.current.children.push(block);
            }
        }
    }

    /// Whether the text being read is a name: in a reference, or after a block's kind.
    pub fn expects_name(&self) -> bool {
        !self.words.is_empty() || (self.current.kind.is_empty() && !self.outer.is_empty())
    }

    pub fn finish(mut self) -> Block {
        while !self.outer.is_empty() {
            self.close();
        }
        self.current
    }
}

impl Block {
    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.children.iter().filter(move |child| child.kind == kind)
    }

    pub fn child<'a>(&'a self, kind: &'a str) -> Option<&'a Block> {
        self.all(kind).next()
    }

    pub fn data(&self) -> Numbers<'_> {
        Numbers { block: self, rest: &self.numbers }
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.line, format!("in `{}`, {cause}", format!("{} {}", self.kind, self.name).trim()))
    }
}

/// A cursor over a block's numbers.
pub(super) struct Numbers<'a> {
    block: &'a Block,
    pub rest: &'a [f64],
}

impl<'a> Numbers<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [f64]> {
        let left = self.rest.len();
        let short =
            || self.block.error(format_args!("{count} more numbers are needed where {left} are left"));
        self.rest.split_off(..count).ok_or_else(short)
    }

    pub fn count(&mut self) -> Result<usize> {
        Ok(self.take(1)?[0] as usize)
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        self.take(N).map(|numbers| std::array::from_fn(|index| numbers[index] as f32))
    }

    pub fn vec3(&mut self) -> Result<Vec3> {
        self.floats().map(Vec3::from_array)
    }

    pub fn mat4(&mut self) -> Result<Mat4> {
        self.floats().map(|cells| affine(Mat4::from_cols_array(&cells)))
    }

    /// A count, and that many groups of `N` numbers.
    pub fn list<const N: usize, T>(&mut self, make: impl Fn([f32; N]) -> T) -> Result<Vec<T>> {
        let count = self.count()?;
        let groups = self.take(count.saturating_mul(N))?.as_chunks::<N>().0;
        Ok(groups.iter().map(|group| make(group.map(|number| number as f32))).collect())
    }

    /// A count, and that many polygons.
    pub fn faces(&mut self) -> Result<Vec<&'a [f64]>> {
        (0..self.count()?).map(|_| self.count().and_then(|corners| self.take(corners))).collect()
    }
}

/// Some exporters leave a matrix's last cell at 0.
fn affine(matrix: Mat4) -> Mat4 {
    glam::Affine3A::from_mat4(matrix).into()
}
