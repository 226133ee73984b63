//! The binary encoding, and the MSZIP compression that may wrap either encoding.

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use super::tree::{Block, Builder};
use crate::bytes::Bytes;
use crate::{Error, MAX_UNPACKED_BYTES, Result};

const NAME: u16 = 1;
const STRING: u16 = 2;
const INTEGER: u16 = 3;
const GUID: u16 = 5;
const INTEGERS: u16 = 6;
const FLOATS: u16 = 7;
const OPEN: u16 = 10;
const CLOSE: u16 = 11;
const TEMPLATE: u16 = 31;

pub(super) fn parse(body: &[u8], doubles: bool) -> Result<Block> {
    let mut bytes = Bytes(body);
    let mut tree = Builder::default();
    while let Ok(token) = bytes.u16() {
        match token {
            NAME => tree.words.push(bytes.counted_text()?),
            STRING => tree.current.strings.push(bytes.counted_text()?.replace("\\\\", "\\")),
            INTEGER => tree.current.numbers.push(bytes.u32()?.into()),
            GUID => drop(bytes.take(16)?),
            INTEGERS | FLOATS => {
                let count = bytes.count()?;
                tree.current.numbers.append(&mut match (token, doubles) {
                    (INTEGERS, _) => bytes.list(count, 4, |item| item.u32().map(f64::from)),
                    (_, false) => bytes.list(count, 4, |item| item.f32().map(f64::from)),
                    (_, true) => bytes.list(count, 8, |item| item.array().map(f64::from_le_bytes)),
                }?);
            }
            OPEN => tree.open(None)?,
            CLOSE => tree.close(),
            TEMPLATE => tree.words = vec!["template".to_owned()],
            // Punctuation, and the type names of templates.
            0 | 12..=20 | 40..=52 => tree.words.clear(),
            _ => {
                return Err(Error::new(format!(
                    "unknown token {token}, {} bytes from the end",
                    bytes.0.len()
                )));
            }
        }
    }
    Ok(tree.finish())
}

/// MSZIP is a run of deflate streams, each of which may refer back into the output of the earlier ones.
pub(super) fn unpack(body: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Bytes(body);
    let _total = bytes.u32()?;
    let mut blocks = Vec::new();
    while bytes.0.len() >= 6 {
        let (size, packed_size) = (usize::from(bytes.u16()?), usize::from(bytes.u16()?));
        blocks.push((size, bytes.take(packed_size)?));
    }
    if blocks.iter().map(|block| block.0 as u64).sum::<u64>() > MAX_UNPACKED_BYTES as u64 {
        return Err(Error::new(format!("it unpacks to more than {MAX_UNPACKED_BYTES} bytes")));
    }
    let mut unpacked = Vec::new();
    for (size, packed) in blocks {
        let start = unpacked.len();
        unpacked.resize(start + size, 0);
        let damaged = || Error::new(format!("its compressed data is damaged after {start} bytes"));
        let packed = packed.strip_prefix(b"CK").ok_or_else(damaged)?;
        let flags = TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, _, written) =
            decompress(&mut DecompressorOxide::new(), packed, &mut unpacked, start, flags);
        if status != TINFLStatus::Done {
            return Err(damaged());
        }
        unpacked.truncate(start + written);
    }
    Ok(unpacked)
}
