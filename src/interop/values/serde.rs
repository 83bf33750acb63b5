//! The stored form of the value types: format version 1. A change here breaks users' files.

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

use super::types::*;
use crate::interop::ReadExactly;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Transform", expecting = "a transform: translation, rotation and scale")]
struct Parts<V, R> {
    translation: V,
    rotation: R,
    scale: V,
}

const BAD_ROT2: &str = "a Rot2's [cos, sin] must be finite and not both zero";

stored_as! {
    Vec2: [Float; 2], |v| v.to_array(), |xy| Ok(Self::from_array(xy));
    Vec3: [Float; 3], |v| v.to_array(), |xyz| Ok(Self::from_array(xyz));
    Vec4: [Float; 4], |v| v.to_array(), |xyzw| Ok(Self::from_array(xyzw));
    Quat: [Float; 4], |q| q.to_array(), |xyzw| Ok(Self::from_array(xyzw));
    Rot2: [Float; 2], |r| r.to_array(), |cos_sin| Self::try_from_array(cos_sin)
        .ok_or_else(|| de::Error::custom(BAD_ROT2));
    Mat3: [Float; 9], |m| m.to_cols_array(), |entries| Ok(Self::from_cols_array(&entries));
    Mat4: [Float; 16], |m| m.to_cols_array(), |entries| Ok(Self::from_cols_array(&entries));
    Affine2: [Float; 6], |m| m.to_cols_array(), |entries| Ok(Self::from_cols_array(&entries));
    Affine3: [Float; 12], |m| m.to_cols_array(), |entries| Ok(Self::from_cols_array(&entries));
    Transform2: Parts<Vec2, Rot2>,
        |t| Parts { translation: t.translation, rotation: t.rotation, scale: t.scale },
        |p| Ok(Self { translation: p.translation, rotation: p.rotation, scale: p.scale });
    Transform3: Parts<Vec3, Quat>,
        |t| Parts { translation: t.translation, rotation: t.rotation, scale: t.scale },
        |p| Ok(Self { translation: p.translation, rotation: p.rotation, scale: p.scale });
}

impl ReadExactly for Transform3 {}
impl ReadExactly for Affine2 {}
impl ReadExactly for Affine3 {}

/// A belt's links can be a few roundings further from unit length than `try_from_array` lets pass.
impl ReadExactly for Transform2 {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { translation, rotation, scale } = Parts::<_, Vec2>::deserialize(deserializer)?;
        let rotation = if (rotation.length_squared() - 1.0).abs() <= 84.0 * Float::EPSILON {
            Rot2::from_unit(rotation.x, rotation.y)
        } else {
            Rot2::try_from_array(rotation.to_array()).ok_or_else(|| de::Error::custom(BAD_ROT2))?
        };
        Ok(Self { translation, rotation, scale })
    }
}
