//! The links between the base and the goals: where they are, their errors, and their Jacobian.

use super::slot::Slot;
use super::target::Target;
use crate::kinematics::Joint;
use crate::kinematics::orientation::Orientation;
use crate::math::{DAffine3, DVec3};

/// What the solver keeps for one link.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    /// At the trial positions.
    pub pose: DAffine3,
    /// That of its joint's leader.
    pub slot: usize,
    /// Whether it is at or above a goal.
    pub is_needed: bool,
    /// Whether its position moves a link that is needed.
    pub is_active: bool,
}

impl Stage {
    pub const EMPTY: Self =
        Self { pose: DAffine3::IDENTITY, slot: 0, is_needed: false, is_active: false };
}

/// Errors and columns have six numbers for each target: along x, y and z in `unit`s, then about them.
pub(super) struct Linkage<'a> {
    pub joints: &'a [Joint],
    /// A fixed joint from each target's link to the point that counts.
    pub tool: &'a Joint,
    pub stages: &'a mut [Stage],
    pub targets: &'a mut [Target],
    /// The length that weighs as much as a radian.
    pub unit: f64,
}

impl Linkage<'_> {
    /// Moves the links to the trial positions.
    pub fn place(&mut self, slots: &[Slot]) {
        for (link, joint) in self.joints.iter().enumerate() {
            let Stage { is_needed: true, slot, .. } = self.stages[link] else { continue };
            let position = slots.get(slot).map_or(0.0, |slot| joint.led_by(slot.trial));
            self.stages[link].pose = joint.place(self.pose(joint.wiring.parent), position);
        }
    }

    #[inline(always)]
    pub fn pose(&self, link: usize) -> &DAffine3 {
        self.stages.get(link).map_or(&DAffine3::IDENTITY, |stage| &stage.pose)
    }

    #[inline]
    pub fn tip(&self, link: usize) -> DAffine3 {
        let (pose, tool) = (self.pose(link), &self.tool.origin);
        let axes = if self.tool.has_turned_origin {
            pose.matrix3() * tool.matrix()
        } else {
            pose.matrix3()
        };
        DAffine3::from_mat3_translation(axes, pose.transform_point(tool.translation))
    }

    /// The joints that move a link, from it upwards, each with its stage.
    #[inline]
    pub fn above(&self, mut link: usize) -> impl Iterator<Item = (&Joint, &Stage)> {
        core::iter::from_fn(move || {
            let (joint, stage) = (self.joints.get(link)?, &self.stages[link]);
            link = joint.wiring.parent;
            Some((joint, stage))
        })
    }

    pub fn write_error(&self, error: &mut [f64]) {
        for (target, error) in self.targets.iter().zip(error.chunks_exact_mut(6)) {
            let tip = self.tip(target.link);
            let linear = (target.place - tip.translation()) * (target.weights[0] / self.unit);
            error.copy_from_slice(&twist(
                linear,
                target.orientation.error(&tip) * target.weights[1],
            ));
        }
    }

    /// One column for each slot: how the errors fall as it moves by its unit.
    pub fn write_columns(&self, slots: &[Slot], columns: &mut [f64]) {
        let rows = 6 * self.targets.len();
        columns.fill(0.0);
        for (index, target) in self.targets.iter().enumerate() {
            let (tip, per_unit) = (self.tip(target.link), target.weights[0] / self.unit);
            for (joint, stage) in self.above(target.link).filter(|(joint, _)| !joint.is_fixed()) {
                let [linear, mut angular] = joint.velocity(&stage.pose, tip.translation());
                if let Orientation::Axis { own, .. } = target.orientation {
                    let own = tip.transform_vector(own);
                    angular -= own * own.dot(angular);
                }
                let unit = slots[stage.slot].unit;
                let shares =
                    twist(linear * (per_unit * unit), angular * (target.weights[1] * unit));
                let sums = &mut columns[stage.slot * rows + 6 * index..][..6];
                sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
            }
        }
    }
}

#[inline(always)]
fn twist(linear: DVec3, angular: DVec3) -> [f64; 6] {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}
