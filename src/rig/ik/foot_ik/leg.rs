//! One leg, measured in the body's coordinates, and the locals that move its foot.

use core::f64::consts::SQRT_2;

use super::hinge;
use crate::float::in_f64;
use crate::math::{Vec3, WideVec};
use crate::rig::hierarchy::{Hierarchy, refusal};
use crate::rig::ik::reach::Reach;
use crate::rig::ik::two_bone::TwoBoneIk;
use crate::rig::{RigError, RigSpace};
use crate::scene::ParentFrame;
use crate::space::{Local, LocalChain, Numbers};

/// A foot stays this fraction of its leg's length below the thigh, and √2 times the leg's shortest reach.
const CLEARANCE: f64 = 0.4;

#[derive(Clone, Copy)]
pub(super) struct Leg {
    joints: [usize; 3],
    body: Option<usize>,
    pub foot: WideVec,
    pub length: f64,
    from_thigh: WideVec,
    clearance: f64,
    /// The knee's hinge, in the space of its local.
    bend_axis: Option<Vec3>,
}

/// From the space of `joint`'s local to the body's coordinates.
pub(super) fn space_in_body<D: RigSpace>(
    hierarchy: &dyn Hierarchy<D>,
    body: Option<usize>,
    joint: usize,
) -> Result<LocalChain, RigError> {
    match body {
        Some(body) => Ok(hierarchy.space_in(body, WideVec::ZERO, joint)?.0),
        None => Ok(hierarchy.space_in_world(WideVec::ZERO, joint)?.0),
    }
}

impl Leg {
    /// A straight knee bends about `usual_hinge`. It refuses what bending would, so that a fault in
    /// the rig shows on flat ground too.
    pub fn measure<D: RigSpace>(
        hierarchy: &dyn Hierarchy<D>,
        body: Option<usize>,
        joints: [usize; 3],
        usual_hinge: WideVec,
    ) -> Result<Self, RigError> {
        let place = |joint| -> Result<_, RigError> {
            let origin = D::widen_transform(&hierarchy.link(joint)?.rotatable()?).translation;
            let space = space_in_body(hierarchy, body, joint)?;
            Ok((space.map.transform_point(origin), space))
        };
        let ((thigh, _), (knee, inner), (foot, _)) =
            (place(joints[0])?, place(joints[1])?, place(joints[2])?);
        for pair in joints.windows(2) {
            hierarchy.space_in(pair[0], WideVec::ZERO, pair[1])?;
        }
        let (upper, lower) = (knee - thigh, foot - knee);
        let length = upper.length() + lower.length();
        RigError::check_finite(length.is_finite())?;

        let inward = |vector| inner.vector_below(vector).map(WideVec::try_normalize);
        let (along, shin) = inward(upper)?.zip(inward(lower)?).ok_or(RigError::ZeroLengthBone)?;
        let bend_axis = hinge::of_bend(along, shin, usual_hinge).map(|axis| axis.narrow());
        let shortest = (upper.length() - lower.length()).abs();
        let clearance = in_f64::max(CLEARANCE * length, SQRT_2 * shortest);
        Ok(Self { joints, body, foot, length, from_thigh: foot - thigh, clearance, bend_axis })
    }

    /// How far the foot can rise before it meets a cone of 45° round the thigh. A foot that passed
    /// close to the thigh would spin the leg round.
    pub fn headroom(&self, up: WideVec) -> f64 {
        let (height, aside) = (self.from_thigh.dot(up), self.from_thigh.cross(up).length());
        in_f64::max(aside - self.clearance - height, 0.0)
    }

    /// The locals of the three joints that move the foot by `offset`, and do not rotate it.
    pub fn moved<D: RigSpace>(
        &self,
        hierarchy: &dyn Hierarchy<D>,
        offset: WideVec,
    ) -> Result<([D::Transform; 3], Reach), RigError> {
        let target = D::narrow_vector(self.foot + offset);
        let ([thigh, knee], reach) =
            TwoBoneIk::propose(self.bend_axis, self.joints, self.body, target, hierarchy)?;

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
