//! Offsets, softness, fixed sides and weights.

use kinetree::rig::{Aim2, Aim3, ChainIk3, Reach, RigError, TwoBoneIk2, TwoBoneIk3};
use kinetree::{Angle, Quat, Transform2, Transform3, Vec2, Vec3};
use proptest::array::uniform2;
use proptest::prelude::*;

use crate::strand::{PARENTS, degrees, narrow, place, similar3, wide, world};
use crate::support::curve::{angle, cross, distance, sub};
use crate::support::matrix::assert_near;
use crate::support::{generate, seeded};

fn arm() -> [Transform3; 3] {
    [0.0, 1.0, 1.0].map(|x| Transform3::from_xyz(x, 0.0, 0.0))
}

#[test]
fn an_eye_beside_its_pivot_turns_by_the_parallax() {
    let half = Angle::HALF_TURN;
    // Inside the circle, the eye itself turns towards the target.
    for (x, reach, turn) in [(1.0, Reach::Reached, -5.739_17), (0.05, Reach::TooNear, -90.0)] {
        let mut pose = [Transform2::IDENTITY];
        let aim = Aim2::hinge(Vec2::X, -half, half).unwrap().with_offset(Vec2::Y * 0.1);
        assert_eq!(aim.apply(&PARENTS[..1], &mut pose, 0, Vec2::X * x), Ok(reach));
        assert!((pose[0].rotation.to_angle().to_degrees() - turn).abs() < 1e-4);
        for aim in [Aim3::hinge(Vec3::X, Vec3::Z, -half, half), Aim3::cone(Vec3::X, half)] {
            let (aim, mut pose) = (aim.unwrap().with_offset(Vec3::Y * 0.1), [Transform3::IDENTITY]);
            assert_eq!(aim.apply(&PARENTS[..1], &mut pose, 0, Vec3::X * x), Ok(reach));
            assert_near(pose[0].rotation, Quat::from_rotation_z(degrees(turn)), 1e-6);
        }
    }
}

#[test]
fn a_target_behind_the_muzzle_is_too_near() {
    let aim = Aim3::cone(Vec3::X, Angle::HALF_TURN).unwrap().with_offset(Vec3::X * 2.0);
    assert_eq!(aim.apply(&PARENTS[..3], &mut arm(), 0, Vec3::Y), Ok(Reach::TooNear));
    assert_eq!(aim.apply(&PARENTS[..3], &mut arm(), 0, Vec3::Y * 2.1), Ok(Reach::Reached));
}

#[test]
fn a_soft_knee_does_not_snap() {
    let knee = |softness, x, reach| {
        let (ik, mut pose) = (TwoBoneIk3::from_pole_vector(Vec3::Y).with_softness(softness), arm());
        assert_eq!(ik.apply(&PARENTS[..3], &mut pose, [0, 1, 2], Vec3::X * x), Ok(reach));
        place(&pose, 1)
    };
    let moved = |softness, reach| distance(knee(softness, 1.99, reach), knee(softness, 2.0, reach));
    assert!((moved(0.1, Reach::Partial) - 0.01).abs() < 1e-3);
    assert!((moved(0.0, Reach::Reached) - 0.1).abs() < 1e-3);
    assert_eq!(knee(0.1, 1.8, Reach::Reached), knee(0.0, 1.8, Reach::Reached));
    assert!(distance(knee(0.1, 9.0, Reach::TooFar), [1.0, 0.0, 0.0]) < 1e-6);
}

#[test]
fn a_fixed_side_holds_round_a_full_circle() {
    for (ik, side) in [(TwoBoneIk2::COUNTERCLOCKWISE, 1.0), (TwoBoneIk2::CLOCKWISE, -1.0)] {
        for mirror in [1.0, -1.0] {
            let mut pose = [0.0, 0.0, 1.0, 1.0].map(|x| Transform2::from_xy(x, 0.0));
            pose[0].scale.y = mirror;
            for step in 0..=72 {
                let (sin, cos) = (step as f32 * 5.0).to_radians().sin_cos();
                let target = Vec2::new(cos, sin) * 1.5;
                assert_eq!(
                    ik.apply(&PARENTS[..4], &mut pose, [1, 2, 3], target),
                    Ok(Reach::Reached)
                );
                let (elbow, tip) = (place(&pose, 2), place(&pose, 3));
                assert!(distance(tip, wide(target.extend(0.0))) < 2e-6);
                assert!(cross(elbow, tip)[2] * side * f64::from(mirror) > 0.9);
            }
        }
    }
}

#[test]
fn a_weighted_aim_stays_within_its_limits() {
    let aim = Aim2::hinge(Vec2::X, degrees(-280.0), degrees(45.0)).unwrap().with_weight(0.5);
    let mut pose = [Transform2::IDENTITY];
    for (target, reach, turn) in [
        (Vec2::Y, Reach::Partial, -135.0),
        (Vec2::Y, Reach::Partial, -135.0),
        (Vec2::X, Reach::Reached, 0.0),
    ] {
        assert_eq!(aim.apply(&PARENTS[..1], &mut pose, 0, target), Ok(reach));
        assert!((pose[0].rotation.to_angle().to_degrees() - turn).abs() < 1e-4);
    }
}

#[test]
fn a_weighted_limb_turns_part_of_the_way() {
    let ik = TwoBoneIk3::from_pole_vector(-Vec3::Y);
    for (weight, reach) in [(0.0, Reach::Partial), (0.5, Reach::Partial), (1.0, Reach::Reached)] {
        let mut pose = arm();
        assert_eq!(
            ik.with_weight(weight).apply(&PARENTS[..3], &mut pose, [0, 1, 2], Vec3::X),
            Ok(reach)
        );
        assert_near(pose[0].rotation, Quat::from_rotation_z(degrees(-60.0 * weight)), 1e-6);
        assert_near(pose[1].rotation, Quat::from_rotation_z(degrees(120.0 * weight)), 1e-6);
    }
    assert_eq!(
        ik.with_weight(0.0).apply(&PARENTS[..3], &mut arm(), [0, 1, 2], Vec3::X * 2.0),
        Ok(Reach::Reached)
    );
}

#[test]
fn bad_options_are_refused() {
    let (ik, parents, mut pose) = (TwoBoneIk3::from_pole_vector(Vec3::Y), &PARENTS[..3], arm());
    let aim = Aim3::cone(Vec3::X, Angle::HALF_TURN).unwrap();
    for (weight, error) in [
        (-0.1, RigError::InvalidWeight),
        (1.1, RigError::InvalidWeight),
        (f32::NAN, RigError::NonFinite),
    ] {
        assert_eq!(aim.with_weight(weight).apply(parents, &mut pose, 0, Vec3::Y), Err(error));
        assert_eq!(
            ik.with_weight(weight).apply(parents, &mut pose, [0, 1, 2], Vec3::Y),
            Err(error)
        );
        assert_eq!(
            ChainIk3::new().with_weight(weight).apply(parents, &mut pose, [0, 2], Vec3::Y),
            Err(error)
        );
    }
    assert_eq!(
        ik.with_softness(-1.0).apply(parents, &mut pose, [0, 1, 2], Vec3::Y),
        Err(RigError::InvalidWeight)
    );
    assert_eq!(
        aim.with_offset(Vec3::X * f32::NAN).apply(parents, &mut pose, 0, Vec3::Y),
        Err(RigError::NonFinite)
    );
    assert_eq!(pose, arm());
    assert!(RigError::NotALimb.to_string().contains("inherits"));
}

proptest! {
#![proptest_config(seeded(300))]

#[test]
fn the_ray_from_an_offset_meets_the_target(parent in generate::transform3(), joint in similar3(), [eye, heading] in uniform2(generate::vec3(1.0))) {
    prop_assume!(heading.length() > 0.1);
    let mut pose = [parent, joint];
    let target = narrow(world(&pose).point(wide(heading * (3.0 / heading.length()))));
    let aim = Aim3::cone(Vec3::X, Angle::HALF_TURN).unwrap().with_offset(eye);
    prop_assert_eq!(aim.apply(&PARENTS[..2], &mut pose, 1, target), Ok(Reach::Reached));
    let seen = world(&pose).inverse().unwrap().point(wide(target));
    prop_assert!(angle(sub(seen, wide(eye)), [1.0, 0.0, 0.0]) < 2e-6);
    prop_assert!(pose[1].rotation.x.abs() < 1e-6, "it twists");
}
}
