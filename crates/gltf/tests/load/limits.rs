use kinetree::motion::TrackError;
use kinetree_gltf::{ErrorKind, Model};
use serde_json::{Value, json};

use crate::support::{assert_plays, assert_refused, load, plain, push, slide};

fn without_view(accessor: &mut Value, count: u64) {
    accessor.as_object_mut().unwrap().remove("bufferView");
    accessor["count"] = json!(count);
}

#[test]
fn a_count_alone_sizes_nothing() {
    let mut document = plain();
    without_view(&mut document["accessors"][1], 1 << 30);
    let mismatch = TrackError::LengthMismatch { key: 2, expected: 2, found: 1 << 30 };
    assert_refused(load(&document).unwrap().clip(0), ErrorKind::Keys(mismatch), "");
    without_view(&mut document["accessors"][0], 1 << 22);
    assert_refused(load(&document).unwrap().clip(0), ErrorKind::Invalid, "no buffer view");
    document["accessors"][0]["count"] = json!((1 << 22) + 1);
    assert_refused(load(&document).unwrap().clip(0), ErrorKind::Limit, "4194304 keys");

    let mut document = plain();
    push(
        &mut document["accessors"],
        json!({"componentType": 5126, "count": u64::MAX, "type": "MAT4"}),
    );
    document["skins"] = json!([{"joints": [1], "inverseBindMatrices": 2}]);
    assert_refused(load(&document), ErrorKind::Invalid, "skin 0: inverse bind matrix 0");
}

#[test]
fn many_clips_over_one_buffer_are_refused_before_it_is_read() {
    let mut document = plain();
    document["buffers"][0]["uri"] = json!("never-read.bin");
    document["accessors"][0]["count"] = json!(1 << 16);
    document["animations"] = json!(vec![document["animations"][0].clone(); 257]);
    assert_refused(load(&document), ErrorKind::Limit, "67108864 numbers");
    document["animations"].as_array_mut().unwrap().pop();
    assert_refused(load(&document), ErrorKind::ExternalBuffer, "never-read.bin");
}

#[test]
fn many_channels_of_one_sampler_count_once() {
    let times: Vec<f32> = (0..10_000_u16).map(f32::from).collect();
    let mut document = slide("LINEAR", &times, &times.iter().map(|t| 4.0 * t).collect::<Vec<_>>());
    let channels = &mut document["animations"][0]["channels"];
    *channels = json!(vec![channels[0].clone(); 2000]);
    assert_plays(load(&document));
}

#[test]
fn long_lists_and_large_buffers_are_refused() {
    let with = |name: &str, item: &str, count: usize| {
        let items = format!("{item},").repeat(count - 1);
        let text = format!(r#"{{"asset": {{"version": "2.0"}}, "{name}": [{items}{item}]}}"#);
        Model::from_bytes(text.as_bytes())
    };
    assert_refused(with("nodes", "{}", (1 << 20) + 1), ErrorKind::Limit, "1048576 nodes");
    assert_refused(with("animations", "{}", (1 << 16) + 1), ErrorKind::Limit, "65536 clips");
    assert_refused(with("scenes", "{}", (1 << 16) + 1), ErrorKind::Limit, "65536 scenes");
    assert_refused(with("extras", "0", 1 << 23), ErrorKind::Limit, "8388608 JSON values");
    let node = format!(r#"{{"extras": [{}0]}}"#, "{},".repeat(1 << 16));
    assert_refused(with("nodes", &node, 1), ErrorKind::Limit, "65536 JSON objects");

    let mut document = plain();
    document["buffers"][0] = json!({"uri": "vast.bin", "byteLength": (1 << 30) + 1});
    assert_refused(load(&document).unwrap().clip(0), ErrorKind::Limit, "bytes of external buffers");
}
