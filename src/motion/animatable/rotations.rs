//! Rotations, which go the short way.

use core::array::from_fn;
use core::convert::identity;

use super::formulas::{hermite, hermite_slope, padded, with_headroom};
use super::{Animatable, Components, Interpolate, Spline};
use crate::float;
use crate::math::{Angle, DQuat, DRot2, DVec3, Quat, Real, Rot2, Vec3, WideVec, in_f32, in_f64};

/// The fraction of a rotation's `gap` to close. `None` if that is all of it.
/// The least step is over twice what rounding to the width that `W` serves can undo.
fn fraction_to_close<W: Real>(gap: Angle, fraction: f64) -> Option<f64> {
    let least = Angle::from_radians_f64(2.0 * W::ROUNDING).to_degrees_f64() / gap.to_degrees_f64();
    if least >= 1.0 { None } else { Some(float::in_f64::max(least, fraction)) }
}

/// A quaternion of any length. `None` if the keys and their tangents give no direction.
fn quat_spline<W: Real>(keys: [Components; 4], fraction: f64, span: f64) -> Option<[W; 4]> {
    let components: [[f64; 4]; 4] = from_fn(|i| keys.map(|key| key[i]));
    let square = |number: f64| W::from(number) * number;
    let size: W = components.iter().map(|&[a, .., b]| square(a) + square(b)).sum();
    let rotation = |curve: fn([f64; 4], f64, f64) -> f64| {
        let xyzw: [W; 4] =
            components.map(|keys| with_headroom(keys, |keys| curve(keys, fraction, span)));
        // No longer than the rounding of the keys.
        let is_noise = xyzw.iter().map(|&v| v * v).sum::<W>() <= size * W::threshold(1e-13, 1e-30);
        (!is_noise).then_some(xyzw)
    };
    // Where the spline passes through zero, its slope is the rotation on both sides.
    rotation(hermite).or_else(|| rotation(hermite_slope))
}

/// The items that are alike in 2D and 3D. Small steps are worked out in f64, between `$widen` and `$narrow`.
macro_rules! rotation_items {
    ($name:ident, $width:ident, $widen:expr, $narrow:expr) => {
        #[cfg(feature = "serde")]
        type Unpadded = [f64; size_of::<$name>() / size_of::<$width::Float>()];

        #[cfg(feature = "serde")]
        const NAME: &str = stringify!($name);
        const LARGEST: f64 = $width::Float::MAX as f64;
        const NEEDS_EXACT_TIME: bool = $width::Wide::SERVES_F64;

        fn split(self) -> Components {
            padded(&self.to_array())
        }

        fn all_finite(&self) -> bool {
            self.is_finite()
        }

        #[inline]
        fn interpolate(self, end: Self, fraction: f64) -> Self {
            self.slerp(end, fraction as _)
        }

        fn approach(self, end: Self, fraction: f64) -> Self {
            let (from, to) = ($widen(self), $widen(end));
            fraction_to_close::<$width::Wide>(from.angle_between(to), fraction)
                .map_or(end, |t| $narrow(from.slerp(to, t)))
        }
    };
}

macro_rules! rotations {
    ($($width:ident: $rot2:ident($widen2:expr, $narrow2:expr), $quat:ident($widen3:expr, $narrow3:expr), $vector:ident;)+) => {$(
        impl Animatable for $rot2 {
            type Velocity = Angle;
        }

        impl Interpolate for $rot2 {
            rotation_items!($rot2, $width, $widen2, $narrow2);

            const SPLINE: Option<Spline<Self>> = None;

            fn join([cos, sin, ..]: Components) -> Self {
                // What has no direction becomes NaN, so that it is refused.
                Self::try_from_array([cos as _, sin as _]).unwrap_or(Self::from_unit(f64::NAN as _, 0.0))
            }

            fn offset_by(self, offset: Components) -> Self {
                // A product of rotations would be renormalised, and so miss `self` at no offset.
                let axis = Self::from_angle(Angle::join(offset)) * self.x_axis();
                Self::from_unit(axis.x, axis.y)
            }

            fn offset_from(self, offset: Components, anchor: Self) -> Components {
                if self == anchor {
                    return offset;
                }
                $widen2(anchor).angle_to($widen2(self).offset_by(offset)).split()
            }
        }

        impl Animatable for $quat {
            type Velocity = $vector;
        }

        impl Interpolate for $quat {
            rotation_items!($quat, $width, $widen3, $narrow3);

            const SPLINE: Option<Spline<Self>> = Some(|keys, fraction, span| {
                quat_spline(keys.map(Self::split), fraction, span)
                    .map_or_else(|| keys[0].unit(), |[x, y, z, w]| Self::from_wide(WideVec([x, y, z]), w))
            });

            fn join(components: Components) -> Self {
                $narrow3(DQuat::from_array(components))
            }

            fn offset_by(self, offset: Components) -> Self {
                $narrow3(DQuat::from_scaled_axis(DVec3::join(offset)) * $widen3(self.unit()))
            }

            fn offset_from(self, offset: Components, anchor: Self) -> Components {
                if self == anchor {
                    return offset;
                }
                let back = $widen3(anchor).unit().inverse();
                ($widen3(self).offset_by(offset) * back).to_scaled_axis().split()
            }
        }
    )+};
}

rotations! {
    in_f32: Rot2(|r: Rot2| r.as_drot2(), |r: DRot2| r.as_rot2()), Quat(|q: Quat| q.as_dquat(), |q: DQuat| q.as_quat()), Vec3;
    in_f64: DRot2(identity, identity), DQuat(identity, identity), DVec3;
}
