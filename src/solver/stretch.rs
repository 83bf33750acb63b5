//! One job's share of a parallel solve.
//!
//! Each job owns a stretch of the worlds. It needs no other job's: where a parent lies in another
//! stretch, it multiplies down to that parent itself, which gives the same bits.

use core::cell::Cell;
use core::ops::Range;

use super::batch::{Column, Contiguous, Parents, as_cells};
use super::interleave::solve_interleaved;
use super::kernels::per_space::Kernels;
use super::parents::NO_PARENT;
use crate::simd;
use crate::space::{Numbers, Placement, Space, to_index};

/// The longest way down that a job repeats.
const MAX_DEPTH: usize = 64;

pub(super) struct Stretch<'a, D: Space> {
    /// Of the whole tree.
    pub parents: &'a [u32],
    /// The index of its first node.
    pub first: usize,
    /// The worlds of the first nodes, from earlier rounds.
    pub ready: &'a [D::Affine],
    pub worlds: &'a mut [D::Affine],
}

impl<D: Space> Stretch<'_, D> {
    pub fn nodes(&self) -> Range<usize> {
        self.first..self.first + self.worlds.len()
    }
}

impl<D: Kernels> Stretch<'_, D> {
    /// Says how many nodes it got through, and zero if one overflowed.
    ///
    /// Goes by runs that have only one parent in other jobs, and gives up if those are many or deep.
    pub fn solve(&mut self, locals: &[impl Placement<Space = D>]) -> usize {
        let (count, mut done) = (self.worlds.len(), 0);
        let parents = &self.parents[self.first..][..count];
        let (mut outsider, mut is_surely_finite) = (NO_PARENT, true);
        for _ in 0..=MAX_DEPTH + 1 + count / 256 {
            let length = self.run_length(&parents[done..], outsider);
            let Some(outside) = self.world_of(outsider, locals) else { break };
            let (own, run) = (as_cells(self.worlds), &parents[done..][..length]);
            let nodes = Contiguous::<D, _, _> {
                locals: &locals[self.first + done..][..length],
                parents: Split::<D> {
                    parents: run,
                    ready: self.ready,
                    first: self.first as u32,
                    own,
                    outside: &Cell::new(outside),
                },
                worlds: &own[done..][..length],
            };
            is_surely_finite &=
                solve_interleaved::<D, true>(nodes, run, (self.first + done) as u32);
            done += length;
            let Some(&next) = parents.get(done) else { break };
            outsider = next;
        }
        if is_surely_finite || D::Affine::all_finite(&self.worlds[..done]) { done } else { 0 }
    }

    /// How many of these parents are ready, the job's own, or `outsider`.
    fn run_length(&self, parents: &[u32], outsider: u32) -> usize {
        const CHUNK: usize = 256;
        let (ready, first) = (self.ready.len() as u32, self.first as u32);
        let is_foreign = |&parent: &u32| {
            (parent != outsider)
                & ((parent.wrapping_sub(ready) < first - ready) | (parent == NO_PARENT))
        };
        let has_foreign = |chunk: &[u32]| {
            chunk.iter().fold(0, |any, parent| any | u32::from(is_foreign(parent))) != 0
        };
        let Some(chunk) = simd::vectorized(|| parents.chunks(CHUNK).position(has_foreign)) else {
            return parents.len();
        };
        chunk * CHUNK
            + parents[chunk * CHUNK..].iter().take_while(|parent| !is_foreign(parent)).count()
    }

    /// The world of another job's node, or the identity for none. `None` if it is too deep.
    fn world_of(&self, mut node: u32, locals: &[impl Placement<Space = D>]) -> Option<D::Affine> {
        let (mut path, mut depth) = ([0; MAX_DEPTH], 0);
        while node != NO_PARENT && node as usize >= self.ready.len() {
            *path.get_mut(depth)? = node as usize;
            (node, depth) = (self.parents[node as usize], depth + 1);
        }
        let top = *self.ready.get(to_index(node)).unwrap_or(D::IDENTITY);
        Some(
            path[..depth]
                .iter()
                .rev()
                .fold(top, |world, &node| world * locals[node].into().to_affine()),
        )
    }
}

/// Parents that are among the ready worlds or the job's own, or else are the one outside.
#[derive(Clone, Copy)]
struct Split<'a, D: Space> {
    parents: &'a [u32],
    ready: &'a [D::Affine],
    /// The index of the first of `own`.
    first: u32,
    own: &'a [Cell<D::Affine>],
    outside: &'a Cell<D::Affine>,
}

impl<D: Space> Column for Split<'_, D> {
    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self { parents: self.parents.window(start, count), ..self }
    }
}

impl<D: Space> Parents<D> for Split<'_, D> {
    #[inline(always)]
    fn world(self, i: usize) -> D::Affine {
        match self.ready.get(to_index(self.parents[i])) {
            Some(&world) => world,
            None => self
                .own
                .get(to_index(self.parents[i].wrapping_sub(self.first)))
                .unwrap_or(self.outside)
                .get(),
        }
    }

    #[inline(always)]
    fn are_the_same(self) -> bool {
        false
    }

    #[inline(always)]
    fn sharing(self, twin: Self) -> Self {
        Self { parents: self.parents, ..twin }
    }
}
