//! Great distances, and great and tiny sizes.

use kinetree::{
    Affine3, Angle, DQuat, DScene3, DTransform3, DVec3, Inherit, Keep, NodeId, Scene3, SceneError,
    Transform3, Vec3,
};
use proptest::prelude::*;

use crate::spaces::{Graph, TestSpace, in_every_space};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

/// A planet, its moon and a ship, each turned, in metres.
fn system() -> Result<(DScene3, [NodeId; 3]), SceneError> {
    let (mut scene, mut parent) = (DScene3::new(), None);
    let turn = DQuat::from_axis_angle(DVec3::new(0.1, 1.0, 0.3), Angle::from_degrees(37.0));
    for distance in [1.5e11, 3.8e8, 1.84e6] {
        parent = Some(
            scene.insert(parent, DTransform3::from_xyz(distance, 0.0, 0.0).with_rotation(turn))?,
        );
    }
    let ids = [0, 1, 2].map(|index| scene.id_at(index).unwrap());
    Ok((scene, ids))
}

#[test]
fn a_slow_ship_moves_in_f64_and_stands_still_in_f32() -> Result<(), SceneError> {
    let ((mut scene, [_, moon, ship]), mut single) = (system()?, Scene3::new());
    let stuck = single.insert(None, Transform3::from_xyz(1.84e6, 0.0, 0.0))?;
    for _ in 0..600 {
        scene.set_translation(ship, scene.transform(ship)?.translation + DVec3::X / 60.0)?;
        single.set_translation(stuck, single.transform(stuck)?.translation + Vec3::X / 60.0)?;
    }
    assert!(scene.relative(ship, moon)?.translation().distance(DVec3::X * 1_840_010.0) < 1e-6);
    assert_eq!(single.world(stuck)?.translation().x, 1.84e6);
    Ok(())
}

#[test]
fn a_camera_on_one_ship_sees_the_next_where_it_is() -> Result<(), SceneError> {
    let (mut scene, [_, moon, ship]) = system()?;
    let camera = scene.insert(Some(ship), DTransform3::from_xyz(0.0, 1.5, 0.0))?;
    let other = scene.insert(Some(moon), DTransform3::from_xyz(1_840_012.0, 0.0, 16.0))?;
    let mut seen = [Affine3::IDENTITY; 5];
    scene.solve();
    scene.write_relative(camera, &mut seen)?;
    let view = Matrix::translation([0.0, -1.5, 0.0])
        * Matrix::rotation([0.1, 1.0, 0.3], -37f64.to_radians());
    assert!((view * Matrix::translation([12.0, 0.0, 16.0])).distance(seen[other.index()]) < 1e-6);
    Ok(())
}

#[test]
fn a_ship_that_leaves_its_moon_for_the_planet_stays_where_it_is() -> Result<(), SceneError> {
    let (mut scene, [planet, moon, ship]) = system()?;
    let want = Matrix::from(scene.transform(moon)?) * scene.transform(ship)?.into();
    scene.reparent(ship, Some(planet), Keep::World)?;
    assert!(want.distance(scene.relative(ship, planet)?) < 1e-6);
    Ok(())
}

/// The node's local after each edit that takes a world, in a scene that is `size` times as large.
fn edited_at<D: TestSpace>(
    size: f64,
    locals: [D::Transform; 4],
) -> Result<Vec<Matrix>, SceneError> {
    let mut scene = Graph::<D>::new();
    let whole = D::transform(Default::default(), Default::default(), D::vector(DVec3::splat(size)));
    let top = scene.insert(None, whole)?;
    let [first, second] =
        [scene.insert(Some(top), locals[0])?, scene.insert(Some(top), locals[1])?];
    let node = scene.insert(Some(first), locals[2])?;
    let (place, turn, _) = D::parts(locals[3]);
    let place = D::vector(DVec3::from(D::point(place)) * size);
    let mut found = Vec::new();
    for step in 0..7 {
        match step {
            0 => scene.set_world_rotation(node, turn),
            1 => scene.set_world_translation(node, place),
            2 => scene.rotate_around_world(node, place, turn),
            3 => scene.reparent(node, Some(second), Keep::World),
            4 => scene.set_world(node, D::affine(whole) * D::affine(locals[3])),
            5 => scene
                .reparent(node, None, Keep::World)
                .and_then(|()| scene.reparent(node, Some(first), Keep::World)),
            _ => scene.set_inherit(node, Inherit::Unscaled),
        }?;
        found.push(D::model(scene.local(node)?));
    }
    let origin = D::vector(DVec3::from(D::point(D::parts(locals[2]).0)) * size);
    scene.set_local(node, D::transform(origin, turn, D::parts(whole).2))?;
    found.push(D::model(scene.relative(node, second)?));
    Ok(found)
}

in_every_space! {
    fn edits_in_the_world_give_the_same_locals_at_any_size<D>() {
        proptest!(seeded(24), |(locals in [(); 4].map(|()| D::any_transform()))| {
            let want = edited_at::<D>(1.0, locals)?;
            for size in D::by_width([1e-30, 1e-15, 1e15, 1e30], [1e-290, 1e-150, 1e150, 1e290]) {
                for (got, &want) in edited_at::<D>(size, locals)?.into_iter().zip(&want) {
                    assert_near(got, want, D::tolerance(1e-5));
                }
            }
        });
    }
}
