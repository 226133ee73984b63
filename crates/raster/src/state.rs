//! What a style means for the pixel stages, worked out once when it is recorded.

use crate::{Blend, Combine, Coords, DepthTest, Fog, Mip, Rect, Stage, Style};
use glam::Vec3;

/// When a triangle's pixels are shaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    /// Once the tile's visibility is known. They hide what came before.
    Opaque,
    /// Likewise, but what came before shows through.
    Translucent,
    /// At once, because the alpha test decides which of them write depth.
    Immediate,
}

/// One of the two sets of texture coordinates that a triangle carries. Only the second has a third axis.
#[derive(Clone, Copy)]
pub(crate) struct CoordSet {
    pub source: Coords,
    /// The size of the texture, if it needs a mip level.
    pub mip_size: Option<[f32; 2]>,
}

pub(crate) struct State {
    pub scissor: Rect,
    pub depth_test: DepthTest,
    pub depth_write: bool,
    pub min_alpha: u8,
    pub blend: Blend,
    pub stages: [Option<Stage>; 2],
    pub factor: u32,
    pub fog: Option<Fog>,
    pub specular: bool,
    pub timing: Timing,
    pub sets: [Option<CoordSet>; 2],
    /// The set that each stage reads.
    pub stage_sets: [usize; 2],
    /// Whether the stages come to no more than one texture times the vertex colour.
    pub only_modulates: bool,
}

impl State {
    pub fn new(style: &Style, scissor: Rect) -> State {
        let (mut sets, mut stage_sets) = ([None; 2], [0; 2]);
        for (stage, set) in style.stages.iter().map_while(Option::as_ref).zip(&mut stage_sets) {
            let Some(texture) = &stage.texture else { continue };
            *set = usize::from(texture.is_cube || sets[0].is_some());
            let has_mips = texture.last_level > 0 && stage.sampler.mip != Mip::None;
            let mip_size = has_mips.then(|| [texture.width() as f32, texture.height() as f32]);
            sets[*set] = Some(CoordSet { source: stage.coords, mip_size });
        }
        let timing = match (style.min_alpha > 0, style.depth_write) {
            (true, true) => Timing::Immediate,
            (false, _) if style.blend == Blend::OPAQUE => Timing::Opaque,
            _ => Timing::Translucent,
        };
        let only_modulates = match &style.stages {
            [None, _] => true,
            [Some(stage), None] => stage.color == Combine::MODULATE && stage.alpha == Combine::MODULATE,
            _ => false,
        };
        let &Style { depth_test, depth_write, min_alpha, blend, factor, fog, .. } = style;
        let (stages, specular) = (style.stages.clone(), has_specular(style));
        State {
            scissor,
            depth_test,
            depth_write,
            min_alpha,
            blend,
            stages,
            factor,
            fog,
            specular,
            timing,
            sets,
            stage_sets,
            only_modulates,
        }
    }

    /// Whether [`State::new`] would give the same.
    pub fn serves(&self, style: &Style, scissor: Rect) -> bool {
        self.stages == style.stages
            && (self.scissor, self.depth_test, self.depth_write)
                == (scissor, style.depth_test, style.depth_write)
            && (self.min_alpha, self.blend, self.factor) == (style.min_alpha, style.blend, style.factor)
            && (self.fog, self.specular) == (style.fog, has_specular(style))
    }

    #[inline]
    pub fn uses_depth(&self) -> bool {
        self.depth_write || self.depth_test != DepthTest::Always
    }

    /// Whether its vertices carry a highlight or a second set of coordinates.
    #[inline]
    pub fn has_extras(&self) -> bool {
        self.specular || self.sets[1].is_some()
    }
}

fn has_specular(style: &Style) -> bool {
    style.material.is_some_and(|material| material.specular != Vec3::ZERO)
}
