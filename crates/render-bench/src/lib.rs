//! What the two benchmarks share: choosing a renderer, and timing it.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use sombre_raster::{InstructionSet, Renderer};
use std::time::Instant;

#[derive(Args)]
pub struct RendererOptions {
    /// Rendering threads; 0 is one for each core.
    #[arg(long, default_value_t = 0)]
    threads: usize,
    /// The widest vector instructions to use [default: $RENDER_BENCH_SIMD, or best].
    #[arg(long)]
    simd: Option<Simd>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Simd {
    Best,
    Avx2,
    Sse4,
}

impl RendererOptions {
    pub fn start(&self) -> Result<Renderer> {
        let simd = match (self.simd, std::env::var("RENDER_BENCH_SIMD")) {
            (Some(simd), _) => simd,
            (None, Ok(name)) => {
                Simd::from_str(&name, true).map_err(anyhow::Error::msg).context("RENDER_BENCH_SIMD")?
            }
            (None, Err(_)) => Simd::Best,
        };
        let limit = match simd {
            Simd::Best => InstructionSet::Best,
            Simd::Avx2 => InstructionSet::Avx2,
            Simd::Sse4 => InstructionSet::Sse4,
        };
        Ok(Renderer::with_instruction_set(self.threads, limit))
    }
}

/// Each frame's median and minimum over the passes, averaged over the frames.
pub struct Timing {
    pub median_ms: f64,
    pub min_ms: f64,
    pub passes: usize,
}

/// Plays all frames once untimed, then at least twice and until the time is up.
pub fn time_frames(frames: usize, seconds: f64, mut render: impl FnMut(usize)) -> Timing {
    (0..frames).for_each(&mut render);
    let (mut samples, start) = (vec![Vec::new(); frames], Instant::now());
    let mut timing = Timing { median_ms: 0.0, min_ms: 0.0, passes: 0 };
    while timing.passes < 2 || start.elapsed().as_secs_f64() < seconds {
        for (frame, times) in samples.iter_mut().enumerate() {
            let start = Instant::now();
            render(frame);
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        timing.passes += 1;
    }
    for times in &mut samples {
        times.sort_by(f64::total_cmp);
        timing.median_ms += times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]) / frames as f64;
        timing.min_ms += times[0] / frames as f64;
    }
    timing
}
