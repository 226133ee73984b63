//! The 3D commands in any order, on a scene that grows and is drawn.

use sombre_abi::{Kind, Signature, Type};
use sombre_runtime::table;

use crate::caller::Caller;
use crate::{Random, rounds};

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

/// Mostly small numbers, so that commands find the things that others have made.
fn argument(kind: Kind, random: &mut Random) -> String {
    match (kind, random.below(12) == 0) {
        (Kind::Value(Type::Float), true) => {
            random.pick(&["0", "-1", "nan", "inf", "-3.4e38", "1e30", "1e-30"]).into()
        }
        (Kind::Value(Type::Float), false) => (random.below(40) as i32 - 10).to_string(),
        (_, true) => random.pick(&[0, -1, i32::MAX, i32::MIN, 22_000_000, 274, 338]).to_string(),
        (_, false) => random.pick(&[0, 1, 1, 1, 2, 2, 3]).to_string(),
    }
}

fn play(caller: &mut Caller, seed: u64) -> usize {
    let groups = table::GROUPS.iter().filter(|group| GROUPS.contains(&group.name));
    let names: Vec<_> = groups.flat_map(|group| group.signatures()).map(|signature| signature.name).collect();
    let takes_text = |signature: &Signature| {
        signature.parameters.iter().any(|parameter| parameter.kind == Kind::Value(Type::String))
    };
    let commands: Vec<_> = (caller.signatures.iter().copied().enumerate())
        .filter(|(_, signature)| names.contains(&signature.name) && !takes_text(signature))
        .collect();
    let (mut random, mut succeeded) = (Random(seed), 0);
    assert!(caller.run("sync on() : set display mode(64,48,32)"));
    caller.run("get image(1,0,0,8,8)");
    for turn in 0..4000 {
        let (command, signature) = random.pick(&commands);
        let count = signature.required + random.below(signature.parameters.len() - signature.required + 1);
        let arguments: Vec<_> = signature.parameters[..count]
            .iter()
            .map(|parameter| argument(parameter.kind, &mut random))
            .collect();
        succeeded += usize::from(caller.call(command, &arguments));
        if turn % 50 == 0 {
            caller.run("sync()");
        }
    }
    succeeded
}

#[test]
fn no_order_of_3d_commands_and_no_argument_panics() {
    for round in rounds(1) {
        let seeds = 40 * round..40 * (round + 1);
        let succeeded: usize = Caller::with(|caller| seeds.map(|seed| play(caller, seed)).sum());
        assert!(succeeded > 60_000, "{succeeded}");
    }
}
