//! One joint: what the user says of it, and how it moves its link.

use super::ChainError;
use super::frame::Frame;
use super::unit::unit;
use crate::float::in_f64::{max, min};
use crate::float::quick_sin_cos_f64;
use crate::math::rigid::{Rigid, cross};
use crate::math::{DAffine3, DMat3, DQuat, DTransform3, DVec3};
use crate::simd::lanes_f64::{Lanes, Quad};

/// How a [`Joint`] moves. The names are URDF's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// It does not move, and has no position.
    Fixed,
    /// It turns, within its limits.
    Revolute,
    /// It turns without end.
    Continuous,
    /// It slides.
    Prismatic,
}

/// One joint of a [`Chain`](super::Chain) or a [robot](super::GenericRobot): where it is mounted, how it
/// moves, and how far. As in URDF.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub(super) origin: Rigid,
    axis: DVec3,
    kind: JointKind,
    limits: (f64, f64),
    speed_limit: f64,
    pub(super) rest: Option<f64>,
    mimic: Option<(usize, f64, f64)>,
    flaw: Option<Flaw>,
    motion: Motion,
    pub(super) has_turned_origin: bool,
    pub(super) wiring: Wiring,
}

/// What a constructor found wrong, for `Chain::new` or a robot's `new` to report.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    NonFinite,
    Scaled,
    ZeroRotation,
    ZeroAxis,
}

/// Most joints turn about x, y or z, which changes only the two other axes.
#[derive(Clone, Copy, Debug)]
enum Motion {
    Still,
    Slide,
    TurnX,
    TurnY,
    TurnZ,
    Turn,
}

/// The parent of a joint that is mounted on the base.
pub(super) const BASE: usize = usize::MAX;

/// A joint's place among the others.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wiring {
    pub parent: usize,
    /// The joint whose position it takes: itself, or the last of the leaders that it mimics.
    pub leader: usize,
    /// The leader's index among the positions.
    pub position: usize,
    pub multiplier: f64,
    pub offset: f64,
    pub is_mimicked: bool,
}

impl Joint {
    /// A joint that rotates about `axis`, by a position in radians. `origin` places it in the frame of the
    /// link before, and `axis` is in its own frame, with any length.
    #[doc(alias = "hinge")]
    pub const fn revolute(origin: DTransform3, axis: DVec3) -> Self {
        Self::new(JointKind::Revolute, origin, axis)
    }

    /// A joint that rotates without end, such as a wheel. With limits it becomes a revolute one.
    pub const fn continuous(origin: DTransform3, axis: DVec3) -> Self {
        Self::new(JointKind::Continuous, origin, axis)
    }

    /// A joint that slides along `axis`, by a position that is a length.
    #[doc(alias = "slider")]
    pub const fn prismatic(origin: DTransform3, axis: DVec3) -> Self {
        Self::new(JointKind::Prismatic, origin, axis)
    }

    /// A joint that does not move. Its axis is x, and means nothing.
    pub const fn fixed(origin: DTransform3) -> Self {
        Self::new(JointKind::Fixed, origin, DVec3::X)
    }

    const fn new(kind: JointKind, origin: DTransform3, axis: DVec3) -> Self {
        let DTransform3 { translation, rotation, scale } = origin;
        let (unit_rotation, unit_axis) =
            (unit(rotation.to_array()), unit([axis.x, axis.y, axis.z, 0.0]));
        // The scale may be off by the rounding of an f32 decomposition.
        let stretch = max((scale.x - 1.0).abs(), max((scale.y - 1.0).abs(), (scale.z - 1.0).abs()));
        let flaw = match (unit_rotation, unit_axis) {
            _ if !(origin.is_finite() && axis.is_finite()) => Some(Flaw::NonFinite),
            _ if stretch > 1e-6 => Some(Flaw::Scaled),
            (None, _) => Some(Flaw::ZeroRotation),
            (_, None) => Some(Flaw::ZeroAxis),
            _ => None,
        };
        let rotation =
            if let Some(parts) = unit_rotation { DQuat::from_array(parts) } else { rotation };
        let axis = if let Some([x, y, z, _]) = unit_axis { DVec3::new(x, y, z) } else { axis };
        Self {
            origin: Rigid { rotation, translation },
            axis,
            kind,
            limits: (f64::NEG_INFINITY, f64::INFINITY),
            speed_limit: f64::INFINITY,
            rest: None,
            mimic: None,
            flaw,
            motion: match (kind, axis.x == 0.0, axis.y == 0.0, axis.z == 0.0) {
                (JointKind::Fixed, ..) => Motion::Still,
                (JointKind::Prismatic, ..) => Motion::Slide,
                (_, _, true, true) => Motion::TurnX,
                (_, true, _, true) => Motion::TurnY,
                (_, true, true, _) => Motion::TurnZ,
                _ => Motion::Turn,
            },
            has_turned_origin: rotation.x != 0.0 || rotation.y != 0.0 || rotation.z != 0.0,
            wiring: Wiring {
                parent: BASE,
                leader: 0,
                position: 0,
                multiplier: 1.0,
                offset: 0.0,
                is_mimicked: false,
            },
        }
    }

    /// This joint with limits, which inverse kinematics keeps to. Either may be infinite.
    #[must_use]
    pub const fn with_limits(self, min: f64, max: f64) -> Self {
        let kind = if matches!(self.kind, JointKind::Continuous) {
            JointKind::Revolute
        } else {
            self.kind
        };
        Self { limits: (min, max), kind, ..self }
    }

    /// This joint with a top speed, in radians or lengths a second, which `step` keeps to.
    #[must_use]
    #[doc(alias = "velocity")]
    pub const fn with_speed_limit(self, speed_limit: f64) -> Self {
        Self { speed_limit, ..self }
    }

    /// This joint with a position to stay near, as far as the goals leave it free.
    #[must_use]
    #[doc(alias("nullspace", "posture", "home"))]
    pub const fn with_rest(self, position: f64) -> Self {
        Self { rest: Some(position), ..self }
    }

    /// This joint at `multiplier` times the position of joint number `leader`, plus `offset`. It then has no
    /// position of its own. In a robot, a joint has the number of its link.
    #[must_use]
    pub const fn with_mimic(self, leader: usize, multiplier: f64, offset: f64) -> Self {
        if self.is_fixed() {
            self
        } else {
            Self { mimic: Some((leader, multiplier, offset)), ..self }
        }
    }

    /// How it moves.
    pub const fn kind(&self) -> JointKind {
        self.kind
    }

    /// Where it is mounted on the link before.
    pub const fn origin(&self) -> DTransform3 {
        self.origin.to_transform()
    }

    /// Its axis in its own frame, with unit length.
    pub const fn axis(&self) -> DVec3 {
        self.axis
    }

    /// Its least and its greatest position.
    pub const fn limits(&self) -> (f64, f64) {
        self.limits
    }

    /// Its top speed, which is infinite if it has none.
    pub const fn speed_limit(&self) -> f64 {
        self.speed_limit
    }

    /// The leader, the multiplier and the offset, if it mimics another joint.
    pub const fn mimic(&self) -> Option<(usize, f64, f64)> {
        self.mimic
    }

    /// Checks it as joint number `joint`.
    pub(super) const fn check(&self, joint: usize) -> Result<(), ChainError> {
        let has_room = self.limits.0 <= self.limits.1 && self.clamp(0.0).is_finite();
        Err(match (self.flaw, self.rest) {
            (Some(Flaw::NonFinite), _) => ChainError::NonFinite,
            (Some(Flaw::Scaled), _) => ChainError::Scaled { joint },
            (Some(Flaw::ZeroRotation), _) => ChainError::ZeroRotation { joint },
            (Some(Flaw::ZeroAxis), _) => ChainError::InvalidAxis { joint },
            (_, Some(rest)) if !rest.is_finite() => ChainError::NonFinite,
            _ if has_room && self.speed_limit >= 0.0 => return Ok(()),
            _ => ChainError::InvalidLimits { joint },
        })
    }

    pub(super) const fn is_fixed(&self) -> bool {
        matches!(self.kind, JointKind::Fixed)
    }

    pub(super) const fn slides(&self) -> bool {
        matches!(self.kind, JointKind::Prismatic)
    }

    /// Whether it has a position of its own.
    pub(super) const fn is_independent(&self) -> bool {
        !self.is_fixed() && self.mimic.is_none()
    }

    pub(super) const fn clamp(&self, position: f64) -> f64 {
        min(self.limits.1, max(self.limits.0, position))
    }

    /// The same motion on another mount. It mimics no joint.
    pub(super) fn remounted(&self, origin: Rigid, axis: DVec3) -> Self {
        let (limits, speed_limit, rest) = (self.limits, self.speed_limit, self.rest);
        Self { limits, speed_limit, rest, ..Self::new(self.kind, origin.to_transform(), axis) }
    }

    /// Its own position, when its leader is at `position`.
    #[inline(always)]
    pub(super) fn led_by(&self, position: f64) -> f64 {
        self.wiring.multiplier * position + self.wiring.offset
    }

    #[inline(always)]
    pub(super) fn position_in(&self, positions: &[f64]) -> f64 {
        positions.get(self.wiring.position).map_or(0.0, |&position| self.led_by(position))
    }

    /// Moves `frame` from the link before to its own, given its position and the sine and cosine of that.
    #[inline(always)]
    pub(super) fn advance<L: Lanes>(
        &self,
        frame: &mut Frame<L>,
        position: f64,
        (sin, cos): (f64, f64),
    ) {
        frame.shift(self.origin.translation);
        if self.has_turned_origin {
            frame.turn(&self.origin.matrix());
        }
        match self.motion {
            Motion::Still => {}
            Motion::Slide => frame.shift(self.axis * position),
            Motion::TurnX => frame.turn_in_plane::<1, 2>(sin * self.axis.x, cos),
            Motion::TurnY => frame.turn_in_plane::<2, 0>(sin * self.axis.y, cos),
            Motion::TurnZ => frame.turn_in_plane::<0, 1>(sin * self.axis.z, cos),
            Motion::Turn => {
                let (along, DVec3 { x, y, z }) = (self.axis * (1.0 - cos), self.axis * sin);
                frame.turn(&DMat3::from_cols(
                    along * self.axis.x + DVec3::new(cos, z, -y),
                    along * self.axis.y + DVec3::new(-z, cos, x),
                    along * self.axis.z + DVec3::new(y, -x, cos),
                ));
            }
        }
    }

    /// The same for one joint alone.
    pub(super) fn place(&self, before: &DAffine3, position: f64) -> DAffine3 {
        let mut frame = Frame::<Quad>::of(before);
        self.advance(&mut frame, position, quick_sin_cos_f64(position));
        frame.to_affine()
    }

    /// Its link's pose in the link before.
    pub(super) fn local(&self, position: f64) -> Rigid {
        self.origin.then(match self.motion {
            Motion::Still => Rigid::IDENTITY,
            Motion::Slide => Rigid { translation: self.axis * position, ..Rigid::IDENTITY },
            _ => {
                let (sin, cos) = quick_sin_cos_f64(0.5 * position);
                let rotation = DQuat::from_vec4((self.axis * sin).extend(cos));
                Rigid { rotation, ..Rigid::IDENTITY }
            }
        })
    }

    /// The linear and angular velocity of `point` for a unit speed of its leader, where its link is at `link`.
    #[inline(always)]
    pub(super) fn velocity(&self, link: &DAffine3, point: DVec3) -> [DVec3; 2] {
        let axis = link.transform_vector(self.axis) * self.wiring.multiplier;
        if self.slides() {
            [axis, DVec3::ZERO]
        } else {
            [cross(axis, point - link.translation()), axis]
        }
    }
}

/// It compares what the constructors were told.
impl PartialEq for Joint {
    fn eq(&self, other: &Self) -> bool {
        let told = |joint: &Self| {
            let Self { axis, kind, limits, speed_limit, rest, mimic, flaw, .. } = *joint;
            (joint.origin(), axis, kind, limits, speed_limit, rest, mimic, flaw)
        };
        told(self) == told(other)
    }
}
