//! Slerp between two samples, which are at unit length and usually close together.

use crate::float;
use crate::math::DQuat;

/// Up to this versine of the arc, a rotation of 10°, the series leaves less than 1e-16.
const SHORT_ARC: f64 = 1.0 / 256.0;

/// [`DQuat::slerp`] for unit quaternions and `t` from 0 to 1.
#[inline(always)]
pub(super) fn slerp(start: DQuat, end: DQuat, t: f64) -> DQuat {
    let dot = (start.x * end.x + start.y * end.y) + (start.z * end.z + start.w * end.w);
    let (cosine, side) = if dot < 0.0 { (-dot, -1.0) } else { (dot, 1.0) };
    let versine = 1.0 - cosine;
    let [first, second] = if versine <= SHORT_ARC {
        [sine_ratio(1.0 - t, versine), sine_ratio(t, versine)]
    } else {
        long_arc_weights(cosine, t)
    };
    start * first + end * (second * side)
}

/// sin tθ / sin θ, by its series in 1 - cos θ.
#[inline(always)]
fn sine_ratio(t: f64, versine: f64) -> f64 {
    let ratio = |k: f64| (k * k - t * t) * (versine * (1.0 / (k * (2.0 * k + 1.0))));
    let tail = (1.0 + ratio(3.0)) + ratio(3.0) * ratio(4.0) * (1.0 + ratio(5.0));
    t + t * ratio(1.0) * (1.0 + ratio(2.0) * tail)
}

fn long_arc_weights(cosine: f64, t: f64) -> [f64; 2] {
    let sine = float::sqrt_f64((1.0 - cosine) * (1.0 + cosine));
    let (sin, cos) = float::sin_cos_f64(t * float::acos_f64(cosine));
    let second = sin / sine;
    [cos - cosine * second, second]
}
