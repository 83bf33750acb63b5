//! The work behind the public calls, compiled once for each space.
//!
//! Generic code is compiled again in every crate that calls it, and the kernels take long. These
//! functions are plain ones, and the linker drops those that a program does not call.

use core::cell::Cell;

use super::batch::{Contiguous, Indexed, Shared, as_cells};
use super::interleave::solve_interleaved;
use super::kernels::per_space::Kernels;
use super::parents::check_order;
use super::stretch::Stretch;
use crate::space::{
    DDim2, DDim3, Dim2, Dim3, ForSpace, LocalSlice, Numbers, Placement, SceneError, Space, Table,
};

type Outcome = Result<(), SceneError>;
type Solve<D, Parents> = fn(&Parents, LocalSlice<D>, &mut [<D as Space>::Affine]) -> Outcome;

/// Each takes slices whose lengths have been checked.
pub(super) struct Functions<D: Space> {
    #[allow(clippy::type_complexity, reason = "it is the signature in `Kernels`")]
    pub try_solve_small: fn(&[u32], &[D::Transform], &mut [D::Affine]) -> bool,
    pub solve: Solve<D, [u32]>,
    pub solve_children: Solve<D, D::Affine>,
    pub solve_instances: Solve<D, [u32]>,
    pub solve_stretch: fn(&mut Stretch<D>, LocalSlice<D>) -> usize,
}

/// It is a constant, so a call through it is a direct one.
#[inline(always)]
pub(super) fn compiled<D: Space>() -> Functions<D> {
    D::look_up::<Compiled>()
}

struct Compiled;

impl Table for Compiled {
    type Entry<D: Space> = Functions<D>;
}

macro_rules! compile {
    ($($space:ident),+) => {$(
        impl ForSpace<$space> for Compiled {
            const ENTRY: Functions<$space> = {
                type Affine = <$space as Space>::Affine;
                Functions {
                    try_solve_small: $space::try_solve_small,
                    solve: compile!(check_and_solve::<$space>(&[u32])),
                    solve_children: compile!(solve_children::<$space>(&Affine)),
                    solve_instances: compile!(solve_instances::<$space>(&[u32])),
                    solve_stretch: {
                        fn plain(stretch: &mut Stretch<$space>, locals: LocalSlice<$space>) -> usize {
                            match locals {
                                LocalSlice::Transform(locals) => stretch.solve(locals),
                                LocalSlice::Affine(locals) => stretch.solve(locals),
                            }
                        }
                        plain
                    },
                }
            };
        }
    )+};
    ($generic:ident::<$space:ident>($parents:ty)) => {{
        fn plain(parents: $parents, locals: LocalSlice<$space>, worlds: &mut [Affine]) -> Outcome {
            match locals {
                LocalSlice::Transform(locals) => $generic::<$space, _>(parents, locals, worlds),
                LocalSlice::Affine(locals) => $generic::<$space, _>(parents, locals, worlds),
            }
        }
        plain
    }};
}

compile!(Dim2, Dim3, DDim2, DDim3);

fn check_and_solve<D: Kernels, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Outcome {
    check(parents, locals)?;
    solve_checked(parents, locals, worlds)
}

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

fn solve_children<D: Kernels, P: Placement<Space = D>>(
    parent: &D::Affine,
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Outcome {
    SceneError::check_finite(parent.is_finite() && P::all_finite(locals))?;
    let nodes = Contiguous { locals, parents: Shared::<D>(parent), worlds: as_cells(worlds) };
    SceneError::check_finite(D::solve_batch::<true>(nodes) || D::Affine::all_finite(worlds))
}

fn solve_instances<D: Kernels, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Outcome {
    check(parents, locals)?;
    let joints = parents.len();
    if joints == 0 {
        return Ok(());
    }
    let done = match P::by_kind(locals) {
        LocalSlice::Transform(locals) => {
            D::solve_instances(parents, locals, worlds).ok_or(SceneError::NonFinite)?
        }
        LocalSlice::Affine(_) => 0,
    };
    let mut poses = locals[done..].chunks(joints).zip(worlds[done..].chunks_mut(joints));
    poses.try_for_each(|(locals, worlds)| solve_checked(parents, locals, worlds))
}
