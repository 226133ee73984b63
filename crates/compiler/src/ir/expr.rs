//! Pure expressions, and the widths of their values.

use sombre_abi::layout::MEMBLOCKS;
use wasm_encoder::{Instruction, MemArg, ValType};

use super::Local;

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
    I32Add I32Sub I32Mul I32DivS I32DivU I32RemS I32RemU I32And I32Or I32Xor I32Shl I32ShrU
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
