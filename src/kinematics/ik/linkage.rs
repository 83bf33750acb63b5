//! The links between the base and the goals: where they are, their errors, and their Jacobian.

use super::slot::Slot;
use super::target::Target;
use crate::kinematics::Joint;
use crate::kinematics::orientation::Orientation;
use crate::kinematics::placing::place_links;
use crate::math::{DAffine3, DVec3};

/// What the solver keeps for one link.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    /// That of its joint's leader.
    pub slot: usize,
    /// Whether it is at or above a goal.
    pub is_needed: bool,
    /// Whether its position moves a link that is needed.
    pub is_active: bool,
}

impl Stage {
    pub const EMPTY: Self = Self { slot: 0, is_needed: false, is_active: false };
}

/// Errors and columns have six numbers for each target: along x, y and z in `unit`s, then about them.
pub(super) struct Linkage<'a> {
    pub joints: &'a [Joint],
    /// A fixed joint from each target's link to the point that counts.
    pub tool: &'a Joint,
    pub stages: &'a mut [Stage],
    /// At the trial positions.
    pub poses: &'a mut [DAffine3],
    pub targets: &'a mut [Target],
    /// The length that weighs as much as a radian.
    pub unit: f64,
}

impl Linkage<'_> {
    /// Moves the links to the trial positions.
    pub fn place(&mut self, slots: &[Slot]) {
        let stages = &*self.stages;
        place_links(
            self.joints,
            #[inline(always)]
            |link, joint| {
                let Stage { is_needed, slot, .. } = stages[link];
                is_needed.then(|| slots.get(slot).map_or(0.0, |slot| joint.led_by(slot.trial)))
            },
            self.poses,
        );
    }

    #[inline(always)]
    pub fn pose(&self, link: usize) -> &DAffine3 {
        self.poses.get(link).unwrap_or(&DAffine3::IDENTITY)
    }

    #[inline(always)]
    pub fn tip(&self, link: usize) -> DAffine3 {
        let (pose, tool) = (self.pose(link), &self.tool.origin);
        let axes = if self.tool.has_turned_origin {
            pose.matrix3() * tool.matrix()
        } else {
            pose.matrix3()
        };
        DAffine3::from_mat3_translation(axes, pose.transform_point(tool.translation))
    }

    /// The joints that move a link, from it upwards, each with its slot and its own link's pose.
    #[inline]
    pub fn above(&self, mut link: usize) -> impl Iterator<Item = (&Joint, usize, &DAffine3)> {
        core::iter::from_fn(move || {
            let item = (self.joints.get(link)?, self.stages[link].slot, &self.poses[link]);
            link = item.0.wiring.parent;
            Some(item)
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
            for (joint, slot, pose) in
                self.above(target.link).filter(|(joint, ..)| !joint.is_fixed())
            {
                let [linear, mut angular] = joint.velocity(pose, tip.translation());
                if let Orientation::Axis { own, .. } = target.orientation {
                    let own = tip.transform_vector(own);
                    angular -= own * own.dot(angular);
                }
                let unit = slots[slot].unit;
                let shares =
                    twist(linear * (per_unit * unit), angular * (target.weights[1] * unit));
                let sums = &mut columns[slot * rows + 6 * index..][..6];
                sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
            }
        }
    }
}

#[inline(always)]
fn twist(linear: DVec3, angular: DVec3) -> [f64; 6] {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}
