//! The ray of an aim that starts beside its pivot.

use crate::float::in_f64::{max, sqrt};
use crate::math::{Angle, WideVec};

/// The point of the ray from `eye` whose distance from the pivot is nearest to `range`. `None` for
/// a ray from the pivot.
pub(super) fn point_at_range(eye: WideVec, forward: WideVec, range: f64) -> Option<WideVec> {
    let forward = forward.try_normalize().filter(|_| eye.length() > 0.0)?;
    let start = eye.dot(forward);
    let aside = eye - forward * start;
    let square = (range - aside.length()) * (range + aside.length());
    Some(aside + forward * max(sqrt(max(square, 0.0)), start))
}

/// Both vectors are at right angles to the unit `axis`.
pub(super) fn angle_about(axis: WideVec, from: WideVec, to: WideVec) -> Angle {
    Angle::atan2_f64(from.cross(to).dot(axis), from.dot(to))
}

/// The axis and angle that rotate `on_ray` towards `target` with no twist about the unit `forward`.
pub(super) fn swing_with_offset(
    forward: WideVec,
    on_ray: WideVec,
    target: WideVec,
) -> (WideVec, Angle) {
    let target = target * (on_ray.length() / target.length());
    // A rotation moves each point at right angles to its axis.
    let across = (target - on_ray).direction_across(forward).or(target.direction_across(forward));
    let axis = forward.cross(across.unwrap_or(forward.any_orthonormal()));
    let [from, to] = [on_ray, target].map(|vector| vector - axis * vector.dot(axis));
    let angle = angle_about(axis, from, to);
    if angle < Angle::ZERO { (-axis, -angle) } else { (axis, angle) }
}
