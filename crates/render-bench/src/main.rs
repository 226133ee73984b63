//! Times the renderer on a scene file, or writes one of the scene's frames as a picture.

mod scene;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use scene::Scene;
use sombre_raster::{DrawList, InstructionSet, Renderer, Target};
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(Parser)]
#[command(about)]
struct Options {
    /// A scene file.
    scene: PathBuf,
    /// Rendering threads; 0 is one for each core.
    #[arg(long, default_value_t = 0)]
    threads: usize,
    /// How long to keep playing the frames.
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// Write a frame, counted from 0, as a binary PPM.
    #[arg(long, num_args = 2, value_names = ["FRAME", "OUT.ppm"])]
    dump: Option<Vec<String>>,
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

fn main() -> Result<()> {
    let options = Options::parse();
    let simd = match (options.simd, std::env::var("RENDER_BENCH_SIMD")) {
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
    let mut renderer = Renderer::with_instruction_set(options.threads, limit);
    let scene =
        read_scene(&options.scene).with_context(|| format!("cannot read {}", options.scene.display()))?;
    let (mut list, mut target) = (DrawList::new(), Target::new(scene.width, scene.height));
    let mut render = |frame: usize| {
        scene.record(&scene.frames[frame], &mut list);
        renderer.render(&list, &mut target);
    };
    if let Some([frame, path]) = options.dump.as_deref() {
        let count = scene.frames.len();
        render(
            frame
                .parse()
                .ok()
                .filter(|&frame| frame < count)
                .with_context(|| format!("the frames are 0 to {}, not {frame}", count - 1))?,
        );
        return std::fs::write(path, to_ppm(&target)).with_context(|| format!("cannot write {path}"));
    }
    let Timing { median_ms, min_ms, passes } = time_frames(scene.frames.len(), options.seconds, render);
    println!(
        r#"{{"renderer": "sombre", "median_ms": {median_ms:.4}, "min_ms": {min_ms:.4}, "passes": {passes}}}"#
    );
    Ok(())
}

fn read_scene(path: &Path) -> Result<Scene> {
    Scene::parse(&std::fs::read(path)?)
}

fn to_ppm(target: &Target) -> Vec<u8> {
    let header = format!("P6\n{} {}\n255\n", target.width(), target.height());
    header
        .bytes()
        .chain(target.pixels().iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1)))
        .collect()
}

/// Each frame's median and minimum over the passes, averaged over the frames.
struct Timing {
    median_ms: f64,
    min_ms: f64,
    passes: usize,
}

/// Plays all frames once untimed, then at least twice and until the time is up.
fn time_frames(frames: usize, seconds: f64, mut render: impl FnMut(usize)) -> Timing {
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
