use approx::*;
use kinetree::Angle;

#[test]
fn angles_are_compared_in_degrees_without_wrapping() {
    let pi = Angle::from_radians(std::f32::consts::PI);
    assert_abs_diff_ne!(pi, Angle::HALF_TURN);
    assert_abs_diff_eq!(pi, Angle::HALF_TURN, epsilon = 1e-5);
    assert_relative_eq!(pi, Angle::HALF_TURN);
    assert_relative_ne!(pi, Angle::HALF_TURN, max_relative = 1e-9);
    assert_ulps_eq!(pi, Angle::HALF_TURN);
    assert_ulps_ne!(Angle::ZERO, Angle::FULL_TURN);
}
