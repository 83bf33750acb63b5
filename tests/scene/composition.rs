//! Locals and worlds on random trees, through the scene and the slice solver.

use kinetree::solver::{self, NO_PARENT};
use kinetree::{Affine3, Local, Quat, Transform3, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::spaces::{Graph, TestSpace, in_every_space};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};

/// Parents first; the second part is the locals.
fn any_tree<D: TestSpace>() -> impl Strategy<Value = (Vec<u32>, Vec<D::Transform>)> {
    vec((any::<u32>(), D::any_transform()), 0..70).prop_map(|nodes| {
        let parent = |(pick, _): &(u32, _), node: u32| (pick % (node + 1)).wrapping_sub(1);
        (
            nodes.iter().zip(0..).map(|(entry, node)| parent(entry, node)).collect(),
            nodes.iter().map(|node| node.1).collect(),
        )
    })
}

fn model_worlds<D: TestSpace>(parents: &[u32], locals: &[D::Transform]) -> Vec<Matrix> {
    let mut worlds: Vec<Matrix> = Vec::new();
    for (&parent, &local) in parents.iter().zip(locals) {
        worlds.push(
            worlds.get(parent as usize).copied().unwrap_or(Matrix::identity()) * D::model(local),
        );
    }
    worlds
}

in_every_space! {
    fn a_world_is_its_parents_times_its_local_however_it_is_computed<D>() {
        proptest!(seeded(200), |((parents, locals) in any_tree::<D>())| {
            let mut scene = Graph::<D>::from_parents(&parents, &locals)?;
            let ids: Vec<_> = (0..parents.len()).map(|i| scene.id_at(i).unwrap()).collect();
            let before: Vec<_> = ids.iter().map(|&id| scene.world(id).unwrap()).collect();
            let (mut from_transforms, mut from_affines) = (before.clone(), before.clone());
            from_transforms.fill(Default::default());
            from_affines.fill(Default::default());
            solver::solve(&parents, &locals, &mut from_transforms)?;
            solver::solve(&parents, &locals.iter().map(|&local| D::affine(local)).collect::<Vec<_>>(), &mut from_affines)?;
            let solved = scene.solve().worlds().to_vec();
            for (i, want) in model_worlds::<D>(&parents, &locals).into_iter().enumerate() {
                assert_near(D::model(before[i]), want, D::tolerance(2e-6));
                let parent = before.get(parents[i] as usize).copied().unwrap_or_default();
                for other in [solved[i], scene.world(ids[i])?, from_transforms[i], from_affines[i], parent * D::affine(locals[i])] {
                    prop_assert_eq!(D::bits(other), D::bits(before[i]));
                }
            }
        });
    }

    fn a_world_leads_back_to_its_local<D>() {
        proptest!(seeded(100), |((parents, locals) in any_tree::<D>())| {
            let mut scene = Graph::<D>::from_parents(&parents, &locals)?;
            for (i, &local) in locals.iter().enumerate() {
                let id = scene.id_at(i).unwrap();
                let (parent, world) = (scene.parent(id)?, scene.world(id)?);
                assert_near(D::model(scene.relative(id, parent)?), D::model(local), D::tolerance(2e-7));
                scene.set_local(id, D::Transform::default())?;
                scene.set_world(id, world)?;
                // A world is rounded at its own size, which the parent's inverse then magnifies.
                let gain = D::model(scene.relative(None, parent)?).size() * D::model(world).size();
                assert_near(D::model(scene.local(id)?), D::model(local), D::tolerance(2e-6) * gain);
                assert_near(D::model(scene.world(id)?), D::model(world), D::tolerance(4e-6));
            }
        });
    }

    fn large_trees_give_the_bits_of_a_plain_loop<D>() {
        // Mostly depth first, which the solver splits in two; a rare far parent moves or forbids the cut.
        let steps = vec(prop_oneof![300 => 1..4u32, 20 => Just(u32::MAX), 1 => 1..600u32], 100..700);
        proptest!(seeded(100), |(steps in steps, cycle in vec(D::any_transform(), 13), first in 0..30usize, is_forest: bool)| {
            let orphan = |node: u32| if is_forest || node == 0 { NO_PARENT } else { node % 3 % node };
            let parents: Vec<u32> = steps.iter().zip(0u32..).map(|(&step, node)| node.checked_sub(step).unwrap_or(orphan(node))).collect();
            let mut locals: Vec<_> = cycle.iter().copied().cycle().take(parents.len()).collect();
            let plain = |locals: &[D::Transform]| {
                parents.iter().zip(locals).fold(Vec::<D::Affine>::new(), |mut worlds, (&parent, &local)| {
                    worlds.push(worlds.get(parent as usize).copied().unwrap_or_default() * D::affine(local));
                    worlds
                })
            };
            let bits = |worlds: &[D::Affine]| worlds.iter().flat_map(|&world| D::bits(world)).collect::<Vec<_>>();
            let mut worlds = vec![D::Affine::default(); parents.len()];
            solver::solve(&parents, &locals, &mut worlds)?;
            prop_assert!(bits(&worlds) == bits(&plain(&locals)));

            let mut scene = Graph::<D>::from_parents(&parents, &locals)?;
            let ids: Vec<_> = (first..parents.len()).map(|i| scene.id_at(i).unwrap()).collect();
            scene.solve();
            locals[first..].reverse();
            scene.set_locals(&ids, &locals[first..])?;
            prop_assert!(bits(scene.solve().worlds()) == bits(&plain(&locals)));
            locals[first..].reverse();
            scene.set_locals(&ids, &locals[first..].iter().map(|&local| D::affine(local)).collect::<Vec<_>>())?;
            prop_assert!(bits(scene.solve().worlds()) == bits(&plain(&locals)));
        });
    }

    fn parents_may_come_in_any_order<D>() {
        let shuffled = any_tree::<D>().prop_flat_map(|tree| (Just((0..tree.0.len() as u32).collect::<Vec<_>>()).prop_shuffle(), Just(tree)));
        proptest!(seeded(100), |((places, (parents, locals)) in shuffled)| {
            let (mut moved_parents, mut moved_locals) = (parents.clone(), locals.clone());
            for (i, &place) in places.iter().enumerate() {
                moved_parents[place as usize] = places.get(parents[i] as usize).copied().unwrap_or(NO_PARENT);
                moved_locals[place as usize] = locals[i];
            }
            let mut want = vec![D::Affine::default(); parents.len()];
            solver::solve(&parents, &locals, &mut want)?;
            let mut scene = Graph::<D>::from_parents(&moved_parents, &moved_locals)?;
            let got = scene.solve().worlds();
            for (want, place) in want.into_iter().zip(places) {
                prop_assert_eq!(D::bits(got[place as usize]), D::bits(want));
            }
        });
    }

    fn the_batch_form_matches_ordinary_children<D>() {
        proptest!(seeded(100), |(parent in D::any_transform(), locals in vec(D::any_transform(), 0..30))| {
            let mut scene = Graph::<D>::new();
            let top = scene.insert(None, parent)?;
            let mut worlds = vec![D::Affine::default(); locals.len()];
            solver::solve_children(&scene.world(top)?, &locals, &mut worlds)?;
            let (affines, mut again): (Vec<_>, _) = (locals.iter().map(|&local| D::affine(local)).collect(), vec![D::Affine::default(); locals.len()]);
            solver::solve_children(&scene.world(top)?, &affines, &mut again)?;
            prop_assert_eq!(&again, &worlds);
            for (local, world) in locals.into_iter().zip(worlds) {
                let child = scene.insert(Some(top), local)?;
                prop_assert_eq!(D::bits(world), D::bits(scene.world(child)?));
                prop_assert_eq!(scene.local(child)?, Local::Transform(local));
            }
        });
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn planar_children_match_ordinary_ones(
        parent in generate::transform3(),
        locals in vec(generate::transform2(), 0..12),
        depths in vec(-3f32..3.0, 0..6),
    ) {
        let mut worlds = vec![Affine3::IDENTITY; locals.len() * depths.len()];
        solver::solve_planar_children(&parent.to_affine(), &locals, &depths, &mut worlds)?;
        for (i, world) in worlds.into_iter().enumerate() {
            let (local, depth) = (locals[i % locals.len()], depths[i / locals.len()]);
            assert_near(world, Matrix::from(parent) * Matrix::translation([0.0, 0.0, depth.into()]) * local.into(), 1e-6);
            let product = parent.to_affine() * local.to_affine().extend(depth);
            prop_assert_eq!(kinetree::Dim3::bits(world), kinetree::Dim3::bits(product));
        }
    }

    #[test]
    fn a_rotation_of_any_length_only_rotates(locals in vec((generate::transform3(), -30i32..38), 1..40)) {
        let stretched: Vec<_> = locals.iter().map(|&(local, power)| local.with_rotation(local.rotation * 10f32.powi(power))).collect();
        let mut worlds = vec![Affine3::IDENTITY; locals.len()];
        solver::solve(&vec![NO_PARENT; locals.len()], &stretched, &mut worlds)?;
        for (world, (local, _)) in worlds.into_iter().zip(locals) {
            assert_near(world, local, 1e-6);
        }
    }
}

#[test]
fn a_zero_rotation_is_no_rotation() {
    let locals =
        [Transform3::from_translation(Vec3::X).with_rotation(Quat::from_array([0.0; 4])); 9];
    let mut worlds = [Affine3::IDENTITY; 9];
    solver::solve_children(&Affine3::IDENTITY, &locals, &mut worlds).unwrap();
    assert_eq!(worlds, [Affine3::from_translation(Vec3::X); 9]);
}
