//! Direct3D's texture operations.

use super::interpolate::Slots;
use crate::color::{Color, per_channel, spread};
use crate::simd::*;
use crate::state::State;
use crate::{Arg, Combine, Op, WHITE};

/// What a stage can read, packed.
struct Inputs<S: Simd> {
    diffuse: U32<S>,
    current: U32<S>,
    texture: U32<S>,
    factor: U32<S>,
}

impl Slots {
    /// Replaces the slots' colours by the result of the stages.
    pub fn combine<S: Simd>(&mut self, simd: S, state: &State) {
        vectorized!(simd, {
            for (slot, color) in self.color.iter_mut().enumerate().take(self.len) {
                let (diffuse, factor) = (color.get(simd), U32::splat(simd, state.factor));
                let mut current = diffuse;
                for (stage, texels) in state.stages.iter().map_while(Option::as_ref).zip(&self.texels) {
                    let texture = if stage.texture.is_some() {
                        texels[slot].get(simd)
                    } else {
                        U32::splat(simd, WHITE)
                    };
                    let inputs = Inputs { diffuse, current, texture, factor };
                    // A dot product also sets alpha.
                    let differ = stage.alpha != stage.color && stage.color.op != Op::DotProduct3;
                    for &(combine, channels) in
                        &[(stage.color, !0), (stage.alpha, 0xff00_0000)][..1 + usize::from(differ)]
                    {
                        current = (inputs.apply(combine).pack() & channels) | (current & !channels);
                    }
                }
                color.set(current);
            }
        })
    }
}

impl<S: Simd> Inputs<S> {
    #[inline(always)]
    fn get(&self, arg: Arg) -> Color<S> {
        Color::unpack(match arg {
            Arg::Diffuse => self.diffuse,
            Arg::Current => self.current,
            Arg::Texture => self.texture,
            Arg::Factor => self.factor,
        })
    }

    #[inline(always)]
    fn apply(&self, combine: Combine) -> Color<S> {
        let (a, b) = (self.get(combine.a), self.get(combine.b));
        match combine.op {
            Op::SelectA => a,
            Op::SelectB => b,
            Op::Modulate => a.times(b),
            Op::Modulate2x => per_channel!(|a, b| rescale_up(a * b, 7)),
            Op::Modulate4x => per_channel!(|a, b| rescale_up(a * b, 6)),
            Op::Add => a.plus(b),
            Op::AddSigned => per_channel!(|a, b| (a + b).saturating_sub(128).min(255)),
            Op::AddSigned2x => per_channel!(|a, b| ((a + b) << 1).saturating_sub(255).min(255)),
            Op::Subtract => per_channel!(|a, b| a.saturating_sub(b)),
            Op::AddSmooth => a.plus(b.times(a.inverse())),
            Op::BlendDiffuseAlpha => a.mix(b, self.get(Arg::Diffuse).alpha()),
            Op::BlendTextureAlpha => a.mix(b, self.get(Arg::Texture).alpha()),
            Op::BlendFactorAlpha => a.mix(b, self.get(Arg::Factor).alpha()),
            Op::BlendCurrentAlpha => a.mix(b, self.get(Arg::Current).alpha()),
            Op::BlendTextureAlphaPremultiplied => a.plus(b.times(self.get(Arg::Texture).alpha().inverse())),
            Op::ModulateAlphaAddColor => a.plus(b.times(a.alpha())),
            Op::ModulateColorAddAlpha => a.times(b).plus(a.alpha()),
            Op::ModulateInverseAlphaAddColor => a.plus(b.times(a.alpha().inverse())),
            Op::ModulateInverseColorAddAlpha => a.inverse().times(b).plus(a.alpha()),
            Op::DotProduct3 => dot_product(a.pack(), b.pack()),
            Op::MultiplyAdd => self.get(Arg::Current).plus(a.times(b)),
            Op::Lerp => a.mix(b, self.get(Arg::Current)),
        }
    }
}

/// A product of two channels over 255, times 2 to the power of 8 - `shift`, clamped.
#[inline(always)]
fn rescale_up<S: Simd>(product: U16<S>, shift: u32) -> U16<S> {
    ((product + (product >> 8) + (1 << (shift - 1))) >> shift).min(255)
}

#[inline(always)]
fn dot_product<S: Simd>(a: U32<S>, b: U32<S>) -> Color<S> {
    let mut sum = I32::splat(a.simd, 0);
    for shift in [0, 8, 16] {
        let (a, b): (I32<S>, I32<S>) = (((a >> shift) & 255).bitcast(), ((b >> shift) & 255).bitcast());
        sum += (a + a - 255) * (b + b - 255);
    }
    Color::grey(spread(((sum.max(0) * 257 + 32768) >> 16).min(255).bitcast()))
}
