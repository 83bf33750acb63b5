//! A closed run of lines and arcs, keyframed by distance.

use core::fmt::Debug;

use super::links::{Key, Links, Place};
use super::{BeltError, BeltSegment, Pulley};
use crate::float;
use crate::math::{Angle, Rot2, Transform2, Vec2};
use crate::simd;
use crate::solver::PlanarLocals;

/// Moves the links of a chain, a conveyor or a tank's track round a planar loop of `N` lines and arcs.
///
/// There is a key at each joint, and poses between keys lie on the true line or arc, with their x
/// axis along the belt. Distances are f64 and wrap, so a mileage never loses precision.
/// [`links`](Self::links) takes them into 3D.
///
/// ```
/// use kinetree::motion::{Belt, BeltSegment};
/// use kinetree::{Angle, Transform2, Vec2};
///
/// let (run, bend) = (BeltSegment::line(4.0), BeltSegment::arc(0.5, Angle::HALF_TURN));
/// let conveyor = Belt::new(Vec2::ZERO, Angle::ZERO, [run, bend, run, bend])?;
///
/// let mut slats = [Transform2::IDENTITY; 20];
/// conveyor.place(1.5, &mut slats)?;
/// assert_eq!(slats[0].translation, Vec2::new(1.5, 0.0));
/// assert!(slats[10].translation.abs_diff_eq(Vec2::new(2.5, 1.0), 1e-6));
///
/// let parcel = conveyor.sample(1000.0 * conveyor.length() + 3.0)?;
/// assert!(parcel.translation.abs_diff_eq(Vec2::new(3.0, 0.0), 1e-6));
/// # Ok::<(), kinetree::motion::BeltError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("conveyor", "tread", "caterpillar"))]
pub struct Belt<const N: usize> {
    keys: [Key; N],
    length: f64,
}

impl<const N: usize> Belt<N> {
    /// A belt that leaves `start` at `heading` from +x, and follows `segments` back to `start`.
    ///
    /// # Errors
    /// [`BeltError::NonFinite`], [`BeltError::InvalidSegment`], [`BeltError::ZeroLength`],
    /// [`BeltError::NotClosed`].
    pub fn new(start: Vec2, heading: Angle, segments: [BeltSegment; N]) -> Result<Self, BeltError> {
        if let Some(index) = segments.iter().position(|segment| !segment.is_valid()) {
            return Err(BeltError::InvalidSegment { index });
        }
        let start = start.extend(0.0).widen();
        let (mut position, mut heading, mut length) = (start, heading.wrapped(), 0.0);
        let mut keys = [Key::default(); N];
        for (key, segment) in keys.iter_mut().zip(segments) {
            let sweep = segment.sweep.to_degrees_f64();
            length += segment.length;
            *key = Key {
                end: length,
                half_bend: if segment.length > 0.0 { sweep / 180.0 / segment.length } else { 0.0 },
                position: position.narrow().truncate(),
                heading: Rot2::from_angle(heading),
                radius: if sweep < 0.0 { -segment.radius } else { segment.radius },
            };
            if !((key.position.abs() + segment.length as f32).is_finite() && heading.is_finite()) {
                return Err(BeltError::NonFinite);
            }
            position = position
                + Vec2::from_angle(heading + segment.sweep * 0.5).extend(0.0).widen()
                    * segment.chord();
            heading += segment.sweep;
        }
        if (length as f32) == 0.0 {
            Err(BeltError::ZeroLength)
        } else if (position - start).length() > 1e-5 * length {
            Err(BeltError::NotClosed)
        } else {
            Ok(Self { keys, length })
        }
    }

    /// A taut belt round `pulleys` in order. It has a line and an arc for each, so `N` is twice their
    /// number. Distance zero is where it leaves the first.
    ///
    /// The belt touches every pulley. Those in a row are grazed, but one that stands clear of the
    /// run between its neighbours gets nearly a whole loop.
    ///
    /// ```
    /// use kinetree::Vec2;
    /// use kinetree::motion::{Belt, Pulley};
    ///
    /// let chainring = Pulley::clockwise(Vec2::new(0.41, 0.0), 0.09);
    /// let sprocket = Pulley::clockwise(Vec2::ZERO, 0.03);
    /// let chain = Belt::<4>::around(&[sprocket, chainring])?;
    /// assert!((chain.length() - 1.2058).abs() < 1e-4);
    /// # Ok::<(), kinetree::motion::BeltError>(())
    /// ```
    ///
    /// # Errors
    /// [`BeltError::PulleyCount`], [`BeltError::InvalidPulley`], and those of [`new`](Self::new).
    pub fn around(pulleys: &[Pulley]) -> Result<Self, BeltError> {
        if pulleys.len() * 2 != N || N == 0 {
            return Err(BeltError::PulleyCount);
        }
        if let Some(index) = pulleys.iter().position(|pulley| !pulley.is_valid()) {
            return Err(BeltError::InvalidPulley { index });
        }
        let after = |index: usize| (index + 1) % pulleys.len();
        let run = |index: usize| {
            pulleys[index].run_to(&pulleys[after(index)]).ok_or(BeltError::InvalidPulley { index })
        };
        let mut segments = [BeltSegment::line(0.0); N];
        for (index, pair) in segments.chunks_exact_mut(2).enumerate() {
            let ((arriving, line), (leaving, _)) = (run(index)?, run(after(index))?);
            let [from, wheel, to] = [index, after(index), after(index + 1)].map(|i| &pulleys[i]);
            let noise = from.heading_noise(wheel) + wheel.heading_noise(to);
            pair.copy_from_slice(&wheel.wrap(line, leaving - arriving, noise));
        }
        let (heading, _) = run(0)?;
        Self::new(pulleys[0].contact(heading), heading, segments)
    }

    /// The distance once round.
    pub const fn length(&self) -> f64 {
        self.length
    }

    /// The pose at `distance` from the start, which may be negative or many laps, as in [the example](Belt).
    ///
    /// # Errors
    /// [`BeltError::NonFinite`].
    pub fn sample(&self, distance: impl Into<f64>) -> Result<Transform2, BeltError> {
        let mut link = [Transform2::IDENTITY];
        self.place(distance, &mut link).map(|()| link[0])
    }

    /// Spaces `links` evenly round the belt: link `i` at `distance + i * length / links.len()`.
    ///
    /// ```
    /// # use kinetree::{Angle, Transform2, Vec2};
    /// # use kinetree::motion::{Belt, BeltSegment};
    /// let ring = Belt::new(Vec2::X, Angle::QUARTER_TURN, [BeltSegment::arc(1.0, Angle::FULL_TURN)])?;
    /// let mut links = [Transform2::IDENTITY; 4];
    /// ring.place(0.0, &mut links)?;
    /// for (link, position) in links.iter().zip([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]) {
    ///     assert!(link.translation.abs_diff_eq(position, 1e-6));
    /// }
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`BeltError::NonFinite`], [`BeltError::TooManyLinks`].
    #[inline]
    pub fn place(
        &self,
        distance: impl Into<f64>,
        links: &mut [Transform2],
    ) -> Result<(), BeltError> {
        simd::run(Place(self.spaced(distance.into(), links.len())?, links));
        Ok(())
    }

    /// The links that [`place`](Self::place) gives, for the solver to take straight into 3D without
    /// storing them first. That is the fastest way to their worlds, and gives the same bits.
    ///
    /// ```
    /// use kinetree::motion::{Belt, BeltSegment};
    /// use kinetree::{Affine3, Angle, Vec2, Vec3, solver};
    ///
    /// let ring = Belt::new(Vec2::X, Angle::QUARTER_TURN, [BeltSegment::arc(1.0, Angle::FULL_TURN)])?;
    /// let (hub, rows) = (Affine3::from_translation(Vec3::Y), [-0.5, 0.5]);
    /// let mut rollers = [Affine3::IDENTITY; 2 * 12];
    /// solver::solve_planar_children(&hub, ring.links(0.0, 12)?, &rows, &mut rollers)?;
    /// assert_eq!(rollers[12].translation(), Vec3::new(1.0, 1.0, 0.5));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`BeltError::NonFinite`], [`BeltError::TooManyLinks`].
    #[inline]
    pub fn links(
        &self,
        distance: impl Into<f64>,
        count: usize,
    ) -> Result<impl PlanarLocals + Debug, BeltError> {
        self.spaced(distance.into(), count)
    }

    #[inline]
    fn spaced(&self, distance: f64, count: usize) -> Result<Links<'_>, BeltError> {
        if !distance.is_finite() {
            return Err(BeltError::NonFinite);
        }
        let count = i32::try_from(count)
            .ok()
            .filter(|&count| count <= 1 << 24)
            .ok_or(BeltError::TooManyLinks)?;
        Ok(Links {
            keys: &self.keys,
            length: self.length,
            phase: float::wrap_f64(distance, self.length),
            count,
            pitch: self.length / f64::from(count),
            density: f64::from(count) / self.length,
        })
    }
}
