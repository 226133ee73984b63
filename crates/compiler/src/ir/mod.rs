//! The typed form between the syntax tree and WebAssembly: routines of basic blocks over pure expressions.

mod access;
mod expr;
mod op;

pub use access::{Access, Region, Width};
pub use expr::{Expr, INTEGER_LIMIT};
pub use op::Op;

use crate::Span;

pub type Local = u32;
pub type BlockId = usize;
pub type RoutineId = usize;

/// A place in the source that calls something, for run-time errors.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub span: Span,
    /// The call that this one was inlined into.
    pub caller: Option<SiteId>,
}

pub type SiteId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Routine(RoutineId),
    /// `mutates` is false if the command changes no cell.
    Command {
        number: usize,
        mutates: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    /// For a `Kind::Any`, the second item is the type's number.
    pub arguments: Vec<(Expr, Width, Option<u32>)>,
    pub result: Option<Local>,
    /// `None` inside the compiler's own routines.
    pub site: Option<SiteId>,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Set(Local, Expr),
    SetCell(u32, Width, Expr),
    /// The address, then the value.
    Store(Access, Expr, Expr),
    /// Sets bytes from an address to a value; the third item says how many.
    Fill(Expr, u8, Expr),
    Call(Call),
    If {
        condition: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
        rare: bool,
    },
    /// Counts a loop's turn, and now and then calls the runtime.
    Poll(Option<SiteId>),
    /// Follows a call that never returns.
    Unreachable,
}

impl Stmt {
    /// The local that this statement itself sets.
    pub fn sets(&self) -> Option<Local> {
        match *self {
            Self::Set(local, _) => Some(local),
            Self::Call(Call { result, .. }) => result,
            _ => None,
        }
    }

    /// A check that reports nothing.
    pub fn bare_check(condition: Expr) -> Self {
        Self::If { condition, then: vec![Self::Unreachable], otherwise: Vec::new(), rare: true }
    }

    /// If this ends the program when a condition holds, and does nothing otherwise, that condition.
    pub fn as_check(&self) -> Option<&Expr> {
        match self {
            Self::If { condition, then, otherwise, .. }
                if matches!((then.last(), &otherwise[..]), (Some(Self::Unreachable), [])) =>
            {
                Some(condition)
            }
            _ => None,
        }
    }

    /// Visits this statement and those inside it.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit_statements(std::slice::from_mut(self), false, &mut |statement, _| visit(statement));
    }

    /// The expressions of this statement itself, not of those inside it.
    pub fn for_each_expr(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match self {
            Self::Set(_, only) | Self::SetCell(_, _, only) | Self::If { condition: only, .. } => visit(only),
            Self::Store(_, first, second) | Self::Fill(first, _, second) => {
                visit(first);
                visit(second);
            }
            Self::Call(call) => call.arguments.iter_mut().for_each(|(argument, ..)| visit(argument)),
            Self::Poll(_) | Self::Unreachable => {}
        }
    }
}

/// Visits each statement at any depth, saying whether it lies on a rare path.
fn visit_statements(statements: &mut [Stmt], within_rare: bool, visit: &mut impl FnMut(&mut Stmt, bool)) {
    for statement in statements {
        visit(statement, within_rare);
        if let Stmt::If { then, otherwise, rare, .. } = statement {
            visit_statements(then, within_rare || *rare, visit);
            visit_statements(otherwise, within_rare, visit);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub enum Exit {
    Jump(BlockId),
    /// To the first block if the condition is not 0.
    Branch(Expr, [BlockId; 2]),
    /// To the block with that index, or else the last.
    Switch(Expr, Vec<BlockId>),
    Return(Option<Expr>),
    /// A tail call, which passes these locals.
    Continue(RoutineId, Vec<Local>),
    #[default]
    Unreachable,
}

impl Exit {
    /// What it tests or returns.
    pub fn expr_mut(&mut self) -> Option<&mut Expr> {
        match self {
            Self::Branch(expr, _) | Self::Switch(expr, _) | Self::Return(Some(expr)) => Some(expr),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub exit: Exit,
    /// Blocks are laid out by rising rank where the flow allows it.
    pub rank: u32,
    /// No local is live here and no short loop is open, so a long main program may be cut here.
    pub may_cut: bool,
}

impl Block {
    pub fn successors(&self) -> &[BlockId] {
        match &self.exit {
            Exit::Jump(target) => std::slice::from_ref(target),
            Exit::Branch(_, targets) => targets,
            Exit::Switch(_, targets) => targets,
            _ => &[],
        }
    }

    pub fn successors_mut(&mut self) -> &mut [BlockId] {
        match &mut self.exit {
            Exit::Jump(target) => std::slice::from_mut(target),
            Exit::Branch(_, targets) => targets,
            Exit::Switch(_, targets) => targets,
            _ => &mut [],
        }
    }

    /// For a copy of the `originals` that is numbered from `first`: leads to their copies in place of them.
    pub fn lead_to_copies(&mut self, originals: &[BlockId], first: BlockId) {
        for target in self.successors_mut() {
            *target =
                originals.iter().position(|original| original == target).map_or(*target, |at| first + at);
        }
    }

    pub fn visit_statements(&mut self, mut visit: impl FnMut(&mut Stmt, bool)) {
        visit_statements(&mut self.statements, false, &mut visit);
    }

    /// Visits every expression at any depth.
    pub fn visit_exprs(&mut self, mut visit: impl FnMut(&mut Expr)) {
        self.visit_statements(|statement, _| statement.for_each_expr(&mut |expr| expr.visit(&mut visit)));
        if let Some(expr) = self.exit.expr_mut() {
            expr.visit(&mut visit);
        }
    }

    /// Visits each load and store with its address, and says whether it stores. A statement's loads come first.
    pub fn visit_accesses(&mut self, mut visit: impl FnMut(&mut Access, &mut Expr, bool)) {
        let visit_loads = |expr: &mut Expr, visit: &mut dyn FnMut(&mut Access, &mut Expr, bool)| {
            expr.visit(&mut |part| {
                if let Expr::Load(access, address) = part {
                    visit(access, address, false);
                }
            });
        };
        self.visit_statements(|statement, _| {
            statement.for_each_expr(&mut |expr| visit_loads(expr, &mut visit));
            if let Stmt::Store(access, address, _) = statement {
                visit(access, address, true);
            }
        });
        if let Some(expr) = self.exit.expr_mut() {
            visit_loads(expr, &mut visit);
        }
    }

    /// Renumbers every local, for a routine that has `shift` more before them.
    pub fn shift_locals(&mut self, shift: Local) {
        self.visit_exprs(|expr| {
            if let Expr::Local(local) = expr {
                *local += shift;
            }
        });
        self.visit_statements(|statement, _| {
            if let Stmt::Set(local, _) | Stmt::Call(Call { result: Some(local), .. }) = statement {
                *local += shift;
            }
        });
        if let Exit::Continue(_, locals) = &mut self.exit {
            locals.iter_mut().for_each(|local| *local += shift);
        }
    }

    /// The number of statements, as a measure of code size.
    pub fn weight(&mut self) -> usize {
        let mut weight = 1;
        self.visit_statements(|_, _| weight += 1);
        weight
    }
}

/// One WebAssembly function. It starts at block 0.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    /// The first `parameters` locals are the parameters.
    pub locals: Vec<Width>,
    pub parameters: usize,
    pub result: Option<Width>,
    pub blocks: Vec<Block>,
    /// The name of the function or label that it starts at, if any.
    pub span: Span,
}

/// Adds one to a routine's `locals`, for a pass that holds those apart from its blocks.
pub fn new_local(locals: &mut Vec<Width>, width: Width) -> Local {
    locals.push(width);
    locals.len() as Local - 1
}

impl Routine {
    pub fn add_local(&mut self, width: Width) -> Local {
        new_local(&mut self.locals, width)
    }

    pub fn add_block(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        self.blocks.len() - 1
    }
}

/// An array that has one constant shape and is never resized, so its elements can have fixed addresses.
pub struct FixedArray {
    pub descriptor: u32,
    pub element_size: u32,
    pub extents: sombre_abi::layout::array::Extents,
}

/// Code whose variables are all in memory, and which is still to be split into routines.
pub struct Unsplit {
    pub code: Routine,
    /// The routines that start at its blocks. The first starts at block 0.
    pub entries: Vec<(BlockId, RoutineId)>,
}

pub struct Program {
    pub routines: Vec<Routine>,
    /// The main program, and the body of each huge function.
    pub unsplit: Vec<Unsplit>,
    pub start: RoutineId,
    pub sites: Vec<Site>,
    pub statics: crate::statics::Statics,
    pub fixed_arrays: Vec<FixedArray>,
}
