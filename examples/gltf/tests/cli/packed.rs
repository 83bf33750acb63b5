use serde_json::json;

use crate::asset::{Asset, command, run};

/// The hand's x, and the bytes as floats and packed.
fn packed(asset: &Asset, arguments: &[&str]) -> (f32, [usize; 2]) {
    let mut command = command(&asset.gltf(), arguments);
    let output = command.args(["--packed", "1e-3", "--format", "trace"]).output().unwrap();
    let [trace, sizes] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    let words: Vec<_> = sizes.split_whitespace().collect();
    let ["floats", floats, "bytes", "packed", packed, "bytes"] = words[..] else {
        panic!("{sizes}")
    };
    let x = trace.split_whitespace().nth(11).unwrap().parse().unwrap();
    (x, [floats, packed].map(|size| size.parse().unwrap()))
}

#[test]
fn it_poses_through_the_chosen_clip_or_measures_them_all() {
    let mut asset = Asset::arm();
    asset.json["animations"] = json!(vec![asset.json["animations"][0].clone(); 3]);
    let (x, one) = packed(&asset, &["--clip", "1", "--time", "0.7"]);
    assert!((x - 1.4).abs() <= 1e-3, "{x}");
    assert!(one[0] == 32 && one[1] > 0);
    assert_eq!(packed(&asset, &[]), (0.0, one.map(|size| 3 * size)));
}

#[test]
fn a_tolerance_must_be_a_distance() {
    let path = Asset::arm().gltf();
    for tolerance in ["0", "-1", "NaN", "inf", "0,001", "1mm"] {
        assert!(run(&path, &["--packed", tolerance]).unwrap_err().contains("distance above zero"));
    }
}

#[test]
fn a_spoilt_clip_is_named_and_the_rest_are_measured() {
    let mut asset = Asset::arm();
    asset.json["animations"] = json!([{"name": "Take 001"}, asset.json["animations"][0]]);
    let output = command(&asset.gltf(), &["--packed", "1e-3"]).output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && notes.starts_with("warning: not packed: clip 0"), "{notes}");
    assert!(notes.contains("floats 32 bytes"), "{notes}");
}
