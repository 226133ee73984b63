//! Gives an inner loop that counts a second, faster copy, with its bounds checks made once before it.
//!
//! If any of those could fail, the first copy runs and reports the error at the right turn. In the fast copy,
//! addresses that move in equal steps are pointers of their own, and a body with no branches is written out four times.

use rustc_hash::FxHashMap;

use super::flow::{Loops, redirect};
use super::linear::{Fact, Facts, Line, Sum};
use crate::ir::{Block, BlockId, Exit, Expr, Local, Op, Routine, Stmt, Width};

const LARGEST_LOOP: usize = 160;
const LARGEST_UNROLLED: usize = 48;
const UNROLL: i32 = 4;
/// With fewer turns, a loop is quicker than the call that fills.
const SHORTEST_FILL: i64 = 48;
/// Accesses this close share a pointer.
const NEARBY: i32 = 1 << 12;

pub fn add_fast_copies(routine: &mut Routine) {
    let loops = Loops::new(&routine.blocks);
    let mut inner = loops.inner_loops();
    // One loop's way out may be the next one's way in, so each gets a block of its own for that first.
    let entrances: Vec<_> = inner.iter().map(|blocks| loops.add_entrance(routine, blocks[0])).collect();
    for (blocks, entrance) in inner.drain(..).zip(entrances) {
        let mut copy: Vec<Block> = blocks.iter().map(|&block| routine.blocks[block].clone()).collect();
        if let Some(plan) = Plan::new(&mut copy, &blocks, routine.locals.len() as Local) {
            plan.install(routine, copy, &blocks, entrance);
        }
    }
}

#[derive(Default)]
struct Plan {
    /// The block, among the loop's, that leads back to the first.
    latch: usize,
    /// Each index that must stay below a bound, over all turns.
    checks: Vec<(Line, Expr)>,
    /// The address that each pointer holds. They are the locals from `first_pointer` on.
    pointers: Vec<Line>,
    first_pointer: Local,
    /// The latch's test, while it holds the loop goes on: the operator, what moves and its limit.
    test: Option<(Op, Line, Expr)>,
    /// Each local that a turn steps, and by how much.
    counters: Vec<(Local, Expr)>,
    /// Whether it sets a local to anything that does not move in equal steps.
    computes: bool,
}

impl Plan {
    /// Rewrites `copy`, which holds the loop's `blocks` in an order in which they can run.
    fn new(copy: &mut [Block], blocks: &[BlockId], first_pointer: Local) -> Option<Self> {
        let mut latches = (0..copy.len()).filter(|&at| copy[at].successors().contains(&blocks[0]));
        let latch = latches.next().filter(|_| latches.next().is_none())?;
        let mut plan = Self { latch, first_pointer, ..Self::default() };
        let mut waiting = vec![None::<Facts>; copy.len()];
        let start = facts_at_start(copy, latch)?;
        plan.counters.extend(
            start.0.iter().filter_map(|(&local, fact)| Some((local, fact.line.as_ref()?.step.expr()))),
        );
        waiting[0] = Some(start);
        for (at, block) in copy.iter_mut().enumerate() {
            let mut facts = waiting[at].take()?;
            block.statements.retain_mut(|statement| plan.rewrite(statement, &mut facts));
            if let Exit::Branch(Expr::Op(op, operands), [yes, _]) = &block.exit
                && at == latch
                && *yes == blocks[0]
                && let [moving, limit] = operands.as_slice()
            {
                plan.test = Some((
                    *op,
                    facts.of(moving).line?,
                    facts.of(limit).line.filter(Line::is_steady)?.start.expr(),
                ));
            }
            for next in
                block.successors().iter().filter_map(|next| blocks.iter().position(|block| block == next))
            {
                waiting[next].get_or_insert_with(|| facts.clone()).meet(&facts);
            }
        }
        let counts = matches!(plan.test, Some((Op::I32LeS | Op::I32LtS | Op::I32GeS | Op::I32GtS, ..)));
        (counts && !plan.checks.is_empty()).then_some(plan)
    }

    /// False if the statement is a check that is no longer needed.
    fn rewrite(&mut self, statement: &mut Stmt, facts: &mut Facts) -> bool {
        match statement {
            Stmt::If { condition: Expr::Op(op, operands), then, .. }
                if matches!(then.last(), Some(Stmt::Unreachable)) =>
            {
                let [index, bound] = operands.as_slice() else { return true };
                let (index, bound) = (facts.of(index), facts.of(bound).line.filter(Line::is_steady));
                let line = index.line.or(index.most.map(|most| Line::steady(Sum::of(most.into()))));
                let check = match (op, line, bound.map(|bound| bound.start.expr())) {
                    (Op::I32GeU, Some(line), Some(bound)) => (line, bound),
                    (Op::I32GtU, Some(line), Some(Expr::I32(last @ 0..=0xffff))) => (line, (last + 1).into()),
                    _ => return true,
                };
                // An index that is only known to be small might be sure to fail, and then the copy would never run.
                if matches!((check.0.start.as_constant(), &check.1), (Some(most), &Expr::I32(bound)) if most >= bound)
                {
                    return true;
                } else if !self.checks.contains(&check) {
                    self.checks.push(check);
                }
                return false;
            }
            Stmt::If { .. } | Stmt::Call(_) => {
                statement
                    .visit(&mut |inner| facts.0.extend(inner.sets().map(|local| (local, Fact::default()))));
                return true;
            }
            Stmt::Store(_, offset, address, _) => self.use_pointer(offset, address, facts),
            _ => {}
        }
        let set =
            if let Stmt::Set(local, value) = statement { Some((*local, facts.of(value))) } else { None };
        statement.for_each_expr(&mut |expr| {
            expr.visit(&mut |part| match part {
                Expr::Load(_, offset, address) => self.use_pointer(offset, address, facts),
                // Without a sign, division by a constant is much shorter.
                Expr::Op(op @ (Op::I32DivS | Op::I32RemS), operands)
                    if operands.iter().all(|operand| facts.of(operand).most.is_some()) =>
                {
                    *op = if *op == Op::I32DivS { Op::I32DivU } else { Op::I32RemU };
                }
                _ => {}
            });
        });
        self.computes |= set.as_ref().is_some_and(|(_, fact)| fact.line.is_none());
        facts.0.extend(set);
        true
    }

    /// A pointer stands at the first address that it was made for, so later ones may only lie ahead of it.
    fn use_pointer(&mut self, offset: &mut u32, address: &mut Expr, facts: &Facts) {
        let Some(line) = facts.of(address).line.filter(|line| !line.is_steady()) else { return };
        let ahead = |known: &Line| line.start.constant.wrapping_sub(known.start.constant);
        let near = |known: &Line| {
            known.step == line.step
                && known.start.terms == line.start.terms
                && (0..NEARBY).contains(&ahead(known))
        };
        let (pointer, ahead) = match self.pointers.iter().position(near) {
            Some(pointer) => (pointer, ahead(&self.pointers[pointer])),
            None => (self.pointers.len(), 0),
        };
        if pointer == self.pointers.len() {
            self.pointers.push(line);
        }
        (*address, *offset) = (Expr::Local(self.first_pointer + pointer as Local), *offset + ahead as u32);
    }

    /// The number of the last turn, from 0, in 64 bits, and the conditions under which that is right.
    fn last_turn(&self) -> (Expr, Vec<Expr>) {
        let (op, line, limit) = self.test.clone().expect("a plan has a test");
        let (first, step) = (line.start.expr(), line.step.expr());
        let (low, high, stride) = match op {
            Op::I32LeS | Op::I32LtS => (first, limit.clone(), step),
            _ => (limit.clone(), first, Expr::I32(0).with(Op::I32Sub, step)),
        };
        let strict = Expr::I64(matches!(op, Op::I32LtS | Op::I32GtS).into());
        let gap = wide(high).with(Op::I64Sub, wide(low)).with(Op::I64Sub, strict);
        // Within these bounds the counter cannot wrap past its limit.
        let stride_fits = stride.clone().with(Op::I32Sub, 1).with(Op::I32LtU, 1 << 30);
        let limit_fits = limit.with(Op::I32Add, 1 << 30).with(Op::I32GeS, 0);
        let turns = gap
            .clone()
            .with(Op::I64DivS, wide(stride_fits.clone().choose(stride, 1)))
            .with(Op::I64Add, Expr::I64(1));
        (gap.with(Op::I64LtS, Expr::I64(0)).choose(Expr::I64(0), turns), vec![stride_fits, limit_fits])
    }

    fn install(self, routine: &mut Routine, mut copy: Vec<Block>, blocks: &[BlockId], entrance: BlockId) {
        let mut setup: Vec<_> = self
            .pointers
            .iter()
            .map(|line| Stmt::Set(routine.add_local(Width::I32), line.start.expr()))
            .collect();
        let mut steps = Vec::new();
        for line in &self.pointers {
            // A step is in terms of the locals as they are now.
            steps.push(
                line.step.as_constant().map_or_else(|| Expr::Local(routine.add_local(Width::I32)), Expr::I32),
            );
            if let Some(&Expr::Local(local)) = steps.last() {
                setup.push(Stmt::Set(local, line.step.expr()));
            }
        }
        let (last, (last_turn, mut conditions)) = (routine.add_local(Width::I64), self.last_turn());
        routine.blocks[entrance].statements.push(Stmt::Set(last, last_turn));
        for (line, bound) in &self.checks {
            conditions.push(line.start.expr().with(Op::I32LtU, bound));
            if !line.is_steady() {
                let end = line
                    .start
                    .expr()
                    .apply(Op::I64ExtendI32U)
                    .with(Op::I64Add, wide(line.step.expr()).with(Op::I64Mul, Expr::Local(last)));
                conditions.push(end.with(Op::I64LtU, bound.clone().apply(Op::I64ExtendI32U)));
            }
        }

        let (first, rank) = (routine.blocks.len(), copy[0].rank);
        let straight = matches!(&copy[..], [only] if only.statements.len() <= LARGEST_UNROLLED
            && only.statements.iter().all(|statement| matches!(statement, Stmt::Set(..) | Stmt::Store(..))));
        if let Some(statements) = self.as_fill(&copy[0], last).filter(|_| straight) {
            // A short fill is left to the first copy, as is the last turn of a long one.
            conditions.push(Expr::Local(last).with(Op::I64GeS, Expr::I64(SHORTEST_FILL)));
            copy = vec![Block { statements, exit: Exit::Jump(blocks[0]), rank, may_cut: false }];
        } else if straight {
            let rounds = routine.add_local(Width::I64);
            conditions.push(Expr::Local(last).with(Op::I64GeS, Expr::I64((UNROLL - 1).into())));
            setup.push(Stmt::Set(
                rounds,
                Expr::Local(last)
                    .with(Op::I64Add, Expr::I64(1))
                    .with(Op::I64ShrU, Expr::I64(UNROLL.ilog2().into())),
            ));
            let mut statements = self.unrolled(&copy[0], &steps);
            statements.push(Stmt::Set(rounds, Expr::Local(rounds).with(Op::I64Sub, Expr::I64(1))));
            let exit = Exit::Branch(Expr::Local(rounds).with(Op::I64Ne, Expr::I64(0)), [first, first + 1]);
            // The loop's own test then leaves any last few turns to the first copy.
            copy[0].statements.clear();
            copy.insert(0, Block { statements, exit, rank, may_cut: false });
        } else {
            copy[self.latch].statements.extend(self.advance(steps));
            let numbers: FxHashMap<_, _> = blocks.iter().copied().zip(first..).collect();
            copy.iter_mut()
                .flat_map(Block::successors_mut)
                .for_each(|target| *target = numbers.get(target).copied().unwrap_or(*target));
        }
        routine.blocks.extend(copy);
        let mut next =
            routine.add_block(Block { statements: setup, exit: Exit::Jump(first), rank, may_cut: false });
        for condition in conditions.into_iter().rev() {
            next = routine.add_block(Block {
                exit: Exit::Branch(condition, [next, blocks[0]]),
                rank,
                ..Block::default()
            });
        }
        redirect(&mut routine.blocks[entrance], blocks[0], next);
    }

    /// If all that the loop does is to set neighbouring bytes to one value, what its turns before the `last` come to.
    fn as_fill(&self, body: &Block, last: Local) -> Option<Vec<Stmt>> {
        let mut others = body.statements.iter().filter(|statement| !matches!(statement, Stmt::Set(..)));
        let (Some(Stmt::Store(width, offset, address, value)), None, [pointer], false) =
            (others.next(), others.next(), &self.pointers[..], self.computes)
        else {
            return None;
        };
        let (size, byte) = match (width, value) {
            (Width::U8, &Expr::I32(byte)) => (1, byte as u8),
            (Width::U16, Expr::I32(0)) => (2, 0),
            (Width::I32, &Expr::I32(same @ (0 | -1))) => (4, same as u8),
            (Width::F32, Expr::F32(zero)) if zero.to_bits() == 0 => (4, 0),
            _ => return None,
        };
        let turns = Expr::Local(last).apply(Op::I32WrapI64);
        let fill =
            Stmt::Fill(address.clone().with(Op::I32Add, *offset), byte, turns.clone().with(Op::I32Mul, size));
        let skip = |(local, step): &(Local, Expr)| {
            Stmt::Set(*local, step.clone().with(Op::I32Mul, &turns).with(Op::I32Add, Expr::Local(*local)))
        };
        (pointer.step.as_constant() == Some(size) && *address == Expr::Local(self.first_pointer))
            .then(|| std::iter::once(fill).chain(self.counters.iter().map(skip)).collect())
    }

    fn advance(&self, steps: impl IntoIterator<Item = Expr>) -> impl Iterator<Item = Stmt> {
        (self.first_pointer..)
            .zip(steps)
            .map(|(pointer, step)| Stmt::Set(pointer, Expr::Local(pointer).with(Op::I32Add, step)))
    }

    /// A pointer with a small constant step moves once a round, and the turns between reach ahead of it.
    fn unrolled(&self, body: &Block, steps: &[Expr]) -> Vec<Stmt> {
        let small = |step: &Expr| if let &Expr::I32(step @ 0..NEARBY) = step { Some(step) } else { None };
        let mut statements = Vec::new();
        for turn in 0..UNROLL {
            let reach_ahead = |offset: &mut u32, address: &Expr| {
                if let Expr::Local(local) = *address
                    && let Some(step) =
                        local.checked_sub(self.first_pointer).and_then(|at| small(&steps[at as usize]))
                {
                    *offset += (step * turn) as u32;
                }
            };
            let mut block = body.clone();
            block.visit_statements(|statement, _| {
                if let Stmt::Store(_, offset, address, _) = statement {
                    reach_ahead(offset, address)
                }
            });
            block.visit_exprs(|expr| {
                if let Expr::Load(_, offset, address) = expr {
                    reach_ahead(offset, address)
                }
            });
            statements.append(&mut block.statements);
            let rounds = if turn == UNROLL - 1 { UNROLL } else { 0 };
            statements.extend(self.advance(
                steps.iter().map(|step| small(step).map_or(step.clone(), |step| (step * rounds).into())),
            ));
        }
        statements
    }
}

fn wide(expr: Expr) -> Expr {
    expr.apply(Op::I64ExtendI32S)
}

/// Finds the locals that each turn steps exactly once. `None` for a loop that is large or calls anything often.
fn facts_at_start(blocks: &mut [Block], latch: usize) -> Option<Facts> {
    let (mut sets, mut weight) = (FxHashMap::<Local, u32>::default(), 0);
    for block in &mut *blocks {
        block.visit_statements(|statement, rare| {
            weight +=
                if !rare && matches!(statement, Stmt::Call(_) | Stmt::Poll(_)) { LARGEST_LOOP } else { 1 };
            statement.sets().into_iter().for_each(|local| *sets.entry(local).or_default() += 1);
        });
    }
    let mut facts = Facts(sets.keys().map(|&local| (local, Fact::default())).collect());
    let mut counters = Vec::new();
    for statement in [0, latch].into_iter().flat_map(|every_turn| &blocks[every_turn].statements) {
        if let Stmt::Set(local, Expr::Op(op @ (Op::I32Add | Op::I32Sub), operands)) = statement
            && sets[local] == 1
            && operands[0] == Expr::Local(*local)
            && let Some(step) = facts.of(&Expr::Op(*op, vec![Expr::I32(0), operands[1].clone()])).line
        {
            counters.push((
                *local,
                Fact {
                    line: Some(Line { start: Sum::of(Expr::Local(*local)), step: step.start }),
                    most: None,
                },
            ));
        }
    }
    facts.0.extend(counters);
    (weight < LARGEST_LOOP).then_some(facts)
}
