//! Which nodes a solve computes, after few edits and after edits of every node.

use kinetree::{NodeId, Scene3, Transform3, Vec3};

const STEP: Transform3 = Transform3::from_xyz(1.0, 0.0, 0.0);

#[test]
fn a_deep_subtree_with_siblings_at_every_level_is_solved_depth_first() {
    for depth in 1..50 {
        let mut scene = Scene3::new();
        let mut spine = vec![scene.insert(None, STEP).unwrap()];
        for level in 0..depth {
            spine.push(scene.insert(Some(spine[level]), STEP).unwrap());
            scene.insert(Some(spine[level]), STEP).unwrap();
        }
        // Bystanders, so that two edits are few.
        for _ in 0..64 {
            scene.insert(None, STEP).unwrap();
        }
        let (top, inner) = (spine[0], spine[depth * 2 / 3 + 1]);
        let subtree = |scene: &Scene3, id| -> Vec<NodeId> {
            std::iter::once(id).chain(scene.descendants(id).unwrap()).collect()
        };
        let (all, later) = (subtree(&scene, top), subtree(&scene, inner));
        scene.solve();

        scene.set_translation(top, Vec3::Y).unwrap();
        assert_eq!(scene.solve().changed().collect::<Vec<_>>(), all);

        scene.set_translation(top, Vec3::Z).unwrap();
        scene.set_local(inner, STEP).unwrap();
        let solved = scene.solve();
        let expected = all.iter().filter(|id| !later.contains(id)).chain(&later);
        assert!(solved.changed().eq(expected.copied()));
        let tip = solved.world(spine[depth]).unwrap().translation();
        assert_eq!(tip, Vec3::new(depth as f32, 0.0, 1.0));
    }
}

#[test]
fn setting_every_local_covers_one_solve_and_the_nodes_that_come_before_it() {
    let mut scene = Scene3::new();
    let ids: Vec<NodeId> = (0..20).map(|_| scene.insert(None, STEP).unwrap()).collect();
    let snapshot = scene.clone();
    scene.remove(ids[19]).unwrap();
    scene.solve();

    scene.set_locals(&ids[..19], &[Transform3::IDENTITY; 19]).unwrap();
    scene.restore(&snapshot).unwrap();
    let child = scene.insert(Some(ids[19]), STEP).unwrap();
    let solved = scene.solve();
    assert_eq!(solved.changed().len(), 21);
    assert_eq!(solved.world(child).unwrap().translation(), Vec3::new(2.0, 0.0, 0.0));

    scene.set_locals(&ids[..19], &[STEP; 19]).unwrap();
    assert!(scene.solve().changed().eq(ids[..19].iter().copied()));
}

#[test]
fn a_long_copy_fills_runs_of_every_length() {
    let mut scene = Scene3::new();
    let all: Vec<NodeId> = (0..10_000).map(|_| scene.insert(None, STEP).unwrap()).collect();
    let is_set = |id: &NodeId| id.index().isqrt().pow(2) != id.index() && id.index() % 97 != 0;
    let placed = |id: &NodeId| Transform3::from_xyz(0.0, id.index() as f32, 0.0);
    let ids: Vec<NodeId> = all.iter().copied().filter(is_set).collect();
    scene.set_locals(&ids, &ids.iter().map(placed).collect::<Vec<_>>()).unwrap();
    for id in &all {
        assert_eq!(scene.transform(*id).unwrap(), if is_set(id) { placed(id) } else { STEP });
    }
}
