//! `meshopt.json` holds made-up numbers as meshoptimizer 1.3 encodes them, and as it decodes them.

use base64::prelude::{BASE64_STANDARD, Engine};
use kinetree::Vec3;
use kinetree::rig::ChannelTrack;
use kinetree_gltf::{Error, ErrorKind};
use serde_json::{Value, json};

use crate::support::{assert_plays, assert_refused, embedded, load, plain, push, slide};

const EXT: &str = "EXT_meshopt_compression";
const KHR: &str = "KHR_meshopt_compression";

fn cases() -> Vec<Value> {
    serde_json::from_str(include_str!("meshopt.json")).unwrap()
}

fn bytes(case: &Value, field: &str) -> Vec<u8> {
    BASE64_STANDARD.decode(case[field].as_str().unwrap()).unwrap()
}

/// Adds view 1, laid out as gltfpack does it: its own buffer is only a placeholder.
fn compress(document: &mut Value, extension: &str, case: &Value, stream: &[u8]) {
    let length = case["count"].as_u64().unwrap() * case["byteStride"].as_u64().unwrap();
    let mut fields = case.clone();
    (fields["buffer"], fields["byteOffset"]) = (json!(1), json!(4));
    fields["byteLength"] = json!(stream.len());
    push(&mut document["buffers"], embedded(&[&[9; 4], stream, &[9; 4]].concat()));
    let placeholder = json!({"byteLength": length, "extensions": {extension: {"fallback": true}}});
    push(&mut document["buffers"], placeholder);
    let view = json!({"buffer": 2, "byteLength": length, "extensions": {extension: fields}});
    push(&mut document["bufferViews"], view);
    document["extensionsRequired"] = json!([extension]);
}

/// The size and the glTF type of the integers that a filter writes.
fn component(case: &Value) -> (usize, u32) {
    match (case["filter"].as_str().unwrap(), case["byteStride"] == 8) {
        ("QUATERNION" | "OCTAHEDRAL", true) => (2, 5122),
        ("OCTAHEDRAL", false) => (1, 5120),
        ("COLOR", true) => (2, 5123),
        _ => (1, 5121),
    }
}

/// A clip whose translations are the integers of view 1.
fn reader(case: &Value) -> Value {
    let (size, kind) = component(case);
    let count = bytes(case, "plain").len() / size / 3;
    let times: Vec<_> = (0..count).map(|key| key as f32).collect();
    let mut document = slide("STEP", &times, &times);
    document["accessors"][1] =
        json!({"bufferView": 1, "componentType": kind, "count": count, "type": "VEC3"});
    document
}

fn keys(document: &Value) -> Result<Vec<Vec3>, Error> {
    let model = load(document)?;
    let track = model.clip(0)?.channels().next().unwrap().track();
    let ChannelTrack::Translation(track) = track else { panic!() };
    Ok(track.values().to_vec())
}

fn decoded(extension: &str, case: &Value, stream: &[u8]) -> Result<Vec<Vec3>, Error> {
    let mut document = reader(case);
    compress(&mut document, extension, case, stream);
    keys(&document)
}

#[test]
fn every_mode_and_filter_gives_the_numbers_of_meshoptimizer() {
    for case in cases() {
        let (mut document, data) = (reader(&case), bytes(&case, "plain"));
        push(&mut document["buffers"], embedded(&data));
        push(&mut document["bufferViews"], json!({"buffer": 1, "byteLength": data.len()}));
        let want = keys(&document).unwrap();
        // The specification lets the filters that round differ by one.
        let is_exact = case["filter"] == "NONE" || case["filter"] == "EXPONENTIAL";
        let allowed = if is_exact { 0.0 } else { 1.0 };
        for extension in [EXT, KHR] {
            let got = decoded(extension, &case, &bytes(&case, "stream")).unwrap();
            assert_eq!(got.len(), want.len());
            for (&got, &want) in got.iter().zip(&want) {
                let error = (got - want).abs().max_element();
                assert!(error <= allowed, "{}: {got:?} for {want:?}", case["name"]);
            }
        }
    }
}

#[test]
fn a_skin_may_be_compressed() {
    let matrix = [2.0_f32, 0., 0., 0., 0., 2., 0., 0., 0., 0., 2., 0., 5., 6., 7., 1.];
    // The one element equals the baseline at the stream's end, so each byte's deltas are zero.
    let stream = [&[0xa0][..], &[0; 64], &matrix.map(f32::to_le_bytes).concat()].concat();
    let mut document = plain();
    let layout = json!({"mode": "ATTRIBUTES", "count": 1, "byteStride": 64});
    compress(&mut document, EXT, &layout, &stream);
    let matrices = json!({"bufferView": 1, "componentType": 5126, "count": 1, "type": "MAT4"});
    push(&mut document["accessors"], matrices);
    document["skins"] = json!([{"joints": [1], "inverseBindMatrices": 2}]);
    let inverse = load(&document).unwrap().skins()[0].inverse_binds()[0];
    assert_eq!(inverse.transform_point(Vec3::ONE), Vec3::new(7.0, 8.0, 9.0));
}

#[test]
fn a_damaged_stream_is_an_error_or_other_numbers_and_never_a_panic() {
    for case in cases() {
        let stream = bytes(&case, "stream");
        let damaged = |stream: &[u8]| {
            let result = decoded(KHR, &case, stream);
            assert_refused(result, ErrorKind::Buffer, "buffer view 1: its compressed data");
        };
        (0..stream.len()).step_by(7).for_each(|length| damaged(&stream[..length / 2]));
        damaged(&[&[stream[0] + 2], &stream[1..]].concat());
        damaged(&[&stream[..], &[0; 64]].concat());
        for (at, byte) in (0..stream.len()).zip([0, 0xff, 0x80, 0x7f, 0x33].iter().cycle()) {
            let mut changed = stream.clone();
            changed[at] = *byte;
            if let Err(error) = decoded(KHR, &case, &changed) {
                assert_eq!(error.kind(), ErrorKind::Buffer, "{error}");
            }
        }
    }
}

#[test]
fn a_wrong_layout_is_named() {
    let case = &cases()[0];
    for (field, value, words) in [
        ("byteStride", json!(0), "byteStride"),
        ("byteStride", json!(6), "byteStride"),
        ("byteStride", json!(4), "byteStride"),
        ("count", json!(13), "count"),
        ("count", json!(u64::MAX), "count"),
        ("mode", json!("INDICES"), "byteStride"),
        ("byteOffset", json!(u64::MAX), "past the end"),
        ("buffer", json!(7), "no buffer 7"),
    ] {
        let mut document = reader(case);
        compress(&mut document, EXT, case, &bytes(case, "stream"));
        document["bufferViews"][1]["extensions"][EXT][field] = value;
        assert_refused(keys(&document), ErrorKind::Invalid, words);
    }
}

#[test]
fn a_vast_count_spoils_only_its_clip() {
    for (count, kind, words) in [
        (1 << 26, ErrorKind::Buffer, "damaged"),
        ((1 << 26) + 1, ErrorKind::Limit, "268435456 bytes"),
    ] {
        let mut document = plain();
        let layout = json!({"mode": "ATTRIBUTES", "count": count, "byteStride": 4});
        compress(&mut document, KHR, &layout, &[&[0xa1][..], &[0xaa; 9], &[0; 24]].concat());
        let values = json!({"bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3"});
        push(&mut document["accessors"], values);
        let mut clip = document["animations"][0].clone();
        clip["samplers"][0]["output"] = json!(2);
        push(&mut document["animations"], clip);
        assert_plays(load(&document));
        assert_refused(load(&document).unwrap().clip(1), kind, words);
    }
}
