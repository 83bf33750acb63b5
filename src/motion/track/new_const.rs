//! Tracks that the compiler checks. A const fn cannot call a trait, so each type has its own constructor.

use super::{Interpolation, Track, TrackError};
use crate::math::{Angle, Quat, Vec2, Vec3, Vec4};
use crate::motion::animatable::{angle_range_used, range_used};

macro_rules! const_constructor {
    ($($name:ty, |$value:ident| $range_used:expr $(, $numbers:path)?;)+) => {$(
        impl<'a> Track<'a, $name> {
            /// [`new`](Self::new) for constants and statics. The type must be spelled out:
            #[doc = concat!("`Track::<", stringify!($name), ">::new_const`.")]
            pub const fn new_const(
                interpolation: Interpolation,
                times: &'a [f32],
                values: &'a [$name],
            ) -> Result<Self, TrackError> {
                let (mut good, mut used) = (0, 0.0);
                while good < values.len() && $($numbers)?(values[good]).is_finite() {
                    let $value = values[good];
                    let by_value = $range_used;
                    used = if by_value > used { by_value } else { used };
                    good += 1;
                }
                let first_bad = if good < values.len() { Some(good) } else { None };
                Self::checked(interpolation, times, values, first_bad, used)
            }
        }
    )+};
}

const fn components(rotation: Quat) -> Vec4 {
    Vec4::from_array(rotation.to_array())
}

const_constructor! {
    f32, |value| range_used(&[value]);
    Angle, |angle| angle_range_used(angle);
    Vec2, |vector| range_used(&vector.to_array());
    Vec3, |vector| range_used(&vector.to_array());
    Vec4, |vector| range_used(&vector.to_array());
    Quat, |_rotation| 0.0, components;
}
