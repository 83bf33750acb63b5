//! A robot's poses, Jacobians, chains and names.

use kinetree::kinematics::{
    ChainError, FixedRobot, FixedWorkspace, Goal, Joint, JointKind, Link, Robot, Workspace,
};
use kinetree::{DAffine3, DQuat, DScene3, DTransform3, DVec3, Scene3, Transform3};
use proptest::prelude::*;

use crate::arms::Random;
use crate::bodies::{Motion, random_tree};
use crate::support::matrix::assert_near;
use crate::support::seeded;

const STILL: DTransform3 = DTransform3::IDENTITY;
const HINGE: Joint = Joint::revolute(STILL, DVec3::Z);
const FINGER: Joint =
    Joint::prismatic(DTransform3::from_xyz(0.0, 0.0, 0.1), DVec3::new(0.0, 3.0, 4.0));

static GRIPPER: FixedRobot<5> = match FixedRobot::new([
    Link::root("base"),
    Link::new("palm", 0, Joint::continuous(STILL, DVec3::Z).with_speed_limit(2.0))
        .with_joint_name("wrist"),
    Link::new("left", 1, FINGER.with_mimic(4, -1.0, 0.0).with_limits(-0.03, 0.0)),
    Link::new("camera", 1, Joint::fixed(STILL)),
    Link::new("right", 1, FINGER.with_limits(0.0, 0.04)),
]) {
    Ok(robot) => robot,
    Err(_) => panic!(),
};

#[test]
fn a_static_robot_gives_back_what_it_was_told() {
    let kinds = GRIPPER.joints().iter().map(Joint::kind);
    use JointKind::{Continuous, Fixed, Prismatic};
    assert!(kinds.eq([Fixed, Continuous, Prismatic, Fixed, Prismatic]));
    let finger = GRIPPER.joints()[GRIPPER.link("left").unwrap()];
    assert!(finger.axis().abs_diff_eq(DVec3::new(0.0, 0.6, 0.8), 2e-16));
    assert_eq!((finger.origin().translation.z, finger.mimic()), (0.1, Some((4, -1.0, 0.0))));
    assert_eq!(GRIPPER.joints()[4], FINGER.with_limits(0.0, 0.04));
    assert_eq!(GRIPPER.joints()[1].speed_limit(), 2.0);
    assert_eq!(
        ["wrist", "right", "left", "palm"].map(|name| GRIPPER.position_index(name)),
        [Ok(0), Ok(1), Err(ChainError::UnknownPosition), Err(ChainError::UnknownPosition)]
    );
    assert_eq!(GRIPPER.link("Left"), Err(ChainError::UnknownLink));
    assert!(GRIPPER.position_links().eq([1, 4]) && GRIPPER.position_count() == 2);
    assert_eq!([0, 3, 5].map(|link| GRIPPER.parent(link)), [None, Some(1), None]);
    assert_eq!(
        (GRIPPER.name(1), GRIPPER.joint_name(1), GRIPPER.name(5)),
        (Some("palm"), Some("wrist"), None)
    );
}

#[test]
fn a_mimic_keeps_its_leader_within_its_own_limits_unless_they_would_lock_it() {
    let (far, mut positions) = ([(4, Goal::position(DVec3::new(0.0, 6.0, 8.1)))], [0.0; 2]);
    assert!(
        !GRIPPER
            .solve(&far, &mut positions, &mut FixedWorkspace::<5, 1>::new())
            .unwrap()
            .is_reached()
    );
    assert_eq!(positions[1], 0.03);

    let finger = FINGER.with_limits(0.0, 0.04);
    let links = [
        Link::root(""),
        Link::new("", 0, finger),
        Link::new("", 0, finger.with_mimic(1, -1.0, 0.0)),
    ];
    let mut positions = [0.0];
    _ = Robot::new(&links)
        .unwrap()
        .solve(&[(1, far[0].1)], &mut positions, &mut Workspace::new())
        .unwrap();
    assert_eq!(positions, [0.04]);
}

#[test]
fn links_jacobians_and_scenes_agree_with_the_model() {
    let mut random = Random(1);
    for _ in 0..20 {
        let body = random_tree(&mut random, 12);
        let (robot, positions) = (body.robot(), body.random(&mut random));
        let (model, mut links) = (body.model(&positions), [DAffine3::IDENTITY; 13]);
        robot.forward(&positions, &mut links).unwrap();

        let (mut wide, mut wide_pose) = (DScene3::new(), [STILL; 13]);
        let (mut narrow, mut narrow_pose) = (Scene3::new(), [Transform3::IDENTITY; 13]);
        let nodes = [
            robot.insert_into(&mut wide, None).unwrap(),
            robot.insert_into(&mut narrow, None).unwrap(),
        ];
        robot
            .pose(&positions, &mut wide_pose)
            .and(robot.pose(&positions, &mut narrow_pose))
            .unwrap();
        wide.set_locals(&nodes[0], &wide_pose)
            .and(narrow.set_locals(&nodes[1], &narrow_pose))
            .unwrap();

        for link in 0..13 {
            assert_near(links[link], model[link], 1e-14);
            assert_near(wide.world(nodes[0][link]).unwrap(), model[link], 1e-14);
            assert_near(narrow.world(nodes[1][link]).unwrap(), model[link], 1e-5);

            let (point, mut columns) = ([0.3, -0.2, 0.5], vec![[9.0; 6]; positions.len()]);
            robot.jacobian(&positions, link, point.into(), &mut columns).unwrap();
            for (index, column) in columns.iter().enumerate() {
                let [before, after] = [-1e-6, 1e-6].map(|change| {
                    let mut positions = positions.clone();
                    positions[index] += change;
                    body.model(&positions)[link]
                });
                let turn = (after * before.inverse().unwrap()).0;
                let linear = [0, 1, 2].map(|i| after.point(point)[i] - before.point(point)[i]);
                let angular =
                    [(2, 1), (0, 2), (1, 0)].map(|(r, c)| 0.5 * (turn[r][c] - turn[c][r]));
                for (got, want) in column.iter().zip([linear, angular].concat()) {
                    assert!((got - want / 2e-6).abs() < 1e-6, "link {link}, position {index}");
                }
            }
        }
    }
}

#[test]
fn the_chain_between_any_two_links_moves_as_the_robot_does() {
    let mut random = Random(2);
    for _ in 0..10 {
        let body = random_tree(&mut random, 12);
        let (robot, positions) = (body.robot(), body.random(&mut random));
        let model = body.model(&positions);
        let ancestors =
            |link| Vec::from_iter(std::iter::successors(Some(link), |&link| robot.parent(link)));
        for (base, tool) in (0..169).map(|pair| (pair / 13, pair % 13)) {
            let (up, down) = (ancestors(base), ancestors(tool));
            let way = up
                .iter()
                .filter(|link| !down.contains(link))
                .chain(down.iter().rev().filter(|link| !up.contains(link)));
            let way = way.filter(|&&link| body.0[link - 1].motion != Motion::Fixed);
            let chain = robot.chain(base, tool).unwrap();
            assert_eq!(chain.joints().len(), way.clone().count());
            let own = way.zip(chain.joints()).filter(|(_, joint)| joint.mimic().is_none());
            let own: Vec<f64> = own.map(|(&link, _)| body.value(link, &positions)).collect();
            assert_near(
                chain.forward(&own).unwrap(),
                model[base].inverse().unwrap() * model[tool],
                1e-12,
            );

            for (index, column) in chain.jacobian(&own).unwrap().enumerate() {
                let mut moved = own.clone();
                moved[index] += 1e-7;
                let [before, after] =
                    [&own, &moved].map(|at| chain.forward(at).unwrap().translation());
                assert!(
                    ((after - before) / 1e-7)
                        .abs_diff_eq(DVec3::new(column[0], column[1], column[2]), 1e-4)
                );
            }
        }
    }
    let gap = GRIPPER.chain(2, 4).unwrap().forward(&[0.025]).unwrap().translation();
    assert!(gap.abs_diff_eq(DVec3::new(0.0, 0.03, 0.04), 1e-15));
}

#[test]
fn a_bad_link_is_named() {
    let cases = [
        (Link::root("second"), ChainError::InvalidParent { link: 2 }),
        (Link::new("", 2, HINGE), ChainError::InvalidParent { link: 2 }),
        (Link::new("", 1, HINGE.with_mimic(0, 1.0, 0.0)), ChainError::InvalidMimic { joint: 2 }),
        (Link::new("", 1, HINGE.with_mimic(2, 1.0, 0.0)), ChainError::InvalidMimic { joint: 2 }),
        (Link::new("", 1, HINGE.with_mimic(3, 1.0, 0.0)), ChainError::InvalidMimic { joint: 2 }),
        (Link::new("", 1, HINGE.with_mimic(1, f64::NAN, 0.0)), ChainError::NonFinite),
        (Link::new("", 1, HINGE.with_rest(f64::NAN)), ChainError::NonFinite),
        (Link::new("", 1, HINGE.with_speed_limit(-1.0)), ChainError::InvalidLimits { joint: 2 }),
        (
            Link::new("", 1, Joint::fixed(STILL.with_rotation(DQuat::IDENTITY * 0.0))),
            ChainError::ZeroRotation { joint: 2 },
        ),
    ];
    for (link, error) in cases {
        assert_eq!(Robot::new(&[Link::root(""), Link::new("", 0, HINGE), link]), Err(error));
    }
}

#[test]
fn a_refused_call_changes_nothing() {
    let (goal, mut positions, mut workspace) =
        (Goal::position(DVec3::X), [7.0; 2], Workspace::new());
    let refusals = [
        GRIPPER.solve(&[(5, goal)], &mut positions, &mut workspace),
        GRIPPER.search(&[(2, goal); 2], &mut positions, &mut FixedWorkspace::<5, 1>::new()),
        GRIPPER.search(&[(2, goal); 257], &mut positions, &mut workspace),
        GRIPPER.solve(
            &[(2, Goal::rotation(DQuat::IDENTITY * 0.0))],
            &mut positions,
            &mut workspace,
        ),
        GRIPPER.step(&[(2, goal)], -0.1, &mut positions, &mut workspace),
        GRIPPER.step(&[(2, goal)], f64::NAN, &mut positions, &mut workspace),
        GRIPPER.step(&[], 0.1, &mut positions[..1], &mut workspace),
    ];
    let errors = [
        ChainError::LinkOutOfRange { link: 5 },
        ChainError::WorkspaceTooSmall { links: 5, goals: 2 },
        ChainError::WorkspaceTooSmall { links: 5, goals: 257 },
        ChainError::InvalidGoal,
        ChainError::NegativeTimeStep,
        ChainError::NonFinite,
        ChainError::LengthMismatch { expected: 2, found: 1 },
    ];
    assert_eq!((refusals, positions), (errors.map(Err), [7.0; 2]));

    let (mut links, mut pose) = ([DAffine3::IDENTITY; 5], [Transform3::IDENTITY; 5]);
    assert_eq!(GRIPPER.forward(&[0.0, f64::NAN], &mut links), Err(ChainError::NonFinite));
    assert_eq!(GRIPPER.pose(&[1.0, 1e39], &mut pose), Err(ChainError::NonFinite));
    assert_eq!((links, pose), ([DAffine3::IDENTITY; 5], [Transform3::IDENTITY; 5]));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_floats_give_finite_results_or_an_error(
        n in prop::collection::vec(prop_oneof![20 => -3f64..3.0, 2 => any::<f64>(), 1 => prop::sample::select(&[0.0, f64::MAX, f64::INFINITY, 5e-324][..])], 36),
        method in 0..3,
    ) {
        let vector = |at: usize| DVec3::new(n[at], n[at + 1], n[at + 2]);
        let joint = |at: usize, kind: fn(DTransform3, DVec3) -> Joint| kind(DTransform3::from_translation(vector(at)), vector(at + 3));
        let (low, high) = (n[18].min(n[19]), n[18].max(n[19]));
        let Ok(robot) = FixedRobot::new([
            Link::root(""),
            Link::new("", 0, joint(0, Joint::revolute).with_limits(low, high).with_speed_limit(n[20].abs())),
            Link::new("", 1, joint(6, Joint::prismatic).with_rest(n[21])),
            Link::new("", 1, joint(12, Joint::revolute).with_mimic(2, n[22], n[23])),
        ]) else { return Ok(()) };
        let (given, mut links, mut columns) = ([n[24], n[25]], [DAffine3::IDENTITY; 4], [[0.0; 6]; 2]);
        _ = (robot.forward(&given, &mut links), robot.jacobian(&given, 3, vector(26), &mut columns));
        prop_assert!(links.iter().all(|link| link.is_finite()) && columns.as_flattened().iter().all(|x| x.is_finite()));

        let goals = [(2, Goal::position(vector(26)).with_effort(40)), (3, Goal::axis(vector(29), vector(32)))];
        let (mut positions, workspace) = (given, &mut Workspace::new());
        let result = match method {
            0 => robot.solve(&goals, &mut positions, workspace),
            1 => robot.search(&goals, &mut positions, workspace),
            _ => robot.step(&goals, n[35].abs(), &mut positions, workspace),
        };
        match result {
            Ok(solution) => {
                prop_assert!(solution.distance().is_finite() && positions.iter().all(|x| x.is_finite()));
                prop_assert!(method == 2 || (low..=high).contains(&positions[0]));
            }
            Err(_) => prop_assert_eq!(positions, given),
        }
    }
}

#[test]
fn robots_differ_by_their_parents_and_chains_by_their_own_joints_alone() {
    let robot = |parent, other| {
        let links = [Link::root("a"), Link::new("b", 0, HINGE), Link::new("c", parent, other)];
        FixedRobot::new(links).unwrap()
    };
    assert_eq!(robot(0, HINGE), robot(0, HINGE));
    assert_ne!(robot(0, HINGE), robot(1, HINGE));
    assert_ne!(robot(0, HINGE), robot(0, FINGER));
    assert_eq!(robot(0, HINGE).chain(0, 1), robot(0, FINGER).chain(0, 1));
    assert_ne!(robot(0, HINGE).chain(0, 2), robot(0, FINGER).chain(0, 2));
}
