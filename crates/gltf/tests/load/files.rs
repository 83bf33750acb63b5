use std::io;
use std::path::{Path, PathBuf};

use kinetree_gltf::{ErrorKind, Model};
use serde_json::{Value, json};

use crate::support::{assert_plays, assert_refused, first_clip, load, plain, push, slide_apart};

fn external(uri: &str) -> (Value, Vec<u8>) {
    let (mut document, data) = slide_apart("LINEAR", &[0.0, 1.0], &[0.0, 4.0]);
    document["buffers"][0]["uri"] = json!(uri);
    (document, data)
}

fn save(folder: &str, document: &Value) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("model.gltf"), document.to_string()).unwrap();
    folder.join("model.gltf")
}

fn glb(chunks: &[(&[u8], &[u8])]) -> Vec<u8> {
    let word = |value: usize| (value as u32).to_le_bytes();
    let body = chunks.iter().flat_map(|&(kind, data)| [&word(data.len()), kind, data].concat());
    let body: Vec<u8> = body.collect();
    [&b"glTF"[..], &word(2), &word(12 + body.len()), &body].concat()
}

#[test]
fn unknown_chunks_are_skipped_and_a_cut_is_refused() {
    let (document, data) = slide_apart("LINEAR", &[0.0, 1.0], &[0.0, 4.0]);
    let (text, embedded) = (document.to_string(), plain().to_string());
    let whole = glb(&[(b"JSON", text.as_bytes()), (b"BIN\0", &data), (b"XTRA", b"1234")]);
    assert_plays(Model::from_bytes(&whole));
    assert_plays(Model::from_bytes(&glb(&[(b"JSON", embedded.as_bytes()), (b"XTRA", b"1234")])));
    let bare = glb(&[(b"JSON", text.as_bytes()), (b"XTRA", &data)]);
    assert_refused(Model::from_bytes(&bare).unwrap().clip(0), ErrorKind::Buffer, "no binary chunk");
    for length in 0..whole.len() {
        assert_refused(Model::from_bytes(&whole[..length]), ErrorKind::Syntax, "");
    }
}

#[test]
fn text_may_be_spelt_in_any_way_that_json_allows() {
    let text = plain().to_string();
    for (from, to) in [
        (r#""count":2"#, r#""count":2.0"#),
        (r#""children":[1]"#, r#""children":[1e0]"#),
        (r#""sampler":0"#, r#""sampler":0.0"#),
        ("5126", "5.126E3"),
        ("data:", "DATA:"),
        ("=", "%3D"),
        ("=", ""),
        (r#""name":"#, r#""extras":"a note","name":"#),
        (r#"{"accessors""#, "\u{feff}{\r\n\t\"accessors\""),
    ] {
        assert!(text.contains(from), "{from}");
        assert_plays(Model::from_bytes(text.replace(from, to).as_bytes()));
    }
    let fraction = text.replace(r#""count":2"#, r#""count":2.5"#);
    assert_refused(first_clip(Model::from_bytes(fraction.as_bytes())), ErrorKind::Syntax, "2.5");
}

#[test]
fn a_later_version_is_read_unless_it_is_needed() {
    let mut document = plain();
    document["asset"] = json!({"version": "2.5", "minVersion": "2.0"});
    assert_plays(load(&document));
    document["asset"]["minVersion"] = json!("2.5");
    assert_refused(load(&document), ErrorKind::Version, "2.5");
    let first = json!({"asset": {"version": "1.0"}, "nodes": {"a": {}}});
    assert_refused(load(&first), ErrorKind::Version, "1.0");
}

#[test]
fn bytes_name_an_external_buffer_or_are_given_it() {
    let (mut document, data) = external("my%20keys.bin");
    push(&mut document["buffers"], json!({"byteLength": 9, "uri": "mesh.bin"}));
    assert_refused(load(&document), ErrorKind::ExternalBuffer, "my keys.bin");
    let (text, mut asked) = (document.to_string(), Vec::new());
    assert_plays(Model::from_bytes_with(text.as_bytes(), |uri| {
        asked.push(uri.to_owned());
        Ok(data.clone())
    }));
    assert_eq!(asked, ["my keys.bin"]);
    let denied = io::ErrorKind::PermissionDenied;
    let model = Model::from_bytes_with(text.as_bytes(), |_| Err(denied.into()));
    assert_refused(model.unwrap().clip(0), ErrorKind::Io(denied), "my keys.bin");
}

#[test]
fn a_path_reads_only_regular_files_that_a_pose_needs() {
    let (mut document, data) = external("keys.bin");
    push(&mut document["buffers"], json!({"byteLength": 9, "uri": "missing.bin"}));
    let path = save("regular", &document);
    std::fs::write(path.with_file_name("keys.bin"), data).unwrap();
    assert_plays(Model::from_path(&path));
    let folder = save("folder", &external(".").0);
    assert_refused(
        Model::from_path(folder).unwrap().clip(0),
        ErrorKind::Buffer,
        "not a regular file",
    );
    let absent = save("absent", &external("gone\u{1b}[2J.bin").0);
    let error = Model::from_path(absent).unwrap().clip(0).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Io(_)) && error.to_string().contains("gone [2J.bin"));
}
