//! A skeleton's nodes in a scene.

use kinetree::rig::BorrowedSkeleton2;
use kinetree::solver::NO_PARENT;
use kinetree::{FixedScene2, SceneError, Transform2};

const PARENTS: [u32; 4] = [NO_PARENT, 0, NO_PARENT, 1];

fn rest() -> [Transform2; 4] {
    [1.0, 2.0, 4.0, 8.0].map(|x| Transform2::from_xy(x, 0.0))
}

#[test]
fn each_joint_gets_a_node_at_rest_whatever_slots_are_free() {
    let (rest, mut scene) = (rest(), FixedScene2::<5>::new());
    let skeleton = BorrowedSkeleton2::new(&PARENTS, &rest).unwrap();
    let old = [(); 3].map(|()| scene.insert(None, Transform2::from_xy(16.0, 0.0)).unwrap());
    [old[0], old[2]].into_iter().for_each(|id| _ = scene.remove(id).unwrap());
    #[cfg(feature = "alloc")]
    let listed = skeleton.insert_into(&mut scene.clone(), Some(old[1])).unwrap();
    let nodes = skeleton.insert_into_array(&mut scene, Some(old[1])).unwrap();
    assert_eq!(nodes.map(|id| scene.world(id).unwrap().translation().x), [17.0, 19.0, 20.0, 27.0]);
    #[cfg(feature = "alloc")]
    assert!(listed.iter().map(|id| id.index()).eq(nodes.map(|id| id.index())));
}

#[test]
fn a_refusal_inserts_nothing() {
    let (rest, mut scene) = (rest(), FixedScene2::<4>::new());
    let skeleton = BorrowedSkeleton2::new(&PARENTS, &rest).unwrap();
    let [body, gone] = [(); 2].map(|()| scene.insert(None, Transform2::IDENTITY).unwrap());
    scene.remove(gone).unwrap();
    let before = scene.checksum();
    assert_eq!(skeleton.insert_into_array::<4>(&mut scene, Some(body)), Err(SceneError::Full));
    let stale = skeleton.insert_into_array::<4>(&mut scene, Some(gone));
    assert_eq!(stale, Err(SceneError::StaleId(gone)));
    let short = skeleton.insert_into_array::<3>(&mut scene, None);
    assert_eq!(short, Err(SceneError::LengthMismatch { expected: 4, found: 3 }));
    assert_eq!((scene.len(), scene.checksum()), (1, before));
}
