//! Large scenes, and the bytes that a node takes.

use std::sync::Mutex;

use kinetree::{FixedScene3, Scene3, SceneError, Transform3};

#[test]
fn a_million_nodes_work_as_a_chain_and_as_a_fan() -> Result<(), SceneError> {
    const NODES: usize = 1_000_000;
    for (is_chain, last_x) in [(true, NODES as f32), (false, 2.0)] {
        let mut scene = Scene3::new();
        let mut ids = vec![scene.insert(None, Transform3::IDENTITY)?];
        for i in 1..NODES {
            ids.push(
                scene.insert(Some(ids[if is_chain { i - 1 } else { 0 }]), Transform3::IDENTITY)?,
            );
        }
        scene.solve();
        for &id in ids.iter().rev() {
            scene.set_local(id, Transform3::from_xyz(1.0, 0.0, 0.0))?;
        }
        assert_eq!(scene.solve().world(ids[NODES - 1])?.translation().x, last_x);
        assert_eq!(scene.remove(ids[0])?, NODES);
    }
    Ok(())
}

#[test]
fn a_fixed_node_takes_at_most_160_bytes_and_a_scene_can_be_static() {
    static EMPTY: FixedScene3<100> = FixedScene3::new();
    assert!(EMPTY.is_empty());
    assert!(size_of_val(&EMPTY) <= 160 * 100);
}

#[test]
fn a_fixed_scene_rolls_back_on_a_stack_smaller_than_itself() {
    static SCENES: Mutex<[FixedScene3<4000>; 2]> = Mutex::new([const { FixedScene3::new() }; 2]);
    let work = || -> Result<(), SceneError> {
        let [scene, saved] = &mut *SCENES.lock().unwrap();
        let id = scene.insert(None, Transform3::from_xyz(1.0, 0.0, 0.0))?;
        saved.clone_from(scene);
        scene.remove(id)?;
        scene.solve();
        scene.clone_from(saved);
        assert_eq!(scene.solve().world(id)?.translation().x, 1.0);
        Ok(())
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap().unwrap();
}

#[test]
fn a_fixed_scene_is_filled_on_a_stack_smaller_than_itself() {
    static SCENE: Mutex<FixedScene3<4096>> = Mutex::new(FixedScene3::new());
    let work = || -> Result<(), SceneError> {
        let scene = &mut *SCENE.lock().unwrap();
        let old = scene.insert(None, Transform3::IDENTITY)?;
        // Each node is the child of the next.
        let parents: Vec<u32> = (1..4096).chain([u32::MAX]).collect();
        let locals = vec![Transform3::from_xyz(1.0, 0.0, 0.0); 4096];
        assert_eq!(scene.rebuild(&[1, 2, 1], &locals[..3]), Err(SceneError::Cycle));
        assert!(scene.contains(old));
        scene.rebuild(&parents, &locals)?;
        assert!(!scene.contains(old));
        assert_eq!(scene.solve().worlds()[0].translation().x, 4096.0);
        Ok(())
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap().unwrap();
}
