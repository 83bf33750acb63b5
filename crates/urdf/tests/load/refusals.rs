use kinetree_urdf::ErrorKind::*;

use crate::text::{assert_refused, joint, pair, urdf, with_version};

fn fixed(name: &str, parent: &str, child: &str) -> String {
    joint(name, "fixed", parent, child, "")
}

#[test]
fn what_is_no_tree_is_named() {
    let (ab, ba) = (fixed("ab", "a", "b"), fixed("ba", "b", "a"));
    let two_parents = urdf("a b c", &[ab.clone(), fixed("ac", "a", "c"), fixed("cb", "c", "b")]);
    assert_refused(
        &two_parents,
        Loop,
        5,
        r#""cb": it closes a loop: link "b" is already the child of joint "ab""#,
    );
    assert_refused(&urdf("a b", &[ab.clone(), ba]), Loop, 3, r#""ab": it is in a loop"#);
    let below_a_loop = urdf("root a b", &[ab.clone(), fixed("aa", "a", "a")]);
    assert_refused(&below_a_loop, Loop, 4, r#""aa": it is in a loop: link "a""#);
    assert_refused(&urdf("a b", &[]), SeveralRoots, 2, r#"link "b" is a second root, beside "a""#);
    assert_refused(&urdf("a b a", &[]), DuplicateName, 2, r#"link "a""#);
    assert_refused(
        &urdf("a b", &[ab.clone(), ab.clone()]),
        DuplicateName,
        4,
        r#"joint "ab", on line 3"#,
    );
    assert_refused(
        &urdf("b", std::slice::from_ref(&ab)),
        MissingLink,
        3,
        r#""ab": there is no link "a""#,
    );
    assert_refused(&urdf("a", &[ab]), MissingLink, 3, r#""ab": there is no link "b""#);
    assert_refused("<robot/>", MissingLink, 1, "no link");
}

#[test]
fn a_joint_that_cannot_be_modelled_is_named() {
    for (kind, parts, cause, words) in [
        ("floating", "", Unsupported, "a floating joint"),
        ("planar", "", Unsupported, "a planar joint"),
        ("Revolute", "", InvalidJoint, r#"its type is "Revolute""#),
        ("", "", Syntax, "<joint> needs the attribute `type`"),
        ("revolute", "", Syntax, "it needs a <limit>"),
        (
            "prismatic",
            "<limit lower='1'/>",
            InvalidJoint,
            "no position is between lower=1.0 and upper=0.0",
        ),
        ("revolute", "<limit lower='inf' upper='inf'/>", InvalidJoint, "no position"),
        ("revolute", "<limit upper='nan'/>", Number, r#"<limit upper="nan">"#),
        ("continuous", "<limit velocity='-1'/>", InvalidJoint, "velocity=-1.0 is negative"),
        ("continuous", "<axis xyz='0 -0 0'/>", InvalidJoint, "its axis is zero"),
        ("continuous", "<mimic joint='k'/>", Mimic, r#"it mimics "k", and there is no such joint"#),
        ("continuous", "<mimic joint='j'/>", Mimic, "the joints that it mimics form a loop"),
        ("fixed", "<origin quat_xyzw='0 0 0 1'/>", InvalidJoint, "quat_xyzw needs"),
        ("fixed", "<origin rpy='0 0 0' quat_xyzw='0 0 0 1'/>", InvalidJoint, "its origin has both"),
        ("fixed", "<origin xyz='0 0 0' xyz='1 0 0'/>", Syntax, "in <origin>"),
    ] {
        assert_refused(&pair(kind, parts), cause, 3, &format!(r#"joint "j": {words}"#));
    }
    let zeros = pair("fixed", "<origin quat_xyzw='0 0 0 0'/>");
    assert_refused(&with_version(&zeros, "1.1"), InvalidJoint, 3, "all zeros");
    assert_refused(&with_version(&zeros, "2.0"), Unsupported, 1, r#""2.0""#);
    let follower = joint("bc", "continuous", "b", "c", "<mimic joint='ab'/>");
    assert_refused(&urdf("a b c", &[fixed("ab", "a", "b"), follower]), Mimic, 4, "which is fixed");
}

#[test]
fn a_bad_number_is_named_on_its_own_line_whatever_ends_the_lines() {
    for xyz in
        ["", "1 2", "1 2 3 4", "0,5 0 0", "1, 2, 3", "1 2 nan", "1e999 0 0", "1m 0 0", "−1 0 0"]
    {
        for ending in ["\n", "\r\n", "\r"] {
            let text =
                pair("fixed", &format!("\n<!--\n-->\n<origin xyz='{xyz}'/>")).replace('\n', ending);
            assert_refused(
                &format!("\u{feff}{text}"),
                Number,
                6,
                &format!(r#""j": <origin xyz="{xyz}">"#),
            );
        }
    }
}

#[test]
fn xacro_is_named_before_the_faults_that_it_causes() {
    assert_refused(&urdf("a b", &["<xacro:arm side='left'/>".into()]), Xacro, 3, "xacro:arm");
    assert_refused(&urdf("", &["<include filename='arm.xml'/>".into()]), Xacro, 3, "include");
    assert_refused(&pair("fixed", "<xacro:insert_block name='origin'/>"), Xacro, 3, "insert_block");
    assert_refused(
        &pair("fixed", "<origin rpy='0 0 ${pi/2}'/>"),
        Xacro,
        3,
        r#""j": "0 0 ${pi/2}""#,
    );
    assert_refused(&urdf("$(arg)base", &[]), Xacro, 2, "$(arg)base");
}

#[test]
fn what_is_not_urdf_is_refused() {
    assert_refused("<?xml version='1.0'?>\n<sdf/>", Syntax, 2, "sdf");
    assert_refused("<robot><link name='a'/></robot>\n<robot/>", Syntax, 2, "one <robot>");
    assert_refused("<robot>\n<link name='a'>\n</robot>", Syntax, 3, "link");
    assert_refused("<robot><link/></robot>", Syntax, 1, "`name`");
    assert_refused("</robot>", Syntax, 1, "robot");
    assert_refused(&pair("fixed", "").replace("<child link='b'/>", ""), Syntax, 3, "<child>");
    let whole = pair("revolute", "<!-- a --><limit upper='1'/>");
    for end in 0..whole.len() {
        assert_eq!(kinetree_urdf::from_str(&whole[..end]).unwrap_err().kind(), Syntax, "{end}");
    }
}

#[test]
fn a_message_is_one_short_line_of_text() {
    let name = format!("\u{1b}[2J&#10;{}", "x".repeat(100_000));
    for text in [urdf("a", &[fixed(&name, "a", &name)]), format!("<robot>\n\n</{name}>")] {
        let message = kinetree_urdf::from_str(&text).unwrap_err().to_string();
        assert!(message.len() < 600 && !message.contains(char::is_control), "{message}");
    }
}
