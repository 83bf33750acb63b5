//! `--play`, against closed forms.

use serde_json::json;

use crate::asset::{Asset, command, run};

/// The arm's hand slides along x in two seconds: 0 to 4 in `wave`, and 0 to 8 in `a+b:c@d`. In `still` it is at 10.
pub fn three_clips() -> Asset {
    let mut asset = Asset::arm();
    let mut clips = vec![asset.json["animations"][0].clone()];
    for (name, from, to) in [("a+b:c@d", 0.0, 8.0), ("still", 10.0, 10.0)] {
        let mut clip = clips[0].clone();
        clip["samplers"][0]["output"] = json!(asset.floats("VEC3", 2, &[from, 0., 0., to, 0., 0.]));
        clip["name"] = json!(name);
        clips.push(clip);
    }
    asset.json["animations"] = json!(clips);
    asset.json["skins"] = json!([{"joints": [0, 1]}]);
    asset
}

/// Checks each frame's number, and the x of the hand's world and of its skinning matrix.
#[track_caller]
fn assert_plays(arguments: &[&str], expected: &[(u64, f32)]) {
    let arguments = [&["--format", "trace", "--play"], arguments].concat();
    let trace = run(&three_clips().gltf(), &arguments).unwrap();
    let lines: Vec<_> = trace.lines().collect();
    assert_eq!(lines.len(), 5 * expected.len(), "{trace}");
    for (lines, (frame, x)) in lines.chunks(5).zip(expected) {
        assert_eq!(lines[0], format!("frame {frame}"));
        for line in [lines[1], lines[3]] {
            let found: f32 = line.split(' ').nth_back(2).unwrap().parse().unwrap();
            assert!((found - x).abs() <= 2e-3, "frame {frame}: {found}, not {x}");
        }
    }
}

#[test]
fn a_word_loops_its_clip_from_time_zero_at_full_weight() {
    assert_plays(&["wave:3"], &[(3, 0.1)]);
    assert_plays(&[" 0:100\twave:50 "], &[(150, 1.0)]);
    assert_plays(&["wave:160", "--every", "45"], &[(45, 1.5), (90, 3.0), (135, 0.5)]);
    assert_plays(&["a+b:c@d:30"], &[(30, 2.0)]);
}

#[test]
fn a_later_word_fades_in() {
    assert_plays(&["still:60 wave:6"], &[(66, 0.6 * 10.0 + 0.4 * 0.2)]);
    assert_plays(&["still:60 wave:30", "--fade=2"], &[(90, 0.75 * 10.0 + 0.25 * 1.0)]);
    assert_plays(&["still:60 wave:6", "--fade", "0"], &[(66, 0.2)]);
}

#[test]
fn the_weight_of_a_blend_is_on_its_second_clip() {
    assert_plays(&["wave+still@0.3:30"], &[(30, 0.7 * 1.0 + 0.3 * 10.0)]);
    assert_plays(&["a+b:c@d+still@0:30"], &[(30, 2.0)]);
}

#[test]
fn a_root_carries_the_body_from_lap_to_lap() {
    assert_plays(&["wave:630", "--root", "hand", "--every=315"], &[(315, 10.5), (630, 21.0)]);
    assert_plays(&["wave+a+b:c@d@0.25:600", "--root", "hand"], &[(600, 25.0)]);
}

#[test]
fn packed_gives_the_size_of_the_clips_that_play() {
    let arguments = ["--play", "wave:1 still:1 wave:1", "--packed", "0.01"];
    let output = command(&three_clips().gltf(), &arguments).output().unwrap();
    assert!(output.stdout.starts_with(b"frame 3\narm #1 at"));
    assert!(output.stderr.starts_with(b"floats 64 bytes\npacked "));
}

#[test]
fn a_bad_word_is_named_before_anything_is_printed() {
    let path = three_clips().gltf();
    let words = "wave wave: :5 wave:0 wave:-1 wave:1.5 wave:100000000 jog:5 3:5 wave@0.5:5 \
        wave+still:5 wave+jog@0.5:5 wave+@0.5:5 wave+still@1.5:5 wave+still@NaN:5 wave+still@0,5:5";
    for word in words.split_whitespace() {
        let error = run(&path, &["--every", "1", "--play", &format!("wave:5 {word}")]).unwrap_err();
        assert!(error.contains(&format!("`{word}`")), "{error}");
    }
}

#[test]
fn a_bad_option_is_named() {
    let path = three_clips().gltf();
    for option in ["--fade=-1", "--fade=inf", "--every=0", "--root=leg", "--clip=0", "--play= "] {
        let error = run(&path, &["--play", "wave:5", option]).unwrap_err();
        assert!(error.contains(option.split('=').next().unwrap()), "{error}");
    }
    assert!(run(&path, &["--root", "hand"]).unwrap_err().contains("need a --play"));
}
