//! Strings: counting references, joining and comparing. The common cases need no call to the runtime.

use sombre_abi::layout::string::{BYTES, CAPACITY, LENGTH, REFERENCES, SLACK, SMALL, WIDE, narrow};
use sombre_abi::layout::{CHARACTER_SIZE, CHARACTERS, FREE_STRINGS};
use sombre_abi::{Service, Type};

use super::Lowerer;
use super::builder::Builder;
use super::expressions::Value;
use super::places::Place;
use crate::Span;
use crate::ir::{Callee, Exit, Expr, Op, Stmt, Width};
use crate::syntax::ast::{Expression, ExpressionKind, Operator};

/// The compiler's own routines, by their numbers. They are inlined where that pays, like any others.
#[derive(Clone, Copy)]
enum Helper {
    Release,
    AppendToCopy,
    Append,
    AppendCharacter,
}

/// How many routines are helpers. They touch no cell.
pub(crate) const HELPERS: usize = Helper::AppendCharacter as usize + 1;

/// The empty string is released without ever having been retained, so its count starts far from 0 and 1.
const EMPTY_REFERENCES: u32 = 1 << 30;

fn field(text: &Expr, offset: u32) -> Expr {
    text.load(Width::I32, offset)
}

fn set_field(text: &Expr, offset: u32, value: impl Into<Expr>) -> Stmt {
    Stmt::Store(Width::I32, offset, text.clone(), value.into())
}

fn bytes_at(text: &Expr, position: impl Into<Expr>) -> Expr {
    text.clone().with(Op::I32Add, position).with(Op::I32Add, BYTES)
}

impl Lowerer<'_> {
    pub fn write_string_helpers(&mut self) {
        self.statics.cells.push((REFERENCES, EMPTY_REFERENCES));
        let (first, second, free_list) = (&Expr::Local(0), &Expr::Local(1), &Expr::from(FREE_STRINGS));
        self.helper(1, |this| this.release_in_line(first));
        self.helper(2, |this| {
            let copy = this.code.snapshot(field(free_list, 0), Width::I32);
            let in_runtime = |this: &mut Self| {
                let joined = this.call_service(Service::Append, [first.clone(), second.clone()]);
                this.code.emit(Stmt::Set(0, joined));
            };
            this.append_if_short(&copy, [SMALL.into(), copy.clone().apply(Op::I32Eqz)], in_runtime, |this| {
                this.code.emit(set_field(free_list, 0, field(&copy, REFERENCES)));
                this.code.emit(set_field(&copy, REFERENCES, 1));
                for position in (0..SMALL).step_by(SLACK as usize) {
                    this.code.emit(Stmt::CopyVector(bytes_at(&copy, position), bytes_at(first, position)));
                }
            });
        });
        self.helper(2, |this| {
            let is_shared = field(first, REFERENCES).with(Op::I32Ne, 1);
            let to_copy = |this: &mut Self| {
                let joined = this.call_helper(Helper::AppendToCopy, [first.clone(), second.clone()]);
                this.code.emit(Stmt::Set(0, joined));
            };
            this.append_if_short(first, [field(first, CAPACITY), is_shared], to_copy, |_| {});
        });
        self.helper(2, |this| this.append_character(first, second));
    }

    /// Inside a helper: as `Append`, and quicker if `second` is one of the strings of one character.
    fn append_character(&mut self, first: &Expr, second: &Expr) {
        let length = self.code.snapshot(field(first, LENGTH), Width::I32);
        let in_general = |this: &mut Self| {
            let joined = this.call_helper(Helper::AppendToCopy, [first.clone(), second.clone()]);
            this.code.emit(Stmt::Set(0, joined));
        };
        let past_first = second.clone().with(Op::I32Sub, CHARACTERS + CHARACTER_SIZE);
        let obstacle = (field(first, REFERENCES).with(Op::I32Xor, 1).with(Op::I32Or, field(first, WIDE)))
            .with(Op::I32Or, length.clone().with(Op::I32GeU, field(first, CAPACITY)))
            .with(Op::I32Or, past_first.with(Op::I32GeU, 255 * CHARACTER_SIZE));
        self.either(obstacle, true, in_general, |this| {
            let end = first.clone().with(Op::I32Add, &length);
            this.code.emit(Stmt::Store(Width::U8, BYTES, end, second.load(Width::U8, BYTES)));
            this.code.emit(set_field(first, LENGTH, length.with(Op::I32Add, 1)));
        });
    }

    fn release_in_line(&mut self, text: &Expr) {
        let left = self.code.snapshot(field(text, REFERENCES).with(Op::I32Sub, 1), Width::I32);
        self.code.emit(set_field(text, REFERENCES, &left));
        let recycle = |this: &mut Self| {
            let free_list = &Expr::from(FREE_STRINGS);
            this.code.emit(set_field(text, REFERENCES, field(free_list, 0)));
            this.code.emit(set_field(free_list, 0, text));
        };
        let free = |this: &mut Self| _ = this.call_service(Service::FreeString, [text.clone()]);
        let is_large = field(text, CAPACITY).with(Op::I32Ne, SMALL);
        self.either(left.apply(Op::I32Eqz), false, |this| this.either(is_large, true, free, recycle), |_| {});
    }

    /// Inside a helper: joins its two strings in `target`, after `prepare`, if one vector holds the second and
    /// both fit the capacity and nothing else stands in the way. The result replaces the first parameter.
    fn append_if_short(
        &mut self,
        target: &Expr,
        [capacity, obstacle]: [Expr; 2],
        otherwise: impl FnOnce(&mut Self),
        prepare: impl FnOnce(&mut Self),
    ) {
        let (first, second) = (&Expr::Local(0), &Expr::Local(1));
        let [start, added] = [first, second].map(|text| self.code.snapshot(field(text, LENGTH), Width::I32));
        let total = start.clone().with(Op::I32Add, &added);
        let obstacles = [
            field(first, WIDE),
            field(second, WIDE),
            added.with(Op::I32GtU, SLACK),
            total.clone().with(Op::I32GtU, capacity),
        ];
        self.either(
            obstacles.into_iter().fold(obstacle, |all, one| all.with(Op::I32Or, one)),
            true,
            otherwise,
            |this| {
                prepare(this);
                this.code.emit(Stmt::CopyVector(bytes_at(target, start), bytes_at(second, 0)));
                this.code.emit(set_field(target, LENGTH, total));
                if target != first {
                    this.release_in_line(first);
                    this.code.emit(Stmt::Set(0, target.clone()));
                }
            },
        );
    }

    /// Adds the next helper. One with two parameters returns what it leaves in the first.
    fn helper(&mut self, parameters: usize, write: impl FnOnce(&mut Self)) {
        self.code.routine.locals = vec![Width::I32; parameters];
        write(self);
        let result = (parameters == 2).then_some(Width::I32);
        let routine = std::mem::replace(&mut self.code, Builder::new())
            .finish(Exit::Return(result.map(|_| Expr::Local(0))));
        self.routines.push(crate::ir::Routine { parameters, result, ..routine });
    }

    fn call_helper<const COUNT: usize>(&mut self, helper: Helper, arguments: [Expr; COUNT]) -> Expr {
        let result = self.routines[helper as usize].result;
        self.emit_call(
            Callee::Routine(helper as usize),
            arguments.map(|argument| (argument, Width::I32, None)).into(),
            result,
        )
    }

    pub fn release_string(&mut self, text: Expr) {
        self.call_helper(Helper::Release, [text]);
    }

    /// To be called when a value has been used and is not stored.
    pub fn discard(&mut self, value: Value) {
        if value.is_owned {
            self.release_string(value.expr);
        }
    }

    /// A string with a reference of its own. Any other value is left as it is.
    pub fn own(&mut self, value: Value) -> Value {
        if value.ty != Type::String || value.is_owned {
            return value;
        }
        let text = self.code.snapshot(value.expr, Width::I32);
        self.code.emit(set_field(&text, REFERENCES, field(&text, REFERENCES).with(Op::I32Add, 1)));
        Value::result(text, Type::String)
    }

    /// A number that was read from strings, taken before they are discarded.
    pub fn read_from_strings<const COUNT: usize>(&mut self, number: Expr, strings: [Value; COUNT]) -> Expr {
        let number = if strings.iter().any(|text| text.is_owned) {
            self.code.snapshot(number, Width::I32)
        } else {
            number
        };
        strings.into_iter().for_each(|text| self.discard(text));
        number
    }

    pub fn join(&mut self, first: Value, second: Value) -> Value {
        let first = self.own(first);
        let helper = if second.is_lasting { Helper::AppendCharacter } else { Helper::Append };
        let joined = self.call_helper(helper, [first.expr, second.expr.clone()]);
        self.discard(second);
        Value::result(joined, Type::String)
    }

    pub fn string_operator(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        spans: [Span; 2],
    ) -> Value {
        if operator != Operator::Add && !operator.compares() {
            let span = spans[usize::from(left.ty != Type::String)];
            self.diagnostics.error(span, "this is a string, which can only be joined with `+` or compared");
            return Value::bad(Type::Integer);
        }
        let [left, right] = [(left, spans[0]), (right, spans[1])]
            .map(|(value, span)| self.convert(value, Type::String, span));
        if left.is_bad || right.is_bad {
            return Value::bad(Type::Integer);
        }
        let test = match operator {
            Operator::Add => return self.join(left, right),
            Operator::Equal => self.strings_equal(&left, &right),
            Operator::NotEqual => self.strings_equal(&left, &right).apply(Op::I32Eqz),
            _ => {
                let order =
                    self.call_service(Service::CompareStrings, [left.expr.clone(), right.expr.clone()]);
                self.binary(operator, Value::integer(order), Value::integer(0), spans).expr
            }
        };
        Value::integer(self.read_from_strings(test, [left, right]))
    }

    pub fn strings_equal(&mut self, left: &Value, right: &Value) -> Expr {
        for (text, other) in [(left, right), (right, left)] {
            let literal = other.literal.map(|word| self.text(word).chars().map(narrow).collect::<Vec<u8>>());
            if let Some(bytes) = literal.filter(|bytes| bytes.len() <= 16 && !bytes.contains(&0)) {
                if text.is_lasting && bytes.len() == 1 {
                    return text.expr.clone().with(Op::I32Eq, &other.expr);
                }
                return equals_bytes(&self.code.share(text.expr.clone(), Width::I32), &bytes);
            }
        }
        let [a, b] = [left, right].map(|text| self.code.share(text.expr.clone(), Width::I32));
        let same = |width, offset| a.load(width, offset).with(Op::I32Eq, b.load(width, offset));
        let equal = self.code.temporary(Width::I32);
        self.code.emit(Stmt::Set(equal, a.clone().with(Op::I32Eq, &b)));
        let may_be_equal = same(Width::I32, LENGTH).with(Op::I32And, same(Width::U8, BYTES));
        let compare = |this: &mut Self| {
            let order = this.call_service(Service::CompareStrings, [a.clone(), b.clone()]);
            this.code.emit(Stmt::Set(equal, order.apply(Op::I32Eqz)));
        };
        self.rarely(may_be_equal.with(Op::I32GtU, Expr::Local(equal)), compare);
        Expr::Local(equal).with(Op::I32Ne, 0)
    }

    /// Lowers `a$ = a$ + …` so that the string grows in place. False, with nothing done, for any other value.
    pub fn append_in_place(&mut self, place: &Place, target: &Expression, value: &Expression) -> bool {
        let (ExpressionKind::Path(path), ExpressionKind::Chain(operands, operators)) =
            (&target.kind, &value.kind)
        else {
            return false;
        };
        let ExpressionKind::Path(head) = &operands[0].kind else { return false };
        if head.name.word != path.name.word || operators.iter().any(|&operator| operator != Operator::Add) {
            return false;
        }
        let is_same_variable = path.arguments.is_none()
            && head.arguments.is_none()
            && path.fields.is_empty()
            && head.fields.is_empty();
        let [head, tail] = self.operand_pair([None, None], [&operands[0], &operands[1]]);
        let [head, mut tail] =
            [(head, 0), (tail, 1)].map(|(value, at)| self.convert(value, Type::String, operands[at].span));
        // The variable can hand over its own reference, if nothing can change it meanwhile.
        let moves = is_same_variable && (operands.len() == 2 || !self.calls_function);
        let head = if moves { Value { is_owned: true, ..head } } else { self.own(head) };
        for operand in &operands[2..] {
            let so_far = self.own(tail);
            let next = self.value_as(operand, Type::String);
            tail = self.join(so_far, next);
        }
        let place = self.checked(place.clone());
        if !moves {
            // If the place held the head, that leaves the head unshared.
            tail = self.own(tail);
            let old = self.load(place.clone(), Type::String).expr;
            self.release_string(old);
        }
        let joined = self.join(head, tail);
        self.store_raw(place, Type::String, joined.expr);
        true
    }
}

/// A wide string has a zero among its bytes, so it never passes.
fn equals_bytes(text: &Expr, bytes: &[u8]) -> Expr {
    let same_length = field(text, LENGTH).with(Op::I32Eq, bytes.len() as u32);
    bytes.chunks(4).zip((BYTES..).step_by(4)).fold(same_length, |all, (chunk, offset)| {
        let wanted = chunk.iter().rfold(0, |dword, &byte| dword << 8 | u32::from(byte));
        let found = match chunk.len() {
            1 => text.load(Width::U8, offset),
            length => field(text, offset).with(Op::I32And, u32::MAX >> (32 - 8 * length)),
        };
        all.with(Op::I32And, found.with(Op::I32Eq, wanted))
    })
}
