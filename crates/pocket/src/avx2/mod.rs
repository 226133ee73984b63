//! The pixels of [`Brush`], eight at a time, for desktop processors.

mod lanes;

use core::arch::x86_64::*;

use self::lanes::Eight;
use crate::Texel;
use crate::lanes::Lanes;
use crate::lens::{Fog, SUBPIXEL_BITS};
use crate::pocket::fill_narrow;
use crate::span::{Brush, DEPTH_SHIFT, FULL_LEVEL, LIGHT_BITS, Paint, Runs, Values};
use crate::triangle::{Corner, Screen, fill};

cpufeatures::new!(processor, "avx2", "bmi1", "bmi2");

const BLOCK: usize = 8;
/// From `BLOCK - n` on, this is a mask of the first `n` pixels.
static COVERED: [i16; 2 * BLOCK] = [-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0];

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        processor::get().then_some(Self(()))
    }

    /// Compiles `work`, if it is inlined, for the same processors. Their older bit scan is slow.
    #[inline(always)]
    pub fn run(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
        fn enabled(work: impl FnOnce()) {
            work();
        }
        // SAFETY: as in `fill`.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    pub fn fill(self, brush: &mut Brush, screen: &Screen, fog: &Fog, corners: [&Corner; 3]) {
        // The last block of a run may reach past it, so the band's last row is left to the narrow brush.
        let split = screen.bottom - 1;
        if screen.width < BLOCK as i32 {
            return fill_narrow(brush, screen, fog, corners);
        }
        let above = Screen { bottom: split, ..*screen };
        // SAFETY: `self` proves the features; every processor with BMI2 has LZCNT.
        unsafe {
            if brush.sampler.is_keyed() {
                fill_wide::<true>(brush, &above, fog, corners)
            } else {
                fill_wide::<false>(brush, &above, fog, corners)
            }
        }
        if split >= screen.top && corners.iter().any(|corner| corner.y > split << SUBPIXEL_BITS) {
            let skip = ((split - screen.top) * screen.width) as usize;
            let (colour, depth) = (&mut brush.colour[skip..], &mut brush.depth[skip..]);
            fill_narrow(
                &mut Brush { colour, depth, ..*brush },
                &Screen { top: split, ..*screen },
                fog,
                corners,
            );
        }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
fn fill_wide<const KEYED: bool>(brush: &mut Brush, screen: &Screen, fog: &Fog, corners: [&Corner; 3]) {
    // `fill` stays within the screen's rows and columns, so this covers every block.
    let needed = (screen.bottom - screen.top) * screen.width + BLOCK as i32;
    assert!(needed <= brush.colour.len().min(brush.depth.len()) as i32);
    let (sampler, splat) = (&brush.sampler, |value: u32| _mm256_set1_epi32(value as i32));
    let mut wide = WideBrush::<KEYED> {
        shifts: [splat(sampler.u_shift), splat(sampler.v_shift)],
        masks: [splat(sampler.u_mask), splat(sampler.v_mask)],
        texels: sampler.texels.as_ptr().cast(),
        colour: brush.colour.as_mut_ptr(),
        depth: brush.depth.as_mut_ptr(),
    };
    fill(&mut wide, screen, fog, corners);
}

/// Exists only inside `fill_wide`, which holds the borrows behind the pointers and has AVX2.
struct WideBrush<const KEYED: bool> {
    shifts: [__m256i; 2],
    masks: [__m256i; 2],
    texels: *const u16,
    colour: *mut u16,
    depth: *mut u16,
}

/// One lane of each value, in all lanes.
#[inline(always)]
fn spread(values: &Values<[i32; 8]>, lane: usize) -> Values<Eight> {
    let Values { u, v, light, nearness } = values;
    Values { u: u[lane], v: v[lane], light: light[lane], nearness: nearness[lane] }.splat()
}

#[inline(always)]
fn arrays(Values { u, v, light, nearness }: Values<Eight>) -> Values<[i32; 8]> {
    Values { u: u.to_array(), v: v.to_array(), light: light.to_array(), nearness: nearness.to_array() }
}

impl<const KEYED: bool> Paint for WideBrush<KEYED> {
    type Lanes = Eight;

    #[inline(always)]
    fn paint<const SAME_STEP: bool>(&mut self, runs: Runs<Eight>) {
        let (starts, counts, firsts, steps) =
            (runs.at.to_array(), runs.count.to_array(), arrays(runs.first), arrays(runs.step));
        let mut lanes = runs.count.positive_lanes();
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % 8;
            lanes &= lanes - 1;
            let step = if SAME_STEP { runs.step } else { spread(&steps, lane) };
            let mut here = spread(&firsts, lane).advanced(step, Eight::indices());
            let (mut at, mut count) = (starts[lane] as u32 as usize, counts[lane] as u32 as usize);
            // SAFETY: each block starts within the run, which `fill_wide` has checked is followed by a block.
            unsafe {
                while count > BLOCK {
                    self.block(at, BLOCK, here);
                    (at, count, here) =
                        (at + BLOCK, count - BLOCK, here.advanced(step, Eight::splat(BLOCK as i32)));
                }
                self.block(at, count, here);
            }
        }
    }
}

impl<const KEYED: bool> WideBrush<KEYED> {
    /// Paints the first `count` of the eight pixels from `at`, which must all lie in the buffers.
    #[inline(always)]
    unsafe fn block(&mut self, at: usize, count: usize, Values { u, v, light, nearness }: Values<Eight>) {
        // SAFETY: AVX2 is present, the caller vouches for `at`, and the masks keep each index within the texels.
        unsafe {
            let (colour, depth) = (self.colour.add(at).cast(), self.depth.add(at).cast());
            let both = _mm256_packus_epi32(nearness.right(DEPTH_SHIFT).0, light.right(LIGHT_BITS).0);
            let both = _mm256_permute4x64_epi64::<0b11_01_10_00>(both);
            let (nearness, level) = (_mm256_castsi256_si128(both), _mm256_extracti128_si256::<1>(both));
            let old_depth = _mm_loadu_si128(depth);
            let covered = _mm_loadu_si128(COVERED.as_ptr().add(BLOCK - count).cast());
            let mut visible =
                _mm_and_si128(_mm_cmpeq_epi16(_mm_max_epu16(nearness, old_depth), nearness), covered);
            if _mm_testz_si128(visible, visible) != 0 {
                return;
            }
            let texel = self.fetch(_mm256_or_si256(
                _mm256_and_si256(_mm256_srlv_epi32(u.0, self.shifts[0]), self.masks[0]),
                _mm256_and_si256(_mm256_srlv_epi32(v.0, self.shifts[1]), self.masks[1]),
            ));
            if KEYED {
                visible = _mm_andnot_si128(
                    _mm_cmpeq_epi16(texel, _mm_set1_epi16(Texel::KEY.colour() as i16)),
                    visible,
                );
            }
            let shaded = shade(texel, _mm_min_epu16(level, _mm_set1_epi16(FULL_LEVEL as i16)));
            _mm_storeu_si128(colour, _mm_blendv_epi8(_mm_loadu_si128(colour), shaded, visible));
            _mm_storeu_si128(depth, _mm_blendv_epi8(old_depth, nearness, visible));
        }
    }

    /// Eight plain loads are faster than the processor's gather. Each index must lie within the texels.
    #[inline(always)]
    unsafe fn fetch(&self, indices: __m256i) -> __m128i {
        // SAFETY: AVX2 is present, any bits make four integers, and the caller vouches for the indices.
        unsafe {
            let pairs: [u64; 4] = core::mem::transmute(indices);
            let texel = |index: u32| i32::from(self.texels.add(index as usize).read_unaligned());
            let pair = |lane: usize| {
                // Volatile, so that the indices come through memory, which is cheaper than taking lanes apart.
                let both = (&raw const pairs[lane]).read_volatile();
                texel(both as u32) | texel((both >> 32) as u32) << 16
            };
            _mm_setr_epi32(pair(0), pair(1), pair(2), pair(3))
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn shade(texel: __m128i, level: __m128i) -> __m128i {
    let only = |bits: __m128i, mask: u16| _mm_and_si128(bits, _mm_set1_epi16(mask as i16));
    let red = _mm_mullo_epi16(only(_mm_srli_epi16::<5>(texel), 0x07c0), level);
    let green = _mm_mullo_epi16(only(texel, 0x07e0), level);
    let blue = _mm_mullo_epi16(only(texel, 0x001f), level);
    _mm_or_si128(only(red, 0xf800), _mm_srli_epi16::<5>(_mm_or_si128(only(green, 0xfc00), blue)))
}
