use kinetree_gltf::ErrorKind;
use serde_json::{Value, json};

use crate::support::{assert_plays, assert_refused, load, plain};

fn twins() -> Value {
    let mut document = plain();
    document["nodes"] = json!([
        {"name": "Hips"}, {"children": [0, 2]}, {"skin": 1},
        {"children": [4]}, {"name": "Hips"}, {"skin": 0},
    ]);
    document["skins"] = json!([{"joints": [4]}, {"joints": [0]}]);
    document["scenes"] = json!([{"name": "day", "nodes": [1]}, {"nodes": [5, 3]}, {}]);
    document
}

#[test]
fn a_name_is_found_in_the_default_scene() {
    let mut document = twins();
    for (scene, hips) in [(json!(null), 0), (json!(0), 0), (json!(1), 4), (json!(1.0), 4)] {
        document["scene"] = scene;
        let model = load(&document).unwrap();
        assert_eq!(model.skeleton().find("Hips"), Some(model.node_joints()[hips]));
        assert_plays(Ok(model));
    }
    // The first Hips is now in no scene.
    (document["scene"], document["scenes"]) = (json!(null), json!([{"nodes": [3]}]));
    let model = load(&document).unwrap();
    assert_eq!(model.skeleton().find("Hips"), Some(model.node_joints()[4]));
}

/// Packed clips that users have stored hold these indices.
#[test]
fn joints_keep_the_order_of_the_file_if_no_name_is_hidden() {
    let mut document = twins();
    (document["scene"], document["nodes"][0]["name"]) = (json!(1), json!("Other"));
    assert_eq!(load(&document).unwrap().node_joints(), [1, 0, 2, 3, 4, 5]);
}

#[test]
fn a_scene_or_a_skin_that_is_not_there_is_named() {
    for (place, words) in [
        ("/scene", "no scene 9"),
        ("/scenes/1/nodes/0", "scene 1: there is no node 9"),
        ("/nodes/2/skin", "node 2: there is no skin 9"),
    ] {
        let mut document = twins();
        document["scene"] = json!(0);
        *document.pointer_mut(place).unwrap() = json!(9);
        assert_refused(load(&document), ErrorKind::Invalid, words);
    }
}

#[test]
fn scenes_and_skins_know_their_nodes() {
    let mut document = twins();
    document["scene"] = json!(1);
    document["scenes"][0]["nodes"] = json!([2, 1, 1]);
    document["nodes"][5]["matrix"] = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    let model = load(&document).unwrap();
    assert_eq!(model.node_joints(), [5, 4, 6, 0, 1, 3]);
    let scenes = model.scenes().iter().map(|scene| (scene.name(), scene.joints().collect()));
    assert!(scenes.eq([("day", vec![4, 5, 6]), ("", vec![0, 1, 2, 3]), ("", vec![])]));
    assert_eq!(model.default_scene(), Some(&model.scenes()[1]));
    let skins = (0..9).filter_map(|joint| Some((joint, model.skin_of(joint)?)));
    assert!(skins.eq([(3, 0), (6, 1)]));
    assert_eq!(load(&plain()).unwrap().default_scene(), None);
}
