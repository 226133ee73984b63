//! The pixels of [`Brush`], eight at a time, for desktop processors.

use core::arch::x86_64::*;

use crate::lens::{Fog, SUBPIXEL_BITS};
use crate::pocket::fill_narrow;
use crate::span::{Brush, DEPTH_SHIFT, FULL_LEVEL, LIGHT_BITS, Paint, SPREAD, Values};
use crate::triangle::{Corner, Screen, fill};

cpufeatures::new!(processor, "avx2", "bmi1", "bmi2");

const LANES: usize = 8;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        processor::get().then_some(Self(()))
    }

    #[inline]
    pub fn fill(self, brush: &mut Brush, screen: &Screen, fog: &Fog, corners: [&Corner; 3]) {
        // SAFETY: `self` proves the features; every processor with BMI2 has LZCNT.
        unsafe { fill_wide(brush, screen, fog, corners) }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
fn fill_wide(brush: &mut Brush, screen: &Screen, fog: &Fog, corners: [&Corner; 3]) {
    // Texels are fetched in pairs.
    if brush.sampler.texels.len() < 2 {
        return fill_narrow(brush, screen, fog, corners);
    }
    let sampler = &brush.sampler;
    let splat = |value: u32| _mm256_set1_epi32(value as i32);
    let mut wide = WideBrush {
        shifts: [splat(sampler.u_shift), splat(sampler.v_shift)],
        masks: [splat(sampler.u_mask), splat(sampler.v_mask)],
        key: splat(sampler.key),
        texels: sampler.texels.as_ptr().cast(),
        length: brush.colour.len().min(brush.depth.len()),
        colour: brush.colour.as_mut_ptr(),
        depth: brush.depth.as_mut_ptr(),
    };
    // The last block of a run may reach past it, so the band's last row is left to the narrow brush.
    let rows = (wide.length.saturating_sub(LANES) / screen.width as usize) as i32;
    let split = screen.top + rows;
    fill(&mut wide, &Screen { bottom: split, ..*screen }, fog, corners);
    if corners.iter().any(|corner| corner.y > split << SUBPIXEL_BITS) {
        let skip = (rows * screen.width) as usize;
        let mut rest = Brush {
            colour: &mut brush.colour[skip..],
            depth: &mut brush.depth[skip..],
            sampler: brush.sampler,
        };
        fill_narrow(&mut rest, &Screen { top: split, ..*screen }, fog, corners);
    }
}

/// Exists only inside `fill_wide`, which holds the borrows behind the pointers and has AVX2.
struct WideBrush {
    shifts: [__m256i; 2],
    masks: [__m256i; 2],
    key: __m256i,
    texels: *const i32,
    length: usize,
    colour: *mut u16,
    depth: *mut u16,
}

#[derive(Clone, Copy)]
struct WideStep {
    /// From a block's first pixel to each of its pixels.
    within: [__m256i; 4],
    /// From block to block.
    between: [__m256i; 4],
}

impl Paint for WideBrush {
    type Step = WideStep;

    #[inline(always)]
    fn step(&self, step: Values) -> WideStep {
        // SAFETY: AVX2 is present.
        unsafe {
            let (steps, lanes) = (splat(step), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
            let mut wide = WideStep { within: steps, between: steps };
            for (index, step) in steps.into_iter().enumerate() {
                wide.within[index] = _mm256_mullo_epi32(step, lanes);
                wide.between[index] = _mm256_slli_epi32::<3>(step);
            }
            wide
        }
    }

    #[inline(always)]
    fn paint(&mut self, at: usize, count: usize, first: Values, step: &WideStep) {
        assert!(at + count + LANES <= self.length);
        // SAFETY: AVX2 is present, and each block starts before `at + count`, so it ends within the buffers.
        unsafe {
            let mut here = add(splat(first), step.within);
            let mut done = 0;
            while done < count {
                self.block(at + done, count - done, here);
                here = add(here, step.between);
                done += LANES;
            }
        }
    }
}

impl WideBrush {
    /// Paints the first `count` of the eight pixels from `at`, which must all lie in the buffers.
    #[inline(always)]
    unsafe fn block(&mut self, at: usize, count: usize, [u, v, light, nearness]: [__m256i; 4]) {
        // SAFETY: AVX2 is present, the caller vouches for `at`, and the masks keep each pair within the texels.
        unsafe {
            let (colour, depth) = (self.colour.add(at).cast(), self.depth.add(at).cast());
            let (zero, low_half) = (_mm256_setzero_si256(), _mm256_set1_epi32(0xffff));
            let nearness = _mm256_max_epi32(_mm256_srai_epi32::<{ DEPTH_SHIFT as i32 }>(nearness), zero);
            let old_depth = _mm256_cvtepu16_epi32(_mm_loadu_si128(depth));
            let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            let covered = _mm256_cmpgt_epi32(_mm256_set1_epi32(count as i32), lanes);
            let visible = _mm256_andnot_si256(_mm256_cmpgt_epi32(old_depth, nearness), covered);
            if _mm256_testz_si256(visible, visible) != 0 {
                return;
            }
            let index = _mm256_or_si256(
                _mm256_and_si256(_mm256_srlv_epi32(u, self.shifts[0]), self.masks[0]),
                _mm256_and_si256(_mm256_srlv_epi32(v, self.shifts[1]), self.masks[1]),
            );
            let pairs = _mm256_i32gather_epi32::<4>(self.texels, _mm256_srli_epi32::<1>(index));
            let half = _mm256_srli_epi32::<27>(_mm256_slli_epi32::<31>(index));
            let texel = _mm256_and_si256(_mm256_srlv_epi32(pairs, half), low_half);
            let visible = _mm256_andnot_si256(_mm256_cmpeq_epi32(texel, self.key), visible);

            let level = _mm256_max_epi32(_mm256_srai_epi32::<{ LIGHT_BITS as i32 }>(light), zero);
            let level = _mm256_min_epi32(level, _mm256_set1_epi32(FULL_LEVEL));
            let spread = _mm256_set1_epi32(SPREAD as i32);
            let parts = _mm256_and_si256(_mm256_or_si256(texel, _mm256_slli_epi32::<16>(texel)), spread);
            let dimmed = _mm256_and_si256(_mm256_srli_epi32::<5>(_mm256_mullo_epi32(parts, level)), spread);
            let shaded = _mm256_and_si256(_mm256_or_si256(dimmed, _mm256_srli_epi32::<16>(dimmed)), low_half);

            let old_colour = _mm256_cvtepu16_epi32(_mm_loadu_si128(colour));
            let both = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(
                _mm256_blendv_epi8(old_colour, shaded, visible),
                _mm256_blendv_epi8(old_depth, nearness, visible),
            ));
            _mm256_storeu2_m128i(depth, colour, both);
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(values: Values) -> [__m256i; 4] {
    let Values { u, v, light, nearness } = values;
    [_mm256_set1_epi32(u), _mm256_set1_epi32(v), _mm256_set1_epi32(light), _mm256_set1_epi32(nearness)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn add([a, b, c, d]: [__m256i; 4], [e, f, g, h]: [__m256i; 4]) -> [__m256i; 4] {
    [_mm256_add_epi32(a, e), _mm256_add_epi32(b, f), _mm256_add_epi32(c, g), _mm256_add_epi32(d, h)]
}
