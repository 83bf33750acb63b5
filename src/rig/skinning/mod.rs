//! The matrices that skin a mesh.

mod products;

use super::RigError;
use crate::scene::{Scene, Storage};
use crate::simd::{self, StackList};
use crate::space::{NodeId, Numbers, Placement, Space};

/// Writes the skinning matrices, which take a mesh's vertices from the bind pose to the world.
///
/// Entry `k` of `out` is the world of the `k`th joint times `inverse_binds[k]`.
///
/// `joints` are indices into `worlds`; pass `0..n` if the two are in the same order. `out` holds
/// affines, or the homogeneous matrices that a GPU takes. Shear and mirroring survive.
///
/// ```
/// use kinetree::{Affine3, Mat4, Vec3, rig};
///
/// let bind = Affine3::from_translation(Vec3::Y);
/// let worlds = [Affine3::IDENTITY, Affine3::from_translation(Vec3::new(2.0, 1.0, 0.0))];
/// let mut matrices = [Mat4::IDENTITY];
/// rig::palette(&worlds, [1], &[bind.try_inverse().unwrap()], &mut matrices)?;
/// assert_eq!(matrices, [Mat4::from_translation(Vec3::new(2.0, 0.0, 0.0))]);
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// [`RigError::LengthMismatch`], [`RigError::JointOutOfRange`], and [`RigError::NonFinite`] for an
/// inverse bind matrix, a joint's world or their product.
#[doc(alias("skin", "boneMatrices", "skinning_matrices", "joint_matrices"))]
pub fn palette<D: Space<Affine = A>, A: Placement<Space = D>, M: From<A>>(
    worlds: &[A],
    joints: impl IntoIterator<Item = usize, IntoIter: Clone>,
    inverse_binds: &[A],
    out: &mut [M],
) -> Result<(), RigError> {
    let joints = joints.into_iter();
    if products::try_write::<D, M>(worlds, joints.clone(), inverse_binds, out) {
        return Ok(());
    }
    let world = |joint| RigError::check_joint(joint, worlds.len()).map(|()| worlds[joint]);
    check_and_write::<D, M, _>(joints, world, inverse_binds, out)
}

/// Writes the skinning matrices, as [`palette`] does, for joints that are nodes of a scene.
///
/// ```
/// # use kinetree::{FixedScene3, Mat4, Transform3, Vec3, rig};
/// let mut scene = FixedScene3::<1>::new();
/// let bone = scene.insert(None, Transform3::from_xyz(0.0, 1.0, 0.0))?;
/// let inverse_binds = [scene.world(bone)?.try_inverse().unwrap()];
///
/// scene.set_translation(bone, Vec3::new(2.0, 1.0, 0.0))?;
/// let mut matrices = [Mat4::IDENTITY];
/// rig::palette_from_scene(&scene, &[bone], &inverse_binds, &mut matrices)?;
/// assert_eq!(matrices, [Mat4::from_translation(Vec3::new(2.0, 0.0, 0.0))]);
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
///
/// # Errors
/// As [`palette`], and [`SceneError::StaleId`](crate::SceneError::StaleId).
pub fn palette_from_scene<D: Space, S: Storage, M: From<D::Affine>>(
    scene: &Scene<D, S>,
    joints: &[NodeId],
    inverse_binds: &[D::Affine],
    out: &mut [M],
) -> Result<(), RigError> {
    let from_window = scene.read_window(joints, |worlds, start| {
        let joints = joints.iter().map(move |joint| joint.index() - start);
        palette::<D, _, M>(worlds, joints, inverse_binds, out)
    })?;
    from_window.unwrap_or_else(|| from_scattered(scene, joints, inverse_binds, out))
}

/// For live joints of a scene that has edits pending. Not inline, so that only this way takes its stack.
#[inline(never)]
fn from_scattered<D: Space, S: Storage, M: From<D::Affine>>(
    scene: &Scene<D, S>,
    joints: &[NodeId],
    inverse_binds: &[D::Affine],
    out: &mut [M],
) -> Result<(), RigError> {
    let mut reader = scene.reader();
    let mut world = |joint: &NodeId| reader.world_at(joint.slot);
    if simd::IS_VECTOR_TARGET && joints.len() <= products::ROOM {
        let mut worlds = StackList::<_, { products::ROOM }>::new();
        let worlds = worlds.refill(joints.len(), |k| world(&joints[k]));
        return palette::<D, _, M>(worlds, 0..joints.len(), inverse_binds, out);
    }
    check_and_write::<D, M, _>(joints.iter(), |joint| Ok(world(joint)), inverse_binds, out)
}

/// Computes each product twice, which takes no room.
fn check_and_write<D: Space, M: From<D::Affine>, J>(
    joints: impl Iterator<Item = J> + Clone,
    mut world: impl FnMut(J) -> Result<D::Affine, RigError>,
    inverse_binds: &[D::Affine],
    out: &mut [M],
) -> Result<(), RigError> {
    let (mut count, mut is_finite) = (0, true);
    for joint in joints.clone() {
        // A factor that is not finite leaves its mark on the product.
        let world = world(joint)?;
        is_finite &= inverse_binds.get(count).is_none_or(|&bind| (world * bind).is_finite());
        count += 1;
    }
    RigError::check_length(count, inverse_binds.len())?;
    RigError::check_length(count, out.len())?;
    RigError::check_finite(is_finite)?;
    for ((entry, joint), &inverse_bind) in out.iter_mut().zip(joints).zip(inverse_binds) {
        *entry = M::from(world(joint)? * inverse_bind);
    }
    Ok(())
}
