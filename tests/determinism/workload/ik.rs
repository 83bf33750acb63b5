//! The options of aim and IK, chains, feet, and the worlds of a pose's joints.

use kinetree::rig::{
    Aim2, Aim3, ChainIk2, ChainIk3, FootIk2, FootIk3, Reach, TwoBoneIk2, TwoBoneIk3,
};
use kinetree::solver::NO_PARENT;
use kinetree::{Vec2, Vec3, rig};

use super::hasher::{Hasher, add};

const PARENTS: [u32; 6] = [NO_PARENT, 0, 1, 2, 3, 0];

pub fn options(h: &mut Hasher) {
    for round in 0..24 {
        let (target, eye, limit) = (h.vec3() * 5.0, h.vec3(), h.angle().abs());
        let (weight, frame) = ([1.0, 0.6][round % 2], h.below(6));
        let mut pose = PARENTS.map(|_| h.transform3().with_scale(Vec3::ONE));
        for aim in [Aim3::hinge(Vec3::X, Vec3::Z, -limit, limit), Aim3::cone(Vec3::Y, limit)] {
            let aim = aim.unwrap().with_offset(eye).with_weight(weight);
            add!(h: aim.apply_in_frame(&PARENTS, &mut pose, 1, frame, target).map(Reach::is_reached), pose);
        }
        let ik = TwoBoneIk3::from_pole_point(eye).with_softness(4.0).with_weight(weight);
        add!(h: ik.apply_in_frame(&PARENTS, &mut pose, [1, 2, 3], frame, target).map(Reach::is_reached), pose);

        let (mut pose, target) = (PARENTS.map(|_| h.transform2()), target.truncate());
        let aim = Aim2::hinge(Vec2::X, -limit, limit).unwrap().with_offset(eye.truncate());
        add!(h: aim.apply(&PARENTS, &mut pose, 1, target).map(Reach::is_reached), pose);
        let ik = TwoBoneIk2::CLOCKWISE.with_softness(4.0).with_weight(weight);
        add!(h: ik.apply(&PARENTS, &mut pose, [1, 2, 3], target).map(Reach::is_reached), pose);
    }
}

pub fn chains(h: &mut Hasher) {
    for round in 0..12 {
        let (target, weight) = (h.vec3() * [2.0, 5.0, 90.0][round % 3], [1.0, 0.6][round % 2]);
        let mut pose = PARENTS.map(|_| h.transform3().with_scale(Vec3::ONE));
        let ik = ChainIk3::new().with_weight(weight);
        add!(h: ik.apply_in_frame(&PARENTS, &mut pose, [0, 4], 5, target).map(Reach::is_reached), pose);
        let mut pose = PARENTS.map(|_| h.transform2().with_scale(Vec2::ONE));
        let ik = ChainIk2::new().with_weight(weight);
        add!(h: ik.apply(&PARENTS, &mut pose, [0, 4], target.truncate()).map(Reach::is_reached), pose);
    }
}

pub fn feet(h: &mut Hasher) {
    const PARENTS: [u32; 7] = [NO_PARENT, 0, 1, 2, 0, 4, 5];
    const LEGS: [[usize; 3]; 2] = [[1, 2, 3], [4, 5, 6]];
    for round in 0..12 {
        let (weight, slope) = ([1.0, 0.6][round % 2], h.vec3() * 0.1);
        let mut pose = PARENTS.map(|_| h.transform3().with_scale(Vec3::ONE));
        let skeleton = rig::BorrowedSkeleton3::new(&PARENTS, &pose).unwrap();
        let ik = FootIk3::new(&skeleton, 0, LEGS, Vec3::Y, Vec3::Z).unwrap().with_weight(weight);
        let ground = |foot: Vec3| Some(Vec3::new(foot.x, foot.dot(slope), foot.z));
        let [left, right] = ik.apply(&PARENTS, &mut pose, h.transform3(), ground).unwrap();
        add!(h: left, right, pose);

        let mut pose = PARENTS.map(|_| h.transform2().with_scale(Vec2::ONE));
        let skeleton = rig::BorrowedSkeleton2::new(&PARENTS, &pose).unwrap();
        let ik = FootIk2::new(&skeleton, 0, LEGS, Vec2::Y, Vec2::X).unwrap().with_weight(weight);
        let ground = |foot: Vec2| Some(Vec2::new(foot.x, foot.x * slope.x));
        let [left, right] = ik.apply(&PARENTS, &mut pose, h.transform2(), ground).unwrap();
        add!(h: left, right, pose);
    }
}

pub fn pose_worlds(h: &mut Hasher) {
    for joint in 0..6 {
        let (mut pose, to) = (PARENTS.map(|_| h.transform3()), h.transform3());
        add!(h: rig::world(&PARENTS, &pose, joint), rig::world_rotation(&PARENTS, &pose, joint));
        rig::set_world_rotation(&PARENTS, &mut pose, joint, to.rotation).unwrap();
        rig::set_world_translation(&PARENTS, &mut pose, joint, to.translation).unwrap();
        let (mut flat, to) = (PARENTS.map(|_| h.transform2()), h.transform2());
        add!(h: rig::world(&PARENTS, &flat, joint), rig::world_rotation(&PARENTS, &flat, joint));
        rig::set_world_rotation(&PARENTS, &mut flat, joint, to.rotation).unwrap();
        rig::set_world_translation(&PARENTS, &mut flat, joint, to.translation).unwrap();
        add!(h: pose, flat);
    }
}
