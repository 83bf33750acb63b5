//! What the solvers ask of the map from a joint's coordinates to those of an ancestor.

use crate::float::in_f64::max;
use crate::math::{WideAffine, WideVec};
use crate::rig::{RigError, RigSpace};
use crate::space::LocalChain;

pub(super) const ROUNDING: f64 = f32::EPSILON as f64;

/// Squared scales that differ by a smaller fraction differ only by rounding.
pub(super) const EVEN: f64 = 8.0 * ROUNDING;

impl LocalChain {
    /// Coordinates with the same axes, and their origin at `origin`.
    pub(super) fn at(origin: WideVec) -> Self {
        let mut chain = Self::EMPTY;
        chain.map.translation = origin;
        chain
    }

    /// A point of the upper coordinates, in the lower ones.
    pub(super) fn point_below(&self, point: WideVec) -> Result<WideVec, RigError> {
        let below = self.inverse_times(&Self::at(point).map)?.translation;
        RigError::check_finite(below.dot(below).is_finite()).map(|()| below)
    }

    /// A direction of the upper coordinates, in the lower ones.
    pub(super) fn vector_below(mut self, vector: WideVec) -> Result<WideVec, RigError> {
        self.map.translation = WideVec::ZERO;
        self.point_below(vector)
    }
}

pub(super) fn linear(map: WideAffine) -> WideAffine {
    WideAffine { translation: WideVec::ZERO, ..map }
}

/// The axes that tell of the scale. In 2D z stays at one, which says nothing.
fn scaled_axes<D: RigSpace>(map: &WideAffine) -> &[WideVec] {
    &map.axes[..if D::IS_PLANAR { 2 } else { 3 }]
}

/// The length of the longest axis.
pub(super) fn stretch<D: RigSpace>(map: &WideAffine) -> f64 {
    scaled_axes::<D>(map).iter().fold(0.0, |most, axis| max(axis.length(), most))
}

/// Whether it scales every direction alike, to within the fraction `tolerance`.
pub(super) fn is_even<D: RigSpace>(map: &WideAffine, tolerance: f64) -> bool {
    let axes = scaled_axes::<D>(map);
    let size = axes[0].dot(axes[0]);
    axes.iter().zip(axes.iter().cycle().skip(1)).all(|(&axis, &next)| {
        (axis.dot(axis) - size).abs() + axis.dot(next).abs() <= tolerance * size
    })
}
