use kinetree::motion::{Animatable, Smoothing, SmoothingError, Spring};
use kinetree::{Angle, DQuat, DRot2, Quat, Rot2, Vec2, Vec3, Vec4};

#[test]
fn one_second_is_the_same_in_any_number_of_steps() {
    let ease = Smoothing::from_rate(3.5).unwrap();
    for steps in [1, 30, 144, 10_000] {
        let value = (0..steps).fold(0.0f32, |value, _| ease.step(value, 1.0, 1.0 / steps as f32));
        assert!((value - 0.969_803).abs() < 1e-5, "{steps} steps give {value}");
    }
}

#[test]
fn a_rotation_halves_its_gap_the_short_way() {
    let ease = Smoothing::from_half_life(1.0).unwrap();
    let [from, to, want] = [170.0, -110.0, -150.0].map(Angle::from_degrees);
    for steps in [1, 144] {
        let dt = 1.0 / steps as f32;
        let [a, b, c] = [from, to, want].map(Quat::from_rotation_y);
        assert!(
            (0..steps).fold(a, |q, _| ease.step(q, b, dt)).angle_between(c).to_radians() < 1e-5
        );
        let [a, b, c] = [from, to, want].map(Rot2::from_angle);
        assert!(
            (0..steps).fold(a, |r, _| ease.step(r, b, dt)).angle_between(c).to_radians() < 1e-5
        );
    }
}

#[test]
fn never_moves_back_or_past_the_target() {
    let ease = Smoothing::from_rate(2.0).unwrap();
    let mut value = 1000.0f32;
    for _ in 0..5000 {
        let next = ease.step(value, 1000.7, 0.003);
        assert!((value..=1000.7).contains(&next));
        value = next;
    }
    assert!(value > 1000.69);
    assert_eq!(ease.step(1e30f32, 1e-30, 1e9), 1e-30);
}

#[test]
fn the_extremes_snap_or_stand_still() {
    let snap = [Smoothing::from_rate(f32::INFINITY), Smoothing::from_half_life(-0.0)];
    for ease in snap.map(Result::unwrap) {
        assert_eq!(
            [1e-30, 0.0, -1.0, f32::NAN].map(|dt| ease.step(2.0, 5.0, dt)),
            [5.0, 2.0, 2.0, 2.0]
        );
    }
    assert_eq!(Smoothing::from_rate(0.0).unwrap().share(f32::INFINITY), 0.0);
    assert_eq!(Smoothing::from_rate(2.0).unwrap().share(1e-20), 2e-20);
    for bad in [-1.0, f32::NAN] {
        assert_eq!(Smoothing::from_rate(bad), Err(SmoothingError::InvalidRate));
        assert_eq!(Smoothing::from_half_life(bad), Err(SmoothingError::InvalidHalfLife));
    }
}

/// Two minutes at 240 Hz, with a half-life of a second.
fn assert_arrives<T: Animatable>(from: T, to: T) {
    let ease = Smoothing::from_half_life(1.0).unwrap();
    assert_eq!((0..240 * 120).fold(from, |value, _| ease.step(value, to, 1.0 / 240.0)), to);
}

#[test]
fn numbers_and_vectors_arrive() {
    for (from, to) in [(9995.0, 1e4), (1e4, 9995.0), (3e-20, -1e-20), (1e38, f32::MAX)] {
        assert_arrives(from, to);
        assert_arrives(f64::from(from), f64::from(to));
        assert_arrives(Vec2::new(from, 1.0), Vec2::new(to, 1.0));
        assert_arrives(Vec3::new(from, to, 1.0), Vec3::new(to, from, 2.0));
        assert_arrives(Vec4::splat(from), Vec4::splat(to));
    }
}

#[test]
fn angles_and_rotations_arrive() {
    for ends in [[10.0, 50.0], [170.0, -110.0], [45.0, 45.001], [-90.0, 0.0]] {
        let [from, to] = ends.map(Angle::from_degrees);
        assert_arrives(Rot2::from_angle(from), Rot2::from_angle(to));
        let [x, skew] = [Vec3::X, Vec3::new(1.0, -2.0, 3.0)];
        assert_arrives(Quat::from_axis_angle(x, from), Quat::from_axis_angle(skew, to));
        assert_arrives(DRot2::from_angle(from), DRot2::from_angle(to));
        assert_arrives(DQuat::from_rotation_x(from), DQuat::from_axis_angle(skew.as_dvec3(), to));
        assert_arrives(from, to + Angle::FULL_TURN);
    }
}

#[test]
fn a_spring_arrives_too() {
    for damping in [0.3, 1.0, 3.0] {
        let mut spring = Spring::new(9995.0f32, 0.2, damping).unwrap();
        (0..240 * 120).for_each(|_| _ = spring.step(1e4, 1.0 / 240.0).unwrap());
        assert_eq!(spring.value(), 1e4);
    }
}
