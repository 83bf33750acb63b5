//! The work behind the public calls. Each takes slices whose lengths have been checked.

use core::cell::Cell;

use super::batch::{Contiguous, Indexed, Shared, as_cells};
use super::compile_once::compile_once;
use super::interleave::solve_interleaved;
use super::kernels::per_space::Kernels;
use super::parents::check_order;
use super::stretch::Stretch;
use crate::space::{AffineOf, LocalSlice, Numbers, Placement, SceneError, Space};

type Outcome = Result<(), SceneError>;

/// Does the work with `locals` as a slice of whichever kind it holds.
macro_rules! with_slice {
    ($locals:ident, $work:expr) => {
        match $locals {
            LocalSlice::Transform($locals) => $work,
            LocalSlice::Affine($locals) => $work,
        }
    };
}

compile_once!(
    /// Checks and solves a small tree, or writes nothing and returns false.
    #[inline(always)]
    pub(crate) fn try_solve_small_tree<D: Kernels>(
        parents: &[u32],
        locals: &[<D as Space>::Transform],
        worlds: &mut [AffineOf<D>],
    ) -> bool {
        D::try_solve_small(parents, locals, worlds)
    }

    pub(super) fn solve<D: Kernels>(
        parents: &[u32],
        locals: LocalSlice<D>,
        worlds: &mut [AffineOf<D>],
    ) -> Outcome {
        with_slice!(locals, {
            check(parents, locals)?;
            solve_checked(parents, locals, worlds)
        })
    }

    pub(super) fn solve_children<D: Kernels>(
        parent: &AffineOf<D>,
        locals: LocalSlice<D>,
        worlds: &mut [AffineOf<D>],
    ) -> Outcome {
        with_slice!(locals, solve_siblings(parent, locals, worlds))
    }

    pub(super) fn solve_instances<D: Kernels>(
        parents: &[u32],
        locals: LocalSlice<D>,
        worlds: &mut [AffineOf<D>],
    ) -> Outcome {
        with_slice!(locals, check(parents, locals))?;
        let joints = parents.len();
        if joints == 0 {
            return Ok(());
        }
        let done = match locals {
            LocalSlice::Transform(locals) => {
                D::solve_instances(parents, locals, worlds).ok_or(SceneError::NonFinite)?
            }
            LocalSlice::Affine(_) => 0,
        };
        with_slice!(locals, {
            let mut poses = locals[done..].chunks(joints).zip(worlds[done..].chunks_mut(joints));
            poses.try_for_each(|(locals, worlds)| solve_checked(parents, locals, worlds))
        })
    }

    pub(super) fn solve_stretch<D: Kernels>(
        stretch: &mut Stretch<D>,
        locals: LocalSlice<D>,
    ) -> usize {
        with_slice!(locals, stretch.solve(locals))
    }
);

fn check<P: Placement>(parents: &[u32], locals: &[P]) -> Outcome {
    SceneError::check_finite(P::all_finite(locals))?;
    // Last, so that the parents are still in the cache afterwards.
    check_order(parents)
}

fn solve_checked<D: Kernels, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    output: &mut [D::Affine],
) -> Outcome {
    let (worlds, identity) = (as_cells(output), &Cell::new(*D::IDENTITY));
    let nodes = Contiguous { locals, parents: Indexed::<D> { parents, worlds, identity }, worlds };
    let is_surely_finite = solve_interleaved::<D, true>(nodes, parents, 0);
    SceneError::check_finite(is_surely_finite || D::Affine::all_finite(output))
}

fn solve_siblings<D: Kernels, P: Placement<Space = D>>(
    parent: &D::Affine,
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Outcome {
    SceneError::check_finite(parent.is_finite() && P::all_finite(locals))?;
    let nodes = Contiguous { locals, parents: Shared::<D>(parent), worlds: as_cells(worlds) };
    SceneError::check_finite(D::solve_batch::<true>(nodes) || D::Affine::all_finite(worlds))
}
