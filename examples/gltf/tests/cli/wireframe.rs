use std::process::Command;

use serde_json::json;

use crate::asset::Asset;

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
