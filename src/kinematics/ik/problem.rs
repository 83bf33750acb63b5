//! What every method shares: checking the goals, setting up a descent, and judging its result.

use core::f64::consts::PI;

use super::descent::Descent;
use super::linkage::{Linkage, Stage};
use super::slot::Slot;
use super::target::{Target, weigh_by_tolerance};
use super::workspace::{HasRoom, Room};
use crate::float::in_f64::max;
use crate::kinematics::orientation::Orientation;
use crate::kinematics::{ChainError, Goal, Joint, Solution};
use crate::math::{Angle, DVec3};

pub(in crate::kinematics) struct Problem<'a> {
    pub(super) descent: Descent<'a>,
    /// The positions that move no goal's link.
    pub(super) idle: &'a mut [Slot],
    /// About as far as a goal's link can be from the first joint that moves it. It is never zero.
    pub(super) length: f64,
    goals: &'a [(usize, Goal)],
    positions: &'a mut [f64],
}

impl<'a> Problem<'a> {
    /// `positions` has the right length, and each goal's link is a joint's index or the base.
    pub fn new(
        joints: &'a [Joint],
        tool: &'a Joint,
        goals: &'a [(usize, Goal)],
        positions: &'a mut [f64],
        workspace: &'a mut dyn HasRoom,
    ) -> Result<Self, ChainError> {
        ChainError::check_finite(positions.iter().all(|position| position.is_finite()))?;
        let Room { stages, poses, slots, targets, numbers: [columns, matrix, vectors] } =
            workspace.room(joints.len(), goals.len())?;
        let (stages, targets) = (&mut stages[..joints.len()], &mut targets[..goals.len()]);
        for (target, (link, goal)) in targets.iter_mut().zip(goals) {
            *target = Target { link: *link, orientation: goal.orientation()?, ..Target::EMPTY };
        }
        let active = assign_slots(joints, targets, positions, stages, slots);
        let (slots, idle) = slots[..positions.len()].split_at_mut(active);

        let rows = 6 * goals.len();
        let (errors, vectors) = vectors.split_at_mut(2 * rows);
        let descent = Descent {
            linkage: Linkage {
                joints,
                tool,
                stages,
                poses: &mut poses[..joints.len()],
                targets,
                unit: 1.0,
            },
            slots,
            errors: two(errors, rows),
            columns: two(columns, rows * active),
            matrix: &mut matrix[..rows * rows],
            vectors: two(vectors, rows),
            steps_left: goals.iter().map(|(_, goal)| goal.steps).min().unwrap_or(0),
            has_crossed: false,
            is_out_of_pace: false,
        };
        let mut problem = Self { descent, idle, length: 0.0, goals, positions };
        problem.set_scale().map(|()| problem)
    }

    fn set_scale(&mut self) -> Result<(), ChainError> {
        let Descent { linkage, slots, .. } = &mut self.descent;
        linkage.place(slots);
        let mut furthest = 0.0;
        for (index, (link, goal)) in self.goals.iter().enumerate() {
            let base = first_moving_joint(linkage, *link);
            let distance = goal.position.map_or(0.0, |position| (position - base).length());
            let length = reach(linkage, slots, *link, distance);
            ChainError::check_finite(distance.is_finite() && length.is_finite())?;
            (self.length, furthest) = (max(self.length, length), max(furthest, distance));
            linkage.targets[index].place = base;
        }
        let length =
            [self.length, furthest].into_iter().find(|length| *length > 0.0).unwrap_or(1.0);
        (self.length, linkage.unit) = (length, 0.3 * length);
        for slot in slots.iter_mut().chain(&mut *self.idle).filter(|slot| slot.slides) {
            slot.unit = linkage.unit;
        }
        for (target, (_, goal)) in linkage.targets.iter_mut().zip(self.goals) {
            if let Some(position) = goal.position {
                // A goal so far off that its distance drowns every step is as good as one in its direction.
                let (base, offset) = (target.place, position - target.place);
                let is_far = offset.length() > 100.0 * length;
                target.place =
                    if is_far { base + offset.clamp_length_max(100.0 * length) } else { position };
                target.tolerances[0] = distance_tolerance(goal, length) / linkage.unit;
            }
            let angle = goal.angle.to_radians_f64();
            if angle < PI && !matches!(target.orientation, Orientation::Any) {
                target.tolerances[1] = angle;
            }
        }
        weigh_by_tolerance(linkage.targets);
        Ok(())
    }

    /// Runs `method` unless the goals are met already, and then moves to rest. It says whether it left the branch.
    pub(super) fn run(
        mut self,
        method: fn(&mut Descent<'_>, f64) -> bool,
    ) -> Result<Solution, ChainError> {
        let mut solution = self.judge_placed();
        let mut has_left_branch = false;
        if !solution.is_reached && !self.descent.slots.is_empty() {
            has_left_branch = method(&mut self.descent, self.length);
            solution = self.judge();
        }
        if solution.is_reached && self.descent.has_rest() {
            self.descent.slots.iter_mut().for_each(|slot| slot.bounds = slot.range);
            self.descent.relax();
            solution = self.judge();
        }
        for slot in &mut *self.idle {
            slot.position = slot.clamp(slot.rest.unwrap_or(slot.position));
        }
        self.finish(Solution { has_left_branch, ..solution })
    }

    pub(super) fn judge(&mut self) -> Solution {
        let Descent { linkage, slots, .. } = &mut self.descent;
        slots.iter_mut().for_each(|slot| slot.trial = slot.position);
        linkage.place(slots);
        self.judge_placed()
    }

    fn judge_placed(&self) -> Solution {
        let linkage = &self.descent.linkage;
        let mut worst = Solution {
            is_reached: true,
            has_left_branch: false,
            distance: 0.0,
            angle: Angle::ZERO,
        };
        for (target, (link, goal)) in linkage.targets.iter().zip(self.goals) {
            let tip = linkage.tip(*link);
            let distance =
                goal.position.map_or(0.0, |position| tip.translation().distance(position));
            let angle = target.orientation.angle_left(&tip);
            worst.is_reached &=
                distance <= distance_tolerance(goal, self.length) && angle <= goal.angle;
            // A NaN stays, for `finish` to refuse.
            if distance > worst.distance || distance.is_nan() {
                worst.distance = distance;
            }
            if angle > worst.angle || angle.is_nan() {
                worst.angle = angle;
            }
        }
        worst
    }

    /// Writes the positions.
    pub(super) fn finish(self, solution: Solution) -> Result<Solution, ChainError> {
        let mut slots = self.descent.slots.iter().chain(&*self.idle);
        let is_finite = solution.distance.is_finite() && solution.angle.is_finite();
        ChainError::check_finite(is_finite && slots.clone().all(|slot| slot.position.is_finite()))?;
        slots.by_ref().for_each(|slot| self.positions[slot.index] = slot.position);
        Ok(solution)
    }
}

fn distance_tolerance(goal: &Goal, length: f64) -> f64 {
    goal.distance.unwrap_or(1e-6 * length)
}

fn two(numbers: &mut [f64], length: usize) -> [&mut [f64]; 2] {
    numbers[..2 * length].split_at_mut(length).into()
}

/// Gives each position a slot, within its range. Those that move a goal's link come first, and it returns their number.
fn assign_slots(
    joints: &[Joint],
    targets: &[Target],
    positions: &[f64],
    stages: &mut [Stage],
    slots: &mut [Slot],
) -> usize {
    stages.iter_mut().for_each(|stage| (stage.is_needed, stage.is_active) = (false, false));
    for target in targets {
        let mut link = target.link;
        while let Some(joint) = joints.get(link).filter(|_| !stages[link].is_needed) {
            stages[link].is_needed = true;
            stages[joint.wiring.leader].is_active = !joint.is_fixed();
            link = joint.wiring.parent;
        }
    }
    let active = stages.iter().filter(|stage| stage.is_active).count();
    let mut next = [active, 0];
    for (joint, stage) in
        joints.iter().zip(&mut *stages).filter(|(joint, _)| joint.is_independent())
    {
        let next = &mut next[usize::from(stage.is_active)];
        (stage.slot, slots[*next]) = (*next, Slot::new(joint, positions[joint.wiring.position]));
        *next += 1;
    }
    for (link, joint) in joints.iter().enumerate().filter(|(_, joint)| joint.mimic().is_some()) {
        stages[link].slot = stages[joint.wiring.leader].slot;
        slots[stages[link].slot].narrow_for(joint);
    }
    for slot in &mut slots[..positions.len()] {
        (slot.position, slot.trial, slot.bounds) = (slot.start(), slot.start(), slot.range);
    }
    active
}

/// Its place, which no position changes.
fn first_moving_joint(linkage: &Linkage<'_>, link: usize) -> DVec3 {
    let first = linkage.above(link).filter(|(joint, ..)| !joint.is_fixed()).last();
    first.map_or(DVec3::ZERO, |(joint, ..)| {
        linkage.pose(joint.wiring.parent).transform_point(joint.origin.translation)
    })
}

/// About as far as the link can be from there.
fn reach(linkage: &Linkage<'_>, slots: &[Slot], link: usize, goal_distance: f64) -> f64 {
    let (mut length, mut reach) = (linkage.tool.origin.translation.length(), None);
    for (joint, slot, _) in linkage.above(link) {
        if joint.slides() {
            // A slide with a huge range counts only as far as it is needed.
            let needed = max(joint.clamp(goal_distance).abs(), joint.clamp(-goal_distance).abs());
            length += max(needed, joint.led_by(slots[slot].position).abs());
        }
        if !joint.is_fixed() {
            reach = Some(length);
        }
        length += joint.origin.translation.length();
    }
    reach.unwrap_or(length)
}
