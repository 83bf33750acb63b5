//! `--from` and `--map`, against closed forms.

use std::f32::consts::FRAC_1_SQRT_2;
use std::process::Command;

use serde_json::json;

use crate::asset::{Asset, command, run, save};

/// An arm along x, whose `wave` turns it a quarter about z in two seconds.
fn source() -> String {
    let mut asset = Asset::new(json!([
        {"name": "upper arm", "children": [1], "translation": [0, 1, 0]},
        {"name": "hand", "translation": [1, 0, 0]},
    ]));
    let turns = asset.floats("VEC4", 2, &[0., 0., 0., 1., 0., 0., FRAC_1_SQRT_2, FRAC_1_SQRT_2]);
    asset.animate(0, "rotation", "LINEAR", turns);
    asset.gltf().to_str().unwrap().into()
}

/// An arm twice as long, in the other order, whose bone runs along its own y. Its own `wave` is empty.
fn target([arm, hand]: [&str; 2]) -> Asset {
    let turned = [0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2];
    let mut asset = Asset::new(json!([
        {"name": hand, "translation": [0, 2, 0]},
        {"name": arm, "children": [0], "translation": [0, 1, 0], "rotation": turned},
    ]));
    asset.json["skins"] = json!([{"joints": [0, 1]}]);
    asset
}

const SAME: [&str; 2] = ["rig:Upper Arm", "rig:Hand"];
const OTHER: [&str; 2] = ["bras", "main"];

fn with_map(map: impl AsRef<[u8]>) -> Result<String, String> {
    let (source, map) = (source(), save(map));
    let map = map.to_str().unwrap();
    run(
        &target(OTHER).gltf(),
        &["--from", &source, "--map", map, "--clip=0", "--time=1", "--format=trace"],
    )
}

#[track_caller]
fn assert_half_raised(trace: &str) {
    let hand = trace.lines().find(|line| line.starts_with("world 0 ")).unwrap();
    let found: Vec<f32> = hand.split(' ').skip(11).map(|n| n.parse().unwrap()).collect();
    let wanted = [2.0 * FRAC_1_SQRT_2, 1.0 + 2.0 * FRAC_1_SQRT_2, 0.0];
    assert!((0..3).all(|i| (found[i] - wanted[i]).abs() < 2e-3), "{found:?}");
}

#[test]
fn the_clip_is_the_others_and_the_pose_is_the_files() {
    let ways: [&[&str]; 3] = [
        &["--clip", "wave", "--time", "1"],
        &["--clip", "0", "--time", "1", "--packed", "0.001"],
        &["--play", "wave:180"],
    ];
    for way in ways {
        let arguments = [way, &["--format", "trace", "--from"]].concat();
        let output = command(&target(SAME).gltf(), &arguments).arg(source()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert_half_raised(&String::from_utf8(output.stdout).unwrap());
    }
}

#[test]
fn a_map_is_read_as_people_save_it() {
    for map in [
        "upper arm=bras\nhand=main",
        "upper arm=bras\rhand=main\r",
        "\u{feff}upper arm=bras\r\nhand=main\r\n",
        "# The arm\n\n  hand = main\t\n \nUpper Arm\u{a0}=\tBRAS\nhand=main\n#foot=pied\n\n",
    ] {
        assert_half_raised(&with_map(map).unwrap());
    }
}

#[test]
fn a_bad_line_is_named() {
    for (line, cause) in [
        ("hand main", "SOURCE=TARGET"),
        ("hand=", "SOURCE=TARGET"),
        ("hand=main=main", "SOURCE=TARGET"),
        ("foot=main", "the source has no joint \"foot\""),
        ("hand=pied", "the target has no joint \"pied\""),
        ("hand=bras", "more than one"),
    ] {
        let error = with_map(format!("upper arm=bras\n\n{line}\nhand=main\n")).unwrap_err();
        assert!(error.contains(&format!("line 3, `{line}`")) && error.contains(cause), "{error}");
    }
    assert!(with_map("\n# Nothing\n").unwrap_err().contains("no line"));
    assert!(with_map(b"\xff\xfeh\0").unwrap_err().contains("UTF-8"));
    assert!(with_map(vec![b'\n'; (16 << 20) + 1]).unwrap_err().contains("16 MiB"));
}

#[test]
fn what_does_not_match_is_named() {
    let source = source();
    for (names, arguments, cause) in [
        (OTHER, &["--from", &source][..], "\"upper arm\", \"hand\""),
        (SAME, &["--from", &source, "--clip", "jog"], "jog"),
        (SAME, &["--from", "absent.glb"], "absent.glb"),
        (SAME, &["--from", &source, "--map", "absent.txt"], "absent.txt"),
        (SAME, &["--map", "absent.txt"], "--map needs a --from"),
    ] {
        let error = run(&target(names).gltf(), arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let output = command(&target(["bras", "hand"]).gltf(), &["--from", &source]).output().unwrap();
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && warning.contains("[\"upper arm\"]"), "{warning}");
}

#[test]
fn the_wireframe_draws_the_others_clips() {
    let mut own = target(OTHER);
    let turns = own.floats("VEC4", 2, &[0., 0., -FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0., 0., 0., 1.]);
    own.animate(1, "rotation", "LINEAR", turns);
    let (source, map) = (source(), save("upper arm=bras\nhand=main"));
    let from = ["--from", &source, "--map", map.to_str().unwrap()];
    for way in [["--play", "wave:60"], ["wave", "wave"]] {
        let numbers = |asset: &Asset, from: &[&str]| -> Vec<f32> {
            let mut command = Command::new(env!("CARGO_BIN_EXE_wireframe"));
            let output = command.arg(asset.gltf()).args(way).args(from).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            let svg = String::from_utf8(output.stdout).unwrap();
            let words = svg.split(|c: char| !c.is_ascii_digit() && !".-".contains(c));
            words.filter_map(|word| word.parse().ok()).collect()
        };
        let (found, wanted) = (numbers(&target(OTHER), &from), numbers(&own, &[]));
        assert_eq!(found.len(), wanted.len());
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= 1.0));
    }
}
