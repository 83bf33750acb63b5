use kinetree_gltf::{ErrorKind, Model};
use serde_json::json;

use crate::support::{assert_plays, assert_refused, first_clip, load, plain, pointer, push};

fn pointing_at(place: &str) -> Model {
    let mut document = plain();
    document["animations"][0]["channels"][0]["target"] = pointer(place);
    document["extensionsRequired"] = json!(["KHR_animation_pointer"]);
    load(&document).unwrap()
}

#[test]
fn a_pointer_is_played_or_moves_no_node_or_is_refused_by_name() {
    assert_plays(Ok(pointing_at("/nodes/0/translation")));
    for pointer in [
        "/materials/0/emissiveFactor",
        "/nodes/0/extensions/KHR_node_visibility/visible",
        "/extensions/KHR_lights_punctual/lights/0/color",
    ] {
        assert_eq!(pointing_at(pointer).clip(0).unwrap().channels().len(), 0);
    }
    for pointer in [
        "/nodes/0/matrix",
        "/nodes/0/translation/1",
        "/nodes/0/extensions/X_spring/k",
        "nodes/0/scale",
    ] {
        let words = format!("KHR_animation_pointer to {pointer}");
        assert_refused(pointing_at(pointer).clip(0), ErrorKind::Unplayable, &words);
    }
    assert_refused(pointing_at("/nodes/5/scale").clip(0), ErrorKind::Invalid, "no node 5");
}

#[test]
fn a_channel_of_an_unknown_extension_is_refused_by_name() {
    let mut document = plain();
    document["animations"][0]["channels"][0]["target"] =
        json!({"path": "x", "extensions": {"X_aim": {}}});
    assert_refused(load(&document).unwrap().clip(0), ErrorKind::Unplayable, "X_aim");
}

#[test]
fn an_extension_on_what_is_read_is_refused_only_if_it_is_required() {
    for place in [
        "",
        "/nodes/1",
        "/skins/0",
        "/accessors/0",
        "/bufferViews/0",
        "/buffers/0",
        "/animations/0",
        "/animations/0/samplers/0",
        "/animations/0/channels/0/target",
    ] {
        let mut document = plain();
        document["skins"] = json!([{"joints": [1]}]);
        document.pointer_mut(place).unwrap()["extensions"] = json!({"X_zip": {}});
        assert_plays(load(&document));
        document["extensionsRequired"] = json!(["X_zip"]);
        assert_refused(first_clip(load(&document)), ErrorKind::Extension, "X_zip");
    }
}

#[test]
fn required_extensions_of_meshes_materials_and_lights_do_not_stop_it() {
    let mut document = plain();
    document["extensionsRequired"] =
        json!(["EXT_meshopt_compression", "X_glitter", "KHR_lights_punctual"]);
    document["materials"] = json!([{"extensions": {"X_glitter": {}}}]);
    document["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
    document["nodes"][0]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
    let view = json!({"buffer": 0, "byteLength": 4, "extensions": {"EXT_meshopt_compression": {}}});
    push(&mut document["bufferViews"], view);
    assert_plays(load(&document));
}
