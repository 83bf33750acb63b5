use std::process::Command;

use serde_json::json;

use crate::asset::Asset;
use crate::play::three_clips;

#[test]
fn a_character_is_drawn_moving_and_names_stay_text() {
    let (mut asset, name) = (Asset::arm(), "</title><script>&\u{1}");
    asset.json["skins"] = json!([{"joints": [0, 1]}]);
    asset.json["animations"][0]["name"] = json!(name);
    let mut command = Command::new(env!("CARGO_BIN_EXE_wireframe"));
    let output = command.arg(asset.gltf()).args([name; 2]).output().unwrap();
    let svg = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && svg.contains("<animate ") && svg.ends_with("</svg>\n"));
    assert!(
        svg.contains("<title>&lt;/title&gt;&lt;script&gt;&amp;  to ") && !svg.contains("<script")
    );
}

fn draw(arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wireframe"));
    let output = command.arg(three_clips().gltf()).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn a_script_is_drawn_at_every_nth_step() {
    let svg = draw(&["--play", "still:30 wave:120", "--every", "30", "--root", "hand"]).unwrap();
    assert!(svg.contains("<title>still:30 wave:120</title>"), "{svg}");
    assert!(svg.contains(r#"dur="2.000s""#) && svg.contains(r#"keyTimes="0;0.25;0.5;0.75;1""#));
    assert!(!draw(&["--play", "wave:1"]).unwrap().contains("NaN"));
}

#[test]
fn what_cannot_be_drawn_is_named() {
    for (arguments, cause) in [
        (&["--play", "wave:5 jog:5"][..], "`jog:5`"),
        (&["--play", "wave:20002"], "10001 pictures"),
        (&["--play", "wave:5", "--knight"], "--help"),
        (&["--fade", "1"], "need a --play"),
        (&["--knight"], "Idle"),
    ] {
        let error = draw(arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
