//! `solve` stays on the branch that it starts on.

use std::f64::consts::{PI, TAU};

use kinetree::kinematics::{Chain, Goal, Joint};
use kinetree::{DTransform3, DVec3};

use crate::arms::{self, Random};
use crate::bodies::largest_move;

const FREE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

fn two_links(shoulder: (f64, f64), elbow: (f64, f64)) -> Chain<[Joint; 2]> {
    let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    let joints = [(DTransform3::IDENTITY, shoulder), (link, elbow)]
        .map(|(origin, (min, max))| Joint::revolute(origin, DVec3::Z).with_limits(min, max));
    Chain::new(joints, link).unwrap()
}

fn tip([shoulder, elbow]: [f64; 2]) -> DVec3 {
    let sum = shoulder + elbow;
    DVec3::new(shoulder.cos() + sum.cos(), shoulder.sin() + sum.sin(), 0.0)
}

#[test]
fn a_limit_stops_the_arm_at_the_nearest_pose_on_its_branch() {
    let (arm, place) = (two_links((-1.0, 1.0), FREE), tip([1.001, -1.0]));
    let mut positions = [0.999, -1.0];
    let solution = arm.solve(&Goal::position(place), &mut positions).unwrap();
    assert!(!solution.is_reached() && largest_move(&positions, &[0.999, -1.0]) < 0.01);
    // With the shoulder on its limit, the lower link points at the goal.
    let left = place.distance(DVec3::new(1f64.cos(), 1f64.sin(), 0.0)) - 1.0;
    assert!((solution.distance() - left.abs()).abs() < 1e-9, "{solution:?}");
    assert!(!solution.has_left_branch());

    let mut positions = [0.999, -1.0];
    let solution = arm.search(&Goal::position(place), &mut positions).unwrap();
    assert!(solution.is_reached() && solution.has_left_branch());
    assert!(largest_move(&positions, &[0.001, 1.0]) < 1e-5);
    let near = arm.search(&Goal::position(tip([0.1, 1.1])), &mut positions).unwrap();
    assert!(near.is_reached() && !near.has_left_branch());
}

#[test]
fn an_elbow_keeps_its_side_however_far_the_goal_is() {
    let (arm, mut random, mut reached) = (two_links(FREE, FREE), Random(5), 0);
    for _ in 0..500 {
        let [start, end] = [(); 2].map(|()| [(-PI, PI), (0.2, 2.9)].map(|r| random.between(r)));
        let mut positions = start;
        let solution = arm.solve(&Goal::position(tip(end)), &mut positions).unwrap();
        assert!(positions[1].sin() > -1e-6, "{start:?} to {end:?} gave {positions:?}");
        reached += u32::from(solution.is_reached());

        let mut positions = start;
        let solution = arm.search(&Goal::position(tip(end)), &mut positions).unwrap();
        assert!(solution.is_reached() && (solution.has_left_branch() || positions[1].sin() > 0.0));
    }
    assert!(reached >= 490, "{reached}");
}

#[test]
fn a_line_out_of_reach_stretches_the_arm_smoothly() {
    for arm in [arms::ur5(TAU), arms::all().remove(1)] {
        let (chain, mut random) = (arm.chain(), Random(6));
        for line in 0..8 {
            let rest = [0.0, -1.0, 1.4, -1.5, 1.3, 1.5, 0.0];
            let mut positions: Vec<f64> =
                rest[..arm.links.len()].iter().map(|q| q + random.between((-0.3, 0.3))).collect();
            let start = arm.tip(&positions);
            let outwards = (start.translation() - DVec3::Z * 0.2).try_normalize().unwrap();
            let (mut miss, mut worst) = (0.0, 0f64);
            for step in 1..350 {
                let place = start.translation() + outwards * 0.002 * f64::from(step);
                let before = positions.clone();
                let goal = Goal::pose(start.with_translation(place));
                let solution = chain.solve(&goal, &mut positions).unwrap();
                let left = solution.distance();
                // The Panda has to swing its spare joint to meet the last goals that it can.
                if arm.name == "UR5" || !solution.is_reached() {
                    worst = worst.max(largest_move(&before, &positions));
                }
                assert!((left - miss).abs() < 0.004, "{} {line} {step}", arm.name);
                miss = left;
            }
            // An elbow's last 2 mm before full stretch take up to 0.15 rad.
            assert!(miss > 0.01 && worst < 0.2, "{} {line}: {miss} m, {worst} rad", arm.name);
        }
    }
}

#[test]
fn a_straight_elbow_on_its_limit_bends_the_way_that_it_can() {
    for elbow in [(0.0, 3.0), (-3.0, 0.0)] {
        for place in [[1.0, 0.0], [1.999, 0.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 0.0]] {
            let (goal, mut positions) = (DVec3::new(place[0], place[1], 0.0), [0.0; 2]);
            let solution = two_links(FREE, elbow).solve(&Goal::position(goal), &mut positions);
            assert!(solution.unwrap().is_reached(), "{elbow:?} {place:?}");
            assert!(tip(positions).distance(goal) < 1e-5);
        }
    }
}

#[test]
fn a_path_may_lead_through_a_singularity() {
    let arm = arms::ur5(TAU);
    let at = |step: i32| [0.3, -1.0, 1.4, -1.5, 0.1005 - 0.002 * f64::from(step), 1.5];
    let (chain, mut positions) = (arm.chain(), at(0));
    for step in 1..100 {
        assert!(chain.solve(&Goal::pose(arm.tip(&at(step))), &mut positions).unwrap().is_reached());
        assert!(largest_move(&positions, &at(step)) < 0.01);
    }
}
