//! The manual's links work in the repository and in rustdoc.

use std::fs;
use std::path::Path;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// Each page's folder and name.
fn pages() -> Vec<(&'static str, String)> {
    let pages_of = |folder| {
        fs::read_dir(root().join(folder)).unwrap().filter_map(move |entry| {
            Some((folder, entry.unwrap().file_name().to_str()?.strip_suffix(".md")?.to_owned()))
        })
    };
    ["docs", "docs/reference"].into_iter().flat_map(pages_of).collect()
}

/// What stands between each `open` and the next `close`, outside code.
fn enclosed(markdown: &str, open: &str, close: char) -> Vec<String> {
    let prose: String = markdown.split('`').step_by(2).collect();
    prose.split(open).skip(1).map(|rest| rest.split(close).next().unwrap().to_owned()).collect()
}

fn exists(folder: &str, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let file = root().join(folder).join(file);
    let is_the_heading = |line: &str| {
        let words = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        line.starts_with('#') && words.replace([':', ',', '`'], "") == anchor
    };
    file.is_file() && (anchor.is_empty() || read(file).lines().any(is_the_heading))
}

#[test]
fn the_readme_and_the_guide_have_every_page() {
    let (links, guide) = (enclosed(&read("README.md"), "](", ')'), read("src/guide.rs"));
    links.iter().for_each(|target| assert!(exists("", target), "{target}"));
    for (folder, name) in pages() {
        assert!(links.contains(&format!("{folder}/{name}.md")), "the README lacks {name}");
        assert!(guide.contains(&format!("    {name},")), "the guide lacks {name}");
    }
}

#[test]
fn each_link_between_pages_has_a_file_and_a_twin_in_the_guide() {
    let (guide, mut checked) = (read("src/guide.rs"), 0);
    for (folder, name) in pages() {
        let page = format!("{folder}/{name}.md");
        let text = read(&page);
        assert_eq!(enclosed(&text, "](", ')'), [""; 0], "rustdoc cannot follow these, in {page:?}");
        for label in enclosed(&text, "][", ']') {
            let start = format!("[{label}]: ");
            let target = text.lines().find_map(|line| line.strip_prefix(&start));
            let target = target.unwrap_or_else(|| panic!("{page:?} does not define {label}"));
            assert!(exists(folder, target), "{target}, in {page:?}");
            let path = format!("{folder}/{target}").replace("reference/../", "").replace(".md", "");
            let twin = format!(
                "{start}{}\\n",
                path.replacen("docs", "crate::guide", 1).replace('/', "::")
            );
            assert!(guide.contains(&twin), "the guide lacks {twin}");
            checked += 1;
        }
    }
    assert!(checked > 10);
}
