//! Each kind of bad input has its own error, and changes nothing.

use kinetree::solver::{self, NO_PARENT};
use kinetree::{
    Affine3, DAffine3, DQuat, DTransform3, DVec3, Fixed, Keep, Quat, Scene, SceneError, Transform2,
    Transform3, Vec3,
};

use crate::spaces::{Graph, in_every_space};

in_every_space! {
    fn a_bad_parent_array_is_refused<D>() {
        let locals = [D::at(1.0, 0.0); 3];
        let build = |parents: &[u32]| Graph::<D>::from_parents(parents, &locals).err();
        assert_eq!(build(&[NO_PARENT, 0]), Some(SceneError::LengthMismatch { expected: 2, found: 3 }));
        assert_eq!(build(&[NO_PARENT, 3, 0]), Some(SceneError::ParentOutOfRange { index: 1 }));
        for cyclic in [[NO_PARENT, 2, 1], [0, 0, 1], [1, 2, 0]] {
            assert_eq!(build(&cyclic), Some(SceneError::Cycle));
        }
        assert_eq!(Scene::<D, Fixed<2>>::from_parents(&[NO_PARENT; 3], &locals).err(), Some(SceneError::Full));
        assert_eq!(Graph::<D>::from_parents(&[NO_PARENT], &[D::at(f64::NAN, 0.0)]).err(), Some(SceneError::NonFinite));
    }

    fn the_slice_solver_writes_nothing_on_an_error<D>() {
        let (locals, untouched) = ([D::at(1.0, 0.0); 3], [D::affine(D::at(7.0, 7.0)); 3]);
        let mut worlds = untouched;
        for (parents, error) in [
            (&[NO_PARENT, 0][..], SceneError::LengthMismatch { expected: 2, found: 3 }),
            (&[NO_PARENT, 2, 0], SceneError::ParentAfterChild { index: 1 }),
            (&[NO_PARENT, 0, 2], SceneError::ParentAfterChild { index: 2 }),
            (&[NO_PARENT, 0, 3], SceneError::ParentOutOfRange { index: 2 }),
        ] {
            assert_eq!(solver::solve(parents, &locals, &mut worlds), Err(error));
        }
        let short = Err(SceneError::LengthMismatch { expected: 3, found: 2 });
        assert_eq!(solver::solve(&[NO_PARENT; 3], &locals, &mut worlds[..2]), short);
        assert_eq!(solver::solve_children(&untouched[0], &locals, &mut worlds[..2]), short);
        assert_eq!(solver::solve_children(&D::affine(D::at(f64::NAN, 0.0)), &locals, &mut worlds), Err(SceneError::NonFinite));
        assert_eq!(worlds, untouched);
    }

    fn one_bad_local_is_found_anywhere_in_a_long_slice<D>() {
        for count in [16, 37, 64, 79] {
            let (parent, mut worlds) = (D::Affine::default(), vec![D::Affine::default(); count]);
            for at in 0..count {
                let mut locals = vec![D::at(1.0, 0.0); count];
                locals[at] = D::at(0.0, f64::NAN);
                let affines: Vec<_> = locals.iter().map(|&local| D::affine(local)).collect();
                assert_eq!(solver::solve_children(&parent, &locals, &mut worlds), Err(SceneError::NonFinite));
                assert_eq!(solver::solve_children(&parent, &affines, &mut worlds), Err(SceneError::NonFinite));
            }
        }
    }

    fn a_bulk_write_is_all_or_nothing<D>() {
        let mut scene = Graph::<D>::from_parents(&[NO_PARENT; 20], &[D::at(1.0, 0.0); 20])?;
        let (ids, mut locals): (Vec<_>, _) = (scene.iter().collect(), [D::at(2.0, 0.0); 20]);
        scene.remove(ids[10])?;
        scene.insert(None, locals[0])?;
        scene.solve();
        let before = scene.clone();
        assert_eq!(scene.set_locals(&ids, &locals), Err(SceneError::StaleId(ids[10])));
        assert_eq!(scene.set_locals(&ids[..2], &locals), Err(SceneError::LengthMismatch { expected: 2, found: 20 }));
        locals[9] = D::scaled(1.0, f64::INFINITY);
        assert_eq!(scene.set_locals(&ids[..10], &locals[..10]), Err(SceneError::NonFinite));
        assert_eq!(scene, before);
        assert_eq!(scene.solve().changed().len(), 0);
        assert_eq!(scene.solve().write_cols_arrays(&mut []), Err(SceneError::LengthMismatch { expected: 20, found: 0 }));
    }

    fn ids_of_another_scene_are_refused_or_name_a_node<D>() {
        let mut other = Graph::<D>::from_parents(&[NO_PARENT; 9], &[D::at(1.0, 0.0); 9])?;
        other.remove(other.id_at(1).unwrap())?;
        other.insert(None, D::at(1.0, 0.0))?;
        let mut scene = Scene::<D, Fixed<4>>::from_parents(&[NO_PARENT; 2], &[D::at(1.0, 0.0); 2])?;
        for id in other.iter() {
            let want = if id.index() == 0 { Ok(()) } else { Err(SceneError::StaleId(id)) };
            assert_eq!(scene.world(id).map(drop), want);
            assert_eq!(scene.solve().world(id).map(drop), want);
            assert_eq!(scene.relative(id, None).map(drop), want);
            assert_eq!(scene.descendants(id).map(drop), want);
            assert_eq!(scene.reparent(id, None, Keep::World), want);
            assert_eq!(scene.set_locals(&[id], &[D::at(0.0, 0.0)]), want);
        }
    }

    fn an_edit_whose_local_would_overflow_is_refused<D>() {
        let mut scene = Graph::<D>::new();
        let size = D::by_width(1e30, 1e160);
        let tiny = scene.insert(None, D::scaled(1.0 / size, 1.0 / size))?;
        let far = scene.insert(None, D::at(size, 0.0))?;
        let before = scene.clone();
        assert_eq!(scene.reparent(far, Some(tiny), Keep::World), Err(SceneError::NonFinite));
        assert_eq!(scene.relative(far, tiny), Err(SceneError::NonFinite));
        assert_eq!(scene, before);
    }

    fn impossible_capacity_is_an_error<D>() {
        assert_eq!(Graph::<D>::new().reserve(usize::MAX), Err(SceneError::Full));
        assert_eq!(Graph::<D>::with_capacity(usize::MAX).capacity(), 0);
        assert_eq!(Scene::<D, Fixed<0>>::new().insert(None, D::at(0.0, 0.0)), Err(SceneError::Full));
    }
}

macro_rules! finds_bad_numbers {
    ($name:ident: $float:ident $vec3:ident $quat:ident $transform3:ident $affine3:ident) => {
        #[test]
        fn $name() {
            let mut worlds = [$affine3::IDENTITY; 11];
            for at in 0..11 * 10 {
                for (value, want) in
                    [($float::NAN, false), ($float::NEG_INFINITY, false), ($float::MAX, true)]
                {
                    let mut numbers = [$float::MAX / 2.0; 11 * 10];
                    numbers[at] = value;
                    let locals: Vec<_> = (numbers.chunks(10))
                        .map(|n| $transform3 {
                            translation: $vec3::new(n[0], n[1], n[2]),
                            rotation: $quat::from_xyzw(n[3], n[4], n[5], n[6]),
                            scale: $vec3::new(n[7], n[8], n[9]),
                        })
                        .collect();
                    assert_eq!(solver::solve(&[NO_PARENT; 11], &locals, &mut worlds).is_ok(), want);
                }
            }
        }
    };
}

finds_bad_numbers!(a_bad_number_is_found_wherever_it_is_and_huge_ones_are_not_bad: f32 Vec3 Quat Transform3 Affine3);
finds_bad_numbers!(a_bad_f64_is_found_wherever_it_is_and_huge_ones_are_not_bad: f64 DVec3 DQuat DTransform3 DAffine3);

#[test]
fn planar_children_are_checked() {
    let (parent, local, mut worlds) =
        (Affine3::from_scale(Vec3::splat(2.0)), Transform2::IDENTITY, [Affine3::IDENTITY; 2]);
    let mut solve = |locals: &[Transform2], depths: &[f32]| {
        solver::solve_planar_children(&parent, locals, depths, &mut worlds)
    };
    assert_eq!(
        solve(&[local; 2], &[0.0; 2]),
        Err(SceneError::LengthMismatch { expected: 4, found: 2 })
    );
    assert_eq!(solve(&[local], &[0.0, f32::NAN]), Err(SceneError::NonFinite));
    assert_eq!(
        solve(&[local, Transform2::from_xy(f32::NAN, 0.0)], &[0.0]),
        Err(SceneError::NonFinite)
    );
    assert_eq!(worlds, [Affine3::IDENTITY; 2]);
}
