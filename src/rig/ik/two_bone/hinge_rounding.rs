//! Keeping the hinge of an elbow that has only its pose to remember it by.
//!
//! Near straight or folded, rounding the rotation to f32 moves the hinge by that rounding over the
//! sine of the bend, and frame after frame this would add up. So such a rotation is rounded the way
//! that moves the hinge least, and the hinge is read back onto a grid, which removes the rest.

use core::array::from_fn;

use crate::float::in_f64::round;
use crate::float::next_toward;
use crate::math::{DQuat, Quat, WideVec};

/// The sine of the largest bend that needs this care.
pub(super) const SLIGHT_BEND: f64 = 1.0 / 32.0;

/// `rotation` in f32, with an error about the unit vector `axis` of at most `tolerance` radians, or
/// as little as it can.
///
/// Each component may round up or down, and each length within rounding of one is the same rotation.
pub(super) fn round_across(rotation: DQuat, axis: WideVec, tolerance: f64) -> Quat {
    const STEP: f64 = f32::EPSILON as f64 / 8.0;
    let [x, y, z] = axis.0;
    let slopes = (DQuat::from_array([x, y, z, 0.0]) * rotation * 2.0).to_array();
    let mut best = (f64::INFINITY, rotation.as_quat());
    for steps in (0..30).flat_map(|steps| [steps, -1 - steps]) {
        let exact = (rotation * (1.0 + STEP * f64::from(steps))).to_array();
        let choices = exact.map(|exact| {
            let nearest = exact as f32;
            let beyond = if f64::from(nearest) < exact { 2.0 } else { -2.0 };
            [nearest, next_toward(nearest, beyond)]
        });
        for ways in 0..16 {
            let rounded: [f32; 4] = from_fn(|i| choices[i][(ways >> i) & 1]);
            let error: f64 = (0..4).map(|i| slopes[i] * (f64::from(rounded[i]) - exact[i])).sum();
            if error.abs() <= tolerance {
                return Quat::from_array(rounded);
            } else if error.abs() < best.0 {
                best = (error.abs(), Quat::from_array(rounded));
            }
        }
    }
    best.1
}

/// The direction round the unit vector `along` that is within `tolerance` radians of `side`, and lies
/// on the coarsest grid. A side only ever moves to a coarser grid, so it comes to rest.
pub(super) fn settle(side: WideVec, along: WideVec, tolerance: f64) -> WideVec {
    let first = along.any_orthonormal();
    let second = along.cross(first);
    let is_nearer_first = side.dot(first).abs() >= side.dot(second).abs();
    let (major, minor) = if is_nearer_first { (first, second) } else { (second, first) };
    let (run, rise) = (side.dot(major), side.dot(minor));
    let slope = rise / run;
    let mut grids = (0..40).map(|level| (1u64 << level) as f64).map(|n| round(slope * n) / n);
    let near = grids.find(|near| (near - slope).abs() * run * run <= tolerance);
    near.and_then(|slope| ((major + minor * slope) * run).try_normalize()).unwrap_or(side)
}
