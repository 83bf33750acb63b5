//! Targets that are given in a joint's frame.

use kinetree::rig::{Aim3, ChainIk3, Reach, RigError, TwoBoneIk3};
use kinetree::solver::NO_PARENT;
use kinetree::{Angle, FixedScene3, Inherit, Quat, Transform3, Vec3};
use proptest::array::uniform3;
use proptest::prelude::*;

use crate::strand::{degrees, place, similar3, wide, world};
use crate::support::curve::{angle, distance, sub};
use crate::support::matrix::Matrix;
use crate::support::{generate, seeded};

/// A base, a limb of three joints, and a marker on the base.
const PARENTS: [u32; 5] = [NO_PARENT, 0, 1, 2, 0];

#[test]
fn a_limb_far_from_the_origin_is_exact_in_a_near_frame() {
    let mut start = [1.5e11, 1.0, 15.0, 15.0, 2.0].map(|x| Transform3::from_xyz(x, 0.0, 0.0));
    start[0].rotation = Quat::from_rotation_y(degrees(33.0));
    let (want, ik) = ([12.3, 4.5, -6.7], TwoBoneIk3::from_pole_point(Vec3::Y * 9.0));
    for (frame, target) in [(0, Vec3::new(12.3, 4.5, -6.7)), (4, Vec3::new(10.3, 4.5, -6.7))] {
        let [mut limb, mut chain, mut eye] = [start; 3];
        assert_eq!(
            ik.apply_in_frame(&PARENTS, &mut limb, [1, 2, 3], frame, target),
            Ok(Reach::Reached)
        );
        assert!(distance(place(&limb[1..], 2), want) < 1e-4 && place(&limb[1..], 1)[1] > 9.0);
        assert_eq!(
            ChainIk3::new().apply_in_frame(&PARENTS, &mut chain, [1, 3], frame, target),
            Ok(Reach::Reached)
        );
        assert!(distance(place(&chain[1..], 2), want) < 1e-4);
        let aim = Aim3::cone(Vec3::X, Angle::HALF_TURN).unwrap();
        assert_eq!(aim.apply_in_frame(&PARENTS, &mut eye, 1, frame, target), Ok(Reach::Reached));
        assert!(angle(world(&eye[1..2]).column(0), sub(want, [1.0, 0.0, 0.0])) < 1e-6);
    }
    assert_eq!(
        ik.apply_in_frame(&PARENTS, &mut start, [1, 2, 3], 5, Vec3::X),
        Err(RigError::JointOutOfRange { joint: 5, count: 5 })
    );
}

proptest! {
#![proptest_config(seeded(100))]

#[test]
fn any_node_can_be_the_frame([base, joint, marker] in uniform3(similar3()), target in generate::vec3(9.0), frame in 0..5usize, modes in uniform3(0..3usize)) {
    let mut scene = FixedScene3::<5>::from_parents(&PARENTS, &[base, joint, marker, joint, marker]).unwrap();
    let ids = [0, 1, 2, 3, 4].map(|i| scene.id_at(i).unwrap());
    for (node, mode) in [1, 2, 4].into_iter().zip(modes) {
        scene.set_inherit(ids[node], [Inherit::All, Inherit::Translation, Inherit::Unscaled][mode]).unwrap();
    }
    let want = Matrix::from(scene.world(ids[frame]).unwrap()).point(wide(target));
    let aim = Aim3::cone(Vec3::X, Angle::HALF_TURN).unwrap();
    prop_assert_eq!(aim.apply_to_scene_in_frame(&mut scene, ids[2], ids[frame], target), Ok(Reach::Reached));
    let eye = Matrix::from(scene.world(ids[2]).unwrap());
    prop_assert!(angle(eye.column(0), sub(want, eye.column(3))) < 1e-4);
}
}
