//! The public ways to mix, and the checks that come before anything is written.

use super::layer::{PoseLayer, checked_magnitude};
use super::mixer::{Mixer, Output, Run};
use crate::float;
use crate::rig::{RigError, RigSpace};
use crate::simd;
use crate::solver;

/// Blends any number of clips and poses into `pose`, by weight.
///
/// It takes their weighted mean, then adds the additive layers.
/// Each joint's weights are divided by their sum, and the order of the layers changes only the
/// rounding. Two rotations give their slerp. A joint for which no layer has weight starts from what
/// `pose` holds.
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
/// [`RigError::LengthMismatch`], [`RigError::InvalidWeight`], and [`RigError::NonFinite`] for an input or a result.
#[doc(alias("AnimationMixer", "BlendTree", "AnimationMixerPlayable", "CrossFade"))]
pub fn mix<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    pose: &mut [D::Transform],
) -> Result<(), RigError> {
    let mixer = Mixer::checked(layers, pose.len(), Some(pose))?;
    simd::run(Run { mixer, output: Output::Pose(pose) });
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
/// Those of both. Also [`RigError::InvalidWeight`] if no layer has weight for some joint.
pub fn mix_to_worlds<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    parents: &[u32],
    worlds: &mut [D::Affine],
) -> Result<(), RigError> {
    RigError::check_length(parents.len(), worlds.len())?;
    let mixer = Mixer::checked(layers, parents.len(), None)?;
    solver::check_order(parents)?;
    simd::run(Run { mixer, output: Output::Worlds(parents, worlds) });
    Ok(())
}

impl<'a, D: RigSpace> Mixer<'a, D> {
    #[inline]
    fn checked(
        layers: &'a [PoseLayer<'a, D>],
        joints: usize,
        fallback: Option<&[D::Transform]>,
    ) -> Result<Self, RigError> {
        let mut mixer =
            Self { layers, joints, averaged: ([0; 2], 0), is_covered: false, has_additive: false };
        let mut magnitude = 0.0;
        for (index, layer) in layers.iter().enumerate() {
            magnitude = float::max(magnitude, layer.check(joints)?);
            mixer.has_additive |= layer.reference.is_some();
            if layer.is_averaged() {
                let (first_two, count) = &mut mixer.averaged;
                if let Some(place) = first_two.get_mut(*count) {
                    *place = index;
                }
                *count += 1;
                mixer.is_covered |= layer.mask.is_none();
            }
        }
        if !mixer.is_covered {
            let has_weight = |joint| {
                layers.iter().any(|layer| layer.is_averaged() && layer.weight_of(joint) > 0.0)
            };
            match fallback {
                Some(pose) => {
                    magnitude = float::max(magnitude, checked_magnitude::<D>(pose, joints)?)
                }
                None if (0..joints).all(has_weight) => {}
                None => return Err(RigError::InvalidWeight),
            }
        }
        if mixer.has_additive || magnitude > 1e37 {
            mixer.check_results(magnitude, fallback.unwrap_or_default())?;
        }
        Ok(mixer)
    }

    /// Where a bound on the results does not rule overflow out, makes a dry run.
    fn check_results(self, magnitude: f32, fallback: &[D::Transform]) -> Result<(), RigError> {
        let mut bound = f64::from(magnitude) + 1.0;
        for reference in self.layers.iter().filter_map(|layer| layer.reference) {
            let change = 2.0
                * (f64::from(magnitude)
                    + f64::from(checked_magnitude::<D>(reference, self.joints)?));
            // Taking one from the bits wraps zero, which divides nothing, round to the top.
            let scales = reference.iter().flat_map(|&local| D::into_3d(local).scale.to_array());
            let least = scales.fold(1f32.to_bits(), |least, scale| {
                least.min(scale.abs().to_bits().wrapping_sub(1))
            });
            bound *= (1.0 + change) / f64::from(f32::from_bits(least));
        }
        RigError::check_finite(
            bound < 1e37 || simd::run(Run { mixer: self, output: Output::Nowhere(fallback) }),
        )
    }
}
