use kinetree::motion::{TrackError, Wrap};
use kinetree::rig::PackedClip3;
use kinetree_gltf::ErrorKind;
use serde_json::{Value, json};

use crate::support::{assert_plays, assert_refused, bytes, embedded, load, plain, pointer, push};

/// The plain clip of one second, with a second channel.
fn with_channel(target: Value, mode: &str, times: &[f32], values: &[f32]) -> Value {
    let mut document = plain();
    for (index, numbers) in [(1, times), (2, values)] {
        push(&mut document["buffers"], embedded(&bytes(numbers)));
        push(
            &mut document["bufferViews"],
            json!({"buffer": index, "byteLength": 4 * numbers.len()}),
        );
        push(
            &mut document["accessors"],
            json!({"bufferView": index, "componentType": 5126, "count": numbers.len(), "type": "SCALAR"}),
        );
    }
    let clip = &mut document["animations"][0];
    push(&mut clip["samplers"], json!({"input": 2, "output": 3, "interpolation": mode}));
    push(&mut clip["channels"], json!({"sampler": 1, "target": target}));
    document
}

fn weights() -> Value {
    json!({"node": 1, "path": "weights"})
}

#[test]
fn every_channel_counts_toward_the_length() {
    let pointers = ["/nodes/1/weights", "/nodes/1/weights/2", "/materials/0/alphaCutoff"];
    for target in pointers.map(pointer).into_iter().chain([weights()]) {
        let model = load(&with_channel(target, "LINEAR", &[0.0, 3.0], &[0.0, 1.0]));
        assert_plays(model.clone());
        let model = model.unwrap();
        let clip = model.clip(0).unwrap();
        let packed = PackedClip3::pack(clip, model.skeleton(), 1e-3).unwrap();
        assert_eq!([clip.timeline().end(), packed.timeline().end()], [3.0; 2]);
    }
}

#[test]
fn a_pointer_into_extras_moves_no_node() {
    for place in
        ["/nodes/0/extras/glow", "/nodes/0/extras/a/b/c", "/extras/x", "/scenes/0/extras/x"]
    {
        assert_plays(load(&with_channel(pointer(place), "LINEAR", &[0.0, 1.0], &[0.0, 1.0])));
    }
}

/// The joint, the target and the weight of each track, if it loops.
fn sample(document: &Value, time: f64) -> Vec<(usize, usize, f32)> {
    let model = load(document).unwrap();
    let tracks = model.morph_tracks(model.clip_index("slide").unwrap()).unwrap();
    tracks
        .iter()
        .map(|it| (it.joint, it.target, it.track.with_wrap(Wrap::Loop).sample(time)))
        .collect()
}

#[test]
fn each_target_has_a_track() {
    for target in [weights(), pointer("/nodes/1/weights"), pointer("/meshes/4/weights")] {
        let mut document = with_channel(target, "LINEAR", &[0.0, 2.0], &[0.0, 1.0, 1.0, 3.0]);
        document["nodes"] = json!([{"mesh": 4, "weights": [0, 0]}, {"mesh": 4, "children": [0]}]);
        assert_eq!(sample(&document, 0.5), [(0, 0, 0.25), (0, 1, 1.5)]);
    }
    let one = with_channel(pointer("/nodes/1/weights/5"), "STEP", &[0.0, 2.0], &[0.5, 1.0]);
    assert_eq!(sample(&one, 1.5), [(1, 5, 0.5)]);
}

/// Halfway along a span of 0.5, a Hermite cubic is its mean value plus (out − in) / 16.
#[test]
fn a_short_track_holds_its_ends_and_loops_with_its_clip() {
    let keys = [[9.0, 9.0], [1.0, 2.0], [4.0, 0.0], [0.0, 8.0], [3.0, 6.0], [9.0, 9.0]];
    let cubic = with_channel(weights(), "CUBICSPLINE", &[0.25, 0.75], keys.as_flattened());
    let linear = with_channel(weights(), "LINEAR", &[0.25, 0.75], &[1.0, 2.0, 3.0, 6.0]);
    for (document, middle) in [(cubic, [2.25, 3.5]), (linear, [2.0, 4.0])] {
        for (time, [a, b]) in [(0.125, [1.0, 2.0]), (0.5, middle), (0.875, [3.0, 6.0])] {
            for lap in [0.0, 7.0] {
                assert_eq!(sample(&document, lap + time), [(1, 0, a), (1, 1, b)]);
            }
        }
    }
}

#[test]
fn one_weight_may_jump() {
    let keys = [0.0, 0.0, 1.0, 1.0, 1.0, 5.0, 1.0, 5.0];
    let document = with_channel(weights(), "LINEAR", &[0.0, 1.0, 1.0, 2.0], &keys);
    assert!((sample(&document, 0.5)[1].2 - 0.5).abs() < 1e-6);
    assert_eq!(sample(&document, 1.0), [(1, 0, 1.0), (1, 1, 5.0)]);
}

#[test]
fn bad_weights_spoil_their_clip() {
    let short = TrackError::LengthMismatch { key: 2, expected: 2, found: 3 };
    for (target, values, kind) in [
        (weights(), &[0.0; 3][..], ErrorKind::Keys(short)),
        (
            weights(),
            &[0.0, 0.0, 0.0, f32::NAN],
            ErrorKind::Keys(TrackError::NonFiniteValue { key: 1 }),
        ),
        (pointer("/nodes/1/weights/0"), &[0.0; 4], ErrorKind::Invalid),
    ] {
        let model = load(&with_channel(target, "LINEAR", &[0.0, 1.0], values)).unwrap();
        assert_refused(model.morph_tracks(0), kind, "clip 0: node 1: ");
    }
    let mut document = with_channel(weights(), "LINEAR", &[0.0], &[0.0]);
    document["accessors"][3] = json!({"componentType": 5126, "count": u64::MAX, "type": "SCALAR"});
    assert_refused(load(&document).unwrap().clip(0), ErrorKind::Limit, "1048576 morph tracks");
}
