//! The position on a path that is nearest to a point.

use core::array::from_fn;

use super::by_distance::{Path, Station};
use super::cubic::Cubic;
use super::curve::CurvePoint;
use crate::float::in_f64::{max, min};
use crate::math::WideVec;
use crate::motion::Wrap;

/// Its coefficients, from the constant term up.
type Quintic = [f64; 6];

impl<V: CurvePoint, T: AsRef<[Station]>> Path<'_, V, T> {
    /// The distance along the path, from zero to its length, of the position nearest to `point`.
    /// `None` if the point is not finite.
    ///
    /// It searches the whole path, in O(n), and of positions that are equally near gives one.
    /// [`sample`](Self::sample) has an example.
    #[doc(alias = "closest_point", alias = "project")]
    #[doc(alias = "GetNearestPoint", alias = "get_closest_offset")]
    pub fn nearest(&self, point: V) -> Option<f64> {
        let point = Some(point.into_space().widen()).filter(|point| point.is_finite())?;
        // The difference of the squared distances, factored so that it serves a far point too.
        let is_nearer = |a: WideVec, b: WideVec| (a - b).dot((a - point) + (b - point)) < 0.0;
        let stations = self.stations();
        let start = |index: usize| self.curve.point(stations[index].first_point);
        let segments = (0..stations.len()).filter(|&index| stations[index].from == 0.0);

        // The nearest start of a segment rules out most of the others.
        let mut index =
            segments.clone().reduce(|a, b| if is_nearer(start(b), start(a)) { b } else { a })?;
        let (mut place, mut parameter) = (start(index), 0.0);
        for first in segments {
            let segment = self.segment(stations, first);
            if !may_come_within(&segment, point, (place - point).length()) {
                continue;
            }
            let (cuts, count) = sign_changes(slope_of_distance(&segment, point));
            for &t in &cuts[1..count] {
                let candidate = segment.position(t);
                if is_nearer(candidate, place) {
                    (place, parameter, index) = (candidate, t, first);
                }
            }
        }
        Some(self.distance_at(index, parameter))
    }

    /// The distance to the parameter `t` of the segment whose first station is `first`.
    fn distance_at(&self, first: usize, t: f64) -> f64 {
        let stations = self.stations();
        let is_passed = |station: &&Station| station.from > 0.0 && f64::from(station.from) <= t;
        let station = stations[first + stations[first + 1..].iter().take_while(is_passed).count()];
        let along = self.segment(stations, first).length(station.from.into(), t);
        // The very end of a loop would be sampled as its start.
        let end = f64::from_bits(self.length().to_bits() - u64::from(self.wrap == Wrap::Loop));
        min(station.distance + along, end)
    }
}

/// False only if the box around the segment's control points is farther, by more than rounding.
fn may_come_within(segment: &Cubic, point: WideVec, reach: f64) -> bool {
    let controls = segment.control_points().map(|control| control - point);
    let gap = WideVec(from_fn(|axis| {
        let [a, b, c, d] = controls.map(|control| control.0[axis]);
        max(max(min(min(a, b), min(c, d)), -max(max(a, b), max(c, d))), 0.0)
    }));
    gap.length() <= reach * (1.0 + 1e-12)
}

/// Half the derivative of the squared distance from `point`, by the segment's parameter.
fn slope_of_distance(segment: &Cubic, point: WideVec) -> Quintic {
    let mut powers = segment.powers();
    powers[0] = powers[0] - point;
    let mut slope = [0.0; 6];
    for (i, position) in powers.iter().enumerate() {
        for (j, velocity) in powers.iter().enumerate().skip(1) {
            slope[i + j - 1] += position.dot(*velocity) * j as f64;
        }
    }
    slope
}

/// Zero, each parameter between at which the sign changes, and one; and how many those are.
///
/// A polynomial is monotonic between the sign changes of its derivative. So, from the highest
/// derivative down, each interval holds at most one, and none is missed.
fn sign_changes(polynomial: Quintic) -> ([f64; 7], usize) {
    let mut derivatives = [polynomial; 5];
    for order in 1..5 {
        let lower = derivatives[order - 1];
        derivatives[order] = from_fn(|i| lower.get(i + 1).map_or(0.0, |c| c * (i + 1) as f64));
    }
    let (mut cuts, mut count) = ([0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 2);
    for (order, derivative) in derivatives.iter().enumerate().rev() {
        let is_negative = |t| derivative[..6 - order].iter().rfold(0.0, |sum, c| sum * t + c) < 0.0;
        let (bounds, intervals) = (cuts, count - 1);
        count = 1;
        for i in 0..intervals {
            let (mut low, mut high) = (bounds[i], bounds[i + 1]);
            let starts_negative = is_negative(low);
            if starts_negative == is_negative(high) {
                continue;
            }
            for _ in 0..f64::MANTISSA_DIGITS {
                let middle = 0.5 * (low + high);
                if is_negative(middle) == starts_negative { low = middle } else { high = middle }
            }
            (cuts[count], count) = (high, count + 1);
        }
        (cuts[count], count) = (1.0, count + 1);
    }
    (cuts, count)
}
