//! The stored form of angles and Euler orders: format version 1. A change here breaks users' files.

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

use super::exact;
use crate::math::{Angle, EulerRot};

/// Stores each type as another that serde knows. Reading goes through a constructor.
macro_rules! stored_as {
    ($($name:ty: $stored:ty, |$value:ident| $write:expr, |$raw:ident| $read:expr;)+) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                <$stored as serde::Serialize>::serialize(&$write, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let $raw = <$stored as serde::Deserialize>::deserialize(from)?;
                $read
            }
        }
    )+};
}
pub(crate) use stored_as;

stored_as! {
    Angle: f64, |angle| angle.to_degrees_f64(), |degrees| Ok(Self::from_degrees_f64(degrees));
}

/// A transform or an affine, in both of its stored forms.
pub(crate) trait SavedLocal: exact::Exact + de::DeserializeOwned {
    /// Reads bare numbers, and normalises no value that the library can compute.
    fn read_plain<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

/// A string in binary formats too, where a derived enum would store its position in the source.
macro_rules! euler_names {
    ($($order:ident)+) => {
        impl Serialize for EulerRot {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(match self {
                    $(Self::$order => stringify!($order)),+
                })
            }
        }

        impl<'de> Deserialize<'de> for EulerRot {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let expected = concat!("an Euler order:", $(" ", stringify!($order)),+);
                exact::parse(deserializer, expected, |name| match name {
                    $(stringify!($order) => Some(Self::$order),)+
                    _ => None,
                })
            }
        }
    };
}

euler_names!(XYZ XZY YXZ YZX ZXY ZYX XYX XZX YXY YZY ZXZ ZYZ);
