//! Inputs that broke other scene graphs.

use kinetree::{Keep, Local, SceneError};

use crate::spaces::{Graph, in_every_space};
use crate::support::matrix::{Matrix, assert_near};

const TOLERANCE: f64 = 2e-6;

in_every_space! {
    fn scale_between_two_turns_acts_on_the_turned_axis<D>() {
        let mut scene = Graph::<D>::new();
        let top = scene.insert(None, D::turned(-90.0))?;
        let middle = scene.insert(Some(top), D::scaled(1.0, 2.0))?;
        let leaf = scene.insert(Some(middle), D::turned(90.0))?;
        assert_near(D::model(scene.world(leaf)?), Matrix::scale([2.0, 1.0, 1.0]), D::tolerance(TOLERANCE));
    }

    fn shear_survives_reparenting_there_and_back<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::scaled(2.0, 1.0))?;
        let child = scene.insert(Some(parent), D::turned(45.0))?;
        let (root_two, mut want) = (2f64.sqrt(), Matrix::identity());
        (want.0[0], want.0[1]) = ([root_two, -root_two, 0.0, 0.0], [root_two / 2.0, root_two / 2.0, 0.0, 0.0]);

        scene.reparent(child, None, Keep::World)?;
        assert_near(D::model(scene.world(child)?), want, D::tolerance(TOLERANCE));
        assert!(matches!(scene.local(child)?, Local::Affine(_)));

        scene.reparent(child, Some(parent), Keep::World)?;
        assert_near(D::model(scene.world(child)?), want, D::tolerance(TOLERANCE));
        assert!(matches!(scene.local(child)?, Local::Transform(_)));
    }

    fn a_world_is_right_straight_after_insertion<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::planar([10.0, 0.0], 90.0, [1.0; 2]))?;
        let child = scene.insert(Some(parent), D::at(1.0, 0.0))?;
        let position = D::model(scene.world(child)?).column(3);
        assert_near(Matrix::translation(position), Matrix::translation([10.0, 1.0, 0.0]), D::tolerance(TOLERANCE));
    }

    fn setting_a_world_to_itself_changes_nothing<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::scaled(1.1, 1.5))?;
        for local in [D::at(-100.0, 100.0), D::planar([0.3, 7.0], 33.0, [0.7, -1.9])] {
            let child = scene.insert(Some(parent), local)?;
            let world = scene.world(child)?;
            scene.set_world(child, world)?;
            assert_eq!((scene.local(child)?, scene.world(child)?), (Local::Transform(local), world));
        }
    }

    fn a_cycle_is_refused<D>() {
        let mut scene = Graph::<D>::new();
        let a = scene.insert(None, D::at(1.0, 0.0))?;
        let b = scene.insert(Some(a), D::at(2.0, 0.0))?;
        let c = scene.insert(Some(b), D::at(3.0, 0.0))?;
        let before = scene.clone();
        for (node, parent) in [(a, c), (a, b), (a, a), (c, c)] {
            for keep in [Keep::Local, Keep::World] {
                assert_eq!(scene.reparent(node, Some(parent), keep), Err(SceneError::Cycle));
            }
        }
        assert_eq!(scene, before);
    }

    fn a_zero_scale_anywhere_above_refuses_to_keep_the_world<D>() {
        let mut scene = Graph::<D>::new();
        let node = scene.insert(None, D::at(1.0, 2.0))?;
        let mut parent = scene.insert(None, D::planar([1.0, 1.0], 20.0, [0.0, 1.0]))?;
        // Each turn adds rounding, until the world no longer looks singular.
        for depth in 0..200 {
            let before = scene.clone();
            let other = scene.insert(Some(parent), D::turned(17.0 * depth as f64))?;
            assert_eq!(scene.set_world(other, D::at(1.0, 1.0)), Err(SceneError::SingularParent));
            scene.remove(other)?;
            assert_eq!(scene.reparent(node, Some(parent), Keep::World), Err(SceneError::SingularParent));
            assert_eq!(scene.relative(node, parent), Err(SceneError::SingularParent));
            assert_eq!(scene, before);
            parent = scene.insert(Some(parent), D::turned(37.0))?;
        }
        scene.reparent(node, Some(parent), Keep::Local)?;
    }

    fn a_deep_chain_needs_no_stack<D>() {
        let work = || -> Result<(), SceneError> {
            let mut scene = Graph::<D>::new();
            let root = scene.insert(None, D::at(1.0, 0.0))?;
            let leaf = (1..100_000).try_fold(root, |parent, _| scene.insert(Some(parent), D::at(1.0, 0.0)))?;
            let far = Matrix::translation([100_000.0, 0.0, 0.0]);
            assert_eq!(D::model(scene.world(leaf)?), far);
            assert_eq!(D::model(scene.solve().world(leaf)?), far);
            assert_eq!(D::model(scene.relative(leaf, None)?), far);
            assert_eq!(scene.descendants(root)?.count(), 99_999);
            let copy = scene.clone();
            assert!(copy == scene);
            assert_eq!(scene.remove(root)?, 100_000);
            assert_eq!(D::model(copy.world(leaf)?), far);
            Ok(())
        };
        std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap()?;
    }

    fn moving_a_root_after_a_solve_moves_its_grandchild<D>() {
        let build = |x| -> Result<_, SceneError> {
            let mut scene = Graph::<D>::new();
            let root = scene.insert(None, D::planar([x, 0.0], 10.0, [1.0, 2.0]))?;
            let child = scene.insert(Some(root), D::planar([0.3, 1.0], 25.0, [1.0; 2]))?;
            let grandchild = scene.insert(Some(child), D::at(0.7, 0.1))?;
            scene.solve();
            Ok((scene, root, grandchild))
        };
        let ((mut scene, root, grandchild), (fresh, ..)) = (build(0.0)?, build(5.0)?);
        assert_ne!(scene.world(grandchild)?, fresh.world(grandchild)?);
        scene.set_local(root, fresh.local(root)?)?;
        assert_eq!(D::bits(scene.solve().world(grandchild)?), D::bits(fresh.world(grandchild)?));
    }

    fn siblings_far_from_the_origin_keep_their_distance<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::at(D::by_width(1e7, 1e16), 0.0))?;
        let near = scene.insert(Some(parent), D::at(0.1, 0.0))?;
        let far = scene.insert(Some(parent), D::at(0.35, 0.0))?;
        let gap = Matrix::translation([0.25, 0.0, 0.0]);
        assert_eq!(scene.world(near)?, scene.world(far)?);
        assert_near(D::model(scene.relative(far, near)?), gap, D::tolerance(1e-7));
        scene.reparent(far, Some(near), Keep::World)?;
        assert_near(D::model(scene.local(far)?), gap, D::tolerance(1e-7));
    }

    fn an_old_id_is_refused_after_its_index_is_reused<D>() {
        let mut scene = Graph::<D>::new();
        let removed = scene.insert(None, D::at(1.0, 0.0))?;
        scene.remove(removed)?;
        let cleared = scene.insert(None, D::at(2.0, 0.0))?;
        scene.clear();
        let new = scene.insert(None, D::at(3.0, 0.0))?;
        for old in [removed, cleared] {
            assert_eq!(old.index(), new.index());
            assert_eq!(scene.world(old), Err(SceneError::StaleId(old)));
        }
    }
}
