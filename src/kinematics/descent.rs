//! Levenberg-Marquardt steps down to the nearest least error, within the joints' limits.

use super::Joint;
use super::goal::Attitude;
use crate::math::rigid::{Rigid, cross};
use crate::math::{DTransform3, DVec3};

/// A motion of the tool: along x, y and z in units of [`Descent::unit`], then about them.
type Twist = [f64; 6];

/// What the solver keeps for one joint.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub position: f64,
    pub best: f64,
    /// The limits in force.
    pub min: f64,
    pub max: f64,
    trial: f64,
    /// Whether the step in hand has stopped it at a limit.
    is_held: bool,
    /// The joint's origin and axis at its `trial` position.
    place: DVec3,
    axis: DVec3,
    /// Its column of the Jacobian at `position`.
    column: Twist,
}

/// The damping over the squared error, at the start of a descent and at the least.
const DAMPING: [f64; 2] = [0.1, 0.01];

pub(super) struct Descent<'a> {
    pub joints: &'a [Joint],
    pub slots: &'a mut [Slot],
    pub tool: &'a DTransform3,
    pub target: DVec3,
    pub attitude: Attitude,
    /// The length that weighs as much as a radian.
    pub unit: f64,
    /// The squared errors of position and attitude that count as reached.
    pub tolerances: [f64; 2],
    pub steps_left: u32,
}

impl Descent<'_> {
    /// Descends until it is well within the tolerance, or three steps take less than the fraction
    /// `progress` off the squared error. Returns that error, and whether it is within the tolerance.
    pub fn descend(&mut self, progress: f64) -> (f64, bool) {
        self.slots.iter_mut().for_each(|slot| slot.trial = slot.position);
        let (mut tool, mut error) = self.measure();
        self.accept(&tool);
        let (mut damping, mut history) = (DAMPING[0], [f64::INFINITY; 3]);
        loop {
            let cost = dot(&error, &error);
            let is_within = |margin: f64| {
                let squares = [0, 3].map(|i| {
                    error[i] * error[i] + error[i + 1] * error[i + 1] + error[i + 2] * error[i + 2]
                });
                squares[0] <= margin * self.tolerances[0]
                    && squares[1] <= margin * self.tolerances[1]
            };
            let is_advancing = cost < (1.0 - progress) * history[0] && damping < 1e6;
            if is_within(1e-4) || !is_advancing || self.steps_left == 0 {
                return (cost, is_within(1.0));
            }
            self.steps_left -= 1;
            self.propose(error, damping * cost + 1e-13);
            let tried;
            (tool, tried) = self.measure();
            if dot(&tried, &tried) < cost {
                self.accept(&tool);
                (error, history) = (tried, [history[1], history[2], cost]);
                damping = crate::float::double::max(0.4 * damping, DAMPING[1]);
            } else {
                damping *= 8.0;
            }
        }
    }

    /// The tool at the trial positions, and its error.
    fn measure(&mut self) -> (Rigid, Twist) {
        let mut frame = Rigid::IDENTITY;
        for (joint, slot) in self.joints.iter().zip(&mut *self.slots) {
            slot.axis = joint.advance(&mut frame, slot.trial);
            slot.place = frame.translation;
        }
        let tool = frame.then(Rigid::of(self.tool));
        (tool, twist((self.target - tool.translation) / self.unit, self.attitude.error(&tool)))
    }

    /// Moves to the trial positions, at which the tool was just measured.
    fn accept(&mut self, tool: &Rigid) {
        let per_unit = 1.0 / self.unit;
        for (joint, slot) in self.joints.iter().zip(&mut *self.slots) {
            slot.position = slot.trial;
            slot.column = if joint.slides {
                twist(slot.axis, DVec3::ZERO)
            } else {
                let angular = match self.attitude {
                    Attitude::Any => DVec3::ZERO,
                    Attitude::Axis { own, .. } => {
                        let own = tool.turn(own);
                        slot.axis - own * own.dot(slot.axis)
                    }
                    Attitude::Rotation(_) => slot.axis,
                };
                twist(cross(slot.axis, (tool.translation - slot.place) * per_unit), angular)
            };
        }
    }

    /// Sets the trial positions by damped least squares. A joint that would pass a limit stops on it,
    /// and the others make up for that.
    fn propose(&mut self, mut error: Twist, damping: f64) {
        self.slots.iter_mut().for_each(|slot| slot.is_held = false);
        for _ in 0..3 {
            let mut normal = [[0.0; 6]; 6];
            for Slot { column, .. } in self.slots.iter().filter(|slot| !slot.is_held) {
                for (row, &factor) in normal.iter_mut().zip(column) {
                    row.iter_mut().zip(column).for_each(|(sum, entry)| *sum += factor * entry);
                }
            }
            (0..6).for_each(|i| normal[i][i] += damping);
            let (force, mut is_free) = (solve_symmetric(normal, error), true);
            for (joint, slot) in
                self.joints.iter().zip(&mut *self.slots).filter(|(_, slot)| !slot.is_held)
            {
                let unit = if joint.slides { self.unit } else { 1.0 };
                slot.trial = slot.position + dot(&slot.column, &force) * unit;
                if slot.trial < slot.min || slot.trial > slot.max {
                    slot.trial = if slot.trial < slot.min { slot.min } else { slot.max };
                    let step = (slot.trial - slot.position) / unit;
                    error
                        .iter_mut()
                        .zip(slot.column)
                        .for_each(|(error, entry)| *error -= entry * step);
                    (slot.is_held, is_free) = (true, false);
                }
            }
            if is_free {
                return;
            }
        }
    }
}

#[inline]
fn twist(linear: DVec3, angular: DVec3) -> Twist {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

#[inline]
fn dot(a: &Twist, b: &Twist) -> f64 {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]) + (a[4] * b[4] + a[5] * b[5])
}

/// Gaussian elimination on the upper triangle. A positive definite matrix needs no pivoting.
#[inline]
fn solve_symmetric(mut matrix: [Twist; 6], mut values: Twist) -> Twist {
    for i in 0..6 {
        let (row, inverse) = (matrix[i], 1.0 / matrix[i][i]);
        matrix[i][i] = inverse;
        for j in i + 1..6 {
            let factor = row[j] * inverse;
            matrix[j][j..]
                .iter_mut()
                .zip(&row[j..])
                .for_each(|(entry, above)| *entry -= factor * above);
            values[j] -= factor * values[i];
        }
    }
    for i in (0..6).rev() {
        values[i] =
            (i + 1..6).fold(values[i], |rest, j| rest - matrix[i][j] * values[j]) * matrix[i][i];
    }
    values
}
