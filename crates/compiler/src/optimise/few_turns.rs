//! Writes out in full each small loop that is sure to take only a few turns, such as one over a cell's neighbours.
//! The loop around it may then count as an inner one.

use super::flow::{Loops, tidy};
use crate::ir::{Block, BlockId, Exit, Expr, Op, Routine, Stmt};

const MOST_TURNS: usize = 9;
/// In statements that usually run.
const LARGEST_RESULT: usize = 200;
const DEEPEST_NEST: usize = 4;

/// Takes out each test of a variable that has just been given a constant, as at the start of a `for` loop.
pub fn skip_sure_tests(routine: &mut Routine) {
    for block in &mut routine.blocks {
        if let Exit::Branch(Expr::Op(op, operands), ways) = &block.exit
            && let [variable, limit @ Expr::I32(_)] = &operands[..]
            && let Some(value) = constant_after(&block.statements, variable)
            && let Expr::I32(holds) = Expr::I32(value).with(*op, limit)
        {
            block.exit = Exit::Jump(ways[usize::from(holds == 0)]);
        }
    }
}

/// The constant that statements leave in a local or a cell.
fn constant_after(statements: &[Stmt], variable: &Expr) -> Option<i32> {
    let (last, earlier) = statements.split_last()?;
    let (target, value) = match last {
        Stmt::Set(local, value) => (Expr::Local(*local), value),
        Stmt::SetCell(address, width, value) => (Expr::Cell(*address, *width), value),
        _ => return None,
    };
    match value {
        _ if target != *variable => constant_after(earlier, variable),
        Expr::I32(constant) => Some(*constant),
        _ => constant_after(earlier, value),
    }
}

pub fn write_out(routine: &mut Routine) {
    for _ in 0..DEEPEST_NEST {
        tidy(routine);
        let (loops, before) = (Loops::new(&routine.blocks), routine.blocks.len());
        for blocks in loops.inner_loops() {
            let &[a, b] = &loops.walk.predecessors[blocks[0]][..] else { continue };
            let (entry, latch) = if blocks.contains(&a) { (b, a) } else { (a, b) };
            if let Some((turns, after)) = count_turns(routine, &blocks, entry, latch) {
                copy_turns(routine, &blocks, latch, turns, after);
            }
        }
        if routine.blocks.len() == before {
            return;
        }
    }
    tidy(routine);
}

/// How often the latch is reached, and where it leads the last time.
fn count_turns(
    routine: &mut Routine,
    blocks: &[BlockId],
    entry: BlockId,
    latch: BlockId,
) -> Option<(usize, BlockId)> {
    let Block { statements, exit: Exit::Branch(Expr::Op(test, compared), ways), .. } =
        routine.blocks[latch].clone()
    else {
        return None;
    };
    let Stmt::Set(counter, Expr::Op(Op::I32Add, added)) = statements.last()? else { return None };
    let ([read, Expr::I32(step)], [tested, limit @ Expr::I32(_)]) = (&added[..], &compared[..]) else {
        return None;
    };
    if [read, tested] != [&Expr::Local(*counter); 2] || ways[0] != blocks[0] || blocks.contains(&ways[1]) {
        return None;
    }
    let first = constant_after(&routine.blocks[entry].statements, read)?;
    let ends = |turns: &usize| {
        Expr::I32(first.wrapping_add(step.wrapping_mul(*turns as i32))).with(test, limit) == Expr::I32(0)
    };
    let turns = (2..=MOST_TURNS).find(ends).filter(|_| !ends(&1))?;
    let (mut size, mut sets) = (blocks.len(), 0);
    for &block in blocks {
        routine.blocks[block].visit_statements(|statement, rare| {
            sets += usize::from(statement.sets() == Some(*counter));
            size += if rare {
                0
            } else if matches!(statement, Stmt::Call(_)) {
                LARGEST_RESULT
            } else {
                1
            };
        });
    }
    (sets == 1 && size * turns <= LARGEST_RESULT).then_some((turns, ways[1]))
}

/// The loop's own blocks become its first turn.
fn copy_turns(routine: &mut Routine, blocks: &[BlockId], latch: BlockId, turns: usize, after: BlockId) {
    let body: Vec<Block> = blocks.iter().map(|&block| routine.blocks[block].clone()).collect();
    let latch_place = blocks.iter().position(|&block| block == latch).expect("the latch is in its loop");
    let mut last_latch = latch;
    for _ in 1..turns {
        let first = routine.blocks.len();
        routine.blocks[last_latch].exit = Exit::Jump(first);
        for mut block in body.iter().cloned() {
            block.lead_to_copies(blocks, first);
            routine.add_block(block);
        }
        last_latch = first + latch_place;
    }
    routine.blocks[last_latch].exit = Exit::Jump(after);
}
