//! Finding the two rotations that a [`TwoBoneIk`] asks for.

use super::TwoBoneIk;
use super::limb::{Fold, Limb};
use crate::float;
use crate::math::{Quat, Vec3, WideVec};
use crate::rig::hierarchy::Hierarchy;
use crate::rig::ik::Reach;
use crate::rig::ik::maps::ROUNDING;
use crate::rig::ik::target_space::{Target, finite_vector};
use crate::rig::ik::wide_rotation::{WideRotation, any_side};
use crate::rig::{RigError, RigSpace};
use crate::space::Dim3;

impl<D: RigSpace> TwoBoneIk<D> {
    pub(super) fn solve(
        &self,
        joints: [usize; 3],
        frame: Option<usize>,
        target: D::Vector,
        hierarchy: &mut dyn Hierarchy<D>,
    ) -> Result<Reach, RigError> {
        RigError::check_weight(self.weight)?;
        RigError::check_finite(self.softness.is_finite())?;
        if self.softness < 0.0 {
            return Err(RigError::InvalidWeight);
        }
        let limb = Limb::measure(hierarchy, joints, frame)?;
        let goal = self.goal(&limb, target)?;
        let ([shoulder, elbow], reach) = self.locals(&limb, &goal)?;
        hierarchy.set_local(joints[0], shoulder)?;
        hierarchy.set_local(joints[1], elbow)?;
        if self.weight < 1.0 {
            let is_hit = Limb::measure(hierarchy, joints, None)
                .is_ok_and(|posed| verdict(&limb, &goal, posed.present_tip()).is_reached());
            return Ok(if is_hit { Reach::Reached } else { Reach::Partial });
        }
        Ok(reach)
    }

    /// What [`solve`](Self::solve) would write and return, at full weight and with no pole, so that
    /// the limb keeps the plane that it has.
    pub(in crate::rig::ik) fn propose(
        bend_axis: Option<Vec3>,
        joints: [usize; 3],
        frame: Option<usize>,
        target: D::Vector,
        hierarchy: &dyn Hierarchy<D>,
    ) -> Result<([D::Transform; 2], Reach), RigError> {
        let solver = Self { bend_axis, ..Self::from_pole_vector(D::Vector::default()) };
        let limb = Limb::measure(hierarchy, joints, frame)?;
        solver.locals(&limb, &solver.goal(&limb, target)?)
    }

    /// The locals of the shoulder and the elbow, and the reach at full weight.
    fn locals(&self, limb: &Limb<D>, goal: &Goal) -> Result<([D::Transform; 2], Reach), RigError> {
        let distance = goal.target.offset.length();
        let softened = self.softened(distance, limb.length);
        let fold = self.fold(limb, goal, softened.unwrap_or(distance))?;
        let (swing, tip) = swing(limb, goal, fold);
        let shoulder = self.weighted(limb.shoulder, swing.applied_to::<D>(limb.shoulder)?)?;
        let is_held_back = softened.is_some() && tip.length() < limb.length * (1.0 - ROUNDING);
        let reach = match verdict(limb, goal, tip) {
            Reach::TooFar if is_held_back => Reach::Partial,
            reach => reach,
        };
        Ok(([shoulder, self.elbow(limb, fold)?], reach))
    }

    /// The tip's distance for a target in the soft range. It nears `length` exponentially.
    fn softened(&self, distance: f64, length: f64) -> Option<f64> {
        let softness = float::in_f64::min(self.softness.into(), length);
        let excess = distance - (length - softness);
        (softness > 0.0 && excess > 0.0)
            .then(|| length - softness * (1.0 + float::exp_m1_f64(-excess / softness)))
    }

    /// The elbow's local, with the weight applied.
    fn elbow(&self, limb: &Limb<D>, fold: Fold) -> Result<D::Transform, RigError> {
        let has_axis = self.bend_axis.is_some();
        let is_blended = self.weight > 0.0 && self.weight < 1.0;
        let keeps_hinge = is_blended && !has_axis && limb.present_side() == Some(fold.side);
        match keeps_hinge.then(|| limb.part_way_near_shoulder(fold, self.weight.into())).flatten() {
            Some(part) => limb.bent_elbow(part, false),
            None => self.weighted(limb.elbow, limb.bent_elbow(fold, has_axis)?),
        }
    }

    fn weighted(
        &self,
        mut local: D::Transform,
        solved: D::Transform,
    ) -> Result<D::Transform, RigError> {
        if self.weight == 1.0 {
            return Ok(solved);
        }
        if self.weight > 0.0 {
            let [from, to] = [local, solved].map(|local| D::into_3d(local).rotation.unit());
            let rotation = from.slerp(to, self.weight);
            RigError::check_finite(rotation.is_finite())?;
            *D::parts(&mut local).1 = D::from_quat(rotation);
        }
        Ok(local)
    }

    fn goal(&self, limb: &Limb<D>, target: D::Vector) -> Result<Goal, RigError> {
        let target = limb.space.locate::<D>(target)?;
        let offset = target.offset;
        let pole = if self.pole_is_point {
            limb.space.locate::<D>(self.pole)?.offset
        } else {
            limb.space.direction::<D>(self.pole)?
        };
        // A target on the shoulder leaves the tip in the direction that it has.
        let heading = if limb.space.is_noise(offset, 0.0) || limb.is_closed(offset) {
            let tip = limb.present_tip();
            tip.try_normalize().filter(|_| tip.length() > 8.0 * ROUNDING * limb.length)
        } else {
            offset.try_normalize()
        };
        Ok(Goal { target, heading, pole })
    }

    /// Bends the elbow so that the tip is at `distance` from the shoulder. Under uneven
    /// scale the side matters to that, so an elbow with no hinge yet tries every side.
    fn fold(&self, limb: &Limb<D>, goal: &Goal, distance: f64) -> Result<Fold, RigError> {
        if let Some(axis) = self.bend_axis {
            let axis = finite_vector::<Dim3>(axis)?.direction_across(limb.along);
            return Ok(limb.fold(axis.ok_or(RigError::InvalidAxis)?.cross(limb.along), distance));
        }
        let either_way =
            |side: WideVec| limb.or_towards(limb.fold(side, distance), -side, distance);
        let pole_side = || side_for_pole(limb, goal);
        Ok(if let Some(side) = D::IS_PLANAR.then(pole_side).flatten() {
            either_way(side)
        } else if let Some(side) = limb.present_side() {
            limb.keeping_hinge(limb.fold(side, distance))
        } else {
            let fold = either_way(pole_side().unwrap_or_else(|| any_side::<D>(limb.along)));
            if D::IS_PLANAR { fold } else { limb.or_any_hinge(fold, distance) }
        })
    }
}

/// What a limb is asked for, in its outer space.
struct Goal {
    target: Target,
    /// The direction for the tip, unless both it and the target are on the shoulder.
    heading: Option<WideVec>,
    pole: WideVec,
}

impl Goal {
    /// The axis of the bend that puts the elbow towards the pole, with the tip towards `heading`.
    fn normal(&self, heading: WideVec) -> Option<WideVec> {
        Some(self.pole.direction_across(heading)?.cross(heading))
    }
}

/// The side that puts the elbow towards the pole with no twist at the shoulder.
fn side_for_pole<D: RigSpace>(limb: &Limb<D>, goal: &Goal) -> Option<WideVec> {
    let heading = goal.heading?;
    let normal = goal.normal(heading)?;
    if D::IS_PLANAR {
        return limb.side_in_plane(normal);
    }
    let back = Quat::from_rotation_arc(heading.narrow(), unit(limb.outward(limb.along)).narrow());
    limb.side_in_plane(back.rotate_wide(normal))
}

/// The rotation of the shoulder that points the folded limb at its goal, and where the tip then is.
fn swing<D: RigSpace>(limb: &Limb<D>, goal: &Goal, fold: Fold) -> (WideRotation, WideVec) {
    let (tip, side) = (limb.tip(fold), limb.outward(fold.side));
    let normal = unit(limb.outward(limb.along).cross(side));
    // With its tip on its shoulder, a limb faces the way that it would open.
    let facing = unit(if limb.is_closed(tip) { side } else { tip });
    // However near the target is, a tip that can get there goes there.
    let offset = goal.target.offset;
    let can_touch = fold.miss <= offset.length() && !limb.is_closed(offset);
    let heading = offset.try_normalize().filter(|_| can_touch).or(goal.heading);
    let turn = match heading.and_then(|heading| Some([heading, goal.normal(heading)?])) {
        Some(wanted) if !D::IS_PLANAR => WideRotation::between([facing, normal], wanted),
        _ => WideRotation::about(normal, facing, heading.unwrap_or(facing)),
    };
    (turn, heading.unwrap_or(facing) * tip.length())
}

fn verdict<D: RigSpace>(limb: &Limb<D>, goal: &Goal, tip: WideVec) -> Reach {
    if limb.space.is_hit(&goal.target, tip - goal.target.offset, limb.length) {
        Reach::Reached
    } else if goal.target.offset.length() > tip.length() {
        Reach::TooFar
    } else {
        Reach::TooNear
    }
}

fn unit(vector: WideVec) -> WideVec {
    vector * (1.0 / vector.length())
}
