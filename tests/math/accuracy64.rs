//! The worst errors in f64 that docs/reference/accuracy.md states. `--nocapture` prints them.

use std::array::from_fn;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::common::{
    ORDERS, axes_of, degrees, direction, locks, narrow, quat_pair, rotation4, scale3,
};
use super::*;
use crate::precise::*;
use crate::support::matrix::Matrix;
use crate::support::seeded;

const CASES: u32 = 10_000;

#[track_caller]
fn holds<S: Strategy>(name: &str, bound: f64, inputs: S, error: impl Fn(S::Value) -> f64) {
    let mut runner = TestRunner::new(seeded(CASES));
    let cases = (0..CASES).map(|_| inputs.new_tree(&mut runner).unwrap());
    let errors = cases.map(|input| (error(input.current()).abs(), input));
    let (worst, input) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("f64 {name}: {worst:.2e}");
    assert!(worst <= bound, "{name} is off by {worst:e} at {:?}", input.current());
}

fn gap<const N: usize>(a: [Precise; N], b: [Precise; N]) -> f64 {
    distance(a, b).rounded()
}

/// Unlike `f64::max`, it keeps NaN.
fn largest(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap()
}

/// From 10^`least` to 1, evenly in the exponent.
fn small(least: f64) -> impl Strategy<Value = f64> + Clone {
    (least..0.0).prop_map(|exponent| 10f64.powf(exponent))
}

/// Two directions from 1e-18 rad to about a radian from parallel or from opposite.
fn nearly_in_line() -> impl Strategy<Value = (Vec3, Vec3)> {
    (direction(), direction(), small(-18.0), select(&[-3.0, 0.7][..]))
        .prop_map(|(v, nudge, size, factor)| (v, (v + nudge * size) * factor))
}

#[test]
fn sines_and_cosines() {
    let any_size = (-1f64..1.0, prop_oneof![0f64..3.0, 0f64..18.0, -300f64..308.0])
        .prop_map(|(digits, exponent)| digits * 10f64.powf(exponent));
    holds("sine and cosine", 3e-16, any_size, |angle| {
        let (got, (sin, cos)) = (Vec2::from_angle(degrees(angle)), sin_cos_degrees(angle));
        largest([exact(got.x) - cos, exact(got.y) - sin].map(Precise::rounded))
    });
    for quarters in (-9..=9).chain([1_000_001, -(1 << 40) - 1, (1 << 46) + 3i64]) {
        let want =
            [[1f64, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]][quarters.rem_euclid(4) as usize];
        let got = Vec2::from_angle(degrees(90.0 * quarters as f64));
        assert_eq!(got.to_array().map(f64::to_bits), want.map(f64::to_bits));
    }
}

#[test]
fn lengths_and_directions() {
    holds("length and normalising", 4e-16, (generate::vec3(2.0), -950..950), |(v, power)| {
        let (scaled, want) = (v * 2f64.powi(power), length(lift(v)));
        let long = (exact(scaled.length() / 2f64.powi(power)) - want) / want;
        largest([long.rounded(), gap(lift(scaled.normalize_or_zero()), unit(lift(v)))])
    });
    holds("angle_between", 1e-15, nearly_in_line(), |(a, b)| {
        let want = angle_between(lift(a), lift(b));
        let got = exact(a.angle_between(b).to_degrees_f64()) * PI / exact(180.0);
        // The model resolves 1e-31 rad.
        (got - want).rounded() / want.rounded().max(1e-15)
    });
}

#[test]
fn slerp() {
    holds("slerp", 2e-15, (quat_pair(), 0f64..=1.0), |((start, end), t)| {
        let (a, b) = (unit(lift(start)), unit(lift(if start.dot(end) < 0.0 { -end } else { end })));
        let arc = angle_between(a, b);
        let [from, to] = [exact(1.0) - exact(t), exact(t)].map(|part| (part * arc).sin_cos().0);
        let want =
            if arc.rounded() == 0.0 { a } else { unit(from_fn(|i| a[i] * from + b[i] * to)) };
        2.0 * gap(lift(start.slerp(end, t)), want)
    });
}

#[test]
fn arcs_and_aiming() {
    holds("from_rotation_arc", 2e-15, nearly_in_line(), |(from, to)| {
        gap(rotate(lift(Quat::from_rotation_arc(from, to)), unit(lift(from))), unit(lift(to)))
    });
    holds("look_to", 3e-15, nearly_in_line(), |(to, up)| {
        let got = lift(Quat::look_to(Vec3::Z, Vec3::Y, to, up).unwrap());
        let [side, top, forward] = Vec3::AXES.map(|axis| rotate(got, lift(axis)));
        let [sideways, upwards] = [side, top].map(|axis| dot(axis, unit(lift(up))).rounded());
        largest([gap(forward, unit(lift(to))), sideways, upwards.min(0.0)])
    });
}

#[test]
fn euler_angles() {
    let offset =
        prop_oneof![-180f64..180.0, Just(0.0), small(-16.0), small(-16.0).prop_map(|x| -x)];
    let inputs = (select(&ORDERS[..]), generate::angle(), 0..2usize, offset, generate::angle());
    holds("to_euler", 3e-15, inputs, |(order, a, end, offset, c)| {
        let start = Quat::from_euler(order, a, degrees(locks(order)[end] + offset), c);
        let angles = <[Angle; 3]>::from(start.to_euler(order));
        let turns: [[Precise; 4]; 3] = from_fn(|i| {
            let (sin, cos) = sin_cos_degrees(angles[i].to_degrees_f64() / 2.0);
            let [x, y, z] = lift(axes_of(order)[i]).map(|c| c * sin);
            [x, y, z, cos]
        });
        largest(Vec3::AXES.map(lift).map(|axis| {
            gap(turns.iter().rfold(axis, |v, &turn| rotate(turn, v)), rotate(lift(start), axis))
        }))
    });
}

/// The largest error, over the inverse's largest entry.
fn inverse_error(matrix: impl Into<Matrix>, got: Option<impl Into<Matrix>>) -> f64 {
    let (want, got) = (inverse(matrix.into().0), got.unwrap().into());
    largest((0..16).map(|i| (want[i / 4][i % 4] - exact(got.0[i / 4][i % 4])).rounded()))
        / got.size()
}

#[test]
fn inverses() {
    holds("inverse", 2e-15, (generate::transform3(), generate::transform3()), |(a, b)| {
        let (m, m4) = (a.to_affine() * b, a.to_mat4() * b.to_mat4());
        largest([inverse_error(m, m.try_inverse()), inverse_error(m4, m4.try_inverse())])
    });
    let inputs = (generate::quat(), generate::quat(), 1..4usize, small(-13.0));
    holds("thin inverse", 1e-15, inputs, |(a, b, count, thinness)| {
        let shape = Matrix::scale(from_fn(|i| if i < count { thinness } else { 1.0 }));
        let dense = narrow(rotation4(a) * shape * rotation4(b));
        let m = Mat3::from_mat4(narrow(Matrix::from(a) * shape * b.into()));
        thinness
            * largest([
                inverse_error(dense, dense.try_inverse()),
                inverse_error(m, m.try_inverse()),
            ])
    });
}

#[test]
fn decomposition() {
    holds("to_transform", 2e-15, (generate::quat(), scale3(300.0)), |(rotation, scale)| {
        let affine = Transform3::from_scale(scale).with_rotation(rotation).to_affine();
        let got = affine.to_transform().unwrap();
        largest((0..3).map(|i| {
            let want = lift(affine.to_cols_array_2d()[i]).map(|c| c / lift(got.scale)[i]);
            gap(rotate(lift(got.rotation), lift(Vec3::AXES[i])), want)
        }))
    });
}

#[test]
fn projections() {
    let inputs = (0.001f64..179.999, 0.2f64..5.0, small(-100.0), small(-20.0));
    holds("perspective", 1e-15, inputs, |(fov, aspect, near, ratio)| {
        let far = 2.0 * near / ratio;
        let got = Mat4::perspective_lh(degrees(fov), aspect, near, far).unwrap();
        let (sin, cos) = sin_cos_degrees(fov / 2.0);
        let depth = exact(far) / (exact(far) - exact(near));
        let pairs = [
            (got.x_axis.x, cos / sin / exact(aspect)),
            (got.y_axis.y, cos / sin),
            (got.z_axis.z, depth),
            (got.w_axis.z, -depth * exact(near)),
        ];
        largest(pairs.map(|(got, want)| ((exact(got) - want) / want).rounded()))
    });
}

#[test]
fn orbits_keep_their_radius() {
    let mut worst = 0.0;
    for step in [0.37, 1.0, 6.0, 72.0] {
        let (start, axis) = (Vec3::new(1.5e11, 2e10, -7e9), Vec3::new(1.0, 2.0, 3.0));
        let mut space = [Transform3::from_translation(start); 2];
        let mut flat = Transform2::from_translation(start.xy());
        let turns = [axis, Vec3::Y].map(|axis| Quat::from_axis_angle(axis, degrees(step)));
        for _ in 0..20_000 {
            space[0].rotate_around(Vec3::ZERO, turns[0]);
            space[1].rotate_around(Vec3::ZERO, turns[1]);
            flat.rotate_around(Vec2::ZERO, Rot2::from_angle(degrees(step)));
        }
        let drift =
            |got: Vec3, want: Vec3| (length(lift(got)) / length(lift(want)) - exact(1.0)).rounded();
        let flat = drift(flat.translation.extend(0.0), start.with_z(0.0));
        worst = largest([
            worst,
            flat,
            drift(space[0].translation, start),
            drift(space[1].translation, start),
        ]);
    }
    println!("f64 rotate_around: {worst:.2e}");
    assert!(worst <= 3e-14);
}
