use std::{fs, io, path::Path};

use kinetree::kinematics::Robot;
use kinetree_urdf::{Error, ErrorKind};

use crate::text::{assert_refused, load, pair};

pub fn load_file(name: &str, bytes: &[u8]) -> Result<Robot, Error> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.urdf"));
    fs::write(&path, bytes).unwrap();
    let robot = kinetree_urdf::from_path(&path);
    fs::remove_file(path).unwrap();
    robot
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let text = pair("continuous", "<origin xyz='1 2 3'/>").replace("'b'", "'é'");
    let marked = format!("\u{feff}\r\n<?xml version='1.0'?>{text}");
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [b"<!-- 90\xb0 -- up -->", text.as_bytes()].concat(),
        text.replace('é', "&#233;").into_bytes(),
    ] {
        assert_eq!(load_file("saved", &bytes), Ok(load(&text)));
    }
    let error = load_file("saved", b"<robot><link name='\xe9'/></robot>").unwrap_err();
    assert!(error.to_string().contains("save the file as UTF-8"), "{error}");
}

#[test]
fn a_missing_file_is_an_io_error() {
    let error = kinetree_urdf::from_path("no such file.urdf").unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Io(io::ErrorKind::NotFound), None));
}

#[test]
fn what_no_pose_needs_is_skipped() {
    let plain = pair("continuous", "");
    let extras = "<link name='a'><visual><origin xyz='bad'/><mesh filename='$(find x)/a.stl'/></visual></link>
        <transmission><joint name='j'><origin xyz='1 1 1'/></joint></transmission>
        <!-- <joint name='base' type='floating'/> --> <material/>";
    let after = "<gazebo><origin xyz='1 1 1'/><link name='c'/><sensor:camera/>R & D<![CDATA[</robot>]]></gazebo></robot>";
    assert_eq!(
        load(&plain.replace("<link name='a'/>", extras).replace("</robot>", after)),
        load(&plain)
    );
}

#[test]
fn entities_are_never_expanded() {
    let levels =
        (1..30).map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10)));
    let head = format!(
        "<!DOCTYPE robot [<!ENTITY e0 'x'>{}<!ENTITY file SYSTEM 'Cargo.toml'>]>",
        String::from_iter(levels)
    );
    assert_eq!(
        load(&format!("{head}{}", pair("fixed", "<note><text>&e29;</text></note>"))),
        load(&pair("fixed", ""))
    );
    for entity in ["e29", "file"] {
        assert_refused(
            &format!("{head}<robot><link name='&{entity};'/></robot>"),
            ErrorKind::Syntax,
            1,
            entity,
        );
    }
    // Between links, it may stand for more of them.
    assert_refused(
        &format!("{head}<robot><link name='a'/>&file;</robot>"),
        ErrorKind::Syntax,
        1,
        "file",
    );
}
