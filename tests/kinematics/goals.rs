//! Several goals, tolerances, and the rest posture.

use std::f64::consts::{FRAC_PI_2, TAU};

use kinetree::kinematics::{Chain, Goal, Joint, Workspace};
use kinetree::{Angle, DAffine3, DQuat, DTransform3, DVec3};

use crate::arms::{self, Random};
use crate::bodies::{HANDS, largest_move, random_tree, torso};

fn planar<const N: usize>(length: f64) -> Chain<[Joint; N]> {
    let link = DTransform3::from_xyz(length, 0.0, 0.0);
    let origin = |joint| if joint == 0 { DTransform3::IDENTITY } else { link };
    Chain::new(std::array::from_fn(|joint| Joint::revolute(origin(joint), DVec3::Z)), link).unwrap()
}

#[test]
fn a_part_with_an_infinite_tolerance_does_not_count() {
    let quarter = DQuat::from_rotation_z(Angle::QUARTER_TURN);
    let anywhere = |goal: Goal| goal.with_tolerance(f64::INFINITY, Angle::from_radians_f64(1e-6));
    let goals = [
        anywhere(Goal::position_and_axis(DVec3::X, DVec3::X, DVec3::Y)),
        anywhere(Goal::pose(DTransform3::from_xyz(1.0, 0.0, 0.0).with_rotation(quarter))),
        Goal::axis(DVec3::X, DVec3::Y),
        Goal::rotation(quarter * 2.0),
    ];
    for (goal, method) in
        goals.iter().flat_map(|goal| [Chain::solve, Chain::search].map(|m| (goal, m)))
    {
        let mut positions = [0.0];
        assert!(method(&planar::<1>(1.0), goal, &mut positions).unwrap().is_reached());
        assert!((positions[0] - FRAC_PI_2).abs() < 1e-6);
    }
}

#[test]
fn a_leg_meets_its_position_and_gives_way_in_its_rotation() {
    let down = DTransform3::from_xyz(0.0, 0.0, -0.16);
    let joints =
        [(DTransform3::IDENTITY, DVec3::X), (DTransform3::IDENTITY, DVec3::Y), (down, DVec3::Y)];
    let leg = Chain::new(joints.map(|(origin, axis)| Joint::revolute(origin, axis)), down).unwrap();
    let exact = leg.forward(&[0.2, 0.7, -1.4]).unwrap();
    // Beyond the tolerance it is not reached, and the position is still exact.
    for (degrees, is_reached) in [(11.0, true), (29.0, true), (40.0, false)] {
        let goal = Goal::pose(exact * DAffine3::from_rotation_y(Angle::from_degrees(degrees)));
        let goal = goal.with_tolerance(1e-4, Angle::from_degrees(30.0));
        let mut answers = [[0.0, 0.5, -1.0]; 3];
        let solutions = [
            leg.solve(&goal, &mut answers[0]),
            leg.search(&goal, &mut answers[1]),
            (0..200).map(|_| leg.step(&goal, 0.01, &mut answers[2])).last().unwrap(),
        ];
        for (solution, answer) in solutions.into_iter().zip(answers) {
            assert_eq!(solution.unwrap().is_reached(), is_reached, "{degrees}° {solution:?}");
            assert!(
                leg.forward(&answer).unwrap().translation().distance(exact.translation()) < 1e-4
            );
        }
    }
}

#[test]
fn a_narrow_window_between_two_tolerances_is_found() {
    // The position allows angles up to 0.1, and the axis allows them from 0.09.
    let direction = DVec3::new(0.3f64.cos(), 0.3f64.sin(), 0.0);
    let goal = Goal::position_and_axis(DVec3::X, DVec3::X, direction);
    let goal = goal.with_tolerance(2.0 * 0.05f64.sin(), Angle::from_radians_f64(0.21));
    for method in [Chain::solve, Chain::search] {
        let mut positions = [1.0];
        assert!(method(&planar::<1>(1.0), &goal, &mut positions).unwrap().is_reached());
        assert!((0.09..=0.1).contains(&positions[0]), "{positions:?}");
    }
}

#[test]
fn all_of_a_wide_angle_tolerance_is_used() {
    // The position allows angles up to 0.6, and the rotation allows them from 0.5.
    let turn = DQuat::from_rotation_z(Angle::from_radians_f64(2.5));
    let goal = Goal::pose(DTransform3::from_xyz(1.0, 0.0, 0.0).with_rotation(turn));
    let goal = goal.with_tolerance(2.0 * 0.3f64.sin(), Angle::from_radians_f64(2.0));
    for method in [Chain::solve, Chain::search] {
        let mut positions = [0.0];
        assert!(method(&planar::<1>(1.0), &goal, &mut positions).unwrap().is_reached());
        assert!((0.5..=0.6).contains(&positions[0]), "{positions:?}");
    }
}

#[test]
fn two_hands_that_share_a_waist_reach_the_poses_of_a_random_posture() {
    let (body, mut random, mut workspace, mut reached) = (torso(), Random(1), Workspace::new(), 0);
    let robot = body.robot();
    for _ in 0..200 {
        let (posture, mut positions) = (body.random(&mut random), [0.0; 17]);
        let goals = HANDS.map(|hand| (hand, Goal::pose(body.pose(hand, &posture))));
        if robot.search(&goals, &mut positions, &mut workspace).unwrap().is_reached() {
            reached += 1;
            for hand in HANDS {
                assert!(body.pose(hand, &positions).abs_diff_eq(body.pose(hand, &posture), 2e-6));
            }
        }
        assert!(body.allows(&positions));
    }
    assert!(reached >= 198, "{reached}");
}

#[test]
fn goals_of_every_kind_on_any_links_are_followed_through_mimics() {
    let (mut random, mut workspace) = (Random(4), Workspace::new());
    for tree in 0..30 {
        let body = random_tree(&mut random, 14);
        let posture: Vec<f64> = body.free().map(|_| random.between((-2.0, 2.0))).collect();
        let [a, b, c, d, e] = [14, 13, 9, 6, 2].map(|link| body.pose(link, &posture));
        let goals = [
            (14, Goal::pose(a)),
            (13, Goal::position(b.translation())),
            (9, Goal::rotation(DQuat::from_affine3(&c))),
            (6, Goal::axis(DVec3::Y, d.y_axis())),
            (2, Goal::position_and_axis(e.translation(), DVec3::Z, e.z_axis())),
        ];
        let mut positions: Vec<f64> =
            posture.iter().map(|q| q + random.between((-0.1, 0.1))).collect();
        let solution = body.robot().solve(&goals, &mut positions, &mut workspace).unwrap();
        assert!(
            solution.is_reached() && largest_move(&positions, &posture) < 0.3,
            "{tree}: {solution:?}"
        );
        assert!(body.place(13, &positions).distance(b.translation()) < 1e-4);
        assert!(body.pose(6, &positions).y_axis().distance(d.y_axis()) < 2e-6);
    }
}

#[test]
fn both_hands_track_their_paths_smoothly() {
    let (body, mut workspace) = (torso(), Workspace::new());
    let posture = |time: f64| {
        Vec::from_iter((0..17).map(|i| 0.1 + 0.3 * (time * (1.0 + 0.1 * f64::from(i))).sin()))
    };
    let (robot, mut positions) = (body.robot(), posture(0.0));
    for frame in 1..600 {
        let goals = HANDS
            .map(|hand| (hand, Goal::pose(body.pose(hand, &posture(f64::from(frame) / 100.0)))));
        let before = positions.clone();
        assert!(robot.solve(&goals, &mut positions, &mut workspace).unwrap().is_reached());
        assert!(largest_move(&before, &positions) < 0.03);
    }
}

#[test]
fn the_rest_posture_takes_the_freedom_that_is_left() {
    // On the line x + y = 1, the point nearest to (2, 0.5) is (1.25, -0.25).
    let slides = [Joint::prismatic(DTransform3::IDENTITY, DVec3::X); 2];
    let rails = Chain::new(slides, DTransform3::IDENTITY).unwrap().with_rest(&[2.0, 0.5]).unwrap();
    for (method, mut positions) in
        [(Chain::solve as fn(&_, &_, &mut _) -> _, [0.0; 2]), (Chain::search, [1.0, 0.0])]
    {
        assert!(
            method(&rails, &Goal::position(DVec3::X), &mut positions[..]).unwrap().is_reached()
        );
        assert!(largest_move(&positions, &[1.25, -0.25]) < 1e-6, "{positions:?}");
    }

    let (body, rest) = (torso(), [0.3; 17]);
    let (robot, mut positions) = (body.robot().with_rest(&rest).unwrap(), [0.0; 17]);
    let goals = [(HANDS[0], Goal::position(body.place(HANDS[0], &rest)))];
    assert!(robot.solve(&goals, &mut positions, &mut Workspace::new()).unwrap().is_reached());
    assert!(largest_move(&positions, &rest) < 1e-4, "{positions:?}");
}

#[test]
fn with_a_rest_posture_lap_ten_repeats_lap_two() {
    let (arm, rest) = (arms::all().remove(1), [0.0, -0.4, 0.0, -2.2, 0.0, 1.9, 0.8]);
    let (plain, start) = (arm.chain(), arm.tip(&rest));
    let resting = plain.clone().with_rest(&rest).unwrap();
    type Method<'a> = &'a dyn Fn(&Goal, &mut [f64]) -> bool;
    let methods: [Method<'_>; 3] = [
        &|goal, positions| resting.solve(goal, positions).unwrap().is_reached(),
        &|goal, positions| resting.step(goal, 0.02, positions).unwrap().is_reached(),
        &|goal, positions| plain.step(goal, 0.02, positions).unwrap().is_reached(),
    ];
    for (index, method) in methods.into_iter().enumerate() {
        let (mut positions, mut path) = (rest, Vec::new());
        for frame in 0..2000 {
            let (sin, cos) = (TAU * f64::from(frame) / 200.0).sin_cos();
            let place = start.translation() + DVec3::new(0.0, sin, cos - 1.0) * 0.15;
            let before = positions;
            assert!(
                method(&Goal::pose(start.with_translation(place)), &mut positions),
                "{index} {frame}"
            );
            assert!(largest_move(&before, &positions) < 0.05);
            path.push(positions);
        }
        // With no rest posture, `step` settles into its round more slowly.
        let earlier = if index == 2 { 1600 } else { 200 };
        let drift =
            (0..200).map(|i| largest_move(&path[earlier + i], &path[1800 + i])).fold(0.0, f64::max);
        assert!(drift < 1e-3, "{index}: {drift}");
    }
}
