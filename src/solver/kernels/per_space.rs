//! Which kernels each space has.

use super::one_by_one::one_by_one;
use super::{instances, pipeline, pipeline_f64, small_tree};
use crate::math::{Affine3, Transform3};
use crate::solver::batch::Batch;
use crate::space::{DDim2, DDim3, Dim2, Dim3, Space};

/// Code that is generic over [`Space`] reaches these through [`compile_once`](crate::solver::compile_once!).
pub(crate) trait Kernels: Space {
    /// Writes `world = parent's world * local` for each node in turn.
    ///
    /// With `WATCH`, a kernel that can do so cheaply watches for overflow, and returns true if there
    /// was none. False says nothing: the caller must then look at the worlds.
    #[inline]
    fn solve_batch<const WATCH: bool>(nodes: impl Batch<Self>) -> bool {
        one_by_one::<_, false>(nodes)
    }

    /// Checks and solves a small tree, or writes nothing and returns false.
    #[inline(always)]
    fn try_solve_small(_parents: &[u32], _: &[Self::Transform], _: &mut [Self::Affine]) -> bool {
        false
    }

    /// Solves the first poses of one skeleton, if it has a faster way, and says how many nodes that was.
    /// `None` on overflow.
    fn solve_instances(
        _parents: &[u32],
        _: &[Self::Transform],
        _: &mut [Self::Affine],
    ) -> Option<usize> {
        Some(0)
    }
}

impl Kernels for Dim2 {}

impl Kernels for DDim2 {}

impl Kernels for Dim3 {
    #[inline]
    fn solve_batch<const WATCH: bool>(nodes: impl Batch<Self>) -> bool {
        pipeline::solve_batch::<_, WATCH>(nodes)
    }

    fn try_solve_small(parents: &[u32], locals: &[Transform3], worlds: &mut [Affine3]) -> bool {
        small_tree::try_solve(parents, locals, worlds)
    }

    fn solve_instances(
        parents: &[u32],
        locals: &[Transform3],
        worlds: &mut [Affine3],
    ) -> Option<usize> {
        instances::solve(parents, locals, worlds)
    }
}

impl Kernels for DDim3 {
    #[inline]
    fn solve_batch<const WATCH: bool>(nodes: impl Batch<Self>) -> bool {
        pipeline_f64::solve_batch::<_, WATCH>(nodes)
    }
}
