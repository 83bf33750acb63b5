use serde_json::{Value, json};

use crate::support::{load, plain, push, worlds, x_at};

fn warnings(document: &Value) -> Vec<String> {
    load(document).unwrap().warnings().map(String::from).collect()
}

#[test]
fn an_optional_extension_that_may_move_a_node_is_named_once() {
    for place in ["", "/nodes/1", "/skins/0", "/animations/0", "/animations/0/samplers/0"] {
        let mut document = plain();
        document["skins"] = json!([{"joints": [1]}]);
        document["nodes"][0]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
        document["bufferViews"][0]["extensions"] = json!({"X_zip": {}});
        assert_eq!(warnings(&document), [""; 0]);
        let expected = ["the extension X aim is not applied, and it may move nodes"];
        for place in [place, "/nodes/0"] {
            document.pointer_mut(place).unwrap()["extensions"] = json!({"X\naim": {}});
            assert_eq!(warnings(&document), expected);
        }
    }
}

#[test]
fn parts_that_contradict_a_matrix_are_named() {
    for (x, count) in [(0, 0), (5, 0), (6, 1)] {
        let mut document = plain();
        let matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1];
        document["nodes"][1] = json!({"matrix": matrix, "translation": [x, 0, 0]});
        let model = load(&document).unwrap();
        assert_eq!(worlds(&model, None)[1].translation().x, 5.0);
        assert_eq!(model.warnings().filter(|line| line.starts_with("node 1:")).count(), count);
    }
}

#[test]
fn a_channel_that_overrides_another_is_named() {
    let mut document = plain();
    let clip = &mut document["animations"][0];
    push(&mut clip["samplers"], json!({"input": 0, "output": 1, "interpolation": "STEP"}));
    let again = clip["channels"][0].clone();
    push(&mut clip["channels"], again);
    assert_eq!(warnings(&document), [""; 0]);
    document["animations"][0]["channels"][1]["sampler"] = json!(1);
    assert_eq!(warnings(&document), ["clip 0: channel 1 overrides channel 0"]);
    assert_eq!(x_at(&load(&document).unwrap(), 0.5), 0.0);
}
