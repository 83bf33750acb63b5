//! The stored form of a spring: version 1 in docs/reference/formats.md. A change needs a new version.

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};

use super::Spring;
use crate::interop::exact::{self, Exact, Version};
use crate::motion::Animatable;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Spring", deny_unknown_fields, expecting = "a saved spring", bound = "")]
struct Saved<T: Animatable, const N: usize>
where
    [f64; N]: Exact,
{
    format: Version<1>,
    of: TypeName<T>,
    #[serde(with = "exact")]
    frequency: f32,
    #[serde(with = "exact")]
    damping_ratio: f32,
    #[serde(with = "exact")]
    target: [f64; N],
    #[serde(with = "exact")]
    offset: [f64; N],
    #[serde(with = "exact")]
    velocity: [f64; N],
}

/// Keeps a spring of one type from loading, rounded or misread, as that of another.
struct TypeName<T>(core::marker::PhantomData<T>);

impl<T: Animatable> Serialize for TypeName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(T::NAME)
    }
}

impl<'de, T: Animatable> Deserialize<'de> for TypeName<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        exact::parse(deserializer, T::NAME, |name| (name == T::NAME).then_some(()))
            .map(|()| Self::NEW)
    }
}

impl<T> TypeName<T> {
    const NEW: Self = Self(core::marker::PhantomData);
}

impl<T: Animatable, const N: usize> Saved<T, N>
where
    [f64; N]: Exact,
{
    fn new(spring: &Spring<T>) -> Self {
        let Spring { frequency, damping_ratio, anchor, offset, velocity } = *spring;
        let [target, offset, velocity] =
            [anchor.split(), offset, velocity].map(|padded| core::array::from_fn(|i| padded[i]));
        Self {
            format: Version,
            of: TypeName::NEW,
            frequency,
            damping_ratio,
            target,
            offset,
            velocity,
        }
    }

    fn into_spring<E: Error>(self) -> Result<Spring<T>, E> {
        let [target, offset, velocity] = [self.target, self.offset, self.velocity]
            .map(|own| core::array::from_fn(|i| own.get(i).copied().unwrap_or(0.0)));
        let anchor = T::join(target);
        if target.iter().any(|number| number.abs() > T::LARGEST) {
            return Err(E::custom(format_args!("the target is beyond the range of {}", T::NAME)));
        }
        let at_rest = Spring::new(anchor, self.frequency, self.damping_ratio).map_err(E::custom)?;
        Ok(Spring { offset, velocity, ..at_rest })
    }
}

/// Saves its whole state, which is finer than [`value`](Spring::value) and
/// [`velocity`](Spring::velocity) show.
impl<T: Animatable> Serialize for Spring<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match T::COUNT {
            1 => Saved::<T, 1>::new(self).serialize(serializer),
            2 => Saved::<T, 2>::new(self).serialize(serializer),
            3 => Saved::<T, 3>::new(self).serialize(serializer),
            _ => Saved::<T, 4>::new(self).serialize(serializer),
        }
    }
}

impl<'de, T: Animatable> Deserialize<'de> for Spring<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match T::COUNT {
            1 => Saved::<T, 1>::deserialize(deserializer)?.into_spring(),
            2 => Saved::<T, 2>::deserialize(deserializer)?.into_spring(),
            3 => Saved::<T, 3>::deserialize(deserializer)?.into_spring(),
            _ => Saved::<T, 4>::deserialize(deserializer)?.into_spring(),
        }
    }
}
