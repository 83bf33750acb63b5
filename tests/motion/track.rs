use kinetree::motion::Interpolation::{Cubic, Linear, Step};
use kinetree::motion::{Cursor, Track, TrackError, Wrap};
use kinetree::{Angle, Quat, Rot2, Vec2, Vec3, Vec4};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};

const ZERO: Quat = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
const WRAPS: [Wrap; 3] = [Wrap::Clamp, Wrap::Loop, Wrap::PingPong];

fn about_z(degrees: f32) -> Quat {
    Quat::from_rotation_z(Angle::from_degrees(degrees))
}

#[test]
fn clamps_outside_its_keys_and_hits_them_exactly() {
    for mode in [Linear, Step] {
        let track = Track::new(mode, &[1.0, 2.0, 3.0], &[6.0, 8.0, 9.0]).unwrap();
        assert_eq!([0.0, 2.0, 3.0, 5.0].map(|time| track.sample(time)), [6.0, 8.0, 9.0, 9.0]);
    }
}

#[test]
fn a_cubic_tangent_is_per_second() {
    let track = Track::new(Cubic, &[0.0, 2.0], &[-70.0, 0.0, 3.0, 0.0, 1.0, 90.0]).unwrap();
    assert_eq!(track.sample(1.0), 1.25);
}

#[test]
fn in_and_out_tangents_differ_at_a_key() {
    // t² up to 2, where the slope of 4 breaks to -1; then 4 - u + u³ with u = t - 2.
    let values = [9.0_f32, 0.0, 0.0, 4.0, 4.0, -1.0, 26.0, 28.0, 9.0];
    let track = Track::new(Cubic, &[0.0, 2.0, 5.0], &values).unwrap();
    assert_eq!([0.5, 1.5, 2.5, 4.0].map(|time| track.sample(time)), [0.25, 2.25, 3.625, 10.0]);
}

#[test]
fn a_cubic_rotation_is_normalised() {
    let values = [ZERO, Quat::IDENTITY, ZERO, ZERO, about_z(90.0), ZERO];
    let halfway = Track::new(Cubic, &[0.0, 1.0], &values).unwrap().sample(0.5);
    assert!(halfway.abs_diff_eq(Quat::from_xyzw(0.0, 0.0, 0.382_683, 0.923_88), 1e-6));
}

#[test]
fn a_cubic_rotation_is_continuous_through_zero() {
    let q = about_z(50.0);
    let across = Quat::from_xyzw(2.0, 0.0, 0.0, 0.0);
    // Equal tangents cancel halfway, and still bend the slope there. Those of 6q cancel it too.
    for tangent in [ZERO, across, q * -6.0] {
        let values = [ZERO, q, tangent, tangent, -q, ZERO];
        let track = Track::new(Cubic, &[0.0, 1.0], &values).unwrap();
        let want = if tangent == across { track.sample(0.500_001) } else { q };
        assert!(track.sample(0.5).is_normalized());
        assert_near(track.sample(0.5), want, 1e-5);
    }
    assert_eq!(Track::new(Cubic, &[0.0, 1.0], &[ZERO; 6]).unwrap().sample(0.3), Quat::IDENTITY);
}

#[test]
fn rotations_go_the_short_way_and_angles_the_long_way() {
    let quats = [about_z(10.0) * 3.0, about_z(310.0)];
    assert_near(Track::new(Linear, &[0.0, 4.0], &quats).unwrap().sample(1.0), about_z(-5.0), 5e-7);
    let angles = [10.0, 310.0].map(Angle::from_degrees);
    assert_eq!(Track::new(Linear, &[0.0, 4.0], &angles).unwrap().sample(1.0).to_degrees(), 85.0);
    let turns = angles.map(Rot2::from_angle);
    let turn = Track::new(Linear, &[0.0, 4.0], &turns).unwrap().sample(1.0);
    assert!((turn.to_angle().to_degrees() + 5.0).abs() < 1e-5);
}

#[test]
fn bad_keys_are_refused_by_name() {
    use TrackError::*;
    let refusal = |mode, times: &[f32], values: &[f32]| {
        let error = Track::new(mode, times, values).unwrap_err();
        assert_eq!(Track::<f32>::new_const(mode, times, values), Err(error));
        error
    };
    assert_eq!(refusal(Linear, &[0.0, 1.0, 1.0, 2.0], &[0.0; 4]), TimeNotIncreasing { key: 2 });
    assert_eq!(refusal(Step, &[], &[]), NoKeys);
    assert_eq!(refusal(Linear, &[0.0, f32::NAN], &[0.0; 2]), NonFiniteTime { key: 1 });
    assert_eq!(refusal(Linear, &[f32::NEG_INFINITY, 0.0], &[0.0; 2]), NonFiniteTime { key: 0 });
    let mismatch = |key, expected, found| LengthMismatch { key, expected, found };
    assert_eq!(refusal(Linear, &[0.0, 1.0], &[0.0; 5]), mismatch(2, 2, 5));
    assert_eq!(refusal(Cubic, &[0.0, 1.0], &[0.0; 5]), mismatch(1, 6, 5));
    let last_tangent = [0.0, 0.0, 0.0, 0.0, 0.0, f32::INFINITY];
    assert_eq!(refusal(Cubic, &[0.0, 1.0], &last_tangent), NonFiniteValue { key: 1 });
    let nan = [Quat { w: f32::NAN, ..ZERO }];
    assert_eq!(Track::<Quat>::new_const(Step, &[0.0], &nan), Err(NonFiniteValue { key: 0 }));
    assert_eq!(Track::new(Cubic, &[0.0], &[Rot2::IDENTITY; 3]), Err(NoTangents));
    assert!(TimeNotIncreasing { key: 2 }.to_string().contains("key 2"));
}

#[test]
fn a_single_key_holds_at_every_time() {
    let values = [Vec2::X, Vec2::ONE, Vec2::Y];
    for (mode, values) in [(Step, &values[1..2]), (Linear, &values[1..2]), (Cubic, &values[..])] {
        for wrap in WRAPS {
            let track = Track::new(mode, &[2.0], values).unwrap().with_wrap(wrap);
            for time in [f64::NEG_INFINITY, -1.0, 2.0, 1e300, f64::NAN] {
                assert_eq!(track.sample(time), Vec2::ONE);
            }
        }
    }
}

#[test]
fn wraps_on_both_sides_and_never_answers_nan() {
    let track = Track::new(Linear, &[1.0, 3.0], &[10.0, 30.0]).unwrap();
    let times = [-1.5, 0.5, 3.0, 3.5, 5.0, 5.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let play = |wrap| times.map(|time| track.with_wrap(wrap).sample(time));
    assert_eq!(play(Wrap::Clamp), [10.0, 10.0, 30.0, 30.0, 30.0, 30.0, 30.0, 10.0, 10.0]);
    assert_eq!(play(Wrap::Loop), [25.0, 25.0, 10.0, 15.0, 10.0, 15.0, 10.0, 10.0, 10.0]);
    assert_eq!(play(Wrap::PingPong), [25.0, 15.0, 30.0, 25.0, 10.0, 15.0, 10.0, 10.0, 10.0]);
}

#[test]
fn a_day_into_playback_is_as_fine_as_the_start() {
    let looped = Track::new(Linear, &[0.0, 1.0], &[0.0f32, 1.0]).unwrap().with_wrap(Wrap::Loop);
    let late = Track::new(Linear, &[86_400.0, 86_401.0], &[0.0f32, 1.0]).unwrap();
    for share in (1..60).map(|frame| f64::from(frame) / 60.0) {
        assert_eq!(looped.sample(86_400.0 + share), share as f32);
        assert_eq!(late.sample(86_400.0 + share), share as f32);
    }
}

#[test]
fn a_decimal_time_reaches_the_key_written_the_same() {
    let track = Track::new(Step, &[0.0, 0.1, 0.7], &[0.0, 1.0, 2.0]).unwrap();
    assert_eq!([track.sample(0.1f64), track.sample(0.1f32), track.sample(0.7f64)], [1.0, 1.0, 2.0]);
}

#[test]
fn the_widest_and_narrowest_keys_do_not_overflow() {
    let ends = [f32::MIN, f32::MAX];
    assert_eq!(Track::new(Linear, &ends, &ends).unwrap().sample(0.0), 0.0);
    let tiny = [0.0, f32::from_bits(4)];
    assert_eq!(Track::new(Linear, &tiny, &[0.0, 8.0]).unwrap().sample(f32::from_bits(1)), 2.0);
}

fn times() -> impl Strategy<Value = Vec<f32>> {
    (-3f32..3.0, vec(0.01f32..1.0, 1..30)).prop_map(|(start, gaps)| {
        (1..=gaps.len()).map(|count| start + gaps[..count].iter().sum::<f32>()).collect()
    })
}

/// The formulas of the glTF specification's appendix on interpolation.
fn specified(cubic: bool, times: &[f32], values: &[[f32; 4]], time: f64) -> [f64; 4] {
    let time = time.clamp(times[0].into(), times[times.len() - 1].into());
    let k = times[..times.len() - 1].iter().rposition(|&key| f64::from(key) <= time).unwrap();
    let span = f64::from(times[k + 1]) - f64::from(times[k]);
    let t = (time - f64::from(times[k])) / span;
    let (t2, t3) = (t * t, t * t * t);
    std::array::from_fn(|c| {
        let v = |i: usize| f64::from(values[i][c]);
        if !cubic {
            return (1.0 - t) * v(k) + t * v(k + 1);
        }
        (2.0 * t3 - 3.0 * t2 + 1.0) * v(3 * k + 1)
            + span * (t3 - 2.0 * t2 + t) * v(3 * k + 2)
            + (-2.0 * t3 + 3.0 * t2) * v(3 * k + 4)
            + span * (t3 - t2) * v(3 * k + 3)
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn agrees_with_the_specification(
        times in times().prop_filter("two keys", |times| times.len() > 1),
        values in vec(proptest::array::uniform4(-1f32..1.0), 90),
        time in -4f64..12.0,
    ) {
        for (mode, stride) in [(Linear, 1), (Cubic, 3)] {
            let vectors: Vec<_> = values[..times.len() * stride].iter().map(|&v| Vec4::from(v)).collect();
            let got = Track::new(mode, &times, &vectors).unwrap().sample(time).to_array();
            let want = specified(mode == Cubic, &times, &values, time);
            (0..4).for_each(|c| assert!((f64::from(got[c]) - want[c]).abs() < 1e-7));
        }
        let quats: Vec<_> = values[..times.len() * 3].iter().map(|&v| Quat::from(v)).collect();
        let want = Quat::from(specified(true, &times, &values, time).map(|c| c as f32));
        assert_near(Track::new(Cubic, &times, &quats).unwrap().sample(time), want, 4e-7);
    }

    #[test]
    fn a_linear_rotation_turns_evenly_about_one_axis(
        start in generate::quat(), axis in generate::vec3(1.0), degrees in -179f32..179.0, t in 0f64..1.0,
    ) {
        let keys = [start, -(start * Quat::from_axis_angle(axis, Angle::from_degrees(degrees)))];
        let turn = Matrix::rotation(axis.to_array().map(f64::from), f64::from(degrees).to_radians() * t);
        let got = Track::new(Linear, &[0.0, 2.0], &keys).unwrap().sample(2.0 * t);
        assert_near(got, Matrix::from(start) * turn, 1e-6);
    }

    #[test]
    fn one_cursor_shared_by_any_tracks_gives_the_bits_of_a_search(
        tracks in vec(times(), 2),
        values in vec(generate::vec3(9.0), 90),
        steps in vec(prop_oneof![8 => -0.3f64..0.5, 1 => -30f64..30.0], 40),
    ) {
        let mut cursor = Cursor::new();
        for (mode, stride) in [(Step, 1), (Linear, 1), (Cubic, 3)] {
            for (times, wrap) in tracks.iter().flat_map(|times| WRAPS.map(|wrap| (times, wrap))) {
                let track = Track::new(mode, times, &values[..times.len() * stride]).unwrap().with_wrap(wrap);
                let walk = (0..steps.len()).map(|count| steps[..count].iter().sum::<f64>());
                for time in walk.chain(times.iter().map(|&key| key.into())).chain([f64::NAN]) {
                    let bits = |v: Vec3| v.to_array().map(f32::to_bits);
                    prop_assert_eq!(bits(track.sample_with(time, &mut cursor)), bits(track.sample(time)));
                }
            }
        }
    }

    #[test]
    fn any_bits_give_an_error_or_a_finite_rotation(
        times in any::<[u32; 2]>(), values in any::<[[u32; 4]; 6]>(), time in any::<u64>(),
    ) {
        let (times, values) = (times.map(f32::from_bits), values.map(|v| Quat::from(v.map(f32::from_bits))));
        for (mode, count) in [(Linear, 2), (Cubic, 6)] {
            if let Ok(track) = Track::new(mode, &times, &values[..count]) {
                for wrap in WRAPS {
                    prop_assert!(track.with_wrap(wrap).sample(f64::from_bits(time)).is_finite());
                }
            }
        }
    }
}
