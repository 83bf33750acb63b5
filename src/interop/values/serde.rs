//! The stored form of the value types: format version 1. A change here breaks users' files.

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};

use super::types::*;
use crate::interop::exact::{Exactly, exact_as};
use crate::interop::{SavedLocal, stored_as};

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

impl SavedLocal for Transform3 {}
impl SavedLocal for Affine2 {}
impl SavedLocal for Affine3 {}

impl SavedLocal for Transform2 {
    fn read_plain<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { translation, rotation, scale } = Parts::deserialize(deserializer)?;
        Ok(Self { translation, rotation: computed_rot2(rotation)?, scale })
    }
}

/// A belt's links can be a few roundings further from unit length than `try_from_array` lets pass.
fn computed_rot2<E: de::Error>(cos_sin: Vec2) -> Result<Rot2, E> {
    if (cos_sin.length_squared() - 1.0).abs() <= 84.0 * Float::EPSILON {
        return Ok(Rot2::from_unit(cos_sin.x, cos_sin.y));
    }
    Rot2::try_from_array(cos_sin.to_array()).ok_or_else(|| E::custom(BAD_ROT2))
}

type Floats<const N: usize> = Exactly<[Float; N]>;

// The same layouts, as parts of saved state.
exact_as! {
    Vec2: Floats<2>, |v| Exactly(v.to_array()), |xy| Ok(Self::from_array(xy.0));
    Vec3: Floats<3>, |v| Exactly(v.to_array()), |xyz| Ok(Self::from_array(xyz.0));
    Quat: Floats<4>, |q| Exactly(q.to_array()), |xyzw| Ok(Self::from_array(xyzw.0));
    Rot2: Floats<2>, |r| Exactly(r.to_array()), |cos_sin| computed_rot2(Vec2::from_array(cos_sin.0));
    Mat3: Floats<9>, |m| Exactly(m.to_cols_array()), |all| Ok(Self::from_cols_array(&all.0));
    Affine2: Floats<6>, |m| Exactly(m.to_cols_array()), |all| Ok(Self::from_cols_array(&all.0));
    Affine3: Floats<12>, |m| Exactly(m.to_cols_array()), |all| Ok(Self::from_cols_array(&all.0));
    Transform2: Parts<Exactly<Vec2>, Exactly<Rot2>>,
        |t| Parts { translation: Exactly(t.translation), rotation: Exactly(t.rotation), scale: Exactly(t.scale) },
        |p| Ok(Self { translation: p.translation.0, rotation: p.rotation.0, scale: p.scale.0 });
    Transform3: Parts<Exactly<Vec3>, Exactly<Quat>>,
        |t| Parts { translation: Exactly(t.translation), rotation: Exactly(t.rotation), scale: Exactly(t.scale) },
        |p| Ok(Self { translation: p.translation.0, rotation: p.rotation.0, scale: p.scale.0 });
}
