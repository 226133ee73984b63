//! Models and paints the demos' scenes, saves them as 3ds Max would, and converts them.
//!
//! `cargo run -p sombre-pocket-demos --example media`

mod ase;
mod lander;
mod paint;
mod shape;
mod worlds;

use std::fs;
use std::path::Path;

use sombre_formats::{Creases, Source, p3d};

fn main() -> anyhow::Result<()> {
    let media = Path::new(env!("CARGO_MANIFEST_DIR")).join("media");
    let source = media.join("source");
    fs::create_dir_all(&source)?;
    for (name, picture) in paint::all() {
        picture.save(source.join(name))?;
    }
    let scenes = [
        ("lander", vec![lander::whole()]),
        ("lander-parts", lander::parts()),
        ("sky", worlds::sky()),
        ("solar-system", worlds::solar_system()),
        ("ghost-forest", worlds::forest()),
    ];
    for (name, objects) in scenes {
        let (file, text) = (format!("{name}.ase"), ase::export(&objects)?);
        fs::write(source.join(&file), &text)?;
        let sibling = &mut |path: &str| fs::read(source.join(path)).ok();
        let source = Source { name: &file, bytes: text.as_bytes(), sibling, creases: Creases::Split };
        let converted = p3d::convert(source, &p3d::Options::default())?;
        fs::write(media.join(format!("{name}.p3d")), converted.p3d)?;
        fs::write(media.join(format!("{name}.tex")), converted.tex)?;
    }
    Ok(())
}
