//! A call that returns `Ok` wrote finite numbers.

use kinetree::motion::{Belt, Pulley};
use kinetree::solver::{self, Job, NO_PARENT};
use kinetree::{Affine2, Affine3, DScene2, DScene3, DTransform2, DTransform3, SceneError};
use kinetree::{Transform2, Vec2, Vec3};

use crate::spaces::{Graph, in_every_space};

const OVERFLOW: Result<(), SceneError> = Err(SceneError::NonFinite);

fn chain(length: usize) -> Vec<u32> {
    (0..length as u32).map(|node| node.wrapping_sub(1)).collect()
}

in_every_space! {
    fn a_world_that_overflows_is_refused<D>() {
        let scales = D::by_width([1e20, 1e20, 1e-30], [1e200, 1e200, 1e-300]);
        let mut scene = Graph::<D>::from_parents(&chain(3), &scales.map(|scale| D::scaled(scale, scale)))?;
        let ids: Vec<_> = scene.iter().collect();
        let expected = [Ok(()), OVERFLOW, OVERFLOW];
        assert!(ids.iter().map(|&id| scene.world(id).map(drop)).eq(expected));
        assert_eq!(scene.interpolate(&scene, 0.5, &mut [Default::default(); 3]), OVERFLOW);
        let solved = scene.solve();
        assert!(ids.iter().map(|&id| solved.world(id).map(drop)).eq(expected));
        assert!(ids.iter().map(|&id| scene.world(id).map(drop)).eq(expected));
    }

    fn every_solver_finds_an_overflow_wherever_it_is<D>() {
        let huge = D::by_width(1e20, 1e200);
        for count in [2, 5, 23, 70, 2500] {
            for last in [1, count / 2, count - 1] {
                for cause in [D::scaled(huge, 1.0), D::at(huge, 0.0)] {
                    // The node that overflows is a leaf, so nothing else shows it.
                    let mut parents = vec![NO_PARENT; count];
                    let mut locals = vec![D::at(1.0, 0.0); count];
                    (parents[last], locals[0], locals[last]) = (0, D::scaled(huge, 1.0), cause);
                    let mut worlds = vec![D::Affine::default(); count];
                    assert_eq!(solver::solve(&parents, &locals, &mut worlds), OVERFLOW);
                    let run = |jobs: &mut [Job<_>]| jobs.iter_mut().for_each(Job::run);
                    assert_eq!(solver::solve_parallel(&parents, &locals, &mut worlds, 2, run), OVERFLOW);
                    assert_eq!(solver::solve_children(&D::affine(locals[0]), &locals[1..], &mut worlds[1..]), OVERFLOW);
                    for pose in [3, 8] {
                        let mut poses = vec![D::at(1.0, 0.0); 9 * count];
                        poses[pose * count..][..count].copy_from_slice(&locals);
                        assert_eq!(solver::solve_instances(&parents, &poses, &mut worlds.repeat(9)), OVERFLOW);
                    }
                }
            }
        }
    }

    fn modest_scales_overflow_in_a_long_chain_and_not_before<D>() {
        let (scale, fits) = D::by_width((16.0, 31), (2f64.powi(32), 31));
        for (count, expected) in [(fits, Ok(())), (fits + 1, OVERFLOW)] {
            let (locals, mut worlds) = (vec![D::scaled(scale, scale); count], vec![D::Affine::default(); count]);
            assert_eq!(solver::solve(&chain(count), &locals, &mut worlds), expected);
        }
    }
}

#[test]
fn a_gpu_buffer_never_gets_an_overflow() -> Result<(), SceneError> {
    let locals = [Transform2::from_scale(Vec2::splat(1e20)); 2];
    let mut out = [[7.0; 9]; 2];
    let mut scene = kinetree::Scene2::from_parents(&chain(2), &locals)?;
    assert_eq!(scene.solve().write_cols_arrays(&mut out), OVERFLOW);
    assert_eq!(out, [[7.0; 9]; 2]);
    Ok(())
}

#[test]
fn planar_children_that_overflow_are_refused() {
    let (parent, mut worlds) = (Affine3::from_scale(Vec3::splat(1e17)), [Affine3::IDENTITY; 2]);
    let far = [Transform2::from_xy(1e22, 0.0); 2];
    assert_eq!(solver::solve_planar_children(&parent, &far, &[0.0], &mut worlds), OVERFLOW);
    for (size, depth, expected) in
        [(1.0, 0.0, Ok(())), (1.0, 1e22, OVERFLOW), (1e22, 0.0, OVERFLOW)]
    {
        let wheels = [0.0, 4.0 * size].map(|x| Pulley::counterclockwise(Vec2::new(x, 0.0), size));
        let belt = Belt::<4>::around(&wheels).unwrap();
        let links = belt.links(0.0, 2).unwrap();
        assert_eq!(solver::solve_planar_children(&parent, links, &[depth], &mut worlds), expected);
    }
}

#[test]
fn a_place_beyond_f32_is_not_exported() -> Result<(), SceneError> {
    for (root, x, expected) in [(0.0, 1e39, OVERFLOW), (1e60, 1e39, OVERFLOW), (1e60, 3e38, Ok(()))]
    {
        let locals = [root, 0.0, x].map(|x| DTransform3::from_xyz(x, 0.0, 0.0));
        let scene = DScene3::from_parents(&[NO_PARENT, 0, 0], &locals)?;
        let mut seen = [Affine3::from_translation(Vec3::Y); 3];
        assert_eq!(scene.write_relative(scene.id_at(1), &mut seen), expected);
        assert_eq!(seen[2].translation(), expected.map_or(Vec3::Y, |()| Vec3::X * x as f32));

        let locals = [root, 0.0, x].map(|x| DTransform2::from_xy(x, 0.0));
        let scene = DScene2::from_parents(&[NO_PARENT, 0, 0], &locals)?;
        assert_eq!(scene.write_relative(scene.id_at(1), &mut [Affine2::IDENTITY; 3]), expected);
    }
    Ok(())
}
