use std::f64::consts::{FRAC_PI_2, TAU};

use kinetree::DVec3;
use kinetree::kinematics::{Goal, JointKind, Workspace};

use crate::text::{joint, load, pair, pose, urdf, with_version};

const ENDLESS: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

#[track_caller]
fn assert_near(got: DVec3, want: [f64; 3]) {
    assert!(got.abs_diff_eq(DVec3::from_array(want), 1e-14), "{got:?} is not {want:?}");
}

#[test]
fn with_no_origin_or_axis_a_joint_turns_about_x_in_place() {
    for parts in ["", "<origin/><axis/>"] {
        let pose = pose(&load(&pair("continuous", parts)), &[FRAC_PI_2], "b");
        assert_near(pose.translation(), [0.0; 3]);
        assert_near(pose.x_axis(), [1.0, 0.0, 0.0]);
        assert_near(pose.y_axis(), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn roll_comes_first_and_all_three_are_about_fixed_axes() {
    let pose = pose(&load(&pair("fixed", "<origin xyz='1 2 3' rpy='0.3 -0.7 4.1'/>")), &[], "b");
    let [(sr, cr), (sp, cp), (sy, cy)] = [0.3, -0.7, 4.1].map(f64::sin_cos);
    assert_near(pose.translation(), [1.0, 2.0, 3.0]);
    assert_near(pose.x_axis(), [cy * cp, sy * cp, -sp]);
    assert_near(pose.z_axis(), [cy * sp * cr + sy * sr, sy * sp * cr - cy * sr, cp * cr]);
}

#[test]
fn a_quaternion_has_w_last_and_any_length() {
    let text = with_version(&pair("fixed", "<origin quat_xyzw='0 0 3 3'/>"), "1.1");
    assert_near(pose(&load(&text), &[], "b").x_axis(), [0.0, 1.0, 0.0]);
}

#[test]
fn an_axis_is_in_the_joints_frame_and_has_any_length() {
    for axis in ["3 0 4", "3e-200 0 4e-200", "+3E200\t0.\n.4e201 "] {
        let parts = format!("<origin rpy='0 0 {FRAC_PI_2}'/><axis xyz='{axis}'/><limit/>");
        assert_near(
            pose(&load(&pair("prismatic", &parts)), &[5.0], "b").translation(),
            [0.0, 3.0, 4.0],
        );
    }
    let robot = load(&pair("continuous", "<axis xyz='1 1 1'/>"));
    assert_near(pose(&robot, &[TAU / 3.0], "b").x_axis(), [0.0, 1.0, 0.0]);
}

#[test]
fn limits_have_their_defaults() {
    let none = f64::INFINITY;
    for (kind, version, limit, range, speed) in [
        ("revolute", "1.0", "lower='-1' upper='2' velocity='3' effort='4'", (-1.0, 2.0), 3.0),
        ("revolute", "1.0", "upper='2' velocity='0'", (0.0, 2.0), none),
        ("prismatic", "1.1", "lower='-1'", (-1.0, 0.0), none),
        ("revolute", "1.0", "velocity='3'", (0.0, 0.0), 3.0),
        ("revolute", "1.2", "velocity='3'", ENDLESS, 3.0),
        ("prismatic", "1.0", "lower='-inf' upper='inf' velocity='inf'", ENDLESS, none),
        ("continuous", "1.0", "lower='1' upper='-1' velocity='3'", ENDLESS, 3.0),
    ] {
        let robot = load(&with_version(&pair(kind, &format!("<limit {limit}/>")), version));
        let joint = robot.joints()[1];
        assert_eq!((joint.limits(), joint.speed_limit()), (range, speed), "{limit}");
        assert_eq!(format!("{:?}", joint.kind()).to_lowercase(), kind);
    }
}

#[test]
fn a_fixed_joint_has_only_its_origin() {
    let robot = load(&pair("fixed", "<axis xyz='0 0 0'/><limit lower='1'/><mimic joint='gone'/>"));
    assert_eq!((robot.joints()[1].kind(), robot.position_count()), (JointKind::Fixed, 0));
}

#[test]
fn the_first_of_two_origins_counts() {
    let robot = load(&pair("fixed", "<origin xyz='1 0 0'/><origin xyz='2 0 0'/>"));
    assert_near(pose(&robot, &[], "b").translation(), [1.0, 0.0, 0.0]);
}

#[test]
fn links_are_depth_first_with_siblings_in_the_order_of_their_joints() {
    let joints = [
        ("wrist", "z", "hand"),
        ("right", "base", "z"),
        ("left", "base", "a"),
        ("thumb", "hand", "tip"),
    ]
    .map(|(name, parent, child)| joint(name, "continuous", parent, child, ""));
    let robot = load(&urdf("tip a hand base z", &joints));
    assert_eq!(
        [0, 1, 2, 3, 4].map(|link| robot.name(link).unwrap()),
        ["base", "z", "hand", "tip", "a"]
    );
    assert_eq!([1, 2, 3, 4].map(|link| robot.parent(link).unwrap()), [0, 1, 2, 0]);
    assert_eq!(
        ["right", "wrist", "thumb", "left"].map(|name| robot.position_index(name).unwrap()),
        [0, 1, 2, 3]
    );
    let links_last = urdf("", &[joints.concat(), "<link name='a'/><link name='z'/><link name='base'/><link name='tip'/><link name='hand'/>".into()]);
    assert_eq!(load(&links_last), robot);
}

#[test]
fn mimics_follow_later_joints_and_other_mimics() {
    let slide = |name, mimic| {
        joint(name, "prismatic", "base", name, &format!("<limit lower='-9' upper='9'/>{mimic}"))
    };
    let robot = load(&urdf(
        "lead base same second first",
        &[
            slide("second", "<mimic joint='first' multiplier='3' offset='1'/>"),
            slide("first", "<mimic joint='lead' multiplier='-2' offset='0.25'/>"),
            slide("same", "<mimic joint='lead'/>"),
            slide("lead", ""),
        ],
    ));
    let x = |link| pose(&robot, &[0.5], link).translation().x;
    assert_eq!(["lead", "same", "first", "second"].map(x), [0.5, 0.5, -0.75, -1.25]);
}

#[test]
fn a_step_keeps_to_the_files_speed_and_range() {
    let robot = load(&pair("prismatic", "<limit lower='0' upper='0.25' velocity='2'/>"));
    let (goals, mut positions) = ([(1, Goal::position(DVec3::X))], [0.0]);
    for want in [0.1, 0.2, 0.25, 0.25] {
        let solution = robot.step(&goals, 0.05, &mut positions, &mut Workspace::new()).unwrap();
        assert!(!solution.is_reached() && (positions[0] - want).abs() < 1e-9, "{positions:?}");
    }
}
