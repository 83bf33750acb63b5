//! Edits that are fed their own output every frame. `KINETREE_FRAMES=5184000` runs them for a day.

use kinetree::{
    Affine3, Angle, DVec3, Keep, Local, NodeId, Quat, Scene3, SceneError, Transform3, Vec3,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::spaces::{Graph, TestSpace, in_every_space};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

/// An edit in f64 takes several times as long.
pub fn frames<D: TestSpace>() -> usize {
    std::env::var("KINETREE_FRAMES")
        .map_or(D::by_width(20_000, 5_000), |frames| frames.parse().unwrap())
}

/// The dot products of the axes, which no rotation changes.
fn shape(matrix: Matrix) -> Matrix {
    let dot = |a, b| (0..3).map(|r| matrix.column(a)[r] * matrix.column(b)[r]).sum::<f64>();
    Matrix(std::array::from_fn(|a| {
        std::array::from_fn(|b| if a.max(b) < 3 { dot(a, b) } else { 0.0 })
    }))
}

fn linear(matrix: Matrix) -> Matrix {
    Matrix::translation(matrix.column(3).map(|c| -c)) * matrix
}

fn radius(matrix: Matrix) -> f64 {
    matrix.column(3).iter().map(|c| c * c).sum::<f64>().sqrt()
}

/// A node under up to five parents, which are evenly scaled unless `is_uneven`.
fn node_under<D: TestSpace>(
    parents: &[D::Transform],
    is_uneven: bool,
    local: impl Into<Local<D>>,
) -> (Graph<D>, NodeId) {
    let mut scene = Graph::<D>::new();
    let parent = parents.iter().fold(None, |parent, &transform| {
        let (translation, rotation, scale) = D::parts(transform);
        let even = D::vector(DVec3::splat(D::point(scale)[0]));
        let scale = if is_uneven && parent.is_none() { scale } else { even };
        Some(scene.insert(parent, D::transform(translation, rotation, scale)).unwrap())
    });
    let node = scene.insert(parent, local).unwrap();
    (scene, node)
}

fn cases<D: TestSpace>() -> impl Strategy<Value = (Vec<D::Transform>, [D::Transform; 3], bool)> {
    (vec(D::any_transform(), 0..6), [(); 3].map(|()| D::any_transform()), any::<bool>())
}

fn rotation_of<D: TestSpace>(transform: D::Transform) -> D::Transform {
    D::transform(Default::default(), D::parts(transform).1, D::vector(DVec3::ONE))
}

#[test]
fn setting_a_worlds_rotation_for_ten_minutes_leaves_its_scale() -> Result<(), SceneError> {
    let (mut scene, turn) = (Scene3::new(), Quat::from_rotation_y(Angle::from_degrees(150.0)));
    let id = scene.insert(None, Transform3::IDENTITY)?;
    for _ in 0..36_000 {
        scene.set_world(id, scene.world(id)?.nearest_transform().with_rotation(turn))?;
    }
    assert_eq!(scene.transform(id)?.scale, Vec3::ONE);
    Ok(())
}

#[test]
fn an_orbiting_affine_stays_rigid() -> Result<(), SceneError> {
    let turn = Quat::from_axis_angle(Vec3::new(0.0, 1.0, 0.4), Angle::from_degrees(1.0));
    let mut scene = Scene3::new();
    let id = scene.insert(None, Affine3::from_translation(Vec3::X))?;
    for _ in 0..frames::<kinetree::Dim3>() {
        scene.rotate_around(id, Vec3::ZERO, turn)?;
        assert!(scene.transform(id)?.scale.abs_diff_eq(Vec3::ONE, 1e-6));
    }
    assert!((scene.world(id)?.translation().length() - 1.0).abs() < 1e-6);
    Ok(())
}

in_every_space! {
    fn replacing_one_part_of_a_world_leaves_the_others<D>() {
        proptest!(seeded(6), |((parents, [local, a, b], _) in cases::<D>())| {
            // The decomposition puts a mirror on x, so the node starts with it there.
            let (mut scene, id) = node_under::<D>(&parents, false, local);
            scene.set_world(id, D::nearest(scene.world(id)?))?;
            for part in 0..3 {
                let before = D::parts(scene.transform(id)?);
                for frame in 0..frames::<D>() {
                    let (mut parts, new) = (D::parts(D::nearest(scene.world(id)?)), D::parts([a, b][frame / 3 % 2]));
                    match part {
                        0 => parts.0 = new.0,
                        1 => parts.1 = new.1,
                        _ => parts.2 = D::vector(DVec3::from(D::point(parts.2).map(f64::signum)) * (1 + frame % 3) as f64),
                    }
                    scene.set_world(id, D::transform(parts.0, parts.1, parts.2))?;
                }
                let after = D::parts(scene.transform(id)?);
                prop_assert!(part == 0 || after.0 == before.0);
                prop_assert!(part == 1 || after.1 == before.1);
                prop_assert!(part == 2 || after.2 == before.2);
            }
        });
    }

    fn turning_a_world_keeps_its_shape<D>() {
        proptest!(seeded(8), |((parents, [local, other, turn], is_uneven) in cases::<D>(), is_sheared: bool)| {
            let local = D::affine(local) * D::affine(if is_sheared { other } else { D::at(0.0, 0.0) });
            let (mut scene, id) = node_under::<D>(&parents, is_uneven, local);
            let (start, turn) = (D::model(scene.world(id)?), D::affine(rotation_of::<D>(turn)));
            for _ in 0..frames::<D>() {
                scene.set_world(id, turn * scene.world(id)?)?;
            }
            assert_near(shape(D::model(scene.world(id)?)), shape(start), D::tolerance(1e-5));
        });
    }

    fn an_orbit_keeps_its_shape_and_its_radius<D>() {
        proptest!(seeded(12), |((parents, [local, other, turn], is_uneven) in cases::<D>(), kind in 0..3, is_periodic: bool)| {
            let local: Local<D> = [local.into(), D::affine(local).into(), (D::affine(local) * D::affine(other)).into()][kind as usize];
            let turn = if is_periodic { D::about_z(1.0) } else { D::parts(turn).1 };
            let (mut scene, id) = node_under::<D>(&parents, is_uneven, local);
            for _ in 0..frames::<D>() {
                scene.rotate_around(id, Default::default(), turn)?;
            }
            let (start, end) = (D::model(local), D::model(scene.local(id)?));
            assert_near(shape(end), shape(start), D::tolerance(4e-6));
            prop_assert!((radius(end) / radius(start) - 1.0).abs() < D::tolerance(2e-6));

            let start = D::model(scene.relative(id, None)?);
            for _ in 0..frames::<D>() {
                scene.rotate_around_world(id, Default::default(), turn)?;
            }
            let end = D::model(scene.relative(id, None)?);
            assert_near(shape(end), shape(start), D::tolerance(1e-5));
            prop_assert!((radius(end) / radius(start) - 1.0).abs() < D::tolerance(1e-4));
        });
    }

    fn turning_in_place_keeps_the_scale_and_a_unit_rotation<D>() {
        proptest!(seeded(4), |((_, [local, a, b], _) in cases::<D>())| {
            let (mut scene, id) = node_under::<D>(&[], false, D::affine(local));
            for _ in 0..frames::<D>() {
                scene.rotate(id, D::parts(a).1)?;
                scene.rotate_local(id, D::parts(b).1)?;
            }
            assert_near(shape(D::model(scene.world(id)?)), shape(D::model(local)), D::tolerance(2e-6));
        });
    }

    fn changing_parent_back_and_forth_keeps_the_world<D>() {
        proptest!(seeded(8), |((parents, [local, other, _], is_uneven) in cases::<D>())| {
            let (mut scene, id) = node_under::<D>(&parents, is_uneven, local);
            let homes = [Some(scene.insert(None, other)?), scene.parent(id)?];
            let start = D::model(scene.world(id)?);
            for frame in 0..frames::<D>() {
                scene.reparent(id, homes[frame % 2], Keep::World)?;
            }
            assert_near(linear(D::model(scene.world(id)?)), linear(start), D::tolerance(1e-5));
            // In f64 no narrower store absorbs the rounding of the products, so it adds up in the position.
            let creep = D::by_width(0.0, 1e-15 * frames::<D>() as f64);
            assert_near(D::model(scene.world(id)?), start, D::tolerance(1e-5) + creep);
        });
    }

    fn tiny_turns_of_a_world_add_up<D>() {
        let (step, frames) = D::by_width((5e-7f64, 86_400), (1e-14, 5_000));
        proptest!(seeded(6), |(parents in vec(D::any_transform(), 0..12), local in D::any_transform(), as_parts: bool)| {
            let (mut scene, id) = node_under::<D>(&parents, false, rotation_of::<D>(local));
            let turn = D::affine(D::turned(step.to_degrees()));
            let start = D::model(scene.world(id)?);
            for _ in 0..frames {
                let world = turn * scene.world(id)?;
                scene.set_world(id, if as_parts { D::nearest(world).into() } else { Local::Affine(world) })?;
            }
            let angle = step * frames as f64;
            let want = D::model(D::turned(angle.to_degrees())) * linear(start);
            assert_near(linear(D::model(scene.world(id)?)), want, 0.1 * angle);
        });
    }

    fn tiny_growth_of_a_world_adds_up<D>() {
        let growth = D::by_width(f64::from(1.000_001f32), 1.0 + 2e-14);
        let (mut scene, id) = node_under::<D>(&[D::planar([1.0, 2.0], 25.0, [3.0; 2])], false, D::turned(40.0));
        for _ in 0..5000 {
            scene.set_world(id, scene.world(id)? * D::affine(D::scaled(growth, growth)))?;
        }
        let want = growth.powi(5000);
        assert_near(D::model(scene.local(id)?), D::model(D::planar([0.0; 2], 40.0, [want; 2])), 0.1 * (want - 1.0));
    }

    fn setting_what_was_read_in_any_way_changes_nothing<D>() {
        proptest!(seeded(200), |((parents, [local, ..], _) in cases::<D>())| {
            let (mut scene, id) = node_under::<D>(&parents, false, local);
            let (world, exact) = (scene.world(id)?, scene.relative(id, None)?);
            let reads = [D::nearest(world).into(), Local::Affine(exact), D::nearest(exact).into()];
            for read in reads {
                scene.set_world(id, read)?;
                let (after, before) = (D::parts(scene.transform(id)?), D::parts(local));
                prop_assert_eq!((after.1, after.2), (before.1, before.2));
            }
            let (place, _, scale) = D::parts(D::nearest(world));
            let size = D::vector(DVec3::from(D::point(scale).map(f64::abs)));
            let (mut scene, id) = node_under::<D>(&parents.iter().map(|&parent| rotation_of::<D>(parent)).collect::<Vec<_>>(), false, rotation_of::<D>(local));
            scene.set_world(id, D::transform(place, scene.world_rotation(id)?, size))?;
            prop_assert_eq!(D::parts(scene.transform(id)?).1, D::parts(local).1);
        });
    }

    fn a_small_deliberate_change_is_kept<D>() {
        let (mut scene, id) = node_under::<D>(&[], false, D::at(1.0, 0.0));
        let (degrees, growth) = D::by_width((1e-4, f64::from(1.000_004f32)), (5e-12, 1.0 + 2e-13));
        for _ in 0..1000 {
            scene.set_world(id, scene.world(id)? * D::affine(D::planar([0.0; 2], degrees, [growth; 2])))?;
        }
        let want = D::planar([1.0, 0.0], 1000.0 * degrees, [growth.powi(1000); 2]);
        assert_near(D::model(scene.world(id)?), D::model(want), D::tolerance(1e-4));
    }
}
