//! The axis about which a knee bends, in the space of its local.

use crate::math::WideVec;
use crate::rig::hierarchy::Pose;
use crate::rig::{RigError, RigSpace};

/// The sine of 2°. The side of a slighter bend may be only the error of a packed clip.
const NEARLY_STRAIGHT: f64 = 0.0349;

/// How strongly a nearly straight knee prefers its usual hinge. At this, it keeps a bend the other way from 1.8° on.
const PULL: f64 = 9.0;

/// That of the bend between two unit vectors, which goes over into `usual` as they come into line.
pub(super) fn of_bend(upper: WideVec, lower: WideVec, usual: WideVec) -> Option<WideVec> {
    let axis = upper.cross(lower);
    let straightness = NEARLY_STRAIGHT - axis.length();
    let axis = if straightness > 0.0 { axis + usual * (PULL * straightness) } else { axis };
    axis.direction_across(upper)
}

/// That of the rest pose, where a straight knee bends about the model's axis `across`. It may be zero.
pub(super) fn at_rest<D: RigSpace>(
    rest: &Pose<'_, D, &[D::Transform]>,
    joints: [usize; 3],
    across: WideVec,
) -> Result<WideVec, RigError> {
    let place = |joint| -> Result<_, RigError> {
        let origin = rest.link(joint)?.local.widen().translation;
        Ok(rest.parent_frame(joint)?.exact.map.transform_point(origin))
    };
    let [thigh, knee, foot] = [place(joints[0])?, place(joints[1])?, place(joints[2])?];
    let inner = rest.parent_frame(joints[1])?.exact;
    let inward = |vector| inner.vector_below(vector).map(WideVec::try_normalize);
    let bones = inward(knee - thigh)?.zip(inward(foot - knee)?);
    let (upper, lower) = bones.ok_or(RigError::ZeroLengthBone)?;
    // A direction crosses into the knee's space, and not an axis, which a mirror would reverse.
    let backward = inward(across.cross(knee - thigh))?.unwrap_or(WideVec::ZERO);
    Ok(of_bend(upper, lower, upper.cross(backward)).unwrap_or(WideVec::ZERO))
}
