//! Where the links are, and how they move.

use super::generic::GenericRobot;
use crate::kinematics::joints::add_to_column;
use crate::kinematics::placing::place_links;
use crate::kinematics::{ChainError, Joint, Joints};
use crate::math::rigid::Rigid;
use crate::math::{DAffine3, DVec3};

impl<J: Joints> GenericRobot<J> {
    /// Forward kinematics: writes every link's pose at these positions. Limits do not apply.
    ///
    /// # Errors
    /// [`ChainError::LengthMismatch`], [`ChainError::NonFinite`].
    #[doc(alias("fk", "forward_kinematics"))]
    pub fn forward(&self, positions: &[f64], links: &mut [DAffine3]) -> Result<(), ChainError> {
        ChainError::check_length(self.joints().len(), links.len())?;
        self.check_positions(positions, 0.0).map(|()| place_all(self.joints(), positions, links))
    }

    /// Writes the geometric Jacobian of `point`, which is in the frame of `link`. Each position gets a column: for a
    /// unit speed, the point's linear velocity and then the link's angular velocity, in the root's frame.
    /// A mimic's share is in its leader's column.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward), and [`ChainError::LinkOutOfRange`].
    pub fn jacobian(
        &self,
        positions: &[f64],
        link: usize,
        point: DVec3,
        columns: &mut [[f64; 6]],
    ) -> Result<(), ChainError> {
        self.check_link(link)?;
        ChainError::check_length(self.position_count(), columns.len())?;
        self.check_positions(positions, point.x.abs() + point.y.abs() + point.z.abs())?;
        let joints = self.joints();
        let upwards =
            core::iter::successors(joints.get(link), |joint| joints.get(joint.wiring.parent));
        let local = |joint: &Joint| joint.local(joint.position_in(positions));
        // On the way up the point is known in each link's own frame, so only the rotations need undoing.
        let world = upwards.clone().fold(Rigid::IDENTITY, |below, joint| local(joint).then(below));
        let (mut axes, mut point) = (Rigid { translation: DVec3::ZERO, ..world }, point);
        columns.fill([0.0; 6]);
        for joint in upwards {
            if !joint.is_fixed() {
                let velocity =
                    joint.velocity(&DAffine3::IDENTITY, point).map(|part| axes.rotate(part));
                add_to_column(&mut columns[joint.wiring.position], velocity);
            }
            let local = local(joint);
            point = local.rotate(point) + local.translation;
            axes.rotation *= local.rotation.conjugate();
        }
        Ok(())
    }

    /// Refuses positions at which a point within `margin` of a link, or its velocity, might overflow.
    #[inline]
    pub(super) fn check_positions(&self, positions: &[f64], margin: f64) -> Result<(), ChainError> {
        ChainError::check_length(self.position_count(), positions.len())?;
        // Four sums, so that none waits for the one before.
        let (mut sums, fours) = ([0.0; 4], positions.chunks_exact(4));
        fours.remainder().iter().for_each(|position| sums[0] += position.abs());
        fours.for_each(|four| (0..4).for_each(|i| sums[i] += four[i].abs()));
        let (sum, size) = ((sums[0] + sums[1]) + (sums[2] + sums[3]), self.size);
        ChainError::check_finite(
            (16.0 * size.gain * (margin + size.extent + size.gain * sum)).is_finite(),
        )
    }
}

/// Not generic, so that the kernel is compiled once.
fn place_all(joints: &[Joint], positions: &[f64], links: &mut [DAffine3]) {
    place_links(
        joints,
        #[inline(always)]
        |_, joint| Some(joint.position_in(positions)),
        links,
    );
}
