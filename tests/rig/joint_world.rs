//! Reading and setting one joint of a pose in the world.

use kinetree::rig::{self, RigError};
use kinetree::solver::{self, NO_PARENT};
use kinetree::{
    Affine3, DQuat, DTransform3, DVec3, FixedScene2, FixedScene3, Quat, SceneError, Transform3,
    Vec3,
};
use proptest::array::{uniform3, uniform4};
use proptest::prelude::*;

use crate::strand::{PARENTS, degrees, place, similar2, similar3, wide, world};
use crate::support::curve::{angle, distance};
use crate::support::matrix::Matrix;
use crate::support::{generate, seeded};

/// One chain, whose joints are in no order.
const SHUFFLED: [u32; 4] = [2, NO_PARENT, 3, 1];

/// Makes the same calls on a pose and on a scene, which must agree in every result and refusal.
macro_rules! compare {
    ($scene:ident, $pose:ident, $to:ident) => {
        let mut scene = $scene::<4>::from_parents(&SHUFFLED, &$pose).unwrap();
        let renamed = |error: SceneError| {
            if error == SceneError::NonFinite { RigError::NonFinite } else { error.into() }
        };
        for joint in 0..4 {
            let id = scene.id_at(joint).unwrap();
            prop_assert_eq!(rig::world(&SHUFFLED, &$pose, joint), scene.world(id).map_err(renamed));
            prop_assert_eq!(
                rig::world_rotation(&SHUFFLED, &$pose, joint),
                scene.world_rotation(id).map_err(renamed)
            );
            prop_assert_eq!(
                rig::set_world_rotation(&SHUFFLED, &mut $pose, joint, $to.rotation),
                scene.set_world_rotation(id, $to.rotation).map_err(renamed)
            );
            prop_assert_eq!(
                rig::set_world_translation(&SHUFFLED, &mut $pose, joint, $to.translation),
                scene.set_world_translation(id, $to.translation).map_err(renamed)
            );
            prop_assert_eq!(scene.transform(id), Ok($pose[joint]));
        }
    };
}

fn factor() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![8 => -2f32..2.0, 1 => prop::sample::select(vec![0.0, 1e-30, 1e30])]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_pose_follows_a_scene_under_mirrors_shear_flattening_and_overflow(
        mut pose in uniform4(similar3()), mut flat in uniform4(similar2()), scales in uniform4(uniform3(factor())),
        to in similar3(), flat_to in similar2(),
    ) {
        for (joint, scale) in scales.map(Vec3::from).into_iter().enumerate() {
            (pose[joint].scale, flat[joint].scale) = (scale, scale.truncate());
        }
        compare!(FixedScene3, pose, to);
        compare!(FixedScene2, flat, flat_to);
    }

    #[test]
    fn a_joint_goes_where_it_is_put(start in uniform4(generate::transform3()), to in generate::transform3()) {
        let mut pose = start.map(|local| local.with_scale(Vec3::splat(local.scale.x.abs())));
        let before = pose;
        rig::set_world_rotation(&PARENTS[..4], &mut pose, 3, to.rotation).unwrap();
        rig::set_world_translation(&PARENTS[..4], &mut pose, 3, to.translation).unwrap();
        prop_assert!((0..3).all(|i| angle(world(&pose).column(i), Matrix::from(to.rotation).column(i)) < 1e-6));
        prop_assert!(distance(place(&pose, 3), wide(to.translation)) < 1e-4);
        prop_assert_eq!((&pose[..3], pose[3].scale), (&before[..3], before[3].scale));
    }
}

#[test]
fn a_deep_joint_has_the_bits_that_the_solver_gives_it() {
    let parents: Vec<u32> = (0..200u32).map(|joint| joint.wrapping_sub(1)).collect();
    let local = |joint| {
        Transform3::from_xyz(0.1, 0.2, 0.3).with_rotation(Quat::from_scaled_axis(Vec3::new(
            0.3,
            joint as f32,
            1.0,
        )))
    };
    let (pose, mut worlds): (Vec<_>, _) = ((0..200).map(local).collect(), [Affine3::IDENTITY; 200]);
    solver::solve(&parents, &pose, &mut worlds).unwrap();
    for (joint, solved) in worlds.into_iter().enumerate() {
        assert_eq!(rig::world(&parents, &pose, joint), Ok(solved));
    }
}

#[test]
fn a_mirror_is_no_rotation_in_f64() {
    let mirror = DTransform3::from_scale(DVec3::new(1.0, 1.0, -1.0));
    let mut pose = [mirror, DTransform3::IDENTITY];
    assert_eq!(rig::world_rotation(&PARENTS[..2], &pose, 1), Ok(DQuat::IDENTITY));
    rig::set_world_translation(&PARENTS[..2], &mut pose, 1, DVec3::Z * 1e100).unwrap();
    assert_eq!(pose[1].translation, DVec3::Z * -1e100);
}

#[test]
fn a_broken_pose_is_refused_and_left_alone() {
    let good = [Transform3::from_xyz(1.0, 0.0, 0.0); 2];
    let infinite = [Transform3::from_xyz(f32::INFINITY, 0.0, 0.0), good[1]];
    for (parents, start, joint, error) in [
        (&[NO_PARENT][..], good, 0, RigError::LengthMismatch { expected: 1, found: 2 }),
        (&[NO_PARENT, 0], good, 2, RigError::JointOutOfRange { joint: 2, count: 2 }),
        (&[7, 0], good, 1, SceneError::ParentOutOfRange { index: 0 }.into()),
        (&[1, 0], good, 1, SceneError::Cycle.into()),
        (&[NO_PARENT, 0], infinite, 1, RigError::NonFinite),
    ] {
        let (mut pose, turn) = (start, Quat::from_rotation_x(degrees(30.0)));
        assert_eq!(rig::world(parents, &pose, joint), Err(error));
        assert_eq!(rig::world_rotation(parents, &pose, joint), Err(error));
        assert_eq!(rig::set_world_rotation(parents, &mut pose, joint, turn), Err(error));
        assert_eq!(rig::set_world_translation(parents, &mut pose, joint, Vec3::Y), Err(error));
        assert_eq!(pose, start);
    }
}
