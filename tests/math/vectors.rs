use std::array::from_fn;

use proptest::prelude::*;

use super::common::*;
use super::*;
use crate::support::seeded;

macro_rules! any_size {
    ($($module:ident $name:ident $size:literal),+) => {$(mod $module {
        use super::*;

        fn vector() -> impl Strategy<Value = $name> {
            proptest::array::uniform::<_, $size>(within(-4.0..4.0)).prop_map($name::from_array)
        }

        #[test]
        fn degenerate_cases_have_their_documented_results() {
            let (v, zero) = ($name::X * 2.0, $name::ZERO);
            for bad in [zero, v.with_y(Float::NAN), v.with_y(Float::INFINITY)] {
                assert_eq!(bad.try_normalize(), None);
                assert_eq!((bad.normalize_or_zero(), bad.normalize_or(v)), (zero, v));
            }
            assert_eq!(($name::Y * Float::from_bits(1)).try_normalize(), Some($name::Y));
            assert!($name::MAX.try_normalize().unwrap().is_normalized() && !v.is_normalized());
            assert_eq!([v.project_onto(zero), v.reject_from(zero), v.reflect(zero)], [zero, v, v]);
            assert_eq!([zero.clamp_length_min(1.0), v.clamp_length_max(-1.0)], [zero; 2]);
            assert_eq!(v.clamp_length(5.0, 1.0), $name::X);
            assert_eq!(v.clamp($name::ONE, $name::NEG_ONE), $name::NEG_ONE);
            assert_eq!(v.move_towards(v, -1.0), v);
            assert_eq!($name::MIN.midpoint($name::MAX), zero);
            assert_eq!([v.min($name::INFINITY), v.max($name::NEG_INFINITY)], [v; 2]);
            assert!(v.with_y(Float::NAN).is_nan() && !$name::INFINITY.is_nan());
            assert!($name::MAX.is_finite() && !v.with_y(Float::INFINITY).is_finite());
            assert!(v.abs_diff_eq(v.with_y(0.5), 0.5) && !v.abs_diff_eq(v.with_y(0.5), 0.4));
        }

        proptest! {
            #![proptest_config(seeded(1000))]

            #[test]
            fn componentwise_functions_act_as_on_floats(a in vector(), b in vector(), s in within(0.5..4.0)) {
                let each = |f: &dyn Fn(Float, Float) -> Float| {
                    $name::from_array(from_fn(|i| f(a.to_array()[i], b.to_array()[i])))
                };
                assert_eq!([a + b, a - b], [each(&|a, b| a + b), each(&|a, b| a - b)]);
                assert_eq!([a * b, a / b], [each(&|a, b| a * b), each(&|a, b| a / b)]);
                assert_eq!([a + s, a - s], [each(&|a, _| a + s), each(&|a, _| a - s)]);
                assert_eq!([a * s, a / s], [each(&|a, _| a * s), each(&|a, _| a / s)]);
                assert_eq!([s - a, s / a], [each(&|a, _| s - a), each(&|a, _| s / a)]);
                assert_eq!([a.min(b), a.max(b)], [each(&Float::min), each(&Float::max)]);
                assert_eq!(a.copysign(b), each(&Float::copysign));
                assert_eq!(a.clamp(-b.abs(), b.abs()), each(&|a, b| a.clamp(-b.abs(), b.abs())));
                assert_eq!([-a, a.abs()], [each(&|a, _| -a), each(&|a, _| a.abs())]);
                assert_eq!([a.signum(), a.recip()], [a.map(Float::signum), a.map(Float::recip)]);
                assert_eq!([a.floor(), a.ceil()], [a.map(Float::floor), a.map(Float::ceil)]);
                assert_eq!(a.round(), a.map(Float::round));
                assert_eq!([a, b].iter().sum::<$name>(), a + b);
                let mut edited = a;
                edited -= b;
                edited *= s;
                assert_eq!(edited, (a - b) * s);
                let (list, numbers) = (a.to_array().into_iter(), wide(a).into_iter());
                assert_eq!(Some(a.min_element()), list.clone().reduce(Float::min));
                assert_eq!(Some(a.max_element()), list.reduce(Float::max));
                assert_within([a.element_sum()], [numbers.clone().sum()], tol(2e-6));
                assert_within([a.element_product()], [numbers.product()], tol(2e-5));
            }

            #[test]
            fn squares_match_float64(a in vector(), b in vector()) {
                let gap = step(wide(a), wide(b), -1.0);
                assert_within([a.dot(b)], [dot(wide(a), wide(b))], tol(1e-5));
                assert_within([a.length_squared()], [dot(wide(a), wide(a))], tol(1e-5));
                assert_within([a.distance_squared(b)], [dot(gap, gap)], tol(4e-5));
            }

            #[test]
            fn geometry_is_the_same_at_every_scale(
                a in vector(), b in vector(), size in magnitude(35.0 * RANGE), other in magnitude(35.0 * RANGE),
                t in within(-2.0..3.0),
            ) {
                let (a, b, axis) = (a * size, b * size, b * other);
                let (from, gap) = (wide(a), step(wide(b), wide(a), -1.0));
                let tolerance = tol(2e-7) * length(from);
                assert_within([a.length()], [length(from)], tolerance);
                assert_within([a.distance(b)], [length(gap)], tol(2e-7) * length(gap));
                assert_within(a.normalize_or_zero(), unit(from), tol(2e-7));

                let normal = unit(wide(axis));
                let along = dot(from, normal);
                assert_within(a.project_onto(axis), normal.map(|c| c * along), tolerance);
                assert_within(a.reject_from(axis), step(from, normal, -along), tolerance);
                assert_within(a.reflect(axis), step(from, normal, -2.0 * along), tolerance);

                let kept = length(from).clamp((2.0 * size).into(), (4.0 * size).into());
                assert_within(a.clamp_length(2.0 * size, 4.0 * size), unit(from).map(|c| c * kept), tol(1e-7) * kept);

                let tolerance = tol(5e-7) * (length(from) + length(gap) + f64::from(size));
                assert_within(a.lerp(b, t), step(from, gap, t.into()), tolerance);
                assert_eq!([a.lerp(b, 0.0), a.lerp(b, 1.0), a.lerp(a, t)], [a, b, a]);
                let share = (f64::from(t * size) / length(gap)).min(1.0);
                assert_within(a.move_towards(b, t * size), step(from, gap, share), tolerance);
                assert_eq!(a.move_towards(b, 20.0 * size), b);
            }
        }
    })+};
}

any_size!(two Vec2 2, three Vec3 3, four Vec4 4);

#[test]
fn zero_has_no_direction_to_turn() {
    let limit = Angle::QUARTER_TURN;
    assert_eq!(Vec3::ZERO.angle_between(Vec3::NEG_ONE), Angle::ZERO);
    assert_eq!(Vec2::NEG_ONE.angle_to(Vec2::ZERO), Angle::ZERO);
    for [from, to, axis] in [[Vec3::X, Vec3::Y, Vec3::ZERO], [Vec3::ONE, Vec3::Y, Vec3::NEG_ONE]] {
        assert_eq!([from.angle_to(to, axis), to.angle_to(from, axis)], [Angle::ZERO; 2]);
    }
    assert_eq!(
        [Vec3::ZERO.slerp(Vec3::X, 0.25), Vec3::X.slerp(Vec3::ZERO, 0.75)],
        [Vec3::X / 4.0; 2]
    );
    assert_eq!(Vec3::X.rotate_towards(Vec3::ZERO, limit), Vec3::X);
    assert_eq!(Vec2::X.rotate_towards(Vec2::ZERO, limit), Vec2::X);
    assert_eq!(Vec3::ZERO.any_orthonormal_pair(), (Vec3::X, Vec3::Y));
}

#[test]
fn opposite_directions_can_be_turned_towards() {
    let turned = Vec3::X.rotate_towards(Vec3::NEG_X, Angle::QUARTER_TURN);
    assert_within([turned.x, turned.length()], [0.0, 1.0], tol(3e-7));
    assert_eq!(Vec2::X.rotate_towards(Vec2::NEG_X, Angle::QUARTER_TURN), Vec2::Y);
    let halfway = Vec3::ONE.slerp(Vec3::ONE * -3.0, 0.5);
    assert_within([halfway.element_sum(), halfway.length()], [0.0, 12f64.sqrt()], tol(5e-7));
    assert_eq!(Vec3::X.angle_to(Vec3::NEG_X, Vec3::NEG_Z), Angle::HALF_TURN);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn cross_products_match_float64(a in generate::vec3(2.0), b in generate::vec3(2.0)) {
        let want = cross(wide(a), wide(b));
        assert_within(a.cross(b), want, tol(1e-6));
        assert_within([a.xy().perp_dot(b.xy())], [want[2]], tol(1e-6));
        assert_eq!(a.xy().perp(), Vec3::Z.cross(a).xy());
    }

    #[test]
    fn angles_keep_their_digits_near_both_ends(
        a in any_length3(), nudge in direction(), size in magnitude(4.0), factor in signed_magnitude(3.0),
    ) {
        let b = (a + nudge * (a.length() * size * 1e-3)) * factor;
        assert_radians(a.angle_between(b), angle_between(wide(a), wide(b)), 1e-13);
        let sign = cross(unit(wide(a)), unit(wide(b)))[2];
        assert_radians(a.xy().angle_to(b.xy()), angle_between(wide(a.xy()), wide(b.xy())).copysign(sign), 1e-13);
    }

    #[test]
    fn turning_towards_keeps_the_length_and_the_plane(
        a in any_length3(), b in any_length3(), limit in within(-1.0..4.0),
    ) {
        fn want<const N: usize>(a: [f64; N], b: [f64; N], limit: Float) -> [f64; N] {
            let (sin, cos) = angle_between(a, b).min(limit.max(0.0).into()).sin_cos();
            let across = unit(step(b, unit(a), -dot(b, unit(a))));
            step(a.map(|c| c * cos), across, sin * length(a))
        }
        let (angle, tolerance) = (radians(limit), tol(1e-6) * length(wide(a)));
        assert_within(a.rotate_towards(b, angle), want(wide(a), wide(b), limit), tolerance * plane_condition(wide(a), wide(b)));
        let (a, b) = (a.xy(), b.xy());
        assert_within(a.rotate_towards(b, angle), want(wide(a), wide(b), limit), tolerance * plane_condition(wide(a), wide(b)));
    }

    #[test]
    fn the_turn_about_an_axis_ignores_the_parts_along_it(
        a in any_length3(), b in any_length3(), axis in any_length3(),
    ) {
        let normal = unit(wide(axis));
        let [from, to] = [a, b].map(|v| step(wide(v), normal, -dot(wide(v), normal)));
        let want = angle_between(from, to).copysign(dot(cross(unit(from), unit(to)), normal));
        assert_radians(a.angle_to(b, axis), want, 1e-12);
    }

    #[test]
    fn slerp_turns_and_stretches_evenly(
        a in any_length3(), b in direction(), stretch in magnitude(2.0), t in within(-2.0..3.0),
    ) {
        let b = b * (a.length() * stretch);
        let (from, to, share) = (wide(a), wide(b), f64::from(t));
        let (arc, size) = (angle_between(from, to), length(from) * (1.0 - share) + length(to) * share);
        let weight = |share: f64| size * (share * arc).sin() / arc.sin();
        let want = step(unit(from).map(|c| c * weight(1.0 - share)), unit(to), weight(share));
        // In f64 the two lengths are rounded before they cancel.
        let terms = length(from) * (1.0 - share).abs() + length(to) * share.abs();
        let reach = [size.abs(), terms][by_width!(0, 1)] * plane_condition(from, to);
        assert_within(a.slerp(b, t), want, tol(3e-7) * reach);
        assert_eq!([a.slerp(b, 0.0), a.slerp(b, 1.0), a.slerp(a, t)], [a, b, a]);
    }

    #[test]
    fn any_orthonormal_pair_is_right_handed(v in prop_oneof![any_length3(), scale3(38.0 * RANGE)]) {
        let (a, b) = v.any_orthonormal_pair();
        assert_eq!(a, v.any_orthonormal_vector());
        assert_within(a, cross(wide(b), unit(wide(v))), tol(2e-7));
        assert!(length(step(cross(wide(a), wide(b)), unit(wide(v)), -1.0)) < tol(2e-7));
    }
}
