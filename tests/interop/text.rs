//! What happens to a save between its writer and its reader.
#![allow(dead_code, reason = "the scenes' part needs `alloc`")]

use proptest::prelude::RngCore;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Number, Value};

pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::new()).unwrap()
}

/// Numbers from -1 to 1 that use all their digits.
pub fn random() -> impl FnMut() -> f64 {
    let mut source = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    move || source.next_u64() as i64 as f64 / i64::MAX as f64
}

fn rewritten(value: &Value, number: fn(f64) -> Number) -> Value {
    match value {
        Value::Number(old) => number(old.as_f64().unwrap()).into(),
        Value::Array(items) => items.iter().map(|item| rewritten(item, number)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, item)| (key.clone(), rewritten(item, number))).collect()
        }
        other => other.clone(),
    }
}

/// As a tool with one type of number writes it: `1` becomes `1.0`.
pub fn with_fractions(value: &Value) -> String {
    rewritten(value, |number| Number::from_f64(number).unwrap()).to_string()
}

/// As JavaScript writes it: `1.0` becomes `1`, and `-0.0` becomes `0`.
pub fn without_fractions(value: &Value) -> String {
    let shortest = |number: f64| match number as i64 {
        whole if whole as f64 == number => whole.into(),
        _ => Number::from_f64(number).unwrap(),
    };
    rewritten(value, shortest).to_string()
}

/// serde buffers what such an enum holds, and then calls it text whatever the format was.
#[derive(Serialize, serde::Deserialize)]
#[serde(tag = "type")]
enum Message<T> {
    Save { body: T },
}

/// The value after each way through a format, with the way's name.
pub fn journeys<T: Serialize + DeserializeOwned>(value: &T) -> Vec<(&'static str, T)> {
    let (text, tree) = (serde_json::to_string(value).unwrap(), serde_json::json!(value));
    let parse = |text: &str| serde_json::from_str(text).unwrap();
    let message = Message::Save { body: value };
    let Message::Save { body: tagged } =
        serde_json::from_str(&serde_json::to_string(&message).unwrap()).unwrap();
    let mut cbor = Vec::new();
    ciborium::into_writer(&message, &mut cbor).unwrap();
    let Message::Save { body: tagged_cbor } = ciborium::from_reader(&cbor[..]).unwrap();
    vec![
        ("JSON", parse(&text)),
        ("a reader", serde_json::from_reader(text.as_bytes()).unwrap()),
        ("text, then a Value", T::deserialize(text.parse::<Value>().unwrap()).unwrap()),
        ("a Value", T::deserialize(&tree).unwrap()),
        ("a Value, then text", parse(&tree.to_string())),
        ("1 as 1.0", parse(&with_fractions(&tree))),
        ("-0.0 as 0", parse(&without_fractions(&tree))),
        ("a tagged enum", tagged),
        ("a tagged enum in CBOR", tagged_cbor),
        ("postcard", postcard::from_bytes(&to_bytes(value)).unwrap()),
    ]
}

/// With `float_roundtrip` on anywhere in the build, the tests of exact text would prove nothing.
#[test]
fn this_build_of_serde_json_rounds_floats() {
    let mut random = random();
    let changes =
        |x: f64| serde_json::from_str::<f64>(&serde_json::json!(x).to_string()).unwrap() != x;
    assert!((0..1000).any(|_| changes(random() * 1e3)), "something turned on `float_roundtrip`");
}
