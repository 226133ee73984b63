//! Writes one routine, a statement at a time.

use crate::ir::{Block, BlockId, Exit, Expr, Local, Op, Routine, Stmt, Width};

/// A block of more statements is ended, so that a long main program has places to be cut.
const LONGEST_BLOCK: usize = 200;

pub(super) struct Builder {
    pub routine: Routine,
    current: BlockId,
    /// The current block's statements, or those of the `If` that is being written.
    statements: Vec<Stmt>,
    next_rank: u32,
    /// Locals for intermediate values, and how many the current statement has taken, by width.
    temporaries: [(Vec<Local>, usize); 6],
    /// How many short loops are open.
    pub short_loops: u32,
}

impl Builder {
    pub fn new() -> Self {
        Self {
            routine: Routine { blocks: vec![Block::default()], ..Routine::default() },
            current: 0,
            statements: Vec::new(),
            next_rank: 1,
            temporaries: Default::default(),
            short_loops: 0,
        }
    }

    pub fn emit(&mut self, statement: Stmt) {
        self.statements.push(statement);
    }

    /// Frees every temporary.
    pub fn begin_statement(&mut self) {
        self.temporaries.iter_mut().for_each(|(_, taken)| *taken = 0);
        if self.statements.len() > LONGEST_BLOCK {
            let next = self.new_block();
            self.go_on_in(next);
        }
    }

    pub fn temporary(&mut self, width: Width) -> Local {
        let (locals, taken) = &mut self.temporaries[width as usize];
        if *taken == locals.len() {
            locals.push(self.routine.add_local(width));
        }
        *taken += 1;
        locals[*taken - 1]
    }

    /// The value as it is now, whatever is stored later.
    pub fn snapshot(&mut self, expr: Expr, width: Width) -> Expr {
        if expr.is_constant() {
            return expr;
        }
        let local = self.temporary(width);
        self.emit(Stmt::Set(local, expr));
        Expr::Local(local)
    }

    /// The value in a form that is cheap to use several times.
    pub fn share(&mut self, expr: Expr, width: Width) -> Expr {
        if matches!(expr, Expr::Local(_)) { expr } else { self.snapshot(expr, width) }
    }

    /// Starts the statements of an `If`, and gives those to go back to.
    pub fn begin_nested(&mut self) -> Vec<Stmt> {
        std::mem::take(&mut self.statements)
    }

    pub fn end_nested(&mut self, outer: Vec<Stmt>) -> Vec<Stmt> {
        std::mem::replace(&mut self.statements, outer)
    }

    pub fn new_block(&mut self) -> BlockId {
        self.routine.add_block(Block::default())
    }

    /// Ends the current block. What follows goes in `next`.
    pub fn exit_to(&mut self, exit: Exit, next: BlockId) {
        let block = &mut self.routine.blocks[self.current];
        (block.statements, block.exit) = (std::mem::take(&mut self.statements), exit);
        self.current = next;
        self.routine.blocks[next].rank = self.next_rank;
        self.routine.blocks[next].may_cut = self.short_loops == 0;
        self.next_rank += 1;
    }

    /// Ends the current block. What follows can be reached only by a label.
    pub fn exit(&mut self, exit: Exit) {
        let next = self.new_block();
        self.exit_to(exit, next);
    }

    pub fn go_on_in(&mut self, next: BlockId) {
        self.exit_to(Exit::Jump(next), next);
    }

    /// Goes to the first target if the condition holds. Tests joined by `and` and `or` become separate
    /// branches, which is sound because whatever they call has already been called.
    pub fn branch(&mut self, condition: Expr, [yes, no]: [BlockId; 2], next: BlockId) {
        let is_test = condition.is_test();
        match condition {
            Expr::Op(op @ (Op::I32And | Op::I32Or), operands) if is_test => {
                let [first, second] = operands.try_into().expect("the operation is binary");
                let middle = self.new_block();
                self.branch(first, if op == Op::I32And { [middle, no] } else { [yes, middle] }, middle);
                self.routine.blocks[middle].may_cut = false;
                self.branch(second, [yes, no], next);
            }
            Expr::I32(value) => self.exit_to(Exit::Jump(if value != 0 { yes } else { no }), next),
            condition => self.exit_to(Exit::Branch(condition, [yes, no]), next),
        }
    }

    pub fn finish(mut self, exit: Exit) -> Routine {
        self.exit(exit);
        self.routine
    }
}
