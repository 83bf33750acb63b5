//! The checks that come before a mix writes anything.

use super::layer::{Layer, Layers, Mode, Rest, Source};
use super::mean::Mean;
use super::mixer::{Mixer, Output};
use super::pose::Pose;
use crate::float;
use crate::rig::RigError;
use crate::rig::error::WEIGHT_ROUNDING;
use crate::rig::skeleton::Fingerprint;
use crate::simd::{Lanes, Quad};

/// Completes `mixer`, in place because moving it stalls the processor. Parts with no weight come
/// from `fallback`, and are refused if there is none.
#[inline(always)]
pub(super) fn prepare(mixer: &mut Mixer<'_>, fallback: Option<Pose<'_>>) -> Result<(), RigError> {
    let (layers, joints, is_covered) = (mixer.mean.layers, mixer.joints, mixer.mean.is_covered);
    mixer.moves_all = is_covered || fallback.is_none();
    let mut can_overflow = false;
    for layer in layers.iter() {
        let interpolates = check(layer, joints)?;
        if !matches!(layer.mode, Mode::Mean) {
            let is_over = matches!(layer.mode, Mode::Over);
            mixer.has_upper = true;
            mixer.moves_all |= is_over && layer.is_uniform() && layer.weight != 0.0;
            mixer.extrapolates |= is_over && !interpolates;
            can_overflow |= !(is_over && interpolates);
        }
    }
    match fallback {
        _ if is_covered => {}
        Some(pose) => pose.check(joints)?,
        None => check_covered(&mixer.mean, joints)?,
    }
    if can_overflow {
        check_results(mixer, fallback.filter(|_| !is_covered))?;
    }
    Ok(())
}

/// The skeleton that all the clips are for, as far as they know.
#[inline(always)]
pub(super) fn shared_skeleton(layers: Layers<'_>) -> Result<Fingerprint, RigError> {
    layers.iter().try_fold(Fingerprint::UNKNOWN, |known, layer| match layer.source {
        Source::Mean(members) => {
            members.iter().try_fold(known, |known, each| known.merged(each.skeleton))
        }
        _ => known.merged(layer.skeleton),
    })
}

/// Checks a layer, and tells whether all its weights are from 0 to 1.
#[inline(always)]
fn check(layer: &Layer<'_>, joints: usize) -> Result<bool, RigError> {
    match &layer.source {
        Source::Keys(keys) => RigError::check_length(keys.layout.joint_count, joints)?,
        Source::Mean(members) => check_members(*members, joints)?,
        other => check_source(other, joints)?,
    }
    if let Mode::Additive(reference) = layer.mode {
        reference.check(joints)?;
    }
    if layer.mask.is_none() && (0.0..=1.0).contains(&layer.weight) {
        return Ok(true);
    }
    check_weights(layer, joints)
}

fn check_source(source: &Source<'_>, joints: usize) -> Result<(), RigError> {
    match source {
        Source::Keys(keys) => RigError::check_length(keys.layout.joint_count, joints),
        Source::Channels(clip, time) => clip.checked_time(*time, joints).map(drop),
        Source::Pose(pose) => pose.check(joints),
        Source::Mean(_) => Err(RigError::NestedLayer),
        Source::NonFiniteTime => Err(RigError::NonFinite),
    }
}

fn check_members(members: Layers<'_>, joints: usize) -> Result<(), RigError> {
    members.iter().try_for_each(|member| {
        let Mode::Mean = member.mode else { return Err(RigError::NestedLayer) };
        check_source(&member.source, joints)?;
        check_weights(member, joints).map(drop)
    })
}

/// Tells whether all are from 0 to 1.
fn check_weights(layer: &Layer<'_>, joints: usize) -> Result<bool, RigError> {
    RigError::check_length(joints, layer.mask.map_or(joints, <[f32]>::len))?;
    RigError::check_finite(layer.weight.is_finite())?;
    if are_within(layer, 0.0, 1.0) {
        return Ok(true);
    }
    RigError::check_finite(are_within(layer, f32::MIN, f32::MAX))?;
    let is_negative =
        layer.weight < -WEIGHT_ROUNDING || !are_within(layer, -WEIGHT_ROUNDING, f32::MAX);
    match layer.mode {
        Mode::Mean if is_negative => Err(RigError::InvalidWeight),
        _ => Ok(false),
    }
}

fn are_within(layer: &Layer<'_>, least: f32, greatest: f32) -> bool {
    let weights = layer.mask.unwrap_or(&[1.0]).iter().map(|factor| layer.weight * factor);
    weights.fold(true, |all, weight| all & (least <= weight) & (weight <= greatest))
}

fn check_covered(mean: &Mean<'_>, joints: usize) -> Result<(), RigError> {
    let is_covered = (0..joints).step_by(Quad::WIDTH).all(|first| {
        let parts = mean.moved::<Quad>(first, Rest::Faint).map(Quad::to_array);
        parts.iter().all(|part| part.iter().take(joints - first).all(|lane| lane.to_bits() != 0))
    });
    if is_covered { Ok(()) } else { Err(RigError::InvalidWeight) }
}

/// Where a bound on the results does not rule overflow out, makes a dry run.
fn check_results(mixer: &Mixer<'_>, fallback: Option<Pose<'_>>) -> Result<(), RigError> {
    let layers = || mixer.mean.layers.iter();
    let magnitudes = layers().map(|layer| match layer.source {
        _ if !matches!(layer.mode, Mode::Mean) && !are_within(layer, -2.0, 2.0) => f32::INFINITY,
        Source::Mean(members) => members.iter().map(magnitude).fold(0.0, float::max),
        _ => magnitude(layer),
    });
    let greatest = f64::from(magnitudes.fold(fallback.map_or(0.0, Pose::magnitude), float::max));
    let bound = layers().fold(greatest + 1.0, |bound, layer| match layer.mode {
        Mode::Mean => bound,
        Mode::Over => 5.0 * bound,
        Mode::Additive(reference) => {
            let change = 3.0 * (greatest + f64::from(reference.magnitude()));
            bound * (1.0 + change) / f64::from(reference.least_scale())
        }
    });
    RigError::check_finite(bound < 1e37 || mixer.run(&mut Output::Nowhere(fallback)))
}

/// A bound on the translations and scales of a clip or a pose.
fn magnitude(layer: &Layer<'_>) -> f32 {
    match layer.source {
        Source::Keys(keys) => keys.layout.magnitude,
        Source::Pose(pose) => pose.magnitude(),
        _ => f32::INFINITY,
    }
}

/// Whether the worlds are sure to be finite: with no scales, a joint is no further out than the sum
/// of the translations. Rounding lengthens the axes by less than 2e-6 a joint.
#[inline(always)]
pub(super) fn worlds_fit(mixer: &Mixer<'_>) -> bool {
    let is_rigid = |layer: &Layer<'_>| matches!(&layer.source, Source::Keys(keys) if !keys.layout.has_scales && keys.layout.magnitude < 1e25);
    !mixer.has_upper && (mixer.joints as u64) < 1 << 20 && mixer.mean.layers.iter().all(is_rigid)
}
