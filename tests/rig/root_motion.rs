//! Travel: extracting it, chaining its laps, and moving a body by it.

use std::f64::consts::TAU;

use kinetree::motion::Interpolation::{self, Cubic, Linear, Step};
use kinetree::motion::Track;
use kinetree::motion::Wrap::{Clamp, Loop, PingPong};
use kinetree::rig::{Channel2, Channel3, Clip2, Clip3, OwnedClip3, RigError, Skeleton2, Skeleton3};
use kinetree::solver::NO_PARENT;
use kinetree::{Angle, DTransform3, Quat, Transform2, Transform3, Vec2, Vec3};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::floats::{double, single};
use crate::strand::degrees;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};
use crate::timeline::wrap;

const LAP: &[f32] = &[0.0, 1.0];

fn one_joint() -> Skeleton3 {
    Skeleton3::new([NO_PARENT], [Transform3::IDENTITY]).unwrap()
}

fn looping(joint: usize, times: &[f32], places: &[Vec3], rotations: &[Quat]) -> OwnedClip3 {
    let channels = [
        Channel3::translation(joint, Track::new(Linear, times, places).unwrap()),
        Channel3::rotation(joint, Track::new(Linear, times, rotations).unwrap()),
    ];
    OwnedClip3::new(&channels).with_wrap(Loop)
}

fn in_place(times: &[f32], places: &[Vec3], rotations: &[Quat]) -> OwnedClip3 {
    looping(0, times, places, rotations).extract_travel(&one_joint(), 0, Vec3::Y).unwrap()
}

/// Where a body that starts at the origin is after `steps` equal steps.
fn walked(clip: &OwnedClip3, from: f64, to: f64, steps: u32) -> DTransform3 {
    let time = |step: u32| from + (to - from) * f64::from(step) / f64::from(steps);
    let mut body = DTransform3::IDENTITY;
    for step in 0..steps {
        clip.info().travel(time(step), time(step + 1)).unwrap().move_body(&mut body).unwrap();
    }
    body
}

/// Each joint's world at `time`, on a body that has travelled there from the time zero.
fn worlds(clip: &OwnedClip3, skeleton: &Skeleton3, time: f64) -> Vec<Matrix> {
    let (body, mut pose) = (Matrix::from(walked(clip, 0.0, time, 1)), skeleton.rest().to_vec());
    clip.sample(time, &mut pose).unwrap();
    let mut worlds: Vec<Matrix> = Vec::new();
    for (&parent, local) in skeleton.parents().iter().zip(pose) {
        worlds.push(*worlds.get(parent as usize).unwrap_or(&body) * local.into());
    }
    worlds
}

fn about_y(turns: f64) -> Matrix {
    Matrix::rotation([0.0, 1.0, 0.0], turns * TAU)
}

#[test]
fn a_turned_or_leaning_root_travels_over_the_ground() {
    for rotation in [90.0, 10.0].map(|angle| Quat::from_rotation_x(degrees(angle))) {
        let clip = in_place(LAP, &[Vec3::ZERO, Vec3::Z], &[rotation; 2]);
        assert_near(walked(&clip, 0.0, 10.0, 600), Matrix::translation([0.0, 0.0, 10.0]), 1e-12);
        assert_eq!(clip.info().ground_speed(), 1.0);
    }
}

#[test]
fn hips_under_a_turned_and_scaled_armature_travel_in_the_models_units() {
    let armature = Transform3::from_rotation(Quat::from_rotation_x(degrees(-90.0)))
        .with_scale(Vec3::splat(0.01));
    let skeleton = Skeleton3::new([NO_PARENT, 0], [armature, Transform3::IDENTITY]).unwrap();
    let places = [Vec3::new(0.0, 0.0, 100.0), Vec3::new(0.0, -150.0, 100.0)];
    let clip = looping(1, LAP, &places, &[Quat::IDENTITY; 2]);
    let clip = clip.extract_travel(&skeleton, 1, Vec3::Y * 7.0).unwrap();
    let hips = Matrix::translation([0.0, 1.0, 3.0]) * armature.into();
    assert_near(worlds(&clip, &skeleton, 2.0)[1], hips, 1e-6);

    // The hips' own local is in place, so masks and blends need not know about the armature.
    let mut pose = skeleton.rest().to_vec();
    clip.sample(0.6, &mut pose).unwrap();
    assert!(pose[0] == armature && pose[1].translation.abs_diff_eq(places[0], 1e-4));
}

#[test]
fn hips_that_end_each_lap_pitched_stay_level() {
    let rotations = [Quat::IDENTITY, Quat::from_rotation_x(degrees(1.0))];
    let clip = in_place(LAP, &[Vec3::Y, Vec3::Y + Vec3::Z], &rotations);
    assert_near(walked(&clip, 0.0, 30.0, 1_800), Matrix::translation([0.0, 0.0, 30.0]), 1e-12);
}

#[test]
fn bob_lean_and_sway_stay_in_the_pose() {
    let times: Vec<f32> = (0..=30).map(|key| key as f32 / 30.0).collect();
    let wave = |time: f32| degrees(360.0 * (time % 1.0) + 40.0).sin();
    for speed in [0.0, 1.25, 4.0] {
        let place = |&t: &f32| Vec3::new(0.04 * wave(t), 1.0 + 0.05 * wave(2.0 * t), speed * t);
        let attitude = |&t: &f32| {
            Quat::from_rotation_y(degrees(5.0 * wave(t))) * Quat::from_rotation_x(degrees(12.0))
        };
        let (places, rotations): (Vec<_>, Vec<_>) =
            times.iter().map(|t| (place(t), attitude(t))).unzip();
        let clip = in_place(&times, &places, &rotations);
        // No part of a stride turns or leaves the line, so no weighting of the parts can.
        for step in 0..100 {
            let travel =
                clip.info().travel(0.013 * f64::from(step), 0.013 * f64::from(step + 1)).unwrap();
            assert_eq!(travel.turn(), Angle::ZERO);
            assert!(travel.translation().abs_diff_eq(Vec3::Z * speed * 0.013, 1e-6));
        }
        assert_eq!(clip.info().ground_speed(), speed);
    }
}

#[test]
fn a_loop_that_all_but_closes_stays_where_it_is() {
    let rotations = [Quat::IDENTITY, Quat::from_rotation_y(degrees(0.003))];
    let clip = in_place(LAP, &[Vec3::Y, Vec3::new(1e-4, 1.0, 0.0)], &rotations);
    assert_eq!(walked(&clip, 0.0, 600.0, 7), DTransform3::IDENTITY);
}

#[test]
fn a_somersault_is_no_turn_and_a_lunge_is_no_sway() {
    let times = [0.0, 0.25, 0.5, 0.75, 1.0];
    let over = |time: f32| Quat::from_axis_angle(Vec3::new(1.0, 0.02, 0.1), degrees(360.0 * time));
    let roll = in_place(&times, &times.map(|time| Vec3::Y + Vec3::Z * time), &times.map(over));
    assert_near(walked(&roll, 0.0, 1.5, 90), Matrix::translation([0.0, 0.0, 1.5]), 1e-6);

    let places = [Vec3::Y, Vec3::Y + Vec3::Z, Vec3::Y];
    let lunge = in_place(&[0.0, 0.5, 1.0], &places, &[Quat::IDENTITY; 3]);
    assert_near(walked(&lunge, 0.0, 7.5, 1), Matrix::translation([0.0, 0.0, 1.0]), 1e-12);
    assert_eq!(lunge.info().ground_speed(), 2.0);
}

#[test]
fn only_a_climb_leaves_the_ground() {
    let ladder = looping(0, LAP, &[Vec3::Y, Vec3::new(0.0, 1.5, 0.25)], &[Quat::IDENTITY; 2]);
    let level = ladder.extract_travel(&one_joint(), 0, Vec3::Y).unwrap();
    let climb = ladder.extract_climb(&one_joint(), 0, Vec3::Y).unwrap();
    assert_near(
        worlds(&level, &one_joint(), 4.5)[0],
        Matrix::translation([0.0, 1.25, 1.125]),
        1e-7,
    );
    assert_near(
        worlds(&climb, &one_joint(), 4.5)[0],
        Matrix::translation([0.0, 3.25, 1.125]),
        1e-7,
    );
    assert_eq!(climb.info().ground_speed(), 0.25);
}

#[test]
fn a_square_closes_after_a_day_in_either_direction() {
    let rotations = [Quat::IDENTITY, Quat::from_rotation_y(degrees(90.0))];
    let clip = in_place(LAP, &[Vec3::X, Vec3::X + Vec3::Z], &rotations);
    let corner = Matrix::translation([2.0, 0.0, 1.0]) * about_y(0.5);
    assert_near(worlds(&clip, &one_joint(), 2.0)[0], corner, 1e-6);
    for (steps, start, laps) in
        [(1, 0.0, 4.0), (7, 0.3, -4.0), (1, 0.3, 4e9), (100_003, 0.1, 86_400.0)]
    {
        assert_near(walked(&clip, start, start + laps, steps), Matrix::identity(), 1e-6);
    }
}

#[test]
fn only_a_loop_travels_beyond_its_range() {
    let clip = in_place(LAP, &[Vec3::ZERO, Vec3::X], &[Quat::IDENTITY; 2]);
    let clip = clip.with_range(0.25, 0.75).unwrap();
    let x = |wrap| clip.clone().with_wrap(wrap).info().travel(0.0, 1.875).unwrap().translation().x;
    assert_eq!([Clamp, Loop, PingPong].map(x), [0.5, 1.875, 0.125]);
}

#[test]
fn a_track_that_loops_by_itself_completes_its_lap() {
    let track = Track::new(Linear, LAP, &[Vec3::ZERO, Vec3::X]).unwrap().with_wrap(Loop);
    let channels = [Channel3::translation(0, track)];
    let clip =
        Clip3::new(&channels).with_wrap(Loop).extract_travel(&one_joint(), 0, Vec3::Y).unwrap();
    for laps in [0.25, -3.5, 1e15, 1e30] {
        assert_eq!(clip.info().travel(0.0, laps).unwrap().translation(), Vec3::X * laps as f32);
    }
    assert_eq!(clip.info().travel(0.0, 1e39), Err(RigError::NonFinite));
}

#[test]
fn a_mirrored_2d_body_takes_the_mirrored_path() {
    let channels = [
        Channel2::translation(0, Track::new(Linear, LAP, &[Vec2::ZERO, Vec2::X]).unwrap()),
        Channel2::angle(0, Track::new(Linear, LAP, &[Angle::ZERO, Angle::QUARTER_TURN]).unwrap()),
    ];
    let skeleton = Skeleton2::new([NO_PARENT], [Transform2::IDENTITY]).unwrap();
    let extract = |up| Clip2::new(&channels).with_wrap(Loop).extract_travel(&skeleton, 0, up);
    let clip = extract(Vec3::Z).unwrap();
    let path =
        Matrix::translation([0.5, 1.0, 0.0]) * Matrix::rotation([0.0, 0.0, 1.0], 0.625 * TAU);
    for scale in [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::new(2.0, -2.0), Vec2::splat(-3.0)] {
        let mut body = Transform2::from_scale(scale);
        for step in 0..150 {
            let travel = clip.info().travel(f64::from(step) / 60.0, f64::from(step + 1) / 60.0);
            travel.unwrap().move_body(&mut body).unwrap();
        }
        assert_near(body, Matrix::from(Transform2::from_scale(scale)) * path, 1e-5);
    }

    // From the side, a rotation is a lean.
    let travel = extract(Vec3::Y).unwrap().info().travel(0.0, 2.5).unwrap();
    assert_eq!((travel.translation(), travel.turn()), (Vec2::X * 2.5, Angle::ZERO));
    assert_eq!(extract(Vec3::ONE), Err(RigError::InvalidAxis));
}

#[test]
fn whole_turns_between_two_keys_are_counted() {
    let angles = [Angle::ZERO, degrees(-1440.0)];
    let channels = [Channel2::angle(0, Track::new(Linear, LAP, &angles).unwrap())];
    let skeleton = Skeleton2::new([NO_PARENT], [Transform2::IDENTITY]).unwrap();
    let spin = Clip2::new(&channels).extract_travel(&skeleton, 0, Vec3::Z).unwrap();
    assert_eq!(spin.info().travel(0.0, 1.0).unwrap().turn(), angles[1]);
}

#[test]
fn bad_input_is_refused() {
    let huge = [Vec3::splat(3e38); 6];
    let channels = [Channel3::translation(0, Track::new(Cubic, &[0.0, 99.0], &huge).unwrap())];
    let error =
        |joint, up| Clip3::new(&channels).extract_travel(&one_joint(), joint, up).unwrap_err();
    assert_eq!(error(1, Vec3::Y), RigError::JointOutOfRange { joint: 1, count: 1 });
    assert_eq!(error(0, Vec3::ZERO), RigError::InvalidAxis);
    assert_eq!(error(0, Vec3::splat(f32::NAN)), RigError::NonFinite);
    assert_eq!(error(0, Vec3::Y), RigError::NonFinite);

    let track = Track::new(Linear, LAP, &[Vec3::ZERO, Vec3::X]).unwrap().with_wrap(Loop);
    let endless =
        OwnedClip3::new(&[Channel3::translation(0, track)]).with_range(0.0, 1e30).unwrap();
    assert_eq!(endless.extract_travel(&one_joint(), 0, Vec3::Y), Err(RigError::TooLarge));

    let clip = in_place(LAP, &[Vec3::ZERO, Vec3::X], &[Quat::IDENTITY; 2]);
    assert_eq!(clip.extract_travel(&one_joint(), 0, Vec3::Y), Err(RigError::AlreadyInPlace));
    assert_eq!(clip.info().travel(f64::NAN, 0.0), Err(RigError::NonFinite));
    let far = Transform3::from_xyz(3e38, 0.0, 0.0);
    let mut body = far;
    let moved = clip.info().travel(0.0, 3e38).unwrap().move_body(&mut body);
    assert_eq!((moved, body), (Err(RigError::NonFinite), far));
}

fn scale() -> impl Strategy<Value = Vec3> {
    select(vec![Vec3::ONE, Vec3::splat(0.5), Vec3::new(-2.0, 2.0, 2.0), Vec3::new(1.0, 2.0, 0.5)])
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Joint 2 is named. Joints 3 to 5 are below it, beside it, and a second root.
    #[test]
    fn the_body_and_the_pose_put_each_joint_where_the_clip_does(
        rest in vec((generate::vec3(1.0), generate::quat(), scale()), 6),
        keys in vec((vec(generate::vec3(2.0), 9), vec(generate::quat(), 9)), 3),
        (top, mode) in (select(vec![0, 1, 3]), select(vec![Linear, Step, Cubic])),
        up in select(vec![Vec3::Y, -Vec3::Z, Vec3::new(1.0, 2.0, 3.0)]),
    ) {
        let rest: Vec<_> = rest.into_iter().map(|(translation, rotation, scale)| Transform3 { translation, rotation, scale }).collect();
        let skeleton = Skeleton3::new([NO_PARENT, 0, 1, 2, 1, NO_PARENT], rest).unwrap();
        let (times, count) = ([0.0, 0.4, 1.0], |mode: Interpolation| if mode == Cubic { 9 } else { 3 });
        let turn_mode = if mode == Step { Step } else { Linear };
        let channels: Vec<_> = [2, 4, top].into_iter().zip(&keys).flat_map(|(joint, (places, rotations))| [
            Channel3::translation(joint, Track::new(mode, &times, &places[..count(mode)]).unwrap()),
            Channel3::rotation(joint, Track::new(turn_mode, &times, &rotations[..3]).unwrap()),
        ]).collect();
        let source = OwnedClip3::new(&channels);
        let clip = source.extract_travel(&skeleton, 2, up).unwrap();
        for time in (0..=20).map(|step| f64::from(step) / 20.0) {
            let (got, want) = (worlds(&clip, &skeleton, time), worlds(&source, &skeleton, time));
            for joint in top.min(2)..6 {
                assert_near(got[joint], want[joint], 1e-4);
            }
        }
    }

    /// From key to key, so that the model needs no interpolation.
    #[test]
    fn a_loop_matches_one_matrix_product_for_each_key(
        places in uniform4(generate::vec3(2.0)),
        turns in uniform3(2f32..170.0),
        (from, to, scale) in (-40..40i32, -40..40i32, select(vec![Vec3::ONE, Vec3::new(2.0, -2.0, 2.0), Vec3::new(-1.0, 1.0, 1.0)])),
    ) {
        let places = [Vec3::ZERO, places[1], places[2], places[3]].map(|place| place * Vec3::new(1.0, 0.0, 1.0));
        let rotations = [0.0, turns[0], turns[0] + turns[1], turns.iter().sum()].map(|turn| Quat::from_rotation_y(degrees(turn)));
        let clip = in_place(&[0.0, 0.5, 1.0, 1.5], &places, &rotations);
        let key = |i: usize| Matrix::from(Transform3::from_translation(places[i]).with_rotation(rotations[i]));
        let forwards = (from.min(to)..from.max(to)).fold(Matrix::identity(), |total, step: i32| {
            let i = step.rem_euclid(3) as usize;
            total * key(i).inverse().unwrap() * key(i + 1)
        });
        let want = if from <= to { forwards } else { forwards.inverse().unwrap() };
        let start = Transform3::from_scale(scale).with_rotation(Quat::from_rotation_x(degrees(30.0)));
        let mut body = start;
        clip.info().travel(0.5 * f64::from(from), 0.5 * f64::from(to)).unwrap().move_body(&mut body).unwrap();
        assert_near(body, Matrix::from(start) * want, 1e-4);
    }

    #[test]
    fn any_floats_give_a_finite_travel_or_an_error(
        places in uniform2(uniform3(single()).prop_map(Vec3::from_array)),
        rotations in uniform2(uniform4(single()).prop_map(Quat::from_array)),
        (end, wrap, from, to) in (single(), wrap(), double(), double()),
    ) {
        let clip = looping(0, LAP, &places, &rotations).with_wrap(wrap).with_range(0.0, end.abs()).unwrap();
        match clip.extract_climb(&one_joint(), 0, Vec3::Y).and_then(|clip| clip.info().travel(from, to)) {
            Ok(travel) => prop_assert!(travel.translation().is_finite() && travel.turn().is_finite()),
            Err(error) => prop_assert_eq!(error, RigError::NonFinite),
        }
    }
}
