//! DirectX `.x` files: text, binary and compressed.
//!
//! Both encodings become one tree of blocks, each a flat list of numbers and strings. Separators and templates
//! carry nothing that the known blocks need, so exporters may get them as wrong as they like.

mod binary;
mod mesh;
mod scene;
mod text;
mod tree;
mod write;

pub use write::write;

use crate::{Creases, Error, Model, Result};

const HEADER_BYTES: usize = 16;

pub(crate) fn read(bytes: &[u8], creases: Creases) -> Result<Model> {
    let (header, body) = bytes.split_at(HEADER_BYTES.min(bytes.len()));
    let doubles = header.ends_with(b"0064");
    let root = match header.get(8..12) {
        Some(b"bin ") => binary::parse(body, doubles)?,
        Some(b"bzip") => binary::parse(&binary::unpack(body)?, doubles)?,
        Some(b"tzip") => text::parse(&crate::bytes::text(&binary::unpack(body)?))?,
        _ => {
            let text = crate::bytes::text(bytes);
            let start = text.len() - text.trim_start().len();
            if !text[start..].starts_with("xof") {
                return Err(Error::at(Some(1), "it does not start with `xof`, as a .x file does"));
            }
            text::parse(text.get(start + HEADER_BYTES..).unwrap_or_default())?
        }
    };
    scene::build(&root, creases)
}
