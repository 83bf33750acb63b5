//! Writes the files of the other tests.

use kinetree::DAffine3;
use kinetree::kinematics::Robot;
use kinetree_urdf::{Error, ErrorKind};

/// `<robot>` is on line 1, the links on line 2, and each joint on a line of its own after that.
pub fn urdf(links: &str, joints: &[String]) -> String {
    let links =
        String::from_iter(links.split_whitespace().map(|name| format!("<link name='{name}'/>")));
    format!("<robot name='test'>\n{links}\n{}\n</robot>", joints.join("\n"))
}

pub fn joint(name: &str, kind: &str, parent: &str, child: &str, parts: &str) -> String {
    format!(
        "<joint name='{name}' type='{kind}'><parent link='{parent}'/><child link='{child}'/>{parts}</joint>"
    )
}

/// Joint `j`, on line 3, carries `b` on `a`.
pub fn pair(kind: &str, parts: &str) -> String {
    urdf("a b", &[joint("j", kind, "a", "b", parts)])
}

pub fn with_version(text: &str, version: &str) -> String {
    text.replace("<robot", &format!("<robot version='{version}'"))
}

pub fn load(text: &str) -> Robot {
    kinetree_urdf::from_str(text).unwrap()
}

pub fn pose(robot: &Robot, positions: &[f64], link: &str) -> DAffine3 {
    let mut links = vec![DAffine3::IDENTITY; robot.joints().len()];
    robot.forward(positions, &mut links).unwrap();
    links[robot.link(link).unwrap()]
}

#[track_caller]
pub fn assert_refused(text: &str, kind: ErrorKind, line: usize, words: &str) -> Error {
    let error = kinetree_urdf::from_str(text).unwrap_err();
    assert_eq!((error.kind(), error.line()), (kind, Some(line)), "{error}");
    let message = error.to_string();
    assert!(message.starts_with(&format!("line {line}: ")) && message.contains(words), "{message}");
    error
}
