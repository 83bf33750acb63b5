//! The bend of an elbow that puts the tip at a given distance from the shoulder.
//!
//! Under uneven scale the tip moves on an ellipse, so its distance can rise and fall as the elbow
//! folds. The turning points cut the bends into stretches on which it does only one or the other.

use crate::float;
use crate::math::WideVec;

/// How far an elbow is bent: tan(angle / 2 − 45°), which needs no trigonometry. It runs from
/// [`STRAIGHT`] to [`FOLDED`], and near either it changes as the angle does in radians.
pub(super) type Bend = f64;
pub(super) const STRAIGHT: Bend = -1.0;
pub(super) const FOLDED: Bend = 1.0;

/// A bend this near to a turning point lies on the stretches at both sides of it.
const AT_TURNING_POINT: f64 = 1e-3;

/// The direction of the lower bone, which leaves the unit vector `along` towards `side`.
pub(super) fn direction(along: WideVec, side: WideVec, bend: Bend) -> WideVec {
    (along * (-2.0 * bend) + side * ((1.0 - bend) * (1.0 + bend))) * (1.0 / (1.0 + bend * bend))
}

/// The bend between two unit vectors.
pub(super) fn between(along: WideVec, lower: WideVec) -> Bend {
    -along.dot(lower) / (1.0 + along.cross(lower).length())
}

/// The half ellipse on which the tip moves, seen from the shoulder.
pub(super) struct TipEllipse {
    pub upper: WideVec,
    /// The lower bone when it is straight, and when it is bent by a quarter turn.
    pub straight: WideVec,
    pub square: WideVec,
}

impl TipEllipse {
    pub fn tip(&self, bend: Bend) -> WideVec {
        self.upper + direction(self.straight, self.square, bend)
    }

    /// The bend that comes nearest to `distance`, and by how much it misses. Of several that reach
    /// it, this is the one that follows on from `present`.
    pub fn solve(&self, distance: f64, present: Bend) -> (Bend, f64) {
        let length = |bend| self.tip(bend).length();
        let Some(slope) = self.slope() else {
            return by_law_of_cosines(length(FOLDED), length(STRAIGHT), distance);
        };
        let mut best = ([f64::INFINITY; 3], [STRAIGHT; 2]);
        for ends in TurningPoints::at_roots(slope).stretches() {
            let [first, last] = ends.map(length);
            let (near, far) = if first < last { (first, last) } else { (last, first) };
            let detour = outside(present, ends[0] - AT_TURNING_POINT, ends[1] + AT_TURNING_POINT);
            // On a tie the widest range wins, as the target can then go furthest without a jump.
            let rank = [outside(distance, near, far), detour, near - far];
            if rank < best.0 {
                best = (rank, ends);
            }
        }
        let ([miss, ..], ends) = best;
        let excess = |bend| length(bend) - distance;
        let nearer_end = ends[usize::from(excess(ends[1]).abs() < excess(ends[0]).abs())];
        (root(ends, excess).unwrap_or(nearer_end), miss)
    }

    /// Whether the scale is even in the plane of the bend.
    fn is_round(&self) -> bool {
        let size = self.straight.dot(self.straight);
        let unevenness =
            self.straight.dot(self.square).abs() + (self.square.dot(self.square) - size).abs();
        unevenness <= 1e-13 * size
    }

    /// A quartic in the bend, from its constant up, with the sign of the distance's slope. `None`
    /// if the tip moves on a circle, so that the distance only falls.
    fn slope(&self) -> Option<[f64; 5]> {
        let Self { upper, straight, square } = *self;
        let (p, q, skew) = (upper.dot(straight), upper.dot(square), straight.dot(square));
        let growth = square.dot(square) - straight.dot(straight);
        (!self.is_round()).then_some([
            -p - skew,
            -2.0 * (q + growth),
            6.0 * skew,
            2.0 * (growth - q),
            p - skew,
        ])
    }
}

/// In its half-angle form, which is as precise at the ends as between them.
fn by_law_of_cosines(near: f64, far: f64, distance: f64) -> (Bend, f64) {
    let bend = if distance >= far {
        STRAIGHT
    } else if distance <= near {
        FOLDED
    } else {
        let sine = float::sqrt_f64((far - distance) * (far + distance));
        let cosine = float::sqrt_f64((distance - near) * (distance + near));
        (sine - cosine) / (sine + cosine)
    };
    (bend, outside(distance, near, far))
}

/// How far `value` lies outside `low..=high`.
fn outside(value: f64, low: f64, high: f64) -> f64 {
    if value < low {
        low - value
    } else if value > high {
        value - high
    } else {
        0.0
    }
}

/// Where `function` changes sign between two bends, if it does.
fn root([mut low, mut high]: [Bend; 2], function: impl Fn(Bend) -> f64) -> Option<Bend> {
    let starts_below = function(low) < 0.0;
    if starts_below == (function(high) < 0.0) {
        return None;
    }
    for _ in 0..48 {
        let middle = 0.5 * (low + high);
        if (function(middle) < 0.0) == starts_below { low = middle } else { high = middle }
    }
    Some(0.5 * (low + high))
}

/// Up to four bends in rising order, between [`STRAIGHT`] and [`FOLDED`].
#[derive(Clone, Copy)]
struct TurningPoints {
    bends: [Bend; 6],
    count: usize,
}

impl TurningPoints {
    const NONE: Self = Self { bends: [STRAIGHT, FOLDED, FOLDED, FOLDED, FOLDED, FOLDED], count: 0 };

    /// A polynomial has at most one root between two of its derivative's, so none is missed.
    fn at_roots(quartic: [f64; 5]) -> Self {
        let mut derivatives = [quartic; 4];
        for order in 1..4 {
            let [_, a, b, c, d] = derivatives[order - 1];
            derivatives[order] = [a, 2.0 * b, 3.0 * c, 4.0 * d, 0.0];
        }
        derivatives.iter().rev().fold(Self::NONE, |cuts, terms| {
            let value = |x: f64| terms.iter().rev().fold(0.0, |sum, term| sum * x + term);
            let mut roots = Self::NONE;
            for bend in cuts.stretches().filter_map(|ends| root(ends, value)) {
                roots.count += 1;
                roots.bends[roots.count] = bend;
            }
            roots
        })
    }

    fn stretches(self) -> impl Iterator<Item = [Bend; 2]> {
        (0..=self.count).map(move |i| [self.bends[i], self.bends[i + 1]])
    }
}
