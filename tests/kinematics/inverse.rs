use std::f64::consts::{PI, TAU};

use kinetree::kinematics::{Chain, Goal, Joint};
use kinetree::{Angle, DAffine3, DTransform3, DVec3};

use crate::arms::{self, Random};

#[test]
fn every_kind_of_goal_is_reached_by_every_arm_in_any_unit() {
    let poses = std::env::var("KINETREE_POSES").map_or(100, |poses| poses.parse().unwrap());
    let mut missed = Vec::new();
    for (arm, unit) in
        arms::all().iter().flat_map(|arm| [1.0, 1e-120, 1e9].map(|unit| (arm.in_unit(unit), unit)))
    {
        let (chain, mut random) = (arm.chain(), Random(3));
        for pose in 0..if unit == 1.0 { poses } else { 10 } {
            let want = arm.tip(&arm.random(&mut random));
            let (place, axis) = (want.translation(), want.z_axis());
            let goals = [
                Goal::position(place),
                Goal::position_and_axis(place, DVec3::Z * 2.0, axis * 7.0),
                Goal::pose(want),
            ];
            for (kind, goal) in goals.iter().enumerate() {
                let mut positions = arm.middle();
                let is_reached = chain.search(goal, &mut positions).unwrap().is_reached();
                let got = arm.tip(&positions);
                let errors = [
                    got.translation().distance(place) / unit,
                    got.z_axis().distance(axis),
                    got.x_axis().distance(want.x_axis()),
                ];
                assert!(arm.allows(&positions));
                assert!(
                    !is_reached || errors[..=kind].iter().all(|&error| error < 1e-5),
                    "{errors:?}"
                );
                missed.extend((!is_reached).then_some((arm.name, unit, kind, pose)));
            }
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn a_tracked_goal_moves_the_arm_smoothly_and_a_met_one_not_at_all() {
    for arm in [arms::ur5(TAU), arms::all().remove(1)] {
        let chain = arm.chain();
        let swaying = |time: f64| -> Vec<f64> {
            let rest = [0.0, -1.0, 1.4, -1.5, 1.3, 1.5, 0.0];
            (0..arm.links.len())
                .map(|i| rest[i] + 0.5 * (time * (1.0 + 0.3 * i as f64)).sin())
                .collect()
        };
        let mut positions = swaying(0.0);
        for frame in 1..2000 {
            let (goal, before) =
                (Goal::pose(arm.tip(&swaying(f64::from(frame) / 200.0))), positions.clone());
            assert!(chain.solve(&goal.with_effort(20), &mut positions).unwrap().is_reached());
            assert!(positions.iter().zip(before).all(|(now, before)| (now - before).abs() < 0.05));
            let met = positions.clone();
            assert!(chain.solve(&goal, &mut positions).unwrap().is_reached() && positions == met);
        }
    }
}

#[test]
fn a_position_is_never_wrapped() {
    let hand = Joint::revolute(DTransform3::IDENTITY, DVec3::Z).with_limits(-TAU, TAU);
    let chain = Chain::new([hand], DTransform3::from_xyz(1.0, 0.0, 0.0)).unwrap();
    let at = |degrees: f64| {
        Goal::pose(
            DAffine3::from_rotation_z(Angle::from_degrees_f64(degrees))
                * DTransform3::from_xyz(1.0, 0.0, 0.0),
        )
    };
    for (start, goal, want) in
        [(229.0, 229.0, 229.0), (200.0, -131.0, 229.0), (350.0, 20.0, 20.0), (900.0, -1.0, 359.0)]
    {
        let mut positions = [f64::to_radians(start)];
        assert!(chain.search(&at(goal), &mut positions).unwrap().is_reached());
        assert!((positions[0].to_degrees() - want).abs() < 1e-4, "{start} gave {positions:?}");
    }
}

fn planar_arm() -> Chain<[Joint; 2]> {
    let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    Chain::new(
        [Joint::revolute(DTransform3::IDENTITY, DVec3::Z), Joint::revolute(link, DVec3::Z)],
        link,
    )
    .unwrap()
}

#[test]
fn a_straight_arm_folds_for_a_goal_on_its_own_line() {
    for x in [1.0, 0.0, -1.5, -2.0] {
        let mut positions = [0.0; 2];
        assert!(
            planar_arm().solve(&Goal::position(DVec3::X * x), &mut positions).unwrap().is_reached()
        );
        assert!((positions[0].cos() + (positions[0] + positions[1]).cos() - x).abs() < 1e-5);
        assert!(positions.iter().all(|position| position.abs() <= PI + 0.01));
    }
}

#[test]
fn out_of_reach_it_gives_its_best_pose_and_the_error_left() {
    for (distance, bearing) in [(2.5, 1.0), (3.0, PI), (50.0, -2.0), (1e200, 0.5)] {
        let (direction, mut positions) =
            (DVec3::new(f64::cos(bearing), f64::sin(bearing), 0.0), [0.0; 2]);
        let solution =
            planar_arm().solve(&Goal::position(direction * distance), &mut positions).unwrap();
        assert!(!solution.is_reached());
        assert!((solution.distance() / (distance - 2.0) - 1.0).abs() < 1e-6, "{solution:?}");
        assert!(
            planar_arm().forward(&positions).unwrap().translation().distance(direction * 2.0)
                < 1e-3
        );
    }
    let tilted =
        DAffine3::from_rotation_x(Angle::from_degrees(30.0)).with_translation(DVec3::X * 2.0);
    let solution = planar_arm().solve(&Goal::pose(tilted), &mut [0.0; 2]).unwrap();
    assert!(!solution.is_reached() && (solution.angle().to_degrees_f64() - 30.0).abs() < 1e-6);
}

#[test]
fn effort_and_tolerance_are_obeyed() {
    let (goal, mut positions) = (Goal::position(DVec3::new(0.3, 1.0, 0.0)), [0.2, 0.4]);
    assert!(!planar_arm().solve(&goal.with_effort(0), &mut positions).unwrap().is_reached());
    assert!(
        planar_arm()
            .solve(&goal.with_tolerance(2.0, Angle::ZERO), &mut positions)
            .unwrap()
            .is_reached()
    );
    assert_eq!(positions, [0.2, 0.4]);
    assert!(
        planar_arm()
            .solve(&goal.with_tolerance(1e-14, Angle::ZERO), &mut positions)
            .unwrap()
            .is_reached()
    );
}

#[test]
fn a_slide_without_limits_goes_any_distance() {
    let axes = DVec3::AXES.map(|axis| Joint::prismatic(DTransform3::IDENTITY, axis));
    let gantry = Chain::new(axes, DTransform3::from_xyz(0.0, 0.0, 0.1)).unwrap();
    for place in [DVec3::new(3e7, -2.0, 5.0), DVec3::ZERO] {
        let mut positions = [0.0; 3];
        assert!(gantry.solve(&Goal::position(place), &mut positions).unwrap().is_reached());
        assert!(
            (DVec3::from(positions) + DVec3::Z * 0.1).distance(place)
                <= 1e-7 * (place.length() + 1.0)
        );
    }
}

#[test]
fn a_search_reaches_every_pose_of_the_ur5_and_the_panda() {
    for arm in &arms::all()[..2] {
        let (chain, mut random) = (arm.chain(), Random(1));
        for pose in 0..2000 {
            let goal = Goal::pose(arm.tip(&arm.random(&mut random)));
            assert!(
                chain.search(&goal, &mut arm.middle()).unwrap().is_reached(),
                "{} {pose}",
                arm.name
            );
        }
    }
}
