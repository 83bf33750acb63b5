//! The axes at right angles that lie nearest to those of an affine.

use super::{Real, WideAffine, WideVec};

const PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];

/// The cosine and sine of the rotation of `frame` in one plane that best lines it up with `axes`,
/// each up to its sign. It maximises the sum of the two squared projections.
pub(crate) fn best_turn<W: Real>(frame: [WideVec<W>; 2], axes: [WideVec<W>; 2]) -> (W, W) {
    let (a, b) = (frame[0].dot(axes[0]), frame[1].dot(axes[0]));
    let (c, d) = (frame[0].dot(axes[1]), frame[1].dot(axes[1]));
    let doubled = WideVec([a * a + d * d - b * b - c * c, (a * b - c * d) * 2.0, W::ZERO]);
    let Some(WideVec([cos, sin, _])) = doubled.try_normalize() else {
        return (W::ONE, W::ZERO);
    };
    let larger = W::sqrt((cos.abs() + 1.0) * 0.5);
    let smaller = sin * 0.5 / larger;
    if cos >= 0.0 { (larger, smaller) } else { (smaller.abs(), larger.copysign(sin)) }
}

/// A right-handed frame along the axes, trusting the longest first and filling in for any that are zero.
fn rough_frame<W: Real>(axes: [WideVec<W>; 3]) -> [WideVec<W>; 3] {
    let mut order = [0, 1, 2];
    for (i, j) in PAIRS {
        if axes[order[j]].dot(axes[order[j]]) > axes[order[i]].dot(axes[order[i]]) {
            order.swap(i, j);
        }
    }
    let [first, second, third] = order;
    let mut frame = WideVec::AXES;
    frame[first] = axes[first].try_normalize().unwrap_or(frame[first]);
    frame[second] = (axes[second].direction_across(frame[first]))
        .or_else(|| frame[second].direction_across(frame[first]))
        .unwrap_or_else(|| frame[first].any_orthonormal());
    frame[third] = frame[(third + 1) % 3].cross(frame[(third + 2) % 3]);
    frame
}

/// Rotates a rough frame, one plane at a time, until no rotation brings it nearer to the axes.
pub(crate) fn nearest_frame<W: Real>(axes: [WideVec<W>; 3]) -> [WideVec<W>; 3] {
    let mut frame = rough_frame(axes);
    for sweep in 0..200 {
        let mut settled = true;
        for (i, j) in PAIRS {
            let (mut cos, mut sin) = best_turn([frame[i], frame[j]], [axes[i], axes[j]]);
            // Nearly parallel axes make the sweeps creep along a valley. Overshooting by less than
            // double still gains at every rotation, and covers the valley far sooner.
            if (20..180).contains(&sweep) {
                let scale = WideVec([cos, sin * 1.9, W::ZERO]).length().recip();
                (cos, sin) = (cos * scale, sin * 1.9 * scale);
            }
            (frame[i], frame[j]) =
                (frame[i] * cos + frame[j] * sin, frame[j] * cos - frame[i] * sin);
            settled &= sin.abs() < W::threshold(1e-9, 1e-15);
        }
        if settled {
            break;
        }
    }
    frame
}

impl<W: Real> WideAffine<W> {
    pub(crate) fn is_sheared(&self, tolerance: f64) -> bool {
        let square = |i: usize| self.axes[i].dot(self.axes[i]);
        PAIRS.into_iter().any(|(i, j)| {
            let dot = self.axes[i].dot(self.axes[j]);
            dot * dot > square(i) * (tolerance * tolerance) * square(j)
        })
    }

    /// What a fit aims at. Without shear the lengths do not matter and every axis counts alike, so
    /// that a short one is matched as closely, for its length, as a long one.
    pub(crate) fn fitting_axes(&self, tolerance: f64) -> [WideVec<W>; 3] {
        if self.is_sheared(tolerance) {
            self.axes
        } else {
            self.axes.map(|axis| axis.try_normalize().unwrap_or(axis))
        }
    }
}
