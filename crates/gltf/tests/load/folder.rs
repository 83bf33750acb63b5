//! `from_path` stays in the model's folder.

use std::fs;
use std::path::{Path, PathBuf};

use kinetree_gltf::{Error, ErrorKind, Model};
use serde_json::json;

use crate::support::{assert_plays, assert_refused, slide_apart};

/// A new `model` folder. Good keys are in its `sub/keys.bin`, and beside it in two other places.
fn folder(test: &str) -> PathBuf {
    let top = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    if top.exists() {
        fs::remove_dir_all(&top).unwrap();
    }
    for file in ["notes.txt", "model/sub/keys.bin", "model2/keys.bin"].map(|name| top.join(name)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, slide_apart("LINEAR", &[0.0, 1.0], &[0.0, 4.0]).1).unwrap();
    }
    top.join("model")
}

fn open(folder: &Path, uri: &str) -> Result<Model, Error> {
    let (mut document, _) = slide_apart("LINEAR", &[0.0, 1.0], &[0.0, 4.0]);
    document["buffers"][0]["uri"] = json!(uri);
    fs::write(folder.join("model.gltf"), document.to_string()).unwrap();
    Model::from_path(folder.join("model.gltf"))
}

#[track_caller]
fn assert_confined(folder: &Path, uri: &str) {
    assert_refused(open(folder, uri), ErrorKind::ExternalBuffer, uri);
    assert_refused(open(folder, uri), ErrorKind::ExternalBuffer, "from_bytes_with");
}

#[test]
fn no_path_leaves_the_folder() {
    let folder = &folder("paths");
    let absolute = folder.with_file_name("notes.txt").display().to_string();
    for uri in [
        "../notes.txt",
        "%2e%2E%2Fnotes.txt",
        "sub/../../notes.txt",
        "..\\notes.txt",
        "../model2/keys.bin",
        "../absent.txt",
        "C:\\notes.txt",
        &absolute,
        &absolute.replace('/', "%2F"),
        &format!("file://{absolute}"),
    ] {
        assert_confined(folder, uri);
    }
    for uri in ["sub/keys.bin", "./sub/../sub/keys.bin", "sub%2Fkeys.bin", "sub\\keys.bin"] {
        assert_plays(open(folder, uri));
    }
}

#[cfg(unix)]
#[test]
fn no_link_leaves_the_folder() {
    let folder = &folder("links");
    for (target, link) in [
        ("../notes.txt", "out.bin"),
        ("out.bin", "twice.bin"),
        ("../model2", "next"),
        ("sub/keys.bin", "in.bin"),
        ("model", "../alias"),
    ] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    for uri in ["out.bin", "twice.bin", "next/keys.bin", "next/../notes.txt"] {
        assert_confined(folder, uri);
    }
    assert_plays(open(folder, "in.bin"));
    assert_plays(open(&folder.with_file_name("alias"), "in.bin"));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_never_opened() {
    let folder = &folder("pipe");
    let made = std::process::Command::new("mkfifo").arg(folder.join("pipe.bin")).status();
    assert!(made.unwrap().success());
    let model = open(folder, "pipe.bin").unwrap();
    assert_refused(model.clip(0), ErrorKind::Buffer, "pipe.bin: it is not a regular file");
}
