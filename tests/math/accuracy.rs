//! The worst errors that docs/reference/accuracy.md states. `--nocapture` prints them.

use kinetree::{Affine3, Angle, Mat3, Quat, Transform2, Transform3};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::common::*;
use crate::support::matrix::Matrix;
use crate::support::{generate, seeded};

const CASES: u32 = 100_000;

#[track_caller]
fn holds<S: Strategy>(name: &str, bound: f64, inputs: S, error: impl Fn(S::Value) -> f64) {
    let mut runner = TestRunner::new(seeded(CASES));
    let mut worst = 0f64;
    for _ in 0..CASES {
        let input = inputs.new_tree(&mut runner).unwrap();
        let error = error(input.current());
        assert!(error <= bound, "{name} is off by {error:e} at {:?}", input.current());
        worst = worst.max(error);
    }
    println!("{name}: {worst:.2e}");
}

fn sin_cos_error(angle: f64) -> f64 {
    // The remainder is exact, so this is the true value for the stored angle.
    let (sin, cos) = (angle % 360.0).to_radians().sin_cos();
    let got = degrees(angle).sin_cos();
    assert!(got.0.abs() <= 1.0 && got.1.abs() <= 1.0);
    (f64::from(got.0) - sin).abs().max((f64::from(got.1) - cos).abs())
}

#[test]
fn sin_cos() {
    let any_size = (-1f64..1.0, prop_oneof![0f64..18.0, -300f64..308.0])
        .prop_map(|(digits, exponent)| digits * 10f64.powf(exponent));
    holds("sin_cos of any size", 2e-7, any_size, sin_cos_error);
    let worst =
        (-3_600_000..=3_600_000).map(|i| sin_cos_error(f64::from(i) * 1e-4)).fold(0.0, f64::max);
    println!("sin_cos every 1e-4 degrees: {worst:.2e}");
    assert!(worst <= 2e-7);
}

fn inverse_error(matrix: impl Into<Matrix>, inverse: Option<impl Into<Matrix>>) -> f64 {
    let want = matrix.into().inverse().unwrap();
    want.distance(inverse.unwrap()) / want.size()
}

fn sheared() -> impl Strategy<Value = Affine3> {
    (generate::transform3(), generate::transform3(), magnitude(3.0), magnitude(3.0)).prop_map(
        |(a, b, size, reach)| {
            let product = a.to_affine() * b;
            Affine3::from_mat3_translation(product.matrix3() * size, product.translation() * reach)
        },
    )
}

#[test]
fn affine_inverses() {
    holds("Affine3 and Mat3 inverse", 1e-7, sheared(), |m| {
        inverse_error(m, m.try_inverse()).max(inverse_error(m.matrix3(), m.matrix3().try_inverse()))
    });
    let flat =
        (generate::transform2(), generate::transform2()).prop_map(|(a, b)| a.to_affine() * b);
    holds("Affine2 inverse", 1e-7, flat, |m| inverse_error(m, m.try_inverse()));
}

#[test]
fn mat4_inverse() {
    let error = |m: kinetree::Mat4| inverse_error(m, m.try_inverse());
    holds("Mat4 inverse of an affine", 1e-6, sheared().prop_map(|m| m.to_mat4()), error);
    let is_regular =
        |m: &kinetree::Mat4| Matrix::from(*m).inverse().is_some_and(|m| m.size() < 1e4);
    holds("Mat4 inverse, dense", 2e-6, mat4().prop_filter("regular", is_regular), error);
}

#[test]
fn decomposition() {
    holds("3D decomposition", 5e-7, (generate::quat(), scale3(15.0)), |(rotation, scale)| {
        let affine = Transform3::from_scale(scale).with_rotation(rotation).to_affine();
        axis_error(affine.to_transform().unwrap(), affine)
    });
    holds("2D decomposition", 2e-7, (generate::rot2(), scale3(15.0)), |(rotation, scale)| {
        let affine = Transform2::from_scale(scale.truncate()).with_rotation(rotation).to_affine();
        axis_error(affine.to_transform().unwrap(), affine)
    });
}

#[test]
fn slerp() {
    holds("Quat::slerp", 5e-7, (quat_pair(), 0f32..=1.0), |((start, end), t)| {
        2.0 * angle_between(wide(start.slerp(end, t)), slerp_model(start, end, t))
    });
    let inputs = (generate::rot2(), -179.99f64..179.99, 0f32..=1.0);
    holds("Rot2::slerp", 3e-7, inputs, |(start, gap, t)| {
        let end = start * kinetree::Rot2::from_angle(degrees(gap));
        let gap = angle_between(wide(start.to_array()), wide(end.to_array())).copysign(gap);
        let want = plane(start) * Matrix::rotation([0.0, 0.0, 1.0], gap * f64::from(t));
        angle_between(plane(start.slerp(end, t)).column(0), want.column(0))
    });
}

#[test]
fn euler_round_trips() {
    let offset = prop_oneof![2 => -180f32..180.0, 1 => Just(0.0), 2 => signed_magnitude(4.0).prop_map(|x| x * 1e-4)];
    let inputs = (select(&ORDERS[..]), generate::angle(), 0..2usize, offset, generate::angle())
        .prop_map(|(order, a, end, offset, c)| {
            (order, a, degrees(locks(order)[end]) + Angle::from_degrees(offset), c)
        });
    holds("Euler round trip of a Quat", 1e-6, inputs.clone(), |(order, a, b, c)| {
        let start = Quat::from_euler(order, a, b, c);
        let (a, b, c) = start.to_euler(order);
        axis_error(Quat::from_euler(order, a, b, c), start)
    });
    holds("Euler round trip of a Mat3", 1e-6, inputs, |(order, a, b, c)| {
        let start = Mat3::from_euler(order, a, b, c);
        let (a, b, c) = start.to_euler(order);
        axis_error(Mat3::from_euler(order, a, b, c), start)
    });
}
