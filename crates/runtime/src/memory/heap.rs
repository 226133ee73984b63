//! Allocation inside linear memory.

use sombre_abi::layout::{MAX_MEMORY, PAGE};

use super::Memory;
use crate::{Error, Result};

/// A WebAssembly memory, whichever engine holds it.
///
/// # Safety
/// `base` must never change, `size` bytes from it must be readable and writable, and `grow` must add zeroed
/// pages that nothing else uses. Nothing may touch the memory while a command runs.
///
/// The memory holds the allocator's records, and the runtime trusts the addresses of strings and arrays in it. So only
/// code that keeps to `sombre_abi::layout`, as the compiler's does, may write it or make a machine's calls.
pub unsafe trait Pages: Send {
    fn base(&self) -> *mut u8;
    fn size(&self) -> usize;
    /// Adds pages of 64 KiB and gives the address of the first.
    fn grow(&self, pages: u32) -> Option<u32>;
}

pub(super) struct Source(pub Box<dyn Pages>);

// SAFETY: `Pages` promises fresh zeroed memory, and none is ever given back.
unsafe impl dlmalloc::Allocator for Source {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let pages = size.div_ceil(PAGE as usize);
        let fits = (self.0.size() as u64).saturating_add(size as u64) <= u64::from(MAX_MEMORY);
        match fits.then(|| self.0.grow(pages as u32)).flatten() {
            Some(address) => (self.0.base().wrapping_add(address as usize), pages * PAGE as usize, 0),
            None => (std::ptr::null_mut(), 0, 0),
        }
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        std::ptr::null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        PAGE as usize
    }
}

impl Memory {
    /// A block whose contents are left over from earlier use.
    pub(crate) fn allocate(&mut self, size: u64) -> Result<u32> {
        let pointer = match u32::try_from(size) {
            // SAFETY: the allocator owns its pages, and pointers cannot reach its records.
            Ok(size) if size < MAX_MEMORY => unsafe { self.heap.c_malloc(size.max(1) as usize) },
            _ => std::ptr::null_mut(),
        };
        if pointer.is_null() {
            let limit = MAX_MEMORY >> 20;
            return Err(Error::new(
                101,
                format!("not enough memory for {size} more bytes (the limit is {limit} MiB)"),
            ));
        }
        let address = pointer.addr() - self.base.addr();
        if address + size as usize > self.end {
            self.end = self.heap.allocator().0.size();
        }
        Ok(address as u32)
    }

    pub(crate) fn allocate_zeroed(&mut self, size: u64) -> Result<u32> {
        let untouched = if size > PAGE.into() { self.heap.allocator().0.size() as u64 } else { 0 };
        let address = self.allocate(size)?;
        // Fresh pages are zero but for the allocator's links. Leaving them alone keeps a big, sparse array cheap.
        let used = size.min(untouched.saturating_sub(address.into()) + u64::from(PAGE));
        self.bytes_mut(address, used as u32).fill(0);
        Ok(address)
    }

    /// Takes back a block from `allocate`. Address 0 is ignored.
    pub(crate) fn free(&mut self, address: u32) {
        if address != 0 {
            // SAFETY: each owner of a block frees it once; programs never hold such an address unchecked.
            unsafe { self.heap.c_free(self.pointer(address, 1)) }
        }
    }
}
