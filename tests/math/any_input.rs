//! Every public math function on arbitrary bits, and on finite input of any size.

use std::fmt::{Debug, Write};

use proptest::prelude::*;
use proptest::sample::select;

use super::common::{ORDERS, within};
use super::*;
use crate::support::seeded;

/// What finite input promises of a result.
#[derive(Clone, Copy, PartialEq)]
enum Promise {
    /// The true result always fits, or the function refuses.
    Finite,
    /// The true result may be too large, and is then infinite.
    NoNan,
    /// Plain IEEE arithmetic, where partial products may overflow.
    Nothing,
}

use Promise::*;

type Report<'a> = &'a mut dyn FnMut(Promise, &str, &dyn Debug);

macro_rules! calls {
    ($report:ident, $promise:ident: $($call:expr),+ $(,)?) => {
        $($report($promise, stringify!($call), &$call);)+
    };
}

#[derive(Clone, Copy, Debug)]
struct Input {
    numbers: [Float; 32],
    degrees: [f64; 3],
    order: EulerRot,
}

impl Input {
    fn at<const N: usize>(&self, start: usize) -> [Float; N] {
        std::array::from_fn(|i| self.numbers[start + i])
    }

    fn angles(&self) -> [Angle; 3] {
        self.degrees.map(Angle::from_degrees_f64)
    }

    fn vectors(&self) -> [Vec3; 4] {
        [20, 23, 26, 29].map(|start| self.at(start).into())
    }

    fn quats(&self) -> [Quat; 2] {
        [0, 4].map(|start| self.at(start).into())
    }

    fn scalars(&self) -> [Float; 2] {
        self.at(18)
    }
}

fn edited<T>(mut value: T, edit: impl FnOnce(&mut T)) -> T {
    edit(&mut value);
    value
}

fn angles(input: &Input, report: Report) {
    let [a, b, c] = input.angles();
    // `Angle` takes f32 at either width.
    let [s, t] = input.scalars().map(|s| by_width!(s, s.clamp(-3e38, 3e38) as f32));
    calls!(report, Finite:
        Angle::from_degrees(s), Angle::from_radians(s), Angle::atan2(s, t), a.sin_cos(), a.sin(),
        a.cos(), a.wrapped(), a.wrapped_positive(), a.abs(), a.min(b), a.max(b), a.clamp(b, c),
        a.is_finite(), a.abs_diff_eq(b, c), a.to_radians_f64(), a.to_degrees_f64(), -a,
    );
    calls!(report, NoNan:
        a.lerp(b, t), a.to_degrees(), a.to_radians(), a.to_string(), a + b, a - b, a * s, s * a,
        Angle::from_radians_f64(input.degrees[0]), [a, b].iter().sum::<Angle>(),
    );
    calls!(report, Nothing: a / s);
}

fn vectors(input: &Input, report: Report) {
    let ([s, t], [angle, ..]) = (input.scalars(), input.angles());
    macro_rules! shared {
        ($($name:ident)+) => {$(
            let [a, b, c] = [0, 4, 8].map(|start| $name::from_array(input.at(start)));
            calls!(report, Finite:
                a.abs(), a.signum(), a.copysign(b), a.floor(), a.ceil(), a.round(), a.min(b), a.max(b),
                a.clamp(b, c), a.min_element(), a.max_element(), a.is_finite(), a.is_nan(),
                a.abs_diff_eq(b, s), a.try_normalize(), a.normalize_or(b), a.normalize_or_zero(),
                a.is_normalized(), a.midpoint(b), a.lerp(b, t.fract().abs()), a.move_towards(b, s.abs()),
                a.clamp_length(s, t), a.clamp_length_max(s), a.clamp_length_min(s), a.to_string(), -a,
            );
            calls!(report, NoNan:
                a.element_sum(), a.element_product(), a.dot(b), a.length(), a.length_squared(),
                a.distance(b), a.distance_squared(b), a.lerp(b, t), a.move_towards(b, s), a.recip(),
                a.project_onto(b), a.reject_from(b), a.reflect(b), a + b, a - b, a * b, a * s, s - a,
                [a, b, c].iter().sum::<$name>(),
            );
            calls!(report, Nothing: a / b, a / s, s / a);
        )+};
    }
    shared!(Vec2 Vec3 Vec4);
    let [a, b, axis, _] = input.vectors();
    calls!(report, Finite: a.angle_between(b), a.any_orthonormal_vector(), a.any_orthonormal_pair());
    calls!(report, Finite: a.angle_to(b, axis));
    calls!(report, NoNan: a.cross(b), a.rotate_towards(b, angle), a.slerp(b, t));
    let (a, b) = (a.xy(), b.xy());
    calls!(report, Finite: Vec2::from_angle(angle), a.to_angle(), a.angle_to(b), a.perp());
    calls!(report, NoNan: a.perp_dot(b), a.rotate_towards(b, angle));
}

fn rotations(input: &Input, report: Report) {
    let ([p, q], [u, v, w, x]) = (input.quats(), input.vectors());
    let ([a, b, c], [s, t], order) = (input.angles(), input.scalars(), input.order);
    calls!(report, Finite:
        Quat::from_axis_angle(u, a), Quat::from_scaled_axis(u), Quat::from_rotation_x(a),
        Quat::from_rotation_y(a), Quat::from_rotation_z(a), Quat::from_euler(order, a, b, c),
        Quat::from_rotation_arc(u, v), Quat::look_to(u, v, w, x), p.to_axis_angle(), p.to_scaled_axis(),
        p.to_swing_twist(u), p.to_euler(order), p.conjugate(), p.inverse(), p.try_normalize(),
        p.normalize_or_identity(), p.is_normalized(), p.is_finite(), p.is_nan(), p.abs_diff_eq(q, s),
        p.slerp(q, t), p.lerp(q, t), p.angle_between(q), p.rotate_towards(q, a), p.to_string(), -p,
        p.twist_angle(u),
    );
    calls!(report, NoNan: p * u, p.dot(q), p.length(), p.length_squared(), p + q, p - q, p * s);
    calls!(report, Nothing: p * q, p / s);
    let (p, q) = (Rot2::from_angle(b), Rot2::try_from_array(input.at(0)).unwrap_or(c.into()));
    calls!(report, Finite:
        p * q, Rot2::from_rotation_arc(u.xy(), v.xy()), p.to_angle(), p.inverse(), p.angle_to(q),
        p.angle_between(q), p.slerp(q, t), p.rotate_towards(q, a), p.is_finite(), p.is_nan(),
        p.abs_diff_eq(q, s), p.to_string(),
    );
    calls!(report, NoNan: q * u.xy());
}

fn matrices(input: &Input, report: Report) {
    let ([q, _], [u, v, w, _]) = (input.quats(), input.vectors());
    let ([a, b, c], [s, t], order) = (input.angles(), input.scalars(), input.order);
    macro_rules! shared {
        ($($name:ident)+) => {$(
            let [m, n] = [0, 16].map(|start| $name::from_cols_array(&input.at(start)));
            calls!(report, Finite: m.try_inverse(), m.is_finite(), m.is_nan(), m.abs_diff_eq(n, s), m.to_string());
            calls!(report, NoNan: m.determinant());
            calls!(report, Nothing: m * n);
        )+};
    }
    macro_rules! turns {
        ($($name:ident)+) => {$(calls!(report, Finite:
            $name::from_quat(q), $name::from_axis_angle(u, a), $name::from_rotation_x(a),
            $name::from_rotation_y(a), $name::from_rotation_z(a),
        );)+};
    }
    macro_rules! squares {
        ($($name:ident)+) => {$(
            let (m, index) = ($name::from_cols_array(&input.at(0)), s.to_bits() as usize);
            calls!(report, Finite:
                m.transpose(), m.diagonal(), m.col(index), m.row(index), m.to_euler(order),
                $name::from_euler(order, a, b, c), m.transform_normal3(u), -m,
                m.to_rows_array(), $name::from_rows_array(&input.at(0)),
            );
            calls!(report, NoNan: m + m, m - m.transpose(), m * s);
            calls!(report, Nothing: m / s, m * m.diagonal());
        )+};
    }
    shared!(Mat3 Mat4 Affine2 Affine3);
    turns!(Mat3 Mat4 Affine3);
    squares!(Mat3 Mat4);

    let (m, affine) = (Mat4::from_cols_array(&input.at(0)), Affine3::from_cols_array(&input.at(0)));
    let [left, right, bottom, top] = input.at(0);
    calls!(report, Finite:
        Quat::from_mat4(&m), Quat::from_affine3(&affine), Quat::from_mat3(&affine.matrix3()),
        Affine3::try_from_mat4(m), m.project_point3(u), m.to_scale_rotation_translation(),
        affine.to_transform(), affine.to_scale_rotation_translation(), affine.transform_normal(u),
        affine.to_mat4().try_inverse(), Affine3::from_rotation_translation(q, u),
        Mat4::from_rotation_translation(q, u), Mat4::look_to_lh(u, v, w), Mat4::look_to_rh(u, v, w),
        Mat4::look_at_lh(u, v, w), Mat4::look_at_rh(u, v, w), Mat4::perspective_lh(a, top, s, t),
        Mat4::perspective_rh(a.wrapped().abs(), top.abs(), s.abs(), t.abs()),
        Mat4::perspective_rh_gl(a.wrapped().abs(), top.abs(), s.abs(), t.abs()),
        Mat4::frustum_lh(left, right, bottom, top, s, t),
        Mat4::frustum_rh(left, right, bottom, top, s.abs(), t.abs()),
        Mat4::frustum_rh_gl(left, right, bottom, top, s.abs(), t.abs()),
        Mat4::orthographic_lh(left, right, bottom, top, s, t),
        Mat4::orthographic_rh(left, right, bottom, top, s, t),
        Mat4::orthographic_rh_gl(left, right, bottom, top, s, t),
    );
    calls!(report, NoNan:
        affine.nearest_transform(), Affine3::from_scale_rotation_translation(u, q, v),
        Mat4::from_scale_rotation_translation(u, q, v),
    );
    calls!(report, Nothing:
        m.transform_point3(u), m.transform_vector3(u), affine.transform_point(u),
        affine.transform_vector(u), m * affine, affine * m,
    );

    let (m, affine) = (Mat3::from_cols_array(&input.at(0)), Affine2::from_cols_array(&input.at(0)));
    let (u, v) = (u.xy(), v.xy());
    calls!(report, Finite:
        Affine2::try_from_mat3(m), affine.to_transform(), affine.to_scale_angle_translation(),
        affine.transform_normal(u), affine.extend(s), Affine2::from_angle(a), Mat3::from_angle(a),
        Affine2::from_angle_translation(a, u), Affine2::from_scale_angle_translation(u, a, v),
        Mat3::from_scale_angle_translation(u, a, v),
    );
    calls!(report, NoNan: affine.nearest_transform());
    calls!(report, Nothing:
        m.transform_point2(u), m.transform_vector2(u), affine.transform_point(u),
        affine.transform_vector(u), m * affine, affine * m,
    );
}

fn transforms(input: &Input, report: Report) {
    let ([u, v, w, x], [s, t]) = (input.vectors(), input.scalars());
    macro_rules! shared {
        ($a:ident, $b:ident, $point:expr) => {
            calls!(report, Finite:
                edited($a, |a| a.rotate($b.rotation)), edited($a, |a| a.rotate_local($b.rotation)),
                $a.lerp($b, t.fract().abs()), $a.is_finite(), $a.abs_diff_eq($b, s), $a.to_string(),
            );
            calls!(report, NoNan:
                $a.to_affine(), $a.lerp($b, t), edited($a, |a| a.rotate_around($point, $b.rotation)),
            );
            calls!(report, Nothing: $a.transform_point($point), $a.transform_vector($point), $a.to_affine() * $b);
        };
    }
    let [a, b] = [0, 10].map(|i| Transform3 {
        translation: input.at(i).into(),
        rotation: input.at(i + 3).into(),
        scale: input.at(i + 7).into(),
    });
    shared!(a, b, u);
    calls!(report, Finite: a.looking_at(u, v, w, x));
    calls!(report, NoNan: a.to_mat4());
    let [a, b] = [0, 1].map(|i| Transform2 {
        translation: input.at(4 * i).into(),
        rotation: input.angles()[i].into(),
        scale: input.at(4 * i + 2).into(),
    });
    shared!(a, b, u.xy());
    calls!(report, Finite: a.looking_at(u.xy(), v.xy()), a.to_mat3());
}

fn call_everything(input: &Input, report: Report) {
    for area in [angles, vectors, rotations, matrices, transforms] {
        area(input, report);
    }
}

fn finite() -> impl Strategy<Value = Float> + Clone {
    let edges = vec![
        0.0,
        Float::from_bits(1),
        Float::MIN_POSITIVE,
        by_width!(1e-23, 1e-162),
        1.0,
        90.0,
        180.0,
        by_width!(2e19, 2e154),
        Float::MAX,
    ];
    let any_size = (0..Float::INFINITY.to_bits()).prop_map(Float::from_bits);
    (prop_oneof![select(edges), any_size, within(0.0..2.0)], any::<bool>())
        .prop_map(|(size, flip)| if flip { -size } else { size })
}

/// Drawing from a pool that is often small makes zero, equal and parallel arguments common.
fn input(
    number: impl Strategy<Value = Float> + 'static,
    degrees: impl Strategy<Value = f64>,
) -> impl Strategy<Value = Input> {
    use proptest::array::{uniform3, uniform32};
    let pool = (uniform32(number.boxed()), select(vec![1, 2, 3, 5, 32, 32]), uniform32(0..32usize));
    (pool, uniform3(degrees), select(&ORDERS[..])).prop_map(
        |((pool, size, picks), degrees, order)| Input {
            numbers: picks.map(|pick| pool[pick % size]),
            degrees,
            order,
        },
    )
}

fn any_bits() -> impl Strategy<Value = Input> {
    let special = || select(vec![Float::NAN, -Float::NAN, Float::INFINITY, Float::NEG_INFINITY]);
    input(
        prop_oneof![4 => finite(), 1 => special(), 2 => by_width!(any::<u32>(), any::<u64>()).prop_map(Float::from_bits)],
        prop_oneof![special().prop_map(f64::from), any::<u64>().prop_map(f64::from_bits)],
    )
}

fn finite_input() -> impl Strategy<Value = Input> {
    let any_size = (0..f64::INFINITY.to_bits()).prop_map(f64::from_bits);
    input(finite(), prop_oneof![finite().prop_map(f64::from), -400f64..400.0, any_size])
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn nothing_panics_on_any_bits(input in any_bits()) {
        call_everything(&input, &mut |_, _, result| {
            std::hint::black_box(result);
        });
    }

    #[test]
    fn finite_input_gives_no_nan(input in finite_input()) {
        let mut text = String::new();
        call_everything(&input, &mut |promise, call, result| {
            if promise != Nothing {
                text.clear();
                write!(text, "{result:?}").unwrap();
                let broken = text.contains("NaN") || (promise == Finite && text.contains("inf"));
                assert!(!broken, "{call} gave {text}");
            }
        });
    }
}
