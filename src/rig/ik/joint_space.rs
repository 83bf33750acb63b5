//! A joint's coordinates as seen from an ancestor, and how much rounding lies between them.

use crate::float::in_f64::max;
use crate::math::{WideAffine, WideVec};
use crate::rig::{RigError, RigSpace};
use crate::space::LocalChain;

pub(super) const ROUNDING: f64 = f32::EPSILON as f64;

/// Squared scales that differ by a smaller fraction differ only by rounding.
pub(super) const EVEN: f64 = 8.0 * ROUNDING;

/// The fraction of a length by which the rounding of a few rotations can move its end.
const TURN_ROUNDING: f64 = 8.0 * ROUNDING;

#[derive(Clone, Copy)]
pub(super) struct JointSpace {
    chain: LocalChain,
    dimensions: usize,
    /// The magnitudes of the translations that no parent rotates, whose rounding stays on its axis.
    aligned_extent: WideVec,
    /// The other translations, laid end to end.
    turned_extent: f64,
}

impl JointSpace {
    /// Coordinates with the same axes, and their origin at `origin`.
    pub fn at<D: RigSpace>(origin: WideVec) -> Self {
        let (mut chain, dimensions) = (LocalChain::EMPTY, if D::IS_PLANAR { 2 } else { 3 });
        chain.map.translation = origin;
        Self { chain, dimensions, aligned_extent: origin.abs(), turned_extent: 0.0 }
    }

    pub fn map(&self) -> &WideAffine {
        &self.chain.map
    }

    /// The length of the longest axis. In 2D z stays at one, which says nothing of the scale.
    fn stretch(&self, map: &WideAffine) -> f64 {
        map.axes[..self.dimensions].iter().fold(0.0, |most, axis| max(axis.length(), most))
    }

    /// The same coordinates, seen from one node higher.
    pub fn under(self, local: WideAffine) -> Self {
        let is_aligned = (0..3).all(|i| (1..3).all(|j| local.axes[i].0[(i + j) % 3] == 0.0));
        let (aligned, turned) = if is_aligned {
            (local.transform_vector(self.aligned_extent).abs(), self.turned_extent)
        } else {
            (WideVec::ZERO, self.turned_extent + self.aligned_extent.length())
        };
        Self {
            chain: self.chain.under(local),
            aligned_extent: aligned + local.translation.abs(),
            turned_extent: turned * self.stretch(&local),
            ..self
        }
    }

    /// Counts in the rounding of `other`, which places the origin of the upper coordinates. Its
    /// result is rotated on the way to the world if `is_turned`.
    pub fn blurred_by(mut self, other: &Self, is_turned: bool) -> Self {
        self.turned_extent += other.turned_extent;
        if is_turned {
            self.turned_extent += other.aligned_extent.length();
        } else {
            self.aligned_extent = self.aligned_extent + other.aligned_extent;
        }
        self
    }

    /// The same coordinates seen from the world, where `frame` is rigid. The rounding of its
    /// translation is left to [`blurred_by`](Self::blurred_by).
    pub fn placed_in(self, frame: &WideAffine) -> Self {
        let mut placed = self.under(linear(*frame));
        placed.chain.map.translation = placed.chain.map.translation + frame.translation;
        placed
    }

    /// The same coordinates, seen from a point of the world from which their origin is at `offset`.
    pub fn seen_at(mut self, offset: WideVec) -> Self {
        self.chain.map.translation = offset;
        Self { aligned_extent: WideVec::ZERO, turned_extent: offset.length(), ..self }
    }

    /// Whether it scales every direction alike, to within the fraction `tolerance`.
    pub fn is_even(&self, tolerance: f64) -> bool {
        let axes = &self.map().axes[..self.dimensions];
        let size = axes[0].dot(axes[0]);
        axes.iter().zip(axes.iter().cycle().skip(1)).all(|(&axis, &next)| {
            (axis.dot(axis) - size).abs() + axis.dot(next).abs() <= tolerance * size
        })
    }

    /// A point of the upper coordinates, in the lower ones.
    pub fn point_below(&self, point: WideVec) -> Result<WideVec, RigError> {
        let placed = WideAffine { translation: point, ..WideAffine::IDENTITY };
        let below = self.chain.inverse_times(&placed)?.translation;
        RigError::check_finite(below.dot(below).is_finite()).map(|()| below)
    }

    /// A direction of the upper coordinates, in the lower ones.
    pub fn vector_below(&self, vector: WideVec) -> Result<WideVec, RigError> {
        let mut linear = *self;
        linear.chain.map.translation = WideVec::ZERO;
        linear.point_below(vector)
    }

    /// Whether `offset` may be only the error of an f32 world position that was worked out through
    /// these nodes, for a point up to `reach` from the origin. Both are in the lower coordinates.
    pub fn is_noise(&self, offset: WideVec, reach: f64) -> bool {
        let turned = TURN_ROUNDING * (0.5 * self.turned_extent + reach * self.stretch(self.map()));
        let offset = self.map().transform_vector(offset).abs();
        (0..3).all(|i| offset.0[i] <= turned + ROUNDING * self.aligned_extent.0[i])
    }

    /// Whether missing `target` by `gap` is within the rounding of the target itself, and of the
    /// rotations of bones `length` long. Only `target` is in the upper coordinates.
    ///
    /// Each coordinate has its own rounding: being far along x excuses no miss along y.
    pub fn is_hit(&self, target: WideVec, gap: WideVec, length: f64) -> bool {
        let (slack, miss) = (TURN_ROUNDING * length, gap.length());
        if miss <= slack {
            return true;
        }
        let rounding = target.abs() * (0.5 * ROUNDING);
        let excused = |i: usize| {
            let step = self.vector_below(WideVec::AXES[i] * rounding.0[i]);
            step.map_or(0.0, |step| step.dot(gap).abs() / miss)
        };
        let miss_above = self.map().transform_vector(gap).length();
        miss_above <= rounding.length() + slack * self.stretch(self.map())
            && miss <= slack + (0..3).map(excused).sum::<f64>()
    }
}

pub(super) fn linear(map: WideAffine) -> WideAffine {
    WideAffine { translation: WideVec::ZERO, ..map }
}
