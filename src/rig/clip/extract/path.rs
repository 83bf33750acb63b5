//! Telling a joint's travel from its sway.
//!
//! Sway must stay in the pose. In the body it would no longer cancel once a fade changes the clip's
//! weight in mid-stride, and the character would wander.

use alloc::vec;
use alloc::vec::Vec;

use crate::float::{self, in_f64::max, in_f64::min};
use crate::math::{Angle, DVec3, WideAffine};
use crate::rig::clip::source::Source;
use crate::rig::info::{Route, RouteKey};
use crate::rig::{RigError, RigSpace, world_rotation};
use crate::solver::NO_PARENT;
use crate::space::to_index;

/// A turn that comes back is sway up to this many degrees.
const SWAY_DEGREES: f64 = 45.0;
/// A step aside that comes back is sway up to this part of the joint's height, or of the lap's length.
const SWAY_OF_HEIGHT: f64 = 0.25;
const SWAY_OF_LENGTH: f64 = 0.05;
/// A lap that turns by more degrees follows a curve, and not a line.
const STRAIGHT_DEGREES: f64 = 5.0;
/// What f32 keys leave uncertain in a length, as a part of it, and in a turn.
pub(super) const ROUNDING: f64 = 1e-6;
const ROUNDING_DEGREES: f64 = 2e-4;
/// A loop that misses its start by less, in degrees or as a part of the joint's height, is meant to close.
const GAP_DEGREES: f64 = 0.05;
const GAP_OF_HEIGHT: f64 = 1e-3;

pub(super) struct Path {
    /// From a root down to the joint.
    pub chain: Vec<usize>,
    /// The times at which the chain was looked at.
    pub knots: Vec<f32>,
    /// The furthest that the joint gets from the model's origin.
    pub size: f64,
    /// Empty if the clip goes nowhere.
    pub keys: Vec<(f32, RouteKey)>,
    /// Those keys as a [`Route`].
    pub route: Vec<u8>,
}

impl Path {
    pub fn of<D: RigSpace>(
        source: &Source<'_, D>,
        parents: &[u32],
        joint: usize,
        up: DVec3,
        climbs: bool,
    ) -> Result<Self, RigError> {
        let parent =
            |&joint: &usize| Some(parents[joint]).filter(|&p| p != NO_PARENT).map(to_index);
        let mut chain: Vec<usize> = core::iter::successors(Some(joint), parent).collect();
        chain.reverse();
        let knots = source.knots(&chain, &[])?;
        let (places, headings) = observe(source, &chain, &knots, up)?;
        let (pivot, size) = (places[0], places.iter().map(|place| place.length()).fold(0.0, max));
        RigError::check_finite(places.iter().all(|place| place.as_vec3().is_finite()))?;

        let mut turns = unwound(&knots, &headings);
        let lap_turn = whole_if_near(turns[turns.len() - 1]);
        remove_sway(&mut turns, lap_turn, SWAY_DEGREES);

        let mut heights: Vec<f64> = places.iter().map(|&place| (place - pivot).dot(up)).collect();
        let mut ground: Vec<DVec3> = places
            .iter()
            .zip(&heights)
            .map(|(&place, &height)| place - pivot - up * height)
            .collect();
        let noise = max(ROUNDING * size, GAP_OF_HEIGHT * pivot.dot(up).abs());
        let unless_noise = |length: f64| if length.abs() > noise { length } else { 0.0 };
        let (lap, rise) = (ground[ground.len() - 1], heights[heights.len() - 1]);
        let sway = max(SWAY_OF_HEIGHT * pivot.dot(up).abs(), SWAY_OF_LENGTH * lap.length());
        let sway = max(sway, ROUNDING * size);
        if lap_turn.abs() < STRAIGHT_DEGREES {
            straighten(&mut ground, unless_noise(lap.length()), sway);
        }
        remove_sway(&mut heights, unless_noise(rise), sway);

        let key = |i: usize| {
            let offset = if climbs { ground[i] + up * heights[i] } else { ground[i] };
            (knots[i], RouteKey { offset, degrees: turns[i] })
        };
        let mut keys = simplified(&(0..knots.len()).map(key).collect::<Vec<_>>(), size);
        if keys.iter().all(|(_, key)| key.offset == DVec3::ZERO && key.degrees == 0.0) {
            keys.clear();
        }
        Ok(Self { chain, knots, size, route: Route::write(up, pivot, &keys), keys })
    }

    pub fn turns(&self) -> bool {
        self.keys.iter().any(|(_, key)| key.degrees != 0.0)
    }
}

/// At each knot, the joint's place in the model, and its turn about `up` since the first, in degrees.
/// There is no telling the turn of a joint that is upside down, as in a roll.
fn observe<D: RigSpace>(
    source: &Source<'_, D>,
    chain: &[usize],
    knots: &[f32],
    up: DVec3,
) -> Result<(Vec<DVec3>, Vec<Option<f64>>), RigError> {
    let parents: Vec<u32> = (0..chain.len() as u32).map(|link| link.wrapping_sub(1)).collect();
    let (mut places, mut headings) = (Vec::new(), Vec::new());
    let (mut locals, mut first) = (vec![D::Transform::default(); chain.len()], None);
    for &time in knots {
        let mut world = WideAffine::IDENTITY;
        for (local, &joint) in locals.iter_mut().zip(chain) {
            *local = source.local(joint, time)?;
            world = world * D::widen_transform(local);
        }
        places.push(DVec3::from_array(world.translation.0));
        let rotation = world_rotation::<D, _>(&parents, &locals, chain.len() - 1).ok();
        headings.push(rotation.and_then(|rotation| {
            let rotation = D::into_quat(rotation).as_dquat();
            let change = rotation * first.get_or_insert(rotation).inverse();
            let (sin, cos) = (change.xyz().dot(up), change.w);
            // This is a tilt of about 100°.
            (sin * sin + cos * cos > 0.4).then(|| 2.0 * Angle::atan2_f64(sin, cos).to_degrees_f64())
        }));
    }
    Ok((places, headings))
}

/// The headings with whole turns counted, and the gaps bridged evenly.
fn unwound(knots: &[f32], headings: &[Option<f64>]) -> Vec<f64> {
    let mut turns = vec![0.0];
    for (i, heading) in headings.iter().enumerate().skip(1) {
        let Some(heading) = heading else { continue };
        let (from, known) = (f64::from(knots[turns.len() - 1]), turns[turns.len() - 1]);
        let change = float::wrap_f64(heading - known + 180.0, 360.0) - 180.0;
        let part = |time: f32| (f64::from(time) - from) / (f64::from(knots[i]) - from);
        turns.extend(knots[turns.len()..=i].iter().map(|&time| known + change * part(time)));
    }
    turns.resize(knots.len(), turns[turns.len() - 1]);
    turns
}

/// Without this, rounding would bend a straight walk over a day, and keep a square from closing.
fn whole_if_near(degrees: f64) -> f64 {
    let whole = float::in_f64::round(degrees);
    let gap = if float::wrap_f64(whole, 90.0) == 0.0 { GAP_DEGREES } else { ROUNDING_DEGREES };
    if (degrees - whole).abs() < gap { whole } else { degrees }
}

/// Makes `values` go from zero to `last` and never back, unless one would then be over `sway` off.
fn remove_sway(values: &mut [f64], last: f64, sway: f64) {
    values[values.len() - 1] = last;
    let steady = steady(values);
    if values.iter().zip(&steady).all(|(value, steady)| (value - steady).abs() <= sway) {
        values.copy_from_slice(&steady);
    }
}

/// Halfway between the furthest value so far and the least far still to come, within the two ends.
fn steady(values: &[f64]) -> Vec<f64> {
    let last = values[values.len() - 1];
    let sign = if last < 0.0 { -1.0 } else { 1.0 };
    let (mut furthest, mut least) = (0.0, last.abs());
    let within = |value: f64| min(max(value * sign, 0.0), last.abs());
    let mut steady = Vec::with_capacity(values.len());
    for &value in values {
        furthest = max(furthest, within(value));
        steady.push(furthest);
    }
    for (steady, &value) in steady.iter_mut().zip(values).rev() {
        least = min(least, within(value));
        *steady = 0.5 * (*steady + least) * sign;
    }
    steady
}

/// Puts `places` on the line to the last of them, `length` away, unless one would then be over `sway` off.
fn straighten(places: &mut [DVec3], length: f64, sway: f64) {
    let direction = places[places.len() - 1].normalize_or(DVec3::ZERO);
    let mut along: Vec<f64> = places.iter().map(|place| place.dot(direction)).collect();
    along[places.len() - 1] = length;
    let line: Vec<DVec3> = steady(&along).into_iter().map(|along| direction * along).collect();
    if places.iter().zip(&line).all(|(&place, &on_line)| (place - on_line).length() <= sway) {
        places.copy_from_slice(&line);
    }
}

/// Drops the keys that lie on a line between others. What that leaves out stays in the pose.
fn simplified(keys: &[(f32, RouteKey)], size: f64) -> Vec<(f32, RouteKey)> {
    let (mut kept, mut from, mut ends) = (vec![keys[0]], 0, vec![keys.len() - 1]);
    while let Some(&to) = ends.last() {
        let ((start, a), (end, b)) = (keys[from], keys[to]);
        let error = |i: usize| {
            let (time, key) = keys[i];
            let part = (f64::from(time) - f64::from(start)) / (f64::from(end) - f64::from(start));
            let aside = (key.offset - a.offset - (b.offset - a.offset) * part).length();
            let turned = (key.degrees - a.degrees - (b.degrees - a.degrees) * part).abs();
            max(aside / max(ROUNDING * size, f64::MIN_POSITIVE), turned / ROUNDING_DEGREES)
        };
        match (from + 1..to).map(|i| (i, error(i))).max_by(|a, b| a.1.total_cmp(&b.1)) {
            // Never far to one side, which could take quadratic time.
            Some((worst, error)) if error > 1.0 => {
                ends.push(worst.clamp(from + (to - from) / 16, to - (to - from) / 16));
            }
            _ => {
                kept.push(keys[to]);
                from = to;
                ends.pop();
            }
        }
    }
    kept
}
