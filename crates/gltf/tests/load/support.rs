use base64::prelude::{BASE64_STANDARD, Engine};
use kinetree::{Affine3, solver};
use kinetree_gltf::{Error, ErrorKind, Model};
use serde_json::{Value, json};

pub fn bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// One clip that moves node 0 along x, and the bytes of its buffer.
pub fn slide_apart(mode: &str, times: &[f32], xs: &[f32]) -> (Value, Vec<u8>) {
    let places = xs.iter().flat_map(|&x| [x, 0.0, 0.0]);
    let data = bytes(&times.iter().copied().chain(places).collect::<Vec<_>>());
    let document = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "a", "children": [1]}, {"name": "b"}],
        "buffers": [{"byteLength": data.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": data.len()}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": times.len(), "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 4 * times.len(), "componentType": 5126, "count": xs.len(), "type": "VEC3"},
        ],
        "animations": [{
            "name": "slide",
            "samplers": [{"input": 0, "output": 1, "interpolation": mode}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
    });
    (document, data)
}

pub fn slide(mode: &str, times: &[f32], xs: &[f32]) -> Value {
    let (mut document, data) = slide_apart(mode, times, xs);
    document["buffers"][0] = embedded(&data);
    document
}

/// A buffer that holds its own bytes.
pub fn embedded(data: &[u8]) -> Value {
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(data));
    json!({"byteLength": data.len(), "uri": uri})
}

/// A channel's target.
pub fn pointer(pointer: &str) -> Value {
    json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}})
}

/// Node 0 is at x = 2 after half a second.
pub fn plain() -> Value {
    slide("LINEAR", &[0.0, 1.0], &[0.0, 4.0])
}

pub fn push(list: &mut Value, item: Value) {
    list.as_array_mut().unwrap().push(item);
}

pub fn load(document: &Value) -> Result<Model, Error> {
    Model::from_bytes(document.to_string().as_bytes())
}

/// The error of the model, or else of its first clip.
pub fn first_clip(model: Result<Model, Error>) -> Result<(), Error> {
    model?.clip(0).map(drop)
}

/// In the file's order.
pub fn worlds(model: &Model, time: Option<f64>) -> Vec<Affine3> {
    let mut pose = model.skeleton().rest().to_vec();
    if let Some(time) = time {
        model.clip(0).unwrap().sample(time, &mut pose).unwrap();
    }
    let mut worlds = vec![Affine3::IDENTITY; pose.len()];
    solver::solve(model.skeleton().parents(), &pose, &mut worlds).unwrap();
    model.node_joints().iter().map(|&joint| worlds[joint]).collect()
}

pub fn x_at(model: &Model, time: f64) -> f32 {
    worlds(model, Some(time))[0].translation().x
}

#[track_caller]
pub fn assert_plays(model: Result<Model, Error>) {
    assert_eq!(x_at(&model.unwrap(), 0.5), 2.0);
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("it was accepted");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "`{error}` does not say `{words}`");
}
