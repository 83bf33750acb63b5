//! Fields of saved state that come back with the same bits from any format.
//!
//! Text holds a float as a string, which no parser rounds and no tool rewrites. A state type declares
//! its stored form with `saved_fields!`. A generic one writes out a struct that starts with a
//! [`Version`], and marks its numbers `#[serde(with = "exact")]`. A change here breaks users' files.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, Deserializer, Unexpected, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use crate::math::Angle;

/// A value with an exact stored form. Reading refuses NaN and infinity.
pub(crate) trait Exact: Copy {
    fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error>;
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

/// A type whose own `Serialize` keeps every bit.
pub(crate) trait AlreadyExact: Serialize + de::DeserializeOwned {}

impl AlreadyExact for bool {}

impl<T: AlreadyExact + Copy> Exact for T {
    fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

pub(crate) fn serialize<T: Exact, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    value.write(to)
}

pub(crate) fn deserialize<'de, T: Exact, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    T::read(from)
}

/// The exact form as a type, for where an attribute cannot go.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Exactly<T: Exact>(#[serde(with = "self")] pub T);

/// Gives each type the stored form of another that serde knows.
macro_rules! exact_as {
    ($($name:ty: $stored:ty, |$value:ident| $write:expr, |$raw:pat_param| $read:expr;)+) => {$(
        impl $crate::interop::exact::Exact for $name {
            fn write<S: serde::Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                <$stored as serde::Serialize>::serialize(&$write, serializer)
            }

            fn read<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $raw = <$stored as serde::Deserialize>::deserialize(deserializer)?;
                $read
            }
        }
    )+};
}
pub(crate) use exact_as;

exact_as! {
    Angle: Exactly<f64>,
        |angle| Exactly(angle.to_degrees_f64()),
        |degrees| Ok(Self::from_degrees_f64(degrees.0));
}

impl<T: Exact> Exact for Option<T> {
    fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        self.map(Exactly).serialize(serializer)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Option::<Exactly<T>>::deserialize(deserializer)?.map(|value| value.0))
    }
}

impl<T: Exact, const N: usize> Exact for [T; N]
where
    [Exactly<T>; N]: Serialize + de::DeserializeOwned,
{
    fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        self.map(Exactly).serialize(serializer)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(<[Exactly<T>; N]>::deserialize(deserializer)?.map(|item| item.0))
    }
}

/// Takes a `T` however it is spelt: as an integer, as a float or as a string.
struct Number<T>(PhantomData<T>);

/// Each closure gives the number, if it is one of the type.
macro_rules! numbers {
    ($($name:ident, $expecting:literal: $from_integer:expr, $from_float:expr, $from_text:expr;)+) => {$(
        impl Visitor<'_> for Number<$name> {
            type Value = $name;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str($expecting)
            }

            fn visit_u64<E: de::Error>(self, found: u64) -> Result<$name, E> {
                self.accept($from_integer(i128::from(found)), Unexpected::Unsigned(found))
            }

            fn visit_i64<E: de::Error>(self, found: i64) -> Result<$name, E> {
                self.accept($from_integer(i128::from(found)), Unexpected::Signed(found))
            }

            fn visit_f64<E: de::Error>(self, found: f64) -> Result<$name, E> {
                self.accept($from_float(found), Unexpected::Float(found))
            }

            fn visit_str<E: de::Error>(self, found: &str) -> Result<$name, E> {
                self.accept($from_text(found.trim().parse::<$name>().ok()), Unexpected::Str(found))
            }
        }
    )+};
}

impl<T> Number<T>
where
    Self: de::Expected,
{
    fn accept<E: de::Error>(&self, number: Option<T>, found: Unexpected<'_>) -> Result<T, E> {
        number.ok_or_else(|| E::invalid_value(found, self))
    }
}

fn finite<F: Copy + Into<f64>>(number: F) -> Option<F> {
    number.into().is_finite().then_some(number)
}

/// From 2⁵³ on, a float may be another integer rounded.
fn whole<T: TryFrom<i64>>(number: f64) -> Option<T> {
    let is_whole = number.abs() < (1_u64 << 53) as f64 && number as i64 as f64 == number;
    T::try_from(number as i64).ok().filter(|_| is_whole)
}

numbers! {
    f32, "a finite number within the range of f32":
        |n| Some(n as f32), |x| finite(x as f32), |x: Option<f32>| finite(x?);
    f64, "a finite number": |n| Some(n as f64), finite, |x: Option<f64>| finite(x?);
    u32, "a whole number from 0 to 4294967295": |n| u32::try_from(n).ok(), whole, |n| n;
    i64, "a whole number within the range of i64, with no fraction or exponent if it is 2^53 or more":
        |n| i64::try_from(n).ok(), whole, |n| n;
}

/// A string in text, and the number itself in a binary format.
macro_rules! quoted {
    ($($name:ident, $binary:ident;)+) => {$(
        impl Exact for $name {
            fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    // `Debug` gives the shortest digits that parse back, with an exponent where due.
                    serializer.collect_str(&format_args!("{self:?}"))
                } else {
                    self.serialize(serializer)
                }
            }

            fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    // People type bare numbers, and inside a tagged enum binary data claims to be text.
                    deserializer.deserialize_any(Number::<Self>(PhantomData))
                } else {
                    deserializer.$binary(Number::<Self>(PhantomData))
                }
            }
        }
    )+};
}

quoted! {
    f32, deserialize_f32;
    f64, deserialize_f64;
    i64, deserialize_i64;
}

/// A bare number, since every reader holds it exactly, though some write it back as `1.0`.
impl Exact for u32 {
    fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            // Not `deserialize_any`, which some of the formats that hold version 1 scenes lack.
            deserializer.deserialize_f64(Number::<Self>(PhantomData))
        } else {
            deserializer.deserialize_u32(Number::<Self>(PhantomData))
        }
    }
}

/// The `format` field of a stored form. Reading refuses any but the versions from 1 to `LATEST`.
#[derive(Clone, Copy, Serialize)]
#[serde(transparent)]
pub(crate) struct Version<const LATEST: u32>(pub u32);

impl<'de, const LATEST: u32> Deserialize<'de> for Version<LATEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::read(deserializer)? {
            found if (1..=LATEST).contains(&found) => Ok(Self(found)),
            found => Err(de::Error::custom(format_args!(
                "the save has the unknown format version {found}, and the latest is {LATEST}"
            ))),
        }
    }
}

/// Reads a string through a function, which gives `None` for any but the one described.
pub(crate) fn parse<'de, T, D: Deserializer<'de>>(
    deserializer: D,
    expected: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, D::Error> {
    struct Text<'a, F>(&'a str, F);

    impl<T, F: FnOnce(&str) -> Option<T>> Visitor<'_> for Text<'_, F> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.0)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            self.1(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self.0))
        }
    }

    deserializer.deserialize_str(Text(expected, parse))
}
