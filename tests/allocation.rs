//! What must not allocate does not, and a growing scene stays within its bytes.

#![cfg(feature = "alloc")]

#[path = "support/counting.rs"]
mod counting;

use std::hint::black_box;

use counting::allocations;
use kinetree::motion::{Interpolation, Track};
use kinetree::rig::{Channel3, OwnedClip3};
use kinetree::{Angle, Keep, Quat, Scene3, SceneError, Transform3, Vec3};

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 1);
}

#[test]
fn an_owned_clip_keeps_one_copy_of_shared_keys_and_plays_without_allocating() {
    let times: Vec<f32> = (0..1_000).map(|key| key as f32).collect();
    let track = Track::new(Interpolation::Linear, &times, &[Vec3::X; 1_000]).unwrap();
    let channels: Vec<_> = (0..100).map(|joint| Channel3::translation(joint, track)).collect();
    let (before, mut pose) = (counting::live_bytes(), [Transform3::IDENTITY; 100]);
    let clip = OwnedClip3::new(&channels);
    assert!(counting::live_bytes() - before <= 1_000 * 16 + 100 * 96);
    let frame = || {
        clip.sample(0.5, &mut pose).unwrap();
        black_box(clip.info().travel(0.0, 0.5).unwrap());
    };
    assert_eq!(allocations(frame), 0);
}

#[test]
fn a_growable_scene_allocates_nothing_within_its_capacity() {
    const NODES: usize = 500;
    let (mut scene, mut backup) = (Scene3::with_capacity(NODES), Scene3::with_capacity(NODES));
    let (mut ids, mut columns) = (Vec::with_capacity(NODES), vec![[0.0; 16]; NODES]);
    let local = Transform3::from_xyz(1.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_z(Angle::from_degrees(10.0)));
    let mut round = || -> Result<(), SceneError> {
        for i in 0..NODES {
            ids.push(scene.insert(ids.get(i / 3).copied(), local)?);
        }
        scene.solve().write_cols_arrays(&mut columns)?;
        scene.set_locals(&ids[100..400], &[local; 300])?;
        scene.set_scale(ids[1], Vec3::new(2.0, 1.0, 1.0))?;
        scene.reparent(ids[499], Some(ids[400]), Keep::Local)?;
        scene.reparent(ids[5], None, Keep::World)?;
        scene.set_world(ids[20], local)?;
        scene.rotate_around(ids[30], Vec3::Y, local.rotation)?;
        black_box((
            scene.world(ids[499])?,
            scene.relative(ids[498], ids[7])?,
            scene.iter().count(),
            scene.solve(),
        ));
        backup.clone_from(&scene);
        for _ in 0..scene.remove(ids[2])? {
            scene.insert(None, local)?;
        }
        assert_eq!(scene.solve().iter().count(), NODES);
        scene.clear();
        ids.clear();
        Ok(())
    };
    assert_eq!(allocations(|| (0..3).try_for_each(|_| round()).unwrap()), 0);
}

#[test]
fn a_growing_scene_never_takes_more_than_160_bytes_a_node() {
    let (before, mut scene) = (counting::live_bytes(), Scene3::new());
    for nodes in 1..50_000 {
        scene.insert(None, Transform3::IDENTITY).unwrap();
        assert!(counting::live_bytes() - before <= 160 * nodes);
    }
}

#[test]
fn a_refused_growth_holds_nothing_more() {
    let mut scene = Scene3::with_capacity(100);
    let node = scene.insert(None, Transform3::from_xyz(1.0, 2.0, 3.0)).unwrap();
    let (cycle, locals) = (vec![0; 10_000], vec![Transform3::IDENTITY; 10_000]);
    let (original, before) = (scene.clone(), counting::live_bytes());
    // Each cap runs out at another column.
    for cap in (0..1_250_000).step_by(10_000) {
        assert_eq!(counting::capped(cap, || scene.reserve(10_000)), Err(SceneError::Full));
        assert_eq!((counting::live_bytes(), scene.capacity()), (before, 100));
    }
    assert_eq!(scene.rebuild(&cycle, &locals), Err(SceneError::Cycle));
    assert_eq!((counting::live_bytes(), scene.capacity()), (before, 100));
    assert!(scene == original && scene.contains(node));
}
