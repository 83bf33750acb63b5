//! Every bulk kernel gives the same bits on every back end that the host has.

use std::vec::Vec;

use crate::math::{Affine3, Angle, Quat, Transform2, Transform3, Vec2, Vec3};
use crate::motion::{Belt, BeltSegment, Pulley};
use crate::scene::FixedScene3;
use crate::simd::on_every_back_end;
use crate::solver;

fn bits(worlds: &[Affine3]) -> Vec<u32> {
    worlds.iter().flat_map(Affine3::to_cols_array).map(f32::to_bits).collect()
}

fn assert_same_bits(mut work: impl FnMut() -> Vec<Affine3>) {
    let [scalar, quad, fastest] = on_every_back_end(|| bits(&work()));
    assert_eq!(scalar, quad);
    assert_eq!(scalar, fastest);
}

/// Ordinary locals, with a few whose rotation needs normalising and a few with signed zeros.
fn local(i: usize) -> Transform3 {
    let wave = |k: usize| Angle::from_degrees((i * 97 + k * k * 41) as f32).sin();
    let rotation = Quat::from_xyzw(wave(0), wave(1), wave(2), wave(3)).normalize_or_identity();
    Transform3 {
        translation: Vec3::new(wave(4), wave(5), wave(6)) * if i % 7 == 3 { -0.0 } else { 2.0 },
        rotation: if i % 5 == 4 { Quat::IDENTITY } else { rotation }
            * if i % 29 == 20 { 1e-25 } else { 1.0 },
        scale: Vec3::new(wave(7), wave(8), wave(9)) * 0.3 + if i % 11 == 2 { -1.0 } else { 1.0 },
    }
}

#[test]
fn trees_of_every_size() {
    for count in (0..40).chain((130..400).step_by(9)) {
        let parents: Vec<u32> = (0..count as u32)
            .map(|i| {
                if i % 21 == 0 { 0u32.wrapping_sub(u32::from(i == 0)) } else { i - 1 - i % 21 / 2 }
            })
            .collect();
        let locals: Vec<Transform3> = (0..count).map(local).collect();
        let affines: Vec<Affine3> = locals.iter().map(Transform3::to_affine).collect();
        assert_same_bits(|| {
            let mut worlds = [(); 3].map(|()| affines.clone());
            solver::solve(&parents, &locals, &mut worlds[0]).unwrap();
            solver::solve(&parents, &affines, &mut worlds[1]).unwrap();
            solver::solve_children(&local(1).to_affine(), &locals, &mut worlds[2]).unwrap();
            let mut scene = FixedScene3::<400>::from_parents(&parents, &locals).unwrap();
            for i in (0..count).filter(|i| i % 23 == 13 || (50..70).contains(i)) {
                scene.set_local(scene.id_at(i).unwrap(), affines[i]).unwrap();
            }
            assert_eq!(scene.solve().worlds(), worlds[0]);
            worlds.concat()
        });
    }
}

#[test]
fn a_bad_number_in_any_place() {
    for at in 0..40 {
        let mut locals: Vec<Transform3> = (0..40).map(local).collect();
        locals[at].scale.y = f32::NAN;
        let mut worlds = [Affine3::IDENTITY; 40];
        let outcomes =
            on_every_back_end(|| solver::solve_children(&Affine3::IDENTITY, &locals, &mut worlds));
        assert_eq!(outcomes, [Err(crate::space::SceneError::NonFinite); 3]);
    }
}

#[test]
fn belts_with_any_number_of_links() {
    let pulleys = [Pulley::clockwise(Vec2::ZERO, 1.3), Pulley::clockwise(Vec2::new(3.0, 1.0), 0.4)];
    let belt = Belt::<4>::around(&pulleys).unwrap();
    for count in 0..80 {
        assert_same_bits(|| {
            let mut links = std::vec![Transform2::IDENTITY; count];
            let mut worlds = std::vec![Affine3::IDENTITY; 3 * count];
            belt.place(0.37 * count as f64, &mut links).unwrap();
            solver::solve_planar_children(
                &local(count).to_affine(),
                &links,
                &[-1.5, 0.0, 2.0],
                &mut worlds,
            )
            .unwrap();
            let mut direct = std::vec![Affine3::IDENTITY; 3 * count];
            let links = belt.links(0.37 * count as f64, count).unwrap();
            solver::solve_planar_children(
                &local(count).to_affine(),
                links,
                &[-1.5, 0.0, 2.0],
                &mut direct,
            )
            .unwrap();
            assert_eq!(bits(&direct), bits(&worlds));
            worlds
        });
    }
}

#[test]
fn links_on_lines_keep_the_signs_of_zeros() {
    let (side, corner) = (BeltSegment::line(2.0), BeltSegment::arc(0.0, -Angle::QUARTER_TURN));
    let sides = core::array::from_fn(|i| [side, corner][i % 2]);
    let square = Belt::<8>::new(-Vec2::ZERO, -Angle::ZERO, sides).unwrap();
    for (count, signs) in (1..20).flat_map(|count| (0..12).map(move |signs| (count, signs))) {
        let mut numbers = Affine3::IDENTITY.to_cols_array();
        numbers[signs..].iter_mut().for_each(|number| *number = -*number);
        let (parent, depths) = (Affine3::from_cols_array(&numbers), [-0.0, 0.0, 1.0]);
        let mut links = std::vec![Transform2::IDENTITY; count];
        square.place(0.0, &mut links).unwrap();
        let in_plane = |z| links.iter().map(move |link| parent * link.to_affine().extend(z));
        let want: Vec<Affine3> = depths.into_iter().flat_map(in_plane).collect();
        on_every_back_end(|| {
            let (links, mut worlds) =
                (square.links(0.0, count).unwrap(), [parent].repeat(3 * count));
            solver::solve_planar_children(&parent, links, &depths, &mut worlds).unwrap();
            assert_eq!(bits(&worlds), bits(&want));
        });
    }
}

#[test]
fn small_trees_have_the_bits_of_the_plain_loop() {
    for count in 0..36 {
        let parents: Vec<u32> =
            (0..count as u32).map(|i| i.checked_sub(1 + i % 3 * 2).unwrap_or(u32::MAX)).collect();
        // None of these needs normalising, which would take the tree the general way.
        let locals: Vec<Transform3> = (0..40).filter(|&i| i != 20).take(count).map(local).collect();
        let mut want: Vec<Affine3> = Vec::new();
        for (&parent, local) in parents.iter().zip(&locals) {
            want.push(*want.get(parent as usize).unwrap_or(&Affine3::IDENTITY) * local.to_affine());
        }
        on_every_back_end(|| {
            let mut worlds = std::vec![Affine3::IDENTITY; count];
            solver::solve(&parents, &locals, &mut worlds).unwrap();
            assert_eq!(bits(&worlds), bits(&want));
        });
    }
}

#[test]
fn a_small_tree_refuses_any_fault_and_writes_nothing() {
    use crate::space::SceneError;

    for (count, at) in (1..36).flat_map(|count| (0..count).map(move |at| (count, at))) {
        let parents: Vec<u32> = (0..count as u32).map(|i| i.wrapping_sub(1)).collect();
        let locals = std::vec![local(1); count];
        let assert_refused = |parents: &[u32], locals: &[Transform3], error| {
            let mut worlds = std::vec![Affine3::IDENTITY; count];
            let outcomes = on_every_back_end(|| solver::solve(parents, locals, &mut worlds));
            assert_eq!(outcomes, [Err(error); 3]);
            assert!(worlds.iter().all(|world| *world == Affine3::IDENTITY));
        };
        let mut late = parents.clone();
        late[at] = at as u32;
        assert_refused(&late, &locals, SceneError::ParentAfterChild { index: at });
        for number in 0..10 {
            let (mut numbers, mut bad) = ([0.5; 10], locals.clone());
            numbers[number] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][(at + number) % 3];
            let [tx, ty, tz, x, y, z, w, sx, sy, sz] = numbers;
            bad[at] = Transform3 {
                translation: Vec3::new(tx, ty, tz),
                rotation: Quat::from_xyzw(x, y, z, w),
                scale: Vec3::new(sx, sy, sz),
            };
            assert_refused(&parents, &bad, SceneError::NonFinite);
        }
    }
}

#[test]
fn f64_trees_have_the_bits_of_the_plain_loop() {
    use crate::math::DAffine3;

    let bits = |worlds: &[DAffine3]| -> Vec<u64> {
        worlds.iter().flat_map(DAffine3::to_cols_array).map(f64::to_bits).collect()
    };
    for count in (0..40).chain([131, 300]) {
        let parents: Vec<u32> = (0..count as u32)
            .map(|i| if i % 21 == 0 { solver::NO_PARENT } else { i - 1 - i % 21 / 2 })
            .collect();
        let locals: Vec<_> = (0..count).map(|i| local(i).as_dtransform3()).collect();
        let affines: Vec<_> = locals.iter().map(|local| local.to_affine()).collect();
        let mut want: Vec<DAffine3> = Vec::new();
        for (&parent, &local) in parents.iter().zip(&affines) {
            want.push(*want.get(parent as usize).unwrap_or(&DAffine3::IDENTITY) * local);
        }
        on_every_back_end(|| {
            let mut worlds = [(); 2].map(|()| affines.clone());
            solver::solve(&parents, &locals, &mut worlds[0]).unwrap();
            solver::solve(&parents, &affines, &mut worlds[1]).unwrap();
            assert!(worlds.iter().all(|got| bits(got) == bits(&want)));
        });
    }
}
