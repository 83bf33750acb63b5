use std::fmt::Debug;

use kinetree::{Angle, EulerRot};
use proptest::array::uniform16;
use proptest::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::types::*;
use crate::counting;
use crate::support::seeded;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Everything {
    angle: Angle,
    vec2: Vec2,
    vec3: Vec3,
    vec4: Vec4,
    rot2: Rot2,
    quat: Quat,
    mat3: Mat3,
    mat4: Mat4,
    affine2: Affine2,
    affine3: Affine3,
    transform2: Transform2,
    transform3: Transform3,
    orders: [EulerRot; 12],
}

fn everything() -> Everything {
    use EulerRot::*;
    let rot2 = Rot2::try_from_array([0.6, -0.8]).unwrap();
    let quat = Quat::from_xyzw(0.1, -0.7, 0.5, -0.5);
    Everything {
        angle: Angle::from_degrees_f64(450.1),
        vec2: Vec2::from_array(counting()),
        vec3: Vec3::from_array(counting()),
        vec4: Vec4::from_array(counting()),
        rot2,
        quat,
        mat3: Mat3::from_cols_array(&counting()),
        mat4: Mat4::from_cols_array(&counting()),
        affine2: Affine2::from_cols_array(&counting()),
        affine3: Affine3::from_cols_array(&counting()),
        transform2: Transform2::from_xy(1.0, 2.0)
            .with_rotation(rot2)
            .with_scale(Vec2::new(3.0, -4.0)),
        transform3: Transform3::from_xyz(1.0, 2.0, 3.0)
            .with_rotation(quat)
            .with_scale(Vec3::new(4.0, -5.0, 6.0)),
        orders: [XYZ, XZY, YXZ, YZX, ZXY, ZYX, XYX, XZX, YXY, YZY, ZXZ, ZYZ],
    }
}

fn binary(value: &impl Serialize) -> Vec<u8> {
    postcard::to_slice(value, &mut [0; 1024]).unwrap().to_vec()
}

#[test]
fn the_text_form_is_version_1() {
    let fixture = include_str!("../../fixtures/format-1.json");
    let compact: String = fixture.split_whitespace().collect();
    assert_eq!(serde_json::to_string(&everything()).unwrap(), compact);
    assert_eq!(serde_json::from_str::<Everything>(fixture).unwrap(), everything());
}

#[test]
fn the_positional_form_is_version_1() {
    let bytes: Vec<u8> = POSTCARD
        .lines()
        .flat_map(|line| line.split_whitespace().skip(1))
        .flat_map(|word| (0..word.len()).step_by(2).map(move |i| &word[i..i + 2]))
        .map(|digits| u8::from_str_radix(digits, 16).unwrap())
        .collect();
    assert_eq!(binary(&everything()), bytes);
    assert_eq!(postcard::from_bytes::<Everything>(&bytes).unwrap(), everything());
    for length in 0..bytes.len() {
        assert!(postcard::from_bytes::<Everything>(&bytes[..length]).is_err());
    }
}

#[track_caller]
fn refusal<T: DeserializeOwned + Debug>(json: &str) -> String {
    serde_json::from_str::<T>(json).unwrap_err().to_string()
}

#[test]
fn a_rot2_is_read_through_its_constructor() {
    assert_eq!(serde_json::from_str::<Rot2>("[3, 4]").unwrap().to_array(), [0.6, 0.8]);
    assert!(refusal::<Rot2>("[0, 0]").contains("not both zero"));
    let flat = r#"{"translation": [0, 0], "rotation": [0, 0], "scale": [1, 1]}"#;
    assert!(refusal::<Transform2>(flat).contains("Rot2"));
    for bad in [Float::NAN, Float::INFINITY] {
        assert!(postcard::from_bytes::<Rot2>(&binary(&[bad, 1.0])).is_err());
    }
}

#[test]
fn malformed_input_is_refused_with_its_cause() {
    assert!(refusal::<Vec3>("[1, 2]").contains("length 3"));
    assert!(refusal::<Vec3>("[1, 2, 3, 4]").contains("trailing"));
    assert!(refusal::<Affine2>("[1, 0, 0, 1]").contains("length 6"));
    assert!(refusal::<Transform3>(r#"{"translation": [0, 0, 0]}"#).contains("`rotation`"));
    assert!(refusal::<Transform3>("1").contains("a transform"));
    assert!(refusal::<EulerRot>(r#""XXY""#).contains("XYZ XZY"));
}

/// Reads each type from the front of the bytes and writes it back.
macro_rules! each_type {
    ($check:ident, $bytes:expr) => {
        each_type!($check, $bytes, Angle Vec2 Vec3 Vec4 Quat Mat3 Mat4 Affine2 Affine3 Transform3)
    };
    ($check:ident, $bytes:expr, $($name:ident)+) => {{
        $($check(postcard::from_bytes::<$name>($bytes).unwrap(), $bytes);)+
    }};
}

fn survives_binary<T: Serialize>(value: T, source: &[u8]) {
    assert_eq!(binary(&value), source[..size_of::<T>()]);
}

fn survives_text<T: Serialize + DeserializeOwned>(value: T, source: &[u8]) {
    let text = serde_json::to_string(&value).unwrap();
    survives_binary(T::deserialize(parse_without_rounding(&text)).unwrap(), source);
}

/// A plain value's floats are bare numbers, which serde_json's own parser may round.
fn parse_without_rounding(text: &str) -> Value {
    fn unquoted(value: Value) -> Value {
        match value {
            Value::String(digits) => digits.parse::<f64>().unwrap().into(),
            Value::Array(items) => items.into_iter().map(unquoted).collect(),
            Value::Object(fields) => {
                fields.into_iter().map(|(key, item)| (key, unquoted(item))).collect()
            }
            other => other,
        }
    }
    const MARKS: [char; 4] = ['[', ']', ',', ':'];
    let quoted = text.split_inclusive(MARKS).map(|piece| match piece.trim_end_matches(MARKS) {
        word if word.parse::<f64>().is_ok() => piece.replacen(word, &format!("{word:?}"), 1),
        _ => piece.to_owned(),
    });
    unquoted(quoted.collect::<String>().parse().unwrap())
}

fn finite() -> impl Strategy<Value = Float> {
    use super::types::any_float::*;
    POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO
}

fn between(low: Float, high: Float) -> impl Strategy<Value = Float> {
    low..high
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_bits_survive_a_binary_format(bits in uniform16(any::<u64>())) {
        each_type!(survives_binary, bits.map(u64::to_le_bytes).as_flattened());
    }

    #[test]
    fn finite_bits_survive_json(numbers in uniform16(finite())) {
        each_type!(survives_text, numbers.map(Float::to_le_bytes).as_flattened());
    }

    #[test]
    fn a_rot2_keeps_its_bits_however_it_was_made(
        degrees in [-360f64..360.0, -360f64..360.0], scale in [between(0.6, 1.6), between(-1.6, 1.6)], t in between(-3.0, 3.0),
    ) {
        let [turn, other] = degrees.map(|degrees| Rot2::from_angle(Angle::from_degrees_f64(degrees)));
        let transform = Transform2::from_xy(t, -t).with_rotation(turn).with_scale(scale.into());
        let fitted = transform.to_affine().nearest_transform().rotation;
        for rotation in [turn, turn * other, turn.inverse(), turn.slerp(other, t), fitted] {
            let transform = transform.with_rotation(rotation);
            survives_text(transform, &binary(&transform));
        }
    }
}
