//! Reading and setting a world's translation or rotation alone.

use kinetree::{DVec3, Inherit, Keep, Local, Quat, Scene3, SceneError, Transform3, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::spaces::{Graph, TestSpace, in_every_space};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

fn turn<D: TestSpace>(rotation: D::Rotation) -> Matrix {
    let (origin, _, unit) = D::parts(Default::default());
    D::model(D::transform(origin, rotation, unit))
}

#[test]
fn a_mirror_in_z_is_no_turn() -> Result<(), SceneError> {
    let mut scene = Scene3::new();
    let mirror = Transform3 { scale: Vec3::new(1.0, 1.0, -1.0), ..Transform3::IDENTITY };
    let parent = scene.insert(None, mirror)?;
    let child = scene.insert(Some(parent), Transform3::IDENTITY)?;
    assert_eq!(scene.world_rotation(child)?, Quat::IDENTITY);
    scene.solve();
    scene.set_world_rotation(child, Quat::IDENTITY)?;
    assert_eq!(scene.solve().changed().len(), 0);
    scene.reparent(child, None, Keep::World)?;
    assert_eq!(scene.transform(child)?, mirror);
    Ok(())
}

in_every_space! {
    fn a_mirror_reverses_a_turn_and_a_zero_scale_keeps_it<D>() {
        for scale in [[1.0, 1.0], [-2.0, 1.0], [-1.0, -3.0], [0.0, 1.0], [0.0, 0.0]] {
            let mut scene = Graph::<D>::new();
            let parent = scene.insert(None, D::planar([0.0; 2], 10.0, [1.0, -1.0]))?;
            let child = scene.insert(Some(parent), D::planar([0.0; 2], 40.0, scale))?;
            assert_near(turn::<D>(scene.world_rotation(child)?), D::model(D::turned(-30.0)), D::tolerance(1e-6));
            scene.set_world_rotation(child, D::about_z(70.0))?;
            assert_near(D::model(scene.local(child)?), D::model(D::planar([0.0; 2], -60.0, scale)), D::tolerance(1e-6));
        }
    }

    fn a_node_keeps_its_rotation_when_it_leaves_or_joins_a_mirror<D>() {
        proptest!(seeded(64), |(turns in [(); 3].map(|()| D::any_transform()), signs in [0..8u8, 0..8u8, 0..8u8], is_affine: bool)| {
            let [from, to, own] = [0, 1, 2].map(|i| {
                let scale = DVec3::from([1, 2, 4].map(|axis| if signs[i] & axis == 0 { 2.0 } else { -2.0 }));
                D::transform(D::parts(turns[i]).0, D::parts(turns[i]).1, D::vector(scale))
            });
            let mut scene = Graph::<D>::new();
            let (from, to) = (scene.insert(None, from)?, scene.insert(None, to)?);
            let node = scene.insert(Some(from), if is_affine { Local::Affine(D::affine(own)) } else { own.into() })?;
            let child = scene.insert(Some(node), D::turned(30.0))?;
            let before = [node, child].map(|id| turn::<D>(scene.world_rotation(id).unwrap()));
            for parent in [None, Some(to), Some(from)] {
                scene.reparent(node, parent, Keep::World)?;
                for (id, before) in [node, child].into_iter().zip(before) {
                    assert_near(turn::<D>(scene.world_rotation(id)?), before, D::tolerance(2e-6));
                }
            }
        });
    }

    fn a_world_that_is_set_with_a_mirror_reads_back_its_rotation<D>() {
        for scale in [[1.0, -1.0], [-2.0, -2.0]] {
            let mut scene = Graph::<D>::new();
            let parent = scene.insert(None, D::planar([1.0, 2.0], 25.0, [-3.0, 3.0]))?;
            let node = scene.insert(Some(parent), D::at(1.0, 0.0))?;
            let world = D::planar([4.0, 5.0], 40.0, scale);
            scene.set_world(node, world)?;
            assert_near(D::model(scene.world(node)?), D::model(world), D::tolerance(1e-6));
            assert_near(turn::<D>(scene.world_rotation(node)?), D::model(D::turned(40.0)), D::tolerance(1e-6));
        }
    }

    fn each_setter_changes_one_part_and_reads_back<D>() {
        proptest!(seeded(64), |(locals in vec(D::any_transform(), 1..6), goal in D::any_transform())| {
            let mut scene = Graph::<D>::new();
            let node = locals.iter().fold(None, |parent, &local| scene.insert(parent, local).ok()).unwrap();
            let ((place, attitude, _), (_, rotation, scale)) = (D::parts(goal), D::parts(locals[locals.len() - 1]));

            scene.set_world_translation(node, place)?;
            let moved = D::parts(scene.transform(node)?);
            assert_eq!((moved.1, moved.2), (rotation, scale));
            let origin = D::model(Local::Affine(scene.world(node)?)).column(3);
            assert_near(Matrix::translation(origin), Matrix::translation(D::point(place)), D::tolerance(1e-5));

            scene.set_world_rotation(node, attitude)?;
            let turned = scene.transform(node)?;
            assert_eq!((D::parts(turned).0, D::parts(turned).2), (moved.0, scale));
            assert_near(turn::<D>(scene.world_rotation(node)?), turn::<D>(attitude), D::tolerance(1e-6));

            let child = scene.insert(Some(node), D::Transform::default())?;
            scene.set_inherit(child, Inherit::Unscaled)?;
            assert_near(turn::<D>(scene.world_rotation(child)?), turn::<D>(attitude), D::tolerance(1e-6));
        });
    }

    fn a_thin_node_has_the_rotation_that_its_unscaled_child_takes<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::planar([0.0; 2], 25.0, [2.0, 0.7]))?;
        let node = scene.insert(Some(parent), D::planar([0.0; 2], 50.0, [1.0, D::by_width(1e-2, 1e-5)]))?;
        let child = scene.insert(Some(node), D::Transform::default())?;
        scene.set_inherit(child, Inherit::Unscaled)?;
        assert_near(turn::<D>(scene.world_rotation(node)?), D::model(scene.world(child)?), D::tolerance(1e-6));
        scene.set_world_rotation(node, D::about_z(10.0))?;
        assert_near(D::model(scene.world(child)?), D::model(D::turned(10.0)), D::tolerance(1e-5));
    }

    fn feeding_them_back_does_not_drift<D>() {
        let mut scene = Graph::<D>::new();
        let top = scene.insert(None, D::planar([1.0, 2.0], 25.0, [2.0, -0.7]))?;
        let parent = scene.insert(Some(top), D::planar([3.0, 1.0], 50.0, [1.5, 0.5]))?;
        let local = D::planar([0.3, 0.7], 110.0, [0.9, 1.3]);
        let node = scene.insert(Some(parent), local)?;
        for frame in 0..crate::drift::frames::<D>() {
            scene.set_rotation(top, D::about_z(frame as f64 * 0.37))?;
            let [x, y, z] = D::model(Local::Affine(scene.world(node)?)).column(3);
            scene.set_world_translation(node, D::vector(DVec3::new(x, y, z)))?;
            scene.set_world_rotation(node, scene.world_rotation(node)?)?;
        }
        assert_eq!(scene.transform(node)?, local);
    }
}
