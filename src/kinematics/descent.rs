//! Levenberg-Marquardt steps down to the nearest least error, within the joints' limits.

use super::Joint;
use super::goal::Orientation;
use crate::float::in_f64::{max, min, sqrt};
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

impl Slot {
    /// Its column of the Jacobian at the trial positions, where the tool is at `tool`.
    #[inline(always)]
    fn trial_column(
        &self,
        joint: &Joint,
        tool: &Rigid,
        orientation: &Orientation,
        per_unit: f64,
    ) -> Twist {
        if joint.slides {
            return twist(self.axis, DVec3::ZERO);
        }
        let angular = match *orientation {
            Orientation::Any => DVec3::ZERO,
            Orientation::Axis { own, .. } => {
                let own = tool.rotate(own);
                self.axis - own * own.dot(self.axis)
            }
            Orientation::Rotation(_) => self.axis,
        };
        twist(cross(self.axis, (tool.translation - self.place) * per_unit), angular)
    }
}

/// The damping over the squared error, at the start of a descent and at the least.
const DAMPING: [f64; 2] = [0.1, 0.01];

/// The most that a short step turns a joint, in radians, and the most of the error that it aims to remove.
const SHORT_STEP: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stride {
    /// Short, and the tool keeps close to the straight way to the goal.
    Straight,
    /// Short, and far from the goal the joints that help most move most.
    Steep,
    /// The fewest steps, wherever they land.
    Long,
}

/// What becomes of a step across a singularity, to another branch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Crossing {
    Ignored,
    /// It sets [`Descent::has_crossed`].
    Noted,
    /// So is a step that leaves no more [`Descent::freedom`] than `margin`.
    Refused {
        margin: f64,
    },
}

pub(super) struct Descent<'a> {
    pub joints: &'a [Joint],
    pub slots: &'a mut [Slot],
    pub tool: &'a DTransform3,
    pub target: DVec3,
    pub orientation: Orientation,
    /// The length that weighs as much as a radian.
    pub unit: f64,
    /// The squared errors of position and orientation that count as reached.
    pub tolerances: [f64; 2],
    pub steps_left: u32,
    pub has_crossed: bool,
}

impl Descent<'_> {
    /// Descends until it is well within the tolerance, or three steps take less than the fraction
    /// `progress` off the squared error. Returns that error, and whether it is within the tolerance.
    pub fn descend(&mut self, progress: f64, stride: Stride, crossing: Crossing) -> (f64, bool) {
        let mut error = self.start();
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
            if stride == Stride::Straight {
                let part = min(SHORT_STEP / sqrt(cost), 1.0);
                self.propose(error.map(|error| error * part), damping * cost * part * part + 1e-13);
            } else {
                self.propose(error, damping * cost + 1e-13);
            }
            if stride != Stride::Long {
                self.shorten();
            }
            let (tool, tried) = self.measure();
            if dot(&tried, &tried) < cost && self.allows(&tool, crossing) {
                self.accept(&tool);
                (error, history) = (tried, [history[1], history[2], cost]);
                damping = max(0.4 * damping, DAMPING[1]);
            } else {
                damping *= 8.0;
            }
        }
    }

    /// How freely the tool can move with each joint up to `offset` from its position: the determinant of
    /// J Jᵀ, which all but vanishes at a singularity.
    pub fn freedom(&mut self, offset: f64) -> f64 {
        for ((slot, joint), share) in
            self.slots.iter_mut().zip(self.joints).zip([1.0, 0.7, 0.9].into_iter().cycle())
        {
            slot.trial = slot.position + if joint.slides { 0.0 } else { offset * share };
        }
        let (tool, per_unit) = (self.measure().0, 1.0 / self.unit);
        let slots = self.joints.iter().zip(&*self.slots);
        overlap(
            slots.map(|(joint, slot)| {
                [slot.trial_column(joint, &tool, &self.orientation, per_unit); 2]
            }),
        )
    }

    /// The size of the error at the present positions.
    pub fn error(&mut self) -> f64 {
        let error = self.start();
        sqrt(dot(&error, &error))
    }

    /// Measures the present positions, and returns their error.
    fn start(&mut self) -> Twist {
        self.slots.iter_mut().for_each(|slot| slot.trial = slot.position);
        let (tool, error) = self.measure();
        self.accept(&tool);
        error
    }

    /// Whether to take the step to the trial positions, at which the tool was just measured.
    fn allows(&mut self, tool: &Rigid, crossing: Crossing) -> bool {
        if crossing == Crossing::Ignored || (crossing == Crossing::Noted && self.has_crossed) {
            return true;
        }
        // Across a singularity, the same motion of the joints moves the tool the other way.
        let columns = self.joints.iter().zip(&*self.slots).map(|(joint, slot)| {
            [slot.column, slot.trial_column(joint, tool, &self.orientation, 1.0 / self.unit)]
        });
        let overlap = overlap(columns);
        if let Crossing::Refused { margin } = crossing {
            return overlap > margin;
        }
        self.has_crossed = overlap < 0.0;
        true
    }

    /// Draws the trial positions in, so that no joint turns by more than a short step.
    fn shorten(&mut self) {
        let turns = self.joints.iter().zip(&*self.slots).filter(|(joint, _)| !joint.slides);
        let longest = turns.map(|(_, slot)| (slot.trial - slot.position).abs()).fold(0.0, max);
        if longest > SHORT_STEP {
            for (joint, slot) in self.joints.iter().zip(&mut *self.slots) {
                slot.trial = joint
                    .clamp(slot.position + (slot.trial - slot.position) * (SHORT_STEP / longest));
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
        (tool, twist((self.target - tool.translation) / self.unit, self.orientation.error(&tool)))
    }

    /// Moves to the trial positions, at which the tool was just measured.
    fn accept(&mut self, tool: &Rigid) {
        let per_unit = 1.0 / self.unit;
        for (joint, slot) in self.joints.iter().zip(&mut *self.slots) {
            slot.position = slot.trial;
            slot.column = slot.trial_column(joint, tool, &self.orientation, per_unit);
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

/// The determinant of A Bᵀ, from pairs of their columns. A little is added to the diagonal, so that
/// a direction in which the tool never moves counts as a constant factor.
fn overlap(columns: impl Iterator<Item = [Twist; 2]>) -> f64 {
    let mut matrix = [[0.0; 6]; 6];
    (0..6).for_each(|i| matrix[i][i] = 1e-10);
    for [a, b] in columns {
        for (row, factor) in matrix.iter_mut().zip(a) {
            row.iter_mut().zip(b).for_each(|(sum, entry)| *sum += factor * entry);
        }
    }
    let mut determinant = 1.0;
    for i in 0..6 {
        let larger = |best: usize, j: usize| {
            if matrix[j][i].abs() > matrix[best][i].abs() { j } else { best }
        };
        let pivot = (i + 1..6).fold(i, larger);
        matrix.swap(i, pivot);
        let (row, inverse) = (matrix[i], 1.0 / matrix[i][i]);
        if !inverse.is_finite() {
            return 0.0;
        }
        determinant *= if pivot == i { row[i] } else { -row[i] };
        for below in &mut matrix[i + 1..] {
            let factor = below[i] * inverse;
            below.iter_mut().zip(row).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    determinant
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
