//! What `solve` and `search` share: checking a goal, setting up a descent, and judging its result.

use super::descent::{Descent, Slot};
use super::{ChainError, Goal, Joint, Solution};
use crate::float::in_f64::max;
use crate::math::rigid::Rigid;
use crate::math::{DTransform3, DVec3};

/// Runs `method` unless the goal is met already. It is given the positions and the chain's length,
/// leaves its answer in the slots, and says whether it left the branch.
pub(super) fn solve_with(
    joints: &[Joint],
    tool: &DTransform3,
    goal: &Goal,
    positions: &mut [f64],
    slots: &mut [Slot],
    method: impl FnOnce(Descent<'_>, &[f64], f64) -> bool,
) -> Result<Solution, ChainError> {
    let orientation = goal.orientation()?;
    let base = joints.first().map_or(DVec3::ZERO, |joint| joint.origin.translation);
    let offset = goal.position - base;
    let length = length_of(joints, tool, positions, offset.length());
    ChainError::check_finite(offset.is_finite() && length.is_finite())?;
    let (unit, distance) = (0.3 * length, goal.distance.unwrap_or(1e-6 * length));
    let tolerances = [distance / unit, goal.angle.to_radians_f64()].map(|error| error * error);
    // A goal so far off that its distance drowns every step is as good as one in its direction.
    let target = if offset.length() > 100.0 * length {
        base + offset.clamp_length_max(100.0 * length)
    } else {
        goal.position
    };
    let judge = |slots: &[Slot]| {
        let mut frame = Rigid::IDENTITY;
        for (joint, slot) in joints.iter().zip(slots) {
            joint.advance(&mut frame, slot.position);
        }
        let tool = frame.then(Rigid::of(tool));
        let (left, angle) =
            (tool.translation.distance(goal.position), orientation.angle_left(&tool));
        let is_reached = left <= distance && angle <= goal.angle;
        Solution { is_reached, has_left_branch: false, distance: left, angle }
    };

    for ((slot, joint), &position) in slots.iter_mut().zip(joints).zip(&*positions) {
        (slot.position, slot.min, slot.max) = (joint.clamp(position), joint.min, joint.max);
    }
    let mut solution = judge(slots);
    if !solution.is_reached {
        let steps_left = goal.steps;
        let has_left_branch = method(
            Descent {
                joints,
                slots,
                tool,
                target,
                orientation,
                unit,
                tolerances,
                steps_left,
                has_crossed: false,
            },
            positions,
            length,
        );
        solution = Solution { has_left_branch, ..judge(slots) };
    }
    ChainError::check_finite(solution.distance.is_finite() && solution.angle.is_finite())?;
    positions.iter_mut().zip(slots).for_each(|(position, slot)| *position = slot.position);
    Ok(solution)
}

/// About as far as the tool can be from the first joint. It is never zero.
fn length_of(joints: &[Joint], tool: &DTransform3, positions: &[f64], goal_distance: f64) -> f64 {
    let links = joints.iter().skip(1).map(|joint| &joint.origin).chain([tool]);
    // A slide with a huge range counts only as far as it is needed.
    let travels =
        joints.iter().zip(positions).filter(|(joint, _)| joint.slides).map(|(joint, &position)| {
            let needed = max(joint.clamp(goal_distance).abs(), joint.clamp(-goal_distance).abs());
            max(needed, joint.clamp(position).abs())
        });
    let length: f64 = links.map(|link| link.translation.length()).chain(travels).sum();
    [length, goal_distance].into_iter().find(|length| *length > 0.0).unwrap_or(1.0)
}
