//! What particular edits and reads promise beyond the right matrix.

use kinetree::{
    Affine3, Angle, DVec3, FixedScene2, FixedScene3, Keep, Local, SceneError, Transform2,
    Transform3, Vec3,
};
use proptest::prelude::*;

use crate::spaces::{Graph, in_every_space};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

in_every_space! {
    fn moving_a_world_leaves_rotation_and_scale_alone<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::planar([3.0, 1.0], 20.0, [1.1, 1.5]))?;
        let local = D::planar([1.0, 2.0], 33.0, [0.7, -1.9]);
        let child = scene.insert(Some(parent), local)?;
        let moved = D::affine(D::at(4.0, 5.0)) * scene.world(child)?;
        scene.set_world(child, moved)?;
        let (_, rotation, scale) = D::parts(scene.local(child)?.to_transform().unwrap());
        assert_eq!((rotation, scale), (D::parts(local).1, D::parts(local).2));
        assert_near(D::model(scene.world(child)?), D::model(moved), D::tolerance(1e-6));
    }

    fn turning_a_world_in_place_leaves_the_translation_alone<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::planar([3e4, 1e4], 20.0, [1.1, 1.5]))?;
        let local = D::at(0.1, 0.2);
        let child = scene.insert(Some(parent), local)?;
        scene.set_world(child, scene.world(child)? * D::affine(D::turned(40.0)))?;
        assert_eq!(D::model(scene.local(child)?).column(3), D::model(local).column(3));
        assert_near(D::model(scene.local(child)?), D::model(local) * D::model(D::turned(40.0)), D::tolerance(1e-6));
    }

    fn a_new_parent_that_is_only_shifted_leaves_rotation_and_scale_alone<D>() {
        let mut scene = Graph::<D>::new();
        let shifted = scene.insert(None, D::at(3.0, 1.0))?;
        // Past a half turn a quaternion's w is negative, which a decomposition would not give back.
        for degrees in (0..360).step_by(7) {
            let local = D::planar([1.0, 2.0], degrees as f64, [0.0, -1.9]);
            let child = scene.insert(None, local)?;
            scene.reparent(child, Some(shifted), Keep::World)?;
            assert_eq!(scene.local(child)?, Local::Transform(D::planar([-2.0, 1.0], degrees as f64, [0.0, -1.9])));
        }
    }

    fn a_bulk_write_follows_its_ids_in_any_order<D>() {
        let mut scene = Graph::<D>::from_parents(&[u32::MAX; 4], &[D::at(0.0, 0.0); 4])?;
        let (ids, locals) = ([0, 2, 1, 3].map(|i| scene.id_at(i).unwrap()), [1.0, 2.0, 3.0, 4.0].map(|x| D::at(x, 0.0)));
        scene.set_locals(&ids, &locals)?;
        assert_eq!(ids.map(|id| scene.local(id)), locals.map(|local| Ok(Local::Transform(local))));
    }

    fn a_mirror_stays_on_its_axis<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::planar([3.0, 1.0], 70.0, [2.0; 2]))?;
        let mirror = scene.insert(None, D::scaled(1.0, -1.0))?;
        let child = scene.insert(None, D::planar([1.0, 2.0], 33.0, [3.0, -4.0]))?;
        let world = D::model(scene.world(child)?);
        for (parent, want) in [(parent, [1.5, -2.0]), (mirror, [3.0, 4.0])] {
            scene.reparent(child, Some(parent), Keep::World)?;
            let Local::Transform(local) = scene.local(child)? else { panic!("nothing is sheared") };
            let [x, y, _] = D::point(D::parts(local).2);
            assert!((x - want[0]).abs() < D::tolerance(1e-6) && (y - want[1]).abs() < D::tolerance(1e-6), "{local:?}");
            assert_near(D::model(scene.world(child)?), world, D::tolerance(2e-6));
        }
    }

    fn the_size_of_a_model_makes_no_difference<D>() {
        for size in D::by_width([1e-15, 1e-6, 1.0, 1e15], [1e-300, 1e-150, 1e150, 1e300]) {
            let mut scene = Graph::<D>::new();
            let scale = D::vector(DVec3::splat(size));
            let parent = scene.insert(None, D::transform(scale, D::about_z(30.0), scale))?;
            let child = scene.insert(Some(parent), D::planar([1.0, 2.0], 10.0, [1.0, 3.0]))?;
            let local = D::model(scene.local(child)?);
            scene.reparent(child, None, Keep::World)?;
            scene.reparent(child, Some(parent), Keep::World)?;
            assert!(matches!(scene.local(child)?, Local::Transform(_)));
            assert_near(D::model(scene.local(child)?), local, D::tolerance(1e-6));
        }
    }

    fn points_and_directions_pass_between_any_two_nodes<D>() {
        proptest!(seeded(100), |(locals in proptest::collection::vec(D::any_transform(), 6), picks in [0..7usize, 0..7])| {
            let parents = [u32::MAX, 0, 1, 0, 3, u32::MAX];
            let scene = Graph::<D>::from_parents(&parents, &locals)?;
            let [from, to] = picks.map(|pick| scene.id_at(pick));
            let [from_world, to_world] = picks.map(|pick| {
                let lineage = std::iter::successors(Some(pick), |&i| parents.get(i).map(|&parent| parent as usize));
                lineage.filter_map(|i| locals.get(i)).fold(Matrix::identity(), |below, &local| D::model(local) * below)
            });
            let want = to_world.inverse().unwrap() * from_world;
            assert_near(D::model(scene.relative(from, to)?), want, D::tolerance(2e-7));

            let given = D::parts(locals[0]).0;
            let [point, vector] = [scene.transform_point(from, to, given)?, scene.transform_vector(from, to, given)?];
            let want_point = Matrix::translation(want.point(D::point(given)));
            assert_near(Matrix::translation(D::point(point)), want_point, D::tolerance(2e-7));
            let back_to_origin = Matrix::translation(want.column(3).map(|c| -c));
            assert_near(Matrix::translation(D::point(vector)), back_to_origin * want_point, D::tolerance(2e-7));
        });
    }

    fn a_world_too_large_for_a_scale_is_kept_as_an_affine<D>() {
        let mut scene = Graph::<D>::new();
        let size = D::by_width(2e19, 1.5e154);
        let parent = scene.insert(None, D::planar([0.0; 2], 45.0, [size; 2]))?;
        let child = scene.insert(Some(parent), D::scaled(size, size))?;
        let world = D::model(scene.world(child)?);
        scene.reparent(child, None, Keep::World)?;
        assert_near(D::model(scene.world(child)?), world, D::tolerance(2e-6));
    }

    fn the_common_ancestor_is_the_deepest<D>() {
        let scene = Graph::<D>::from_parents(&[u32::MAX, 0, 1, 1, 3, u32::MAX], &[D::at(1.0, 0.0); 6])?;
        for (a, b, want) in [(2, 4, Some(1)), (4, 0, Some(0)), (3, 3, Some(3)), (4, 5, None)] {
            let found = scene.common_ancestor(scene.id_at(a).unwrap(), scene.id_at(b).unwrap())?;
            assert_eq!(found.map(|id| id.index()), want);
        }
    }

    fn a_solve_with_nothing_to_do_reports_nothing<D>() {
        let mut scene = Graph::<D>::from_parents(&[u32::MAX, 0], &[D::at(1.0, 0.0); 2])?;
        assert_eq!(scene.solve().changed().len(), 2);
        assert_eq!(scene.solve().changed().len(), 0);
    }

    fn a_repeated_id_takes_its_last_local<D>() {
        let mut scene = Graph::<D>::new();
        let id = scene.insert(None, D::at(0.0, 0.0))?;
        scene.set_locals(&[id; 2], &[D::at(1.0, 0.0), D::at(2.0, 0.0)])?;
        assert_eq!(scene.local(id)?, Local::Transform(D::at(2.0, 0.0)));
    }

    fn scenes_differ_by_a_local_or_a_parent<D>() {
        let scene = Graph::<D>::from_parents(&[u32::MAX, 0], &[D::at(1.0, 0.0); 2])?;
        assert_ne!(scene, Graph::<D>::from_parents(&[u32::MAX, 0], &[D::at(2.0, 0.0); 2])?);
        assert_ne!(scene, Graph::<D>::from_parents(&[u32::MAX; 2], &[D::at(1.0, 0.0); 2])?);
    }
}

#[test]
fn moving_an_affine_local_keeps_its_exact_entries() -> Result<(), SceneError> {
    let mut scene = FixedScene3::<1>::new();
    let turn = Affine3::from_rotation_x(Angle::QUARTER_TURN);
    let id = scene.insert(None, turn)?;
    scene.set_translation(id, Vec3::ONE)?;
    assert_eq!(scene.local(id)?, Local::Affine(turn.with_translation(Vec3::ONE)));
    Ok(())
}

#[test]
fn worlds_export_as_columns_with_the_identity_in_gaps() -> Result<(), SceneError> {
    let mut scene = FixedScene3::<4>::new();
    let gone = scene.insert(None, Transform3::from_xyz(9.0, 9.0, 9.0))?;
    let kept = scene.insert(None, Affine3::from_cols_array(&std::array::from_fn(|i| i as f32)))?;
    scene.solve();
    scene.remove(gone)?;
    let (solved, mut out) = (scene.solve(), [[f32::NAN; 16]; 2]);
    solved.write_cols_arrays(&mut out)?;
    assert_eq!(out[0], std::array::from_fn(|i| f32::from(i % 5 == 0)));
    assert_eq!(
        out[1],
        [0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 1].map(|n: u8| f32::from(n))
    );
    assert!(solved.iter().map(|(id, _)| id).eq([kept]));

    let mut flat = FixedScene2::<1>::from_parents(&[u32::MAX], &[Transform2::from_xy(5.0, 6.0)])?;
    let mut out = [[f32::NAN; 9]];
    flat.solve().write_cols_arrays(&mut out)?;
    assert_eq!(out[0], [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 5.0, 6.0, 1.0]);
    Ok(())
}
