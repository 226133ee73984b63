//! The list of pixels that triangles won, which waits to be shaded.

use super::BLOCKS;
use super::setup::MAX_TRIANGLES;
use bytemuck::Zeroable;

const CAPACITY: usize = MAX_TRIANGLES * BLOCKS;

/// The pixels of one block that one triangle won. Blocks are numbered along rows, as are the bits of the
/// mask.
#[derive(Clone, Copy, Zeroable)]
pub struct Fragment(u32);

impl Fragment {
    #[inline(always)]
    pub fn new(triangle: u8, block: u8, mask: u16) -> Fragment {
        Fragment(u32::from(triangle) << 24 | u32::from(block) << 16 | u32::from(mask))
    }

    #[inline(always)]
    pub fn triangle(self) -> u8 {
        (self.0 >> 24) as u8
    }

    #[inline(always)]
    pub fn block(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    pub fn mask(self) -> u16 {
        self.0 as u16
    }
}

/// Fragments in drawing order. There is room for every triangle to touch every block.
#[derive(Zeroable)]
pub struct Fragments {
    items: [[Fragment; BLOCKS]; MAX_TRIANGLES],
    pub len: usize,
}

impl Fragments {
    /// Adds a fragment at `len` unless it is empty, without a branch. The caller keeps `len` in a register.
    #[inline(always)]
    pub fn put(&mut self, len: &mut usize, fragment: Fragment) {
        self.items.as_flattened_mut()[*len % CAPACITY] = fragment;
        *len += usize::from(fragment.mask() != 0);
    }

    pub fn get(&self, start: usize, end: usize) -> &[Fragment] {
        &self.items.as_flattened()[start..end]
    }

    /// Takes hidden pixels out of some fragments, from the last, and packs those that keep any against `end`.
    /// Gives their new start.
    #[inline(never)]
    pub fn strike_hidden(
        &mut self,
        start: usize,
        end: usize,
        hidden: &mut [u32; BLOCKS],
        hides: bool,
    ) -> usize {
        let (items, hiding) = (self.items.as_flattened_mut(), if hides { 0xffff } else { 0 });
        let mut first_kept = end;
        for index in (start..end).rev() {
            let fragment = items[index % CAPACITY];
            let hidden = &mut hidden[usize::from(fragment.block())];
            let shown = Fragment(fragment.0 & !*hidden);
            *hidden |= fragment.0 & hiding;
            items[(first_kept - 1) % CAPACITY] = shown;
            first_kept -= usize::from(shown.mask() != 0);
        }
        first_kept
    }
}
