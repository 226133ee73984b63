//! Prints each demo's checksum on a whole 320x240 screen, as `boards/mps2-an385` does in bands.

use sombre_pocket_demos::{DEMOS, Error, Pocket};

fn main() -> Result<(), Error> {
    let (mut colour, mut depth) = (vec![0; 320 * 240], vec![0; 320 * 240]);
    let mut pocket = Pocket::new(320, 240, &mut colour, &mut depth)?;
    for demo in DEMOS {
        println!("checksum {} {:08x}", demo.name, demo.checksum(&mut pocket)?);
    }
    Ok(())
}
