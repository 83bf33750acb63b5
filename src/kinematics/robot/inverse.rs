//! From goals for links to positions.
#![allow(private_bounds, reason = "the private bound admits the two workspaces alone")]

use super::generic::GenericRobot;
use crate::kinematics::ik::{HasRoom, Problem};
use crate::kinematics::{ChainError, Goal, Joint, Joints, Solution};
use crate::math::DTransform3;

static NO_TOOL: Joint = Joint::fixed(DTransform3::IDENTITY);

/// Inverse kinematics. Each goal comes with the index of its link, and all are met at once.
/// The `workspace` is a `Workspace` or a [`FixedWorkspace`](crate::kinematics::FixedWorkspace).
impl<J: Joints> GenericRobot<J> {
    /// Moves `positions` so that the links meet their goals, within the limits.
    ///
    /// It stays on the branch of the positions given, as [`Chain::solve`](crate::kinematics::Chain::solve) does.
    /// If the goals cannot be met there, it leaves the nearest pose on that branch.
    ///
    /// # Errors
    /// [`ChainError::LengthMismatch`], [`ChainError::NonFinite`], [`ChainError::InvalidGoal`],
    /// [`ChainError::LinkOutOfRange`], [`ChainError::WorkspaceTooSmall`]. Being out of reach is no error.
    #[doc(alias("ik", "inverse_kinematics"))]
    pub fn solve(
        &self,
        goals: &[(usize, Goal)],
        positions: &mut [f64],
        workspace: &mut impl HasRoom,
    ) -> Result<Solution, ChainError> {
        self.problem(goals, positions, workspace)?.solve()
    }

    /// As [`solve`](Self::solve), but on any branch, for a move that is planned and not followed at once.
    /// If the positions given lead nowhere, it starts again from others.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve).
    pub fn search(
        &self,
        goals: &[(usize, Goal)],
        positions: &mut [f64],
        workspace: &mut impl HasRoom,
    ) -> Result<Solution, ChainError> {
        self.problem(goals, positions, workspace)?.search()
    }

    /// One period of a control loop: moves `positions` towards the goals as far as the joints can go in `seconds`.
    ///
    /// The joints keep to their limits and speed limits, so nothing jumps at a singularity or out of reach: the links lag,
    /// and catch up when they can. A joint with no speed limit moves by at most a turn, or the arm's length, a second.
    /// The solver takes at most 48 steps, so the time of a call is bounded.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`ChainError::NegativeTimeStep`].
    #[doc(alias("servo", "differential_ik", "jog"))]
    pub fn step(
        &self,
        goals: &[(usize, Goal)],
        seconds: f64,
        positions: &mut [f64],
        workspace: &mut impl HasRoom,
    ) -> Result<Solution, ChainError> {
        self.problem(goals, positions, workspace)?.step(seconds)
    }

    fn problem<'a>(
        &'a self,
        goals: &'a [(usize, Goal)],
        positions: &'a mut [f64],
        workspace: &'a mut dyn HasRoom,
    ) -> Result<Problem<'a>, ChainError> {
        ChainError::check_length(self.position_count(), positions.len())?;
        goals.iter().try_for_each(|&(link, _)| self.check_link(link))?;
        Problem::new(self.joints(), &NO_TOOL, goals, positions, workspace)
    }
}
