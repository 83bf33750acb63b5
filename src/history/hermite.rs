//! The curve between two samples that carry velocities.

use super::sample::Velocity;
use crate::math::{DQuat, DTransform3, DVec3};

/// The local and the velocity at `t`, from 0 to 1, between samples that are `seconds` apart.
/// `None` if either overflows.
pub(super) fn hermite(
    [start, end]: [&DTransform3; 2],
    [first, second]: [&Velocity; 2],
    seconds: f64,
    t: f64,
) -> Option<(DTransform3, Velocity)> {
    let (rest, chord) = (1.0 - t, end.translation - start.translation);
    let bulge = (first.linear * rest - second.linear * t) * (t * rest * seconds);
    let translation = start.translation + (chord * (t * t * (3.0 - 2.0 * t)) + bulge);
    let linear = chord * (6.0 * t * rest / seconds)
        + first.linear * (rest * (1.0 - 3.0 * t))
        + second.linear * (t * (3.0 * t - 2.0));

    let spins = [first.angular * seconds, second.angular * seconds];
    let (turn, spin) = turn(end.rotation * start.rotation.inverse(), spins, t)?;
    let rotation = (turn * start.rotation).unit();
    let local = DTransform3 { translation, rotation, scale: start.scale.lerp(end.scale, t) };
    let velocity = Velocity { linear, angular: spin / seconds };
    (local.is_finite() && velocity.is_finite()).then_some((local, velocity))
}

/// A rotation that goes from the identity to `whole`, and its rate. `first` and `second` are the
/// rates at the ends, in radians for the whole interval.
///
/// The mean spin is taken out first, so a wheel may make many turns between samples. The rest is a
/// cubic Bézier curve, written as a product of one rotation for each leg of its control polygon.
fn turn(whole: DQuat, [first, second]: [DVec3; 2], t: f64) -> Option<(DQuat, DVec3)> {
    let exp = |vector: DVec3| vector.is_finite().then(|| DQuat::from_scaled_axis(vector));
    let mean = (first + second) * 0.5;
    let remainder = whole * exp(-mean)?;
    let (leaving, arriving) = ((first - mean) / 3.0, (second - remainder * mean) / 3.0);
    let middle = (exp(-arriving)? * remainder * exp(-leaving)?).to_scaled_axis();

    let rest = 1.0 - t;
    let (mut rotation, mut rate) = (exp(mean * t)?, mean);
    for (leg, weight, slope) in [
        (leaving, 1.0 - rest * rest * rest, 3.0 * rest * rest),
        (middle, t * t * (3.0 - 2.0 * t), 6.0 * t * rest),
        (arriving, t * t * t, 3.0 * t * t),
    ] {
        let step = exp(leg * weight)?;
        (rotation, rate) = (step * rotation, step * rate + leg * slope);
    }
    Some((rotation, rate))
}
