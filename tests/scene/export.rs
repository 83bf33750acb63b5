//! `write_relative`, against `relative` and closed forms.

use kinetree::{Affine2, Affine3, DDim2, DDim3, DVec3, Inherit, Keep, NodeId, SceneError, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::spaces::{Graph, TestSpace};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

trait Exports: TestSpace {
    /// The outcome, and the buffer, which starts as zero scales.
    fn export(
        scene: &Graph<Self>,
        origin: NodeId,
        length: usize,
    ) -> (Result<(), SceneError>, Vec<Matrix>);
}

macro_rules! exports {
    ($($module:ident: $space:ident $affine:ident),+) => {$(
        impl Exports for $space {
            fn export(scene: &Graph<Self>, origin: NodeId, length: usize) -> (Result<(), SceneError>, Vec<Matrix>) {
                let mut worlds = vec![$affine::from_scale(Default::default()); length];
                (scene.write_relative(origin, &mut worlds), worlds.into_iter().map(Matrix::from).collect())
            }
        }

        #[test]
        fn $module() -> Result<(), SceneError> {
            any_forest_matches_relative::<$space>();
            a_deep_chain_is_exact_from_anywhere::<$space>()?;
            an_error_writes_nothing::<$space>()
        }
    )+};
}

exports!(in_2d: DDim2 Affine2, in_3d: DDim3 Affine3);

fn any_forest_matches_relative<D: Exports>() {
    let nodes = vec((D::any_transform(), 0..1000usize, 0..12usize), 1..24);
    let places =
        prop::sample::select(vec![(1.0, 1.0), (1e25, 1.0), (1e170, 1e150), (1e-130, 1e-150)]);
    proptest!(seeded(100), |(nodes in nodes, (distance, size) in places)| {
        let mut scene = Graph::<D>::new();
        let top = D::transform(D::vector(DVec3::splat(distance)), D::about_z(20.0), D::vector(DVec3::splat(size)));
        let top = scene.insert(None, top)?;
        for (i, &(local, pick, kind)) in nodes.iter().enumerate() {
            // Other roots, and nodes that drop the scale, would be beyond f32 from a far or scaled top.
            let parent = scene.id_at(pick % (i + 2)).or((distance != 1.0).then_some(top));
            let id = scene.insert(parent, local)?;
            match (kind, scene.id_at(pick / 24 % (i + 1)).filter(|&other| other != top && other != id)) {
                (0 | 1, _) if size == 1.0 => scene.set_inherit(id, [Inherit::Translation, Inherit::Unscaled][kind])?,
                (2, Some(other)) => drop(scene.remove(other)?),
                (3, Some(other)) => drop(scene.reparent(other, Some(id), Keep::Local)),
                (4, _) => scene.set_local(id, D::affine(local) * D::affine(nodes[0].0))?,
                (5, _) => drop(scene.solve()),
                _ => {}
            }
        }
        let mut solved = scene.clone();
        let length = solved.solve().worlds().len() + nodes.len() % 2;
        for origin in scene.iter().step_by(3) {
            let (outcome, worlds) = D::export(&scene, origin, length);
            prop_assert_eq!(D::export(&solved, origin, length), (Ok(()), worlds.clone()));
            outcome?;
            for (index, world) in worlds.into_iter().enumerate() {
                match scene.id_at(index).filter(|&id| id != origin) {
                    // Half a step of f32.
                    Some(id) => assert_near(world, D::model(scene.relative(id, origin)?), 6e-8),
                    None => prop_assert_eq!(world, Matrix::identity()),
                }
            }
        }
    });
}

/// Quadratic time would not finish.
fn a_deep_chain_is_exact_from_anywhere<D: Exports>() -> Result<(), SceneError> {
    const NODES: usize = 100_000;
    let mut scene = Graph::<D>::new();
    let root = scene.insert(None, D::at(1e30, -1e30))?;
    (1..NODES).try_fold(root, |parent, _| scene.insert(Some(parent), D::at(1.0, 0.0)))?;
    scene.solve();
    for origin in [0, NODES / 2, NODES - 1] {
        let (outcome, worlds) = D::export(&scene, scene.id_at(origin).unwrap(), NODES);
        outcome?;
        let want = (0..NODES).map(|i| Matrix::translation([i as f64 - origin as f64, 0.0, 0.0]));
        assert!(want.eq(worlds));
    }
    Ok(())
}

fn an_error_writes_nothing<D: Exports>() -> Result<(), SceneError> {
    let mut scene = Graph::<D>::new();
    let flat = scene.insert(None, D::planar([1.0, 2.0], 20.0, [0.0, 1.0]))?;
    let below = scene.insert(Some(flat), D::turned(37.0))?;
    let sound = scene.insert(None, D::at(1.0, 0.0))?;
    let huge = scene.insert(None, D::scaled(1e200, 1e200))?;
    let overflowed = scene.insert(Some(huge), D::scaled(1e200, 1e200))?;
    let gone = scene.insert(None, D::at(2.0, 0.0))?;
    scene.remove(gone)?;
    for (origin, length, error) in [
        (gone, 6, SceneError::StaleId(gone)),
        (sound, 5, SceneError::LengthMismatch { expected: 6, found: 5 }),
        (overflowed, 6, SceneError::NonFinite),
        (sound, 6, SceneError::NonFinite),
        (flat, 6, SceneError::SingularParent),
        (below, 6, SceneError::SingularParent),
    ] {
        let (outcome, worlds) = D::export(&scene, origin, length);
        assert_eq!(outcome, Err(error));
        assert!(worlds.iter().all(|world| world.0[..2] == [[0.0; 4]; 2]));
    }
    scene.remove(huge)?;
    scene.set_inherit(below, Inherit::Unscaled)?;
    D::export(&scene, below, 6).0?;
    D::export(&scene, sound, 6).0
}

#[test]
fn no_origin_is_the_world() -> Result<(), SceneError> {
    let mut scene = Graph::<DDim3>::new();
    let root = scene.insert(None, DDim3::planar([3.0, 4.0], 90.0, [2.0, 2.0]))?;
    let child = scene.insert(Some(root), DDim3::at(1.0, 0.0))?;
    let mut worlds = [Affine3::IDENTITY; 2];
    scene.write_relative(None, &mut worlds)?;
    let world = worlds[child.index()];
    assert!(world.translation().abs_diff_eq(Vec3::new(3.0, 6.0, 0.0), 1e-6));
    assert!(world.x_axis().abs_diff_eq(Vec3::new(0.0, 2.0, 0.0), 1e-6));
    Ok(())
}
