//! One leg, measured in the body's coordinates, and the locals that move its foot.

use crate::math::{Vec3, WideVec};
use crate::rig::hierarchy::{Hierarchy, refusal};
use crate::rig::ik::joint_space::JointSpace;
use crate::rig::ik::reach::Reach;
use crate::rig::ik::two_bone::TwoBoneIk;
use crate::rig::{RigError, RigSpace};
use crate::scene::ParentFrame;
use crate::space::{Local, Numbers};

/// The sine of 2°. The side of a slighter bend may be only the error of a packed clip.
const NEARLY_STRAIGHT: f64 = 0.0349;

/// How strongly a nearly straight knee prefers to go forward. At this, it keeps a backward bend from 1.8° on.
const FORWARD_PULL: f64 = 9.0;

#[derive(Clone, Copy)]
pub(super) struct Leg {
    joints: [usize; 3],
    body: Option<usize>,
    pub foot: WideVec,
    pub length: f64,
    /// The knee's hinge, in the space of its local.
    bend_axis: Option<Vec3>,
}

/// From the space of `joint`'s local to the body's coordinates.
pub(super) fn space_in_body<D: RigSpace>(
    hierarchy: &dyn Hierarchy<D>,
    body: Option<usize>,
    joint: usize,
) -> Result<JointSpace, RigError> {
    match body {
        Some(body) => Ok(hierarchy.space_in(body, WideVec::ZERO, joint)?.0),
        None => hierarchy.space_in_world(WideVec::ZERO, joint),
    }
}

impl Leg {
    /// A straight knee bends about `across`. It refuses what bending would, so that a fault in
    /// the rig shows on flat ground too.
    pub fn measure<D: RigSpace>(
        hierarchy: &dyn Hierarchy<D>,
        body: Option<usize>,
        joints: [usize; 3],
        across: WideVec,
    ) -> Result<Self, RigError> {
        let place = |joint| -> Result<_, RigError> {
            let origin = D::widen_transform(&hierarchy.link(joint)?.rotatable()?).translation;
            let space = space_in_body(hierarchy, body, joint)?;
            Ok((space.map().transform_point(origin), space))
        };
        let ((thigh, _), (knee, inner), (foot, _)) =
            (place(joints[0])?, place(joints[1])?, place(joints[2])?);
        for pair in joints.windows(2) {
            hierarchy.space_in(pair[0], WideVec::ZERO, pair[1])?;
        }
        let (upper, lower) = (knee - thigh, foot - knee);
        let length = upper.length() + lower.length();
        RigError::check_finite(length.is_finite())?;

        // Directions cross into the knee's space, and not axes, which a mirror would reverse.
        let inward = |vector| inner.vector_below(vector).map(WideVec::try_normalize);
        let (along, shin) = inward(upper)?.zip(inward(lower)?).ok_or(RigError::ZeroLengthBone)?;
        let mut axis = along.cross(shin);
        let straightness = NEARLY_STRAIGHT - axis.length();
        if straightness > 0.0 {
            let backward = inward(across.cross(upper))?.unwrap_or(WideVec::ZERO);
            axis = axis + along.cross(backward) * (FORWARD_PULL * straightness);
        }
        let bend_axis = axis.direction_across(along).map(|axis| axis.narrow());
        Ok(Self { joints, body, foot, length, bend_axis })
    }

    /// The locals of the three joints that move the foot by `offset`, and do not rotate it.
    pub fn moved<D: RigSpace>(
        &self,
        hierarchy: &dyn Hierarchy<D>,
        offset: WideVec,
    ) -> Result<([D::Transform; 3], Reach), RigError> {
        let (solver, target) = (TwoBoneIk::hinged(self.bend_axis), self.foot + offset);
        let ([thigh, knee], reach) =
            solver.propose(self.joints, self.body, D::narrow_vector(target), hierarchy)?;

        // The thigh's parent does not rotate, so a rotation that is kept there is kept in the world.
        let foot = hierarchy.link(self.joints[2])?;
        let [mut before, mut after] = [ParentFrame::<D>::WORLD, ParentFrame::WORLD];
        let mut joint = self.joints[2];
        while joint != self.joints[0] {
            joint = hierarchy.link(joint)?.parent.ok_or(RigError::NotALimb)?;
            let local = hierarchy.link(joint)?.local;
            let bent = self.joints.into_iter().zip([thigh, knee]).find(|&(at, _)| at == joint);
            before.reach_up(local);
            after.reach_up(bent.map_or(local, |(_, bent)| Local::Transform(bent)));
        }
        let level = before.rotation_of(foot.local).and_then(|kept| after.rotated(foot.local, kept));
        let foot = level.map_err(refusal)?.unwrap_or(foot.rotatable()?);
        RigError::check_finite(foot.is_finite()).map(|()| ([thigh, knee, foot], reach))
    }
}
