//! A mix read joint by joint, with no pose to hold it.

use core::ops::Range;

use super::checks::prepare;
use super::layer::{Layers, PoseLayer};
use super::mean::Mean;
use super::mixer::{Mixer, Output};
use crate::math::Transform3;
use crate::rig::{RigError, RigSpace};
use crate::simd::{Lanes, Quad};

/// Gives `visit` the mixed local of each of `joints`, in a skeleton of `count`. After an error it has visited none.
pub(in crate::rig) fn for_each_joint<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    count: usize,
    joints: Range<usize>,
    visit: &mut dyn FnMut(usize, Transform3),
) -> Result<(), RigError> {
    let mut mixer = Mixer::new(D::by_space::<Layers<'_>>(layers), count);
    prepare(&mut mixer, None)?;
    mixer.joints = joints.end;
    mixer.run(&mut Output::Each(joints.start, visit));
    Ok(())
}

/// How much of a joint's translation, rotation and scale the mean of `layers` takes when it goes over others.
pub(in crate::rig) fn claims_at<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    joint: usize,
) -> [f32; 3] {
    Mean::of(D::by_space::<Layers<'_>>(layers)).claims::<Quad>(joint).map(|part| part.to_array()[0])
}
