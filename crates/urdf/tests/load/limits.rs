use kinetree_urdf::ErrorKind;

use crate::files::load_file;
use crate::text::{assert_refused, joint, load, pair, pose, urdf};

/// Each joint has the name of the link that it carries, which is its number.
fn chain(links: usize, kind: &str, parts: impl Fn(usize) -> String) -> String {
    let names = Vec::from_iter((0..links).map(|link| link.to_string()));
    let joints = (1..links).map(|n| joint(&names[n], kind, &names[n - 1], &names[n], &parts(n)));
    urdf(&names.join(" "), &Vec::from_iter(joints))
}

#[test]
fn the_most_links_load_as_one_chain() {
    let text = chain(65_536, "fixed", |_| "<origin xyz='1 0 0'/>".into());
    assert_eq!(pose(&load(&text), &[], "65535").translation().x, 65_535.0);
    assert_refused(&urdf(&"a ".repeat(65_537), &[]), ErrorKind::Limit, 2, "65536 links");
    assert_refused(&urdf("a", &["<joint/>".repeat(65_537)]), ErrorKind::Limit, 3, "65536 joints");
}

#[test]
fn elements_nest_256_deep() {
    let nested = |levels| pair("fixed", &("<x>".repeat(levels) + &"</x>".repeat(levels)));
    assert_eq!(load(&nested(254)).joints().len(), 2);
    assert_refused(&nested(255), ErrorKind::Limit, 3, "256 levels");
}

#[test]
fn mimics_are_16_deep() {
    let mimic = |n| if n > 1 { format!("<mimic joint='{}'/>", n - 1) } else { String::new() };
    assert_eq!(load(&chain(18, "continuous", mimic)).position_count(), 1);
    assert_refused(&chain(19, "continuous", mimic), ErrorKind::Mimic, 20, r#"joint "18""#);
}

#[test]
fn a_file_has_16_mebibytes() {
    let mut text = pair("fixed", "");
    text += &" ".repeat((1 << 24) - text.len());
    assert_eq!(load(&text).joints().len(), 2);
    text.push(' ');
    assert_eq!(kinetree_urdf::from_str(&text).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(load_file("large", text.as_bytes()).unwrap_err().kind(), ErrorKind::Limit);
}
