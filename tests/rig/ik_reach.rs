//! What aim and IK report, against the pose that they return.

use kinetree::rig::{Aim2, Aim3, Reach, TwoBoneIk2, TwoBoneIk3};
use kinetree::{Angle, Quat, Transform2, Transform3, Vec2, Vec3};
use proptest::array::{uniform2, uniform4, uniform6};
use proptest::prelude::*;

use crate::strand::{PARENTS, degrees, narrow, place, similar3, wide, world};
use crate::support::curve::{angle, cross, distance, sub};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};

fn leg() -> [Transform3; 4] {
    [0.0, 0.0, -1.0, -1.0].map(|y| Transform3::from_xyz(0.0, y, 0.0))
}

#[test]
fn being_far_along_x_excuses_no_miss_along_y() {
    for far in [0, 1] {
        let mut start = leg();
        start[far].translation.x = 1e5;
        for (y, want) in [
            (-2.1, Reach::TooFar),
            (-2.001, Reach::TooFar),
            (-2.0, Reach::Reached),
            (0.005, Reach::Reached),
        ] {
            let (mut pose, target) = (start, Vec3::new(1e5, y, 0.0));
            let ik = TwoBoneIk3::from_pole_vector(Vec3::Z);
            assert_eq!(ik.apply(&PARENTS[..4], &mut pose, [1, 2, 3], target), Ok(want));
            assert!(distance(place(&pose, 3), [1e5, f64::from(y).max(-2.0), 0.0]) < 2e-6);
        }
        for (limit, want) in [(89.0, Reach::Limited), (91.0, Reach::Reached)] {
            let aim = Aim3::cone(Vec3::X, degrees(limit)).unwrap();
            assert_eq!(
                aim.apply(&PARENTS[..4], &mut start, 1, Vec3::new(1e5, 0.01, 0.0)),
                Ok(want)
            );
        }
    }
}

/// The squared distance is (1 + cos)² + 4 sin², which is greatest, 16 / 3, where cos is 1 / 3.
#[test]
fn an_unevenly_scaled_limb_is_longest_when_bent() {
    let (ik, longest) = (TwoBoneIk3::from_pole_vector(Vec3::Z), (16f64 / 3.0).sqrt());
    for ik in [ik, ik.with_bend_axis(Vec3::X)] {
        for (target, want, tip) in [
            (Vec3::new(0.0, -1.0, -2.0), Reach::Reached, [0.0, -1.0, -2.0]),
            (Vec3::X * 3.0, Reach::TooFar, [longest, 0.0, 0.0]),
        ] {
            let mut pose = leg();
            pose[1].scale = Vec3::new(2.0, 1.0, 2.0);
            assert_eq!(ik.apply(&PARENTS[..4], &mut pose, [1, 2, 3], target), Ok(want));
            assert!(distance(place(&pose, 3), tip) < 2e-6);
        }
    }
}

#[test]
fn huge_limits_lose_no_precision() {
    let (most, turns) = (f64::from(f32::MAX), 360.0 * 2f64.powi(40));
    let bearing = 2f64.atan().to_degrees();
    for (min, max, stop) in [
        (0.0, most, bearing),
        (-most, 0.0, bearing),
        (-f64::MAX, f64::MAX, bearing),
        (1e30, 2e30, bearing),
        (turns, turns + 90.0, bearing),
        (-turns, 20.0 - turns, 20.0),
        (turns * turns, turns * turns, 0.0),
    ] {
        let aim = Aim2::hinge(Vec2::X, Angle::from_degrees_f64(min), Angle::from_degrees_f64(max));
        let mut pose = [Transform2::IDENTITY];
        let reach = aim.unwrap().apply(&PARENTS[..1], &mut pose, 0, Vec2::new(1.0, 2.0));
        assert_eq!(reach, Ok(if stop == bearing { Reach::Reached } else { Reach::Limited }));
        assert_near(pose[0], Matrix::rotation([0.0, 0.0, 1.0], stop.to_radians()), 5e-7);
    }
    let (mut pose, target) = ([Transform3::IDENTITY], Vec3::new(-1.0, 2.0, 0.0));
    let cone = Aim3::cone(Vec3::X, degrees(f32::MAX)).unwrap();
    assert_eq!(cone.apply(&PARENTS[..1], &mut pose, 0, target), Ok(Reach::Reached));
    assert!(angle(world(&pose).column(0), wide(target)) < 1e-6);
}

/// How far rounding to f32 can move `target`.
fn rounding(target: Vec3) -> f64 {
    f64::from(target.length() * f32::EPSILON) / 2.0
}

proptest! {
    #![proptest_config(seeded(2000))]

    /// Joints 2 and 4 are twist bones, and every joint is unevenly scaled. A straight limb may take
    /// any hinge, and the others have the one that made the target.
    #[test]
    fn a_target_that_some_bend_reaches_is_reached(
        mut pose in uniform6(generate::transform3()), pole in generate::vec3(1.0), turn in generate::quat(),
        hinge in generate::vec3(1.0), [start, bend] in uniform2(1f32..179.0), kind in 0..3, power in 0..6, has_pole: bool,
    ) {
        pose[0].translation *= 10f32.powi(power);
        let along = pose[3].translation + narrow(sub([0.0; 3], Matrix::from(pose[2]).inverse().unwrap().column(3)));
        let lower = narrow(world(&[Transform3::from_scale(pose[3].scale), pose[4], pose[5]]).column(3));
        let (straight, hinge) = (Quat::from_rotation_arc(lower, along), along.cross(hinge));
        let mut posed = pose;
        posed[1].rotation = turn;
        posed[3].rotation = Quat::from_axis_angle(hinge, degrees(bend)) * straight;
        let target = narrow(place(&posed, 5));

        pose[3].rotation = Quat::from_axis_angle(hinge, degrees(if kind == 0 { 0.0 } else { start })) * straight;
        let ik = TwoBoneIk3::from_pole_vector(if has_pole { pole } else { Vec3::ZERO });
        let ik = if kind == 2 { ik.with_bend_axis(hinge) } else { ik };
        prop_assert_eq!(ik.apply(&PARENTS, &mut pose, [1, 3, 5], target), Ok(Reach::Reached));
        prop_assert!(distance(place(&pose, 5), wide(target)) < 2e-5 + rounding(target));
    }

    #[test]
    fn a_target_that_some_bend_reaches_is_reached_in_2d(
        mut pose in uniform6(generate::transform2()), pole in generate::vec2(1.0), turns in uniform2(generate::rot2()),
        power in 0..6, has_pole: bool,
    ) {
        pose[0].translation *= 10f32.powi(power);
        let mut posed = pose;
        [posed[1].rotation, posed[3].rotation] = turns;
        let target = narrow(place(&posed, 5));
        // Without a pole the limb keeps its side.
        let [side, wanted_side] = [pose, posed].map(|pose| {
            let [shoulder, elbow, tip] = [1, 3, 5].map(|joint| place(&pose, joint));
            cross(sub(elbow, shoulder), sub(tip, elbow))[2] > 0.0
        });
        let ik = TwoBoneIk2::from_pole_vector(if has_pole || side != wanted_side { pole } else { Vec2::ZERO });
        prop_assert_eq!(ik.apply(&PARENTS, &mut pose, [1, 3, 5], target.truncate()), Ok(Reach::Reached));
        prop_assert!(distance(place(&pose, 5), wide(target)) < 2e-5 + rounding(target));
    }

    #[test]
    fn a_limb_reports_where_its_tip_is(
        mut pose in uniform4(generate::transform3()), [offset, hinge, pole] in [generate::vec3(8.0), generate::vec3(1.0), generate::vec3(1.0)],
        power in 0..7, far in 0usize..2,
    ) {
        pose[far].translation *= 10f32.powi(power);
        let target = narrow(place(&pose, 1)) + offset;
        let ik = TwoBoneIk3::from_pole_vector(pole).with_bend_axis(hinge);
        let reach = ik.apply(&PARENTS[..4], &mut pose, [1, 2, 3], target).unwrap();
        if reach.is_reached() {
            prop_assert!(distance(place(&pose, 3), wide(target)) < 2e-5 + rounding(target));
        } else {
            // No bend of the hinge comes nearer, in the space in which the shoulder turns.
            let outer_target = world(&pose[..1]).inverse().unwrap().point(wide(target));
            let shoulder = wide(pose[1].translation);
            let span = |point| distance(point, shoulder);
            let miss = distance(place(&pose[1..], 2), outer_target);
            let (along, lower) = (pose[2].translation, pose[2].scale * pose[3].translation);
            let (straight, hinge) = (Quat::from_rotation_arc(lower, along), along.cross(hinge).cross(along));
            for step in 0..=36 {
                pose[2].rotation = Quat::from_axis_angle(hinge, degrees(5.0 * step as f32)) * straight;
                let short = span(outer_target) - span(place(&pose[1..], 2));
                prop_assert!(if reach == Reach::TooFar { short } else { -short } > (miss - 1e-5).max(0.0), "{}", short);
            }
        }
    }

    #[test]
    fn an_aim_reports_where_its_ray_goes(
        parent in similar3(), joint in generate::transform3(), [forward, offset] in uniform2(generate::vec3(9.0)),
        limit in 0f32..180.0, power in 0..6, far in 0usize..2,
    ) {
        let mut pose = [parent, joint];
        pose[far].translation *= 10f32.powi(power);
        let (from, aim) = (place(&pose, 1), Aim3::cone(forward, degrees(limit)).unwrap());
        let target = narrow(from) + offset + offset.normalize_or(Vec3::X) * 2.0;
        let reach = aim.apply(&PARENTS[..2], &mut pose, 1, target).unwrap();
        let miss = angle(sub(world(&pose).point(wide(forward)), from), sub(wide(target), from));
        prop_assert!(if reach.is_reached() { miss < 1.01e-4 } else { reach == Reach::Limited && miss > 5e-7 }, "{}", miss);
    }
}
