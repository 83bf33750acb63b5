//! Solves two independent parts of a list in turns. In depth-first order a node mostly waits for the
//! one just before it, and the other part fills that wait.

use super::batch::{Batch, Interleaved};
use super::kernels::per_space::Kernels;
use crate::simd;

/// The first nodes are computed alone, so that both parts may hang from them.
const HEAD: usize = 8;
/// Below this many nodes, looking for a cut costs more than it saves.
const WORTHWHILE: usize = 128;

/// [`Kernels::solve_batch`] for `nodes` that have the indices from `first` on, and these `parents`.
#[inline]
pub(crate) fn solve_interleaved<D: Kernels, const WATCH: bool>(
    nodes: impl Batch<D>,
    parents: &[u32],
    first: u32,
) -> bool {
    let (mut done, mut is_surely_finite) = (0, true);
    if simd::IS_VECTOR_TARGET && nodes.count() >= WORTHWHILE {
        if let Some(cut) = find_cut(parents, first) {
            let length = cut - HEAD;
            is_surely_finite &= D::solve_batch::<WATCH>(nodes.window(0, HEAD));
            is_surely_finite &= D::solve_batch::<WATCH>(Interleaved(
                nodes.window(HEAD, length),
                nodes.window(cut, length),
            ));
            done = cut + length;
        }
    }
    is_surely_finite & D::solve_batch::<WATCH>(nodes.window(done, nodes.count() - done))
}

/// A position, at or before the middle, such that no node from there on has a parent between the
/// head and that position. It reads each parent at most once.
fn find_cut(parents: &[u32], first: u32) -> Option<usize> {
    let (mut cut, mut end) = (parents.len() / 2, parents.len());
    while cut >= parents.len() / 8 {
        // Parents that are ready, and none at all, wrap round to large values.
        let past_head = |parent: &u32| parent.wrapping_sub(first).wrapping_sub(HEAD as u32);
        let earliest =
            simd::vectorized(|| parents[cut..end].iter().map(past_head).fold(u32::MAX, u32::min))
                as usize;
        if earliest >= cut - HEAD {
            return Some(cut);
        }
        (cut, end) = (earliest + HEAD, cut);
    }
    None
}
