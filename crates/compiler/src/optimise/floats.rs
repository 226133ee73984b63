//! Puts floats aside during a loop's rare calls. No register keeps a float through a call, and left to itself
//! an engine would hold them in memory on every turn.

use sombre_abi::layout::{PROGRAM, SAVED_FLOATS};

use super::flow::Loops;
use super::liveness::{Live, Liveness};
use crate::ir::{Expr, Routine, Stmt, Width};

/// With more, some would be in memory anyway.
const MOST_SAVED: usize = 16;
const _: () = assert!(SAVED_FLOATS + 8 * MOST_SAVED as u32 <= PROGRAM);

pub fn save_around_rare_calls(routine: &mut Routine) {
    let loops = Loops::new(&routine.blocks);
    if !loops.is_header.contains(&true) || !routine.locals.iter().any(|&width| is_float(width)) {
        return;
    }
    let liveness = Liveness::new(routine);
    for &number in loops.walk.preorder.iter().filter(|&&number| loops.innermost(number).is_some()) {
        let block = &mut routine.blocks[number];
        let live = liveness.after_statements(block);
        surround_calls(&mut block.statements, live, false, &routine.locals);
    }
}

fn is_float(width: Width) -> bool {
    matches!(width, Width::F32 | Width::F64)
}

/// `live` holds after the statements.
fn surround_calls(statements: &mut Vec<Stmt>, mut live: Live, is_rare: bool, widths: &[Width]) {
    if matches!(statements.last(), Some(Stmt::Unreachable)) {
        return;
    }
    for at in (0..statements.len()).rev() {
        let (result, after) = (statements[at].sets(), live.clone());
        live.step_back(&mut statements[at]);
        match &mut statements[at] {
            Stmt::If { then, otherwise, rare, .. } => {
                surround_calls(then, after.clone(), is_rare || *rare, widths);
                surround_calls(otherwise, after, is_rare, widths);
            }
            Stmt::Call(_) if is_rare => {
                let floats =
                    after.locals().filter(|&local| is_float(widths[local as usize]) && Some(local) != result);
                let (saves, loads): (Vec<_>, Vec<_>) =
                    (floats.take(MOST_SAVED).zip((SAVED_FLOATS..).step_by(8)))
                        .map(|(local, cell)| {
                            let width = widths[local as usize];
                            (
                                Stmt::SetCell(cell, width, Expr::Local(local)),
                                Stmt::Set(local, Expr::Cell(cell, width)),
                            )
                        })
                        .unzip();
                statements.splice(at + 1..at + 1, loads);
                statements.splice(at..at, saves);
            }
            _ => {}
        }
    }
}
