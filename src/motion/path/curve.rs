//! Control points, and the cubic segments that they stand for.

use core::fmt::Debug;
use core::iter;

use super::PathError;
use super::cubic::{Cubic, Piece};
use super::repeats::{Repeats, snap_handles};
use crate::float;
use crate::math::{Vec2, Vec3, WideVec};

/// A point of a [`Curve`]: [`Vec2`] or [`Vec3`]. The trait is sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait CurvePoint: Embed + Copy + Debug + PartialEq + 'static {}

/// A 2D curve lies in the xy plane.
pub(crate) trait Embed {
    const DEFAULT_UP: Vec3;

    fn into_space(self) -> Vec3;

    fn from_space(point: Vec3) -> Self;
}

impl CurvePoint for Vec2 {}

impl Embed for Vec2 {
    const DEFAULT_UP: Vec3 = Vec3::Z;

    fn into_space(self) -> Vec3 {
        self.extend(0.0)
    }

    fn from_space(point: Vec3) -> Self {
        point.truncate()
    }
}

impl CurvePoint for Vec3 {}

impl Embed for Vec3 {
    const DEFAULT_UP: Vec3 = Vec3::Y;

    fn into_space(self) -> Vec3 {
        self
    }

    fn from_space(point: Vec3) -> Self {
        point
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Polyline,
    Bezier,
    CatmullRom,
}

/// The shape of a [`Path`](super::Path): a polyline, a Bézier curve or a Catmull-Rom spline.
///
/// It borrows its points, and can be a constant in flash.
///
/// A point that misses the one before it only by the rounding of f32 repeats it, and so does a last
/// point that misses the first of a closed curve, or a handle that misses its end. Such a gap is
/// below 2e-6 of the farthest point's distance from the origin, and below a sixteenth of the
/// segments beside it.
///
/// ```
/// use kinetree::{Vec2, motion::Curve};
///
/// const PATROL: Curve<Vec2> = Curve::polyline(&[Vec2::ZERO, Vec2::X, Vec2::ONE]).closed();
/// assert_eq!(PATROL.table_len(), Ok(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "spline")]
pub struct Curve<'a, V> {
    points: &'a [V],
    kind: Kind,
    pub(super) is_closed: bool,
    pub(super) up: Vec3,
}

impl<'a, V: CurvePoint> Curve<'a, V> {
    const fn open(kind: Kind, points: &'a [V]) -> Self {
        Self { points, kind, is_closed: false, up: V::DEFAULT_UP }
    }

    /// Straight lines through the points. A repeated point counts once.
    #[doc(alias = "LineCurve3")]
    pub const fn polyline(points: &'a [V]) -> Self {
        Self::open(Kind::Polyline, points)
    }

    /// Cubic Béziers end to end: a start, and then two handles and an end for each, so 3n + 1
    /// points. A closed one may leave out its last end, which is then the start; if it does not,
    /// a straight line closes any gap.
    #[doc(alias("CubicBezierCurve", "CubicBezierCurve3"))]
    pub const fn bezier(points: &'a [V]) -> Self {
        Self::open(Kind::Bezier, points)
    }

    /// A smooth curve through every point, the first and last included: the centripetal
    /// Catmull-Rom spline, which makes no loop between unevenly spaced points. An open one starts
    /// and ends along its chords. A repeated point counts once.
    #[doc(alias("CatmullRomCurve3", "SplineCurve"))]
    pub const fn catmull_rom(points: &'a [V]) -> Self {
        Self::open(Kind::CatmullRom, points)
    }

    /// This curve, led from its last point back to its first.
    #[must_use]
    pub const fn closed(self) -> Self {
        Self { is_closed: true, ..self }
    }

    /// How many [`Station`](super::Station)s a path along this curve needs: one for each straight
    /// line, about five for each bend, and more around a cusp.
    ///
    /// # Errors
    /// A [`PathError`] that says why the curve cannot make a path.
    pub fn table_len(&self) -> Result<usize, PathError> {
        let count = self.points.len();
        if let Some(point) = self.points.iter().position(|p| !p.into_space().is_finite()) {
            return Err(PathError::NonFinitePoint { point });
        }
        let fits_beziers = count % 3 == 1 || (self.is_closed && count % 3 == 0);
        if count < 2 {
            Err(PathError::TooFewPoints)
        } else if self.kind == Kind::Bezier && !fits_beziers {
            Err(PathError::IncompleteBezier { points: count })
        } else if self.up.try_normalize().is_none() {
            Err(PathError::InvalidUp)
        } else {
            Some(self.pieces().count()).filter(|&needed| needed > 0).ok_or(PathError::ZeroLength)
        }
    }

    /// Every piece in order, with its segment and the index of that segment's first point.
    pub(super) fn pieces(self) -> impl Iterator<Item = (usize, Cubic, Piece)> {
        let is_bezier = self.kind == Kind::Bezier;
        let beziers = is_bezier.then(|| self.beziers()).into_iter().flatten();
        let spans = (!is_bezier).then(|| self.spans()).into_iter().flatten();
        beziers
            .chain(spans)
            .flat_map(|(first, segment)| segment.pieces().map(move |piece| (first, segment, piece)))
    }

    pub(super) fn point(&self, index: usize) -> WideVec {
        self.points[index % self.points.len()].into_space().widen()
    }

    fn distance(&self, from: usize, to: usize) -> f64 {
        (self.point(to) - self.point(from)).length()
    }

    /// The index at which the curve ends. On a closed one it stands for the first point again.
    fn last(&self) -> usize {
        self.points.len() - usize::from(!self.is_closed)
    }

    /// The segments of a Bézier curve that are more than a point.
    fn beziers(self) -> impl Iterator<Item = (usize, Cubic)> {
        let repeats = Repeats::new(move |index| self.point(index), self.last());
        let (mut from, mut arriving) = (0, f64::INFINITY);
        iter::from_fn(move || {
            let first = (repeats.next_distinct(from, arriving)? - 1) / 3 * 3;
            from = self.last().min(first + 3);
            arriving = (first..=from).map(|i| self.distance(first, i)).fold(0.0, f64::max);
            Some((first, self.segment(first, iter::empty(), iter::empty())))
        })
    }

    /// The points at which a segment of a polyline or a Catmull-Rom spline starts.
    fn knots(self) -> impl Iterator<Item = usize> + Clone {
        let repeats = Repeats::new(move |index| self.point(index), self.last());
        let first = repeats.next_distinct(0, f64::INFINITY).map(|next| (0, next));
        iter::successors(first, move |&(from, to)| {
            Some((to, repeats.next_distinct(to, self.distance(from, to))?))
        })
        .map(|(from, _)| from)
    }

    /// The segments from each knot to the next.
    fn spans(self) -> impl Iterator<Item = (usize, Cubic)> {
        let knots = self.knots();
        let mut before = if self.is_closed { knots.clone().last() } else { None };
        let mut ahead =
            knots.clone().chain(self.beyond_knots(knots.clone().skip(1))).skip(1).peekable();
        knots.map(move |first| {
            let ends = [ahead.next(), ahead.peek().copied()].into_iter().flatten();
            (first, self.segment(first, before.replace(first).into_iter(), ends))
        })
    }

    /// The points that follow the last knot: the end, and on a closed curve the `second` knot,
    /// which is read only when it is needed.
    pub(super) fn beyond_knots(
        self,
        second: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = usize> {
        iter::once(self.last()).chain(second.take(self.is_closed.into()))
    }

    /// The segment that starts at the point `first`, given the knots on each side, nearest first.
    pub(super) fn segment(
        &self,
        first: usize,
        behind: impl Iterator<Item = usize>,
        ahead: impl Iterator<Item = usize>,
    ) -> Cubic {
        let start = self.point(first);
        if self.kind == Kind::Bezier {
            return if first + 1 < self.points.len() {
                Cubic::bezier(snap_handles(core::array::from_fn(|i| self.point(first + i))))
            } else {
                Cubic::line(start, self.point(0))
            };
        }
        let mut ahead = ahead.map(|index| self.point(index));
        let next = ahead.next().unwrap_or(start);
        if self.kind == Kind::Polyline {
            return Cubic::line(start, next);
        }
        let (chord, before) = (next - start, behind.map(|index| self.point(index)).next());
        let leaving = before.map_or(chord, |point| centripetal(chord, start - point));
        let arriving = ahead.next().map_or(chord, |point| centripetal(chord, point - next));
        Cubic::hermite(start, leaving, arriving, next)
    }
}

impl Curve<'_, Vec3> {
    /// This curve with another direction for up at its start, in place of +y. It need not be at
    /// right angles to the curve; if it is along it, some direction that is will be used.
    #[must_use]
    pub const fn with_up(self, up: Vec3) -> Self {
        Self { up, ..self }
    }
}

/// The velocity, by the parameter of the segment over `chord`, where it meets the chord `beside`.
/// Each chord takes a time of the square root of its length.
fn centripetal(chord: WideVec, beside: WideVec) -> WideVec {
    let [own, other] = [chord, beside].map(|v| float::sqrt_f64(v.length()));
    (chord * other + beside * (own * own / other)) * (1.0 / (own + other))
}
