use std::f64::consts::TAU;

use kinetree::motion::{Spring, SpringError};
use kinetree::{Angle, DVec3, Quat, Rot2, Vec2, Vec3, Vec4};

/// Fourth-order Runge-Kutta, towards zero.
fn integrate(mut state: [f64; 2], omega: f64, zeta: f64, time: f64) -> [f64; 2] {
    let h = time / 20_000.0;
    let slope = |[x, v]: [f64; 2]| [v, -omega * omega * x - 2.0 * zeta * omega * v];
    let along = |[x, v]: [f64; 2], [dx, dv]: [f64; 2], h: f64| [x + dx * h, v + dv * h];
    for _ in 0..20_000 {
        let a = slope(state);
        let b = slope(along(state, a, h / 2.0));
        let c = slope(along(state, b, h / 2.0));
        let d = slope(along(state, c, h));
        state = along(state, along(along(a, d, 1.0), along(b, c, 1.0), 2.0), h / 6.0);
    }
    state
}

#[test]
fn any_split_of_a_second_matches_a_fine_integration_at_any_damping() {
    let near_critical = [1.0 - f32::EPSILON / 2.0, 1.0, 1.0 + f32::EPSILON];
    for zeta in [0.0, 1e-6, 0.3, 0.99, 1.01, 4.0, 300.0].into_iter().chain(near_critical) {
        for frequency in [0.0, 0.1, 1.3] {
            let want = integrate([-3.0, 5.0], TAU * f64::from(frequency), zeta.into(), 1.0);
            for steps in [1, 2, 64, 1024] {
                // An angle shows the state in f64.
                let [from, to, speed] = [1.0, 4.0, 5.0].map(Angle::from_degrees);
                let mut spring = Spring::new(from, frequency, zeta).unwrap();
                spring.set_velocity(speed).unwrap();
                for _ in 0..steps {
                    spring.step(to, 1.0 / steps as f32).unwrap();
                }
                let got = [spring.value() - to, spring.velocity()].map(Angle::to_degrees_f64);
                let error = (got[0] - want[0]).abs() + (got[1] - want[1]).abs();
                assert!(error < 1e-10, "{zeta}, {frequency}, {steps}: {got:?} for {want:?}");
            }
        }
    }
}

#[test]
fn each_component_swings_to_the_far_side_of_a_target_that_moves() {
    let target = Vec4::new(1.0, -2.0, 3.0, 4.0);
    let mut spring = Spring::new(Vec4::ZERO, 1.0, 0.0).unwrap();
    assert_eq!(spring.step(target, 0.5), Ok(target * 2.0));
    assert_eq!(spring.step(-target, 0.5), Ok(target * -4.0));
    let target = target.truncate();
    assert_eq!(Spring::new(Vec3::ZERO, 1.0, 0.0).unwrap().step(target, 0.5), Ok(target * 2.0));
    assert_eq!(Spring::new(Vec2::X, 1.0, 0.0).unwrap().step(Vec2::ZERO, 1e6), Ok(Vec2::X));
}

#[test]
fn long_runs_neither_drift_nor_stall() {
    let mut free = Spring::new(1.0f32, 1.0, 0.0).unwrap();
    let mut damped = Spring::new(1000.0f32, 8.0, 1.0).unwrap();
    for _ in 0..50 * 1024 {
        free.step(0.0, 1.0 / 1024.0).unwrap();
        damped.step(1000.7, 1.0 / 1024.0).unwrap();
    }
    assert_eq!(free.value(), 1.0);
    assert!(free.velocity().abs() < 1e-9);
    assert_eq!((damped.value(), damped.velocity()), (1000.7, 0.0));
}

#[test]
fn heavy_damping_creeps_at_its_slow_rate() {
    let got = Spring::new(1.0f32, 1.0, 1e30).unwrap().step(0.0, 1e30).unwrap();
    assert_eq!(got, (-TAU / 2.0).exp() as f32);
}

#[test]
fn extremes_stay_finite() {
    let amounts = [0.0, 1e-45, 1e-20, 0.5, 1.0, 2.0, 1e20, f32::MAX];
    for (frequency, zeta) in amounts.into_iter().flat_map(|a| amounts.map(|b| (a, b))) {
        let mut spring = Spring::new(f32::MAX, frequency, zeta).unwrap();
        spring.set_velocity(f32::MAX).unwrap();
        for dt in amounts {
            assert!(spring.step(f32::MIN, dt).unwrap().is_finite());
            assert!(spring.velocity().is_finite());
        }
    }
    let mut spring = Spring::new(1e-30f32, 1.0, 0.5).unwrap();
    assert_eq!(spring.step(1e30, 0.0), Ok(1e-30));
    assert_eq!(spring.step(1e30, f32::MAX), Ok(1e30));
    assert_eq!(spring.step(1e-30, f32::MAX), Ok(1e-30));
}

#[test]
fn bad_input_changes_nothing() {
    let start = Spring::new(1.0f32, 1.0, 1.0).unwrap();
    let mut spring = start;
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        assert_eq!(Spring::new(0.0, bad, 1.0), Err(SpringError::InvalidFrequency));
        assert_eq!(Spring::new(0.0, 1.0, bad), Err(SpringError::InvalidDamping));
        assert_eq!(spring.step(0.0, bad), Err(SpringError::InvalidStep));
    }
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(Spring::new(bad, 1.0, 1.0), Err(SpringError::NonFinite));
        assert_eq!(spring.step(bad, 0.0), Err(SpringError::NonFinite));
        assert_eq!(spring.set_velocity(bad), Err(SpringError::NonFinite));
    }
    assert_eq!(spring, start);
    let huge = Angle::from_degrees_f64(f64::MAX);
    let mut spring = Spring::new(huge, 1.0, 1.0).unwrap();
    assert_eq!((spring.step(-huge, 0.1), spring.value()), (Err(SpringError::NonFinite), huge));
}

#[test]
fn an_f64_spring_follows_by_millimetres_far_from_the_origin() {
    let (start, gap) = (DVec3::splat(1.5e11), DVec3::new(0.004, -2.0, 0.0));
    let mut camera = Spring::new(start, 1.0, 1.0).unwrap();
    let got = camera.step(start + gap, 0.25).unwrap() - start;
    // Critical damping leaves (1 + ωt) exp(-ωt) of the gap.
    let left = (1.0 + TAU / 4.0) * (-TAU / 4.0).exp();
    assert!(got.abs_diff_eq(gap * (1.0 - left), 4e-5), "{got}");

    let mut huge = Spring::new(f64::MAX, 1.0, 0.0).unwrap();
    assert_eq!(huge.step(f64::MIN, 0.5), Err(SpringError::NonFinite));
    assert_eq!(huge.step(f64::NAN, 0.5), Err(SpringError::NonFinite));
    assert_eq!(huge.value(), f64::MAX);
}

#[test]
fn a_rotation_springs_the_short_way_as_its_angle_would() {
    let axis = Vec3::new(2.0, -1.0, 2.0) / 3.0;
    let (start, about) = (Angle::from_degrees(170.0), |angle| Quat::from_axis_angle(axis, angle));
    let mut angle = Spring::new(start, 1.0, 0.4).unwrap();
    let mut flat = Spring::new(Rot2::from_angle(start), 1.0, 0.4).unwrap();
    let mut solid = Spring::new(about(start), 1.0, 0.4).unwrap();
    for frame in 0..3000 {
        let target = Angle::from_degrees(200.0 + frame.min(200) as f32);
        let want = angle.step(target, 0.02).unwrap();
        let flat_miss = flat.step(target.into(), 0.02).unwrap().angle_between(want.into());
        let miss = solid.step(about(target.wrapped()), 0.02).unwrap().angle_between(about(want));
        assert!(miss.max(flat_miss).to_radians() < 1e-6, "frame {frame}");
        assert!((flat.velocity() - angle.velocity()).abs().to_radians() < 1e-5);
        assert!(solid.velocity().abs_diff_eq(axis * angle.velocity().to_radians(), 1e-5));
    }
    let last = Angle::from_degrees(40.0);
    assert_eq!((flat.value(), solid.value()), (last.into(), about(last)));
}
