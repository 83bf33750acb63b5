//! Bringing a chain's tip to a goal: in closed form at the ends of its reach, and by damped least
//! squares between them.

use super::ChainIk;
use super::bones::{Bones, Pivot, Shape};
use crate::float::in_f64::{min, sqrt};
use crate::math::{Angle, Quat, WideVec};
use crate::rig::hierarchy::Hierarchy;
use crate::rig::ik::Reach;
use crate::rig::ik::maps::ROUNDING;
use crate::rig::ik::target_space::TargetSpace;
use crate::rig::ik::wide_rotation::{WideRotation, any_side};
use crate::rig::{RigError, RigSpace};

/// A search that stalls or runs out of steps starts again from a curled pose.
const ATTEMPTS: usize = 4;
const STEPS: usize = 64;

/// The range of the damping, for a miss of the chain's whole length.
const LEAST_DAMPING: f64 = 1.0 / 256.0;
const MOST_DAMPING: f64 = 1024.0;

impl<D: RigSpace> ChainIk<D> {
    pub(super) fn solve(
        &self,
        [root, tip]: [usize; 2],
        frame: Option<usize>,
        target: D::Vector,
        hierarchy: &mut dyn Hierarchy<D>,
    ) -> Result<Reach, RigError> {
        RigError::check_weight(self.weight)?;
        let origin = hierarchy.link(root)?.local.widen().translation;
        let space = TargetSpace::find(hierarchy, origin, root, frame)?;
        let target = space.locate::<D>(target)?;
        let mut bones = Bones::new(hierarchy, root, tip)?;
        let mut shape = bones.shape()?;

        let mut miss = Reach::Partial;
        if self.weight > 0.0 {
            // The pose may have changed by now, so a search that overflows only stops.
            let goal = self.goal(&shape, target.offset);
            let found = approach(&mut bones, &mut shape, goal);
            miss = found.ok().filter(|_| self.weight == 1.0).unwrap_or(miss);
        }
        let is_hit = space.is_hit(&target, bones.tip() - target.offset, shape.length);
        Ok(if is_hit { Reach::Reached } else { miss })
    }

    /// Where the weight sends the tip. It goes round the root, as a straight line would fold the chain.
    fn goal(&self, shape: &Shape, target: WideVec) -> WideVec {
        if self.weight == 1.0 {
            return target;
        }
        let (weight, start, range) = (f64::from(self.weight), shape.tip.length(), target.length());
        let end = if shape.is_even && range > shape.length { shape.length } else { range };
        let Some((from, to)) = shape.tip.try_normalize().zip(target.try_normalize()) else {
            return shape.tip * (1.0 - weight)
                + target.try_normalize().unwrap_or(target) * (end * weight);
        };
        let side = to.direction_across(from).unwrap_or_else(|| any_side::<D>(from));
        let angle = Angle::atan2_f64(to.dot(side), to.dot(from)) * self.weight;
        let heading = Quat::from_axis_angle(from.cross(side).narrow(), angle).rotate_wide(from);
        heading * (start + (end - start) * weight)
    }
}

/// Poses the chain and keeps `shape` up to date. The result says why, should the tip miss.
fn approach<D: RigSpace>(
    bones: &mut Bones<'_, D>,
    shape: &mut Shape,
    goal: WideVec,
) -> Result<Reach, RigError> {
    let range = goal.length();
    // The fraction of the length that is left to go.
    let miss = |shape: &Shape| (goal - shape.tip).length() / shape.length;
    if miss(shape) <= 8.0 * ROUNDING {
        return Ok(Reach::Partial);
    }
    if shape.is_even && range >= shape.length {
        return line_up(bones, goal, None).map(|()| Reach::TooFar);
    }
    if shape.is_even && range <= 2.0 * shape.longest.1 - shape.length {
        return line_up(bones, goal, Some(shape.longest.0)).map(|()| Reach::TooNear);
    }
    for attempt in 0..ATTEMPTS {
        // No small rotation changes the length of a chain that is in line.
        let excess = (shape.tip.length() - range) / shape.length;
        let is_stuck = attempt > 0 && shape.is_even && miss(shape) > 1e-4;
        let slack = 1.0 - range / shape.length;
        if attempt % 2 == 1 && shape.is_even && slack < if is_stuck { 0.1 } else { 1e-4 } {
            // Steps uncurl a chain slowly, and every answer this far out is close to straight.
            line_up(bones, goal, None)?;
            *shape = bones.shape()?;
            curl(bones, shape, goal, slack)?;
        } else if is_stuck {
            curl(bones, shape, goal, miss(shape))?;
        } else if shape.is_in_line && (excess > 0.0 || shape.is_even) {
            curl(bones, shape, goal, excess.abs())?;
        }
        descend(bones, shape, goal)?;
        if miss(shape) <= 8.0 * ROUNDING {
            break;
        }
    }
    Ok(Reach::Partial)
}

/// Lays every bone along the line to `goal`: forwards, or else backwards but for bone `only`.
fn line_up<D: RigSpace>(
    bones: &mut Bones<'_, D>,
    goal: WideVec,
    only: Option<usize>,
) -> Result<(), RigError> {
    let visit = |pivot: &Pivot| {
        let (from, to) = if pivot.is_root {
            (pivot.moved_lever.try_normalize()?, goal.try_normalize()?)
        } else if only == Some(pivot.index) || only == Some(pivot.index + 1) {
            (pivot.bone, -pivot.straight)
        } else {
            (pivot.bone, pivot.straight)
        };
        // A joint that is there already is not rounded again.
        ((to - from).length() > 3.0 * ROUNDING).then(|| pivot.swing::<D>(from, to))
    };
    bones.walk(true, visit).map(drop)
}

/// Bends every joint alike towards the goal's side, by what shortens a straight chain by about the
/// fraction `shortening`. The root rotates back, which keeps the tip's direction.
fn curl<D: RigSpace>(
    bones: &mut Bones<'_, D>,
    shape: &mut Shape,
    goal: WideVec,
    shortening: f64,
) -> Result<(), RigError> {
    let heading = shape.tip.try_normalize().unwrap_or(WideVec::AXES[0]);
    let side = goal.direction_across(heading).unwrap_or_else(|| any_side::<D>(heading));
    // An arc of angle a is longer than its chord by the fraction a² / 24.
    let arc = sqrt(24.0 * min(shortening, 0.25));
    let bend = arc / shape.bones as f64;
    bones.walk(true, |pivot| {
        let angle = if pivot.is_root { -0.5 * (arc - bend) } else { bend };
        Some(WideRotation::from_small_vector(pivot.response(side).try_normalize()? * angle))
    })?;
    *shape = bones.shape()?;
    Ok(())
}

/// Levenberg–Marquardt steps, of which only those that come nearer are taken.
fn descend<D: RigSpace>(
    bones: &mut Bones<'_, D>,
    shape: &mut Shape,
    goal: WideVec,
) -> Result<(), RigError> {
    let mut damping = 0.25;
    for _ in 0..STEPS {
        let (gap, length) = (goal - shape.tip, shape.length);
        let miss = gap.length();
        if miss <= 2.0 * ROUNDING * length || damping > MOST_DAMPING {
            break;
        }
        let pull = damped_solve(shape.compliance, damping * miss / length, gap)
            * (1.0 / (length * length));
        let step = |pivot: &Pivot| Some(WideRotation::from_small_vector(pivot.response(pull)));
        let gain = miss - (goal - bones.walk(false, step)?).length();
        if gain > ROUNDING * length {
            bones.walk(true, step)?;
            *shape = bones.shape()?;
            if damping > LEAST_DAMPING {
                damping *= 0.5;
            }
        } else {
            damping *= 8.0;
        }
    }
    Ok(())
}

/// Solves by Cramer's rule, with `damping` times the trace added to the diagonal.
fn damped_solve(columns: [WideVec; 3], damping: f64, right: WideVec) -> WideVec {
    let added = damping * (columns[0].0[0] + columns[1].0[1] + columns[2].0[2]);
    let [x, y, z] = [0, 1, 2].map(|i| columns[i] + WideVec::AXES[i] * added);
    let rows = [y.cross(z), z.cross(x), x.cross(y)];
    WideVec(rows.map(|row| row.dot(right))) * (1.0 / x.dot(rows[0]))
}
