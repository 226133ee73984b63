//! Calls the 3D commands in any order with any arguments. They may fail, but must not panic or hang.

use std::sync::atomic::{AtomicUsize, Ordering};

use sombre_abi::layout::{ARGUMENTS, PAGE, SLOT};
use sombre_abi::{Kind, Signature, Type, encode_call};
use sombre_engine::scene::Random;
use sombre_host::{Disk, Options, Permissions};
use sombre_runtime::{Machine, Pages, Settings, table};

const GROUPS: [&str; 8] = [
    "3D objects",
    "meshes",
    "collision and picking",
    "cameras",
    "lights and fog",
    "matrices and terrain",
    "particles",
    "3D device",
];
const MEMORY_SIZE: usize = 64 << 20;

/// The address of a block that is never freed, and how much of it is in use.
struct Block(usize, AtomicUsize);

// SAFETY: the block is zeroed and leaked, and is written from outside only between commands.
unsafe impl Pages for Block {
    fn base(&self) -> *mut u8 {
        self.0 as *mut u8
    }

    fn size(&self) -> usize {
        self.1.load(Ordering::Relaxed)
    }

    fn grow(&self, pages: u32) -> Option<u32> {
        let grown = |size| Some(size + (pages * PAGE) as usize).filter(|&size| size <= MEMORY_SIZE);
        self.1.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grown).ok().map(|start| start as u32)
    }
}

struct Caller {
    machine: Machine,
    base: usize,
    signatures: Vec<Signature>,
}

impl Caller {
    fn call(&mut self, command: usize, arguments: &[u32]) -> bool {
        for (slot, &argument) in (0..).zip(arguments) {
            // SAFETY: the argument slots lie in the block's first page, and no command is running.
            unsafe {
                ((self.base + (ARGUMENTS + slot * SLOT) as usize) as *mut u64)
                    .write_unaligned(argument.into())
            };
        }
        self.machine.call(encode_call(command, arguments.len())).is_ok()
    }

    fn call_named(&mut self, name: &str, arguments: &[u32]) {
        let fits = |signature: &Signature| {
            signature.name == name
                && (signature.required..=signature.parameters.len()).contains(&arguments.len())
        };
        self.call(self.signatures.iter().position(fits).unwrap(), arguments);
    }
}

/// Mostly small numbers, so that commands find the things that others have made.
fn argument(kind: Kind, random: &mut Random) -> u32 {
    let (is_wild, choice) = (random.whole().is_multiple_of(12), random.whole() as usize);
    match (kind, is_wild) {
        (Kind::Value(Type::Float), true) => {
            [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MIN, 1e30, 1e-30][choice % 7].to_bits()
        }
        (Kind::Value(Type::Float), false) => (choice as f32 % 40.0 - 10.0).to_bits(),
        (_, true) => [0, -1, i32::MAX, i32::MIN, 22_000_000, 274, 338][choice % 7] as u32,
        (_, false) => [0, 1, 1, 1, 2, 2, 3][choice % 7],
    }
}

fn play(caller: &mut Caller, seed: u32) -> usize {
    let groups = table::GROUPS.iter().filter(|group| GROUPS.contains(&group.name));
    let names: Vec<_> = groups.flat_map(|group| group.signatures()).map(|signature| signature.name).collect();
    let takes_text = |signature: &Signature| {
        signature.parameters.iter().any(|parameter| parameter.kind == Kind::Value(Type::String))
    };
    let commands: Vec<_> = (caller.signatures.iter().copied().enumerate())
        .filter(|(_, signature)| names.contains(&signature.name) && !takes_text(signature))
        .collect();
    let (mut random, mut succeeded) = (Random(seed), 0);
    caller.call_named("sync on", &[]);
    caller.call_named("set display mode", &[64, 48, 32]);
    caller.call_named("get image", &[1, 0, 0, 8, 8]);
    for turn in 0..4000 {
        let (command, signature) = commands[random.whole() as usize % commands.len()];
        let count = signature.required
            + random.whole() as usize % (signature.parameters.len() - signature.required + 1);
        let arguments: Vec<_> = signature.parameters[..count]
            .iter()
            .map(|parameter| argument(parameter.kind, &mut random))
            .collect();
        succeeded += usize::from(caller.call(command, &arguments));
        if turn % 50 == 0 {
            caller.call_named("sync", &[]);
        }
    }
    succeeded
}

#[test]
fn no_order_of_commands_and_no_argument_panics() {
    let folder = tempfile::tempdir().unwrap();
    let disk = Disk::new(folder.path(), &Permissions::default()).unwrap();
    let options = Options { headless: true, ..Options::default() };
    let succeeded = sombre_host::run(&options, 8 << 20, move |host| {
        let base = vec![0_u64; MEMORY_SIZE / 8].leak().as_mut_ptr() as usize;
        let pages = Box::new(Block(base, AtomicUsize::new(PAGE as usize)));
        let machine =
            Machine::new(Settings { threads: 1, ..Settings::default() }, host, Box::new(disk), pages);
        let mut caller = Caller { machine, base, signatures: table::signatures() };
        (0..40).map(|seed| play(&mut caller, seed)).sum::<usize>()
    });
    assert!(succeeded.unwrap() > Some(60_000));
}
