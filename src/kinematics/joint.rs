use core::f64::consts::TAU;

use super::ChainError;
use crate::float;
use crate::float::in_f64::{ceil, floor, max, min, round};
use crate::math::rigid::Rigid;
use crate::math::{DQuat, DTransform3, DVec3};

/// One joint of a [`Chain`](super::Chain): where it is mounted, how it moves, and how far. As in URDF.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    pub(super) origin: DTransform3,
    pub(super) axis: DVec3,
    pub(super) slides: bool,
    pub(super) min: f64,
    pub(super) max: f64,
}

impl Joint {
    /// A joint that rotates about `axis`, by a position in radians. `origin` places it in the frame of the
    /// joint before, and `axis` is in its own frame, with any length.
    #[doc(alias = "hinge", alias = "continuous")]
    pub const fn revolute(origin: DTransform3, axis: DVec3) -> Self {
        Self { origin, axis, slides: false, min: f64::NEG_INFINITY, max: f64::INFINITY }
    }

    /// A joint that slides along `axis`, by a position that is a length.
    #[doc(alias = "slider")]
    pub const fn prismatic(origin: DTransform3, axis: DVec3) -> Self {
        Self { slides: true, ..Self::revolute(origin, axis) }
    }

    /// This joint with limits, which inverse kinematics keeps to. Either may be infinite.
    #[must_use]
    pub const fn with_limits(self, min: f64, max: f64) -> Self {
        Self { min, max, ..self }
    }

    /// Its least and its greatest position.
    pub const fn limits(&self) -> (f64, f64) {
        (self.min, self.max)
    }

    /// Checks it as joint number `joint`, and normalises it.
    pub(super) fn prepare(&mut self, joint: usize) -> Result<(), ChainError> {
        ChainError::check_finite(self.axis.is_finite())?;
        self.origin = rigid(self.origin, joint)?;
        self.axis = self.axis.try_normalize().ok_or(ChainError::InvalidAxis { joint })?;
        let has_room = self.min <= self.max && self.clamp(0.0).is_finite();
        if has_room { Ok(()) } else { Err(ChainError::InvalidLimits { joint }) }
    }

    #[inline]
    pub(super) fn clamp(&self, position: f64) -> f64 {
        min(self.max, max(self.min, position))
    }

    /// Whether it has a whole turn to spare.
    pub(super) fn turns_freely(&self) -> bool {
        !self.slides && self.max - self.min >= TAU
    }

    /// The same angle within the limits that is nearest to `given`.
    pub(super) fn nearest_turn(&self, angle: f64, given: f64) -> f64 {
        let (fewest, most) = (ceil((self.min - angle) / TAU), floor((self.max - angle) / TAU));
        self.clamp(angle + TAU * min(most, max(fewest, round((given - angle) / TAU))))
    }

    /// Moves `frame` from the link before to this joint's, and returns the axis in the base's frame.
    #[inline]
    pub(super) fn advance(&self, frame: &mut Rigid, position: f64) -> DVec3 {
        *frame = frame.then(Rigid::of(&self.origin));
        let axis = frame.rotate(self.axis);
        if self.slides {
            frame.translation += axis * position;
        } else {
            let (sin, cos) = float::sin_cos_f64(0.5 * position);
            frame.rotation *= DQuat::from_vec4((self.axis * sin).extend(cos));
        }
        axis
    }
}

/// An origin with a unit rotation. Its scale may be off by the rounding of an f32 decomposition.
pub(super) fn rigid(origin: DTransform3, joint: usize) -> Result<DTransform3, ChainError> {
    ChainError::check_finite(origin.is_finite())?;
    if !origin.scale.abs_diff_eq(DVec3::ONE, 1e-6) {
        return Err(ChainError::Scaled { joint });
    }
    let rotation = origin.rotation.try_normalize().ok_or(ChainError::ZeroRotation { joint })?;
    Ok(DTransform3 { rotation, scale: DVec3::ONE, ..origin })
}
