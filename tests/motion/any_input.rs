//! Finite input of any magnitude gives a finite result or an error.

use std::array::from_fn;

use kinetree::motion::Interpolation::{Cubic, Linear, Step};
use kinetree::motion::{
    Animatable, Belt, BeltSegment, Cursor, Curve, Oscillator, Path, PathError, Pulley, Smoothing,
    Station, Track, Wrap,
};
use kinetree::{Angle, DQuat, DRot2, DVec3, Quat, Rot2, Transform2, Vec2, Vec3, Vec4};
use proptest::array::{uniform2, uniform6, uniform24};
use proptest::prelude::*;

use crate::floats::{double, single};
use crate::support::seeded;

const WRAPS: [Wrap; 3] = [Wrap::Clamp, Wrap::Loop, Wrap::PingPong];

fn assert_stays_finite<T: Animatable>(
    values: [T; 6],
    [a, b]: [f32; 2],
    time: f64,
    is_finite: fn(T) -> bool,
) {
    let times = [a.min(b), a.max(b)];
    let inside = 0.7 * f64::from(a) + 0.3 * f64::from(b);
    for (interpolation, count) in [(Step, 2), (Linear, 2), (Cubic, 6)] {
        let Ok(track) = Track::new(interpolation, &times, &values[..count]) else { continue };
        for track in WRAPS.map(|wrap| track.with_wrap(wrap)) {
            for time in [time, inside] {
                assert!(is_finite(track.sample(time)), "{track:?} at {time}");
                assert_eq!(track.sample_with(time, &mut Cursor::new()), track.sample(time));
            }
        }
    }
    for ease in
        [Smoothing::from_rate(a.abs()), Smoothing::from_half_life(a.abs())].map(Result::unwrap)
    {
        assert!(is_finite(ease.step(values[0], values[1], b)), "{ease:?} on {values:?}");
        assert!((0.0..=1.0).contains(&ease.share(b)));
    }
}

#[test]
fn huge_angles_give_the_true_value_where_it_fits() {
    let degrees = Angle::from_degrees_f64;
    let assert_near = |got: Angle, want: f64| {
        assert!((got.to_degrees_f64() / want - 1.0).abs() < 1e-12, "{got:?}")
    };
    let keys = [0.0, -1e308, 1e308, -1e308, 1e308, 0.0].map(degrees);
    // Halfway, a Hermite spline is the mean of its values plus span × (out − in) / 8.
    assert_near(Track::new(Cubic, &[0.0, 1.0], &keys).unwrap().sample(0.5), 0.25e308);
    let long = Track::<Angle>::new_const(Cubic, &[0.0, 100.0], &keys).unwrap();
    assert_eq!(long.sample(50.0), degrees(f64::MAX));
    assert_near(Track::new(Linear, &[0.0, 1.0], &keys[1..3]).unwrap().sample(0.75), 0.5e308);
    assert_near(Smoothing::from_half_life(1.0).unwrap().step(keys[1], keys[2], 2.0), 0.5e308);
    assert_near(degrees(1.7e308).lerp(degrees(1e308), 4.0), -1.1e308);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn tracks_and_smoothing(n in uniform24(single()), degrees in uniform6(double()), times in uniform2(single()), time in double()) {
        let vectors: [Vec4; 6] = from_fn(|key| Vec4::from_array(from_fn(|i| n[4 * key + i])));
        let angles = degrees.map(Angle::from_degrees_f64);
        assert_stays_finite(vectors.map(|v| v.x), times, time, f32::is_finite);
        assert_stays_finite(vectors.map(|v| Vec2::new(v.x, v.y)), times, time, Vec2::is_finite);
        assert_stays_finite(vectors.map(Vec4::truncate), times, time, Vec3::is_finite);
        assert_stays_finite(vectors, times, time, Vec4::is_finite);
        assert_stays_finite(vectors.map(|v| Quat::from_array(v.to_array())), times, time, Quat::is_finite);
        assert_stays_finite(angles, times, time, Angle::is_finite);
        assert_stays_finite(angles.map(Rot2::from_angle), times, time, Rot2::is_finite);
        assert_stays_finite(degrees, times, time, f64::is_finite);
        assert_stays_finite(degrees.map(|d| DVec3::new(d, time, -d)), times, time, DVec3::is_finite);
        assert_stays_finite(degrees.map(|d| DQuat::from_xyzw(d, 0.0, time, -d)), times, time, DQuat::is_finite);
        assert_stays_finite(angles.map(DRot2::from_angle), times, time, DRot2::is_finite);
    }

    #[test]
    fn oscillators(n in uniform6(single()), degrees in uniform2(double())) {
        let [phase, step] = degrees.map(Angle::from_degrees_f64);
        let mut bob = Oscillator::new(n[0], phase).unwrap();
        bob.advance(step).unwrap();
        bob.advance_at(n[1], n[2]).unwrap();
        assert!(bob.value().abs() <= n[0].abs());
    }

    #[test]
    fn belts(n in uniform6(single()), heading in double(), distance in double()) {
        let (start, radius) = (Vec2::new(n[0], n[1]), n[2].abs());
        let (heading, bend) = (Angle::from_degrees_f64(heading), BeltSegment::arc(radius, Angle::HALF_TURN));
        let run = BeltSegment::line(n[3].abs());
        let pulleys = [Pulley::clockwise(start, radius), Pulley::clockwise(Vec2::new(n[3], n[4]), n[5].abs())];
        let belts = [Belt::new(start, heading, [run, bend, run, bend]), Belt::new(start, heading, [bend, run, bend, run]), Belt::around(&pulleys)];
        for belt in belts.into_iter().flatten() {
            for distance in [distance, 0.0, 0.5 * belt.length()] {
                let mut links = [Transform2::IDENTITY; 14];
                belt.place(distance, &mut links).unwrap();
                assert!(links.iter().all(Transform2::is_finite), "{belt:?}: {links:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn paths(n in uniform24(single()), distance in double()) {
        let points: [Vec3; 4] = from_fn(|point| Vec3::from_array(from_fn(|i| n[3 * point + i])));
        for open in [Curve::polyline(&points), Curve::bezier(&points), Curve::catmull_rom(&points)] {
            for curve in [open, open.closed().with_up(Vec3::new(n[12], n[13], n[14]))] {
                match Path::new(curve, [Station::EMPTY; 160]) {
                    Ok(path) => for distance in (0..=8).map(|i| path.length() * f64::from(i) / 8.0).chain([distance]) {
                        let placed = path.sample(distance).to_transform(Vec3::Z, Vec3::Y);
                        assert!(placed.unwrap().is_finite(), "{curve:?} at {distance}");
                    },
                    Err(error) => assert!(matches!(error, PathError::ZeroLength | PathError::InvalidUp)),
                }
            }
        }
    }
}
