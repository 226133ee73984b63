//! The typed form between the syntax tree and WebAssembly: routines of basic blocks over pure expressions.

use sombre_abi::layout::MEMBLOCKS;
use wasm_encoder::{Instruction, MemArg, ValType};

use crate::Span;

pub type Local = u32;
pub type BlockId = usize;
pub type RoutineId = usize;

/// How a value lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Width {
    U8,
    U16,
    I32,
    I64,
    F32,
    F64,
}

impl Width {
    pub fn value_type(self) -> ValType {
        match self {
            Self::U8 | Self::U16 | Self::I32 => ValType::I32,
            Self::I64 => ValType::I64,
            Self::F32 => ValType::F32,
            Self::F64 => ValType::F64,
        }
    }
}

macro_rules! operations {
    (tests: $($test:ident)*; others: $($other:ident)*) => {
        /// The WebAssembly instruction of the same name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op {
            /// Loads from an offset in the memblock table, which only commands change.
            MemblockTable,
            /// An atomic load, which no store before it is optimised past.
            Observe,
            $($test,)*
            $($other,)*
        }

        impl Op {
            pub fn instruction(self) -> Instruction<'static> {
                match self {
                    Self::MemblockTable => Instruction::I32Load(MemArg { offset: MEMBLOCKS.into(), align: 0, memory_index: 0 }),
                    Self::Observe => Instruction::I32AtomicLoad(MemArg { offset: 0, align: 2, memory_index: 0 }),
                    $(Self::$test => Instruction::$test,)*
                    $(Self::$other => Instruction::$other,)*
                }
            }

            fn is_test(self) -> bool {
                matches!(self, $(Self::$test)|*)
            }
        }
    };
}

operations! {
    tests:
    I32Eqz I32Eq I32Ne I32LtS I32LtU I32GtS I32GtU I32LeS I32LeU I32GeS I32GeU
    I64Eq I64Ne I64LtS I64LtU I64GtS I64LeS I64GeS
    F32Eq F32Ne F32Lt F32Gt F32Le F32Ge F64Eq F64Ne F64Lt F64Gt F64Le F64Ge;
    others:
    Select
    I32Add I32Sub I32Mul I32DivS I32RemS I32RemU I32And I32Or I32Xor I32Shl I32ShrU
    I64Add I64Sub I64Mul I64DivS I64RemS I64And I64Or I64Xor I64Shl I64ShrU
    F32Add F32Sub F32Mul F32Div F32Abs F32Ceil F32Floor F32Sqrt F64Add F64Sub F64Mul F64Div
    I32WrapI64 I32TruncSatF32S I32TruncSatF64S I32ReinterpretF32 I64ExtendI32S I64ExtendI32U I64TruncSatF64S
    F32ConvertI32S F32ConvertI32U F32ConvertI64S F32DemoteF64 F32ReinterpretI32
    F64ConvertI32S F64ConvertI32U F64ConvertI64S F64PromoteF32
}

/// Has no effect and cannot fail, so it may be evaluated twice or not at all.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    I32(i32),
    I64(i64),
    F32(f32),
    F64(f64),
    Local(Local),
    /// A value at a fixed address that no `Load` or `Store` reaches, so that a loop may keep it in a local.
    Cell(u32, Width),
    /// From an address plus a fixed offset.
    Load(Width, u32, Box<Expr>),
    Op(Op, Vec<Expr>),
}

impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        Self::I32(value)
    }
}

impl From<u32> for Expr {
    fn from(value: u32) -> Self {
        Self::I32(value as i32)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl Expr {
    pub fn zero(width: Width) -> Self {
        match width {
            Width::U8 | Width::U16 | Width::I32 => Self::I32(0),
            Width::I64 => Self::I64(0),
            Width::F32 => Self::F32(0.0),
            Width::F64 => Self::F64(0.0),
        }
    }

    pub fn load(&self, width: Width, offset: u32) -> Self {
        Self::Load(width, offset, Box::new(self.clone()))
    }

    pub fn apply(self, op: Op) -> Self {
        match (op, self) {
            (Op::I32Eqz, Self::I32(value)) => Self::I32((value == 0).into()),
            (Op::F32ConvertI32S, Self::I32(value)) => Self::F32(value as f32),
            (Op::F64ConvertI32S, Self::I32(value)) => Self::F64(value.into()),
            (Op::I64ExtendI32S, Self::I32(value)) => Self::I64(value.into()),
            (Op::F64PromoteF32, Self::F32(value)) => Self::F64(value.into()),
            (Op::F32DemoteF64, Self::F64(value)) => Self::F32(value as f32),
            (op, operand) => Self::Op(op, vec![operand]),
        }
    }

    /// Folds integer constants, since sizes, steps and memblock numbers that are known get better code.
    pub fn with(self, op: Op, right: impl Into<Self>) -> Self {
        match (self, op, right.into()) {
            (Self::I32(a), _, Self::I32(b)) if let Some(value) = fold(a, op, b) => Self::I32(value),
            (Self::F32(a), Op::F32Lt, Self::F32(b)) | (Self::F32(b), Op::F32Gt, Self::F32(a)) => {
                Self::I32((a < b).into())
            }
            (left, Op::I32Add | Op::I32Sub, Self::I32(0)) | (left, Op::I32Mul, Self::I32(1)) => left,
            // An addition is quicker, and as exact.
            (Self::F32(2.0), Op::F32Mul, value @ (Self::Local(_) | Self::Cell(..)))
            | (value @ (Self::Local(_) | Self::Cell(..)), Op::F32Mul, Self::F32(2.0)) => {
                Self::Op(Op::F32Add, vec![value.clone(), value])
            }
            (left, op, right) => Self::Op(op, vec![left, right]),
        }
    }

    /// `yes` if this is not 0, otherwise `no`.
    pub fn choose(self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        match self {
            Self::I32(0) => no.into(),
            Self::I32(_) => yes.into(),
            condition => Self::Op(Op::Select, vec![yes.into(), no.into(), condition]),
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::I32(_) | Self::I64(_) | Self::F32(_) | Self::F64(_))
    }

    /// Whether it can only be 0 or 1.
    pub fn is_test(&self) -> bool {
        match self {
            Self::Op(Op::I32And | Op::I32Or, operands) => operands.iter().all(Self::is_test),
            Self::Op(op, _) => op.is_test(),
            _ => false,
        }
    }

    /// Visits this and then everything inside what the visit left.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::Load(_, _, address) => address.visit(visit),
            Self::Op(_, operands) => operands.iter_mut().for_each(|operand| operand.visit(visit)),
            _ => {}
        }
    }
}

fn fold(a: i32, op: Op, b: i32) -> Option<i32> {
    Some(match op {
        Op::I32Add => a.wrapping_add(b),
        Op::I32Sub => a.wrapping_sub(b),
        Op::I32Mul => a.wrapping_mul(b),
        Op::I32DivS => a.checked_div(b)?,
        Op::I32RemS => a.checked_rem(b)?,
        Op::I32And => a & b,
        Op::I32Or => a | b,
        Op::I32Xor => a ^ b,
        Op::I32Shl => a.wrapping_shl(b as u32),
        Op::I32Eq => (a == b).into(),
        Op::I32Ne => (a != b).into(),
        Op::I32LtS => (a < b).into(),
        Op::I32GtS => (a > b).into(),
        Op::I32GeS => (a >= b).into(),
        Op::I32LtU => ((a as u32) < b as u32).into(),
        Op::I32GtU => (a as u32 > b as u32).into(),
        _ => return None,
    })
}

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
    /// Width, offset, address and value.
    Store(Width, u32, Expr, Expr),
    /// Copies 16 bytes to the first address from the second.
    CopyVector(Expr, Expr),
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

    /// Visits this statement and those inside it.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit_statements(std::slice::from_mut(self), false, &mut |statement, _| visit(statement));
    }

    /// The expressions of this statement itself, not of those inside it.
    pub fn for_each_expr(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match self {
            Self::Set(_, only) | Self::SetCell(_, _, only) | Self::If { condition: only, .. } => visit(only),
            Self::Store(_, _, first, second) | Self::CopyVector(first, second) => {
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

    pub fn visit_statements(&mut self, mut visit: impl FnMut(&mut Stmt, bool)) {
        visit_statements(&mut self.statements, false, &mut visit);
    }

    /// Visits every expression at any depth.
    pub fn visit_exprs(&mut self, mut visit: impl FnMut(&mut Expr)) {
        self.visit_statements(|statement, _| statement.for_each_expr(&mut |expr| expr.visit(&mut visit)));
        if let Exit::Branch(expr, _) | Exit::Switch(expr, _) | Exit::Return(Some(expr)) = &mut self.exit {
            expr.visit(&mut visit);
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

impl Routine {
    pub fn add_local(&mut self, width: Width) -> Local {
        self.locals.push(width);
        self.locals.len() as Local - 1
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
