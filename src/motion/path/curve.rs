//! Control points, and the cubic segments that they stand for.

use core::fmt::{self, Debug};

use super::cubic::{Cubic, Piece};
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

/// The shape of a [`Path`](super::Path): borrowed points, and how to join them. It can be a
/// constant in flash.
///
/// ```
/// use kinetree::{Vec2, motion::Curve};
///
/// const PATROL: Curve<Vec2> = Curve::polyline(&[Vec2::ZERO, Vec2::X, Vec2::ONE]).closed();
/// assert_eq!(PATROL.table_len(), Ok(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve<'a, V> {
    points: &'a [V],
    kind: Kind,
    is_closed: bool,
    pub(super) up: Vec3,
}

impl<'a, V: CurvePoint> Curve<'a, V> {
    const fn open(kind: Kind, points: &'a [V]) -> Self {
        Self { points, kind, is_closed: false, up: V::DEFAULT_UP }
    }

    /// Straight lines through the points. A repeated point counts once.
    pub const fn polyline(points: &'a [V]) -> Self {
        Self::open(Kind::Polyline, points)
    }

    /// Cubic Béziers end to end: a start, and then two handles and an end for each, so 3n + 1
    /// points. A closed one may leave out its last end, which is then the start; if it does not,
    /// a straight line closes any gap.
    pub const fn bezier(points: &'a [V]) -> Self {
        Self::open(Kind::Bezier, points)
    }

    /// A smooth curve through every point, the first and last included: the centripetal
    /// Catmull-Rom spline, which makes no loop between unevenly spaced points. An open one starts
    /// and ends along its chords. A repeated point counts once.
    pub const fn catmull_rom(points: &'a [V]) -> Self {
        Self::open(Kind::CatmullRom, points)
    }

    /// This curve, led from its last point back to its first.
    #[must_use]
    pub const fn closed(self) -> Self {
        Self { is_closed: true, ..self }
    }

    /// The points, as they were given.
    pub const fn points(&self) -> &'a [V] {
        self.points
    }

    /// Whether it leads back to its first point.
    pub const fn is_closed(&self) -> bool {
        self.is_closed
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
        let stride = if self.kind == Kind::Bezier { 3 } else { 1 };
        let starts = 0..self.points.len() - usize::from(!self.is_closed);
        starts.step_by(stride).flat_map(move |first| {
            let segment = self.segment(first);
            segment.pieces().map(move |piece| (first, segment, piece))
        })
    }

    fn point(&self, index: usize) -> WideVec {
        self.points[index % self.points.len()].into_space().widen()
    }

    /// The segment that starts at the point `first`.
    pub(super) fn segment(&self, first: usize) -> Cubic {
        let count = self.points.len();
        let (start, next) = (self.point(first), self.point(first + 1));
        match self.kind {
            Kind::Bezier if first + 1 < count => {
                Cubic::bezier([start, next, self.point(first + 2), self.point(first + 3)])
            }
            Kind::CatmullRom if start != next => {
                let (behind, ahead) =
                    if self.is_closed { (count, count) } else { (first, count - first - 2) };
                let before =
                    (1..=behind).map(|i| self.point(first + count - i)).find(|&p| p != start);
                let after = (1..=ahead).map(|i| self.point(first + 1 + i)).find(|&p| p != next);
                let chord = next - start;
                let leaving = before.map_or(chord, |point| centripetal(chord, start - point));
                let arriving = after.map_or(chord, |point| centripetal(chord, point - next));
                Cubic::hermite(start, leaving, arriving, next)
            }
            _ => Cubic::line(start, next),
        }
    }
}

impl Curve<'_, Vec3> {
    /// This curve with another direction for up at its start, in place of +y. It need not be at
    /// right angles to the curve; if it is along it, some direction that is takes its place.
    #[must_use]
    pub const fn with_up(self, up: Vec3) -> Self {
        Self { up, ..self }
    }

    /// The direction for up at its start, as it was given.
    pub const fn up(&self) -> Vec3 {
        self.up
    }
}

/// The velocity, by the parameter of the segment over `chord`, where it meets the chord `beside`.
/// Each chord takes a time of the square root of its length.
fn centripetal(chord: WideVec, beside: WideVec) -> WideVec {
    let [own, other] = [chord, beside].map(|v| float::sqrt_f64(v.length()));
    (chord * other + beside * (own * own / other)) * (1.0 / (own + other))
}

/// Why a [`Curve`] cannot make a [`Path`](super::Path).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathError {
    /// There are fewer than two points.
    TooFewPoints,
    /// A Bézier curve does not have 3n + 1 points, or 3n if it is closed.
    IncompleteBezier {
        /// How many it has.
        points: usize,
    },
    /// A point is infinite or NaN.
    NonFinitePoint {
        /// The index of the first such point.
        point: usize,
    },
    /// The direction for up is zero, infinite or NaN.
    InvalidUp,
    /// All the points are the same, so the path has no direction.
    ZeroLength,
    /// The table has too few stations.
    TableTooSmall {
        /// How many this curve needs.
        needed: usize,
    },
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooFewPoints => f.write_str("a path needs at least two points"),
            Self::IncompleteBezier { points } => {
                write!(f, "a Bézier path needs 3n + 1 points, or 3n if closed, not {points}")
            }
            Self::NonFinitePoint { point } => write!(f, "point {point} of the path is not finite"),
            Self::InvalidUp => f.write_str("the path's up direction is zero or not finite"),
            Self::ZeroLength => f.write_str("the path has a length of zero"),
            Self::TableTooSmall { needed } => {
                write!(f, "the path needs a table of {needed} stations")
            }
        }
    }
}

impl core::error::Error for PathError {}
