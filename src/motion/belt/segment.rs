//! What a belt is made from.

use core::fmt;

use crate::float;
use crate::math::{Angle, Vec2, WideVec};

/// One line or arc of a [`Belt`](super::Belt).
///
/// It starts where the last one ended, in the same direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeltSegment {
    pub(super) length: f64,
    pub(super) radius: f32,
    pub(super) sweep: Angle,
}

impl BeltSegment {
    /// A straight run.
    pub const fn line(length: f32) -> Self {
        Self { length: length as f64, radius: 0.0, sweep: Angle::ZERO }
    }

    /// A bend of at most a full turn either way; a positive `sweep` bends from x towards y.
    /// A radius of zero makes a sharp corner.
    pub const fn arc(radius: f32, sweep: Angle) -> Self {
        Self { length: radius as f64 * sweep.abs().to_radians_f64(), radius, sweep }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.length >= 0.0
            && (self.length as f32).is_finite()
            && self.radius >= 0.0
            && self.sweep.abs() <= Angle::FULL_TURN
    }

    /// The straight distance between its ends.
    pub(super) fn chord(&self) -> f64 {
        if self.sweep == Angle::ZERO {
            self.length
        } else {
            2.0 * f64::from(self.radius) * f64::from((self.sweep.abs() * 0.5).sin())
        }
    }
}

/// A wheel that a [`Belt`](super::Belt) runs round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pulley {
    centre: Vec2,
    radius: f32,
    winding: f32,
}

impl Pulley {
    /// A wheel round which the belt bends from x towards y.
    pub const fn counterclockwise(centre: Vec2, radius: f32) -> Self {
        Self { centre, radius, winding: 1.0 }
    }

    /// A wheel round which the belt bends from y towards x.
    pub const fn clockwise(centre: Vec2, radius: f32) -> Self {
        Self { centre, radius, winding: -1.0 }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.centre.is_finite() && self.radius.is_finite() && self.radius >= 0.0
    }

    /// The heading and the straight run from this wheel's rim to the next's, if there is one.
    pub(super) fn run_to(&self, next: &Self) -> Option<(Angle, BeltSegment)> {
        let gap @ WideVec([x, y, _]) =
            next.centre.extend(0.0).widen() - self.centre.extend(0.0).widen();
        let sidestep =
            f64::from(next.radius * next.winding) - f64::from(self.radius * self.winding);
        // Wheels that just touch may overlap by a rounding error.
        if gap == WideVec::ZERO || sidestep.abs() > gap.length() * (1.0 + 1e-6) {
            return None;
        }
        let square = gap.dot(gap) - sidestep * sidestep;
        let length = if square > 0.0 { float::sqrt_f64(square) } else { 0.0 };
        Some((
            Angle::atan2_f64(y, x) - Angle::atan2_f64(sidestep, length),
            BeltSegment { length, ..BeltSegment::line(0.0) },
        ))
    }

    /// Where the belt touches the rim when it has this heading.
    pub(super) fn contact(&self, heading: Angle) -> Vec2 {
        self.centre - Vec2::from_angle(heading).perp() * (self.radius * self.winding)
    }

    /// How far, in radians, the rounding of the two centres can rotate the run between them.
    pub(super) fn heading_noise(&self, next: &Self) -> f64 {
        let [here, there] = [self, next].map(|pulley| pulley.centre.extend(0.0).widen());
        f64::from(f32::EPSILON) * (here.length() + there.length()) / (there - here).length()
    }

    /// The arriving `line`, and the wrap of this wheel by a `turn` known to within `noise` radians.
    pub(super) fn wrap(&self, line: BeltSegment, turn: Angle, noise: f64) -> [BeltSegment; 2] {
        let sweep = (turn * self.winding).wrapped_positive();
        // A wheel that the belt only grazes must not round up to a whole loop.
        let shortfall = (Angle::FULL_TURN - sweep).to_radians_f64();
        if shortfall > 2e-5 + noise || shortfall > 0.02 {
            return [line, BeltSegment::arc(self.radius, sweep * self.winding)];
        }
        // The two runs then overlap along the rim, and meet in a corner.
        let length = line.length - f64::from(self.radius) * shortfall;
        [
            BeltSegment { length: if length > 0.0 { length } else { 0.0 }, ..line },
            BeltSegment::arc(0.0, (sweep - Angle::FULL_TURN) * self.winding),
        ]
    }
}

/// Why a belt, or a distance along one, was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BeltError {
    /// The start, the heading or a distance is NaN or infinite, or the belt leaves the range of f32.
    NonFinite,
    /// A segment has a negative or non-finite length or radius, or sweeps more than a full turn.
    InvalidSegment {
        /// The segment at fault.
        index: usize,
    },
    /// A pulley has a negative radius or a non-finite number, or overlaps the next so that no
    /// straight run joins them.
    InvalidPulley {
        /// The pulley at fault.
        index: usize,
    },
    /// The belt's `N` is not twice the number of pulleys.
    PulleyCount,
    /// The last segment ends more than 1e-5 of the length away from the start.
    NotClosed,
    /// The belt has no length.
    ZeroLength,
    /// There are more than 2²⁴ links, which f32 could not tell apart.
    TooManyLinks,
}

impl fmt::Display for BeltError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NonFinite => f.write_str("a position, heading or distance is NaN or infinite"),
            Self::InvalidSegment { index } => write!(
                f,
                "segment {index} needs a finite size of at least zero, and at most a full turn"
            ),
            Self::InvalidPulley { index } => {
                write!(f, "pulley {index} is not a finite circle clear of the next one")
            }
            Self::PulleyCount => f.write_str("a belt needs two segments for each pulley"),
            Self::NotClosed => f.write_str("the belt does not end where it starts"),
            Self::TooManyLinks => f.write_str("a belt takes at most 16,777,216 links"),
            Self::ZeroLength => f.write_str("the belt has no length"),
        }
    }
}

impl core::error::Error for BeltError {}
