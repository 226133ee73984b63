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
