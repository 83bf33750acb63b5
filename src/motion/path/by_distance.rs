//! Travel along a curve by distance, with a rotation-minimising frame.

use super::cubic::{Cubic, Piece};
use super::{Curve, CurvePoint, PathError};
use crate::math::{Angle, Quat, Rot2, Transform2, Transform3, Vec2, Vec3, WideVec};
use crate::motion::Wrap;
use crate::motion::animatable::Interpolate;

/// A bend with a cosine below this, about half a degree short of 180°, goes straight back.
const REVERSAL: f64 = -0.999_95;

/// One entry of a [`Path`]'s table, of at most 40 bytes. Start a table with [`Station::EMPTY`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    pub(super) distance: f64,
    pub(super) first_point: usize,
    /// Where its piece starts. It ends where the next one on the same segment starts, or at 1.
    pub(super) from: f32,
    is_stalled: bool,
    up: Vec3,
}

impl Station {
    /// An entry that no path has filled in.
    pub const EMPTY: Self =
        Self { distance: 0.0, first_point: 0, from: 0.0, is_stalled: false, up: Vec3::ZERO };
}

impl Default for Station {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// Two unit vectors at right angles.
#[derive(Clone, Copy)]
struct Frame {
    tangent: WideVec,
    up: WideVec,
}

impl Frame {
    fn new(tangent: WideVec, up: WideVec) -> Self {
        Self {
            tangent,
            up: up.direction_across(tangent).unwrap_or_else(|| tangent.any_orthonormal()),
        }
    }

    /// Rotates to a new tangent by the shortest arc. Every arc that goes straight back is as short as
    /// any other, and the one about up is the one that leaves up alone.
    fn swung_to(self, tangent: WideVec) -> Self {
        let from = if self.tangent.dot(tangent) < REVERSAL { -self.tangent } else { self.tangent };
        let lean = self.up.dot(tangent) / (1.0 + from.dot(tangent));
        Self::new(tangent, self.up - (from + tangent) * lean)
    }

    fn rolled(self, radians: f64) -> Self {
        let (sin, cos) = Angle::from_radians_f64(radians).sin_cos();
        Self { up: self.up * cos.into() + self.tangent.cross(self.up) * sin.into(), ..self }
    }
}

/// Moves things along a [`Curve`] at constant speed, by sampling it by arc length.
///
/// Its table `T` is an array, a `Vec` or a borrowed slice of [`Station`]s. The length of the table
/// does not change any result: [`Curve::table_len`] says how many stations are needed.
///
/// The length, and the position at any distance, are within 1e-6 of the path's length of the true
/// values, before the position is rounded to f32. That holds at any scale and around cusps, once
/// nearly repeated points have been merged as [`Curve`] describes.
///
/// In 3D, up is carried along without any spin about the tangent, so it never flips: not at an
/// inflection, on a vertical stretch or where the path goes straight back. A closed path spreads
/// the roll that it needs to meet itself evenly over the lap.
///
/// ```
/// use kinetree::Vec3;
/// use kinetree::motion::{Curve, Path, Station};
///
/// let posts = [Vec3::ZERO, Vec3::new(4.0, 0.0, 0.0), Vec3::new(4.0, 1.0, 3.0)];
/// let road = Path::new(Curve::catmull_rom(&posts).closed(), [Station::EMPTY; 32])?;
///
/// // A car whose nose is its own +z, two laps on.
/// let car = road.sample(2.0 * road.length()).to_transform(Vec3::Z, Vec3::Y).unwrap();
/// assert_eq!(car.translation, posts[0]);
/// # Ok::<(), kinetree::motion::PathError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("CurvePath", "SplineContainer", "arc_length"))]
pub struct Path<'a, V, T> {
    pub(super) curve: Curve<'a, V>,
    table: T,
    stations: usize,
    length: f64,
    /// In radians over the whole length.
    closing_roll: f64,
    pub(super) wrap: Wrap,
}

impl<'a, V: CurvePoint, T: AsRef<[Station]>> Path<'a, V, T> {
    /// Measures `curve` into `table`. An open path clamps at its ends, and a closed one loops.
    ///
    /// ```
    /// # use kinetree::Vec2;
    /// # use kinetree::motion::{Curve, Path, Station};
    /// let corners = [Vec2::ZERO, Vec2::new(3.0, 0.0), Vec2::new(3.0, 4.0)];
    /// let triangle = Curve::polyline(&corners).closed();
    /// let lap = Path::new(triangle, vec![Station::EMPTY; triangle.table_len()?])?;
    /// assert!((lap.length() - 12.0).abs() < 1e-9);
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Curve::table_len`], and [`PathError::TableTooSmall`].
    pub fn new(curve: Curve<'a, V>, mut table: T) -> Result<Self, PathError>
    where
        T: AsMut<[Station]>,
    {
        let needed = curve.table_len()?;
        let stations =
            table.as_mut().get_mut(..needed).ok_or(PathError::TableTooSmall { needed })?;
        let (mut length, mut ends) = (0.0, None::<(Frame, Frame)>);
        for (station, (first_point, segment, piece)) in stations.iter_mut().zip(curve.pieces()) {
            let (from, to) = (piece.from.into(), piece.to.into());
            let tangent = segment.tangent(piece, from);
            let entry = match ends {
                Some((_, last)) => last.swung_to(tangent),
                None => Frame::new(tangent, curve.up.widen()),
            };
            let exit = entry.swung_to(segment.tangent(piece, to)).rolled(segment.roll(piece, to));
            let Piece { from: start, is_stalled, .. } = piece;
            *station = Station {
                distance: length,
                first_point,
                from: start,
                is_stalled,
                up: entry.up.narrow(),
            };
            length += segment.length(from, to);
            ends = Some((ends.map_or(entry, |(first, _)| first), exit));
        }
        let closing_roll = ends.filter(|_| curve.is_closed).map_or(0.0, |(first, last)| {
            let up = last.swung_to(first.tangent).up;
            Angle::atan2_f64(up.cross(first.up).dot(first.tangent), up.dot(first.up))
                .to_radians_f64()
        });
        let wrap = if curve.is_closed { Wrap::Loop } else { Wrap::Clamp };
        Ok(Self { curve, table, stations: needed, length, closing_roll, wrap })
    }

    /// This path with another rule for distances beyond its ends. The tangent always points the
    /// way that the curve runs, also on the return of a ping-pong.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The length, or that of one lap. It is above zero.
    #[doc(alias("getLength", "CalculateLength"))]
    pub const fn length(&self) -> f64 {
        self.length
    }

    /// The position and direction at `distance` from the start, in O(log n).
    ///
    /// On a corner it faces the way on. NaN gives the start; see [`Wrap`]. A curve that swings beyond
    /// the range of f32 stops at the largest finite value.
    ///
    /// ```
    /// # use kinetree::Vec2;
    /// # use kinetree::motion::{Curve, Path, Station};
    /// let corners = [Vec2::ZERO, Vec2::new(4.0, 0.0), Vec2::new(4.0, 4.0)];
    /// let rail = Path::new(Curve::polyline(&corners), [Station::EMPTY; 2])?;
    /// let cart = rail.sample(5.0);
    /// assert_eq!((cart.position(), cart.tangent()), (Vec2::new(4.0, 1.0), Vec2::Y));
    ///
    /// let along = rail.nearest(Vec2::new(5.0, 1.0)).unwrap();
    /// assert_eq!(rail.sample(along).position(), Vec2::new(4.0, 1.0));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    #[doc(alias("getPointAt", "EvaluatePosition"))]
    pub fn sample(&self, distance: impl Into<f64>) -> PathSample<V> {
        let distance = self.wrap.apply(distance.into(), 0.0, self.length);
        let stations = self.stations();
        let passed = stations.partition_point(|station| station.distance <= distance);
        let (station, next) = (stations[passed - 1], stations.get(passed));
        let to = next
            .filter(|next| next.first_point == station.first_point)
            .map_or(1.0, |next| next.from);
        let piece = Piece { from: station.from, to, is_stalled: station.is_stalled };
        let piece_length = next.map_or(self.length, |next| next.distance) - station.distance;

        let segment = self.segment(stations, passed - 1);
        let t = segment.parameter_at(piece, distance - station.distance, piece_length);
        let frame = Frame::new(segment.tangent(piece, piece.from.into()), station.up.widen())
            .swung_to(segment.tangent(piece, t))
            .rolled(segment.roll(piece, t) + self.closing_roll * (distance / self.length));
        PathSample {
            position: V::from_space(segment.position(t).narrow().saturated()),
            tangent: V::from_space(frame.tangent.narrow()),
            up: frame.up.narrow(),
        }
    }

    pub(super) fn stations(&self) -> &[Station] {
        &self.table.as_ref()[..self.stations]
    }

    /// The segment of the station `index`. Its neighbours come from the table, which has no
    /// repeated points to step over.
    pub(super) fn segment(&self, stations: &[Station], index: usize) -> Cubic {
        let first = stations[index].first_point;
        let lap_before = if self.curve.is_closed { stations } else { &[] };
        let behind =
            knots_after(first, stations[..index].iter().rev().chain(lap_before.iter().rev()));
        let beyond = self.curve.beyond_knots(knots_after(0, stations.iter()));
        self.curve.segment(
            first,
            behind,
            knots_after(first, stations[index..].iter()).chain(beyond),
        )
    }
}

/// The first point of each segment that `stations` come to after the one that starts at `knot`.
fn knots_after<'a>(
    mut knot: usize,
    stations: impl Iterator<Item = &'a Station>,
) -> impl Iterator<Item = usize> {
    stations
        .map(|station| station.first_point)
        .filter(move |&next| core::mem::replace(&mut knot, next) != next)
}

/// A position on a [`Path`] and the direction of travel there, for orienting an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathSample<V> {
    position: V,
    tangent: V,
    up: Vec3,
}

impl<V: CurvePoint> PathSample<V> {
    /// The point on the curve.
    pub const fn position(&self) -> V {
        self.position
    }

    /// The unit direction of travel. It exists on cusps and repeated points too.
    #[doc(alias("getTangentAt", "EvaluateTangent"))]
    pub const fn tangent(&self) -> V {
        self.tangent
    }
}

impl PathSample<Vec2> {
    /// The transform that puts an object here with its own `forward_axis` along the tangent.
    /// `None` if the axis is zero or not finite.
    pub fn to_transform(&self, forward_axis: Vec2) -> Option<Transform2> {
        let rotation = Rot2::from_rotation_arc(forward_axis.try_normalize()?, self.tangent);
        Some(Transform2::from_translation(self.position).with_rotation(rotation))
    }
}

impl PathSample<Vec3> {
    /// The unit direction of up, at right angles to the tangent.
    #[doc(alias = "EvaluateUpVector")]
    pub const fn up(&self) -> Vec3 {
        self.up
    }

    /// The transform that puts an object here with its own `forward_axis` along the tangent and
    /// its own `up_axis` along up. `None` if the axes are zero, parallel or not finite.
    pub fn to_transform(&self, forward_axis: Vec3, up_axis: Vec3) -> Option<Transform3> {
        let rotation = Quat::look_to(forward_axis, up_axis, self.tangent, self.up)?;
        Some(Transform3::from_translation(self.position).with_rotation(rotation))
    }
}
