//! Which points of a curve repeat the one before, exactly or but for rounding.

use crate::math::WideVec;

const EPSILON: f64 = f32::EPSILON as f64;

/// The widest gap at `point` that counts as rounding, beside segments of length `chord` or more.
///
/// A point carries its own rounding, and that of the larger numbers which it was worked out from.
/// A gap that is not small beside its neighbours is the curve's shape, however far out it lies.
fn tolerance(point: WideVec, chord: f64) -> f64 {
    (4.0 * EPSILON * point.length() + chord / 16_384.0).min(chord / 16.0)
}

/// A Bézier whose handles lie exactly on an end if they miss it only by rounding.
pub(super) fn snap_handles(points @ [start, first, second, end]: [WideVec; 4]) -> [WideVec; 4] {
    let square = |v: WideVec| v.dot(v);
    let snap = |handle: WideVec| {
        let is_on = |&end: &WideVec| {
            let gap = square(handle - end);
            gap <= square(end * (4.0 * EPSILON))
                && points.iter().any(|&point| 256.0 * gap <= square(point - end))
        };
        [start, end].into_iter().find(is_on).unwrap_or(handle)
    };
    [start, snap(first), snap(second), end]
}

/// Steps over runs of repeated points.
#[derive(Clone, Copy)]
pub(super) struct Repeats<F> {
    point: F,
    last: usize,
    /// No rounding is larger than that of the curve's largest numbers.
    widest_gap: f64,
}

impl<F: Fn(usize) -> WideVec> Repeats<F> {
    /// For the points from 0 to `last`.
    pub fn new(point: F, last: usize) -> Self {
        let magnitude = (0..=last).map(|i| point(i).length()).fold(0.0, f64::max);
        Self { point, last, widest_gap: 16.0 * EPSILON * magnitude }
    }

    /// The first point after `from` that does not repeat it. `arriving` is the length of the
    /// segment that leads to `from`, or infinity if there is none.
    ///
    /// A call from within the run that this one reads looks at least four times less far, so a walk
    /// along the whole curve takes linear time.
    pub fn next_distinct(&self, from: usize, arriving: f64) -> Option<usize> {
        let anchor = (self.point)(from);
        let allowed = |chord| tolerance(anchor, chord).min(self.widest_gap);
        let reach = allowed(arriving);
        let (mut radius, mut found) = (0.0, None);
        for index in from + 1..=self.last {
            let gap = ((self.point)(index) - anchor).length();
            if gap > 0.0 && radius <= allowed(gap) {
                found = Some(index);
            }
            if gap > reach {
                return found;
            }
            radius = gap.max(radius);
        }
        // The run lasts to the end. If it is the whole curve, nothing makes it small.
        found.filter(|_| arriving.is_infinite())
    }
}
