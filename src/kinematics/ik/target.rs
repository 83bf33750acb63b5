//! A goal as the solver holds it.

use crate::float::in_f64::{max, min};
use crate::kinematics::orientation::Orientation;
use crate::math::DVec3;

/// Its arrays have the position first and the orientation second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub link: usize,
    pub place: DVec3,
    pub orientation: Orientation,
    /// The errors that count as reached. A part that the goal leaves free has an infinite one.
    pub tolerances: [f64; 2],
    pub weights: [f64; 2],
    pub unbalanced_weights: [f64; 2],
}

/// Tolerances within this factor of the tightest weigh the same as it.
const ALIKE: f64 = 10.0;
/// Below this a descent would crawl.
const LEAST_WEIGHT: f64 = 0.01;

impl Target {
    pub const EMPTY: Self = Self {
        link: 0,
        place: DVec3::ZERO,
        orientation: Orientation::Any,
        tolerances: [f64::INFINITY; 2],
        weights: [0.0; 2],
        unbalanced_weights: [0.0; 2],
    };

    /// The squares of the weighted errors that count as reached.
    #[inline]
    pub fn allowances(&self) -> [f64; 2] {
        [0, 1].map(|part| match self.tolerances[part] * self.weights[part] {
            _ if self.weights[part] == 0.0 => 0.0,
            allowed => allowed * allowed,
        })
    }
}

/// The squares of a target's errors of position and of orientation.
#[inline(always)]
pub(super) fn squares(error: &[f64]) -> [f64; 2] {
    let square = |e: &[f64]| e[0] * e[0] + e[1] * e[1] + e[2] * e[2];
    [square(&error[..3]), square(&error[3..6])]
}

/// Gives every part that counts the same weight. That finds an exact answer soonest.
pub(super) fn weigh_evenly(targets: &mut [Target]) {
    for target in targets {
        target.weights =
            target.tolerances.map(|tolerance| f64::from(u8::from(tolerance.is_finite())));
    }
}

/// Gives the error that cannot be removed to the parts with wide tolerances.
pub(super) fn weigh_by_tolerance(targets: &mut [Target]) {
    let tightest = targets.iter().flat_map(|target| target.tolerances).fold(f64::INFINITY, min);
    for target in targets {
        target.weights = target.tolerances.map(|tolerance| match tolerance {
            f64::INFINITY => 0.0,
            _ if tolerance <= ALIKE * tightest => 1.0,
            _ => max(ALIKE * tightest / tolerance, LEAST_WEIGHT),
        });
    }
}
