//! Fonts that every machine has, with the metrics of the three that old programs count on.

use super::Face;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInFamily {
    Sans,
    Serif,
    Monospace,
}

macro_rules! faces {
    ($family:literal) => {
        [
            include_bytes!(concat!("../../fonts/", $family, "-Regular.ttf")),
            include_bytes!(concat!("../../fonts/", $family, "-Italic.ttf")),
            include_bytes!(concat!("../../fonts/", $family, "-Bold.ttf")),
            include_bytes!(concat!("../../fonts/", $family, "-BoldItalic.ttf")),
        ]
    };
}

static FACES: [[&[u8]; 4]; 3] = [faces!("Arimo"), faces!("Tinos"), faces!("Cousine")];

impl BuiltInFamily {
    /// The fonts whose metrics the families have.
    pub const NAMES: [&str; 3] = ["Arial", "Times New Roman", "Courier New"];

    /// The family that looks most like the font of this name.
    pub fn like(name: &str) -> BuiltInFamily {
        let name = name.to_lowercase();
        let has_any = |words: &str| words.split(' ').any(|word| name.contains(word));
        if has_any("courier mono consol terminal fixed typewriter") {
            BuiltInFamily::Monospace
        } else if has_any("times roman serif georgia garamond palatino book century cambria")
            && !has_any("sans")
        {
            BuiltInFamily::Serif
        } else {
            BuiltInFamily::Sans
        }
    }

    pub fn face(self, bold: bool, italic: bool) -> Face {
        Face { bytes: FACES[self as usize][usize::from(bold) * 2 + usize::from(italic)].into(), index: 0 }
    }
}
