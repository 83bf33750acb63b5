#[allow(dead_code, reason = "it has a main of its own")]
#[path = "../../examples/walk_to_run.rs"]
mod example;

use serde_json::json;

use crate::support::{load, push, slide};

/// The walk takes 2 s and the run 1 s over the same line, so in phase they agree at any weight.
#[test]
fn the_walk_becomes_the_run_in_phase() {
    let mut document = slide("LINEAR", &[0.0, 2.0, 0.0, 1.0], &[0.0, 1.0]);
    document["accessors"][0]["count"] = json!(2);
    let (mut times, mut run) =
        (document["accessors"][0].clone(), document["animations"][0].clone());
    (times["byteOffset"], run["name"], run["samplers"][0]["input"]) =
        (json!(8), json!("run"), json!(2));
    push(&mut document["accessors"], times);
    push(&mut document["animations"], run);
    document["skins"] = json!([{"joints": [1]}]);

    let model = load(&document).unwrap();
    let clips = ["slide", "run"].map(|name| model.clip_named(name).unwrap());
    let frames = example::walk_to_run(&model, clips).unwrap();
    assert_eq!(frames.len(), 240);
    let mut laps = 0.0_f64;
    for (frame, matrices) in (0..).zip(frames) {
        let error = f64::from(matrices[0].translation().x) - laps;
        assert!((error - error.round()).abs() <= 1e-3, "frame {frame}: {error}");
        laps += 1.0 / 60.0 / (2.0 - (f64::from(frame - 60) / 120.0).clamp(0.0, 1.0));
    }
}

#[test]
fn the_skin_is_the_default_scenes() {
    let mut document = slide("LINEAR", &[0.0], &[0.0]);
    document["nodes"] = json!([{"skin": 0}, {"skin": 1}]);
    document["skins"] = json!([{"joints": [0]}, {"joints": [1]}]);
    (document["scenes"], document["scene"]) = (json!([{"nodes": [0]}, {"nodes": [1]}]), json!(1));
    assert!(example::main_skin(&load(&document).unwrap()).unwrap().joints().eq([1]));
}
