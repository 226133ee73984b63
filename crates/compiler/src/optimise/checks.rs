//! Makes subscript checks cheaper, and drops those that have been made already.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Loops;
use crate::ir::{Block, Call, Callee, Exit, Expr, Local, Op, Program, Routine, Stmt};
use crate::lower::HELPERS;

/// How many facts are kept in mind.
const MOST_REMEMBERED: usize = 32;

/// Visits each block with what holds on every way to it. `visit` is told whether the block heads a loop,
/// since the ways back to it have not been seen yet.
fn forwards<T: Clone + PartialEq>(
    routine: &mut Routine,
    mut visit: impl FnMut(&mut Block, &mut Vec<T>, bool),
) {
    if routine.blocks.is_empty() {
        return;
    }
    let loops = Loops::new(&routine.blocks);
    let mut waiting = vec![None::<Vec<T>>; routine.blocks.len()];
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
        for statement in &mut block.statements {
            statement.visit(&mut |inner| {
                if matches!(inner, Stmt::Call(Call { callee: Callee::Routine(HELPERS..), .. })) {
                    counts.retain(|cell, _| made.contains(cell));
                }
                inner.for_each_expr(&mut |expr| forget_read_early(&mut counts, expr, made));
            });
            if let Stmt::If { condition: Expr::I32(1), then, .. } = statement
                && let Some(&Stmt::SetCell(cell, ..)) = then.first()
            {
                made.push(cell);
            }
        }
        if let Some(expr) = block.exit.expr_mut() {
            forget_read_early(&mut counts, expr, made);
        } else if matches!(block.exit, Exit::Continue(..)) {
            counts.retain(|cell, _| made.contains(cell));
        }
    });
    for block in program.routines.iter_mut().flat_map(|routine| &mut routine.blocks) {
        block.visit_exprs(|expr| {
            if let Expr::Cell(cell, _) = expr
                && let Some(&count) = counts.get(cell)
            {
                *expr = count.into();
            }
        });
    }
}

fn forget_read_early(counts: &mut FxHashMap<u32, u32>, expr: &mut Expr, made: &[u32]) {
    expr.visit(&mut |part| {
        if let Expr::Cell(cell, _) = part
            && !made.contains(cell)
        {
            counts.remove(cell);
        }
    });
}

#[derive(Clone, PartialEq)]
enum Fact {
    /// This condition, on these locals, would have ended the program.
    False(Expr, FxHashSet<Local>),
    /// The first local is a copy of the second.
    Copy(Local, Local),
}

impl Fact {
    fn rests_on(&self, local: Local) -> bool {
        match self {
            Self::False(_, locals) => locals.contains(&local),
            Self::Copy(copy, source) => [*copy, *source].contains(&local),
        }
    }
}

fn original(local: Local, facts: &[Fact]) -> Local {
    let source = |fact: &Fact| match *fact {
        Fact::Copy(copy, source) if copy == local => Some(source),
        _ => None,
    };
    facts.iter().find_map(source).unwrap_or(local)
}

pub fn remove_repeated(routine: &mut Routine) {
    forwards(routine, |block, facts: &mut Vec<Fact>, heads_loop| {
        if heads_loop {
            facts.clear();
        }
        block.statements.retain_mut(|statement| {
            facts.drain(..facts.len().saturating_sub(MOST_REMEMBERED));
            if let Some(condition) = statement.as_check() {
                let mut condition = condition.clone();
                condition.visit(&mut |part| {
                    if let Expr::Local(local) = part {
                        *local = original(*local, facts);
                    }
                });
                let fact = locals_of(&mut condition).map(|locals| Fact::False(condition, locals));
                let is_new = fact.as_ref().is_none_or(|fact| !facts.contains(fact));
                facts.extend(fact.filter(|_| is_new));
                return is_new;
            }
            statement.visit(&mut |inner| {
                _ = inner.sets().inspect(|&local| facts.retain(|fact| !fact.rests_on(local)))
            });
            if let Stmt::Set(copy, Expr::Local(source)) = *statement {
                facts.push(Fact::Copy(copy, original(source, facts)));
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
        (Expr::Cell(..) | Expr::Load(..) | Expr::Op(Op::Observe, _), _) => locals = None,
        _ => {}
    });
    locals
}
