//! The stored form of a spring: version 1 in docs/reference/formats.md. A change needs a new version.

use core::marker::PhantomData;

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};

use super::Spring;
use crate::interop::exact::{self, Version};
use crate::motion::Animatable;
use crate::motion::animatable::formulas::padded;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Spring", deny_unknown_fields, expecting = "a saved spring", bound = "")]
struct Saved<T: Animatable> {
    format: Version<1>,
    /// Keeps a spring of one type from loading, rounded or misread, as that of another.
    #[serde(serialize_with = "write_name", deserialize_with = "read_name")]
    of: PhantomData<T>,
    #[serde(with = "exact")]
    frequency: f32,
    #[serde(with = "exact")]
    damping_ratio: f32,
    #[serde(with = "exact")]
    target: T::Unpadded,
    #[serde(with = "exact")]
    offset: T::Unpadded,
    #[serde(with = "exact")]
    velocity: T::Unpadded,
}

fn write_name<T: Animatable, S: Serializer>(_: &PhantomData<T>, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(T::NAME)
}

fn read_name<'de, T: Animatable, D: Deserializer<'de>>(
    from: D,
) -> Result<PhantomData<T>, D::Error> {
    exact::parse(from, T::NAME, |name| (name == T::NAME).then_some(PhantomData))
}

/// Saves its whole state, which is finer than [`value`](Spring::value) and
/// [`velocity`](Spring::velocity) show.
impl<T: Animatable> Serialize for Spring<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { frequency, damping_ratio, anchor, offset, velocity } = *self;
        let [target, offset, velocity] = [anchor.split(), offset, velocity].map(|padded| {
            let mut own = T::Unpadded::default();
            own.as_mut().iter_mut().zip(padded).for_each(|(place, number)| *place = number);
            own
        });
        let (format, of) = (Version(1), PhantomData::<T>);
        Saved { format, of, frequency, damping_ratio, target, offset, velocity }
            .serialize(serializer)
    }
}

impl<'de, T: Animatable> Deserialize<'de> for Spring<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<T>::deserialize(deserializer)?;
        let [target, offset, velocity] =
            [saved.target, saved.offset, saved.velocity].map(|own| padded(own.as_ref()));
        if target.iter().any(|number| number.abs() > T::LARGEST) {
            return Err(Error::custom(format_args!(
                "the target is beyond the range of {}",
                T::NAME
            )));
        }
        let at_rest = Self::new(T::join(target), saved.frequency, saved.damping_ratio);
        Ok(Self { offset, velocity, ..at_rest.map_err(Error::custom)? })
    }
}
