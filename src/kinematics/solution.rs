use crate::math::Angle;

/// How near inverse kinematics came to its goals.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "the goal may be out of reach"]
pub struct Solution {
    pub(super) is_reached: bool,
    pub(super) has_left_branch: bool,
    pub(super) distance: f64,
    pub(super) angle: Angle,
}

impl Solution {
    /// Whether every goal is met within its tolerance.
    pub const fn is_reached(&self) -> bool {
        self.is_reached
    }

    /// Whether [`search`](super::Chain::search) started again from other positions, or passed a
    /// singularity such as a straight elbow. The joints may then be far from the given ones, however
    /// near the goal was. It is false after `solve` and `step`.
    pub const fn has_left_branch(&self) -> bool {
        self.has_left_branch
    }

    /// How far the tool is from the goal's position. Of several goals, the worst counts.
    pub const fn distance(&self) -> f64 {
        self.distance
    }

    /// How far the tool is from the goal's rotation or axis. Of several goals, the worst counts.
    pub const fn angle(&self) -> Angle {
        self.angle
    }
}
