//! IK over any number of joints.

use std::fmt::Debug;

use kinetree::rig::{ChainIk, ChainIk2, ChainIk3, Reach, RigError, RigSpace};
use kinetree::solver::NO_PARENT;
use kinetree::{Inherit, SceneError, Transform2, Transform3, Vec2, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::strand::{PARENTS, narrow, place, scene, similar2, similar3, wide, world};
use crate::support::curve::{Point, angle, distance, sub};
use crate::support::matrix::Matrix;
use crate::support::{generate, seeded};

fn parents(count: usize) -> Vec<u32> {
    std::iter::once(NO_PARENT).chain(0..).take(count).collect()
}

/// Straight along +x from the origin.
fn tail(bones: usize, length: f32) -> Vec<Transform3> {
    (0..=bones)
        .map(|i| Transform3::from_xyz(if i == 0 { 0.0 } else { length / bones as f32 }, 0.0, 0.0))
        .collect()
}

fn solve(pose: &mut [Transform3], target: Vec3) -> Reach {
    ChainIk3::new().apply(&parents(pose.len()), pose, [0, pose.len() - 1], target).unwrap()
}

/// Solves from joint 1 down, and checks the result against the reach of the model's bones.
fn assert_solves<D: RigSpace>(pose: &mut [D::Transform], target: D::Vector, want: Point)
where
    D::Transform: Into<Matrix> + Copy + Debug + PartialEq,
{
    let (ik, parents, chain) = (ChainIk::<D>::new(), parents(pose.len()), [1, pose.len() - 1]);
    let bones: Vec<f64> =
        (2..pose.len()).map(|i| distance(place(pose, i), place(pose, i - 1))).collect();
    let (root, length) = (place(pose, 1), bones.iter().sum::<f64>());
    let least = 2.0 * bones.iter().copied().fold(0.0, f64::max) - length;
    let range = distance(root, want);
    let span = range.max(least).min(length);
    let best = std::array::from_fn(|i| root[i] + (want[i] - root[i]) * span / range);
    for _ in 0..2 {
        let before = pose.to_vec();
        let reach = ik.apply(&parents, pose, chain, target).unwrap();
        let miss = distance(place(pose, chain[1]), best) / length;
        assert!(
            miss < 1e-6,
            "{reach:?} misses by {miss} at {range} in {least}..{length} from {before:?}"
        );
        if span == range {
            assert_eq!(reach, Reach::Reached);
        } else if (span - range).abs() > 1e-4 * length {
            assert_eq!(reach, if span < range { Reach::TooFar } else { Reach::TooNear });
        }
    }
}

#[test]
fn a_straight_chain_reaches_along_its_own_line_in_any_unit() {
    for (bones, unit) in [(2, 1.0), (3, 1e-30), (8, 1e29), (40, 1.0)] {
        for x in [0.999_99, 0.9, 0.5, 0.01, -0.5, -0.999, -2.0] {
            let mut pose = [vec![Transform3::IDENTITY], tail(bones, unit)].concat();
            let mut flat: Vec<_> =
                pose.iter().map(|local| Transform2::from_xy(local.translation.x, 0.0)).collect();
            let target = Vec3::X * (x * unit);
            assert_solves::<kinetree::Dim3>(&mut pose, target, wide(target));
            assert_solves::<kinetree::Dim2>(&mut flat, target.truncate(), wide(target));
        }
    }
}

#[test]
fn the_bend_is_spread_over_any_number_of_joints() {
    for bones in [10, 1000] {
        let (mut pose, target) = (tail(bones, 1.0), Vec3::new(0.6, 0.4, 0.2));
        assert_eq!(solve(&mut pose, target), Reach::Reached);
        assert!(distance(place(&pose, bones), wide(target)) < 1e-6);
        for joint in 1..bones {
            let bend = angle(world(&pose[joint..=joint]).column(0), [1.0, 0.0, 0.0]) * bones as f64;
            // An even arc with this chord bends by 2.56 rad. Joints near the root also steer it.
            assert!((0.25..3.0).contains(&(bend / 2.56)), "joint {joint} of {bones}: {bend}");
        }
    }
}

#[test]
fn a_circling_target_builds_up_no_twist_and_a_still_one_changes_nothing() {
    let mut pose = tail(6, 1.0);
    for step in 0..1500 {
        let (sin, cos) = (step as f32 * 0.2).sin_cos();
        let target = Vec3::new(0.7 + 0.3 * (step as f32 * 0.03).sin(), 0.4 * cos, 0.4 * sin);
        let reach = solve(&mut pose, target);
        assert_eq!(reach, if target.length() < 1.0 { Reach::Reached } else { Reach::TooFar });
        let before = pose.clone();
        assert_eq!((solve(&mut pose, target), &pose), (reach, &before));
        assert!(pose.iter().all(|local| local.rotation.x.abs() < 1e-5), "{step}: {pose:?}");
    }
}

#[test]
fn a_weight_moves_the_tip_part_of_the_way_round() {
    for (weight, want) in
        [(0.0, [1.0, 0.0, 0.0]), (0.5, [0.75 * 0.5f64.sqrt(), 0.75 * 0.5f64.sqrt(), 0.0])]
    {
        let (ik, mut pose) = (ChainIk3::new().with_weight(weight), tail(4, 1.0));
        assert_eq!(ik.apply(&PARENTS[..5], &mut pose, [0, 4], Vec3::Y * 0.5), Ok(Reach::Partial));
        assert!(distance(place(&pose, 4), want) < 2e-6);
    }
}

#[test]
fn joints_in_one_place_move_together() {
    let mut pose = [0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0].map(|x| Transform2::from_xy(x, 0.0));
    for target in [Vec2::new(0.5, 1.0), Vec2::new(-3.0, 1.0)] {
        assert_solves::<kinetree::Dim2>(&mut pose, target, wide(target.extend(0.0)));
    }
    assert_eq!(
        ChainIk2::new().apply(&parents(7), &mut pose, [0, 2], Vec2::Y),
        Err(RigError::ZeroLengthBone)
    );
}

#[test]
fn a_bad_chain_is_refused_and_left_alone() {
    let (ik, mut pose) = (ChainIk3::new(), [Transform3::from_xyz(1.0, 0.0, 0.0); 4]);
    let (mut scene, ids) = scene(&pose);
    scene.set_inherit(ids[2], Inherit::Translation).unwrap();
    assert_eq!(ik.apply_to_scene(&mut scene, [ids[0], ids[3]], Vec3::Y), Err(RigError::NotALimb));
    pose[0].scale.y = 0.0;
    let start = pose;
    for (chain, error) in [
        ([0, 0], RigError::NotALimb),
        ([0, 4], RigError::JointOutOfRange { joint: 4, count: 4 }),
        ([0, 3], SceneError::SingularParent.into()),
    ] {
        assert_eq!(ik.apply(&PARENTS[..4], &mut pose, chain, Vec3::Y), Err(error));
    }
    assert_eq!(
        ik.apply(&[NO_PARENT, 2, 1, 2], &mut pose, [0, 3], Vec3::Y),
        Err(SceneError::Cycle.into())
    );
    assert_eq!(pose, start);
}

proptest! {
#![proptest_config(seeded(400))]

#[test]
fn it_comes_as_near_as_it_can_in_3d(mut pose in vec(similar3(), 3..10), offset in generate::vec3(1.0)) {
    let length: f64 = (2..pose.len()).map(|i| distance(place(&pose, i), place(&pose, i - 1))).sum();
    let target = narrow(sub(place(&pose, 1), wide(offset * (0.8 * length as f32))));
    assert_solves::<kinetree::Dim3>(&mut pose, target, wide(target));
}

#[test]
fn it_comes_as_near_as_it_can_in_2d(mut pose in vec(similar2(), 3..10), offset in generate::vec3(1.0)) {
    let length: f64 = (2..pose.len()).map(|i| distance(place(&pose, i), place(&pose, i - 1))).sum();
    let target = narrow(sub(place(&pose, 1), wide(offset * (0.8 * length as f32)))).truncate();
    assert_solves::<kinetree::Dim2>(&mut pose, target, wide(target.extend(0.0)));
}

#[test]
fn it_reaches_under_an_uneven_parent_and_with_uneven_joints(parent in generate::transform3(), scale in generate::vec3(0.2), offset in generate::vec3(0.4)) {
    let mut pose = [vec![parent.with_translation(Vec3::ZERO)], tail(5, 1.0)].concat();
    pose[2].scale = Vec3::ONE + scale;
    let target = narrow(world(&pose[..1]).point(wide(offset)));
    prop_assert_eq!(ChainIk3::new().apply(&parents(7), &mut pose, [1, 6], target), Ok(Reach::Reached));
    let want = world(&pose[..1]).inverse().unwrap().point(wide(target));
    prop_assert!(distance(place(&pose[1..], 5), want) < 2e-6);
}
}
