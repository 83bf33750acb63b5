use std::path::Path;

use serde_json::{Value, json};

use crate::asset::{AT_ONE_SECOND, Asset, run, save};

#[track_caller]
fn assert_says(path: &Path, arguments: &[&str], cause: &str) {
    let error = run(path, arguments).unwrap_err();
    assert!(error.contains(cause), "`{error}` does not say `{cause}`");
}

#[test]
fn a_missing_or_foreign_file_is_named() {
    assert_says(&save("").with_file_name("absent.glb"), &[], "absent.glb");
    assert_says(&save(""), &[], "not valid JSON");
    assert_says(&save("[1]"), &[], "not glTF");
    assert_says(&save(b"\xff\xfe{\0}\0"), &[], "UTF-16");
}

#[test]
fn a_missing_or_truncated_buffer_is_named() {
    let asset = Asset::arm();
    let path = save(asset.document(Some("keys.bin")).to_string());
    assert_says(&path, AT_ONE_SECOND, "buffer 0: keys.bin");
    std::fs::write(path.with_file_name("keys.bin"), &asset.bytes[..31]).unwrap();
    assert_says(&path, AT_ONE_SECOND, "truncated: 31 bytes of 32");
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let asset = Asset::arm();
    for bytes in [asset.glb_bytes(), asset.embedded().to_string().into_bytes()] {
        for length in (0..24).chain((24..bytes.len()).rev().step_by(29)) {
            assert!(run(&save(&bytes[..length]), &[]).is_err(), "{length} bytes");
        }
    }
    let mut bytes = asset.glb_bytes();
    bytes[8..12].fill(0);
    assert_says(&save(bytes), &[], "its header says 0");
}

#[test]
fn nodes_that_are_no_tree_are_refused() {
    for (nodes, cause) in [
        (json!([{"children": [0]}]), "cycle"),
        (json!([{}, {"children": [2]}, {"children": [1]}]), "cycle"),
        (json!([{"children": [2]}, {"children": [2]}, {}]), "node 2 has two parents, 0 and 1"),
        (json!([{"children": [5]}]), "no node 5"),
        (json!([{"matrix": vec![1; 16]}]), "node 0: the bottom row"),
        (json!([{"scale": [1e39, 1, 1]}]), "node 0: a value is NaN or infinite"),
        (
            json!([{"scale": [1e30, 1, 1], "children": [1]}, {"scale": [1e30, 1, 1]}]),
            "node 1 is too large",
        ),
    ] {
        assert_says(&Asset::new(nodes).gltf(), &[], cause);
    }
}

#[test]
fn a_bad_command_line_is_explained() {
    let path = Asset::arm().gltf();
    for (arguments, cause) in [
        (&["--clip", "1"][..], "no clip 1; the file has 0 (wave)"),
        (&["--clip", "run"], "no clip run"),
        (&["--clip"], "--clip needs a value"),
        (&["--time", "1"], "needs a --clip"),
        (&["--clip", "0", "--time", "NaN"], "number of seconds"),
        (&["--format", "xml"], "tree or trace"),
        (&["--fast"], "unknown option --fast"),
        (&["other.glb"], "one file at a time"),
    ] {
        assert_says(&path, arguments, cause);
    }
    assert_says("--format=tree".as_ref(), &[], "name a .gltf or .glb");
}

fn changed(document: &Value, pointer: &str, value: Value) -> std::path::PathBuf {
    let mut document = document.clone();
    *document.pointer_mut(pointer).unwrap() = value;
    save(document.to_string())
}

#[test]
fn a_bad_entry_is_named() {
    let document = Asset::arm().embedded();
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "only 2.0"),
        ("/accessors/0/count", json!(3), "accessor 0: it runs past the end of buffer view 0"),
        ("/accessors/0/count", json!(1), "node 0: key 1 is incomplete"),
        ("/accessors/0/type", json!("VEC2"), "2 components where 3"),
        ("/bufferViews/0/byteOffset", json!(12), "past the end of its buffer"),
        ("/bufferViews/1/byteOffset", json!(12), "the time of key 1 is not later"),
        ("/animations/0/samplers/0/output", json!(7), "no accessor 7"),
        ("/animations/0/samplers/0/interpolation", json!("EASE"), "STEP, LINEAR or CUBICSPLINE"),
        ("/animations/0/channels/0/target/path", json!("Scale"), "path is not translation"),
        ("/nodes/1/translation/0", json!("far"), "node 1: translation[0]: invalid type"),
        ("/animations/0/channels/0/target/node", json!(2), "no node 2"),
        ("/buffers/0/uri", json!("data:;base64,@"), "damaged"),
    ] {
        assert_says(&changed(&document, pointer, value), AT_ONE_SECOND, cause);
    }
}

fn number_pointers(value: &Value, here: &str) -> Vec<String> {
    let below = |key: String, item| number_pointers(item, &format!("{here}/{key}"));
    match value {
        Value::Number(_) => vec![here.to_owned()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(i, item)| below(i.to_string(), item)).collect()
        }
        Value::Object(items) => {
            items.iter().flat_map(|(key, item)| below(key.clone(), item)).collect()
        }
        _ => Vec::new(),
    }
}

/// `run` holds each outcome to a result or a one-line error.
#[test]
fn no_number_anywhere_makes_it_panic() {
    let mut asset = Asset::arm();
    asset.json["skins"] = json!([{"joints": [0, 1]}]);
    asset.json["bufferViews"][0]["byteStride"] = json!(12);
    asset.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": 1, "byteOffset": 0, "componentType": 5125},
        "values": {"bufferView": 0, "byteOffset": 0},
    });
    let document = asset.embedded();
    assert!(run(&asset.gltf(), AT_ONE_SECOND).is_ok());
    for pointer in number_pointers(&document, "") {
        for value in [json!(0), json!(4), json!(-1), json!(u32::MAX), json!(u64::MAX), Value::Null]
        {
            if let Ok(tree) = run(&changed(&document, &pointer, value), AT_ONE_SECOND) {
                assert!(!tree.contains("NaN") && !tree.contains("inf"), "{pointer}: {tree}");
            }
        }
    }
}
