//! Feet on uneven ground, against closed forms.

use kinetree::rig::{self, BorrowedSkeleton2, BorrowedSkeleton3, FootIk2, FootIk3, RigError};
use kinetree::solver::NO_PARENT;
use kinetree::{
    Affine3, Angle, FixedScene3, NodeId, Quat, SceneError, Transform2, Transform3, Vec2, Vec3,
};

const PARENTS: [u32; 8] = [NO_PARENT, 0, 1, 2, 3, 1, 5, 6];
const HIPS: usize = 1;
const LEGS: [[usize; 3]; 2] = [[2, 3, 4], [5, 6, 7]];

type Pose = [Transform3; 8];

/// Bones of 0.5, with the ankles 0.1 above the floor, and each knee this far out of line along z.
fn standing(knee: f32) -> [Vec3; 8] {
    let half = (0.25 - knee * knee).sqrt();
    let at = |x, bones: f32, z| Vec3::new(x, 0.1 + bones * half, z);
    let leg = |x| [at(x, 2.0, 0.0), at(x, 1.0, knee), at(x, 0.0, 0.0)];
    let ([a, b, c], [d, e, f]) = (leg(-0.2), leg(0.2));
    [Vec3::ZERO, at(0.0, 2.0, 0.0), a, b, c, d, e, f]
}

/// Joints at these places, with their axes askew, in centimetres below a root that may mirror.
fn rigged(places: [Vec3; 8], mirror: f32) -> Pose {
    let mut worlds = [Affine3::IDENTITY; 8];
    core::array::from_fn(|joint| {
        let above = *worlds.get(PARENTS[joint] as usize).unwrap_or(&Affine3::IDENTITY);
        let turn = Angle::from_degrees(50.0 + 70.0 * joint as f32);
        let local = Transform3 {
            translation: above.try_inverse().unwrap().transform_point(places[joint]),
            rotation: Quat::from_rotation_x(turn) * Quat::from_rotation_z(turn),
            scale: if joint == 0 { Vec3::new(mirror, 1.0, 1.0) * 0.01 } else { Vec3::ONE },
        };
        worlds[joint] = above * local.to_affine();
        local
    })
}

fn feet_of(rest: &Pose, hips: usize, legs: [[usize; 3]; 2]) -> Result<FootIk3, RigError> {
    FootIk3::new(&BorrowedSkeleton3::new(&PARENTS, rest)?, hips, legs, Vec3::Y, Vec3::Z)
}

fn feet(rest: &Pose) -> FootIk3 {
    feet_of(rest, HIPS, LEGS).unwrap()
}

fn world(pose: &Pose, joint: usize) -> Affine3 {
    rig::world(&PARENTS, pose, joint).unwrap()
}

#[track_caller]
fn assert_at(pose: &Pose, joint: usize, expected: Vec3) {
    let found = world(pose, joint).translation();
    assert!(found.abs_diff_eq(expected, 1e-5), "joint {joint}: {found:?}, not {expected:?}");
}

/// Ground at one height where the body's x is negative, and at another elsewhere.
fn steps(body: Transform3, heights: [f32; 2]) -> impl Fn(Vec3) -> Option<Vec3> {
    move |foot| {
        let foot = body.to_affine().try_inverse().unwrap().transform_point(foot);
        Some(body.transform_point(Vec3::new(foot.x, heights[usize::from(foot.x > 0.0)], foot.z)))
    }
}

fn plant(ik: FootIk3, pose: &mut Pose, heights: [f32; 2]) -> Result<[bool; 2], RigError> {
    let body = Transform3::IDENTITY;
    ik.apply(&PARENTS, pose, body, steps(body, heights))
}

fn in_scene(body: Transform3, pose: &Pose) -> (FixedScene3<9>, NodeId, [NodeId; 8]) {
    let mut scene = FixedScene3::new();
    let body = scene.insert(None, body).unwrap();
    let skeleton = BorrowedSkeleton3::new(&PARENTS, pose).unwrap();
    let nodes = skeleton.insert_into_array(&mut scene, Some(body)).unwrap();
    (scene, body, nodes)
}

#[test]
fn the_hips_go_with_the_lower_foot_and_the_other_knee_bends_as_it_did() {
    let tilt = Quat::from_rotation_y(Angle::from_degrees(70.0))
        * Quat::from_rotation_x(Angle::from_degrees(20.0));
    let scales = [[1.0; 3], [-1.0, 1.0, 1.0], [2.0, -0.5, 3.0], [1e-6; 3], [1e6, 1e6, -1e6]];
    // Forward, backward as a bird's, straight, and straight but for a slight error backward.
    let knees = [(0.3, 1.0), (-0.3, -1.0), (0.0, 1.0), (-0.002, 1.0)];
    for (scale, mirror) in scales.into_iter().flat_map(|scale| [(scale, 1.0), (scale, -1.0)]) {
        let scale = Vec3::from(scale);
        let body = Transform3 { translation: scale * 3.0, rotation: tilt, scale };
        for (knee, side) in knees {
            let (places, ground) = (standing(knee), steps(body, [-0.15, 0.05]));
            let before = rigged(places, mirror);
            let (mut pose, (mut scene, node, nodes)) = (before, in_scene(body, &before));
            assert_eq!(feet(&before).apply(&PARENTS, &mut pose, body, &ground), Ok([true; 2]));
            let planted = feet(&before).apply_to_scene(&mut scene, &nodes, node, &ground);
            assert_eq!((planted, scene.transform(node)), (Ok([true; 2]), Ok(body)));

            for pose in [pose, nodes.map(|id| scene.transform(id).unwrap())] {
                assert_at(&pose, HIPS, places[HIPS] - Vec3::Y * 0.15);
                assert_eq!(pose[2..5], before[2..5]);
                let half = (places[5].y - places[7].y - 0.2) / 2.0;
                let out = side * (0.25 - half * half).sqrt();
                assert_at(&pose, 6, Vec3::new(0.2, 0.15 + half, out));
                assert_at(&pose, 7, Vec3::new(0.2, 0.15, 0.0));
                // The foot keeps its axes, and the thigh does not twist.
                for (joint, axis) in [(7, Vec3::X), (7, Vec3::Y), (7, Vec3::Z), (5, Vec3::X)] {
                    let change = world(&pose, joint) * world(&before, joint).try_inverse().unwrap();
                    assert!(change.transform_vector(axis).abs_diff_eq(axis, 1e-4), "{knee}");
                }
            }
        }
    }
}

#[test]
fn a_lifted_foot_keeps_its_height_above_a_slope() {
    let mut places = standing(0.3);
    (places[6], places[7]) = (Vec3::new(0.2, 0.6, 0.4), Vec3::new(0.2, 0.3, 0.8));
    let slope = |foot: Vec3| Some(Vec3::new(foot.x, 0.25 * foot.z - 0.05, foot.z));
    for weight in [1.0, 0.5] {
        let (mut pose, ik) = (rigged(places, 1.0), feet(&rigged(places, 1.0)).with_weight(weight));
        let planted = ik.apply(&PARENTS, &mut pose, Transform3::IDENTITY, slope);
        assert_eq!(planted, Ok([true; 2]));
        assert_at(&pose, 4, Vec3::new(-0.2, 0.1 - 0.05 * weight, 0.0));
        assert_at(&pose, 7, Vec3::new(0.2, 0.3 + 0.15 * weight, 0.8));
    }
}

#[test]
fn level_ground_bends_no_leg() {
    let before = rigged(standing(0.0), 1.0);
    let mut pose = before;
    assert_eq!((plant(feet(&before), &mut pose, [0.0; 2]), pose), (Ok([true; 2]), before));
    plant(feet(&before).with_weight(0.0), &mut pose, [0.1, -0.2]).unwrap();
    assert_eq!(pose, before);
    plant(feet(&before), &mut pose, [0.25; 2]).unwrap();
    assert_eq!(pose[2..], before[2..]);
    assert_at(&pose, HIPS, Vec3::Y * 1.35);
}

#[test]
fn a_cliff_does_not_pull_the_character_down() {
    let before = rigged(standing(0.1), 1.0);
    let mut pose = before;
    assert_eq!(plant(feet(&before), &mut pose, [-100.0, 0.0]), Ok([false, true]));
    assert_at(&pose, 4, Vec3::new(-0.2, -0.4, 0.0));
    assert_at(&pose, 7, Vec3::new(0.2, 0.1, 0.0));

    let (mut pose, body) = (before, Transform3::IDENTITY);
    let ledge = |foot: Vec3| (foot.x > 0.0).then_some(Vec3::new(foot.x, -0.1, foot.z));
    assert_eq!(feet(&before).apply(&PARENTS, &mut pose, body, ledge), Ok([false, true]));
    assert_at(&pose, 4, Vec3::new(-0.2, 0.1, 0.0));
    assert_at(&pose, 7, Vec3::new(0.2, 0.0, 0.0));
}

#[test]
fn a_foot_that_swings_under_its_thigh_does_not_spin_the_leg() {
    let mut knees = (-100..=100).map(|step| {
        // The clip swings the foot past, 0.6 below the thigh. The ground would lift it by 0.5.
        let (mut places, ahead) = (standing(0.3), step as f32 * 0.002);
        let to_foot = Vec3::new(0.0, -0.6, ahead);
        let out = to_foot.cross(Vec3::X).normalize_or(Vec3::ZERO)
            * (0.25 - to_foot.length_squared() / 4.0).sqrt();
        (places[6], places[7]) = (places[5] + to_foot / 2.0 + out, places[5] + to_foot);
        let mut pose = rigged(places, 1.0);
        assert_eq!(plant(feet(&pose), &mut pose, [0.0, 0.5]), Ok([true, false]));
        assert_at(&pose, 7, places[5] + Vec3::new(0.0, ahead.abs() - 0.4, ahead));
        world(&pose, 6).translation()
    });
    let first = knees.next().unwrap();
    knees.fold(first, |last, knee| {
        assert!(knee.distance(last) < 0.01, "{last:?} to {knee:?}");
        knee
    });
}

#[test]
fn far_from_the_origin_the_legs_lose_no_precision() {
    let body = Transform3::from_xyz(0.0, 0.0, 1e7);
    let (mut scene, node, nodes) = in_scene(body, &rigged(standing(0.3), 1.0));
    feet(&rigged(standing(0.3), 1.0))
        .apply_to_scene(&mut scene, &nodes, node, steps(body, [0.0, 0.2]))
        .unwrap();
    assert_at(&nodes.map(|id| scene.transform(id).unwrap()), 6, Vec3::new(0.2, 0.6, 0.4));
}

#[test]
fn in_2d_a_knee_follows_the_way_that_the_body_faces() {
    for (facing, knee, side) in
        [(1.0, 0.3, 1.0), (-1.0, -0.3, -1.0), (1.0, 0.0, 1.0), (-2.0, 0.0, 1.0)]
    {
        let places = standing(knee).map(|place| Vec2::new(place.x + place.z, place.y));
        let mut pose: [Transform2; 8] = core::array::from_fn(|joint| {
            let above = *places.get(PARENTS[joint] as usize).unwrap_or(&Vec2::ZERO);
            Transform2::from_translation(places[joint] - above)
        });
        let body = Transform2::from_scale(Vec2::new(facing, 1.0));
        let slope = |foot: Vec2| Some(Vec2::new(foot.x, 0.5 * foot.x / facing));
        let skeleton = BorrowedSkeleton2::new(&PARENTS, &pose).unwrap();
        let feet = FootIk2::new(&skeleton, HIPS, LEGS, Vec2::Y, Vec2::X).unwrap();
        let planted = feet.apply(&PARENTS, &mut pose, body, slope);
        assert_eq!(planted, Ok([true; 2]));
        let half = (places[5].y - places[7].y - 0.2) / 2.0;
        let knee = Vec2::new(0.2 + side * (0.25 - half * half).sqrt(), 0.2 + half);
        let world = |joint| rig::world(&PARENTS, &pose, joint).unwrap();
        for (joint, place) in [(4, Vec2::new(-0.2, 0.0)), (6, knee), (7, Vec2::splat(0.2))] {
            assert!(world(joint).translation().abs_diff_eq(place, 1e-5), "{facing} {joint}");
        }
        assert!(world(7).transform_vector(Vec2::X).abs_diff_eq(Vec2::X, 1e-5));
    }
}

#[test]
fn a_straight_knee_bends_about_its_own_hinge_however_the_thigh_is_twisted() {
    let quarter = Quat::from_rotation_y(Angle::QUARTER_TURN);
    // Straight at rest, or bent backward there. The pose turns the kneecap from z to x.
    for (at_rest, side) in [(0.0, 1.0), (-0.3, -1.0)] {
        let plain = |places: [Vec3; 8]| -> Pose {
            core::array::from_fn(|joint| {
                let above = *places.get(PARENTS[joint] as usize).unwrap_or(&Vec3::ZERO);
                Transform3::from_translation(places[joint] - above)
            })
        };
        let mut pose = plain(standing(0.0));
        pose[5].rotation = quarter;
        assert_eq!(plant(feet(&plain(standing(at_rest))), &mut pose, [0.0, 0.2]), Ok([true; 2]));
        assert_at(&pose, 6, Vec3::new(0.2 + 0.3 * side, 0.7, 0.0));
    }
}

#[test]
fn a_refused_call_changes_nothing() {
    let (good, body) = (rigged(standing(0.3), 1.0), Transform3::IDENTITY);
    let refusal = |ik: FootIk3, before: Pose, body, height| {
        let ground = steps(Transform3::IDENTITY, [-0.1, height]);
        let (mut pose, (mut scene, node, nodes)) = (before, in_scene(body, &before));
        let error = ik.apply(&PARENTS, &mut pose, body, &ground).unwrap_err();
        let checksum = scene.checksum();
        assert_eq!(ik.apply_to_scene(&mut scene, &nodes, node, &ground), Err(error));
        assert_eq!((pose, scene.checksum()), (before, checksum));
        error
    };
    let ik = feet(&good);
    assert_eq!(refusal(ik, good, body, f32::NAN), RigError::NonFinite);
    assert_eq!(refusal(ik.with_weight(2.0), good, body, 0.1), RigError::InvalidWeight);
    for (hips, second) in [(2, LEGS[1]), (HIPS, LEGS[0]), (HIPS, [5, 7, 6]), (HIPS, [5, 3, 4])] {
        let ik = feet_of(&good, hips, [LEGS[0], second]).unwrap();
        assert_eq!(refusal(ik, good, body, 0.1), RigError::NotALimb);
    }
    let (mut stump, mut flat) = (good, good);
    (stump[7].translation, flat[6].scale.x) = (Vec3::ZERO, 0.0);
    assert_eq!(refusal(ik, stump, body, 0.1), RigError::ZeroLengthBone);
    // This one shows only in the last step, when the second foot is levelled.
    let singular = RigError::Scene(SceneError::SingularParent);
    assert_eq!(refusal(ik, flat, body, 0.1), singular);
    assert_eq!(refusal(ik, good, body.with_scale(Vec3::X), 0.1), singular);

    let (mut scene, node, nodes) = in_scene(body, &good);
    let short = ik.apply_to_scene(&mut scene, &nodes[..7], node, Some);
    assert_eq!(short, Err(RigError::JointOutOfRange { joint: 7, count: 7 }));
    scene.remove(nodes[7]).unwrap();
    let stale = ik.apply_to_scene(&mut scene, &nodes, node, Some);
    assert_eq!(stale, Err(SceneError::StaleId(nodes[7]).into()));
}

#[test]
fn bad_joints_and_directions_are_refused() {
    let rest = rigged(standing(0.3), 1.0);
    let skeleton = BorrowedSkeleton3::new(&PARENTS, &rest).unwrap();
    for [up, forward] in [[Vec3::ZERO, Vec3::Z], [Vec3::Y, Vec3::ZERO], [Vec3::Y, -Vec3::Y]] {
        assert_eq!(FootIk3::new(&skeleton, HIPS, LEGS, up, forward), Err(RigError::InvalidAxis));
    }
    let beyond = Err(RigError::JointOutOfRange { joint: 8, count: 8 });
    assert_eq!(feet_of(&rest, 8, LEGS), beyond);
    assert_eq!(feet_of(&rest, HIPS, [LEGS[0], [5, 6, 8]]), beyond);
    assert_eq!(feet_of(&rest, HIPS, [LEGS[0], [5, 6, 6]]), Err(RigError::ZeroLengthBone));
}

#[test]
fn names_choose_the_same_joints_as_indices() {
    let rest = rigged(standing(0.3), 1.0);
    let names = ["", "hips", "a", "b", "c", "d", "e", "f"];
    let skeleton = BorrowedSkeleton3::new(&PARENTS, &rest).unwrap().with_names(&names).unwrap();
    let named = |hips, legs| FootIk3::new(&skeleton, hips, legs, Vec3::Y, Vec3::Z);
    assert_eq!(named("hips", [["a", "b", "c"], ["d", "e", "f"]]), Ok(feet(&rest)));
    assert_eq!(named("", [["a", "b", "c"], ["d", "e", "f"]]), Err(RigError::UnknownJoint));
    assert_eq!(named("hips", [["a", "b", "c"], ["d", "e", "F"]]), Err(RigError::UnknownJoint));
}
