use std::f32::consts::FRAC_1_SQRT_2 as HALF_ROOT;
use std::process::Stdio;

use serde_json::json;

use crate::asset::{AT_ONE_SECOND, Asset, command, float_bytes, run, save};

const HALFWAY: &str = "arm #1 at (0, 1.5, 0)\n  hand #0 at (2, 1.5, 0)\n";

#[track_caller]
fn assert_traces(asset: &Asset, label: &str, want: [[f32; 3]; 4], tolerance: f32) {
    let trace = run(&asset.gltf(), &[AT_ONE_SECOND, &["--format", "trace"]].concat()).unwrap();
    let line = trace.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    let got: Vec<f32> = line.split_whitespace().map(|number| number.parse().unwrap()).collect();
    assert_eq!(got.len(), 12);
    assert!(
        got.iter().zip(want.as_flattened()).all(|(a, b)| (a - b).abs() <= tolerance),
        "{got:?}"
    );
}

fn moved(translation: [f32; 3]) -> [[f32; 3]; 4] {
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], translation]
}

#[test]
fn every_container_gives_the_same_tree() {
    let asset = Asset::arm();
    let external = save(asset.document(Some("caf%C3%A9%20keys.bin")).to_string());
    std::fs::write(external.with_file_name("café keys.bin"), &asset.bytes).unwrap();
    let from_windows = format!("\u{feff}{:#}", asset.embedded()).replace('\n', "\r\n");
    for path in [asset.gltf(), save(asset.glb_bytes()), external, save(from_windows)] {
        assert_eq!(run(&path, AT_ONE_SECOND).unwrap(), HALFWAY);
    }
}

#[test]
fn a_clip_goes_by_name_too_and_clamps() {
    let path = Asset::arm().gltf();
    assert_eq!(run(&path, &["--time=1", "--clip=wave"]).unwrap(), HALFWAY);
    assert_eq!(run(&path, &["--clip", "0", "--time", "-3"]), run(&path, &[]));
    assert!(run(&path, &["--clip", "0", "--time", "1e9"]).unwrap().contains("(4, 1.5, 0)"));
}

#[test]
fn quantised_rotations_work_in_every_type() {
    let shorts = |values: [i32; 8]| values.iter().flat_map(|&v| (v as u16).to_le_bytes()).collect();
    // From the identity to a quarter turn about z; the signed keys are negated.
    let kinds: [(u32, Vec<u8>); 4] = [
        (5120, [0i8, 0, 0, -128, 0, 0, -90, -90].map(|v| v as u8).to_vec()),
        (5121, vec![0, 0, 0, 255, 0, 0, 180, 180]),
        (5122, shorts([0, 0, 0, 32_767, 0, 0, -23_170, -23_170])),
        (5123, shorts([0, 0, 0, 65_535, 0, 0, 46_340, 46_340])),
    ];
    for (kind, bytes) in kinds {
        let mut asset = Asset::new(json!([{}]));
        let values = asset.accessor(kind, "VEC4", 2, &bytes);
        asset.animate(0, "rotation", "LINEAR", values);
        let want =
            [[HALF_ROOT, HALF_ROOT, 0.0], [-HALF_ROOT, HALF_ROOT, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
        assert_traces(&asset, "world 0 ", want, 3e-7);
    }
}

#[test]
fn normalised_integers_span_minus_one_to_one() {
    let mut asset = Asset::new(json!([{}]));
    let values = asset.accessor(5120, "VEC3", 2, &[0x80, 0x7f, 0, 0, 0, 0]);
    asset.animate(0, "translation", "STEP", values);
    assert_traces(&asset, "world 0 ", moved([-1.0, 1.0, 0.0]), 0.0);
}

#[test]
fn cubic_keys_use_the_right_tangents_from_a_strided_view() {
    let mut asset = Asset::new(json!([{}]));
    let keys = [70.0, 0.0, 3.0, -1.0, 1.0, 90.0].map(|x| [x, 0.0, 0.0, f32::NAN]);
    let values = asset.floats("VEC3", 6, &keys.as_flattened()[..23]);
    asset.json["bufferViews"][0]["byteStride"] = json!(16);
    asset.animate(0, "translation", "CUBICSPLINE", values);
    assert_traces(&asset, "world 0 ", moved([1.5, 0.0, 0.0]), 0.0);
}

#[test]
fn a_sparse_accessor_changes_its_view_or_zeros() {
    let mut asset = Asset::arm();
    let (places, changes) = (asset.view(&[0, 0]), asset.view(&float_bytes(&[0.0, 0.0, 6.0])));
    asset.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": places, "componentType": 5123}, "values": {"bufferView": changes}});
    assert_traces(&asset, "world 0 ", moved([2.0, 1.5, 3.0]), 0.0);
    asset.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_traces(&asset, "world 0 ", moved([0.0, 1.5, 3.0]), 0.0);
}

#[test]
fn what_moves_no_node_is_skipped() {
    let mut asset = Asset::arm();
    let weights = asset.floats("SCALAR", 6, &[0.5; 6]);
    asset.animate(0, "weights", "LINEAR", weights);
    asset.animate(1, "pointer", "LINEAR", weights);
    asset.json["animations"][0]["channels"][2]["target"] = json!({"path": "pointer"});
    asset.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    asset.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": 99}}]}]);
    assert_eq!(run(&asset.gltf(), AT_ONE_SECOND).unwrap(), HALFWAY);
}

#[test]
fn shear_and_a_single_axis_mirror_reach_the_skin() {
    let mut asset = Asset::new(json!([
        {"rotation": [0, 0, 0.382_683_43, 0.923_879_5], "scale": [1, 1, -1]},
        {"matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 5, 0, 0, 1], "children": [0]},
    ]));
    let bind =
        [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, -3.0, 0.999_999_94];
    let binds = asset.floats("MAT4", 2, &[bind, bind].concat());
    asset.json["skins"] =
        json!([{"joints": [0], "inverseBindMatrices": binds}, {"joints": [1, 0]}]);
    let r = HALF_ROOT;
    let axes = |origin| [[2.0 * r, r, 0.0], [-2.0 * r, r, 0.0], [0.0, -1.0, -1.0], origin];
    assert_traces(&asset, "world 0 ", axes([5.0, 0.0, 0.0]), 5e-7);
    assert_traces(&asset, "joint 0 0 ", axes([5.0, 3.0, 3.0]), 1e-6);
    assert_traces(&asset, "joint 1 1 ", axes([5.0, 0.0, 0.0]), 5e-7);
}

#[test]
fn a_deep_chain_prints_and_a_closed_pipe_ends_it_quietly() {
    let link = |i| json!({"children": [i], "translation": [1, 0, 0]});
    let nodes: Vec<_> = (1..20_000).map(link).chain([json!({"name": "two\nlines"})]).collect();
    let path = Asset::new(json!(nodes)).gltf();
    assert!(
        run(&path, &[]).unwrap().ends_with(" (depth 19999) two lines #19999 at (19999, 0, 0)\n")
    );

    let mut child =
        command(&path, &[]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn help_names_every_option() {
    let help = run("--help".as_ref(), &[]).unwrap();
    assert!(
        ["--clip", "--time", "--format tree", "--format trace", "--packed"]
            .iter()
            .all(|option| help.contains(option))
    );
}
