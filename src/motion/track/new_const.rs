//! Tracks that the compiler checks. A const fn cannot call a trait, so each type has its own constructor.

use super::key_time::{duration_f32, duration_f64};
use super::{Interpolation, Track, TrackError};
use crate::math::{Angle, DQuat, DVec2, DVec3, DVec4, Quat, Vec2, Vec3, Vec4};

macro_rules! const_constructor {
    ($time:ident $duration:ident: $($($name:ident)+, |$value:ident| $numbers:expr;)+) => {$($(
        impl<'a> Track<'a, $name, $time> {
            /// [`new`](Self::new) for constants and statics. The type must be spelled out:
            #[doc = concat!("`Track::<", stringify!($name), ", ", stringify!($time), ">::new_const`.")]
            pub const fn new_const(
                interpolation: Interpolation,
                times: &'a [$time],
                values: &'a [$name],
            ) -> Result<Self, TrackError> {
                let (mut left, mut first_bad, mut largest) = (values.len(), None, 0.0);
                while left > 0 {
                    left -= 1;
                    let $value = values[left];
                    let (numbers, mut i) = ($numbers, 0);
                    while i < numbers.len() {
                        largest = crate::float::in_f64::max(numbers[i].abs() as f64, largest);
                        first_bad = if numbers[i].is_finite() { first_bad } else { Some(left) };
                        i += 1;
                    }
                }
                Self::checked(interpolation, times, values, $duration(times), first_bad, largest)
            }
        }
    )+)+};
}

const_constructor! { f32 duration_f32:
    f32, |value| [value];
    Angle, |angle| [angle.to_degrees_f64()];
    Vec2 Vec3 Vec4 Quat, |value| value.to_array();
}

const_constructor! { f64 duration_f64:
    f64, |value| [value];
    DVec2 DVec3 DVec4 DQuat, |value| value.to_array();
}
