//! The bytes of the two files.

use glam::Mat4;
use sombre_pocket::file::{
    KEYED, NO_PARENT, OBJECT_WORDS, P3D_HEADER_WORDS, P3D_MAGIC, PART_WORDS, TEX_HEADER_WORDS, TEX_MAGIC,
    TEXTURE_WORDS, TWO_SIDED, VERSION,
};
use sombre_pocket::{Bounds, Texel, Vec3};

use super::geometry::{Object, fixed};
use super::pictures::Picture;
use crate::{Error, Result};

/// A header and tables of words, then the data that they point to.
struct File {
    words: Vec<u32>,
    data: Vec<u8>,
    data_start: usize,
}

impl File {
    fn new(magic: [u8; 4], counts: &[usize], words: usize) -> Self {
        let header = [u32::from_le_bytes(magic), VERSION, 0]
            .into_iter()
            .chain(counts.iter().map(|&count| count as u32));
        Self { words: header.collect(), data: Vec::new(), data_start: words * 4 }
    }

    /// Adds data at a multiple of four bytes, and gives its offset.
    fn store(&mut self, bytes: impl IntoIterator<Item = u8>) -> u32 {
        let offset = self.data_start + self.data.len();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        offset as u32
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        self.words[2] = u32::try_from(self.data_start + self.data.len())
            .or(Err(Error::new("the result would exceed 4 GiB")))?;
        Ok(self.words.into_iter().flat_map(u32::to_le_bytes).chain(self.data).collect())
    }
}

fn matrix(matrix: Mat4) -> impl Iterator<Item = u32> {
    (0..4).flat_map(move |column| matrix.col(column).truncate().to_array()).map(|value| fixed(value).0 as u32)
}

pub(super) fn p3d(objects: &[Object]) -> Result<Vec<u8>> {
    let parts: Vec<_> = objects.iter().flat_map(|object| &object.parts).collect();
    let words = P3D_HEADER_WORDS + objects.len() * OBJECT_WORDS + parts.len() * PART_WORDS;
    let mut file = File::new(P3D_MAGIC, &[objects.len(), parts.len()], words);
    let mut first_part = 0;
    for object in objects {
        let (name, count) = (file.store(object.name.bytes()), object.parts.len() as u32);
        let parent = object.parent.map_or(NO_PARENT, |parent| parent as u32);
        file.words.extend([name, object.name.len() as u32, parent, first_part, count]);
        file.words.extend(matrix(object.local).chain(matrix(object.placement)));
        first_part += count;
    }
    for part in parts {
        let corners = || part.corners.iter();
        let numbers =
            corners().flat_map(|corner| corner.position).chain(corners().flat_map(|corner| corner.uv));
        let faces = part.faces.iter().flatten().flat_map(|index| index.to_le_bytes());
        let intensities = corners().map(|corner| corner.intensity);
        let data =
            file.store(numbers.flat_map(|number| number.0.to_le_bytes()).chain(faces).chain(intensities));
        let flags = if part.two_sided { TWO_SIDED } else { 0 };
        file.words.extend([
            part.texture as u32,
            flags,
            part.corners.len() as u32,
            part.faces.len() as u32,
            data,
        ]);
        let Bounds { min, max } =
            Bounds::of(corners().map(|corner| corner.position).map(|[x, y, z]| Vec3::new(x, y, z)));
        file.words.extend([min, max].into_iter().flat_map(Vec3::to_array).map(|number| number.0 as u32));
    }
    file.finish()
}

pub(super) fn tex(pictures: &[Picture]) -> Result<Vec<u8>> {
    let mut file = File::new(TEX_MAGIC, &[pictures.len()], TEX_HEADER_WORDS + pictures.len() * TEXTURE_WORDS);
    for picture in pictures {
        let data = file.store(picture.texels.iter().flat_map(|texel| texel.colour().to_le_bytes()));
        let flags = if picture.texels.contains(&Texel::KEY) { KEYED } else { 0 };
        file.words.extend([picture.width, picture.height, picture.frames as u32, flags, data]);
    }
    file.finish()
}
