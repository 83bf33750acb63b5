//! Reading a whole scene that has edits pending. A walk to the root for each node would take hours here.

use kinetree::solver::NO_PARENT;
use kinetree::{Affine3, DScene3, DTransform3, NodeId, Scene3, SceneError, Transform3, rig};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{generate, seeded};

const DEPTH: usize = 200_000;

/// A spine of `DEPTH` nodes, and then a leaf for each, so that a walk comes to the leaves on its way back up.
fn comb() -> Vec<u32> {
    (0..DEPTH as u32).map(|node| node.wrapping_sub(1)).chain(0..DEPTH as u32).collect()
}

fn depth_of(node: usize) -> f32 {
    (node % DEPTH + node / DEPTH + 1) as f32
}

#[test]
fn a_deep_scene_is_exported_from_either_end() -> Result<(), SceneError> {
    let scene =
        DScene3::from_parents(&comb(), &vec![DTransform3::from_xyz(1.0, 0.0, 0.0); 2 * DEPTH])?;
    let mut seen = vec![Affine3::IDENTITY; 2 * DEPTH];
    for origin in [0, DEPTH - 1] {
        scene.write_relative(scene.id_at(origin), &mut seen)?;
        let places = seen.iter().map(|world| world.translation().x);
        assert!(places.eq((0..2 * DEPTH).map(|node| depth_of(node) - depth_of(origin))));
    }
    Ok(())
}

#[test]
fn a_deep_skin_gets_its_palette_in_either_order() -> Result<(), rig::RigError> {
    let scene =
        Scene3::from_parents(&comb(), &vec![Transform3::from_xyz(1.0, 0.0, 0.0); 2 * DEPTH])?;
    let (mut joints, binds): (Vec<NodeId>, _) =
        (scene.iter().collect(), vec![Affine3::IDENTITY; 2 * DEPTH]);
    let mut palette = binds.clone();
    for _ in 0..2 {
        rig::palette_from_scene(&scene, &joints, &binds, &mut palette)?;
        let places = palette.iter().map(|world| world.translation().x);
        assert!(places.eq(joints.iter().map(|joint| depth_of(joint.index()))));
        joints.reverse();
    }
    Ok(())
}

#[test]
fn a_limb_just_after_a_root_keeps_its_parents_elsewhere() -> Result<(), rig::RigError> {
    // The slots from 3 on are read. One of them hangs from a slot before those, or after them.
    for elsewhere in [NO_PARENT, 0, 2, 3, 9] {
        let parents = [NO_PARENT, 0, 1, NO_PARENT, 3, 4, elsewhere, 6, 4, NO_PARENT];
        let step = |node: u32| Transform3::from_xyz((1 << node) as f32, 0.0, 0.0);
        let scene = Scene3::from_parents(&parents, &(0..10).map(step).collect::<Vec<_>>())?;
        let joints: Vec<_> = (4..9).filter_map(|index| scene.id_at(index)).collect();
        let mut palette = [Affine3::IDENTITY; 5];
        rig::palette_from_scene(&scene, &joints, &[Affine3::IDENTITY; 5], &mut palette)?;
        for (world, node) in palette.iter().zip(4u32..) {
            let above = |&node: &u32| Some(parents[node as usize]).filter(|&up| up != NO_PARENT);
            let sum: u32 = std::iter::successors(Some(node), above).map(|node| 1 << node).sum();
            assert_eq!(world.translation().x, sum as f32);
        }
    }
    Ok(())
}

#[test]
fn a_skin_of_any_size_is_read_without_a_solve() -> Result<(), rig::RigError> {
    for joints in (120..136).chain(248..262).chain(1016..1030) {
        let parents: Vec<u32> = (0..joints + 5u32).map(|node| node.wrapping_sub(1)).collect();
        let locals = vec![Transform3::from_xyz(1.0, 0.0, 0.0); parents.len()];
        let scene = Scene3::from_parents(&parents, &locals)?;
        let joints: Vec<_> = scene.iter().skip(5).collect();
        let binds = vec![Affine3::IDENTITY; joints.len()];
        let mut palette = binds.clone();
        rig::palette_from_scene(&scene, &joints, &binds, &mut palette)?;
        assert!(
            palette.iter().zip(6..).all(|(world, depth)| world.translation().x == depth as f32)
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn a_palette_has_the_same_bits_before_and_after_a_solve(
        nodes in vec((generate::transform3(), 0..4usize, 0..1000usize), 1..60),
    ) {
        let parent = |node: usize| node.checked_sub(1 + nodes[node].1).map_or(NO_PARENT, |parent| parent as u32);
        let parents: Vec<u32> = (0..nodes.len()).map(parent).collect();
        let mut scene = Scene3::from_parents(&parents, &nodes.iter().map(|node| node.0).collect::<Vec<_>>())?;
        let joints: Vec<_> = nodes.iter().filter_map(|node| scene.id_at(node.2 % nodes.len())).collect();
        let binds = vec![Affine3::IDENTITY; joints.len()];
        let (mut before, mut after) = (binds.clone(), binds.clone());
        rig::palette_from_scene(&scene, &joints, &binds, &mut before)?;
        scene.solve();
        rig::palette_from_scene(&scene, &joints, &binds, &mut after)?;
        prop_assert_eq!(before, after);
    }
}
