//! An ILI9341 display module on the board's expansion header: SPI port 0, with its D/C line on GPIO 0, pin 0,
//! and its chip select tied low.

use core::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::DrawTarget;
use embedded_hal::delay::DelayNs;
use mipidsi::interface::Interface;
use mipidsi::models::ILI9341Rgb565;
use mipidsi::options::{Orientation, Rotation};

/// The registers of the PL022 SPI port, and of GPIO 0.
const SPI_FORMAT: usize = 0x4002_0000;
const SPI_CONTROL: usize = 0x4002_0004;
const SPI_DATA: usize = 0x4002_0008;
const SPI_STATUS: usize = 0x4002_000c;
const SPI_PRESCALE: usize = 0x4002_0010;
const GPIO_OUTPUT: usize = 0x4001_0004;
const GPIO_OUTPUT_ENABLE: usize = 0x4001_0010;

const EIGHT_BITS: u32 = 7;
const ENABLED: u32 = 1 << 1;
const RECEIVED: u32 = 1 << 2;
const NANOSECONDS_A_CYCLE: u32 = 40;

/// The display, lying on its side. It is `None` if the driver refuses its settings.
pub fn open() -> Option<impl DrawTarget<Color = Rgb565, Error = Infallible>> {
    for (register, value) in
        [(SPI_FORMAT, EIGHT_BITS), (SPI_PRESCALE, 2), (SPI_CONTROL, ENABLED), (GPIO_OUTPUT_ENABLE, 1)]
    {
        write(register, value);
    }
    let landscape = Orientation::new().rotate(Rotation::Deg90);
    mipidsi::Builder::new(ILI9341Rgb565, Spi).orientation(landscape).init(&mut Delay).ok()
}

fn write(register: usize, value: u32) {
    // SAFETY: only the addresses above are passed, and nothing else uses those devices.
    unsafe { (register as *mut u32).write_volatile(value) }
}

fn read(register: usize) -> u32 {
    // SAFETY: as for `write`.
    unsafe { (register as *const u32).read_volatile() }
}

/// Returns once the last byte has left, so the D/C line may change.
fn send(bytes: impl IntoIterator<Item = u8>) {
    for byte in bytes {
        write(SPI_DATA, byte.into());
        while read(SPI_STATUS) & RECEIVED == 0 {}
        read(SPI_DATA);
    }
}

struct Spi;

impl Interface for Spi {
    type Word = u8;
    type Error = Infallible;

    fn send_command(&mut self, command: u8, arguments: &[u8]) -> Result<(), Infallible> {
        write(GPIO_OUTPUT, 0);
        send([command]);
        write(GPIO_OUTPUT, 1);
        send(arguments.iter().copied());
        Ok(())
    }

    fn send_pixels<const N: usize>(
        &mut self,
        pixels: impl IntoIterator<Item = [u8; N]>,
    ) -> Result<(), Infallible> {
        send(pixels.into_iter().flatten());
        Ok(())
    }

    fn send_repeated_pixel<const N: usize>(&mut self, pixel: [u8; N], count: u32) -> Result<(), Infallible> {
        self.send_pixels((0..count).map(|_| pixel))
    }
}

struct Delay;

impl DelayNs for Delay {
    fn delay_ns(&mut self, nanoseconds: u32) {
        cortex_m::asm::delay(nanoseconds / NANOSECONDS_A_CYCLE);
    }
}
