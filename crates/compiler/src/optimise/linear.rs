//! What is known of an integer inside a loop: that it moves in equal steps, or that it stays small.

use rustc_hash::FxHashMap;

use crate::ir::{Expr, Local, Op, Width};

/// A larger expression is not worth working out ahead of a loop.
const LARGEST_TERM: usize = 48;

/// A sum of multiples of expressions, as they stand when the loop is entered. It wraps as an integer does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sum {
    pub terms: Vec<(Expr, i32)>,
    pub constant: i32,
}

impl Sum {
    pub fn of(expr: Expr) -> Self {
        match expr {
            Expr::I32(constant) => Self { terms: Vec::new(), constant },
            term => Self { terms: vec![(term, 1)], constant: 0 },
        }
    }

    pub fn as_constant(&self) -> Option<i32> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn expr(&self) -> Expr {
        let terms = self.terms.iter().map(|(term, factor)| term.clone().with(Op::I32Mul, *factor));
        terms
            .reduce(|sum, term| sum.with(Op::I32Add, term))
            .unwrap_or(Expr::I32(0))
            .with(Op::I32Add, self.constant)
    }

    /// This plus `factor` times `other`.
    fn plus(mut self, other: &Self, factor: i32) -> Self {
        for (term, multiple) in &other.terms {
            match self.terms.iter_mut().find(|known| known.0 == *term) {
                Some(known) => known.1 = known.1.wrapping_add(multiple.wrapping_mul(factor)),
                None => self.terms.push((term.clone(), multiple.wrapping_mul(factor))),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        self
    }

    fn times(&self, other: &Self) -> Option<Self> {
        match (self.as_constant(), other.as_constant()) {
            (Some(factor), _) => Some(Self::default().plus(other, factor)),
            (_, Some(factor)) => Some(Self::default().plus(self, factor)),
            _ => small(self.expr().with(Op::I32Mul, other.expr())),
        }
    }
}

fn small(mut expr: Expr) -> Option<Sum> {
    let mut size = 0;
    expr.visit(&mut |_| size += 1);
    (size <= LARGEST_TERM).then(|| Sum::of(expr))
}

/// A value that is `start` in the loop's first turn, and `step` more in each later one.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub start: Sum,
    pub step: Sum,
}

impl Line {
    pub fn steady(start: Sum) -> Self {
        Self { start, step: Sum::default() }
    }

    pub fn is_steady(&self) -> bool {
        self.step.as_constant() == Some(0)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fact {
    pub line: Option<Line>,
    /// The value lies from 0 to this.
    pub most: Option<i32>,
}

/// Facts about the locals that the loop sets. Any other local is steady.
#[derive(Clone, Default)]
pub struct Facts(pub FxHashMap<Local, Fact>);

impl Facts {
    /// Keeps what holds on both of two paths.
    pub fn meet(&mut self, other: &Self) {
        for (local, fact) in &mut self.0 {
            let other = &other.0[local];
            fact.line.take_if(|line| Some(&*line) != other.line.as_ref());
            fact.most = fact.most.zip(other.most).map(|(a, b)| a.max(b));
        }
    }

    pub fn of(&self, expr: &Expr) -> Fact {
        match *expr {
            Expr::Local(local) if let Some(fact) = self.0.get(&local) => fact.clone(),
            Expr::Load(Width::U8, ..) => Fact { line: None, most: Some(0xff) },
            Expr::Load(Width::U16, ..) => Fact { line: None, most: Some(0xffff) },
            Expr::Load(..) | Expr::Cell(..) => Fact::default(),
            Expr::Op(op, ref operands) => {
                let facts: Vec<Fact> = operands.iter().map(|operand| self.of(operand)).collect();
                let lines: Option<Vec<&Line>> = facts.iter().map(|fact| fact.line.as_ref()).collect();
                Fact { line: lines.and_then(|lines| line(op, &lines)), most: most(op, operands, &facts) }
            }
            Expr::I32(value) => {
                Fact { line: Some(Line::steady(Sum::of(value.into()))), most: (value >= 0).then_some(value) }
            }
            _ => Fact { line: Some(Line::steady(Sum::of(expr.clone()))), most: None },
        }
    }
}

fn line(op: Op, operands: &[&Line]) -> Option<Line> {
    match (op, operands) {
        (Op::I32Add | Op::I32Sub, [a, b]) => {
            let sign = if op == Op::I32Add { 1 } else { -1 };
            Some(Line {
                start: a.start.clone().plus(&b.start, sign),
                step: a.step.clone().plus(&b.step, sign),
            })
        }
        (Op::I32Mul, [moving, factor] | [factor, moving]) if factor.is_steady() => {
            Some(Line { start: moving.start.times(&factor.start)?, step: moving.step.times(&factor.start)? })
        }
        _ if operands.iter().all(|operand| operand.is_steady()) => {
            small(Expr::Op(op, operands.iter().map(|operand| operand.start.expr()).collect()))
                .map(Line::steady)
        }
        _ => None,
    }
}

fn most(op: Op, operands: &[Expr], facts: &[Fact]) -> Option<i32> {
    let (a, b) = (facts[0].most, facts.get(1).and_then(|fact| fact.most));
    match (op, operands) {
        (Op::I32And, _) => a.into_iter().chain(b).min(),
        (Op::I32Add, _) => a?.checked_add(b?),
        (Op::I32Mul, _) => a?.checked_mul(b?),
        (Op::I32Or | Op::I32Xor, _) => {
            Some((a? | b?).checked_ilog2().map_or(0, |top| i32::MAX >> (30 - top)))
        }
        (Op::I32DivS, &[_, Expr::I32(divisor @ 1..)]) => Some(a? / divisor),
        (Op::I32RemS, &[_, Expr::I32(divisor @ 1..)]) => Some(a?.min(divisor - 1)),
        (Op::I32RemU, &[_, Expr::I32(divisor @ 1..)]) => Some(divisor - 1),
        (Op::I32ShrU, &[_, Expr::I32(shift @ 1..32)]) => {
            Some((a.map_or(u32::MAX, |a| a as u32) >> shift) as i32)
        }
        (Op::Select, _) => Some(a?.max(b?)),
        _ => None,
    }
}
