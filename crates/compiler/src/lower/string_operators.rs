//! Operators on strings. Short ones are tested for equality with no call to the runtime.

use sombre_abi::layout::string::{BYTES, LENGTH, SLACK, WIDE, narrow};
use sombre_abi::{Service, Type};

use super::Lowerer;
use super::expressions::Value;
use crate::Span;
use crate::ir::{Access, Expr, Op, Stmt, Width};
use crate::syntax::ast::Operator;

impl Lowerer<'_> {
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

    fn strings_equal(&mut self, left: &Value, right: &Value) -> Expr {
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
        if left.is_character && right.is_character {
            return a.with(Op::I32Eq, b);
        }
        let both = |width, offset| [&a, &b].map(|text| text.load(Access::text(width, offset)));
        let ([length, other_length], [start, other_start]) =
            (both(Width::I32, LENGTH), both(Width::Vector, BYTES));
        // With no difference among the first 16 bytes, this is 32.
        let first_difference = start
            .with(Op::I8x16Eq, other_start)
            .apply(Op::I8x16Bitmask)
            .with(Op::I32Xor, 0xffff)
            .apply(Op::I32Ctz);
        let is_long = length.clone().with(Op::I32GtU, SLACK);
        let starts_alike = first_difference.with(Op::I32GeU, is_long.clone().choose(SLACK, &length));
        let equal = self.code.temporary(Width::I32);
        self.code.emit(Stmt::Set(equal, length.with(Op::I32Eq, other_length).with(Op::I32And, starts_alike)));
        let has_more =
            both(Width::I32, WIDE).into_iter().fold(is_long, |any, wide| any.with(Op::I32Or, wide));
        self.rarely(Expr::Local(equal).choose(has_more, 0), |this| {
            let order = this.call_service(Service::CompareStrings, [a.clone(), b.clone()]);
            this.code.emit(Stmt::Set(equal, order.apply(Op::I32Eqz)));
        });
        Expr::Local(equal).with(Op::I32Ne, 0)
    }
}

/// A wide string has a zero among its bytes, so it never passes.
fn equals_bytes(text: &Expr, bytes: &[u8]) -> Expr {
    let same_length = text.load(Access::text(Width::I32, LENGTH)).with(Op::I32Eq, bytes.len() as u32);
    bytes.chunks(4).zip((BYTES..).step_by(4)).fold(same_length, |all, (chunk, offset)| {
        let wanted = chunk.iter().rfold(0, |dword, &byte| dword << 8 | u32::from(byte));
        let found = match chunk.len() {
            1 => text.load(Access::text(Width::U8, offset)),
            length => {
                text.load(Access::text(Width::I32, offset)).with(Op::I32And, u32::MAX >> (32 - 8 * length))
            }
        };
        all.with(Op::I32And, found.with(Op::I32Eq, wanted))
    })
}
