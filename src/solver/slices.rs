//! The calls that solve whole slices.

use super::compiled::{self, try_solve_small_tree};
use super::kernels::planar::{self, PlanarLocals};
use crate::math::Affine3;
use crate::space::{LocalSlice, Numbers, Placement, SceneError, Space};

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
    let locals = P::by_kind(locals);
    if let LocalSlice::Transform(locals) = locals {
        if try_solve_small_tree::<D>(parents, locals, worlds) {
            return Ok(());
        }
    }
    compiled::solve(parents, locals, worlds)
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
    compiled::solve_children(parent, P::by_kind(locals), worlds)
}

/// [`solve`] for many poses of one skeleton, such as a crowd.
///
/// It has the same bits, and in 3D it is faster from eight poses on. `locals` and `worlds` hold the
/// first pose's joints, then the next pose's.
///
/// ```
/// use kinetree::solver::{self, NO_PARENT};
/// use kinetree::{Affine3, Transform3};
///
/// let poses = [1.0, 2.0, 3.0].map(|height| [Transform3::from_xyz(0.0, height, 0.0); 2]);
/// let mut worlds = [[Affine3::IDENTITY; 2]; 3];
/// solver::solve_instances(&[NO_PARENT, 0], poses.as_flattened(), worlds.as_flattened_mut())?;
/// assert_eq!(worlds[2][1].translation().y, 6.0);
/// # Ok::<(), kinetree::SceneError>(())
/// ```
///
/// # Errors
/// Those of `solve`. [`SceneError::LengthMismatch`] also if the last pose is incomplete.
#[doc(alias = "crowd", alias = "batch")]
pub fn solve_instances<D: Space, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Result<(), SceneError> {
    let joints = parents.len();
    SceneError::check_length(
        locals.len().checked_next_multiple_of(joints).unwrap_or(0),
        locals.len(),
    )?;
    SceneError::check_length(locals.len(), worlds.len())?;
    compiled::solve_instances(parents, P::by_kind(locals), worlds)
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
