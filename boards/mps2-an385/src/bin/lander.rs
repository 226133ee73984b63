//! A complete program: a lander turns once on an SPI display, under a caption by `embedded-graphics`.
//!
//! For another board, change `memory.x` and `panel::open`.

#![no_std]
#![no_main]

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_6X10;
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::text::Text;
use sombre_mps2_an385::{BAND, HEIGHT, WIDTH, exit, panel};
use sombre_pocket::{Angle, Error, Fixed, Pocket, Scene, Vec3, rgb565};

static P3D: &[u8] = include_bytes!("../../../../crates/pocket-demos/media/lander.p3d");
static TEX: &[u8] = include_bytes!("../../../../crates/pocket-demos/media/lander.tex");

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut COLOUR: [u16; BAND] = [0; BAND];
    static mut DEPTH: [u16; BAND] = [0; BAND];
    let Some(mut display) = panel::open() else { exit(false) };
    exit(turn(&mut display, COLOUR, DEPTH).is_ok())
}

fn turn(
    display: &mut impl DrawTarget<Color = Rgb565, Error = core::convert::Infallible>,
    colour: &mut [u16],
    depth: &mut [u16],
) -> Result<(), Error> {
    let lander = Scene::new(P3D, TEX)?;
    let caption =
        Text::new("No FPU, 32 KiB", Point::new(8, 14), MonoTextStyle::new(&FONT_6X10, Rgb565::WHITE));
    let mut pocket = Pocket::new(WIDTH, HEIGHT, colour, depth)?;
    pocket.set_lens(Fixed::int(300), Fixed::int(400), Fixed::int(2000))?;
    for degrees in (0..360).step_by(12) {
        pocket.matrix.reset().translate(Vec3::int(0, -30, -1150)).rotate_y(Angle::degrees(degrees));
        for top in pocket.bands() {
            pocket.begin_band(top, rgb565(0, 0, 32));
            lander.draw(&mut pocket, 0);
            let Ok(_) = caption.draw(&mut pocket);
            let Ok(()) = pocket.present(display);
        }
    }
    Ok(())
}
