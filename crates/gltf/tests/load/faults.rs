//! How far a fault reaches, and what its error names.

use std::io;

use kinetree_gltf::{ErrorKind, Model};
use serde_json::{Value, json};

use crate::support::{assert_plays, assert_refused, load, plain, push};

/// The second clip has a buffer, a view and two accessors of its own.
fn two_clips() -> Value {
    let mut document = plain();
    for list in ["buffers", "bufferViews", "accessors", "animations"] {
        for item in document[list].as_array().unwrap().clone() {
            push(&mut document[list], item);
        }
    }
    document["bufferViews"][1]["buffer"] = json!(1);
    document["accessors"][2]["bufferView"] = json!(1);
    document["accessors"][3]["bufferView"] = json!(1);
    document["animations"][1]["samplers"][0] = json!({"input": 2, "output": 3});
    document["animations"][1]["name"] = json!("Take 001");
    document["extensionsRequired"] = json!(["X_zip"]);
    document
}

#[test]
fn any_fault_in_a_clip_or_its_data_spoils_only_that_clip() {
    let zipped = json!({"buffer": 1, "byteLength": 32, "extensions": {"X_zip": {}}});
    for (place, value, words) in [
        ("/animations/1", json!({"name": "Take 001"}), "channels"),
        ("/animations/1/channels", json!("none"), "channels"),
        ("/animations/1/channels/0/target/node", json!(-1), "channel 0: target.node"),
        ("/animations/1/samplers/0", json!({"input": 2}), "sampler 0: missing field `output`"),
        ("/accessors/2/count", json!("two"), "accessor 2: count"),
        ("/accessors/2/count", json!(1 << 23), "keys in one sampler"),
        ("/accessors/3", json!(null), "accessor 3"),
        ("/bufferViews/1/byteLength", json!(-4), "buffer view 1: byteLength"),
        ("/bufferViews/1", zipped, "X_zip"),
        ("/buffers/1/uri", json!("missing.bin"), "buffer 1: missing.bin"),
        ("/buffers/1/uri", json!("data:;base64,@"), "damaged"),
        ("/buffers/1/uri", json!(7), "buffer 1: uri"),
        ("/buffers/1/byteLength", json!(33), "truncated"),
        ("/buffers/1", json!({"uri": "vast.bin", "byteLength": 1_u64 << 40}), "over the limit"),
    ] {
        let mut document = two_clips();
        *document.pointer_mut(place).unwrap() = value;
        let text = document.to_string();
        let model =
            Model::from_bytes_with(text.as_bytes(), |_| Err(io::ErrorKind::NotFound.into()));
        assert_plays(model.clone());
        let error = model.unwrap().clip_named("Take 001").unwrap_err().to_string();
        assert!(error.starts_with("clip 1: ") && error.contains(words), "{place}: {error}");
    }
    let mut document = two_clips();
    document["animations"][1] = json!(7);
    assert_refused(load(&document).unwrap().clip(1), ErrorKind::Syntax, "clip 1: ");
}

#[test]
fn a_missing_buffer_is_asked_for_once() {
    let mut document = two_clips();
    document["bufferViews"][1]["buffer"] = json!(0);
    document["buffers"][0]["uri"] = json!("missing.bin");
    let mut asked = 0;
    let model = Model::from_bytes_with(document.to_string().as_bytes(), |_| {
        asked += 1;
        Err(io::ErrorKind::NotFound.into())
    });
    assert_refused(model.unwrap().clip(1), ErrorKind::Io(io::ErrorKind::NotFound), "missing.bin");
    assert_eq!(asked, 1);
}

#[test]
fn of_two_equal_keys_the_later_counts() {
    let text = plain().to_string();
    for key in "asset version nodes animations accessors buffers bufferViews name channels \
                samplers sampler target node count uri"
        .split_whitespace()
    {
        let once = format!(r#""{key}":"#);
        assert!(text.contains(&once), "{key}");
        let text = text.replace(&once, &format!(r#"{once}"earlier",{once}"#));
        let model = Model::from_bytes(text.as_bytes());
        assert_plays(model.clone());
        assert!(model.unwrap().clip_names().eq(["slide"]));
    }
}

#[test]
fn a_value_of_the_wrong_type_is_named_by_its_entry() {
    for (place, value, words) in [
        ("/nodes/7/scale/1", json!("big"), "node 7: scale[1]: "),
        ("/nodes/7", json!("big"), "node 7: "),
        ("/skins/0/joints/0", json!("hip"), "skin 0: joints[0]: "),
        ("/scenes/0/nodes/0", json!("hip"), "scene 0: nodes[0]: "),
        ("/nodes", json!({}), "nodes: "),
        ("/asset/version", json!(2), "asset: version: "),
    ] {
        let mut document = plain();
        document["nodes"] = json!(vec![json!({"scale": [1, 1, 1]}); 9]);
        (document["skins"], document["scenes"]) =
            (json!([{"joints": [1]}]), json!([{"nodes": [0]}]));
        *document.pointer_mut(place).unwrap() = value;
        assert_refused(load(&document), ErrorKind::Syntax, words);
    }
}
