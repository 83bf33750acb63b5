//! How far a link is from the rotation or the axis that a goal asks for.

use crate::float::in_f64::{max, sqrt};
use crate::math::rigid::{cross, dot};
use crate::math::{Angle, DAffine3, DMat3, DQuat, DVec3};

/// In unit vectors and rotations.
#[derive(Clone, Copy, Debug)]
pub(super) enum Orientation {
    Any,
    Axis { own: DVec3, wanted: DVec3 },
    Rotation(DMat3),
}

impl Orientation {
    /// The rotation that is left, as its axis times its angle. The Jacobian gives the exact gradient of its square.
    #[inline]
    pub fn error(&self, link: &DAffine3) -> DVec3 {
        let chord = self.chord(link);
        let square = 0.25 * dot(chord, chord);
        if square < 1e-4 {
            return chord * (1.0 + square * (1.0 / 6.0 + square * (3.0 / 40.0)));
        }
        let sine = sqrt(square);
        chord * (Angle::atan2_f64(sine, sqrt(max(1.0 - square, 0.0))).to_radians_f64() / sine)
    }

    /// Its axis times twice the sine of half its angle.
    #[inline]
    fn chord(&self, link: &DAffine3) -> DVec3 {
        match *self {
            Self::Any => DVec3::ZERO,
            Self::Axis { own, wanted } => {
                let own = link.transform_vector(own);
                let axis = cross(own, wanted).try_normalize();
                axis.unwrap_or_else(|| own.any_orthonormal_vector()) * own.distance(wanted)
            }
            Self::Rotation(wanted) => match skew_and_trace(link, &wanted) {
                (skew, trace) if trace > -0.999_999 => skew * (1.0 / sqrt(1.0 + trace)),
                _ => near_half_turn(link, &wanted),
            },
        }
    }

    pub fn angle_left(&self, link: &DAffine3) -> Angle {
        match *self {
            Self::Any => Angle::ZERO,
            Self::Axis { own, wanted } => link.transform_vector(own).angle_between(wanted),
            Self::Rotation(wanted) => {
                let (skew, trace) = skew_and_trace(link, &wanted);
                Angle::atan2_f64(skew.length(), trace - 1.0)
            }
        }
    }
}

/// Of the rotation that is left: its axis times twice the sine, and one more than twice the cosine.
#[inline]
fn skew_and_trace(link: &DAffine3, wanted: &DMat3) -> (DVec3, f64) {
    let [x, y, z] = [link.x_axis(), link.y_axis(), link.z_axis()];
    let skew = cross(x, wanted.x_axis) + cross(y, wanted.y_axis) + cross(z, wanted.z_axis);
    (skew, dot(x, wanted.x_axis) + dot(y, wanted.y_axis) + dot(z, wanted.z_axis))
}

/// Here the sine no longer tells the axis.
#[cold]
fn near_half_turn(link: &DAffine3, wanted: &DMat3) -> DVec3 {
    let turn = *wanted * link.matrix3().transpose();
    let turn = DQuat::from_frame([turn.x_axis, turn.y_axis, turn.z_axis].map(|axis| axis.widen()));
    turn.xyz() * 2f64.copysign(turn.w)
}
