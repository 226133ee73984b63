//! How a load or a store reaches memory, and which of them can meet.

use wasm_encoder::ValType;

/// How a value lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Width {
    U8,
    U16,
    I32,
    I64,
    F32,
    F64,
    Vector,
    /// Eight bytes, loaded as a vector of words.
    EightBytes,
    /// Four words, loaded as a vector of dwords.
    FourWords,
}

impl Width {
    pub fn value_type(self) -> ValType {
        match self {
            Self::U8 | Self::U16 | Self::I32 => ValType::I32,
            Self::I64 => ValType::I64,
            Self::F32 => ValType::F32,
            Self::F64 => ValType::F64,
            Self::Vector | Self::EightBytes | Self::FourWords => ValType::V128,
        }
    }

    pub fn size(self) -> u32 {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 | Self::EightBytes | Self::FourWords => 8,
            Self::Vector => 16,
        }
    }
}

/// A part of memory that no access to another part reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// What lies at one offset in each element of the array with this descriptor.
    Field {
        array: u32,
        offset: u32,
    },
    Memblock(u32),
    /// Any memblock, or anything else that a pointer reaches.
    AnyBlock,
    /// The memblock table, which only commands change.
    MemblockTable,
    /// A string's length and characters, which stay the same while a variable goes on holding it.
    Text,
    /// Reference counts, strings that are being made, and whatever else the runtime shares. Any call may change it.
    Runtime,
}

impl Region {
    pub fn is_block(self) -> bool {
        matches!(self, Self::Memblock(_) | Self::AnyBlock)
    }

    pub fn meets(self, other: Self) -> bool {
        self == other || ([self, other].contains(&Self::AnyBlock) && self.is_block() && other.is_block())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub width: Width,
    /// Added to the address, without wrapping.
    pub offset: u32,
    pub region: Region,
}

impl Access {
    pub fn runtime(width: Width, offset: u32) -> Self {
        Self { width, offset, region: Region::Runtime }
    }

    pub fn text(width: Width, offset: u32) -> Self {
        Self { width, offset, region: Region::Text }
    }

    /// The offset after its last byte.
    pub fn end(self) -> u32 {
        self.offset + self.width.size()
    }
}
