//! Prints a random DarkBASIC program, to compare Sombre with the original.
//!
//! `random_program SEED LINES > test.dba` gives a program that writes one line to `out.txt` for each of its own lines
//! that holds `write string`. It keeps to forms that the original accepts, and leaves out arithmetic on double floats,
//! where Sombre differs on purpose.

const SETUP: &str = "open to write 1, \"out.txt\"
type Mixed
  n as integer
  f as float
  b as byte
  d as dword
  s as string
endtype
global total as integer
b as byte : w as word : d as dword : q as double integer
one as Mixed
dim n(3) : dim f#(3) : dim s$(3) : dim grid(3,3)
dim b(3) as byte : dim w(3) as word : dim d(3) as dword : dim many(3) as Mixed
";

const FUNCTIONS: &str = "close file 1
end
function tally(v)
  total = (total * 3 + v) mod 1009
endfunction total
function half(v#)
  v# = v# / 2
endfunction v#
function wrap(v$)
  v$ = \"<\" + left$(v$, 4) + \">\"
endfunction v$
";

const WHOLE_PLACES: &[&str] = &[
    "i",
    "j",
    "b",
    "w",
    "d",
    "one.n",
    "one.b",
    "one.d",
    "n(@)",
    "b(@)",
    "w(@)",
    "d(@)",
    "grid(@,@)",
    "many(@).n",
    "many(@).b",
    "many(@).d",
];
const FLOAT_PLACES: &[&str] = &["x#", "y#", "one.f", "f#(@)", "many(@).f"];
const STRING_PLACES: &[&str] = &["a$", "c$", "one.s", "s$(@)", "many(@).s"];
const COMPARISONS: &[&str] = &["=", "<>", "<", ">", "<=", ">="];

struct Generator(u64);

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    /// Fills in each `@` with a subscript, and each `W`, `N` and `S` with a whole number, any number or a string.
    fn fill(&mut self, patterns: &[&'static str], depth: u32) -> String {
        let expand = |this: &mut Self, mark| match mark {
            '@' if depth > 0 && this.below(4) == 0 => format!("({}) && 3", this.whole(depth - 1)),
            '@' => this.below(4).to_string(),
            'W' => this.whole(depth.saturating_sub(1)),
            'N' => this.number(depth.saturating_sub(1)),
            'S' => this.string(depth.saturating_sub(1)),
            'C' => this.pick(COMPARISONS).to_owned(),
            'K' => (this.below(19) + 1).to_string(),
            other => other.to_string(),
        };
        self.pick(patterns).chars().map(|mark| expand(self, mark)).collect()
    }

    fn whole(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 3 } else { 7 }) {
            0 => self.fill(&["K", "0", "K00", "(-K)", "0xK", "K000000"], 0),
            1 | 2 => self.fill(WHOLE_PLACES, depth),
            3 => self.fill(
                &["tally(N)", "int(N)", "len(S)", "asc(S)", "(N C N)", "(S C S)", "(not (W))", "(-(W))"],
                depth,
            ),
            _ => {
                let forms = [
                    "W + W",
                    "W - W",
                    "W * W",
                    "W / K",
                    "W mod K",
                    "(W + W)",
                    "(W * W)",
                    "(W && W)",
                    "(W || W)",
                    "(W ~~ W)",
                    "(W >> K)",
                    "(W << K)",
                    "(W and W)",
                    "(W or W)",
                    "(W xor W)",
                ];
                self.fill(&forms, depth)
            }
        }
    }

    fn number(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 4 } else { 8 }) {
            0 => self.fill(&["K.K", "0.K", "(-K.5)"], 0),
            1 => self.fill(FLOAT_PLACES, depth),
            2 | 3 => self.whole(depth),
            4 => self.fill(
                &[
                    "half(N)",
                    "abs(N)",
                    "floor(N)",
                    "sqrt(abs(N))",
                    "sin(K)",
                    "cos(K0)",
                    "wrapvalue(K00 - K0.5)",
                    "val(S)",
                    "(K ^ 2)",
                    "(K.5 ^ 3)",
                ],
                depth,
            ),
            _ => self.fill(
                &["N + N", "N - N", "N * N", "N / K.5", "(N + N)", "(N - N) / K", "(N) mod K.5"],
                depth,
            ),
        }
    }

    fn string(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 2 } else { 4 }) {
            0 => self.fill(&["\"a\"", "\"Kb\"", "\"zK.K\""], 0),
            1 => self.fill(STRING_PLACES, depth),
            _ => self.fill(
                &[
                    "S + S",
                    "wrap(S)",
                    "left$(S, K)",
                    "right$(S, K)",
                    "mid$(S, K)",
                    "upper$(S)",
                    "str$(N)",
                    "hex$(W)",
                    "chr$(64 + K)",
                ],
                depth,
            ),
        }
    }

    fn assignment(&mut self) -> String {
        match self.below(6) {
            0 => format!("{} = left$({}, 12)", self.fill(STRING_PLACES, 0), self.string(2)),
            1 => format!("{} = ({}) mod 999.5", self.fill(FLOAT_PLACES, 1), self.number(2)),
            2 => format!(
                "{} {}, {}",
                self.pick(&["inc", "dec"]),
                self.fill(&["i", "j", "n(@)", "one.n", "many(@).n"], 0),
                self.whole(1)
            ),
            _ => format!("{} = {}", self.fill(WHOLE_PLACES, 1), self.number(2)),
        }
    }

    fn statement(&mut self) -> String {
        match self.below(8) {
            0 => format!(
                "for k = {}\n{}\nnext k",
                self.fill(&["1 to K", "K to 1 step -3"], 0),
                self.assignment()
            ),
            1 => format!(
                "if {}\n{}\nelse\n{}\nendif",
                self.fill(&["N C N", "S C S", "W", "N C N and W C W"], 2),
                self.assignment(),
                self.assignment()
            ),
            2 => format!("k = 0\nwhile k < 3\ninc k\n{}\nendwhile", self.assignment()),
            _ => self.assignment(),
        }
    }
}

fn main() {
    let numbers: Vec<u64> = std::env::args().skip(1).filter_map(|argument| argument.parse().ok()).collect();
    let [seed, lines] = numbers[..] else { return eprintln!("usage: random_program SEED LINES") };
    let mut generator = Generator(seed);
    print!("{SETUP}");
    for line in 0..lines {
        // Fresh values now and then keep one difference from spoiling every later line.
        if line % 10 == 0 {
            println!(
                "total = 0 : i = 7 : j = -300 : b = 200 : w = 60000 : d = 4000000000 : x# = 2.5 : y# = -0.75 : a$ = \"ab\" : c$ = \"12\""
            );
            println!("one.n = 5 : one.f = 1.25 : one.b = 99 : one.d = 70000 : one.s = \"q\"");
            println!(
                "for k = 0 to 3 : n(k) = k * 77 - 100 : f#(k) = k - 1.5 : s$(k) = str$(k) : b(k) = k * 80 : w(k) = k * 20000 : d(k) = k * 1400000000"
            );
            println!(
                "many(k).n = k - 2 : many(k).f = k * 0.25 : many(k).b = k * 70 : many(k).d = k * 9 : many(k).s = \"m\""
            );
            println!("for m = 0 to 3 : grid(k, m) = k * 4 - m : next m : next k");
        }
        println!("{}", generator.statement());
        println!("write string 1, {}", generator.fill(&["str$(N)", "str$(W)", "S"], 4));
    }
    print!("{FUNCTIONS}");
}
