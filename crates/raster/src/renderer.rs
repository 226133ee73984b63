//! Drawing a list into a target.

use crate::list::Command;
use crate::{DrawList, Rect, Target};

/// The vector instructions that a [`Renderer`] may use. The pixels are the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InstructionSet {
    /// The best that the processor has.
    #[default]
    Best,
    /// On x86, nothing above AVX2.
    Avx2,
    /// On x86, nothing above SSE4.2.
    Sse4,
}

/// Draws lists. It owns the threads and the working memory, and can serve any number of targets.
pub struct Renderer {}

impl Renderer {
    /// A renderer on `threads` threads, the caller's included; 0 means one for each core. WebAssembly gets one.
    pub fn new(threads: usize) -> Renderer {
        Renderer::with_instruction_set(threads, InstructionSet::Best)
    }

    /// The same with a limit on the instructions, for tests and benchmarks.
    pub fn with_instruction_set(_threads: usize, _limit: InstructionSet) -> Renderer {
        Renderer {}
    }

    /// Does the list's work on the target, and returns when every pixel is in place.
    pub fn render(&mut self, list: &DrawList, target: &mut Target) {
        let (bounds, width) = (target.rect(), target.width() as usize);
        let mut fill = |rect: Rect, color: u32| {
            let rect = rect.intersect(bounds);
            for y in (rect.top..rect.bottom).filter(|_| !rect.is_empty()) {
                target.pixels_mut()[y as usize * width..][rect.left as usize..rect.right as usize]
                    .fill(color);
            }
        };
        for command in &list.commands {
            match command {
                Command::Clear { rect, color: Some(color), .. } | Command::Fill { rect, color, .. } => {
                    fill(*rect, *color)
                }
                Command::Spans(spans) => {
                    for span in &list.spans[spans.start as usize..spans.end as usize] {
                        let y = i32::from(span.y);
                        fill(Rect::new(span.left.into(), y, span.right.into(), y + 1), span.color);
                    }
                }
                _ => {}
            }
        }
    }
}
