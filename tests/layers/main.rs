//! The source's imports point one way: between layers, and between the files and folders of a folder.

mod imports;
mod tokens;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use imports::{Imports, Sources, imports};

/// Each may use those before it. That the lessons use only the public API is for `tests/api.rs`.
const LAYERS: [&str; 12] = [
    "float",
    "simd",
    "math",
    "interop",
    "space",
    "solver",
    "scene",
    "motion",
    "history",
    "rig",
    "kinematics",
    "lessons",
];

/// The files that may name a later layer, and that layer.
const EXCEPTIONS: [(&str, &str); 1] = [
    // Users find the history in `motion`.
    ("motion/mod.rs", "history"),
];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

fn imports_of(package: &Path) -> Imports {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(package).join("src");
    let read = |file: PathBuf| {
        (file.strip_prefix(&folder).unwrap().to_owned(), fs::read_to_string(&file).unwrap())
    };
    let is_rust = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "rs");
    let imports = imports(&files(&folder).into_iter().filter(is_rust).map(read).collect());
    assert!(imports.values().flatten().count() > imports.len(), "too few imports were found");
    imports
}

fn library_imports() -> Imports {
    let mut imports = imports_of(Path::new(""));
    for (file, layer) in EXCEPTIONS {
        imports.get_mut(Path::new(file)).unwrap().retain(|used, _| !used.starts_with(layer));
    }
    imports
}

fn backward_imports(imports: &Imports) -> Vec<String> {
    let depth =
        |file: &Path| LAYERS.iter().position(|layer| file.with_extension("").starts_with(layer));
    let mut found = Vec::new();
    for (file, used) in imports.iter().filter(|(file, _)| depth(file).is_some()) {
        for (_, name) in
            used.iter().filter(|(used, _)| depth(used).is_none_or(|used| Some(used) > depth(file)))
        {
            found.push(format!("{} uses {name}", file.display()));
        }
    }
    found
}

/// The shortest circle through each file or folder that is in one. Within a folder, each folder
/// below it counts as one file. A step is a file, and a name that it takes from the next.
fn circles(imports: &Imports) -> Vec<String> {
    let mut steps: BTreeMap<PathBuf, BTreeMap<PathBuf, String>> = BTreeMap::new();
    for (file, used) in imports {
        for (other, name) in used {
            let shared = file.iter().zip(other).take_while(|(a, b)| a == b).count();
            let [from, to] = [file, other].map(|path| path.iter().take(shared + 1).collect());
            let step = format!("{} ({name})", file.display()).replace('\\', "/");
            steps.entry(from).or_default().insert(to, step);
        }
    }
    let shortest = |start: &PathBuf| {
        let (mut seen, mut routes) = (BTreeSet::new(), VecDeque::from([(start, Vec::new())]));
        while let Some((file, route)) = routes.pop_front() {
            for (next, step) in steps.get(file).into_iter().flatten() {
                let mut route = [route.clone(), vec![step.as_str()]].concat();
                if next == start {
                    let first = (0..route.len()).min_by_key(|&index| route[index])?;
                    route.rotate_left(first);
                    return Some(route.join(" -> "));
                } else if seen.insert(next) {
                    routes.push_back((next, route));
                }
            }
        }
        None
    };
    steps.keys().filter_map(shortest).collect::<BTreeSet<_>>().into_iter().collect()
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_layer_uses_only_itself_and_those_before_it() {
    assert_none(&backward_imports(&library_imports()));
}

#[test]
fn no_files_of_the_library_import_each_other_in_a_circle() {
    assert_none(&circles(&library_imports()));
}

#[test]
fn no_files_of_an_importer_import_each_other_in_a_circle() {
    assert_none(&circles(&imports_of(Path::new("crates/gltf"))));
    assert_none(&circles(&imports_of(Path::new("crates/urdf"))));
}

/// A crate in which `math/low.rs` is `low`, and `rig/high.rs` uses it.
fn sample(low: &str) -> Imports {
    let files = [
        ("lib.rs", "mod math; mod rig; pub use rig::Renamed;"),
        ("math/mod.rs", "mod low; mod single; mod double; pub use low::Low;"),
        ("math/low.rs", &format!("pub struct Low; {low}")),
        ("math/single.rs", "#[path = \"both.rs\"] mod both; pub use both::*; type Float = f32;"),
        ("math/double.rs", "#[path = \"both.rs\"] mod both; pub use both::*; type Float = f64;"),
        ("math/both.rs", "use super::*; pub struct Both(Float, crate::math::Low);"),
        (
            "rig/mod.rs",
            "mod high; mod leaf; pub use self::{high::{High as Renamed, high}, leaf::*};",
        ),
        ("rig/leaf.rs", "pub struct Leaf;"),
        ("rig/high.rs", "use crate::math::Low; pub struct High; pub const fn high() {}"),
    ];
    imports(&files.iter().map(|&(file, text)| (file.into(), text.to_owned())).collect::<Sources>())
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    for (low, name) in [
        ("use crate::Renamed;", "crate::Renamed"),
        ("use crate::{math::{self}, rig::{high as h}};", "crate::rig::high"),
        ("fn f() { let _ = '\"'; super::super::rig::high() }", "super::super::rig::high"),
        ("use crate::rig::{self as r}; fn f<'a>(_: &'a r::Renamed) {}", "r::Renamed"),
        ("use crate::rig::*; fn f(_: Renamed) {}", "Renamed"),
        ("mod inner { type T = crate::Renamed; }", "crate::Renamed"),
    ] {
        let imports = sample(low);
        let circle = format!("math/low.rs ({name}) -> rig/high.rs (crate::math::Low)");
        assert_eq!(circles(&imports), [circle]);
        assert_eq!(backward_imports(&imports).len(), 1, "{low}");
    }
    assert_eq!(
        circles(&sample("use super::double::Both;")),
        ["math/both.rs (crate::math::Low) -> math/low.rs (super::double::Both)"]
    );
}

#[test]
fn two_folders_that_use_each_other_are_a_circle_though_no_two_files_are() {
    assert_eq!(
        circles(&sample("use crate::rig::Leaf;")),
        ["math/low.rs (crate::rig::Leaf) -> rig/high.rs (crate::math::Low)"]
    );
}

#[test]
fn comments_strings_and_unit_tests_import_nothing() {
    let imports = sample(
        "/// [`crate::Renamed`]\n const A: &str = \"\\\" crate::Renamed\";
        #[cfg(test)] mod tests { use crate::Renamed; }",
    );
    assert_none(&circles(&imports));
    assert_none(&backward_imports(&imports));
}
