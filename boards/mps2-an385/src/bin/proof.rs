//! Prints each demo's checksum, to compare with the desktop's, then what a frame costs and the stack used.

#![no_std]
#![no_main]

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_semihosting::hprintln;
use sombre_mps2_an385::{BAND, HEIGHT, WIDTH, exit};
use sombre_pocket_demos::{DEMOS, Error, Keys, Pocket};

/// SysTick counts down at 25 MHz, and QEMU is told to run an instruction a nanosecond.
const INSTRUCTIONS_A_TICK: u32 = 40;
const TICK_MASK: u32 = 0xff_ffff;
const FRAMES_MEASURED: u32 = 10;
const UNTOUCHED: u32 = 0xcccc_cccc;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut COLOUR: [u16; BAND] = [0; BAND];
    static mut DEPTH: [u16; BAND] = [0; BAND];
    let Some(cortex_m::Peripherals { SYST: mut timer, .. }) = cortex_m::Peripherals::take() else {
        exit(false)
    };
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(TICK_MASK);
    timer.enable_counter();
    let outcome = prove(COLOUR, DEPTH);
    // `cortex-m-rt` painted the stack at reset.
    let floor = cortex_m_rt::heap_start();
    // SAFETY: this reads RAM upwards from the end of the statics, and stops at the deepest stack frame.
    let spare = (0..).take_while(|&word| unsafe { floor.add(word).read_volatile() } == UNTOUCHED).count() * 4;
    hprintln!("RAM: {} of 32768 bytes", 32768 - spare);
    exit(outcome.is_ok() && spare > 0)
}

#[inline(never)]
fn prove(colour: &mut [u16], depth: &mut [u16]) -> Result<(), Error> {
    // Borrowed where it is made: `?` would leave a second copy of its 3 KiB on the stack.
    let mut made = Pocket::new(WIDTH, HEIGHT, colour, depth);
    let pocket = made.as_mut().map_err(|error| *error)?;
    for demo in DEMOS {
        hprintln!("checksum {} {:08x}", demo.name, demo.checksum(pocket)?);
        let (mut player, mut ticks) = (demo.start()?, 0);
        for _ in 0..FRAMES_MEASURED {
            (0..48).for_each(|_| player.step(Keys::default()));
            for top in pocket.bands() {
                let start = SYST::get_current();
                player.draw_band(pocket, top)?;
                ticks += start.wrapping_sub(SYST::get_current()) & TICK_MASK;
            }
        }
        hprintln!("{}: {} instructions a frame", demo.name, ticks / FRAMES_MEASURED * INSTRUCTIONS_A_TICK);
    }
    Ok(())
}
