//! World transforms from local transforms on plain slices, for your own storage or ECS.
//!
//! The locals are transforms or affines, 2D or 3D. The worlds have the bits that a
//! [`Scene`](crate::Scene) gives. Input is checked before anything is written. Overflow shows only in
//! the products, so it is the one error that leaves the worlds overwritten.
//!
//! ```
//! use kinetree::solver::{self, NO_PARENT};
//! use kinetree::{Affine3, Transform3, Vec3};
//!
//! let parents = [NO_PARENT, 0, 1];
//! let locals = [Transform3::from_xyz(1.0, 0.0, 0.0); 3];
//! let mut worlds = [Affine3::IDENTITY; 3];
//! solver::solve(&parents, &locals, &mut worlds)?;
//! assert_eq!(worlds[2].translation(), Vec3::new(3.0, 0.0, 0.0));
//! # Ok::<(), kinetree::SceneError>(())
//! ```

mod batch;
mod columns;
mod double;
mod instances;
mod jobs;
mod lanes;
mod packed;
mod pipeline;
mod planar;
mod scattered;
mod slots;
mod small;
mod spaces;
mod streams;
pub(crate) mod words;

use core::cell::Cell;

use batch::{Contiguous, as_cells};
use columns::{Indexed, Shared};
pub use instances::solve_instances;
pub use jobs::{Job, solve_parallel};
pub(crate) use lanes::{TransformLanes, solve_groups};
pub(crate) use packed::{AFFINE, AffineTail, PackedLocals, pack};
pub use planar::PlanarLocals;
pub(crate) use planar::{MODERATE, PlanarSource, Planes};
pub(crate) use slots::solve_slots;
pub(crate) use spaces::Solve;

use crate::math::Affine3;
use crate::simd;
use crate::space::{Numbers, Placement, SceneError, Space, to_index};

/// The parent of a root, in a parent array.
pub const NO_PARENT: u32 = u32::MAX;

/// Computes every node's world transform: `worlds[i] = worlds[parents[i]] * locals[i]`.
///
/// Parents come before their children; for any other order, use
/// [`Scene::from_parents`](crate::Scene::from_parents).
///
/// ```
/// use kinetree::solver;
/// use kinetree::{Affine2, Transform2, Vec2};
///
/// let locals = [Transform2::from_xy(5.0, 0.0), Transform2::from_xy(0.0, 1.0)];
/// let mut worlds = [Affine2::IDENTITY; 2];
/// solver::solve(&[solver::NO_PARENT, 0], &locals, &mut worlds)?;
/// assert_eq!(worlds[1].translation(), Vec2::new(5.0, 1.0));
/// # Ok::<(), kinetree::SceneError>(())
/// ```
///
/// # Errors
/// [`SceneError::LengthMismatch`], [`SceneError::ParentOutOfRange`],
/// [`SceneError::ParentAfterChild`], [`SceneError::NonFinite`].
#[inline]
#[doc(alias = "local_to_model", alias = "propagate_transforms")]
pub fn solve<D: Space, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Result<(), SceneError> {
    SceneError::check_length(parents.len(), locals.len())?;
    SceneError::check_length(parents.len(), worlds.len())?;
    if P::as_transforms(locals).is_some_and(|locals| D::try_solve_small(parents, locals, worlds)) {
        return Ok(());
    }
    check_and_solve(parents, locals, worlds)
}

fn check_and_solve<D: Space, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Result<(), SceneError> {
    SceneError::check_finite(P::all_finite(locals))?;
    // Last, so that the parents are still in the cache afterwards.
    check_order(parents)?;
    solve_checked(parents, locals, worlds)
}

fn solve_checked<D: Space, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    output: &mut [D::Affine],
) -> Result<(), SceneError> {
    let (worlds, identity) = (as_cells(output), &Cell::new(*D::IDENTITY));
    streams::solve_interleaved(
        Contiguous::<D, _, _> {
            locals,
            parents: Indexed::<D> { parents, worlds, identity },
            worlds,
        },
        parents,
        0,
    );
    SceneError::check_finite(D::Affine::all_finite(output))
}

/// Computes the world transforms of many children of one parent: `worlds[i] = parent * locals[i]`.
///
/// ```
/// use kinetree::solver;
/// use kinetree::{Affine3, Transform3, Vec3};
///
/// let parent = Affine3::from_translation(Vec3::X);
/// let locals = [1.0, 2.0].map(|y| Transform3::from_xyz(0.0, y, 0.0));
/// let mut worlds = [Affine3::IDENTITY; 2];
/// solver::solve_children(&parent, &locals, &mut worlds)?;
/// assert_eq!(worlds[1].translation(), Vec3::new(1.0, 2.0, 0.0));
/// # Ok::<(), kinetree::SceneError>(())
/// ```
///
/// # Errors
/// [`SceneError::LengthMismatch`], [`SceneError::NonFinite`].
pub fn solve_children<D: Space, P: Placement<Space = D>>(
    parent: &D::Affine,
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Result<(), SceneError> {
    SceneError::check_length(locals.len(), worlds.len())?;
    SceneError::check_finite(parent.is_finite() && P::all_finite(locals))?;
    D::solve_batch(Contiguous::<D, _, _> {
        locals,
        parents: Shared::<D>(parent),
        worlds: as_cells(worlds),
    });
    SceneError::check_finite(D::Affine::all_finite(worlds))
}

/// [`solve_children`] for children that lie flat in the parent's xy plane, such as the links of a
/// chain, with a copy of them all at each of the given z `depths`.
///
/// It is several times as fast. `worlds` takes every child at the first depth, then every child at
/// the next. Each has the bits of `parent * local.to_affine().extend(depth)`.
///
/// ```
/// use kinetree::solver;
/// use kinetree::{Affine3, Transform2, Vec3};
///
/// let links = [Transform2::from_xy(1.0, 0.0), Transform2::from_xy(2.0, 0.0)];
/// let mut worlds = [Affine3::IDENTITY; 4];
/// solver::solve_planar_children(&Affine3::IDENTITY, &links, &[-0.5, 0.5], &mut worlds)?;
/// assert_eq!(worlds[2].translation(), Vec3::new(1.0, 0.0, 0.5));
/// # Ok::<(), kinetree::SceneError>(())
/// ```
///
/// # Errors
/// [`SceneError::LengthMismatch`], [`SceneError::NonFinite`].
#[inline]
pub fn solve_planar_children(
    parent: &Affine3,
    locals: impl PlanarLocals,
    depths: &[f32],
    worlds: &mut [Affine3],
) -> Result<(), SceneError> {
    SceneError::check_length(locals.count().saturating_mul(depths.len()), worlds.len())?;
    let is_moderate = planar::is_moderate(parent, locals, depths);
    SceneError::check_finite(
        is_moderate
            || Numbers::is_finite(parent)
                && depths.iter().all(|depth| depth.is_finite())
                && locals.is_finite(),
    )?;
    planar::solve_planes(parent, locals, depths, worlds);
    SceneError::check_finite(is_moderate || Affine3::all_finite(worlds))
}

pub(crate) fn check_order(parents: &[u32]) -> Result<(), SceneError> {
    if parents.len() > NO_PARENT as usize {
        return Err(SceneError::Full);
    }
    if are_in_order(parents, 0) {
        return Ok(());
    }
    let index =
        (0..NO_PARENT).zip(parents).position(|(i, &parent)| is_late(i, parent)).unwrap_or_default();
    Err(if to_index(parents[index]) < parents.len() {
        SceneError::ParentAfterChild { index }
    } else {
        SceneError::ParentOutOfRange { index }
    })
}

/// Whether the nodes from `first` on, which have these parents, each come after theirs.
#[inline]
fn are_in_order(parents: &[u32], first: u32) -> bool {
    // No early exit, so that the usual case runs in lanes.
    let step = |(late, index), &parent| (late | u32::from(is_late(index, parent)), index + 1);
    simd::vectorized(|| parents.iter().fold((0, first), step).0) == 0
}

#[inline(always)]
fn is_late(index: u32, parent: u32) -> bool {
    // Adding one takes NO_PARENT to zero, which comes before every node.
    parent.wrapping_add(1) > index
}
