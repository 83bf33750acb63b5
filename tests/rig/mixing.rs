//! `mix` and `mix_to_worlds` on poses. `packed.rs` has them on clips.

use kinetree::rig::{self, PoseLayer, RigError};
use kinetree::solver::{self, NO_PARENT};
use kinetree::{
    Affine2, Affine3, Angle, Dim3, Quat, Rot2, SceneError, Transform2, Transform3, Vec3,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::generate::{quat, transform2, transform3};
use crate::support::matrix::assert_near;
use crate::support::seeded;

const JOINTS: usize = 11;

fn about(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, Angle::from_degrees(degrees))
}

fn mean(weighted: &[(Quat, f32)]) -> Quat {
    let poses: Vec<_> = weighted.iter().map(|&(q, _)| [Transform3::from_rotation(q)]).collect();
    let layers: Vec<_> = poses
        .iter()
        .zip(weighted)
        .map(|(pose, &(_, w))| PoseLayer::pose(pose).with_weight(w))
        .collect();
    let mut pose = [Transform3::IDENTITY];
    rig::mix(&layers, &mut pose).unwrap();
    pose[0].rotation
}

fn radians_between(a: Quat, b: Quat) -> f32 {
    a.angle_between(b).to_radians()
}

/// By the sine formula, in float64.
fn slerp(a: Quat, b: Quat, t: f64) -> Quat {
    let [a, b] = [a, b].map(|q| q.to_array().map(f64::from));
    let dot: f64 = (0..4).map(|i| a[i] * b[i]).sum();
    let arc = dot.abs().min(1.0).acos().max(1e-9);
    let (p, q) = (((1.0 - t) * arc).sin() / arc.sin(), (t * arc).sin() / arc.sin() * dot.signum());
    Quat::from_array(std::array::from_fn(|i| (a[i] * p + b[i] * q) as f32))
}

fn chain() -> Vec<u32> {
    (0..JOINTS as u32).map(|i| if i % 5 == 0 { NO_PARENT } else { i - 1 }).collect()
}

#[test]
fn three_quarter_turns_give_one_rotation_about_the_diagonal_in_any_order() {
    let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| (about(axis, 90.0), 1.0));
    let first = mean(&[x, y, z]);
    assert!(first.xyz().normalize_or_zero().abs_diff_eq(Vec3::splat(3f32.sqrt().recip()), 1e-6));
    // By symmetry the nearest rotation to all three lies along the sum of their quaternions.
    assert!(radians_between(first, Quat::from_xyzw(1.0, 1.0, 1.0, 3.0)) < 1e-6);
    for order in [[x, z, y], [y, x, z], [y, z, x], [z, x, y], [z, y, x]] {
        assert!(radians_between(mean(&order), first) < 1e-6);
    }
}

#[test]
fn rotations_on_both_sides_of_a_half_turn_meet_there() {
    let [a, b, half] = [179.0, 181.0, 180.0].map(|degrees| about(Vec3::Z, degrees));
    for layers in
        [&[(a, 1.0), (b, 1.0)][..], &[(a, 1.0), (-b, 1.0)], &[(a, 1.0), (-b, 1.0), (half, 3.0)]]
    {
        assert!(radians_between(mean(layers), half) < 1e-6);
    }
    let [a, b] = [179.0, 181.0]
        .map(|d| [Transform2::from_rotation(Rot2::from_angle(Angle::from_degrees(d)))]);
    let mut pose = [Transform2::IDENTITY];
    rig::mix(&[PoseLayer::pose(&a), PoseLayer::pose(&b)], &mut pose).unwrap();
    assert!(pose[0].rotation.abs_diff_eq(Rot2::from_angle(Angle::from_degrees(180.0)), 1e-6));
}

#[test]
fn rotations_about_one_axis_average_their_angles() {
    let axis = Vec3::new(1.0, -2.0, 0.5);
    let weighted = [(-60.0, 1.0), (10.0, 2.0), (75.0, 3.0), (30.0, 0.5), (-5.0, 1.5), (90.0, 2.0)];
    let degrees = weighted.iter().map(|(d, w)| d * w).sum::<f32>() / 10.0;
    assert!(
        radians_between(mean(&weighted.map(|(d, w)| (about(axis, d), w))), about(axis, degrees))
            < 1e-6
    );
}

#[test]
fn a_joint_without_weight_keeps_its_bits_or_is_refused() {
    let layer = [Transform3::from_xyz(1.0, 2.0, 3.0); 2];
    let odd = Transform3::from_rotation(Quat::from_xyzw(0.0, 3.0, 0.0, 4.0));
    for count in 1..5 {
        let (layers, mut pose) =
            (vec![PoseLayer::pose(&layer).with_mask(&[0.0, 0.5]); count], [odd; 2]);
        rig::mix(&layers, &mut pose).unwrap();
        assert_eq!(pose, [odd, layer[1]]);
        let mut worlds = [Affine3::IDENTITY; 2];
        assert_eq!(
            rig::mix_to_worlds(&layers, &[NO_PARENT; 2], &mut worlds),
            Err(RigError::InvalidWeight)
        );
    }
    let mut pose = [odd];
    rig::mix::<Dim3>(&[], &mut pose).unwrap();
    assert_eq!(pose, [odd]);
}

#[test]
fn bad_layers_are_refused_and_change_nothing() {
    let (good, far) =
        ([Transform3::from_xyz(1.0, 0.0, 0.0); 2], [Transform3::from_xyz(3e38, 0.0, 0.0); 2]);
    let (nan, layer) = ([Transform3::from_xyz(f32::NAN, 0.0, 0.0); 2], PoseLayer::pose(&good));
    for (bad, error) in [
        (layer.with_weight(-1.0), RigError::InvalidWeight),
        (layer.with_mask(&[1.0, -1.0]), RigError::InvalidWeight),
        (PoseLayer::mean_over(&[layer.over()]), RigError::NestedLayer),
        (PoseLayer::mean_over(&[layer.additive(&good)]), RigError::NestedLayer),
        (PoseLayer::mean_over(&[layer.with_weight(-1.0)]), RigError::InvalidWeight),
        (PoseLayer::mean_over(&[PoseLayer::pose(&nan)]), RigError::NonFinite),
        (PoseLayer::pose(&far).over().with_weight(2.0), RigError::NonFinite),
        (layer.with_weight(f32::NAN), RigError::NonFinite),
        (layer.with_mask(&[1.0, f32::INFINITY]), RigError::NonFinite),
        (layer.additive(&nan), RigError::NonFinite),
        (PoseLayer::pose(&nan), RigError::NonFinite),
        (PoseLayer::pose(&far).additive(&good).with_weight(2.0), RigError::NonFinite),
        (layer.with_mask(&[1.0]), RigError::LengthMismatch { expected: 2, found: 1 }),
        (layer.additive(&good[1..]), RigError::LengthMismatch { expected: 2, found: 1 }),
        (PoseLayer::pose(&good[1..]), RigError::LengthMismatch { expected: 2, found: 1 }),
    ] {
        let (mut pose, mut worlds) = ([Transform3::IDENTITY; 2], [Affine3::IDENTITY; 2]);
        assert_eq!(rig::mix(&[layer, bad], &mut pose), Err(error));
        assert_eq!(rig::mix_to_worlds(&[layer, bad], &[NO_PARENT, 0], &mut worlds), Err(error));
        assert_eq!((pose, worlds), ([Transform3::IDENTITY; 2], [Affine3::IDENTITY; 2]));
    }
    let late = rig::mix_to_worlds(&[layer], &[1, NO_PARENT], &mut [Affine3::IDENTITY; 2]);
    assert_eq!(late, Err(SceneError::ParentAfterChild { index: 0 }.into()));
}

#[test]
fn a_pose_mixed_with_itself_all_day_stays_where_it_is() {
    let start = [Transform3::from_xyz(0.1, -7.3, 1e4)
        .with_rotation(about(Vec3::new(1.0, 2.0, 3.0), 150.0))
        .with_scale(Vec3::splat(1.1))];
    for count in 1..=3 {
        let mut pose = start;
        for frame in 0..20_000 {
            let before = pose;
            let layers = [0.3, 0.7, 1.3]
                .map(|w| PoseLayer::pose(&before).with_weight(w + (frame % 7) as f32));
            rig::mix(&layers[..count], &mut pose).unwrap();
        }
        assert_eq!((pose[0].translation, pose[0].scale), (start[0].translation, start[0].scale));
        assert!(radians_between(pose[0].rotation, start[0].rotation) < 1e-4, "{count} layers");
    }
}

fn any_finite() -> impl Strategy<Value = f32> + Clone {
    use proptest::num::f32::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    prop_oneof![
        POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO,
        -2f32..2.0,
        Just(f32::MAX),
        Just(f32::MIN)
    ]
}

fn any_transform() -> impl Strategy<Value = Transform3> + Clone {
    proptest::array::uniform10(any_finite()).prop_map(|[a, b, c, x, y, z, w, d, e, f]| Transform3 {
        translation: Vec3::new(a, b, c),
        rotation: Quat::from_xyzw(x, y, z, w),
        scale: Vec3::new(d, e, f),
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn two_rotations_give_their_slerp_with_or_without_a_faint_third(a in quat(), b in quat(), c in quat(), t in 0f32..=1.0) {
        let want = slerp(a, b, t.into());
        prop_assert!(radians_between(mean(&[(a, 1.0 - t), (b, t)]), want) < 1e-5);
        if radians_between(a, b) < 3.0 {
            prop_assert!(radians_between(mean(&[(c, 1e-7), (a, 1.0 - t), (b, t)]), want) < 3e-5);
        }
    }

    #[test]
    fn the_order_and_the_signs_do_not_count(
        weighted in vec((quat(), 0.1f32..1.0), 3..8).prop_flat_map(|list| (Just(list.clone()), Just(list).prop_shuffle())),
    ) {
        let flipped: Vec<_> = weighted.1.iter().enumerate().map(|(i, &(q, w))| (if i % 2 == 0 { -q } else { q }, 3.0 * w)).collect();
        prop_assert!(radians_between(mean(&weighted.0), mean(&flipped)) < 2e-5);
    }

    #[test]
    fn vectors_are_weighted_means_and_worlds_have_the_solvers_bits(
        inputs in vec((vec(transform3(), JOINTS), 0.1f32..3.0, vec(prop_oneof![Just(0.0), 0f32..1.0], JOINTS)), 1..7),
    ) {
        let layers: Vec<_> = inputs.iter().enumerate().map(|(i, (pose, weight, mask))| {
            let layer = PoseLayer::pose(pose).with_weight(*weight);
            if i == 0 { layer } else { layer.with_mask(mask) }
        }).collect();
        let mut pose = [Transform3::IDENTITY; JOINTS];
        rig::mix(&layers, &mut pose).unwrap();
        for (joint, got) in pose.iter().enumerate() {
            let weight = |i: usize| f64::from(inputs[i].1) * if i == 0 { 1.0 } else { inputs[i].2[joint].into() };
            let numbers = |t: &Transform3| [t.translation.to_array(), t.scale.to_array()].concat();
            let total: f64 = (0..inputs.len()).map(weight).sum();
            for (n, got) in numbers(got).into_iter().enumerate() {
                let sum: f64 = (0..inputs.len()).map(|i| weight(i) * f64::from(numbers(&inputs[i].0[joint])[n])).sum();
                prop_assert!((f64::from(got) - sum / total).abs() < 3e-6);
            }
        }
        let [mut solved, mut fused] = [[Affine3::IDENTITY; JOINTS]; 2];
        solver::solve(&chain(), &pose, &mut solved).unwrap();
        rig::mix_to_worlds(&layers, &chain(), &mut fused).unwrap();
        prop_assert_eq!(format!("{solved:?}"), format!("{fused:?}"));
    }

    #[test]
    fn an_additive_layer_agrees_with_add_layer(
        [base, layer, reference] in proptest::array::uniform3(vec(transform3(), JOINTS)),
        weight in -2f32..2.0,
        mask in vec(prop_oneof![Just(0.0), 0f32..1.0], JOINTS),
    ) {
        let additive = PoseLayer::pose(&layer).additive(&reference).with_weight(weight).with_mask(&mask);
        let (mut want, mut on_a_layer, mut on_the_pose) = (base.clone(), layer.clone(), base.clone());
        rig::add_layer(&mut want, &layer, &reference, weight, Some(&mask)).unwrap();
        rig::mix(&[additive, PoseLayer::pose(&base)], &mut on_a_layer).unwrap();
        rig::mix(&[additive], &mut on_the_pose).unwrap();
        for got in [on_a_layer, on_the_pose] {
            for (got, want) in got.into_iter().zip(&want) {
                prop_assert!(radians_between(got.rotation, want.rotation) < 1e-6);
                prop_assert!(got.translation.abs_diff_eq(want.translation, 1e-5) && got.scale.abs_diff_eq(want.scale, 1e-5));
            }
        }
    }

    #[test]
    fn planar_poses_mix_as_they_blend([a, b] in proptest::array::uniform2(vec(transform2(), JOINTS)), t in 0f32..1.0) {
        let layers = [PoseLayer::pose(&a).with_weight(1.0 - t), PoseLayer::pose(&b).with_weight(t)];
        let (mut want, mut got) = (a.clone(), a.clone());
        rig::blend(&mut want, &b, t, None).unwrap();
        rig::mix(&layers, &mut got).unwrap();
        got.iter().zip(want).for_each(|(&got, want)| assert_near(got, want, 2e-5));
        let [mut solved, mut fused] = [[Affine2::IDENTITY; JOINTS]; 2];
        solver::solve(&chain(), &got, &mut solved).unwrap();
        rig::mix_to_worlds(&layers, &chain(), &mut fused).unwrap();
        prop_assert_eq!(solved, fused);
    }

    #[test]
    fn finite_input_gives_a_finite_pose_or_changes_nothing(
        inputs in vec((vec(any_transform(), 3), any_finite(), vec(0f32..1.0, 3), 0..6), 1..5),
        start in vec(any_transform(), 3),
    ) {
        let layers: Vec<_> = inputs.iter().map(|(pose, weight, mask, kind)| match kind {
            0 => PoseLayer::pose(pose).additive(&inputs[0].0).with_mask(mask),
            1 => PoseLayer::pose(pose).with_weight(weight.abs()).with_mask(mask),
            2 => PoseLayer::pose(pose).over().with_mask(mask),
            3 => PoseLayer::pose(pose).over().with_weight(*weight),
            _ => PoseLayer::pose(pose).with_weight(weight.abs()),
        }).collect();
        let mut pose = start.clone();
        match rig::mix(&layers, &mut pose) {
            Ok(()) => prop_assert!(pose.iter().all(|local| local.is_finite())),
            Err(error) => prop_assert_eq!((error, pose), (RigError::NonFinite, start)),
        }
    }
}
