//! Gives an inner loop that counts a faster copy, with its bounds checks made once before it.
//! If any of those could fail, the loop as it was runs and reports the error at the right turn.

mod flatten;
mod guards;
mod lanes;
mod linear;
mod merge;
mod overlap;
mod plan;
mod scalar;
mod vector;

use self::guards::Guards;
use self::plan::{Body, Plan};
use super::flow::{Loops, redirect};
use super::liveness::Liveness;
use crate::ir::{Block, BlockId, Exit, Expr, Local, Op, Routine, Stmt, Width};

/// The blocks of a copy go by numbers from this one, which is above any in a routine.
const FIRST: BlockId = BlockId::MAX / 2;

/// Does most of a loop's turns at once, or several at a time. It always leaves the last, so it need not set
/// the locals that last only a turn.
struct Bulk {
    /// If these fail, it does nothing.
    guards: Guards,
    /// They end in a jump to the number after their last.
    blocks: Vec<Block>,
}

pub fn add_fast_copies(routine: &mut Routine) {
    let loops = Loops::new(&routine.blocks);
    let inner = loops.inner_loops();
    // One loop's way out may be the next one's way in, so each gets a block of its own for that first.
    let entrances: Vec<_> = inner.iter().map(|blocks| loops.add_entrance(routine, blocks[0])).collect();
    let bodies: Vec<_> = (inner.into_iter().zip(entrances))
        .filter_map(|(blocks, entrance)| Some((Body::new(routine, blocks)?, entrance)))
        .collect();
    if bodies.is_empty() {
        return;
    }
    let liveness = Liveness::new(routine);
    for (body, entrance) in bodies {
        let Some((plan, guards)) = Plan::new(&body, &liveness, &mut routine.locals) else { continue };
        let (kept, apart) = overlap::keep_steady_loads(&plan, true, &mut routine.locals);
        let mut otherwise = plan.header;
        if apart.may_fail() {
            let (plain, loads) = overlap::keep_steady_loads(&plan, false, &mut routine.locals);
            let each_turn = install(routine, scalar::each_turn(&plain), plan.header);
            otherwise = loads.install(routine, each_turn, plan.header);
        }
        let locals = &mut routine.locals;
        let bulk = scalar::fill(&kept).or_else(|| {
            let flat = flatten::flatten(&kept, locals)?;
            vector::widen(&kept, &flat, locals).or_else(|| scalar::unroll(&kept, &flat, locals))
        });
        let each_turn = routine.blocks.len() + bulk.as_ref().map_or(0, |bulk| bulk.blocks.len());
        let bulk = bulk.map(|bulk| (install(routine, bulk.blocks, plan.header), bulk.guards));
        install(routine, scalar::each_turn(&kept), plan.header);
        let first = bulk.map_or(each_turn, |(first, guards)| guards.install(routine, first, each_turn));
        let first = apart.install(routine, first, otherwise);
        let start = guards.install(routine, first, plan.header);
        redirect(&mut routine.blocks[entrance], plan.header, start);
    }
}

/// Adds the blocks of a copy of the loop at `header`, and gives the first.
fn install(routine: &mut Routine, blocks: Vec<Block>, header: BlockId) -> BlockId {
    let (first, rank) = (routine.blocks.len(), routine.blocks[header].rank);
    for mut block in blocks {
        for target in block.successors_mut() {
            *target = target.checked_sub(FIRST).map_or(*target, |own| first + own);
        }
        routine.add_block(Block { rank: block.rank.max(rank), ..block });
    }
    first
}

impl Bulk {
    /// Repeats a `round` of so many `turns`, a power of two, and then runs what comes `after`.
    /// The round steps the pointers, and the counters that it reads. A check that fails in it ends the rounds.
    fn in_rounds(
        plan: &Plan,
        mut guards: Guards,
        turns: i32,
        [mut round, mut after]: [Vec<Stmt>; 2],
        locals: &mut Vec<Width>,
    ) -> Self {
        let count = plan.last_turn.clone().with(Op::I32ShrU, turns.ilog2());
        guards.require(count.clone().with(Op::I32Ne, 0));
        let is_unread =
            |counter: &(Local, Expr)| round.iter().all(|statement| statement.sets() != Some(counter.0));
        let unread: Vec<_> = plan.counters.iter().filter(|counter| is_unread(counter)).cloned().collect();
        let left = guards.hold(count.clone(), Width::I32, locals);
        after
            .extend(advance_all(&unread, &count.with(Op::I32Sub, Expr::Local(left)).with(Op::I32Mul, turns)));
        round.push(advance(left, -1));
        let parts: Vec<_> = round.split_inclusive(|statement| statement.as_check().is_some()).collect();
        let (end, mut blocks) = (FIRST + parts.len(), Vec::new());
        for (part, next) in parts.into_iter().zip(FIRST + 1..) {
            let mut statements = part.to_vec();
            let exit = match statements.pop_if(|last| last.as_check().is_some()) {
                Some(Stmt::If { condition, .. }) => Exit::Branch(condition, [end, next]),
                _ => Exit::Branch(Expr::Local(left), [FIRST, end]),
            };
            blocks.push(Block { statements, exit, ..Block::default() });
        }
        blocks.push(Block { statements: after, exit: Exit::Jump(end + 1), ..Block::default() });
        Self { guards, blocks }
    }
}

/// Moves locals on by so many of their steps.
fn advance_all(stepped: &[(Local, Expr)], turns: &Expr) -> impl Iterator<Item = Stmt> {
    let moving = stepped.iter().filter(|(_, step)| *step != Expr::I32(0));
    moving.map(move |(local, step)| advance(*local, step.clone().with(Op::I32Mul, turns)))
}

fn advance(local: Local, step: impl Into<Expr>) -> Stmt {
    Stmt::Set(local, Expr::Local(local).with(Op::I32Add, step))
}
