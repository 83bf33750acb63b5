//! One joint of a pose, in the world: the space that the pose's roots are in.

use super::RigError;
use super::hierarchy::{Hierarchy, Link, Pose, refusal};
use crate::scene::moved;
use crate::space::{Numbers, Placement, Space};

/// The world transform of one joint, with the bits that [`solve`](crate::solver::solve) gives it.
/// Only the joint and its ancestors are read, and they may be in any order.
///
/// ```
/// use kinetree::solver::NO_PARENT;
/// use kinetree::{Transform2, Vec2, rig};
///
/// let arm = [Transform2::from_xy(5.0, 0.0), Transform2::from_xy(0.0, 1.0)];
/// assert_eq!(rig::world(&[NO_PARENT, 0], &arm, 1)?.translation(), Vec2::new(5.0, 1.0));
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// [`RigError::LengthMismatch`], [`RigError::JointOutOfRange`], [`RigError::NonFinite`] for a local
/// or a result that is not finite, and [`RigError::Scene`] for a broken parent array.
#[doc(alias("joint_world", "get_bone_global_pose"))]
pub fn world<D: Space<Transform = T>, T: Placement<Space = D>>(
    parents: &[u32],
    pose: &[T],
    joint: usize,
) -> Result<D::Affine, RigError> {
    let parent = Pose::<D, _>::new(parents, pose)?.parent_world(joint)?;
    let world = parent * D::Affine::from(pose[joint]);
    RigError::check_finite(world.is_finite()).map(|()| world)
}

/// The rotation of a joint's [`world`], without its scale, shear and mirrors, by the rules of
/// [`Scene::world_rotation`](crate::Scene::world_rotation).
///
/// # Errors
/// As [`world`].
pub fn world_rotation<D: Space<Transform = T>, T: Placement<Space = D>>(
    parents: &[u32],
    pose: &[T],
    joint: usize,
) -> Result<D::Rotation, RigError> {
    let pose = Pose::<D, _>::new(parents, pose)?;
    pose.parent_frame(joint)?.rotation_of(pose.link(joint)?.local).map_err(refusal)
}

/// Rotates a joint until its [`world_rotation`] is `rotation`. Only the local's rotation changes,
/// and nothing does if the joint has that rotation already.
///
/// ```
/// use kinetree::solver::NO_PARENT;
/// use kinetree::{Angle, Rot2, Transform2, rig};
///
/// let shin = Transform2::from_rotation(Rot2::from_angle(Angle::QUARTER_TURN));
/// let mut leg = [shin, Transform2::from_xy(0.0, -1.0)];
/// rig::set_world_rotation(&[NO_PARENT, 0], &mut leg, 1, Rot2::IDENTITY)?; // A level foot.
/// assert_eq!(leg[1].rotation.to_angle().to_degrees(), -90.0);
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// As [`world`], with [`RigError::Scene`] also for a flattened parent.
pub fn set_world_rotation<D: Space<Transform = T>, T: Placement<Space = D>>(
    parents: &[u32],
    pose: &mut [T],
    joint: usize,
    rotation: D::Rotation,
) -> Result<(), RigError> {
    let mut pose = Pose::<D, _>::new(parents, pose)?;
    let rotated = pose.parent_frame(joint)?.rotated(pose.link(joint)?.local, rotation);
    rotated.map_err(refusal)?.map_or(Ok(()), |local| pose.set_local(joint, local))
}

/// Moves a joint until its [`world`] is at `position`. Only the local's translation changes.
///
/// # Errors
/// As [`set_world_rotation`].
pub fn set_world_translation<D: Space<Transform = T>, T: Placement<Space = D>>(
    parents: &[u32],
    pose: &mut [T],
    joint: usize,
    position: D::Vector,
) -> Result<(), RigError> {
    let mut pose = Pose::<D, _>::new(parents, pose)?;
    let (exact, link) = (pose.exact_parent_world(joint)?, pose.link(joint)?);
    let local = moved(&exact, pose.parent_world(joint)?, link.local, position).map_err(refusal)?;
    local.map_or(Ok(()), |local| pose.set_local(joint, Link { local, ..link }.rotatable()?))
}
