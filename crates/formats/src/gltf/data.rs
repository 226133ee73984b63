//! Buffers and accessors. The library's own readers panic on a damaged file, so the numbers are read here.

use base64::Engine;
use gltf::accessor::{DataType, sparse::IndexType};
use gltf::{Accessor, Gltf, buffer};

use crate::bytes::Bytes;
use crate::{Error, MAX_ELEMENTS, Result, Source};

pub(super) struct Data {
    buffers: Vec<Vec<u8>>,
    /// How many more numbers may be read: a small file can name one large accessor many times.
    budget: usize,
}

/// The bytes of a `data:` address.
pub(super) fn inline(uri: &str) -> Option<Vec<u8>> {
    let (_, text) = uri.strip_prefix("data:")?.split_once(";base64,")?;
    base64::engine::general_purpose::STANDARD.decode(text).ok()
}

pub(super) fn path(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned()
}

impl Data {
    pub fn load(file: &mut Gltf, source: &mut Source) -> Result<Self> {
        let mut buffers = Vec::new();
        let mut total = 0;
        for buffer in file.document.buffers() {
            let bytes = match buffer.source() {
                buffer::Source::Bin => file.blob.take().ok_or("the binary chunk".to_owned()),
                buffer::Source::Uri(uri) if uri.starts_with("data:") => {
                    inline(uri).ok_or("inline data".to_owned())
                }
                buffer::Source::Uri(uri) => (source.sibling)(&path(uri)).ok_or(path(uri)),
            };
            let bytes = bytes.map_err(|what| Error::new(format!("cannot read its buffer, {what}")))?;
            total += bytes.len();
            if total > 4 * crate::MAX_UNPACKED_BYTES {
                return Err(Error::new("its buffers hold more than a gigabyte"));
            }
            buffers.push(bytes);
        }
        Ok(Self { buffers, budget: 8 * MAX_ELEMENTS })
    }

    pub fn view(&self, view: &buffer::View, offset: usize) -> Result<&[u8]> {
        let mut bytes = Bytes(&self.buffers[view.buffer().index()]);
        bytes.take(view.offset())?;
        let mut bytes = Bytes(bytes.take(view.length())?);
        bytes.take(offset)?;
        Ok(bytes.0)
    }

    /// An accessor's elements. Components that it lacks are 1, which suits a colour's alpha.
    pub fn read<const N: usize>(&mut self, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
        let count = crate::within_limit(accessor.count() / 3, "elements in one accessor")
            .map(|_| accessor.count())?;
        if accessor.view().is_none() && count > 1 << 20 {
            return Err(Error::new(format!("an accessor of {count} elements has no data")));
        }
        self.budget =
            self.budget.checked_sub(count * N).ok_or_else(|| Error::new("it holds too many numbers"))?;
        let mut elements = match accessor.view() {
            Some(view) => elements(accessor, self.view(&view, accessor.offset())?, count, view.stride())?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = accessor.sparse() {
            let mut places = Bytes(self.view(&sparse.indices().view(), sparse.indices().offset())?);
            let values = self.view(&sparse.values().view(), sparse.values().offset())?;
            for value in self::elements(accessor, values, sparse.count(), None)? {
                let place = match sparse.indices().index_type() {
                    IndexType::U8 => places.u8()?.into(),
                    IndexType::U16 => places.u16()?.into(),
                    IndexType::U32 => places.count()?,
                };
                elements.get_mut(place).into_iter().for_each(|element| *element = value);
            }
        }
        Ok(elements)
    }
}

fn elements<const N: usize>(
    of: &Accessor,
    bytes: &[u8],
    count: usize,
    stride: Option<usize>,
) -> Result<Vec<[f32; N]>> {
    let scaled = |value: f32, most: f32| if of.normalized() { (value / most).max(-1.0) } else { value };
    (0..count)
        .map(|index| {
            let mut bytes = Bytes(bytes);
            bytes.take(index.saturating_mul(stride.unwrap_or(of.size())))?;
            let mut element = [1.0; N];
            for part in element.iter_mut().take(of.dimensions().multiplicity()) {
                *part = match of.data_type() {
                    DataType::I8 => scaled((bytes.u8()? as i8).into(), 127.0),
                    DataType::U8 => scaled(bytes.u8()?.into(), 255.0),
                    DataType::I16 => scaled((bytes.u16()? as i16).into(), 32767.0),
                    DataType::U16 => scaled(bytes.u16()?.into(), 65535.0),
                    DataType::U32 => bytes.u32()? as f32,
                    DataType::F32 => bytes.f32()?,
                };
            }
            Ok(element)
        })
        .collect()
}
