//! The effects are plain loops. This has them compiled for each instruction set, and does their look-ups.

/// Runs `$body` with the best vector instructions that the processor has. What it calls must be inlined to gain.
#[cfg(feature = "std")]
macro_rules! vectorized {
    ($body:block) => {
        fearless_simd::dispatch!($crate::simd::level(), _simd => $body)
    };
}
#[cfg(not(feature = "std"))]
macro_rules! vectorized {
    ($body:block) => {
        $body
    };
}
pub(crate) use vectorized;

#[cfg(feature = "std")]
pub use detected::avoid_avx512;
#[cfg(feature = "std")]
pub(crate) use detected::level;

/// Gives each pixel the texel at its `[column, row]`. Plain loads are faster at this than gather instructions.
#[inline(never)]
pub(crate) fn sample(texels: &[u8; 65536], places: &[[u8; 2]], out: &mut [u8]) {
    look_up::<2, _>(places.as_flattened(), out, |place| texels[usize::from(place as u16)]);
}

pub(crate) fn expand(colors: &[u32; 256], pixels: &[u8], out: &mut [u32]) {
    let plainly = |pixels: &[u8], out: &mut [u32]| {
        look_up::<1, _>(pixels, out, |pixel| colors[usize::from(pixel as u8)])
    };
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    if let Some(simd) = level().as_avx512() {
        // Whole cache lines go the fast way.
        let start = out.as_ptr().align_offset(64).min(out.len());
        let end = start + (out.len() - start) / 64 * 64;
        plainly(&pixels[..start], &mut out[..start]);
        detected::expand_in_registers(simd, colors, &pixels[start..end], &mut out[start..end]);
        return plainly(&pixels[end..], &mut out[end..]);
    }
    plainly(pixels, out);
}

/// Keys are `BYTES` long, and `value` finds one in the low bytes of its argument. Loads are what limits this, so keys
/// are read a word at a time.
#[inline(always)]
fn look_up<const BYTES: usize, V>(keys: &[u8], out: &mut [V], value: impl Fn(u64) -> V) {
    let (groups, rest) = out.as_chunks_mut::<8>();
    let (keys, last_keys) = keys.split_at(groups.len() * 8 * BYTES);
    for (keys, out) in keys.as_chunks::<8>().0.as_chunks::<BYTES>().0.iter().zip(groups) {
        let words = keys.map(u64::from_le_bytes);
        for (at, out) in out.iter_mut().enumerate() {
            *out = value(words[at * BYTES / 8] >> (at * BYTES % 8 * 8));
        }
    }
    for (key, out) in last_keys.chunks_exact(BYTES).zip(rest) {
        *out = value(key.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
    }
}

#[cfg(feature = "std")]
mod detected {
    use core::sync::atomic::{AtomicBool, Ordering};

    use fearless_simd::Level;

    static AVOIDS_AVX512: AtomicBool = AtomicBool::new(false);

    /// For benchmarks and tests: works as on a processor that has only AVX2. The pictures are the same.
    pub fn avoid_avx512(avoid: bool) {
        AVOIDS_AVX512.store(avoid, Ordering::Relaxed);
    }

    pub fn level() -> Level {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = best.as_avx2().filter(|_| AVOIDS_AVX512.load(Ordering::Relaxed)) {
            return Level::Avx2(avx2);
        }
        best
    }

    /// A channel of the palette fits in four 64-byte registers, so two shuffles look up 64 pixels.
    #[cfg(target_arch = "x86_64")]
    pub fn expand_in_registers<S: fearless_simd::Simd>(
        simd: S,
        colors: &[u32; 256],
        pixels: &[u8],
        out: &mut [u32],
    ) {
        use fearless_simd::prelude::*;
        use fearless_simd::{u8x64, u16x32, u32x16};

        let planes = [0, 8, 16].map(|shift| colors.map(|color| (color >> shift) as u8));
        simd.vectorize(
            #[inline(always)]
            || {
                for (pixels, out) in pixels.chunks_exact(64).zip(out.chunks_exact_mut(64)) {
                    let pixels = u8x64::from_slice(simd, pixels);
                    let mut channels = [u8x64::splat(simd, 255); 4];
                    for (channel, plane) in channels.iter_mut().zip(&planes) {
                        let mut halves = [pixels; 2];
                        for (half, levels) in halves.iter_mut().zip(plane.chunks_exact(128)) {
                            let second = u8x64::from_slice(simd, &levels[64..]);
                            *half = u8x64::from_slice(simd, &levels[..64])
                                .concat_swizzle_dyn(second, pixels & 127);
                        }
                        *channel = pixels.simd_lt(128).select(halves[0], halves[1]);
                    }
                    let [blue, green, red, alpha] = channels;
                    let (low, high) = (blue.interleave(green), red.interleave(alpha));
                    for ((low, high), out) in
                        [(low.0, high.0), (low.1, high.1)].into_iter().zip(out.chunks_exact_mut(32))
                    {
                        let (first, second) =
                            low.bitcast::<u16x32<S>>().interleave(high.bitcast::<u16x32<S>>());
                        first.bitcast::<u32x16<S>>().store_slice(&mut out[..16]);
                        second.bitcast::<u32x16<S>>().store_slice(&mut out[16..]);
                    }
                }
            },
        );
    }
}
