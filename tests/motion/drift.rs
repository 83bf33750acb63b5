//! Calls that are fed their own output, against closed forms.

use kinetree::motion::{Oscillator, Smoothing};
use kinetree::{Angle, Quat, Rot2};
use proptest::array::uniform2;
use proptest::prelude::*;

use crate::support::matrix::Matrix;
use crate::support::{generate, seeded};

const STEPS: i32 = 20_000;

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn smoothing_stays_on_the_exponential(
        ends in uniform2(generate::vec3(1.0)), power in -20..=20, start in generate::quat(),
        axis in generate::vec3(1.0), degrees in -179f32..179.0, slowness in 0f32..3.5,
    ) {
        let (scale, rate, angle) = (10f32.powi(power), 10f32.powf(-slowness), Angle::from_degrees(degrees));
        let ease = Smoothing::from_rate(rate).unwrap();
        let allowed = 5e-7 / f64::from(ease.share(1.0));
        let [from, to] = ends.map(|end| end * scale);
        let goal = start * Quat::from_axis_angle(axis, angle);
        let (mut point, mut quat, mut rot2) = (from, start, Rot2::IDENTITY);
        for step in 1..=STEPS {
            point = ease.step(point, to, 1.0);
            quat = ease.step(quat, goal, 1.0);
            rot2 = ease.step(rot2, angle.into(), 1.0);
            if step % 500 == 0 {
                let done = 1.0 - (-f64::from(rate) * f64::from(step)).exp();
                let (x, radians) = (f64::from(from.x) * (1.0 - done) + f64::from(to.x) * done, angle.to_radians_f64() * done);
                assert!((f64::from(point.x) - x).abs() <= allowed * f64::from(scale));
                let want = Matrix::from(start) * Matrix::rotation(axis.to_array().map(f64::from), radians);
                assert!(want.distance(quat) <= allowed, "{} of {allowed}", want.distance(quat));
                assert!((rot2.to_angle().to_radians_f64() - radians).abs() <= allowed);
                assert!((quat.length() - 1.0).abs() <= 1e-6 && (rot2.cos().hypot(rot2.sin()) - 1.0).abs() <= 1e-6);
            }
        }
    }

    #[test]
    fn an_oscillator_stays_on_the_sine(power in -20..=20, frequency in -50f32..50.0, dt in 0f32..0.1) {
        let mut bob = Oscillator::new(10f32.powi(power), Angle::ZERO).unwrap();
        for step in 1..=STEPS {
            bob.advance_at(frequency, dt).unwrap();
            let cycles = f64::from(frequency) * f64::from(dt) * f64::from(step);
            let sine = f64::from(bob.value()) / f64::from(bob.amplitude());
            assert!((sine - (cycles * std::f64::consts::TAU).sin()).abs() <= 4e-7);
        }
    }
}
