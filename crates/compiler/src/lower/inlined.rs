//! Commands that become a few instructions. For rare cases and errors they call the real command.

use sombre_abi::layout::string::{BYTES, LENGTH};
use sombre_abi::layout::{CHARACTER_SIZE, CHARACTERS, LAST_MEMBLOCK, MEMBLOCKS, RANDOM, array};
use sombre_abi::{Inline, Type};

use super::Lowerer;
use super::convert::{stored_width, width};
use super::expressions::Value;
use crate::ir::{Expr, Op, Stmt, Width};

fn character(code: Expr) -> Expr {
    code.with(Op::I32Mul, CHARACTER_SIZE).with(Op::I32Add, CHARACTERS)
}

impl Lowerer<'_> {
    /// The values already have the types of the command's parameters.
    pub fn inlined(&mut self, inline: Inline, command: usize, values: Vec<Value>) -> Value {
        let shared: Vec<Expr> =
            values.iter().map(|value| self.code.share(value.expr.clone(), width(value.ty))).collect();
        let argument = |at: usize| shared[at].clone();
        let low_byte = |at: usize| argument(at).with(Op::I32And, 255);
        let result = match inline {
            Inline::Abs => argument(0).apply(Op::F32Abs),
            Inline::Ceil => argument(0).apply(Op::F32Ceil),
            Inline::Floor => argument(0).apply(Op::F32Floor),
            Inline::Sqrt => argument(0).apply(Op::F32Sqrt),
            Inline::Int => self.convert_number(argument(0), Type::Float, Type::Integer),
            Inline::Min => argument(0).with(Op::F32Lt, argument(1)).choose(argument(0), argument(1)),
            Inline::Max => argument(0).with(Op::F32Gt, argument(1)).choose(argument(0), argument(1)),
            Inline::Rgb => (0..3)
                .fold(Expr::I32(255), |colour, at| colour.with(Op::I32Shl, 8).with(Op::I32Or, low_byte(at))),
            Inline::RgbPart(shift) => argument(0).with(Op::I32ShrU, i32::from(shift)).with(Op::I32And, 255),
            Inline::Rnd => self.random(command, argument(0)),
            Inline::ArrayCount => match argument(0) {
                Expr::I32(descriptor) => {
                    Expr::Cell(descriptor as u32 + array::COUNT, Width::I32).with(Op::I32Sub, 1)
                }
                faulty => faulty,
            },
            Inline::Len => argument(0).load(Width::I32, LENGTH),
            Inline::Chr => character(low_byte(0)),
            Inline::Asc => {
                let code = self.code.snapshot(argument(0).load(Width::U8, BYTES), Width::I32);
                self.unless(code.clone().apply(Op::I32Eqz), command, &shared, code)
            }
            Inline::Mid => {
                let index = argument(1).with(Op::I32Sub, 1);
                let inside = index.clone().with(Op::I32LtU, argument(0).load(Width::I32, LENGTH));
                // Outside the string this reads the empty string's first byte, which like a wide character is 0.
                let code = inside.choose(argument(0).with(Op::I32Add, index), 0).load(Width::U8, BYTES);
                let code = self.code.snapshot(code, Width::I32);
                self.unless(code.clone().apply(Op::I32Eqz), command, &shared, character(code))
            }
            Inline::Peek(ty) => {
                let address = self.memblock_address(command, &shared, ty);
                self.code.snapshot(address.load(stored_width(ty), 0), width(ty))
            }
            Inline::Poke(ty) => {
                if ty.size() < 4 {
                    let too_large = argument(2).with(Op::I32GtU, (1 << (8 * ty.size())) - 1);
                    self.fail_if(too_large, |this| this.call_command(command, shared.clone()));
                }
                let address = self.memblock_address(command, &shared, ty);
                self.code.emit(Stmt::Store(stored_width(ty), 0, address, argument(2)));
                Expr::I32(0)
            }
        };
        let result = match values.into_iter().next() {
            Some(text) => self.read_from_strings(result, [text]),
            None => result,
        };
        // The strings of `mid$` and `chr$` live for ever, so they need no reference.
        let ty = self.commands.signatures[command].returns.unwrap_or(Type::Integer);
        Value { is_lasting: ty == Type::String, ..Value::new(result, ty) }
    }

    /// `usual`, unless the case is `rare` and the real command must answer.
    fn unless(&mut self, rare: Expr, command: usize, arguments: &[Expr], usual: Expr) -> Expr {
        let result = self.code.temporary(Width::I32);
        self.code.emit(Stmt::Set(result, usual));
        self.rarely(rare, |this| {
            let answer = this.call_command(command, arguments.to_vec());
            this.code.emit(Stmt::Set(result, answer));
        });
        Expr::Local(result)
    }

    /// A memblock that does not exist has the size 0, so one comparison finds that too.
    fn memblock_address(&mut self, command: usize, arguments: &[Expr], ty: Type) -> Expr {
        let report = |this: &mut Self| this.call_command(command, arguments.to_vec());
        let (number, position) = (&arguments[0], &arguments[1]);
        // There is no memblock 0, so its entry serves for every illegal number.
        let entry = number.clone().with(Op::I32GtU, LAST_MEMBLOCK).choose(0, number).with(Op::I32Mul, 8);
        let [start, size] = [0, 4].map(|offset| match entry.clone().with(Op::I32Add, offset) {
            Expr::I32(known) => Expr::Cell(MEMBLOCKS + known as u32, Width::I32),
            offset => offset.apply(Op::MemblockTable),
        });
        let spare = ty.size() - 1;
        let positions = match spare {
            0 => size,
            _ => size.clone().with(Op::I32GtU, spare).choose(size.with(Op::I32Sub, spare), 0),
        };
        self.fail_if(position.clone().with(Op::I32GeU, positions), report);
        start.with(Op::I32Add, position)
    }

    /// With a constant limit, the number of draws is known and the division is by a constant.
    fn random(&mut self, command: usize, limit: Expr) -> Expr {
        let Expr::I32(limit @ 1..) = limit else { return self.call_command(command, [limit]) };
        let mut sum = Expr::I32(0);
        for weight in sombre_abi::random::weights(limit) {
            let state = Expr::Cell(RANDOM, Width::I32).with(Op::I32Mul, sombre_abi::random::MULTIPLIER);
            let state = self.code.snapshot(state.with(Op::I32Add, sombre_abi::random::INCREMENT), Width::I32);
            self.code.emit(Stmt::SetCell(RANDOM, Width::I32, state.clone()));
            sum = sum.with(
                Op::I32Add,
                state.with(Op::I32ShrU, 16).with(Op::I32And, 0x7fff).with(Op::I32Mul, weight),
            );
        }
        sum.with(Op::I32RemU, limit as u32 + 1)
    }
}
