//! Seeded random abuse. `SOMBRE_STRESS=N` runs N times as much.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use sombre_abi::layout::{ARGUMENTS, PAGE, PROGRAM, SLOT, array, string};
use sombre_abi::{Kind, Role, Service, Signature, Type, encode_call};
use sombre_compiler::project::Project;
use sombre_compiler::{Commands, KEYWORDS, SourceFile, Sources, Target};
use sombre_host::{Disk, Options};
use sombre_runtime::{Machine, Pages, Settings, table};

fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("SOMBRE_STRESS").map_or(1, |times| times.parse().unwrap())
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

const PROGRAMS: [&str; 3] = [
    include_str!("../../src/basic/new_game.dba"),
    "#constant LAST 9\ntype T\nn as byte\ns$\nendtype\nglobal g as T\ndim a(LAST,2) as T : dim q#()\ndata 1,\"é\"\ntop:\nread n,g.s$
     for i=1 to LAST step 2 : a(i,1)=g : a(i,0).s$=a(i,0).s$+f$(i,g) : next\nselect n : case 1,2 : gosub more : endcase : endselect
     while not n : inc n : if n>3 then goto top else exit\nendwhile\nend\nmore:\nrepeat : add to stack q#() : until *p/2.5\nreturn\nfunction f$(n,t as T)\nendfunction t.s$",
    "print f$(3)\nend\nfunction f$(n)\nlocal dim b(n) as word\nagain:\nfor k=0 to n : b(k)=memblock byte(n,k)/4 : next\nif n then exitfunction mid$(f$(n-1),2)
     do\nin:\nif rnd(9) then goto again\nloop\ngoto in\nendfunction \"x\"+str$(n^2)",
];
const SIGNS: [&str; 16] =
    ["\n", ":", ",", "(", ")", "=", "\"", ".", "*", "-", "n", "g", "a$", "1e39", "9223372036854775807", "я"];

/// Whatever the compiler accepts must be a valid module, and whatever it refuses must have a message.
#[test]
fn damaged_sources_never_upset_the_compiler() {
    let commands = Commands::new(table::signatures());
    let engine = wasmtime::Engine::default();
    let mut compiled_count = 0;
    for seed in rounds(1500) {
        let mut random = Random(seed);
        let mut pieces: Vec<&str> =
            random.pick(&PROGRAMS).split_inclusive([' ', '\n', '(', ',', '=']).collect();
        for _ in 0..=random.below(3) {
            let [at, other] = [(); 2].map(|()| random.below(pieces.len()));
            match random.below(5) {
                0 => drop(pieces.remove(at)),
                1 => pieces.swap(at, other),
                2 => pieces[at] = pieces[other],
                3 => drop(pieces.splice(at..at, [random.pick(KEYWORDS), " "])),
                _ => pieces.insert(at, random.pick(&SIGNS)),
            }
        }
        let text = pieces.concat();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            Project::parse(&text);
            let mut analysis = sombre_compiler::analyse(
                Sources(vec![SourceFile::new("p.dba", &text)]),
                &commands,
                &mut |_, _| Err(String::new()),
            );
            let compiled = analysis
                .compile(&commands, random.pick(&[Target::Native, Target::Profiled, Target::Browser]));
            assert!(
                analysis
                    .diagnostics
                    .iter()
                    .all(|found| found.render(&analysis.sources, false).contains("p.dba:"))
            );
            assert_eq!(compiled.is_some(), analysis.errors() == 0);
            compiled
                .inspect(|compiled| wasmtime::Module::validate(&engine, &compiled.wasm).unwrap())
                .is_some()
        }));
        compiled_count += u32::from(outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")));
    }
    assert!(compiled_count > 100, "only {compiled_count} of the programs reached the back end");
}

/// Stands in for a WebAssembly memory.
struct Arena {
    base: usize,
    used: AtomicUsize,
}

const ARENA_BYTES: usize = 64 << 20;

// SAFETY: `base` is a zeroed allocation of `ARENA_BYTES` that outlives the machine, and `grow` stays inside it.
unsafe impl Pages for Arena {
    fn base(&self) -> *mut u8 {
        self.base as *mut u8
    }

    fn size(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    fn grow(&self, pages: u32) -> Option<u32> {
        let grown = |used| Some(used + pages as usize * PAGE as usize).filter(|&total| total <= ARENA_BYTES);
        self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grown).ok().map(|before| before as u32)
    }
}

const TEXTS: [&str; 9] = ["", "a", "p.png", "m.dbo", "s.wav", "..", "dir", "user32.dll", "%n \t 1e99"];
const ARRAY: u32 = PROGRAM + 64 * TEXTS.len() as u32;
const ODD_INTEGERS: [i32; 12] = [0, 0, -1, -1, 4, 32, 100, 255, 338, 70_000, i32::MAX, i32::MIN];
const ODD_FLOATS: [f32; 9] =
    [0.0, -1.0, 1e-30, 90.0, 1e10, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

/// Plays the part of compiled code.
struct Caller {
    machine: Machine,
    base: usize,
    random: Random,
}

impl Caller {
    fn store<const SIZE: usize>(&mut self, address: u32, bytes: [u8; SIZE]) {
        // SAFETY: the addresses lie in the arena's first page, and no command is running.
        unsafe { ((self.base + address as usize) as *mut [u8; SIZE]).write(bytes) }
    }

    fn lay_out_literals(&mut self) {
        for (text, address) in TEXTS.into_iter().zip((PROGRAM..).step_by(64)) {
            self.store(address + string::REFERENCES, (1u32 << 20).to_le_bytes());
            self.store(address + string::LENGTH, (text.len() as u32).to_le_bytes());
            text.bytes().zip(address + string::BYTES..).for_each(|(byte, at)| self.store(at, [byte]));
        }
        self.store(ARRAY + array::ELEMENT_SIZE, 4u32.to_le_bytes());
    }

    /// Most numbers are small, so that the things which they name often exist. Gives the arguments as text.
    fn store_arguments(&mut self, signature: &Signature) -> Vec<String> {
        let count =
            signature.required + self.random.below(signature.parameters.len() - signature.required + 1);
        let mut shown = Vec::new();
        for (parameter, slot) in
            signature.parameters[..count].iter().zip((ARGUMENTS..).step_by(SLOT as usize))
        {
            let (is_odd, usual, text) = (
                self.random.below(4) == 0,
                self.random.pick(&[1, 1, 1, 2, 3]),
                self.random.below(TEXTS.len()),
            );
            let integer = if is_odd { self.random.pick(&ODD_INTEGERS) } else { usual };
            let float = if is_odd { self.random.pick(&ODD_FLOATS) } else { usual as f32 * 3.5 };
            let (bits, words) = match parameter.kind {
                Kind::Array => (ARRAY.into(), "a()".to_owned()),
                Kind::Value(Type::String) => {
                    (u64::from(PROGRAM + 64 * text as u32), format!("{:?}", TEXTS[text]))
                }
                Kind::Value(Type::Float) => (float.to_bits().into(), float.to_string()),
                Kind::Value(Type::DoubleFloat) => (f64::from(float).to_bits(), float.to_string()),
                _ => (i64::from(integer) as u64, integer.to_string()),
            };
            self.store(slot, u128::from(bits).to_le_bytes());
            shown.push(words);
        }
        shown
    }
}

/// Calls commands in random order, and goes on after their errors. Gives the calls that panicked, and how many succeeded.
fn abuse(seed: u64, calls: usize) -> (Vec<String>, usize) {
    let (folder, mut arena) = (tempfile::tempdir().unwrap(), vec![0u64; ARENA_BYTES / 8]);
    let (files, base) = (Disk::new(folder.path(), &Default::default()).unwrap(), arena.as_mut_ptr() as usize);
    let run = sombre_host::run(&Options { headless: true, ..Options::default() }, 16 << 20, move |host| {
        let pages = Box::new(Arena { base, used: (PAGE as usize).into() });
        let machine =
            Machine::new(Settings { threads: 1, ..Settings::default() }, host, Box::new(files), pages);
        let mut caller = Caller { machine, base, random: Random(seed) };
        caller.lay_out_literals();
        let all = table::signatures();
        let callable = |&number: &usize| {
            !matches!(all[number].role, Role::Unavailable | Role::Service(_))
                || all[number].role == Role::Service(Service::Dim)
        };
        // These would end the headless run, or only flood the test's output.
        let is_quiet = |&number: &usize| {
            !["wait", "sleep", "suspend", "input", "print", "dir", "drivelist", "msgbox"]
                .iter()
                .any(|start| all[number].name.starts_with(start))
        };
        let usual: Vec<usize> = (0..all.len()).filter(callable).filter(is_quiet).collect();
        let makes = |&number: &usize| {
            ["make", "create", "get image", "sprite", "lock", "sync"]
                .iter()
                .any(|start| all[number].name.starts_with(start))
        };
        let making: Vec<usize> = usual.iter().copied().filter(makes).collect();
        let mut succeeded = 0;
        for _ in 0..calls {
            let from = if caller.random.below(5) == 0 { &making } else { &usual };
            let number = caller.random.pick(from);
            let arguments = caller.store_arguments(&all[number]);
            let shown = || format!("{} {}", all[number].name, arguments.join(", "));
            if std::env::var_os("SOMBRE_STRESS_TRACE").is_some() {
                eprintln!("{}", shown());
            }
            match catch_unwind(AssertUnwindSafe(|| caller.machine.call(encode_call(number, arguments.len()))))
            {
                Ok(result) => succeeded += usize::from(result.is_ok()),
                Err(_) => return (vec![format!("{} (seed {seed})", shown())], succeeded),
            }
        }
        (Vec::new(), succeeded)
    });
    let outcome = run.unwrap().unwrap();
    drop(arena);
    outcome
}

#[test]
fn no_command_panics_whatever_its_arguments() {
    const CALLS: usize = 3000;
    let (panics, succeeded): (Vec<_>, Vec<_>) = rounds(12).map(|seed| abuse(seed, CALLS)).unzip();
    assert_eq!(panics.into_iter().flatten().collect::<BTreeSet<_>>(), BTreeSet::new());
    assert!(
        succeeded.iter().all(|&count| count > CALLS / 4),
        "too few calls got past their checks: {succeeded:?}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_while_things_are_made_and_deleted() {
    let frames = rounds(1000).end;
    let source = format!(
        r#"set display mode 32,24,32 : sync on : sync rate 1000
        type Named : name$ as string : endtype
        dim all() as Named
        for frame=1 to {frames}
            n=frame mod 200+1 : s$=space$(4000)+str$(frame)
            array insert at bottom all() : all().name$=s$ : if n=1 then empty array all()
            dim big(2000+n) : undim big()
            make memblock 1,8028 : write memblock dword 1,0,1 : write memblock dword 1,4,1
            write memblock dword 1,8,8000 : write memblock dword 1,12,8000
            write memblock dword 1,16,1 : write memblock dword 1,20,8
            make sound from memblock frame,1 : play sound frame : delete memblock 1
            get image frame,0,0,32,24 : sprite frame,0,0,frame : text 0,0,str$(frame)
            make object cube frame,n : texture object frame,frame
            sync
            delete object frame : delete sprite frame : delete image frame : delete sound frame
            if frame={frames}/4 or frame={frames}
                open to read 1,"/proc/self/statm" : read string 1,s$ : close file 1
                s$=first token$(s$," ") : print next token$(" ")
            endif
        next frame"#
    );
    let pages: Vec<u64> =
        crate::Game::new(&source).run("--allow /proc").iter().map(|line| line.parse().unwrap()).collect();
    assert!(pages[1] < pages[0] + 250, "resident pages went from {} to {}", pages[0], pages[1]);
}
