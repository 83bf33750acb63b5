//! What inverse kinematics is asked for, and how near it came.

use core::any::Any;

use super::ChainError;
use crate::math::rigid::{Rigid, cross};
use crate::math::{Angle, DAffine3, DQuat, DTransform3, DVec3, WideVec};

/// The target of inverse kinematics: where [`Chain::solve`](super::Chain::solve) should put the tool.
///
/// It is in the frame of the chain's base.
/// [`Scene::relative`](crate::Scene::relative) brings a target there from any other frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "target")]
pub struct Goal {
    pub(super) position: DVec3,
    orientation: GivenOrientation,
    /// `None` for a fraction of the chain's length.
    pub(super) distance: Option<f64>,
    pub(super) angle: Angle,
    pub(super) steps: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum GivenOrientation {
    Any,
    Axis([DVec3; 2]),
    Pose(DAffine3),
    ZeroRotation,
}

impl Goal {
    /// A position, with any rotation of the tool.
    ///
    /// ```
    /// # use kinetree::{DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Goal, Joint};
    /// # use core::f64::consts::FRAC_PI_2;
    /// # let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// # let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
    /// # let arm = Chain::new(joints, link)?;
    /// // `arm` has two links of length 1 along x, with joints that rotate about z.
    /// let (cup, mut positions) = (DVec3::new(1.0, 1.0, 0.0), [0.2, 1.0]);
    /// assert!(arm.solve(&Goal::position(cup), &mut positions)?.is_reached());
    /// assert!((positions[1] - FRAC_PI_2).abs() < 1e-5); // The elbow keeps its side.
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    pub const fn position(position: DVec3) -> Self {
        Self {
            position,
            orientation: GivenOrientation::Any,
            distance: None,
            angle: Angle::from_radians_f64(1e-6),
            steps: 5000,
        }
    }

    /// A position and a rotation, as a transform or an affine. Its scale does not count.
    ///
    /// ```
    /// # use kinetree::{DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Goal, Joint};
    /// # let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// # let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
    /// # let arm = Chain::new(joints, link)?;
    /// // `arm` has two links of length 1 along x, with joints that rotate about z.
    /// let (taught, mut positions) = (arm.forward(&[0.5, -1.0])?, [0.0, 0.0]);
    /// assert!(arm.solve(&Goal::pose(taught), &mut positions)?.is_reached());
    /// assert!((positions[0] - 0.5).abs() < 1e-5 && (positions[1] + 1.0).abs() < 1e-5);
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    pub fn pose(pose: impl Into<DAffine3> + 'static) -> Self {
        // As an affine, a quaternion of zeros could not be told from no rotation.
        let transform = (&pose as &dyn Any).downcast_ref::<DTransform3>();
        let is_zero = transform.is_some_and(|pose| pose.rotation.to_array() == [0.0; 4]);
        let pose = pose.into();
        let orientation =
            if is_zero { GivenOrientation::ZeroRotation } else { GivenOrientation::Pose(pose) };
        Self { orientation, ..Self::position(pose.translation()) }
    }

    /// A position, with the tool's own `tool_axis` along `direction` and any roll about it, as for a drill.
    ///
    /// ```
    /// # use kinetree::{DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Goal, Joint};
    /// # let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// # let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
    /// # let arm = Chain::new(joints, link)?;
    /// // `arm` has two links of length 1 along x, with joints that rotate about z.
    /// let drill = Goal::position_and_axis(DVec3::new(1.0, 1.0, 0.0), DVec3::X, DVec3::Y);
    /// let mut positions = [0.0, 0.0];
    /// assert!(arm.solve(&drill, &mut positions)?.is_reached());
    /// assert!(arm.forward(&positions)?.x_axis().abs_diff_eq(DVec3::Y, 1e-5));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    pub const fn position_and_axis(position: DVec3, tool_axis: DVec3, direction: DVec3) -> Self {
        Self {
            orientation: GivenOrientation::Axis([tool_axis, direction]),
            ..Self::position(position)
        }
    }

    /// How near counts as reached. By default it is a millionth of the chain's length, and 1e-6 rad.
    ///
    /// ```
    /// # use kinetree::{Angle, DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Goal, Joint};
    /// # let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// # let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
    /// # let arm = Chain::new(joints, link)?;
    /// // `arm` has two links of length 1 along x, with joints that rotate about z.
    /// let just_too_far = Goal::position(DVec3::new(2.005, 0.0, 0.0));
    /// let within_a_centimetre = just_too_far.with_tolerance(0.01, Angle::from_degrees(1.0));
    /// assert!(!arm.solve(&just_too_far, &mut [0.0, 0.0])?.is_reached());
    /// assert!(arm.solve(&within_a_centimetre, &mut [0.0, 0.0])?.is_reached());
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    #[must_use]
    pub const fn with_tolerance(self, distance: f64, angle: Angle) -> Self {
        Self { distance: Some(distance), angle, ..self }
    }

    /// The most steps to take, which bounds the time: 5,000 by default. Tracking a moving goal takes
    /// about five. A [`search`](super::Chain::search) for one that is out of reach takes them all.
    #[must_use]
    #[doc(alias = "max_iterations", alias = "timeout")]
    pub const fn with_effort(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// Checks the whole goal.
    pub(super) fn orientation(&self) -> Result<Orientation, ChainError> {
        let distance = self.distance.unwrap_or(0.0);
        ChainError::check_finite(
            self.position.is_finite() && !distance.is_nan() && !self.angle.is_nan(),
        )?;
        let orientation = match self.orientation {
            GivenOrientation::Any => Some(Orientation::Any),
            GivenOrientation::ZeroRotation => None,
            GivenOrientation::Axis([own, wanted]) => {
                ChainError::check_finite(own.is_finite() && wanted.is_finite())?;
                own.try_normalize()
                    .zip(wanted.try_normalize())
                    .map(|(own, wanted)| Orientation::Axis { own, wanted })
            }
            GivenOrientation::Pose(pose) => {
                ChainError::check_finite(pose.is_finite())?;
                rotation_of(&pose).map(Orientation::Rotation)
            }
        };
        orientation
            .filter(|_| distance >= 0.0 && self.angle >= Angle::ZERO)
            .ok_or(ChainError::InvalidGoal)
    }
}

/// `None` if the pose is mirrored or flat.
fn rotation_of(pose: &DAffine3) -> Option<DQuat> {
    let [x, y, z] = [
        pose.x_axis().try_normalize()?,
        pose.y_axis().try_normalize()?,
        pose.z_axis().try_normalize()?,
    ];
    let volume = x.dot(cross(y, z));
    // A decomposition costs as much as several steps, so a rigid pose goes without.
    if cross(x, y).abs_diff_eq(z, 1e-14) && x.dot(y).abs() < 1e-14 {
        return Some(DQuat::from_frame(
            [x, y, z].map(|axis| WideVec(axis.to_array().map(Into::into))),
        ));
    }
    (volume > 1e-6).then(|| DQuat::from_affine3(pose))
}

/// How the tool should be rotated, in unit vectors and rotations.
#[derive(Clone, Copy)]
pub(super) enum Orientation {
    Any,
    Axis { own: DVec3, wanted: DVec3 },
    Rotation(DQuat),
}

impl Orientation {
    /// The rotation that is left, as its axis times twice the sine of half its angle.
    #[inline]
    pub fn error(&self, tool: &Rigid) -> DVec3 {
        match *self {
            Self::Any => DVec3::ZERO,
            Self::Axis { own, wanted } => {
                let own = tool.rotate(own);
                let axis = cross(own, wanted)
                    .try_normalize()
                    .unwrap_or_else(|| own.any_orthonormal_vector());
                axis * own.distance(wanted)
            }
            Self::Rotation(wanted) => {
                let turn = wanted * tool.rotation.conjugate();
                turn.xyz() * 2f64.copysign(turn.w)
            }
        }
    }

    pub fn angle_left(&self, tool: &Rigid) -> Angle {
        match *self {
            Self::Any => Angle::ZERO,
            Self::Axis { own, wanted } => tool.rotate(own).angle_between(wanted),
            Self::Rotation(wanted) => {
                let turn = wanted * tool.rotation.conjugate();
                Angle::atan2_f64(turn.xyz().length(), turn.w.abs()) * 2.0
            }
        }
    }
}

/// How near [`Chain::solve`](super::Chain::solve) or [`search`](super::Chain::search) came to its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "the goal may be out of reach"]
pub struct Solution {
    pub(super) is_reached: bool,
    pub(super) has_left_branch: bool,
    pub(super) distance: f64,
    pub(super) angle: Angle,
}

impl Solution {
    /// Whether the tool is within the goal's tolerance.
    pub const fn is_reached(&self) -> bool {
        self.is_reached
    }

    /// Whether [`search`](super::Chain::search) started again from other positions, or passed a
    /// singularity such as a straight elbow. The joints may then be far from the given ones, however
    /// near the goal was. It is false after [`solve`](super::Chain::solve).
    pub const fn has_left_branch(&self) -> bool {
        self.has_left_branch
    }

    /// How far the tool is from the goal's position.
    pub const fn distance(&self) -> f64 {
        self.distance
    }

    /// How far the tool is from the goal's rotation or axis.
    pub const fn angle(&self) -> Angle {
        self.angle
    }
}
