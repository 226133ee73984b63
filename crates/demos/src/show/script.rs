//! The running order.

use super::music::{ARPEGGIO, BASS, DRUMS, KICK, LEAD, PAD};

/// Frames in a bar of the music.
pub const BAR: u32 = 128;

pub struct Scene {
    pub demo: &'static str,
    pub bars: u32,
    /// The instruments that play.
    pub parts: u8,
    /// Large letters in the middle.
    pub title: &'static str,
    /// The scroller's words. A bar has room for 21 characters.
    pub caption: &'static str,
}

const GROOVE: u8 = ARPEGGIO | BASS | KICK | DRUMS;
const ALL: u8 = GROOVE | PAD | LEAD;

const fn scene(demo: &'static str, bars: u32, parts: u8, caption: &'static str) -> Scene {
    Scene { demo, bars, parts, title: "", caption }
}

pub const SCENES: &[Scene] = &[
    Scene {
        title: "SOMBRE",
        ..scene(
            "starfield",
            4,
            PAD | ARPEGGIO,
            "YOUR GRAPHICS CARD HAS THE NIGHT OFF.   SPACE SKIPS AHEAD...",
        )
    },
    scene(
        "plasma",
        4,
        PAD | ARPEGGIO | BASS | KICK,
        "FOUR WAVES, ADDED UP. ONE BYTE A PIXEL AND 256 COLOURS, AS IN THE OLD DAYS.",
    ),
    scene(
        "rotozoom",
        4,
        GROOVE | LEAD,
        "ROUND AND ROUND, IN AND OUT, FOR THE PRICE OF TWO ADDITIONS A PIXEL.",
    ),
    scene("tunnel", 4, ALL, "HOLD ON TIGHT! THIS TUNNEL IS ONLY A TABLE, AND YOU ARE NOT MOVING AT ALL."),
    scene("quad", 1, PAD | BASS, "NOW IN 3D:"),
    scene("lander", 1, PAD | BASS | KICK, "THIS IS POCKET."),
    scene("lander-parts", 2, GROOVE, "NO FLOATS. NO HEAP. ALL INTEGERS."),
    scene("lander-flame", 2, GROOVE | PAD, "THREE, TWO, ONE... LIFT OFF!"),
    scene("solar-system", 2, GROOVE | PAD, "WORLDS THAT FIT A MICROCONTROLLER."),
    scene(
        "ghost-forest",
        4,
        PAD | LEAD,
        "MIND THE FOG. SOMETHING LIVES IN THESE WOODS, AND IT IS MADE OF TRIANGLES.",
    ),
    scene(
        "plasma-cycle",
        4,
        GROOVE | PAD,
        "NOT ONE PIXEL OF THIS PICTURE EVER CHANGES. ONLY THE PALETTE TURNS. HONESTLY!",
    ),
    Scene {
        title: "NO GPU",
        ..scene(
            "fire",
            8,
            ALL,
            "GREETINGS TO ALL WHO EVER WAITED FOR THE RETRACE, COUNTED CYCLES, OR TYPED IN A LISTING PAST MIDNIGHT.   EVERY EFFECT HERE IS ONE SHORT FILE. GO AND READ IT!",
        )
    },
    Scene { title: "SOMBRE", ..scene("starfield-polar", 4, PAD | ARPEGGIO, "NOW MAKE ONE OF YOUR OWN.") },
];

/// Each scene with its first frame.
pub fn timetable() -> impl Iterator<Item = (u32, &'static Scene)> {
    SCENES.iter().scan(0, |next, scene| Some((std::mem::replace(next, *next + scene.frames()), scene)))
}

pub fn length() -> u32 {
    SCENES.iter().map(Scene::frames).sum()
}

/// The scene that plays at `frame`, with its first frame. The show repeats.
pub fn scene_at(frame: u32) -> (u32, &'static Scene) {
    let frame = frame % length();
    timetable().take_while(|(start, _)| *start <= frame).last().expect("the first scene starts at 0")
}

impl Scene {
    pub fn frames(&self) -> u32 {
        self.bars * BAR
    }
}
