use kinetree::motion::Interpolation::{Cubic, Linear};
use kinetree::motion::Track;
use kinetree::motion::Wrap::{Clamp, Loop, PingPong};
use kinetree::rig::{Channel2, Channel3, Clip2, Clip3, RigError};
use kinetree::{Angle, Quat, Transform2, Transform3, Vec2, Vec3};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::prelude::*;

use crate::floats::{double, single};
use crate::strand::degrees;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};
use crate::timeline::wrap;

const LAP: &[f32] = &[0.0, 1.0];
const REST: [Transform3; 1] = [Transform3::IDENTITY];

fn channels<'a>(times: &'a [f32], places: &'a [Vec3], rotations: &'a [Quat]) -> [Channel3<'a>; 2] {
    [
        Channel3::translation(0, Track::new(Linear, times, places).unwrap()),
        Channel3::rotation(0, Track::new(Linear, times, rotations).unwrap()),
    ]
}

#[test]
fn four_laps_of_a_quarter_turn_end_where_they_began() {
    let rotations = [Quat::IDENTITY, Quat::from_rotation_y(degrees(90.0))];
    let channels = channels(LAP, &[Vec3::ZERO, Vec3::Z], &rotations);
    let clip = Clip3::new(&channels).with_wrap(Loop);
    let two_laps = Matrix::translation([1.0, 0.0, 1.0]) * Matrix::scale([-1.0, 1.0, -1.0]);
    assert_near(clip.root_motion(0, &REST, 0.0, 2.0).unwrap(), two_laps, 1e-6);
    for (steps, start, laps) in [(1, 0.0, 4.0), (1_000, 0.0, 4.0), (7, 0.3, -4.0), (1, 0.3, 4e6)] {
        let mut character = Transform3::IDENTITY;
        let time = |step: i32| start + laps * f64::from(step) / f64::from(steps);
        for step in 0..steps {
            let motion = clip.root_motion(0, &REST, time(step), time(step + 1)).unwrap();
            character.translation = character.transform_point(motion.translation);
            character.rotate_local(motion.rotation);
        }
        assert_near(character, Matrix::identity(), if steps == 1 { 1e-6 } else { 1e-5 });
    }
}

#[test]
fn the_same_square_in_2d() {
    let channels = [
        Channel2::translation(0, Track::new(Linear, LAP, &[Vec2::ZERO, Vec2::X]).unwrap()),
        Channel2::angle(0, Track::new(Linear, LAP, &[Angle::ZERO, Angle::QUARTER_TURN]).unwrap()),
    ];
    let (clip, rest) = (Clip2::new(&channels).with_wrap(Loop), [Transform2::IDENTITY]);
    let motion = |from, to| clip.root_motion(0, &rest, from, to).unwrap();
    let turned = |turns: f64| Matrix::rotation([0.0, 0.0, 1.0], turns * std::f64::consts::TAU);
    assert_near(motion(0.0, 2.5), Matrix::translation([0.5, 1.0, 0.0]) * turned(0.625), 1e-6);
    assert_near(motion(0.0, -1.0), Matrix::translation([0.0, 1.0, 0.0]) * turned(-0.25), 1e-6);
    assert_near(motion(0.0, 4.0), Matrix::identity(), 1e-6);
    let steps = (0..1_000).map(|i| motion(f64::from(i) * 0.004, f64::from(i + 1) * 0.004));
    let walked = steps.fold(Matrix::identity(), |world, step| world * step.into());
    assert_near(walked, Matrix::identity(), 1e-5);
}

#[test]
fn a_straight_walk_is_in_the_rest_poses_frame_without_its_scale() {
    let track = Track::new(Linear, LAP, &[Vec3::ZERO, Vec3::X]).unwrap();
    let rotation = Quat::from_rotation_z(degrees(90.0));
    let rest = [Transform3::from_rotation(rotation).with_scale(Vec3::new(0.0, -2.0, 3.0))];
    for track in [track, track.with_wrap(Loop)] {
        let channels = [Channel3::translation(0, track)];
        let clip = Clip3::new(&channels).with_wrap(Loop);
        for laps in [0.25, -3.5, 1e15, 1e30] {
            let motion = clip.root_motion(0, &rest, 0.0, laps).unwrap();
            assert_eq!((motion.rotation, motion.scale), (Quat::IDENTITY, Vec3::ONE));
            assert!((motion.translation / laps as f32).abs_diff_eq(-Vec3::Y, 1e-6));
        }
        assert_eq!(clip.root_motion(0, &rest, 0.0, 1e39), Err(RigError::NonFinite));
    }
}

#[test]
fn only_a_loop_travels_beyond_its_range() {
    let channels = channels(LAP, &[Vec3::ZERO, Vec3::X], &[Quat::IDENTITY; 2]);
    let clip = Clip3::new(&channels).with_range(0.25, 0.75).unwrap();
    let x = |wrap| clip.with_wrap(wrap).root_motion(0, &REST, 0.0, 1.875).unwrap().translation.x;
    assert_eq!([Clamp, Loop, PingPong].map(x), [0.5, 1.875, 0.125]);
}

#[test]
fn bad_input_is_refused() {
    let huge = [Vec3::splat(3e38); 6];
    let channels = [Channel3::translation(0, Track::new(Cubic, &[0.0, 99.0], &huge).unwrap())];
    let clip = Clip3::new(&channels);
    let missing = RigError::JointOutOfRange { joint: 1, count: 1 };
    assert_eq!(clip.root_motion(1, &REST, 0.0, 0.0), Err(missing));
    assert_eq!(clip.root_motion(0, &REST, 0.0, 0.0), Ok(Transform3::IDENTITY));
    assert_eq!(clip.root_motion(0, &REST, 0.0, 20.0), Err(RigError::NonFinite));
    assert_eq!(clip.root_motion(0, &REST, f64::NAN, 0.0), Err(RigError::NonFinite));
    let bad = [Transform3::from_xyz(f32::NAN, 0.0, 0.0)];
    assert_eq!(clip.root_motion(0, &bad, 0.0, 0.0), Err(RigError::NonFinite));
}

proptest! {
    #![proptest_config(seeded(1_000))]

    /// From key to key, so that the model needs no interpolation.
    #[test]
    fn a_loop_matches_one_matrix_product_for_each_key(
        places in uniform4(generate::vec3(2.0)),
        rotations in uniform4(generate::quat()),
        (from, to) in (-40..40i32, -40..40i32),
    ) {
        let channels = channels(&[1.0, 1.5, 2.0, 2.5], &places, &rotations);
        let clip = Clip3::new(&channels).with_wrap(Loop).with_range(1.0, 2.5).unwrap();
        let key = |i: usize| Matrix::from(Transform3::from_translation(places[i]).with_rotation(rotations[i]));
        let forwards = (from.min(to)..from.max(to)).fold(Matrix::identity(), |total, step: i32| {
            let i = step.rem_euclid(3) as usize;
            total * key(i).inverse().unwrap() * key(i + 1)
        });
        let time = |step: i32| 1.0 + 0.5 * f64::from(step);
        let want = if from <= to { forwards } else { forwards.inverse().unwrap() };
        assert_near(clip.root_motion(0, &REST, time(from), time(to)).unwrap(), want, 3e-7);
    }

    #[test]
    fn any_floats_give_a_rigid_motion_or_an_error(
        places in uniform2(uniform3(single()).prop_map(Vec3::from_array)),
        rotations in uniform2(uniform4(single()).prop_map(Quat::from_array)),
        (end, wrap, from, to) in (single(), wrap(), double(), double()),
    ) {
        let channels = channels(LAP, &places, &rotations);
        let clip = Clip3::new(&channels).with_wrap(wrap).with_range(0.0, end.abs()).unwrap();
        match clip.root_motion(0, &REST, from, to) {
            Ok(motion) => prop_assert!(motion.is_finite() && motion.rotation.is_normalized()),
            Err(error) => prop_assert_eq!(error, RigError::NonFinite),
        }
    }
}
