//! The public ways to mix.

use super::checks::{prepare, shared_skeleton, worlds_fit};
use super::layer::{Layers, PoseLayer};
use super::mixer::{Mixer, Output, Worlds};
use super::pose::PoseMut;
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};
use crate::solver;

/// Blends any number of clips and poses into `pose`, by weight.
///
/// It takes their weighted mean, then applies those that go [over](PoseLayer::over) it and the
/// [additive](PoseLayer::additive) ones, in their order.
///
/// In the mean each joint's weights are divided by their sum, and the order of the layers changes only the
/// rounding. Two rotations give their slerp. A part of a joint with no weight in the mean starts
/// from what `pose` holds, and keeps its bits if no layer moves it.
///
/// ```
/// use kinetree::Transform2;
/// use kinetree::rig::{self, PoseLayer};
///
/// let [idle, walk, wave] = [0.0, 4.0, 9.0].map(|x| [Transform2::from_xy(x, 0.0); 2]);
/// let layers = [
///     PoseLayer::pose(&idle).with_weight(0.75),
///     PoseLayer::pose(&walk).with_weight(0.25),
///     PoseLayer::pose(&wave).with_mask(&[0.0, 1.0]),
/// ];
/// let mut pose = idle;
/// rig::mix(&layers, &mut pose)?;
/// assert_eq!(pose.map(|joint| joint.translation.x), [1.0, 5.0]);
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// [`RigError::LengthMismatch`], [`RigError::JointOutOfRange`], [`RigError::InvalidWeight`],
/// [`RigError::NestedLayer`], and [`RigError::NonFinite`] for an input or a result.
/// [`RigError::WrongSkeleton`] if two clips are for different skeletons, or one is not for this pose.
#[doc(alias("AnimationMixer", "BlendTree", "AnimationMixerPlayable", "CrossFade"))]
pub fn mix<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    pose: &mut [D::Transform],
) -> Result<(), RigError> {
    let joints = pose.len();
    shared_skeleton(D::by_space::<Layers<'_>>(layers))?;
    let mut output = Output::Pose(D::by_space::<PoseMut<'_>>(pose));
    let mut mixer = Mixer::new(D::by_space::<Layers<'_>>(layers), joints);
    prepare(&mut mixer, output.fallback())?;
    mixer.run(&mut output);
    Ok(())
}

/// Blends clips and poses straight into world transforms: [`mix`] and then [`solver::solve`], but faster.
///
/// It gives the same bits, and the joints stay in SIMD lanes from the keys to the matrices. Use it
/// when nothing, such as IK, needs the pose in between.
///
/// ```
/// use kinetree::rig::{self, PoseLayer};
/// use kinetree::solver::NO_PARENT;
/// use kinetree::{Affine3, Transform3};
///
/// let [short, tall] = [1.0, 2.0].map(|y| [Transform3::from_xyz(0.0, y, 0.0); 2]);
/// let mut worlds = [Affine3::IDENTITY; 2];
/// rig::mix_to_worlds(&[PoseLayer::pose(&short), PoseLayer::pose(&tall)], &[NO_PARENT, 0], &mut worlds)?;
/// assert_eq!(worlds[1].translation().y, 3.0);
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// Those of both. Also [`RigError::InvalidWeight`] if some part of a joint has no weight in the mean.
/// A world that overflows gives [`RigError::NonFinite`], the one error that leaves `worlds` overwritten.
pub fn mix_to_worlds<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    parents: &[u32],
    worlds: &mut [D::Affine],
) -> Result<(), RigError> {
    RigError::check_length(parents.len(), worlds.len())?;
    let mut mixer = Mixer::new(D::by_space::<Layers<'_>>(layers), parents.len());
    prepare(&mut mixer, None)?;
    solver::check_order(parents)?;
    shared_skeleton(D::by_space::<Layers<'_>>(layers))?.check_parents(parents)?;
    write_worlds::<D>(&mixer, parents, worlds)
}

/// [`mix_to_worlds`] for the parents of a skeleton that the clips were checked against, and as many worlds.
pub(in crate::rig) fn mix_to_skeleton<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    parents: &[u32],
    worlds: &mut [D::Affine],
) -> Result<(), RigError> {
    let mut mixer = Mixer::new(D::by_space::<Layers<'_>>(layers), parents.len());
    prepare(&mut mixer, None)?;
    write_worlds::<D>(&mixer, parents, worlds)
}

#[inline(always)]
fn write_worlds<D: RigSpace>(
    mixer: &Mixer<'_>,
    parents: &[u32],
    worlds: &mut [D::Affine],
) -> Result<(), RigError> {
    mixer.run(&mut Output::Worlds(parents, D::by_space::<Worlds<'_>>(worlds)));
    RigError::check_finite(worlds_fit(mixer) || all_finite(worlds))
}
