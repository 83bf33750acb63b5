//! Whatever floats aim and IK get, they give a finite pose, or an error and the pose as it was.

use kinetree::rig::{Aim2, Aim3, ChainIk2, ChainIk3, TwoBoneIk2, TwoBoneIk3};
use kinetree::{Angle, FixedScene2, FixedScene3, Local, Quat, Rot2, Transform2, Transform3, Vec3};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::prelude::*;

use crate::strand::PARENTS;
use crate::support::seeded;

fn vector() -> impl Strategy<Value = Vec3> + Clone {
    let edges = vec![0.0, -0.0, 1.0, -1.0, 1e-45, f32::MIN_POSITIVE, f32::MAX, f32::MIN];
    let float = prop_oneof![
        100 => -2f32..2.0,
        30 => prop::sample::select(edges),
        30 => any::<u32>().prop_map(f32::from_bits),
        1 => prop::sample::select(vec![f32::NAN, f32::INFINITY]),
    ];
    uniform3(float).prop_map(Vec3::from)
}

fn limits() -> impl Strategy<Value = [Angle; 2]> {
    let degrees = prop_oneof![-400f64..400.0, any::<u64>().prop_map(f64::from_bits)];
    uniform2(degrees.prop_map(Angle::from_degrees_f64)).prop_map(|[a, b]| [a.min(b), a.max(b)])
}

/// Runs `$solver` on a pose and, if that is finite, on a scene, which must agree.
macro_rules! check {
    ($scene:ident, $start:expr, $solver:expr, $target:expr, $joints:expr, $nodes:expr $(, $frame:expr)?) => {{
        $(
            let mut pose = $start;
            if $solver.apply_in_frame(&PARENTS[..4], &mut pose, $joints, $frame, $target).is_err() {
                prop_assert_eq!(format!("{pose:?}"), format!("{:?}", $start));
            }
            prop_assert!((0..4).all(|i| pose[i].is_finite() || !$start[i].is_finite()));
        )?
        let mut pose = $start;
        let result = $solver.apply(&PARENTS[..4], &mut pose, $joints, $target);
        if result.is_err() {
            prop_assert_eq!(format!("{pose:?}"), format!("{:?}", $start));
        }
        prop_assert!((0..4).all(|i| pose[i].is_finite() || !$start[i].is_finite()));
        if let Ok(mut scene) = $scene::<4>::from_parents(&PARENTS[..4], &$start) {
            let ids = [0, 1, 2, 3].map(|i| scene.id_at(i).unwrap());
            prop_assert_eq!($solver.apply_to_scene(&mut scene, $nodes(ids), $target), result);
            prop_assert_eq!(ids.map(|id| scene.local(id).unwrap()), pose.map(Local::Transform));
        }
    }};
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn in_3d(parts in uniform4(uniform3(vector())), [target, pole, axis, rest] in uniform4(vector()), [min, max] in limits()) {
        let quat = |v: Vec3| Quat::from_vec4(v.extend(v.x * v.y));
        let start = parts.map(|[translation, turn, scale]| Transform3 { translation, rotation: quat(turn), scale });
        for ik in [TwoBoneIk3::from_pole_point(pole), TwoBoneIk3::from_pole_vector(pole).with_bend_axis(axis)] {
            check!(FixedScene3, start, ik, target, [1, 2, 3], |[_, a, b, c]: [_; 4]| [a, b, c]);
        }
        for aim in [Aim3::hinge(pole, axis, min, max), Aim3::cone(pole, max)].into_iter().flatten() {
            check!(FixedScene3, start, aim.with_rest(quat(rest)), target, 2, |ids: [_; 4]| ids[2]);
        }
    }

    #[test]
    fn in_2d(parts in uniform4(uniform2(vector())), [target, pole] in uniform2(vector()), [min, max] in limits()) {
        let start = parts.map(|[place, scale]| Transform2 {
            translation: place.truncate(), rotation: Rot2::from_angle(Angle::from_degrees(place.z)), scale: scale.truncate(),
        });
        let (target, pole) = (target.truncate(), pole.truncate());
        for ik in [TwoBoneIk2::from_pole_point(pole), TwoBoneIk2::from_pole_vector(pole)] {
            check!(FixedScene2, start, ik, target, [1, 2, 3], |[_, a, b, c]: [_; 4]| [a, b, c]);
        }
        if let Ok(aim) = Aim2::hinge(pole, min, max) {
            check!(FixedScene2, start, aim.with_rest(start[3].rotation), target, 2, |ids: [_; 4]| ids[2]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn with_options_in_3d(parts in uniform4(uniform3(vector())), [target, pole, eye, amounts] in uniform4(vector()), frame in 0..5usize) {
        let start = parts.map(|[translation, v, scale]| Transform3 { translation, rotation: Quat::from_vec4(v.extend(v.x * v.y)), scale });
        for weight in [1.0, amounts.x.abs()] {
            let ik = TwoBoneIk3::from_pole_point(pole).with_softness(amounts.y.abs()).with_weight(weight);
            check!(FixedScene3, start, ik, target, [1, 2, 3], |[_, a, b, c]: [_; 4]| [a, b, c], frame);
            check!(FixedScene3, start, ChainIk3::new().with_weight(weight), target, [0, 3], |[a, _, _, b]: [_; 4]| [a, b], frame);
            let limit = Angle::from_degrees(amounts.z * 90.0);
            for aim in [Aim3::hinge(pole, amounts, -limit, limit), Aim3::cone(pole, limit)].into_iter().flatten() {
                check!(FixedScene3, start, aim.with_offset(eye).with_weight(weight), target, 2, |ids: [_; 4]| ids[2], frame);
            }
        }
    }

    #[test]
    fn with_options_in_2d(parts in uniform4(uniform2(vector())), [target, eye, amounts] in uniform3(vector()), frame in 0..5usize) {
        let start = parts.map(|[place, scale]| Transform2 {
            translation: place.truncate(), rotation: Rot2::from_angle(Angle::from_degrees(place.z)), scale: scale.truncate(),
        });
        let target = target.truncate();
        for weight in [1.0, amounts.x.abs()] {
            let ik = TwoBoneIk2::CLOCKWISE.with_softness(amounts.y.abs()).with_weight(weight);
            check!(FixedScene2, start, ik, target, [1, 2, 3], |[_, a, b, c]: [_; 4]| [a, b, c], frame);
            check!(FixedScene2, start, ChainIk2::new().with_weight(weight), target, [0, 3], |[a, _, _, b]: [_; 4]| [a, b], frame);
            if let Ok(aim) = Aim2::hinge(amounts.truncate(), -Angle::HALF_TURN, Angle::ZERO) {
                check!(FixedScene2, start, aim.with_offset(eye.truncate()).with_weight(weight), target, 2, |ids: [_; 4]| ids[2], frame);
            }
        }
    }
}
