//! What is known of a link at one moment.

use super::error::HistoryError;
use crate::math::{DTransform3, DVec3};
use crate::space::NodeId;

/// How fast a frame moves and turns in another. Both vectors are along the axes of that other frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "Twist")]
pub struct Velocity {
    /// Of the frame's origin, in units a second.
    pub linear: DVec3,
    /// The axis of its turning, times the rate in radians a second.
    pub angular: DVec3,
}

impl Velocity {
    pub(super) fn is_finite(&self) -> bool {
        self.linear.is_finite() && self.angular.is_finite()
    }
}

/// A link's local together with its velocity or its parent. A bare [`DTransform3`] converts into one.
///
/// ```
/// use kinetree::motion::{History, HistoryEntry, HistorySample, Velocity};
/// use kinetree::{DTransform3, DVec3};
///
/// // A ball is thrown up at 10 m/s, and is back after two seconds.
/// let mut ball = History::new([HistoryEntry::EMPTY; 2]);
/// for (stamp, speed) in [(0, 10.0), (2_000_000_000, -10.0)] {
///     let velocity = Velocity { linear: DVec3::Z * speed, angular: DVec3::ZERO };
///     ball.insert(stamp, HistorySample::new(DTransform3::IDENTITY).with_velocity(velocity))?;
/// }
/// assert_eq!(ball.sample(1_000_000_000)?.translation.z, 5.0);
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
// In this order, what a plain look-up reads lies next to the stamp.
#[repr(C)]
pub struct HistorySample {
    pub(super) local: DTransform3,
    /// `None` if it names no parent, and `Some(None)` for the world.
    pub(super) parent: Option<Option<NodeId>>,
    // An `Option` would make every entry 8 bytes longer.
    has_velocity: bool,
    velocity: Velocity,
}

impl HistorySample {
    /// A sample with neither a velocity nor a parent.
    pub const fn new(local: DTransform3) -> Self {
        let velocity = Velocity { linear: DVec3::ZERO, angular: DVec3::ZERO };
        Self { local, parent: None, has_velocity: false, velocity }
    }

    /// With the link's velocity in its parent. Between two such samples, the link follows a cubic
    /// curve that has both their velocities.
    #[must_use]
    pub const fn with_velocity(self, velocity: Velocity) -> Self {
        Self { has_velocity: true, velocity, ..self }
    }

    /// With the parent that the local is relative to, or `None` for the world.
    /// [`Histories::record`](crate::motion::Histories::record) otherwise takes it from the scene.
    #[must_use]
    #[doc(alias = "frame_id")]
    pub fn with_parent(self, parent: impl Into<Option<NodeId>>) -> Self {
        Self { parent: Some(parent.into()), ..self }
    }

    #[inline]
    pub(super) fn velocity(&self) -> Option<&Velocity> {
        self.has_velocity.then_some(&self.velocity)
    }

    pub(super) fn is_plain(&self) -> bool {
        self.parent.is_none() && !self.has_velocity
    }

    /// As it is stored, with a unit rotation. Doing this twice changes no bit.
    pub(super) fn checked(self) -> Result<Self, HistoryError> {
        if !self.local.is_finite() || !self.velocity.is_finite() {
            return Err(HistoryError::NonFinite);
        } else if self.local.rotation.to_array() == [0.0; 4] {
            return Err(HistoryError::ZeroRotation);
        }
        Ok(Self { local: self.local.with_rotation(self.local.rotation.unit()), ..self })
    }
}

impl From<DTransform3> for HistorySample {
    fn from(local: DTransform3) -> Self {
        Self::new(local)
    }
}
