use kinetree::solver::NO_PARENT;
use kinetree::{Affine3, Vec3};
use kinetree_gltf::{Error, ErrorKind, Model};
use serde_json::{Value, json};

use crate::support::{assert_refused, load, plain, worlds};

fn with_nodes(nodes: Value) -> Result<Model, Error> {
    let mut document = plain();
    document["nodes"] = nodes;
    load(&document)
}

fn matrix([x, y, z]: [[f32; 3]; 3]) -> Value {
    json!([x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, 1, 2, 3, 1])
}

#[test]
fn joints_are_depth_first_and_clips_and_skins_follow_them() {
    let mut document = plain();
    document["nodes"] = json!([
        {"name": "hand"}, {"name": "leg"}, {"name": "hips", "children": [3, 4]},
        {"children": [0], "translation": [0, 1, 0]}, {"children": [1]},
    ]);
    document["skins"] = json!([{"joints": [1, 0]}]);
    let model = load(&document).unwrap();
    let (skeleton, skin) = (model.skeleton(), &model.skins()[0]);
    assert_eq!(skeleton.parents(), [NO_PARENT, 0, 1, 0, 3]);
    assert_eq!(model.node_joints(), [2, 4, 0, 1, 3]);
    assert!(skin.joints().map(|joint| skeleton.name(joint).unwrap()).eq(["leg", "hand"]));
    assert_eq!(skin.inverse_binds(), [Affine3::IDENTITY; 2]);
    assert_eq!(worlds(&model, Some(0.5))[0].translation(), Vec3::new(2.0, 1.0, 0.0));
}

#[test]
fn any_matrix_survives_at_any_size() {
    let mut seed = 1_u32;
    let mut random = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 24) as f32 / 128.0 - 1.0
    };
    for case in 0..600 {
        let size = [1e-20, 1.0, 1e20][case % 3];
        let mut axes = [[(); 3]; 3].map(|axis| axis.map(|()| size * random()));
        match case % 5 {
            0 => axes[2] = axes[0],
            1 => axes[1] = [0.0; 3],
            2 => axes = [axes[0]; 3],
            _ => {}
        }
        let model = with_nodes(json!([{"matrix": matrix(axes)}])).unwrap();
        let got = worlds(&model, None)[0].to_cols_array();
        assert_eq!(got[9..], [1.0, 2.0, 3.0]);
        let mut pairs = got.iter().zip(axes.as_flattened());
        assert!(pairs.all(|(a, b)| (a - b).abs() <= 2e-6 * size), "{got:?} for {axes:?}");
    }
}

#[test]
fn only_shear_takes_a_second_joint_and_cannot_be_animated() {
    let mirror = matrix([[0.0, 2.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    let model = with_nodes(json!([{"matrix": mirror}])).unwrap();
    assert_eq!(model.node_joints(), [0]);
    assert_eq!(worlds(&model, Some(0.5))[0].translation(), Vec3::X * 2.0);

    let shear = matrix([[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    let model = with_nodes(json!([{"name": "slant", "matrix": shear}])).unwrap();
    assert_eq!((model.node_joints(), model.skeleton().find("slant")), (&[1][..], Some(1)));
    assert_refused(model.clip(0), ErrorKind::Unplayable, "node 0 is sheared");
}

#[test]
fn nodes_that_are_no_tree_are_refused() {
    assert_refused(with_nodes(json!([{"children": [0]}])), ErrorKind::Hierarchy, "cycle");
    let shared = json!([{"children": [2]}, {"children": [2]}, {}]);
    assert_refused(with_nodes(shared), ErrorKind::Hierarchy, "two parents");
    assert_refused(with_nodes(json!([{"children": [1]}])), ErrorKind::Invalid, "no node 1");
}
