//! Scenes too large for the model, which lose and gain nodes between solves.

use kinetree::{Change, ChangeReader, Keep, NodeId, Scene3, SceneError, Transform3};
use proptest::prelude::RngCore;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::spaces::{Graph, in_every_space};

in_every_space! {
    fn every_frame_solves_to_the_sum_of_the_ancestors<D>() {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        for nodes in [300, 4500] {
            let (mut scene, mut snapshot) = (Graph::<D>::new(), Graph::<D>::new());
            for frame in 0..24 {
                let mut last = None;
                while scene.len() < nodes - frame % 3 * 10 {
                    last = Some(scene.insert(last.filter(|_| below(8) != 0), D::at(1.0, 0.0))?);
                }
                for _ in 0..nodes / [300, 40][frame % 2] {
                    let [id, other] = [(); 2].map(|()| scene.id_at(below(nodes)));
                    match id {
                        Some(id) if frame % 4 == 3 => drop(scene.reparent(id, other, Keep::Local)),
                        Some(id) => drop(scene.remove(id)?),
                        None => drop(scene.insert(other, D::affine(D::at(2.0, 0.0)))?),
                    }
                }
                match frame {
                    5 => snapshot.clone_from(&scene),
                    14 => scene.compact(|_, _| ()),
                    17 => scene.restore(&snapshot)?,
                    _ => {}
                }
                let indices = (0..scene.capacity()).step_by([1, 1, 1, 3, 30][frame % 5]);
                let ids: Vec<NodeId> = indices.filter_map(|index| scene.id_at(index)).collect();
                let locals: Vec<_> = ids.iter().map(|_| D::at(below(100) as f64, 0.0)).collect();
                scene.set_locals(&ids, &locals)?;
                assert!(ids.iter().zip(locals).all(|(&id, local)| scene.transform(id) == Ok(local)));

                let (scene, solved) = scene.solve_shared();
                // Whole numbers, so the sums are exact.
                let mut sums = vec![0.0; solved.worlds().len()];
                for id in scene.iter() {
                    let above = scene.parent(id)?.map_or(0.0, |parent| sums[parent.index()]);
                    sums[id.index()] = above + D::point(D::parts(scene.transform(id)?).0)[0];
                }
                let want = sums.iter().map(|&sum| D::affine(D::at(sum, 0.0)));
                assert!(want.eq(solved.worlds().iter().copied()), "frame {frame}");
            }
        }
    }
}

#[test]
fn a_stale_id_anywhere_in_a_long_list_is_refused() -> Result<(), SceneError> {
    let full = Scene3::from_parents(&[u32::MAX; 100], &[Transform3::IDENTITY; 100])?;
    let ids: Vec<_> = full.iter().collect();
    for &stale in &ids {
        let mut scene = full.clone();
        scene.remove(stale)?;
        scene.insert(None, Transform3::IDENTITY)?;
        let before = scene.checksum();
        let outcome = scene.set_locals(&ids, &[Transform3::from_xyz(1.0, 0.0, 0.0); 100]);
        assert_eq!((outcome, scene.checksum()), (Err(SceneError::StaleId(stale)), before));
    }
    Ok(())
}

#[test]
fn slots_that_were_given_back_are_reported_and_their_ids_stay_refused() -> Result<(), SceneError> {
    let mut scene = Scene3::from_parents(&[u32::MAX; 50], &[Transform3::IDENTITY; 50])?;
    let old: Vec<_> = scene.iter().collect();
    let mut reader = ChangeReader::new();
    while scene.poll_change(&mut reader).is_some() {}
    scene.clear();
    scene.compact(|_, _| ());
    assert_eq!(scene.capacity(), 0);
    assert_ne!(scene.checksum(), Scene3::new().checksum());
    assert!(
        std::iter::from_fn(|| scene.poll_change(&mut reader))
            .eq(old.iter().rev().map(|&id| Change::Removed(id)))
    );
    for _ in 0..50 {
        assert!(!old.contains(&scene.insert(None, Transform3::IDENTITY)?));
    }
    Ok(())
}
