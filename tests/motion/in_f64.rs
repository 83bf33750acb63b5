//! Values in f64 keep their digits, against closed forms.

use std::f64::consts::TAU;

use kinetree::motion::Interpolation::{Cubic, Linear, Step};
use kinetree::motion::{Cursor, Smoothing, Spring, Track, TrackError};
use kinetree::{Angle, DQuat, DRot2, DVec3};

#[test]
fn a_track_keeps_a_tenth_of_a_second_a_day_into_an_orbit() {
    let keys = [DVec3::new(1.5e11, 0.0, 0.0), DVec3::new(1.5e11, 3e3, 0.0)];
    let track = Track::new(Linear, &[86_400.1, 86_400.2], &keys).unwrap();
    assert_eq!([86_400.1, 86_400.2].map(|time| track.sample(time)), keys);
    let want = DVec3::new(1.5e11, 30.0, 0.0);
    assert!(track.sample_with(86_400.101, &mut Cursor::new()).abs_diff_eq(want, 1e-6));
}

#[test]
fn f32_keys_hold_no_f64_value_still_around_them() {
    let track = Track::new(Linear, &[86_400f32, 86_401.0, 86_402.0], &[0f64, 1.0, 2.0]).unwrap();
    for time in [86_400.001, 86_400.999, 86_401.001, 86_401.999] {
        assert_eq!(track.sample(time), time - 86_400.0);
    }
    assert_eq!(Track::new(Step, &[0f32, 0.1], &[0f64, 1.0]).unwrap().sample(0.1), 1.0);
}

#[test]
fn a_cubic_track_follows_a_cubic() {
    static CUBE: Result<Track<f64, f64>, TrackError> =
        Track::<f64, f64>::new_const(Cubic, &[0.1, 0.7], &[0.0, 0.001, 0.03, 1.47, 0.343, 0.0]);
    for time in [0.1, 0.2, 0.33, 0.699] {
        assert!((CUBE.unwrap().sample(time) - time * time * time).abs() < 2e-16);
    }
}

#[test]
fn rotations_are_keyed_to_f64_accuracy() {
    let [to, want] = [100.0, 100.0 / 3.0].map(Angle::from_degrees_f64);
    let keys = [DQuat::IDENTITY, DQuat::from_rotation_y(to)];
    let got = Track::new(Linear, &[0.0, 0.3], &keys).unwrap().sample(0.1);
    assert!(got.abs_diff_eq(DQuat::from_rotation_y(want), 1e-15));
    let got = Track::new(Linear, &[0.0, 0.3], &[DRot2::IDENTITY, to.into()]).unwrap().sample(0.1);
    assert!(got.abs_diff_eq(want.into(), 1e-15));
    for length in [1.0, 1e300, 1e-300] {
        let cubic = [0.0, 1.0, 0.0]
            .map(|part| keys[0] * part)
            .into_iter()
            .chain([0.0, 1.0, 0.0].map(|part| keys[1] * part));
        let cubic: Vec<_> = cubic.map(|key| key * length).collect();
        let got = Track::new(Cubic, &[0.0, 0.2], &cubic).unwrap().sample(0.1);
        assert!(got.abs_diff_eq(DQuat::from_rotation_y(to / 2.0), 1e-15), "{length}");
    }
}

#[test]
fn bad_keys_are_refused() {
    let refusal = |times, values| Track::<f64, f64>::new(Linear, times, values).unwrap_err();
    assert_eq!(refusal(&[0.0, 1e308], &[0.0; 2]), TrackError::NonFiniteTime { key: 1 });
    assert_eq!(refusal(&[0.0, 0.0], &[0.0; 2]), TrackError::TimeNotIncreasing { key: 1 });
    assert_eq!(refusal(&[0.0, 1.0], &[0.0, f64::NAN]), TrackError::NonFiniteValue { key: 1 });
}

#[test]
fn smoothing_and_springs_take_their_steps_in_f64() {
    let ease = Smoothing::from_rate(3.5).unwrap();
    let eased = (0..60).fold(0.0, |value: f64, _| ease.step(value, 1.0, 1.0 / 60.0));
    assert!((eased - (1.0 - (-3.5f64).exp())).abs() < 1e-15);
    let target = DQuat::from_rotation_x(Angle::from_radians(1.0));
    let turned = (0..60).fold(DQuat::IDENTITY, |value, _| ease.step(value, target, 1.0 / 60.0));
    assert!((turned.to_scaled_axis().x - eased).abs() < 1e-14);

    let mut spring = Spring::new(1f64, 1.0, 1.0).unwrap();
    (0..60).for_each(|_| _ = spring.step(0.0, 1.0 / 60.0).unwrap());
    assert!((spring.value() - (1.0 + TAU) * (-TAU).exp()).abs() < 1e-15);
}
