//! The one error that all the others convert into.

use core::fmt;

use crate::kinematics::ChainError;
use crate::lessons::ConfigError;
use crate::lessons::cube::NotationError;
use crate::math::ProjectionError;
use crate::motion::{
    BeltError, HistoryError, LookupError, OscillatorError, PathError, SmoothingError, SpringError,
    TrackError,
};
use crate::rig::{PackError, RetargetError, RigError};
use crate::space::SceneError;

macro_rules! errors {
    ($($variant:ident($cause:ident),)+) => {
        /// Any error of this library, so that one function can use `?` on them all without a `Box`.
        ///
        /// Each call returns its own, narrower error. This one holds it, and prints its message.
        ///
        /// ```
        /// use kinetree::motion::{Interpolation::Linear, Track, TrackError};
        /// use kinetree::{Error, FixedScene3, Transform3, Vec3};
        ///
        /// fn lift(times: &[f32]) -> Result<(), Error> {
        ///     let height = Track::new(Linear, times, &[Vec3::ZERO, Vec3::Y])?.sample(0.5);
        ///     FixedScene3::<1>::new().insert(None, Transform3::from_translation(height))?;
        ///     Ok(())
        /// }
        ///
        /// assert_eq!(lift(&[1.0, 0.0]), Err(Error::Track(TrackError::TimeNotIncreasing { key: 1 })));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Error {
            $(#[doc = concat!("Holds the [`", stringify!($cause), "`].")] $variant($cause),)+
        }

        $(impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::$variant(cause)
            }
        })+

        impl fmt::Display for Error {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant(cause) => cause.fmt(f),)+
                }
            }
        }
    };
}

errors! {
    Projection(ProjectionError),
    Scene(SceneError),
    Track(TrackError),
    Path(PathError),
    Belt(BeltError),
    Smoothing(SmoothingError),
    Spring(SpringError),
    Oscillator(OscillatorError),
    History(HistoryError),
    Lookup(LookupError),
    Rig(RigError),
    Pack(PackError),
    Retarget(RetargetError),
    Chain(ChainError),
    Config(ConfigError),
    Notation(NotationError),
}

// It has no `source`, since a report would then print the message twice.
impl core::error::Error for Error {}
