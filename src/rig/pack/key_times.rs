//! The times of the keys, which all joints share.

use alloc::vec;
use alloc::vec::Vec;

use super::knots::check_size;
use super::measure::{ErrorMeter, push_worlds};
use crate::math::quat_lanes::Slerp;
use crate::math::{Quat, Transform3, WideAffine};
use crate::rig::packed::keys::TERMS;
use crate::rig::{PackError, RigSpace};
use crate::simd::{Arithmetic, Lanes, Quad};

/// Pieces of a smooth span that are this much shorter than it differ from lines by f32 rounding
/// alone, so shorter ones cannot help.
const FINEST_PIECE: f64 = 1.0 / 16_384.0;

/// Few keys between which straight interpolation stays within `limit`.
pub(super) fn choose_keys<D: RigSpace>(
    meter: &mut ErrorMeter<'_, D>,
    limit: f64,
) -> Result<Vec<f32>, PackError> {
    let (mut from, mut knot) = (meter.knots[0], 1);
    let mut times = vec![from];
    while knot < meter.knots.len() {
        let start = meter.pose_at(from)?;
        let mut fits =
            |meter: &mut ErrorMeter<'_, D>, to| check_span(meter, (from, &start), to, limit);
        from = match fits(meter, meter.knots[knot]) {
            Ok(()) => {
                knot = furthest_knot(meter, knot, &mut fits) + 1;
                meter.knots[knot - 1]
            }
            Err(error) => key_before_knot(meter, from, knot, error, &mut fits)?,
        };
        times.push(from);
        check_size(times.len() as f64, start.len())?;
    }
    Ok(times)
}

/// Doubles the stride until a knot does not fit, and then halves it.
fn furthest_knot<D: RigSpace>(
    meter: &mut ErrorMeter<'_, D>,
    mut good: usize,
    mut fits: impl FnMut(&mut ErrorMeter<'_, D>, f32) -> Result<(), PackError>,
) -> usize {
    let (mut bad, mut stride) = (meter.knots.len(), 1usize);
    while bad - good > 1 {
        let tried = if bad == meter.knots.len() {
            (good + stride).min(bad - 1)
        } else {
            good + (bad - good) / 2
        };
        if fits(meter, meter.knots[tried]).is_ok() {
            good = tried
        } else {
            bad = tried
        }
        stride = stride.saturating_mul(2);
    }
    good
}

/// Shortens a span that is too curved until it fits.
fn key_before_knot<D: RigSpace>(
    meter: &mut ErrorMeter<'_, D>,
    from: f32,
    knot: usize,
    mut error: PackError,
    mut fits: impl FnMut(&mut ErrorMeter<'_, D>, f32) -> Result<(), PackError>,
) -> Result<f32, PackError> {
    let end = f64::from(meter.knots[knot]);
    let shortest = FINEST_PIECE * (end - f64::from(meter.knots[knot - 1]));
    let mut span = end - f64::from(from);
    loop {
        span *= 0.6;
        let to = (f64::from(from) + span) as f32;
        if span < shortest || to <= from || !matches!(error, PackError::ToleranceNotMet { .. }) {
            return Err(error);
        }
        match fits(meter, to) {
            Ok(()) => return Ok(to),
            Err(again) => error = again,
        }
    }
}

fn check_span<D: RigSpace>(
    meter: &mut ErrorMeter<'_, D>,
    (from, start): (f32, &[Transform3]),
    to: f32,
    limit: f64,
) -> Result<(), PackError> {
    let (end, parents) = (meter.pose_at(to)?, meter.parents);
    meter.check(from, to, limit, |time, worlds| {
        let t = match time as f32 {
            rounded if rounded == from => 0.0,
            rounded if rounded == to => 1.0,
            _ => ((time - f64::from(from)) / (f64::from(to) - f64::from(from))) as f32,
        };
        let slerp = Slerp::<Quad, TERMS>::at(Quad::splat(t));
        let lanes = |local: &Transform3| local.rotation.to_array().map(Quad::splat);
        let locals = start.iter().zip(&end).map(|(a, b)| {
            <WideAffine>::from_transform3(&Transform3 {
                translation: a.translation.lerp(b.translation, t),
                rotation: Quat::from_array(
                    slerp.between(lanes(a), lanes(b)).map(|lanes| lanes.to_array()[0]),
                ),
                scale: a.scale.lerp(b.scale, t),
            })
        });
        push_worlds(parents, locals, worlds);
        Ok(())
    })
}
