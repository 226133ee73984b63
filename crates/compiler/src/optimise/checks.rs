//! Makes subscript checks cheaper, and drops those that have been made already.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Loops;
use crate::ir::{Block, Call, Callee, Exit, Expr, Local, Op, Program, Routine, Stmt};
use crate::lower::HELPERS;

/// How many passed checks are kept in mind.
const MOST_REMEMBERED: usize = 16;

/// Visits each block with what holds on every way to it. `visit` is told whether the block heads a loop,
/// since the ways back to it have not been seen yet.
fn forwards<Fact: Clone + PartialEq>(
    routine: &mut Routine,
    mut visit: impl FnMut(&mut Block, &mut Vec<Fact>, bool),
) {
    if routine.blocks.is_empty() {
        return;
    }
    let loops = Loops::new(&routine.blocks);
    let mut waiting = vec![None::<Vec<Fact>>; routine.blocks.len()];
    for &number in loops.walk.postorder.iter().rev() {
        let mut facts = waiting[number].take().unwrap_or_default();
        visit(&mut routine.blocks[number], &mut facts, loops.is_header[number]);
        for &next in routine.blocks[number].successors() {
            match &mut waiting[next] {
                Some(known) => known.retain(|fact| facts.contains(fact)),
                none => *none = Some(facts.clone()),
            }
        }
    }
}

/// An array's count is a constant if the program's start is sure to `dim` it before anything can ask.
/// `counts` has the cell and the count of each array of one shape.
pub fn fix_early_counts(program: &mut Program, mut counts: FxHashMap<u32, u32>) {
    forwards(&mut program.routines[program.start], |block, made: &mut Vec<u32>, _| {
        let leaves = matches!(block.exit, Exit::Continue(..));
        let mut tested = Vec::new();
        Block { exit: block.exit.clone(), ..Block::default() }
            .visit_exprs(|expr| tested.extend(cell_of(expr)));
        let mut see = |statement: &mut Stmt, made: &[u32]| {
            if matches!(statement, Stmt::Call(Call { callee: Callee::Routine(HELPERS..), .. })) {
                counts.retain(|cell, _| made.contains(cell));
            }
            statement.for_each_expr(&mut |expr| {
                expr.visit(&mut |part| {
                    _ = cell_of(part).filter(|cell| !made.contains(cell)).map(|cell| counts.remove(&cell))
                });
            });
        };
        for statement in &mut block.statements {
            statement.visit(&mut |inner| see(inner, made));
            if let Stmt::If { condition: Expr::I32(1), then, .. } = statement
                && let Some(&Stmt::SetCell(cell, ..)) = then.first()
            {
                made.push(cell);
            }
        }
        if leaves || !tested.is_empty() {
            counts.retain(|cell, _| made.contains(cell) || !(leaves || tested.contains(cell)));
        }
    });
    for block in program.routines.iter_mut().flat_map(|routine| &mut routine.blocks) {
        block.visit_exprs(|expr| {
            if let Some(&count) = cell_of(expr).and_then(|cell| counts.get(&cell)) {
                *expr = count.into();
            }
        });
    }
}

fn cell_of(expr: &Expr) -> Option<u32> {
    if let Expr::Cell(cell, _) = *expr { Some(cell) } else { None }
}

/// A condition that would have ended the program is false until one of its locals is set.
pub fn remove_repeated(routine: &mut Routine) {
    forwards(routine, |block, passed: &mut Vec<(Expr, FxHashSet<Local>)>, heads_loop| {
        if heads_loop {
            passed.clear();
        }
        block.statements.retain_mut(|statement| {
            if let Stmt::If { condition, then, otherwise, .. } = statement
                && matches!((then.last(), otherwise.is_empty()), (Some(Stmt::Unreachable), true))
            {
                if passed.iter().any(|known| known.0 == *condition) {
                    return false;
                }
                passed.drain(..passed.len().saturating_sub(MOST_REMEMBERED));
                passed.extend(locals_of(condition).map(|locals| (condition.clone(), locals)));
            } else {
                statement.visit(&mut |inner| {
                    inner.sets().inspect(|local| passed.retain(|known| !known.1.contains(local)));
                });
            }
            true
        });
    });
}

/// `None` if the value depends on memory too.
fn locals_of(expr: &mut Expr) -> Option<FxHashSet<Local>> {
    let mut locals = Some(FxHashSet::default());
    expr.visit(&mut |part| match (&*part, &mut locals) {
        (Expr::Local(local), Some(locals)) => _ = locals.insert(*local),
        (Expr::Cell(..) | Expr::Load(..) | Expr::Op(Op::MemblockTable | Op::Observe, _), _) => locals = None,
        _ => {}
    });
    locals
}
