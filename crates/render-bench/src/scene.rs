//! Scene files: textures, meshes and frames of draws, by the rules of fixed-function OpenGL.

use anyhow::{Context, Result, bail, ensure};
use sombre_raster::glam::{Mat4, Vec2, Vec3};
use sombre_raster::*;
use std::sync::Arc;

const LIT: u32 = 1;
const FOG: u32 = 2;
const CULL_BACK: u32 = 4;
const WRITE_DEPTH: u32 = 8;
const ALPHA_TEST: u32 = 16;

pub struct Scene {
    pub width: u32,
    pub height: u32,
    clear: u32,
    ambient: Vec3,
    lights: Vec<Light>,
    pub frames: Vec<Frame>,
}

pub struct Frame {
    view: Mat4,
    projection: Mat4,
    draws: Vec<Draw>,
}

struct Draw {
    mesh: Arc<Mesh>,
    style: Style,
    model: Mat4,
}

impl Scene {
    pub fn parse(bytes: &[u8]) -> Result<Scene> {
        let mut file = Reader(bytes.strip_prefix(b"RBS1").context("it does not start with RBS1")?);
        let (width, height) = (file.word()?, file.word()?);
        ensure!(width <= MAX_SIZE && height <= MAX_SIZE, "{width}x{height} is more than {MAX_SIZE} a side");
        let (clear, ambient) = (file.color()?, file.vector()?);
        let fog = Fog { color: file.color()?, start: file.float()?, end: file.float()? };
        let lights = file.list(Reader::light)?;
        let textures = file.list(Reader::texture)?;
        let meshes = file.list(Reader::mesh)?;
        let frames = file.list(|file| {
            let (view, projection) = (file.matrix()?, file.matrix()?);
            Ok(Frame { view, projection, draws: file.list(|file| file.draw(&meshes, &textures, fog))? })
        })?;
        ensure!(!frames.is_empty(), "it has no frames");
        Ok(Scene { width, height, clear, ambient, lights, frames })
    }

    pub fn record(&self, frame: &Frame, list: &mut DrawList) {
        let viewport = Rect::sized(0, 0, self.width, self.height);
        list.reset();
        list.clear(viewport, Some(self.clear), true);
        list.set_view(&View {
            viewport,
            view: frame.view,
            projection: frame.projection,
            convention: Convention::OpenGl,
        });
        list.set_lights(self.ambient, &self.lights);
        for draw in &frame.draws {
            list.draw(&draw.mesh, &draw.model, &draw.style);
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn word(&mut self) -> Result<u32> {
        let (bytes, rest) = self.0.split_first_chunk().context("it ends too soon")?;
        self.0 = rest;
        Ok(u32::from_le_bytes(*bytes))
    }

    fn float(&mut self) -> Result<f32> {
        self.word().map(f32::from_bits)
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = self.float()?;
        }
        Ok(values)
    }

    fn vector(&mut self) -> Result<Vec3> {
        self.floats().map(Vec3::from_array)
    }

    fn matrix(&mut self) -> Result<Mat4> {
        Ok(Mat4::from_cols_array(&self.floats()?))
    }

    fn color(&mut self) -> Result<u32> {
        let [r, g, b] = self.floats()?.map(|channel| (channel * 255.0).round() as u8);
        Ok(u32::from_be_bytes([255, r, g, b]))
    }

    fn rgba(&mut self) -> Result<u32> {
        let [r, g, b, a] = self.word()?.to_le_bytes();
        Ok(u32::from_be_bytes([a, r, g, b]))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.word()?).map(|_| item(self)).collect()
    }

    fn light(&mut self) -> Result<Light> {
        let (position, is_point, diffuse, attenuation) =
            (self.vector()?, self.float()? != 0.0, self.vector()?, self.floats()?);
        let kind = if is_point {
            LightKind::Point { position, range: f32::INFINITY, attenuation }
        } else {
            LightKind::Directional { direction: -position }
        };
        Ok(Light { kind, diffuse, specular: Vec3::ZERO })
    }

    /// The file's smaller levels are the same means that `with_mips` makes.
    fn texture(&mut self) -> Result<Arc<Texture>> {
        let levels = self.list(|file| {
            let (width, height) = (file.word()?, file.word()?);
            let pixels: Result<Vec<_>> =
                (0..u64::from(width) * u64::from(height)).map(|_| file.rgba()).collect();
            Ok(Texture::new(width, height, &pixels?))
        })?;
        Ok(Arc::new(levels.into_iter().next().context("a texture has no levels")?.with_mips()))
    }

    fn mesh(&mut self) -> Result<Arc<Mesh>> {
        let vertices = self.list(|file| {
            let (position, normal, uv) = (file.vector()?, file.vector()?, Vec2::from_array(file.floats()?));
            Ok(Vertex { position, normal, uv: [uv; 2], color: file.rgba()? })
        })?;
        Ok(Arc::new(Mesh::new(Primitive::Triangles, &vertices, &self.list(Reader::word)?)))
    }

    fn draw(&mut self, meshes: &[Arc<Mesh>], textures: &[Arc<Texture>], fog: Fog) -> Result<Draw> {
        let mesh = meshes.get(self.word()? as usize).context("a draw names a missing mesh")?.clone();
        let texture = match self.word()? {
            u32::MAX => None,
            index => Some(textures.get(index as usize).context("a draw names a missing texture")?.clone()),
        };
        let flags = self.word()?;
        let (filter, mip) = match self.word()? {
            0 => (Filter::Nearest, Mip::None),
            1 => (Filter::Bilinear, Mip::None),
            2 => (Filter::Bilinear, Mip::Nearest),
            3 => (Filter::Bilinear, Mip::Linear),
            other => bail!("there is no filter {other}"),
        };
        let blends = [Blend::OPAQUE, Blend::ALPHA, Blend::ADD];
        let blend = *blends.get(self.word()? as usize).context("a draw names an unknown blend")?;
        let has = |flag: u32| flags & flag != 0;
        let style = Style {
            material: has(LIT).then(|| Material {
                vertex_diffuse: true,
                vertex_ambient: true,
                ..Material::default()
            }),
            normalize: true,
            cull: if has(CULL_BACK) { Cull::Clockwise } else { Cull::None },
            depth_test: DepthTest::Less,
            depth_write: has(WRITE_DEPTH),
            min_alpha: if has(ALPHA_TEST) { 128 } else { 0 },
            blend,
            stages: [
                texture.map(|texture| Stage::new(texture, Sampler { filter, mip, ..Sampler::default() })),
                None,
            ],
            fog: has(FOG).then_some(fog),
            ..Style::default()
        };
        Ok(Draw { mesh, style, model: self.matrix()? })
    }
}
