//! How a mesh is drawn: material, depth, blending and fog.

use crate::{Stage, WHITE};
use glam::{Vec3, Vec4};

/// Everything about a draw but its mesh and its place. The default is opaque, unlit and two-sided.
#[derive(Clone, Debug)]
pub struct Style {
    /// The surface under the lights. `None` turns lighting off and shows the vertex colours as they are.
    pub material: Option<Material>,
    /// Whether normals get unit length after the model matrix. If not, an object that is scaled up gets
    /// darker.
    pub normalize: bool,
    /// Which triangles are left out.
    pub cull: Cull,
    /// Draws only the edges of triangles.
    pub wireframe: bool,
    /// Which pixels pass the depth buffer.
    pub depth_test: DepthTest,
    /// Whether the pixels that pass write their depth.
    pub depth_write: bool,
    /// Added to depth, which runs from 0 (near) to 1 (far).
    pub depth_bias: f32,
    /// The alpha test: pixels with a lower alpha are dropped, so 0 turns it off.
    pub min_alpha: u8,
    /// How a pixel is mixed with the target.
    pub blend: Blend,
    /// The texture stages, applied in order. The first `None` ends them.
    pub stages: [Option<Stage>; 2],
    /// The constant colour that stages can read: Direct3D's texture factor.
    pub factor: u32,
    /// Fog, applied after the stages and the highlights.
    pub fog: Option<Fog>,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            material: None,
            normalize: false,
            cull: Cull::None,
            wireframe: false,
            depth_test: DepthTest::LessEqual,
            depth_write: true,
            depth_bias: 0.0,
            min_alpha: 0,
            blend: Blend::OPAQUE,
            stages: [None, None],
            factor: WHITE,
            fog: None,
        }
    }
}

/// A surface's answer to light. Colours are red, green, blue (and alpha), with 1 as full strength.
///
/// A vertex gets `emissive + ambient × ambient light + diffuse × Σ light × max(0, N·L)`, clamped to 0..1, and
/// the alpha of `diffuse`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Its colour under direct light, and its alpha.
    pub diffuse: Vec4,
    /// Its colour under ambient light.
    pub ambient: Vec3,
    /// Its own glow.
    pub emissive: Vec3,
    /// The colour of its highlights, which are added after texturing. Black turns them off.
    pub specular: Vec3,
    /// The sharpness of its highlights.
    pub power: f32,
    /// Takes each vertex's colour in place of `diffuse`.
    pub vertex_diffuse: bool,
    /// Takes each vertex's colour in place of `ambient`.
    pub vertex_ambient: bool,
}

impl Material {
    /// Matt white, which is the default.
    pub const WHITE: Material = Material {
        diffuse: Vec4::ONE,
        ambient: Vec3::ONE,
        emissive: Vec3::ZERO,
        specular: Vec3::ZERO,
        power: 0.0,
        vertex_diffuse: false,
        vertex_ambient: false,
    };
}

impl Default for Material {
    fn default() -> Material {
        Material::WHITE
    }
}

/// Which triangles are left out, by their winding on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cull {
    /// Draws both sides.
    None,
    /// OpenGL's back faces.
    Clockwise,
    /// Direct3D's back faces.
    CounterClockwise,
}

/// Which pixels pass the depth buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthTest {
    /// Strictly nearer ones.
    Less,
    /// Nearer or equally near ones.
    LessEqual,
    /// All.
    Always,
}

/// Fog that grows linearly with depth along the view axis, worked out for each pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Its colour. The alpha is ignored.
    pub color: u32,
    /// The depth at which it begins.
    pub start: f32,
    /// The depth from which it hides everything.
    pub end: f32,
}

/// The target becomes `new × source + old × destination`, clamped, in all four channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    /// The weight of the new pixel.
    pub source: Factor,
    /// The weight of the pixel in the target.
    pub destination: Factor,
}

impl Blend {
    /// Replaces the target's pixel, alpha included.
    pub const OPAQUE: Blend = Blend::new(Factor::One, Factor::Zero);
    /// Ordinary transparency.
    pub const ALPHA: Blend = Blend::new(Factor::SourceAlpha, Factor::InverseSourceAlpha);
    /// Adds the new pixel, weighted by its alpha.
    pub const ADD: Blend = Blend::new(Factor::SourceAlpha, Factor::One);

    /// A blend from its two weights.
    pub const fn new(source: Factor, destination: Factor) -> Blend {
        Blend { source, destination }
    }
}

/// A weight in a [`Blend`]: Direct3D's `D3DBLEND`. "Inverse" means one minus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Factor {
    Zero,
    One,
    SourceColor,
    InverseSourceColor,
    SourceAlpha,
    InverseSourceAlpha,
    DestinationAlpha,
    InverseDestinationAlpha,
    DestinationColor,
    InverseDestinationColor,
    SourceAlphaSaturate,
}

impl Factor {
    /// The factor with this `D3DBLEND` number, from 1 to 11.
    pub fn from_direct3d(number: u32) -> Option<Factor> {
        use Factor::*;
        let all = [
            Zero,
            One,
            SourceColor,
            InverseSourceColor,
            SourceAlpha,
            InverseSourceAlpha,
            DestinationAlpha,
            InverseDestinationAlpha,
            DestinationColor,
            InverseDestinationColor,
            SourceAlphaSaturate,
        ];
        all.get(number.wrapping_sub(1) as usize).copied()
    }
}
