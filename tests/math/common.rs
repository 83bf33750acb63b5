//! Generators, models and comparisons that several subjects share.

use std::array::from_fn;
use std::ops::Range;

use proptest::array::{uniform3, uniform6, uniform12, uniform16};
use proptest::prelude::*;

use super::*;
use crate::support::matrix::Matrix;

pub const ORDERS: [EulerRot; 12] = {
    use EulerRot::*;
    [XYZ, XZY, YXZ, YZX, ZXY, ZYX, XYX, XZX, YXY, YZY, ZXZ, ZYZ]
};

pub fn degrees(degrees: f64) -> Angle {
    Angle::from_degrees_f64(degrees)
}

pub fn radians(radians: Float) -> Angle {
    Angle::from_radians_f64(radians.into())
}

/// A tolerance for f32, or its like for f64. That is five times as many roundings, since neither
/// the library nor the model has digits to spare.
pub fn tol(single: f64) -> f64 {
    single * by_width!(1.0, 1e-8)
}

/// How much the rounding of two directions is magnified in the plane that they span. It shows only in f64.
pub fn plane_condition<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    angle_between(a, b).sin().powi(by_width!(0, -1))
}

pub fn within(range: Range<Float>) -> Range<Float> {
    range
}

pub fn wide<const N: usize>(value: impl Into<[Float; N]>) -> [f64; N] {
    value.into().map(f64::from)
}

pub fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (0..N).map(|i| a[i] * b[i]).sum()
}

pub fn length<const N: usize>(v: [f64; N]) -> f64 {
    let square = dot(v, v);
    if (1e-290..1e290).contains(&square) {
        square.sqrt()
    } else {
        v.into_iter().fold(0.0, f64::hypot)
    }
}

pub fn unit<const N: usize>(v: [f64; N]) -> [f64; N] {
    v.map(|c| c / length(v))
}

/// `a + b * t`.
pub fn step<const N: usize>(a: [f64; N], b: [f64; N], t: f64) -> [f64; N] {
    from_fn(|i| a[i] + b[i] * t)
}

pub fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// Kahan's formula, in radians.
pub fn angle_between<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    let (a, b) = (unit(a), unit(b));
    2.0 * length(step(a, b, -1.0)).atan2(length(step(a, b, 1.0)))
}

#[track_caller]
pub fn assert_within<const N: usize>(got: impl Into<[Float; N]>, want: [f64; N], tolerance: f64) {
    let got = wide(got);
    let error = length(step(got, want, -1.0));
    assert!(error <= tolerance, "off by {error:e}\n got {got:?}\nwant {want:?}");
}

#[track_caller]
pub fn assert_radians(got: Angle, want: f64, tolerance: f64) {
    let got = got.to_radians_f64();
    assert!((got - want).abs() <= tolerance, "got {got:e} rad, want {want:e}");
}

/// Equal up to sign, within 2e-6 in f32.
#[track_caller]
pub fn assert_quat(got: Quat, want: [f64; 4]) {
    assert_within(if dot(wide(got), want) < 0.0 { -got } else { got }, want, tol(2e-6));
}

pub fn turn(axis: Vec3, angle: Angle) -> Matrix {
    Matrix::rotation(wide(axis), angle.to_radians_f64())
}

pub fn plane(rotation: Rot2) -> Matrix {
    Matrix::rotation([0.0, 0.0, 1.0], f64::from(rotation.sin()).atan2(rotation.cos().into()))
}

/// A dense 4×4 rotation: multiplication by a unit quaternion.
pub fn rotation4(q: Quat) -> Matrix {
    let [x, y, z, w] = unit(wide(q));
    Matrix([[w, -z, y, x], [z, w, -x, y], [-y, x, w, z], [-x, -y, -z, w]])
}

pub fn transposed(matrix: Matrix) -> Matrix {
    Matrix(from_fn(|r| from_fn(|c| matrix.0[c][r])))
}

pub fn linear(matrix: Matrix) -> Matrix {
    Matrix::translation(matrix.column(3).map(|c| -c)) * matrix
}

pub fn narrow(matrix: Matrix) -> Mat4 {
    Mat4::from_cols_array_2d(&transposed(matrix).0.map(|column| column.map(|entry| entry as Float)))
}

/// The axes that an order's name spells.
pub fn axes_of(order: EulerRot) -> [Vec3; 3] {
    let name = format!("{order:?}").into_bytes();
    from_fn(|i| Vec3::AXES[usize::from(name[i] - b'X')])
}

pub fn euler_model(order: EulerRot, (a, b, c): (Angle, Angle, Angle)) -> Matrix {
    let [i, j, k] = axes_of(order);
    turn(i, a) * turn(j, b) * turn(k, c)
}

/// The two middle angles at which an order locks, in degrees.
pub fn locks(order: EulerRot) -> [f64; 2] {
    let [first, _, last] = axes_of(order);
    if first == last { [0.0, 180.0] } else { [-90.0, 90.0] }
}

/// The textbook weighted sum.
pub fn slerp_model(start: Quat, end: Quat, t: Float) -> [f64; 4] {
    let (a, b, t) = (unit(wide(start)), unit(wide(end)), f64::from(t));
    let b = if dot(a, b) < 0.0 { b.map(|c| -c) } else { b };
    let arc = angle_between(a, b);
    if arc == 0.0 {
        return a;
    }
    from_fn(|i| (a[i] * ((1.0 - t) * arc).sin() + b[i] * (t * arc).sin()) / arc.sin())
}

/// The largest error of any of the three axes, as a share of that axis's length.
pub fn axis_error(got: impl Into<Matrix>, want: impl Into<Matrix>) -> f64 {
    let (got, want) = (got.into(), want.into());
    let errors = (0..3).map(|c| {
        let gap = length(step(got.column(c), want.column(c), -1.0));
        if gap == 0.0 { 0.0 } else { gap / length(want.column(c)) }
    });
    errors.map(|error| if error.is_nan() { f64::INFINITY } else { error }).fold(0.0, f64::max)
}

/// From 10^-`decades` to 10^`decades`, evenly in the exponent.
pub fn magnitude(decades: Float) -> impl Strategy<Value = Float> + Clone {
    (-decades..decades).prop_map(|exponent| (10.0 as Float).powf(exponent))
}

pub fn signed_magnitude(decades: Float) -> impl Strategy<Value = Float> + Clone {
    (magnitude(decades), any::<bool>()).prop_map(|(size, flip)| if flip { -size } else { size })
}

pub fn scale3(decades: Float) -> impl Strategy<Value = Vec3> + Clone {
    uniform3(signed_magnitude(decades)).prop_map(Vec3::from_array)
}

pub fn direction() -> impl Strategy<Value = Vec3> + Clone {
    generate::quat().prop_map(|q| Matrix::from(q).column(0).map(|c| c as Float).into())
}

/// A direction with a length from 1e-30 to 1e30, or in f64 from 1e-240 to 1e240.
pub fn any_length3() -> impl Strategy<Value = Vec3> + Clone {
    (direction(), magnitude(30.0 * RANGE)).prop_map(|(v, size)| v * size)
}

pub fn any_length2() -> impl Strategy<Value = Vec2> + Clone {
    (generate::angle(), magnitude(30.0 * RANGE))
        .prop_map(|(angle, size)| Vec2::from_angle(angle) * size)
}

/// Unit, a little off, or far off.
pub fn any_length_quat() -> impl Strategy<Value = Quat> + Clone {
    let size = prop_oneof![Just(1.0), within(0.4..2.2), magnitude(30.0 * RANGE)];
    (generate::quat(), size).prop_map(|(q, size)| q * size)
}

/// Two rotations from 1e-7 rad to a half turn apart.
pub fn quat_pair() -> impl Strategy<Value = (Quat, Quat)> + Clone {
    let gap = prop_oneof![
        0.0..std::f64::consts::PI as Float - 1e-3,
        (within(by_width!(-7.0, -16.0)..0.0)).prop_map(|exponent| (10.0 as Float).powf(exponent))
    ];
    (generate::quat(), direction(), gap, any::<bool>()).prop_map(|(start, axis, gap, flip)| {
        let end = start * Quat::from_axis_angle(axis, radians(gap));
        (start, if flip { -end } else { end })
    })
}

pub fn affine2() -> impl Strategy<Value = Affine2> + Clone {
    uniform6(within(-2.0..2.0)).prop_map(|entries| Affine2::from_cols_array(&entries))
}

pub fn affine3() -> impl Strategy<Value = Affine3> + Clone {
    uniform12(within(-2.0..2.0)).prop_map(|entries| Affine3::from_cols_array(&entries))
}

pub fn mat3() -> impl Strategy<Value = Mat3> + Clone {
    affine3().prop_map(|affine| affine.matrix3())
}

pub fn mat4() -> impl Strategy<Value = Mat4> + Clone {
    uniform16(within(-2.0..2.0)).prop_map(|entries| Mat4::from_cols_array(&entries))
}
