//! What both programs need of the board.

#![no_std]

pub mod panel;

use cortex_m_semihosting::debug;

pub const WIDTH: usize = 320;
pub const HEIGHT: usize = 240;
/// Sixteen rows of colour and of depth take 20 KiB.
pub const BAND: usize = WIDTH * 16;

/// Tells the debugger, or QEMU, how the program ended.
pub fn exit(succeeded: bool) -> ! {
    loop {
        debug::exit(if succeeded { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(false)
}
