//! The stored form of the math types: format version 1. A change here breaks users' files.

use core::fmt;

use serde::de::{self, Deserializer, Unexpected};
use serde::{Deserialize, Serialize, Serializer};

use crate::math::{
    Affine2, Affine3, Angle, EulerRot, Mat3, Mat4, Quat, Rot2, Transform2, Transform3, Vec2, Vec3,
    Vec4,
};

/// Stores each type as another that serde knows. Reading goes through a constructor.
macro_rules! stored_as {
    ($($name:ident: $stored:ty, |$value:ident| $write:expr, |$raw:ident| $read:expr;)+) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = *self;
                <$stored>::serialize(&$write, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $raw = <$stored>::deserialize(deserializer)?;
                $read
            }
        }
    )+};
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Transform", expecting = "a transform: translation, rotation and scale")]
struct Parts<V, R> {
    translation: V,
    rotation: R,
    scale: V,
}

const BAD_ROT2: &str = "a Rot2's [cos, sin] must be finite and not both zero";

stored_as! {
    Angle: f64, |angle| angle.to_degrees_f64(), |degrees| Ok(Self::from_degrees_f64(degrees));
    Vec2: [f32; 2], |v| v.to_array(), |xy| Ok(Self::from_array(xy));
    Vec3: [f32; 3], |v| v.to_array(), |xyz| Ok(Self::from_array(xyz));
    Vec4: [f32; 4], |v| v.to_array(), |xyzw| Ok(Self::from_array(xyzw));
    Quat: [f32; 4], |q| q.to_array(), |xyzw| Ok(Self::from_array(xyzw));
    Rot2: [f32; 2], |r| r.to_array(), |cos_sin| Self::try_from_array(cos_sin)
        .ok_or_else(|| de::Error::custom(BAD_ROT2));
    Mat3: [f32; 9], |m| m.to_cols_array(), |entries| Ok(Self::from_cols_array(&entries));
    Mat4: [f32; 16], |m| m.to_cols_array(), |entries| Ok(Self::from_cols_array(&entries));
    Affine2: [f32; 6], |m| m.to_cols_array(), |entries| Ok(Self::from_cols_array(&entries));
    Affine3: [f32; 12], |m| m.to_cols_array(), |entries| Ok(Self::from_cols_array(&entries));
    Transform2: Parts<Vec2, Rot2>,
        |t| Parts { translation: t.translation, rotation: t.rotation, scale: t.scale },
        |p| Ok(Self { translation: p.translation, rotation: p.rotation, scale: p.scale });
    Transform3: Parts<Vec3, Quat>,
        |t| Parts { translation: t.translation, rotation: t.rotation, scale: t.scale },
        |p| Ok(Self { translation: p.translation, rotation: p.rotation, scale: p.scale });
}

/// Reading that gives back the bits of any value that the library can compute.
pub(crate) trait ReadExactly: de::DeserializeOwned {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

impl ReadExactly for Transform3 {}
impl ReadExactly for Affine2 {}
impl ReadExactly for Affine3 {}

/// A belt's links can be a few roundings further from unit length than `try_from_array` lets pass.
impl ReadExactly for Transform2 {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { translation, rotation, scale } = Parts::<_, Vec2>::deserialize(deserializer)?;
        let rotation = if (rotation.length_squared() - 1.0).abs() <= 1e-5 {
            Rot2::from_unit(rotation.x, rotation.y)
        } else {
            Rot2::try_from_array(rotation.to_array()).ok_or_else(|| de::Error::custom(BAD_ROT2))?
        };
        Ok(Self { translation, rotation, scale })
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

        impl de::Visitor<'_> for OrderName {
            type Value = EulerRot;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(concat!("an Euler order:", $(" ", stringify!($order)),+))
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<EulerRot, E> {
                match name {
                    $(stringify!($order) => Ok(EulerRot::$order),)+
                    _ => Err(E::invalid_value(Unexpected::Str(name), &self)),
                }
            }
        }
    };
}

struct OrderName;

euler_names!(XYZ XZY YXZ YZX ZXY ZYX XYX XZX YXY YZY ZXZ ZYZ);

impl<'de> Deserialize<'de> for EulerRot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(OrderName)
    }
}
