//! What inverse kinematics is asked for.

use core::any::Any;

use super::ChainError;
use super::orientation::Orientation;
use crate::math::rigid::cross;
use crate::math::{Angle, DAffine3, DMat3, DQuat, DTransform3, DVec3};

/// The target of inverse kinematics: where a chain's tool or a robot's link should be.
///
/// It is in the frame of the chain's base, or of the robot's root.
/// [`Scene::relative`](crate::Scene::relative) brings a target there from any other frame.
///
/// ```
/// use core::f64::consts::FRAC_PI_2;
/// use kinetree::kinematics::{Chain, Goal, Joint};
/// use kinetree::{Angle, DTransform3, DVec3};
///
/// // Two links of length 1 along x, with joints that rotate about z.
/// let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
/// let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
/// let arm = Chain::new(joints, link)?;
///
/// let (cup, mut positions) = (DVec3::new(1.0, 1.0, 0.0), [0.2, 1.0]);
/// assert!(arm.solve(&Goal::position(cup), &mut positions)?.is_reached());
/// assert!((positions[1] - FRAC_PI_2).abs() < 1e-5); // The elbow keeps its side.
///
/// let (taught, mut positions) = (arm.forward(&[0.5, -1.0])?, [0.0, 0.0]);
/// assert!(arm.solve(&Goal::pose(taught), &mut positions)?.is_reached());
/// assert!((positions[0] - 0.5).abs() < 1e-5 && (positions[1] + 1.0).abs() < 1e-5);
///
/// let (drill, mut positions) = (Goal::position_and_axis(cup, DVec3::X, DVec3::Y), [0.0, 0.0]);
/// assert!(arm.solve(&drill, &mut positions)?.is_reached());
/// assert!(arm.forward(&positions)?.x_axis().abs_diff_eq(DVec3::Y, 1e-5));
///
/// let just_too_far = Goal::position(DVec3::new(2.005, 0.0, 0.0));
/// let within_a_centimetre = just_too_far.with_tolerance(0.01, Angle::from_degrees(1.0));
/// assert!(!arm.solve(&just_too_far, &mut [0.0, 0.0])?.is_reached());
/// assert!(arm.solve(&within_a_centimetre, &mut [0.0, 0.0])?.is_reached());
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "target")]
pub struct Goal {
    pub(super) position: Option<DVec3>,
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
    Rotation(DQuat),
    Axes(DMat3),
}

impl Goal {
    /// A position, with any rotation of the tool.
    pub const fn position(position: DVec3) -> Self {
        Self::new(Some(position), GivenOrientation::Any)
    }

    /// A rotation, at any position.
    pub const fn rotation(rotation: DQuat) -> Self {
        Self::new(None, GivenOrientation::Rotation(rotation))
    }

    /// The tool's own `tool_axis` along `direction`, at any position and with any roll, as for a camera.
    pub const fn axis(tool_axis: DVec3, direction: DVec3) -> Self {
        Self::new(None, GivenOrientation::Axis([tool_axis, direction]))
    }

    const fn new(position: Option<DVec3>, orientation: GivenOrientation) -> Self {
        Self {
            position,
            orientation,
            distance: None,
            angle: Angle::from_radians_f64(1e-6),
            steps: 5000,
        }
    }

    /// A position and a rotation, as a transform or an affine. Its scale does not count.
    pub fn pose(pose: impl Into<DAffine3> + 'static) -> Self {
        // As an affine, a quaternion of zeros could not be told from no rotation.
        let transform = (&pose as &dyn Any).downcast_ref::<DTransform3>();
        let zeros = transform.map(|pose| pose.rotation).filter(|turn| turn.to_array() == [0.0; 4]);
        let pose = pose.into();
        let orientation =
            zeros.map_or(GivenOrientation::Axes(pose.matrix3()), GivenOrientation::Rotation);
        Self::new(Some(pose.translation()), orientation)
    }

    /// A position, with the tool's own `tool_axis` along `direction` and any roll about it, as for a drill.
    pub const fn position_and_axis(position: DVec3, tool_axis: DVec3, direction: DVec3) -> Self {
        Self::new(Some(position), GivenOrientation::Axis([tool_axis, direction]))
    }

    /// How near counts as reached. By default it is a millionth of the chain's length, and 1e-6 rad.
    /// The solver gives up accuracy where the tolerance is wide, to gain it where that is tight.
    #[must_use]
    pub const fn with_tolerance(self, distance: f64, angle: Angle) -> Self {
        Self { distance: Some(distance), angle, ..self }
    }

    /// The most steps to take, which bounds the time: 5,000 by default. Tracking a moving goal takes
    /// about five. A [`search`](super::Chain::search) for one that is out of reach takes them all.
    /// Of several goals, the least effort counts.
    #[must_use]
    #[doc(alias = "max_iterations", alias = "timeout")]
    pub const fn with_effort(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// Checks the whole goal.
    pub(super) fn orientation(&self) -> Result<Orientation, ChainError> {
        let distance = self.distance.unwrap_or(0.0);
        ChainError::check_finite(
            self.position.is_none_or(DVec3::is_finite)
                && !distance.is_nan()
                && !self.angle.is_nan(),
        )?;
        let orientation = match self.orientation {
            GivenOrientation::Any => Some(Orientation::Any),
            GivenOrientation::Axis([own, wanted]) => {
                ChainError::check_finite(own.is_finite() && wanted.is_finite())?;
                own.try_normalize()
                    .zip(wanted.try_normalize())
                    .map(|(own, wanted)| Orientation::Axis { own, wanted })
            }
            GivenOrientation::Rotation(rotation) => {
                ChainError::check_finite(rotation.is_finite())?;
                rotation.try_normalize().map(DMat3::from_quat).map(Orientation::Rotation)
            }
            GivenOrientation::Axes(axes) => {
                ChainError::check_finite(axes.is_finite())?;
                rotation_of(&axes).map(Orientation::Rotation)
            }
        };
        orientation
            .filter(|_| distance >= 0.0 && self.angle >= Angle::ZERO)
            .ok_or(ChainError::InvalidGoal)
    }
}

/// `None` if the axes are mirrored or flat.
fn rotation_of(axes: &DMat3) -> Option<DMat3> {
    let [x, y, z] =
        [axes.x_axis.try_normalize()?, axes.y_axis.try_normalize()?, axes.z_axis.try_normalize()?];
    // A decomposition costs as much as several steps, so a rigid pose goes without.
    if cross(x, y).abs_diff_eq(z, 1e-14) && x.dot(y).abs() < 1e-14 {
        return Some(DMat3::from_cols(x, y, z));
    }
    (x.dot(cross(y, z)) > 1e-6).then(|| DMat3::from_quat(DQuat::from_mat3(axes)))
}
