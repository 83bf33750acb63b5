//! One segment of a curve, in f64: where it is, how long it is, and how to cut it into pieces on
//! which a fixed quadrature is accurate.

use crate::math::WideVec;

/// Five-point Gauss-Legendre quadrature on -1 to 1: each node and its weight.
const QUADRATURE: [(f64, f64); 5] = [
    (-0.906_179_845_938_664, 0.236_926_885_056_189_08),
    (-0.538_469_310_105_683_1, 0.478_628_670_499_366_47),
    (0.0, 0.568_888_888_888_888_9),
    (0.538_469_310_105_683_1, 0.478_628_670_499_366_47),
    (0.906_179_845_938_664, 0.236_926_885_056_189_08),
];

/// Below this fraction of its top speed a segment has stalled, as it does at a cusp or on a repeated
/// control point. Its direction there would be mostly the rounding of its f32 points.
const STALL: f64 = 1.0 / 4096.0;

/// The most that a piece's length may be off, as a fraction of the segment's top speed.
const LENGTH_ERROR: f64 = 1e-8;

/// The most that a piece's roll may be off, in radians.
const ROLL_ERROR: f64 = 1e-6;

/// The shortest piece, which guarantees progress.
const LEAST_WIDTH: f32 = 1.0 / (1 << 20) as f32;

/// A cubic Bézier over the parameter 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cubic {
    start: WideVec,
    end: WideVec,
    /// The control points of the velocity, which is a quadratic Bézier.
    velocities: [WideVec; 3],
}

/// A range of a segment's parameter in which it either bends by little or has stalled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub from: f32,
    pub to: f32,
    pub is_stalled: bool,
}

fn integrate(from: f64, to: f64, f: impl Fn(f64) -> f64) -> f64 {
    let half = 0.5 * (to - from);
    half * QUADRATURE
        .iter()
        .map(|(node, weight)| weight * f(from + half * (1.0 + node)))
        .sum::<f64>()
}

/// How far past `from` a condition lasts, up to 1.
fn extent(from: f32, holds_until: impl Fn(f32) -> bool) -> f32 {
    if holds_until(1.0) {
        return 1.0;
    }
    let (mut low, mut high) = (from, 1.0);
    while high - low > LEAST_WIDTH {
        let middle = 0.5 * (low + high);
        if holds_until(middle) { low = middle } else { high = middle }
    }
    low
}

impl Cubic {
    pub fn line(start: WideVec, end: WideVec) -> Self {
        Self { start, end, velocities: [end - start; 3] }
    }

    pub fn bezier([start, first, second, end]: [WideVec; 4]) -> Self {
        let legs = [first - start, second - first, end - second];
        Self { start, end, velocities: legs.map(|leg| leg * 3.0) }
    }

    pub fn hermite(start: WideVec, leaving: WideVec, arriving: WideVec, end: WideVec) -> Self {
        Self {
            start,
            end,
            velocities: [leaving, (end - start) * 3.0 - leaving - arriving, arriving],
        }
    }

    pub fn position(&self, t: f64) -> WideVec {
        if t == 1.0 {
            return self.end;
        }
        let velocities = self.velocities[0] + self.blossom(0.0, t) + self.velocity(t);
        self.start + velocities * (t / 3.0)
    }

    /// The segment stays within their hull.
    pub fn control_points(&self) -> [WideVec; 4] {
        let [leaving, _, arriving] = self.velocities.map(|velocity| velocity * (1.0 / 3.0));
        [self.start, self.start + leaving, self.end - arriving, self.end]
    }

    /// The position's coefficients, from the constant term up.
    pub fn powers(&self) -> [WideVec; 4] {
        let [a, b, c] = self.velocities;
        [self.start, a, b - a, ((c - b) - (b - a)) * (1.0 / 3.0)]
    }

    /// The middle control point of the velocity between two parameters.
    fn blossom(&self, from: f64, to: f64) -> WideVec {
        let [a, b, c] = self.velocities;
        let mix = |start: WideVec, end: WideVec, t: f64| start + (end - start) * t;
        mix(mix(a, b, from), mix(b, c, from), to)
    }

    fn velocity(&self, t: f64) -> WideVec {
        self.blossom(t, t)
    }

    /// The unit direction at `t` in `piece`. A stalled piece has just one.
    pub fn tangent(&self, piece: Piece, t: f64) -> WideVec {
        let (at_start, at_end) = (piece.from == 0.0, piece.to == 1.0);
        // The limit of the direction towards an end where the speed is zero.
        let limit = self.velocities[1];
        let direction = if !piece.is_stalled {
            self.velocity(t)
        } else if (at_start || at_end) && limit.length() > STALL * self.top_speed() {
            limit
        } else {
            self.velocity(if at_start { piece.to } else { piece.from }.into())
        };
        direction.try_normalize().unwrap_or(WideVec::AXES[0])
    }

    pub fn length(&self, from: f64, to: f64) -> f64 {
        integrate(from, to, |t| self.velocity(t).length())
    }

    /// The radians by which a frame that never spins about the tangent is rolled at `to`, compared
    /// with one that was swung there from `from` by the shortest arc.
    pub fn roll(&self, piece: Piece, to: f64) -> f64 {
        if piece.is_stalled { 0.0 } else { self.roll_between(piece, piece.from.into(), to) }
    }

    /// The area that the tangent sweeps on the unit sphere, seen from the piece's first tangent.
    fn roll_between(&self, piece: Piece, from: f64, to: f64) -> f64 {
        let pole = self.tangent(piece, piece.from.into());
        integrate(from, to, |t| {
            let velocity = self.velocity(t);
            let acceleration = (self.blossom(t, 1.0) - self.blossom(t, 0.0)) * 2.0;
            let speed = velocity.length();
            let scale = speed * (speed + pole.dot(velocity));
            if scale > 0.0 { pole.dot(velocity.cross(acceleration)) / scale } else { 0.0 }
        })
    }

    /// The parameter at `distance` into a piece of the given length: Newton's method in a bracket.
    pub fn parameter_at(&self, piece: Piece, distance: f64, length: f64) -> f64 {
        let (from, to) = (f64::from(piece.from), f64::from(piece.to));
        if distance >= length {
            return to;
        }
        let (mut low, mut high, mut t) = (from, to, from + (to - from) * (distance / length));
        for _ in 0..40 {
            let excess = self.length(from, t) - distance;
            if excess.abs() <= 1e-9 * length {
                break;
            }
            if excess > 0.0 {
                high = t
            } else {
                low = t
            }
            let next = t - excess / self.velocity(t).length();
            t = if next > low && next < high { next } else { 0.5 * (low + high) };
        }
        t
    }

    /// An upper bound, and within a small factor of the segment's length.
    fn top_speed(&self) -> f64 {
        let speeds = self.velocities.map(WideVec::length);
        speeds.into_iter().fold(0.0, |top, speed| if speed > top { speed } else { top })
    }

    /// The pieces in order. A segment that is only a point has none.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        let first = (self.top_speed() > 0.0).then(|| self.piece_from(0.0));
        core::iter::successors(first, move |last| (last.to < 1.0).then(|| self.piece_from(last.to)))
    }

    fn piece_from(&self, from: f32) -> Piece {
        let top_speed = self.top_speed();
        let floor = STALL * top_speed;
        // The velocity stays within the hull of these three.
        let hull = |to: f32| {
            let (from, to) = (from.into(), to.into());
            [self.velocity(from), self.blossom(from, to), self.velocity(to)]
        };
        let moving = extent(from, |to| {
            let [a, b, c] = hull(to);
            let within_45_degrees = |u: WideVec, v: WideVec| u.dot(v) >= u.cross(v).length();
            [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(u, v)| u.length() >= floor && within_45_degrees(u, v))
        });
        // The two limits overlap, so that one kind of piece always gets somewhere.
        let stalled = extent(from, |to| hull(to).iter().all(|v| v.length() <= 2.0 * floor));
        let least = crate::float::min(from + LEAST_WIDTH, 1.0);
        if stalled > moving {
            return Piece { from, to: crate::float::max(stalled, least), is_stalled: true };
        }
        let mut piece = Piece { from, to: crate::float::max(moving, least), is_stalled: false };
        while piece.to - from > 4.0 * LEAST_WIDTH && !self.is_accurate(piece, top_speed) {
            piece.to = from + 0.75 * (piece.to - from);
        }
        piece
    }

    /// Compares the quadrature with that of the piece's two halves, which is far better.
    fn is_accurate(&self, piece: Piece, top_speed: f64) -> bool {
        let (from, to) = (f64::from(piece.from), f64::from(piece.to));
        let middle = 0.5 * (from + to);
        let error = |integral: &dyn Fn(f64, f64) -> f64| {
            (integral(from, middle) + integral(middle, to) - integral(from, to)).abs()
        };
        error(&|from, to| self.length(from, to)) <= LENGTH_ERROR * top_speed
            && error(&|from, to| self.roll_between(piece, from, to)) <= ROLL_ERROR
    }
}
