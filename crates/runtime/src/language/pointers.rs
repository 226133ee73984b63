//! Raw memory.

use crate::{Error, Machine, Result, commands};

#[commands]
impl Machine {
    /// Sets aside `size` zeroed bytes and gives their address, to use with `*pointer`.
    fn make_memory(&mut self, size: i32) -> Result<u32> {
        let address = self.memory.make_block(byte_count(size)?)?;
        self.language.made_memory.insert(address);
        Ok(address)
    }

    /// Frees a block from `make memory`. An `address` of 0 is ignored; any other that it did not give is an error.
    fn delete_memory(&mut self, address: u32) -> Result {
        if self.language.made_memory.remove(&address) {
            self.memory.free_block(address);
        } else if address != 0 {
            return Err(Error::new(
                0,
                format!("address {address} is not that of a block from `make memory`"),
            ));
        }
        Ok(())
    }

    /// Moves a block from `make memory` to one of another `size`, with as many of its bytes as fit, and gives the new address.
    /// An `address` of 0 stands for no block, and a `size` of 0 only frees it.
    fn manage_memory(&mut self, address: u32, size: i32) -> Result<u32> {
        let made = if size == 0 { 0 } else { self.make_memory(size)? };
        if made != 0 && self.language.made_memory.contains(&address) {
            let (_, old_size) = self.memory.reach(address, 0)?;
            self.memory.copy(address, made, old_size.min(size as u32));
        }
        self.delete_memory(address).map(|()| made)
    }

    /// 1 if there is room for a block of `size` bytes.
    fn test_memory(&mut self, size: i32) -> bool {
        byte_count(size)
            .and_then(|size| self.memory.allocate(size.into()))
            .map(|address| self.memory.free(address))
            .is_ok()
    }

    /// Sets `size` bytes from `address` to `value`. They must lie in one block.
    fn fill_memory(&mut self, address: u32, value: i32, size: i32) -> Result {
        let size = self.reachable(address, size)?;
        self.memory.bytes_mut(address, size).fill(value as u8);
        Ok(())
    }

    /// Copies `size` bytes. The ranges may overlap, and each must lie in one block.
    fn copy_memory(&mut self, to: u32, from: u32, size: i32) -> Result {
        self.reachable(to, size)?;
        let size = self.reachable(from, size)?;
        self.memory.copy(from, to, size);
        Ok(())
    }
}

impl Machine {
    fn reachable(&self, address: u32, size: i32) -> Result<u32> {
        let size = byte_count(size)?;
        if size != 0 {
            self.memory.reach(address, size)?;
        }
        Ok(size)
    }
}

fn byte_count(size: i32) -> Result<u32> {
    u32::try_from(size).map_err(|_| Error::new(110, format!("the size {size} is negative")))
}
