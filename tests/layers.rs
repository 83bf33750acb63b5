//! The source's imports point one way: between layers, and between the files of one folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each may use those before it. The lessons use the public API instead; `tests/api.rs` checks that.
const LAYERS: [&str; 10] =
    ["float", "simd", "math", "interop", "space", "solver", "scene", "motion", "rig", "kinematics"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The name after each `prefix` in a file, outside its comments.
fn names_after(prefix: &str, file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code = text
        .lines()
        .filter(|line| !["//", "#[doc"].iter().any(|start| line.trim_start().starts_with(start)));
    let name = |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    code.flat_map(|line| line.split(prefix).skip(1).map(name)).collect()
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[test]
fn a_layer_names_only_itself_and_those_before_it() {
    let mut backwards = Vec::new();
    for file in sources(&source_folder()) {
        let path = file.strip_prefix(source_folder()).unwrap().with_extension("");
        let Some(depth) = LAYERS.iter().position(|layer| path.starts_with(layer)) else { continue };
        for name in names_after("crate::", &file) {
            if !LAYERS[..=depth].contains(&name.as_str()) {
                backwards.push((path.clone(), name));
            }
        }
    }
    // `Space` names its private supertrait, which the solver defines.
    assert_eq!(backwards, [(PathBuf::from("space/dim"), "solver".to_owned())]);
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    let mut imports: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for folder in ["solver", "scene", "motion", "rig"] {
        for file in sources(&source_folder().join(folder)) {
            let sibling = |name: &String| file.with_file_name(format!("{name}.rs"));
            let siblings = names_after("use super::", &file).iter().map(sibling).collect();
            imports.insert(file, siblings);
        }
    }
    assert!(imports.len() > 30);
    while let Some(leaf) =
        imports.keys().find(|file| !imports[*file].iter().any(|used| imports.contains_key(used)))
    {
        imports.remove(&leaf.clone());
    }
    assert_eq!(imports, BTreeMap::new());
}
