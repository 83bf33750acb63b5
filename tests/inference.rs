//! Callers that lean on type inference, which a new impl or name can break without any item changing.
//!
//! Many of these build only because one impl fits. Do not add a suffix or an annotation to make one
//! build: the addition that broke it would break users too.

use std::any::{type_name, type_name_of_val};

use kinetree::motion::Interpolation::Linear;
use kinetree::motion::*;
use kinetree::rig::*;
use kinetree::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Checks the type that was inferred without steering it, as an annotation would.
#[track_caller]
fn assert_is<T>(value: &impl Sized) {
    assert_eq!(type_name_of_val(value), type_name::<T>());
}

#[test]
fn a_track_of_literals_is_f32() -> Outcome {
    assert_eq!(Track::new(Linear, &[0.0, 1.0], &[0.0, 8.0])?.sample(0.5).abs(), 4.0);
    let track = Track::new(Linear, &[0.0, 1.0], &[0.0, 8.0])?;
    assert_is::<f32>(&track.sample(0.5));
    assert_is::<f32>(&track.sample(1));
    assert_is::<f32>(&track.sample_with(0.5, &mut Default::default()));
    Ok(())
}

#[test]
fn smoothing_of_literals_is_f32() -> Outcome {
    let smoothing = Smoothing::from_half_life(1.0)?;
    assert_eq!(smoothing.step(0.0, 8.0, 1.0).round(), 4.0);
    assert_is::<f32>(&smoothing.step(0.0, 8.0, 1.0));
    assert_is::<Vec3>(&smoothing.step(Vec3::ZERO, [8.0, 0.0, 0.0].into(), 1.0));
    Ok(())
}

#[test]
fn a_literal_scales_an_angle() {
    let angle = Angle::from_degrees(30.0);
    assert_eq!((2.0 * angle).to_degrees(), 60.0);
    assert_eq!((angle * 2.0).to_degrees(), 60.0);
    assert_eq!((angle / 2.0).to_degrees(), 15.0);
    assert_eq!((angle * 2u8.into()).to_degrees(), 60.0);
    assert_eq!((angle / 2u8.into()).to_degrees(), 15.0);
    assert_eq!((angle + Default::default() - Default::default()).to_degrees(), 30.0);

    let (left, right) = (2.0, 2.0);
    assert_eq!(left * angle, angle * right);
    assert_is::<(f32, f32)>(&(left, right));
}

#[test]
fn literals_beside_a_vector_are_f32() {
    macro_rules! check {
        ($($name:ident)+) => {$(
            assert_eq!((2.0 * $name::X).length(), 2.0);
            assert_eq!((2.0 / $name::ONE).x, 2.0);
            assert_eq!((2.0 + $name::X).x, 3.0);
            assert_eq!((2.0 - $name::X).x, 1.0);
            assert_eq!(($name::X * 2.0).length(), 2.0);
            assert_eq!(($name::X / 2.0).length(), 0.5);
            assert_eq!(($name::X + 2.0).x, 3.0);
            assert_eq!(($name::X - 2.0).x, -1.0);

            let (left, right, assigned) = (2.0, 2.0, 2.0);
            let mut vector = left * $name::X * right;
            vector *= assigned;
            assert_eq!(vector.x, 8.0);
            assert_is::<(f32, f32, f32)>(&(left, right, assigned));
        )+};
    }
    check!(Vec2 Vec3 Vec4);
}

#[test]
fn literals_scale_matrices_and_quaternions() {
    macro_rules! check {
        ($($name:ident)+) => {$(
            assert_eq!((2.0 * $name::IDENTITY).transpose().x_axis.x, 2.0);
            assert_eq!(($name::IDENTITY * 2.0).transpose().x_axis.x, 2.0);
            assert_eq!(($name::IDENTITY / 2u8.into()).x_axis.x, 0.5);
            assert_eq!(($name::IDENTITY + Default::default()).x_axis.x, 2.0);
        )+};
    }
    check!(Mat3 Mat4);
    assert_eq!((Quat::IDENTITY * 2.0).length(), 2.0);
    assert_eq!((Quat::IDENTITY / 2u8.into()).length(), 0.5);
}

#[test]
fn arrays_and_tuples_of_literals_are_f32() {
    macro_rules! check {
        ($($name:ident: $literals:expr => $inferred:ty;)+) => {$(
            let literals = $literals;
            assert_eq!($name::from(literals).length(), 5.0);
            assert_is::<$inferred>(&literals);
        )+};
    }
    check! {
        Vec2: [3.0, 4.0] => [f32; 2];
        Vec3: [3.0, 4.0, 0.0] => [f32; 3];
        Vec4: [3.0, 4.0, 0.0, 0.0] => [f32; 4];
        Quat: [3.0, 4.0, 0.0, 0.0] => [f32; 4];
        Vec2: (3.0, 4.0) => (f32, f32);
        Vec3: (3.0, 4.0, 0.0) => (f32, f32, f32);
        Vec4: (3.0, 4.0, 0.0, 0.0) => (f32, f32, f32, f32);
    }
}

#[test]
fn a_pattern_is_enough_for_into() {
    let (x, _) = Vec2::X.into();
    let (_, y, _) = Vec3::Y.into();
    let (_, _, z, _) = Vec4::Z.into();
    assert_eq!(x.min(y.abs()).min(z.abs()), 1.0);
    assert_is::<(f32, f32, f32)>(&(x, y, z));

    assert_is::<[f32; 2]>(&<[_; 2]>::from(Vec2::X));
    assert_is::<[f32; 3]>(&<[_; 3]>::from(Vec3::X));
    assert_is::<[f32; 4]>(&<[_; 4]>::from(Vec4::X));
    assert_is::<[f32; 4]>(&<[_; 4]>::from(Quat::IDENTITY));
}

#[test]
fn sums_and_products_take_their_type_from_their_use() {
    let total = [Vec3::X, Vec3::Y].iter().map(|&axis| 2.0 * axis).sum();
    assert_eq!(Vec3::new(2.0, 2.0, 0.0), total);
    let right_angles = [Angle::from_degrees(90.0); 2];
    assert_eq!((Angle::ZERO + right_angles.iter().sum()).to_degrees(), 180.0);
    assert!(Quat::IDENTITY == [Quat::IDENTITY; 2].iter().product());
    assert!(Affine3::IDENTITY == [Affine3::IDENTITY; 2].into_iter().product());
    assert!(Mat4::IDENTITY == [Mat4::IDENTITY; 2].iter().product());
}

#[test]
fn the_right_side_of_a_comparison_is_inferred() {
    macro_rules! check {
        ($($name:ident)+) => {$(assert!($name::default() == Default::default());)+};
    }
    check!(Angle Vec2 Vec3 Vec4 Rot2 Quat Mat3 Mat4 Affine2 Affine3 Transform2 Transform3);
    assert!(Angle::from_degrees(1.0) > Default::default());
    assert!(Vec3::X == [1.0, 0.0, 0.0].into());
    assert!(Rot2::IDENTITY == Angle::ZERO.into());
    assert!(Affine3::IDENTITY == Transform3::IDENTITY.into());
    assert!(Mat4::IDENTITY == Affine3::IDENTITY.into());
    assert!(Mat3::IDENTITY == Transform2::IDENTITY.into());
}

#[test]
fn a_scene_infers_its_arguments() -> Outcome {
    let mut scene = FixedScene3::<2>::new();
    let root = scene.insert(None, Transform3::IDENTITY)?;
    let child = scene.insert(root.into(), Affine3::IDENTITY)?;
    scene.set_local(child, Local::from(Transform3::from_xyz(0.0, 2.0, 0.0)))?;
    scene.set_translation(root, [1.0, 0.0, 0.0].into())?;
    scene.set_rotation(root, Default::default())?;
    assert_eq!(scene.world(child)?.translation(), (1.0, 2.0, 0.0).into());

    let mut flat = FixedScene2::<1>::new();
    let node = flat.insert(None, Transform2::IDENTITY)?;
    flat.set_rotation(node, Angle::ZERO.into())?;
    flat.set_world(node, Transform2::from_xy(1.0, 2.0))?;
    assert_eq!(flat.world(node)?.translation(), [1.0, 2.0].into());
    Ok(())
}

#[test]
fn a_local_or_a_slice_of_them_chooses_the_space() -> Outcome {
    assert_is::<Local<Dim2>>(&Local::from(Transform2::IDENTITY));
    assert_is::<Local<Dim2>>(&Local::from(Affine2::IDENTITY));
    assert_is::<Local<Dim3>>(&Local::from(Transform3::IDENTITY));
    assert_is::<Local<Dim3>>(&Local::from(Affine3::IDENTITY));

    let mut scene = Scene::<_, Fixed<1>>::default();
    scene.insert(None, Transform3::IDENTITY)?;
    assert_is::<FixedScene3<1>>(&scene);

    let mut worlds = [Default::default(); 2];
    solver::solve(&[solver::NO_PARENT, 0], &[Transform3::from_xyz(1.0, 0.0, 0.0); 2], &mut worlds)?;
    assert_is::<[Affine3; 2]>(&worlds);
    assert_eq!(worlds[1].translation().x, 2.0);

    let mut worlds = [Default::default()];
    solver::solve_children(&Default::default(), &[Transform2::from_xy(1.0, 0.0)], &mut worlds)?;
    assert_eq!(worlds[0].translation().x, 1.0);
    Ok(())
}

#[test]
fn one_pose_chooses_the_space_of_the_others() -> Outcome {
    let mut pose = [Default::default()];
    blend(&mut pose, &[Transform3::from_xyz(8.0, 0.0, 0.0)], 0.5, Some(&[0.5]))?;
    assert_eq!(pose[0].translation.x, 2.0);

    let mut pose = [Transform2::from_xy(1.0, 0.0)];
    add_layer(&mut pose, &[Default::default()], &[Default::default()], 1.0, None)?;
    assert_eq!(pose[0].translation.x, 1.0);

    let mut matrices = [Mat4::ZERO];
    palette(&[Affine3::IDENTITY], 0..1, &[Default::default()], &mut matrices)?;
    assert_eq!(matrices, [Mat4::IDENTITY]);
    Ok(())
}

/// A name that two globs bring in is an error only where it is used, so this uses every one.
#[allow(unused_imports)]
mod globs {
    mod all {
        pub use kinetree::{motion::*, rig::*, solver::*, *};
    }

    use all::{
        Affine2, Affine3, Aim, Aim2, Aim3, Angle, Animatable, Belt, BeltError, BeltSegment,
        Channel, Channel2, Channel3, Clip, Clip2, Clip3, Cursor, Curve, CurvePoint, Dim2, Dim3,
        EulerRot, Fixed, FixedScene2, FixedScene3, Interpolation, Keep, Local, Mat3, Mat4,
        NO_PARENT, NodeId, Oscillator, OscillatorError, Path, PathError, PathSample, Placement,
        ProjectionError, Pulley, Quat, Reach, RigError, RigSpace, Rot2, Scene, SceneError,
        Smoothing, SmoothingError, Solved, Space, Station, Storage, Track, TrackError, Transform2,
        Transform3, TwoBoneIk, TwoBoneIk2, TwoBoneIk3, Vec2, Vec3, Vec4, Wrap, add_layer, blend,
        lessons, motion, palette, palette_from_scene, rig, solve, solve_children,
        solve_planar_children, solver,
    };
    #[cfg(feature = "alloc")]
    use all::{Growable, Scene2, Scene3};
}

#[cfg(feature = "mint")]
#[test]
fn mint_values_are_of_f32() {
    assert_eq!(mint::Vector2::from(Vec2::X).x.abs(), 1.0);
    assert_eq!(mint::Vector3::from(Vec3::X).x.abs(), 1.0);
    assert_eq!(mint::Point3::from(Vec3::X).x.abs(), 1.0);
    assert_eq!(mint::Vector4::from(Vec4::X).x.abs(), 1.0);
    assert_eq!(mint::Quaternion::from(Quat::IDENTITY).s.abs(), 1.0);
    assert_eq!(mint::ColumnMatrix4::from(Mat4::IDENTITY).x.x.abs(), 1.0);

    let point = mint::Point3 { x: 1.0, y: 0.0, z: 0.0 };
    assert_eq!(Vec3::from(point), Vec3::X);
    assert_is::<f32>(&point.x);
}

#[cfg(feature = "approx")]
#[test]
fn approx_infers_the_right_side_and_the_tolerance() {
    let epsilon = 1e-6;
    approx::assert_abs_diff_eq!(Vec3::X, [1.0, 0.0, 0.0].into(), epsilon = epsilon);
    assert_is::<f32>(&epsilon);
    approx::assert_relative_eq!(Quat::IDENTITY, Default::default(), max_relative = 1e-6);
    approx::assert_ulps_eq!(Mat4::IDENTITY, Affine3::IDENTITY.into());
    approx::assert_abs_diff_eq!(Angle::ZERO, Default::default());
}
