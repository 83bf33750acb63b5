//! A skeleton's reference, from files whose inverse bind matrices are made from a known pose.

use kinetree::{Affine3, Angle, Quat, Transform3, Vec3};
use kinetree_gltf::Model;
use serde_json::{Value, json};

use crate::support::{bytes, embedded, load};

const PARENTS: [Option<usize>; 7] = [None, Some(0), Some(1), Some(2), Some(3), Some(1), Some(0)];
const ARMATURE: usize = 0;
const HIPS: usize = 1;
const THIGH: usize = 2;
const SHIN: usize = 3;
const FOOT: usize = 4;
const SPINE: usize = 5;
const MESH: usize = 6;
const BODY: &[usize] = &[FOOT, HIPS, SPINE, THIGH, SHIN];

type Pose = [Transform3; 7];

fn turn(x: f32, y: f32, z: f32) -> Quat {
    Quat::from_scaled_axis(Vec3::new(x, y, z))
}

fn upright() -> Pose {
    [
        Transform3::IDENTITY,
        Transform3::from_xyz(0.0, 1.0, 0.0).with_rotation(turn(0.1, 0.0, 0.0)),
        Transform3::from_xyz(0.1, -0.1, 0.0).with_rotation(turn(3.0, 0.1, 0.0)),
        Transform3::from_xyz(0.0, 0.4, 0.0).with_rotation(turn(0.1, 0.7, 0.0)),
        Transform3::from_xyz(0.0, 0.4, 0.0).with_rotation(turn(-1.0, 0.0, 0.0)),
        Transform3::from_xyz(0.0, 0.3, 0.0),
        Transform3::IDENTITY,
    ]
}

fn striding(mut pose: Pose) -> Pose {
    pose[HIPS].translation *= 0.9;
    for &joint in BODY {
        pose[joint].rotate_local(turn(0.3, 0.1, -0.1));
    }
    pose
}

fn world(pose: &Pose, node: usize) -> Affine3 {
    PARENTS[node].map_or(Affine3::IDENTITY, |parent| world(pose, parent)) * pose[node].to_affine()
}

/// Each joint with its inverse bind matrix, for a mesh whose space is `space`.
fn skin(joints: &[usize], bound: &Pose, space: Affine3) -> Vec<(usize, Affine3)> {
    joints.iter().map(|&j| (j, world(bound, j).try_inverse().unwrap() * space)).collect()
}

fn document(rest: &Pose, skins: &[Vec<(usize, Affine3)>]) -> Value {
    let nodes = rest.iter().enumerate().map(|(node, local)| {
        json!({
            "translation": local.translation.to_array(), "rotation": local.rotation.to_array(),
            "scale": local.scale.to_array(),
            "children": Vec::from_iter((0..7).filter(|&child| PARENTS[child] == Some(node))),
        })
    });
    let (mut data, mut accessors, mut entries) = (Vec::new(), Vec::new(), Vec::new());
    for skin in skins {
        let joints = Vec::from_iter(skin.iter().map(|(joint, _)| joint));
        entries.push(json!({"joints": joints, "inverseBindMatrices": accessors.len()}));
        accessors.push(json!({"bufferView": 0, "byteOffset": data.len(), "componentType": 5126, "count": skin.len(), "type": "MAT4"}));
        data.extend(skin.iter().flat_map(|(_, matrix)| bytes(&matrix.to_mat4().to_cols_array())));
    }
    let mut document = json!({
        "asset": {"version": "2.0"}, "nodes": Vec::from_iter(nodes), "skins": entries, "accessors": accessors,
        "buffers": [embedded(&data)], "bufferViews": [{"buffer": 0, "byteLength": data.len()}],
    });
    document["nodes"][MESH]["skin"] = json!(0);
    document
}

/// In the file's order.
fn reference(rest: &Pose, skins: &[Vec<(usize, Affine3)>]) -> Pose {
    let model = load(&document(rest, skins)).unwrap();
    let by_node = |pose: &[Transform3]| std::array::from_fn(|i| pose[model.node_joints()[i]]);
    assert_eq!(&by_node(model.skeleton().rest()), rest);
    by_node(model.skeleton().reference())
}

#[track_caller]
fn assert_near(found: Pose, wanted: Pose) {
    for (node, (a, b)) in found.iter().zip(wanted).enumerate() {
        let is_near =
            a.to_affine().abs_diff_eq(b.to_affine(), 1e-4 * (1.0 + b.translation.length()));
        assert!(is_near && a.scale.abs_diff_eq(b.scale, 1e-4), "node {node}: {a:?}, not {b:?}");
    }
}

/// In centimetres with z up, below an armature that undoes both and stands off the origin.
fn under_an_armature() -> Pose {
    let (mut pose, up) = (upright(), Quat::from_rotation_x(Angle::FULL_TURN / 4.0));
    pose[HIPS].rotate_around(Vec3::ZERO, up);
    pose.iter_mut().for_each(|local| local.translation *= 100.0);
    pose[ARMATURE] = Transform3::from_xyz(3.0, 0.0, 1.0)
        .with_rotation(up.inverse())
        .with_scale(Vec3::splat(0.01));
    pose
}

fn quantisation() -> Transform3 {
    Transform3::from_xyz(-0.8, -0.1, -0.2).with_scale(Vec3::splat(1e-4))
}

#[test]
fn the_reference_is_the_bind_pose_in_whichever_space_the_mesh_is() {
    let mut moved = upright();
    moved[ARMATURE].translation.x = 5.0;
    for mut bound in [upright(), moved, under_an_armature()] {
        for mesh in [Transform3::IDENTITY, quantisation()] {
            bound[MESH] = mesh;
            for space in [mesh.to_affine(), world(&bound, MESH)] {
                assert_near(reference(&striding(bound), &[skin(BODY, &bound, space)]), bound);
            }
        }
    }
}

#[test]
fn a_rest_far_from_the_origin_does_not_tip_the_reference() {
    let bound = under_an_armature();
    let mut rest = striding(bound);
    rest[HIPS].translation.y -= 2000.0;
    assert_near(reference(&rest, &[skin(BODY, &bound, Affine3::IDENTITY)]), bound);
}

#[test]
fn a_scale_that_no_node_tells_of_leaves_the_top_joint_upright_at_its_rest_position() {
    let (mut bound, rest) = (upright(), striding(upright()));
    let found = reference(&rest, &[skin(BODY, &bound, quantisation().to_affine())]);
    bound[HIPS].translation = rest[HIPS].translation;
    assert_near(found, bound);
}

#[test]
fn a_skin_that_rests_as_it_was_bound_keeps_the_bits_of_its_rest() {
    let anywhere = Transform3::from_xyz(1.0, 2.0, 3.0).with_rotation(turn(1.0, 2.0, 0.5));
    for rest in [upright(), under_an_armature()] {
        for space in [Transform3::IDENTITY, anywhere, quantisation()] {
            assert_eq!(reference(&rest, &[skin(BODY, &rest, space.to_affine())]), rest);
        }
    }
    let mut rest = upright();
    rest[SHIN].rotate_local(turn(0.002, 0.0, 0.0));
    let mut found = reference(&rest, &[skin(BODY, &upright(), Affine3::IDENTITY)]);
    assert_near(found, upright());
    found[SHIN].rotation = rest[SHIN].rotation;
    assert_eq!(found, rest);
}

#[test]
fn a_skin_with_no_matrices_has_no_bind_pose() {
    let mut document = document(&upright(), &[skin(BODY, &upright(), Affine3::IDENTITY)]);
    document["skins"] = json!([{"joints": BODY}]);
    let model: Model = load(&document).unwrap();
    assert_eq!(model.skeleton().reference(), model.skeleton().rest());
}

#[test]
fn a_joint_with_no_usable_matrix_rests_and_its_child_is_still_where_it_was_bound() {
    let (bound, rest) = (upright(), striding(upright()));
    let shear = Affine3::from_cols(Vec3::X, Vec3::new(0.5, 1.0, 0.0), Vec3::Z, Vec3::ZERO);
    let scales =
        [Vec3::ZERO, Vec3::new(1.0, 0.0, 1.0), Vec3::new(-1.0, 1.0, 1.0), Vec3::splat(1e-42)];
    for spoiler in
        scales.map(Affine3::from_scale).into_iter().chain([shear]).map(Some).chain([None])
    {
        let mut skin = skin(BODY, &bound, Affine3::IDENTITY);
        let (_, inverse) = skin.pop().unwrap();
        skin.extend(spoiler.map(|spoiler| (SHIN, spoiler * inverse)));
        let found = reference(&rest, &[skin]);
        assert_eq!(found[SHIN], rest[SHIN]);
        assert!(world(&found, FOOT).abs_diff_eq(world(&bound, FOOT), 1e-5), "{spoiler:?}");
    }
}

#[test]
fn a_sheared_top_joint_does_not_spoil_those_below() {
    let (bound, rest) = (upright(), striding(upright()));
    let mut skin = skin(BODY, &bound, Affine3::IDENTITY);
    skin[1].1 = Affine3::from_cols(Vec3::X, Vec3::ONE, Vec3::Z, Vec3::ZERO) * skin[1].1;
    let found = reference(&rest, &[skin]);
    assert_eq!(found[HIPS], rest[HIPS]);
    assert!(world(&found, FOOT).abs_diff_eq(world(&bound, FOOT), 1e-5));
}

#[test]
fn a_mirrored_joint_keeps_the_signs_of_its_scale() {
    let mut bound = upright();
    bound[HIPS].scale = Vec3::new(1.0, 1.0, -1.0);
    bound[THIGH].scale = Vec3::splat(-2.0);
    bound[FOOT].scale = Vec3::new(-1.0, 3.0, -0.5);
    assert_near(reference(&striding(bound), &[skin(BODY, &bound, Affine3::IDENTITY)]), bound);
}

#[test]
fn several_skins_make_one_pose() {
    let (bound, rest, model) = (upright(), striding(upright()), Affine3::IDENTITY);
    let trunk = skin(&[HIPS, SPINE, THIGH], &bound, model);
    let elsewhere = quantisation().with_rotation(turn(1.0, 2.0, 0.5)).to_affine();
    let overlapping = [skin(&[THIGH, SHIN, FOOT], &bound, elsewhere), trunk.clone()];
    let apart = [trunk, skin(&[SHIN], &bound, model), skin(&[FOOT], &bound, model)];
    let disagreeing = [skin(&[HIPS, THIGH], &rest, model), skin(BODY, &bound, model)];
    for skins in [&overlapping[..], &apart, &disagreeing] {
        assert_near(reference(&rest, skins), bound);
    }
}

#[test]
fn a_prop_with_a_skin_of_its_own_stays_on_its_joint() {
    let (mut bound, rest) = (upright(), striding(upright()));
    let body = skin(&[HIPS, SPINE, THIGH, SHIN], &bound, Affine3::IDENTITY);
    bound[FOOT] = rest[FOOT];
    assert_near(reference(&rest, &[body, vec![(FOOT, Affine3::IDENTITY)]]), bound);
}
