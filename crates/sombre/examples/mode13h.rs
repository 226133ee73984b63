//! A first demo in Rust: draws once, then moves only the palette until a key is pressed.

use clap::Parser;
use sombre_demos::Window;
use sombre_vga::{Size, Vga};

#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    options: sombre_host::Options,
}

fn main() -> anyhow::Result<()> {
    sombre_host::run(&CommandLine::parse().options, 1 << 20, |mut host| {
        let mut vga = Vga::new(Window::new(&mut *host), Size::MODE_13H);
        vga.outp(0x3c8, 0);
        for index in 0..=255 {
            [index / 4, index / 8, 63 - index / 4].into_iter().for_each(|level| vga.outp(0x3c9, level));
        }
        for y in 0..200 {
            (0..320).for_each(|x| vga.back.plot(x, y, (x ^ y) as u8));
        }
        vga.flip();
        while vga.key().is_none() && vga.wait_retrace().is_ok() {
            vga.back.palette.cycle(0..=255, 1);
        }
    })?;
    Ok(())
}
