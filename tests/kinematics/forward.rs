use kinetree::{Angle, DQuat, DScene3, DTransform3, DVec3};

use crate::arms::{self, Random};
use crate::support::matrix::Matrix;

#[test]
fn the_tool_the_links_and_the_scene_match_the_model() {
    let mut random = Random(1);
    for arm in arms::all() {
        let (chain, mut scene) = (arm.chain(), DScene3::new());
        let mut nodes = Vec::new();
        arm.links.iter().for_each(|_| {
            nodes.push(scene.insert(nodes.last().copied(), DTransform3::IDENTITY).unwrap())
        });
        for _ in 0..20 {
            // Beyond the limits too.
            let positions: Vec<f64> =
                arm.random(&mut random).iter().map(|position| 3.0 * position).collect();
            let want = arm.model(&positions);
            chain.apply_to_scene(&mut scene, &nodes, &positions).unwrap();
            let links: Vec<_> = chain.links(&positions).unwrap().collect();
            assert_eq!(links.len(), nodes.len());
            for ((link, &node), want) in links.into_iter().zip(&nodes).zip(&want) {
                assert!(
                    want.distance(link) < 2e-14
                        && want.distance(scene.world(node).unwrap()) < 2e-14
                );
            }
            assert!(
                Matrix::from(chain.forward(&positions).unwrap()).distance(want[nodes.len()])
                    < 2e-14
            );
        }
    }
}

#[test]
fn the_jacobian_is_the_models_rate_of_change() {
    const STEP: f64 = 1e-5;
    let mut random = Random(2);
    for arm in arms::all() {
        let (chain, positions) = (arm.chain(), arm.random(&mut random));
        let columns: Vec<_> = chain.jacobian(&positions).unwrap().collect();
        assert_eq!(columns.len(), positions.len());
        for (joint, column) in columns.into_iter().enumerate() {
            let [before, after] = [-STEP, STEP].map(|step| {
                let mut moved = positions.clone();
                moved[joint] += step;
                arm.model(&moved)[positions.len()]
            });
            let turn = (after * before.inverse().unwrap()).0;
            let [x, y, z] = [0, 1, 2].map(|i| after.column(3)[i] - before.column(3)[i]);
            let spin = |i: usize, j: usize| (turn[j][i] - turn[i][j]) / 2.0;
            let change = [x, y, z, spin(1, 2), spin(2, 0), spin(0, 1)];
            assert!(
                (0..6).all(|i| (change[i] / (2.0 * STEP) - column[i]).abs() < 1e-8),
                "{}",
                arm.name
            );
        }
    }
}

#[test]
fn fixed_links_between_the_nodes_do_not_move_them() {
    let (arm, mut scene) = (arms::ur5(3.0), DScene3::new());
    let bracket = DTransform3::from_xyz(0.1, 0.0, 0.0);
    let tilted = bracket.with_rotation(DQuat::from_rotation_x(Angle::from_degrees(40.0)));
    let stretched = tilted.with_scale(DVec3::new(2.0, -1.0, 0.5));
    let base = scene.insert(None, tilted).unwrap();
    let mut last = base;
    let fixed: [&[DTransform3]; 6] = [&[], &[bracket], &[], &[tilted, bracket], &[stretched], &[]];
    let nodes = fixed.map(|links| {
        for &local in links.iter().chain(&[DTransform3::IDENTITY]) {
            last = scene.insert(Some(last), local).unwrap();
        }
        last
    });
    let mut random = Random(4);
    for _ in 0..5 {
        let positions = arm.random(&mut random);
        arm.chain().apply_to_scene(&mut scene, &nodes, &positions).unwrap();
        for (node, want) in nodes.into_iter().zip(arm.model(&positions)) {
            assert!(want.distance(scene.relative(node, base).unwrap()) < 2e-14);
        }
    }
}
