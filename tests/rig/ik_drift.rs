//! Aim and IK fed their own output, frame after frame.

use kinetree::rig::{Aim3, Reach, TwoBoneIk2, TwoBoneIk3};
use kinetree::{Angle, Quat, Rot2, Transform2, Transform3, Vec2, Vec3};
use proptest::array::{uniform2, uniform3};
use proptest::prelude::*;

use crate::strand::{PARENTS, degrees, narrow, place, similar3, wide, world};
use crate::support::curve::{angle, cross, distance, sub};
use crate::support::matrix::Matrix;
use crate::support::{generate, seeded};

const STEPS: u32 = 20_000;

/// A point that never repeats, from 0.1 to 1.3 of `length` away.
fn wander(step: u32, length: f64) -> [f64; 3] {
    let t = f64::from(step);
    let range = length * (0.7 + 0.6 * (0.11 * t).sin());
    let turn = Matrix::rotation([0.0, 0.0, 1.0], 0.037 * t)
        * Matrix::rotation([0.0, 1.0, 0.0], (0.023 * t).sin());
    turn.point([range, 0.0, 0.0])
}

#[test]
fn a_knee_solved_in_place_keeps_its_axis() {
    let mut pose = [0.0, -1.0, -1.0].map(|y| Transform3::from_xyz(0.0, y, 0.0));
    pose[1].rotation = Quat::from_rotation_x(degrees(10.0));
    for step in 0..6000 {
        let (sin, cos) = degrees(6.0 * step as f32).sin_cos();
        let target = Vec3::new(0.3 + 0.4 * sin, -1.6 + 0.8 * cos, 0.8 * sin);
        let ik = TwoBoneIk3::from_pole_vector(Vec3::Z);
        ik.apply(&PARENTS[..3], &mut pose, [0, 1, 2], target).unwrap();
        assert!(angle(wide(pose[1].rotation.xyz()), [1.0, 0.0, 0.0]) < 1e-6, "{step}");
    }
}

#[test]
fn a_2d_limb_without_a_pole_keeps_its_side_through_full_stretch() {
    for side in [-1.0, 1.0] {
        let mut pose = [0.0, 1.0, 0.6].map(|x| Transform2::from_xy(x, 0.0));
        pose[1].rotation = Rot2::from_angle(degrees(10.0 * side));
        for step in 0..STEPS {
            let target = narrow(wander(step, 1.6)).truncate();
            let ik = TwoBoneIk2::from_pole_vector(Vec2::ZERO);
            ik.apply(&PARENTS[..3], &mut pose, [0, 1, 2], target).unwrap();
            assert!((pose[1].rotation * Vec2::X).y * side > 0.0, "{step}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(32) })]

    /// The hinge must stay where it is in both bones, whatever the elbow's rotation is at rest.
    #[test]
    fn an_elbow_stays_the_hinge_that_it_was(
        parent in generate::transform3(), shoulder in prop_oneof![similar3(), generate::transform3()], [frame, rest] in uniform2(generate::quat()),
        pole in generate::vec3(1.0), lower in 0.4f32..0.7, [is_rolled, is_given] in any::<[bool; 2]>(), poles in 0..3,
    ) {
        let (along, hinge, rest) = (frame * Vec3::X, frame * Vec3::Y, if is_rolled { rest } else { Quat::IDENTITY });
        let mut pose = [
            parent,
            shoulder,
            Transform3::from_translation(along).with_rotation(Quat::from_axis_angle(hinge, degrees(40.0)) * rest),
            Transform3::from_translation(rest.inverse() * along * lower),
        ];
        let outer = world(&pose[..1]) * Matrix::translation(wide(shoulder.translation));
        let length = f64::from((shoulder.scale * along).length() * (1.0 + lower));
        let (own_hinge, mut seen, mut worst) = (wide(rest.inverse() * hinge), Vec::new(), 0f64);
        for step in 0..STEPS {
            let pole = [pole, Vec3::ZERO, narrow(wander(step / 3, 1.0)) + pole][poles as usize];
            let ik = TwoBoneIk3::from_pole_vector(pole);
            let ik = if is_given { ik.with_bend_axis(hinge) } else { ik };
            let target = narrow(outer.point(wander(step, length)));
            let reach = ik.apply(&PARENTS[..4], &mut pose, [1, 2, 3], target).unwrap();
            if !seen.contains(&reach) {
                seen.push(reach);
            }
            prop_assert!(!reach.is_reached() || distance(place(&pose, 3), wide(target)) < 1e-5);
            worst = worst.max(angle(Matrix::from(pose[2].rotation).point(own_hinge), wide(hinge)));
            let bend = cross(wide(along), Matrix::from(pose[2].rotation).point(wide(pose[3].translation)));
            if distance(bend, [0.0; 3]) > 0.1 {
                worst = worst.max(angle(bend, wide(hinge)));
            }
        }
        let is_even = shoulder.scale.abs() == Vec3::splat(shoulder.scale.x.abs());
        let is_sharp = is_given || is_even && (!is_rolled || poles == 0);
        prop_assert!(seen.len() >= 2);
        prop_assert!(worst < if is_sharp { 1e-4 } else { 0.1f64.to_radians() }, "{}", worst);
        prop_assert!(pose.iter().all(|local| (local.rotation.length() - 1.0).abs() < 1e-6));
    }

    #[test]
    fn an_aim_does_not_depend_on_the_frames_before(
        start in uniform3(generate::transform3()), frame in generate::quat(), is_cone: bool,
    ) {
        let (forward, axis, limit) = (frame * Vec3::X, frame * Vec3::Y, degrees(100.0));
        let aim = if is_cone { Aim3::cone(forward, limit) } else { Aim3::hinge(forward, axis, -limit, limit) };
        let (aim, mut pose) = (aim.unwrap().with_rest(start[2].rotation), start);
        for step in 0..STEPS / 4 {
            let (target, mut fresh) = (narrow(wander(step, 20.0)), start);
            prop_assert_eq!(aim.apply(&PARENTS[..3], &mut pose, 2, target), aim.apply(&PARENTS[..3], &mut fresh, 2, target));
            prop_assert_eq!(pose, fresh);
        }
    }

    #[test]
    fn a_hinge_that_rests_on_its_last_pose_keeps_its_axis(parent in generate::transform3(), joint in similar3(), frame in generate::quat()) {
        let (axis, mut pose) = (frame * Vec3::Y, [parent, joint]);
        let aim = Aim3::hinge(frame * Vec3::X, axis, Angle::ZERO, Angle::FULL_TURN).unwrap();
        for step in 0..STEPS {
            let aim = aim.with_rest(pose[1].rotation);
            prop_assert_eq!(aim.apply(&PARENTS[..2], &mut pose, 1, narrow(wander(step, 20.0))), Ok(Reach::Reached));
        }
        let [before, after] = [joint, pose[1]].map(|local| sub(Matrix::from(local).point(wide(axis)), wide(local.translation)));
        prop_assert!(angle(before, after) < 1e-4, "{}", angle(before, after));
        prop_assert_eq!(pose[1].with_rotation(joint.rotation), joint);
    }
}

/// An hour at 60 Hz, in and out of reach, with an elbow whose rotation is not about its hinge.
#[test]
fn a_skew_elbow_keeps_its_hinge_for_an_hour_under_a_moving_pole() {
    let cases = [(0.6, 1.0, 1.0), (0.95, 1.0, 1e-3), (0.45, 1.3, 1.0)];
    let drifts = cases.map(|(lower, stretch, pole_speed)| {
        let frame = Quat::from_scaled_axis(Vec3::new(0.4, lower, -1.1));
        let rest = Quat::from_scaled_axis(Vec3::new(1.3, -0.7, 2.0 * lower));
        let (along, hinge) = (frame * Vec3::X, frame * Vec3::Y);
        let bent = Quat::from_axis_angle(hinge, degrees(40.0)) * rest;
        let mut pose = [
            Transform3::IDENTITY.with_scale(Vec3::new(1.0, stretch, 1.0)),
            Transform3::from_translation(along).with_rotation(bent),
            Transform3::from_translation(rest.inverse() * along * lower),
        ];
        let (own_hinge, mut worst) = (wide(rest.inverse() * hinge), 0f64);
        for step in 0..216_000 {
            let (sin, cos) = (0.01 * pole_speed * f64::from(step)).sin_cos();
            let ik = TwoBoneIk3::from_pole_vector(narrow([sin, 0.3, cos]));
            let target = narrow(wander(step, f64::from(1.0 + lower)));
            ik.apply(&PARENTS[..3], &mut pose, [0, 1, 2], target).unwrap();
            let elbow = Matrix::from(pose[1].rotation);
            worst = worst.max(angle(elbow.point(own_hinge), wide(hinge)));
            let bend = cross(wide(along), elbow.point(wide(pose[2].translation)));
            if distance(bend, [0.0; 3]) > 0.1 {
                worst = worst.max(angle(bend, wide(hinge)));
            }
        }
        worst.to_degrees()
    });
    assert!(drifts.iter().all(|&drift| drift < 0.1), "{drifts:?}");
}

/// The distance of a target that comes to the shoulder, ever more slowly, and leaves again.
fn folding(step: i32) -> f64 {
    [0.6f64.powi(step % 50), 0.0, 1.0, 0.0][(step / 50 % 4) as usize]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(96) })]

    /// Folded exactly, such an elbow would look the same whatever its hinge.
    #[test]
    fn equal_bones_folded_onto_the_shoulder_keep_their_hinge(
        shoulder in similar3(), [frame, rest] in uniform2(generate::quat()), pole in generate::vec3(1.0),
        skew in prop::sample::select(vec![0.0, 0.02, 0.2, 1.0]), weight in prop::sample::select(vec![1.0, 0.5]),
    ) {
        let (along, hinge, rest) = (frame * Vec3::X, frame * Vec3::Y, Quat::IDENTITY.slerp(rest, skew));
        let mut pose = [
            shoulder.with_translation(Vec3::ZERO),
            Transform3::from_translation(along).with_rotation(Quat::from_axis_angle(hinge, degrees(40.0)) * rest),
            Transform3::from_translation(rest.inverse() * along),
        ];
        let (own_hinge, bone) = (wide(rest.inverse() * hinge), f64::from(shoulder.scale.x.abs()));
        for step in 0..1000 {
            let direction = Matrix::rotation([0.0, 0.0, 1.0], 0.037 * f64::from(step));
            let target = narrow(direction.point([bone * folding(step), 0.0, 0.0]));
            let ik = TwoBoneIk3::from_pole_vector(pole).with_weight(weight);
            let reach = ik.apply(&PARENTS[..3], &mut pose, [0, 1, 2], target).unwrap();
            let miss = distance(place(&pose, 2), wide(target)) / (2.0 * bone);
            prop_assert!(weight < 1.0 || reach.is_reached() && miss < 1e-6, "{} {:?} {}", step, reach, miss);
            let elbow = Matrix::from(pose[1].rotation);
            let mut drift = angle(elbow.point(own_hinge), wide(hinge));
            let bend = cross(wide(along), elbow.point(wide(pose[2].translation)));
            if distance(bend, [0.0; 3]) > 0.1 {
                drift = drift.max(angle(bend, wide(hinge)));
            }
            // The kept bend shows the hinge to about 0.1° each time it is rounded, and a weight rounds it more often.
            prop_assert!(drift.to_degrees() < if weight < 1.0 { 3.0 } else { 1.0 }, "{} {}", step, drift.to_degrees());
        }
    }

    #[test]
    fn equal_bones_folded_onto_the_shoulder_keep_their_side_in_2d([upper, rest] in uniform2(-180f32..180.0), is_left: bool) {
        let [upper, rest, bend] = [upper, rest, if is_left { 40.0 } else { -40.0 }].map(|a| Rot2::from_angle(degrees(a)));
        let along = upper * Vec2::X;
        let mut pose = [
            Transform2::IDENTITY,
            Transform2::from_translation(along).with_rotation(bend * rest),
            Transform2::from_translation(rest.inverse() * along),
        ];
        for step in 0..400 {
            let ik = TwoBoneIk2::from_pole_vector(Vec2::ZERO);
            let reach = ik.apply(&PARENTS[..3], &mut pose, [0, 1, 2], Vec2::X * folding(step) as f32);
            prop_assert_eq!(reach, Ok(Reach::Reached));
            let sine = along.perp_dot(pose[1].rotation * pose[2].translation);
            prop_assert!(sine.abs() < 0.1 || (sine > 0.0) == is_left, "{}", step);
        }
    }
}
