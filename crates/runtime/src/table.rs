//! The list of every command, which the type checker, the bindings and the help all read.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use sombre_abi::{Kind, Parameter, Role, Signature, Type};

use crate::convert::Argument;
use crate::{
    Error, Machine, Result, drawing, files, frame, input, language, maths, memblocks, sound, sprites, system,
    vga, windows, world,
};

#[derive(Clone, Copy)]
pub(crate) struct Command {
    pub signature: Signature,
    /// Reads this many arguments from memory, runs the command and stores its result.
    pub run: fn(&mut Machine, usize) -> Result,
}

/// Commands on one subject: a page of the reference.
pub struct Group {
    pub name: &'static str,
    blocks: &'static [&'static [Command]],
}

impl Group {
    pub fn signatures(&self) -> impl Iterator<Item = &'static Signature> {
        self.blocks.iter().copied().flatten().map(|command| &command.signature)
    }
}

pub const GROUPS: &[Group] = &[
    Group { name: "language", blocks: language::BLOCKS },
    Group { name: "maths", blocks: maths::BLOCKS },
    Group { name: "files", blocks: files::BLOCKS },
    Group { name: "memblocks", blocks: memblocks::BLOCKS },
    Group { name: "frames and time", blocks: frame::BLOCKS },
    Group { name: "display", blocks: frame::DISPLAY_BLOCKS },
    Group { name: "drawing", blocks: drawing::BLOCKS },
    Group { name: "text", blocks: drawing::TEXT_BLOCKS },
    Group { name: "images", blocks: drawing::IMAGE_BLOCKS },
    Group { name: "sprites", blocks: sprites::BLOCKS },
    Group { name: "3D objects", blocks: world::OBJECT_BLOCKS },
    Group { name: "meshes", blocks: world::MESH_BLOCKS },
    Group { name: "collision and picking", blocks: world::COLLISION_BLOCKS },
    Group { name: "cameras", blocks: world::CAMERA_BLOCKS },
    Group { name: "lights and fog", blocks: world::LIGHT_BLOCKS },
    Group { name: "matrices and terrain", blocks: world::LANDSCAPE_BLOCKS },
    Group { name: "particles", blocks: world::PARTICLE_BLOCKS },
    Group { name: "3D device", blocks: world::DEVICE_BLOCKS },
    Group { name: "mode 13h", blocks: vga::BLOCKS },
    Group { name: "input", blocks: input::BLOCKS },
    Group { name: "sound", blocks: sound::BLOCKS },
    Group { name: "music and video", blocks: sound::MUSIC_BLOCKS },
    Group { name: "registry and libraries", blocks: windows::BLOCKS },
    Group { name: "system", blocks: &[system::COMMANDS] },
];

/// Every signature, in the order of the numbers that compiled code calls them by.
pub fn signatures() -> Vec<Signature> {
    commands().iter().map(|command| command.signature).collect()
}

/// Differs between two builds whose compiled programs would not run on each other.
pub fn fingerprint() -> u64 {
    let names = commands().iter().flat_map(|command| command.signature.to_string().into_bytes());
    names
        .chain(env!("CARGO_PKG_VERSION").bytes())
        .fold(0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub(crate) fn commands() -> &'static [Command] {
    static ALL: LazyLock<Vec<Command>> = LazyLock::new(|| {
        let mut all: Vec<_> =
            GROUPS.iter().flat_map(|group| group.blocks).copied().flatten().copied().collect();
        let working: FxHashSet<_> = all.iter().map(|command| command.signature.name).collect();
        all.extend(unavailable().filter(|command| !working.contains(command.signature.name)));
        all
    });
    &ALL
}

/// The original's commands that Sombre lacks. The file's first lines describe its form.
fn unavailable() -> impl Iterator<Item = Command> {
    let paragraphs = include_str!("unavailable.txt").split("\n= ").skip(1);
    paragraphs.filter_map(|paragraph| paragraph.split_once('\n')).flat_map(|(reason, list)| {
        list.split([',', '\n']).map(str::trim).filter(|entry| !entry.is_empty()).map(move |entry| {
            let (name, result) =
                entry.split_once("()").map_or((entry, None), |(name, mark)| (name, Some(mark)));
            let returns = result.map(|mark| match mark {
                "#" => Type::Float,
                "$" => Type::String,
                _ => Type::Integer,
            });
            // The compiler passes the message in place of the program's arguments.
            let parameters = &[Parameter { name: "message", kind: Kind::Value(Type::String) }];
            let role = Role::Unavailable;
            Command {
                signature: Signature {
                    name,
                    parameters,
                    required: 1,
                    returns,
                    role,
                    mutates: false,
                    help: reason,
                },
                run: |machine, given| Err(Error::new(0, String::read(&machine.memory, 0, given))),
            }
        })
    })
}
