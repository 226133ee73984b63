//! Puts a routine's blocks in a row, and finds the nested scopes that WebAssembly's branches need.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::ir::{Block, BlockId, Exit};
use crate::optimise::flow::Loops;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// A branch to it goes back to this block, its first.
    Loop(BlockId),
    /// A branch to it goes on to this block, the first after it.
    Before(BlockId),
}

pub(super) struct Layout {
    pub order: Vec<BlockId>,
    /// Each block's place in `order`.
    pub places: Vec<usize>,
    pub loops: Loops,
    /// For each place, the scopes that open there, innermost first.
    pub opens: Vec<Vec<Scope>>,
    /// For each place and the one after the last, how many scopes close before it.
    pub closes: Vec<usize>,
}

impl Layout {
    /// The flow must be reducible.
    pub fn new(blocks: &[Block]) -> Self {
        let loops = Loops::new(blocks);
        let (order, loop_ends) = order(blocks, &loops);
        let mut places = vec![0; blocks.len()];
        order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
        let (mut opens, mut closes) = (vec![Vec::new(); order.len()], vec![0; order.len() + 1]);
        // The outermost scopes so far, in order. A new one that would cross any is widened to hold it.
        let mut outermost: Vec<(usize, usize)> = Vec::new();
        let mut add = |scope, mut start: usize, end: usize| {
            while let Some((inner_start, _)) = outermost.pop_if(|inner| inner.1 > start) {
                start = start.min(inner_start);
            }
            outermost.push((start, end));
            opens[start].push(scope);
            closes[end] += 1;
        };
        let mut loop_ends = loop_ends.into_iter().peekable();
        for place in 1..=order.len() {
            while let Some((header, _)) = loop_ends.next_if(|&(_, end)| end == place) {
                add(Scope::Loop(header), places[header], place);
            }
            let Some(&block) = order.get(place) else { break };
            let falls_through =
                |from: BlockId| places[from] + 1 == place && !matches!(blocks[from].exit, Exit::Switch(..));
            let sources = loops.walk.predecessors[block]
                .iter()
                .filter(|&&from| places[from] < place && !falls_through(from));
            if let Some(first) = sources.map(|&from| places[from]).min() {
                add(Scope::Before(block), first, place);
            }
        }
        Self { loops, order, places, opens, closes }
    }
}

/// An order in which only a loop's back edges go backwards, and each loop's blocks stand together.
/// With it comes each loop's header and the place after its end, in the order in which they end.
fn order(blocks: &[Block], loops: &Loops) -> (Vec<BlockId>, Vec<(BlockId, usize)>) {
    let is_forward = |from, to| !loops.walk.descends(from, to);
    let forward_edges = |block: BlockId| {
        loops.walk.predecessors[block].iter().filter(|&&from| is_forward(from, block)).count()
    };
    let mut waiting: Vec<usize> = (0..blocks.len()).map(forward_edges).collect();
    // The blocks that are ready, by the loop around them. Block 0 heads no loop, and stands for none.
    let mut ready = vec![BinaryHeap::new(); blocks.len()];
    ready[0].push(Reverse((0, 0)));
    let (mut open, mut order, mut ends) = (vec![0], Vec::new(), Vec::new());
    while let Some(&innermost) = open.last() {
        let Some(Reverse((_, block))) = ready[innermost].pop() else {
            ends.extend(open.pop().filter(|&header| header != 0).map(|header| (header, order.len())));
            continue;
        };
        order.push(block);
        if loops.is_header[block] {
            open.push(block);
        }
        for &next in blocks[block].successors().iter().filter(|&&next| is_forward(block, next)) {
            waiting[next] -= 1;
            if waiting[next] == 0 {
                ready[loops.around[next].unwrap_or(0)].push(Reverse((blocks[next].rank, next)));
            }
        }
    }
    (order, ends)
}
