//! Nodes that take only a part of their parent's world.

use kinetree::rig::{Aim, Reach, RigError, TwoBoneIk};
use kinetree::{Angle, Inherit, Keep, Quat, Scene3, SceneError, Transform3, Vec3};

use crate::spaces::{Graph, in_every_space};
use crate::support::matrix::{Matrix, assert_near};

const PARTIAL: [Inherit; 2] = [Inherit::Translation, Inherit::Unscaled];

in_every_space! {
    fn a_tag_takes_only_what_it_inherits<D>() {
        let mut scene = Graph::<D>::new();
        let parent = scene.insert(None, D::planar([5.0, 0.0], 90.0, [3.0; 2]))?;
        let tag = scene.insert(Some(parent), D::at(0.0, 2.0))?;
        for (inherit, want) in PARTIAL.into_iter().zip([D::at(5.0, 2.0), D::planar([3.0, 0.0], 90.0, [1.0; 2])]) {
            scene.set_inherit(tag, inherit)?;
            assert_near(D::model(D::nearest(scene.world(tag)?)), D::model(want), D::tolerance(1e-6));
            assert_near(D::model(D::nearest(scene.solve().world(tag)?)), D::model(want), D::tolerance(1e-6));
            assert_near(D::model(D::nearest(scene.relative(tag, None)?)), D::model(want), D::tolerance(1e-6));
        }
    }

    fn unscaled_follows_a_mirrored_or_flat_parent_round_a_turn<D>() {
        for (scale, kept) in [([2.0, -3.0], [1.0, -1.0]), ([-2.0, -1e-9], [-1.0; 2]), ([0.0, 3.0], [1.0; 2]), (D::by_width([1e-20, -1e-20], [1e-200, -1e-200]), [1.0, -1.0])] {
            let mut scene = Graph::<D>::new();
            let top = scene.insert(None, D::scaled(scale[0], scale[1]))?;
            let parent = scene.insert(Some(top), D::at(0.0, 0.0))?;
            let child = scene.insert(Some(parent), D::at(0.0, 0.0))?;
            scene.set_inherit(child, Inherit::Unscaled)?;
            for degrees in (0..360).step_by(5) {
                scene.set_rotation(parent, D::about_z(degrees as f64))?;
                let want = D::model(D::scaled(kept[0], kept[1])) * D::model(D::turned(degrees as f64));
                assert_near(D::model(kinetree::Local::Affine(scene.world(child)?)), want, D::tolerance(1e-6));
            }
        }
    }

    fn relative_is_precise_far_away<D>() {
        for (inherit, want) in PARTIAL.into_iter().zip([[0.25, -0.5, 0.0], [0.0, -0.25, 0.0]]) {
            let mut scene = Graph::<D>::new();
            let ship = scene.insert(None, D::planar([1e30, 1e7], 90.0, [2.0; 2]))?;
            let seat = scene.insert(Some(ship), D::planar([0.25, 0.0], -90.0, [0.5; 2]))?;
            let tag = scene.insert(Some(ship), D::at(0.25, 0.0))?;
            scene.set_inherit(tag, inherit)?;
            let place = D::point(scene.transform_point(tag, seat, Default::default())?);
            assert_near(Matrix::translation(place), Matrix::translation(want), D::tolerance(1e-6));
        }
    }

    fn a_flattened_parent_does_not_stop_a_keep_world_edit<D>() {
        for (inherit, scale) in PARTIAL.into_iter().flat_map(|inherit| [(inherit, 0.0), (inherit, 2.0)]) {
            let mut scene = Graph::<D>::new();
            let flat = scene.insert(None, D::planar([1.0, 2.0], 30.0, [0.0, scale]))?;
            let node = scene.insert(None, D::at(4.0, 0.0))?;
            scene.set_inherit(node, inherit)?;
            scene.reparent(node, Some(flat), Keep::World)?;
            assert_near(D::model(D::nearest(scene.world(node)?)), D::model(D::at(4.0, 0.0)), D::tolerance(1e-6));
            scene.set_world(node, D::affine(D::at(0.0, 3.0)))?;
            scene.rotate_around_world(node, Default::default(), D::about_z(90.0))?;
            let want = D::model(D::planar([-3.0, 0.0], 90.0, [1.0; 2]));
            assert_near(D::model(D::nearest(scene.relative(None, node)?)), want.inverse().unwrap(), D::tolerance(1e-6));
            assert_eq!(scene.relative(node, flat), Err(SceneError::SingularParent));
        }
    }

    fn an_overflowed_parent_gives_errors<D>() {
        let mut scene = Graph::<D>::new();
        let huge = D::planar([1.0; 2], 10.0, D::by_width([1e38, 1e37], [1e308, 1e307]));
        let parent = (0..12).try_fold(None, |parent, _| scene.insert(parent, huge).map(Some))?;
        let node = scene.insert(parent, D::at(1.0, 0.0))?;
        // The numbers behind an f64 scene have an exponent of their own, which this does not exhaust.
        assert_eq!(scene.world_rotation(node).err(), D::by_width(Some(SceneError::NonFinite), None));
        for inherit in PARTIAL {
            scene.set_inherit(node, inherit)?;
            scene.solve();
            assert_eq!(scene.relative(node, None), Err(SceneError::NonFinite));
            assert_eq!(scene.set_world_translation(node, Default::default()), Err(SceneError::NonFinite));
        }
    }
}

fn tilted(scale: Vec3) -> Transform3 {
    let rotation = Quat::from_xyzw(0.1, 0.5, -0.3, 0.8).normalize_or_identity();
    Transform3 { translation: Vec3::new(0.5, 0.0, 0.25), rotation, scale }
}

#[test]
fn a_parent_flattened_to_a_line_still_points_its_child() -> Result<(), SceneError> {
    let mut scene = Scene3::new();
    let line = tilted(Vec3::new(0.0, 2.0, 0.0));
    let parent = scene.insert(None, line)?;
    let child = scene.insert(Some(parent), Transform3::IDENTITY)?;
    scene.set_inherit(child, Inherit::Unscaled)?;
    let world = scene.world(child)?.to_transform().unwrap();
    assert!((world.scale - Vec3::ONE).length() < 1e-6);
    assert!((world.rotation * Vec3::Y - line.rotation * Vec3::Y).length() < 1e-6);
    Ok(())
}

#[test]
fn aim_hits_its_target_whatever_the_joint_inherits() -> Result<(), RigError> {
    for (inherit, heir) in PARTIAL.into_iter().flat_map(|inherit| [(inherit, 1), (inherit, 2)]) {
        let mut scene = Scene3::new();
        let top = scene.insert(None, tilted(Vec3::new(0.0, 2.0, 3.0)))?;
        let mount = scene.insert(Some(top), tilted(Vec3::new(1.0, -2.0, 1.5)))?;
        let gun = scene.insert(Some(mount), tilted(Vec3::ONE))?;
        scene.set_inherit(mount, Inherit::Unscaled)?;
        scene.set_inherit([top, mount, gun][heir], inherit)?;
        let (aim, target) =
            (Aim::cone(Vec3::X, Angle::from_degrees(180.0))?, Vec3::new(3.0, 4.0, -5.0));
        assert_eq!(aim.apply_to_scene(&mut scene, gun, target)?, Reach::Reached);
        let seen = Matrix::from(scene.world(gun)?).inverse().unwrap().point([3.0, 4.0, -5.0]);
        assert!(seen[1].hypot(seen[2]) < 1e-5 * seen[0], "{seen:?}");
        let origin = scene.world(gun)?.translation();
        assert_eq!(aim.apply_to_scene(&mut scene, gun, origin)?, Reach::NoDirection);
    }
    Ok(())
}

#[test]
fn a_limb_with_unscaled_bones_reaches_or_is_refused() -> Result<(), RigError> {
    let mut scene = Scene3::new();
    let body = scene.insert(None, tilted(Vec3::new(1.0, 2.0, 3.0)))?;
    let shoulder = scene.insert(Some(body), tilted(Vec3::new(2.0, -1.0, 0.5)))?;
    let elbow = scene.insert(Some(shoulder), tilted(Vec3::new(1.5, 1.0, 3.0)))?;
    let tip = scene.insert(Some(elbow), Transform3::from_xyz(0.6, 0.0, 0.0))?;
    let (limb, target) = ([shoulder, elbow, tip], Vec3::new(1.0, 0.4, 0.5));
    let ik = TwoBoneIk::from_pole_vector(Vec3::Z);
    scene.set_inherit(elbow, Inherit::Unscaled)?;
    scene.set_inherit(tip, Inherit::Unscaled)?;
    assert_eq!(ik.apply_to_scene(&mut scene, limb, target), Err(RigError::NotALimb));
    for inherit in PARTIAL {
        scene.set_inherit(shoulder, inherit)?;
        assert_eq!(ik.apply_to_scene(&mut scene, limb, target)?, Reach::Reached);
        assert!((scene.world(tip)?.translation() - target).length() < 1e-5);
    }
    scene.set_inherit(tip, Inherit::Translation)?;
    assert_eq!(ik.apply_to_scene(&mut scene, limb, target), Err(RigError::NotALimb));
    Ok(())
}
