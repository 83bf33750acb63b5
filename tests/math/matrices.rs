use std::array::from_fn;

use proptest::prelude::*;

use super::common::*;
use super::generate::{angle, quat, transform2, transform3, vec2, vec3};
use super::*;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

/// Leibniz's sum over all permutations.
fn determinant(matrix: impl Into<Matrix>) -> f64 {
    let rows = matrix.into().0;
    let terms = (0..256).map(|n| {
        let at: [usize; 4] = from_fn(|r| n >> (2 * r) & 3);
        let pairs = (0..4).flat_map(|j| (0..j).map(move |i| (i, j)));
        let sign: i32 = pairs.map(|(i, j)| at[j].cmp(&at[i]) as i32).product();
        f64::from(sign) * (0..4).map(|r| rows[r][at[r]]).product::<f64>()
    });
    terms.sum()
}

#[test]
fn rows_and_columns_are_told_apart() {
    let matrix = Mat3::from_cols_array(&from_fn(|i| i as Float));
    assert_eq!(matrix.y_axis, Vec3::new(3.0, 4.0, 5.0));
    assert_eq!([matrix.col(1), matrix.col(3), matrix.row(3)], [Some(matrix.y_axis), None, None]);
    assert_eq!(matrix.row(1), Some(Vec3::new(1.0, 4.0, 7.0)));
    assert_eq!(matrix.diagonal(), Vec3::new(0.0, 4.0, 8.0));
    assert_eq!(matrix.to_rows_array(), [0.0, 3.0, 6.0, 1.0, 4.0, 7.0, 2.0, 5.0, 8.0]);
    let [x, y, z] = from_fn(|i| matrix.row(i).unwrap());
    assert_eq!(Mat3::from_rows(x, y, z), matrix);
    assert_eq!(
        Mat4::from_rows_array(&from_fn(|i| i as Float)).w_axis,
        (3.0, 7.0, 11.0, 15.0).into()
    );
    let matrix = Mat4::from_cols_array(&from_fn(|i| i as Float));
    assert_eq!(matrix.row(3), Some(Vec4::new(3.0, 7.0, 11.0, 15.0)));
    assert_eq!(Mat3::from_mat4(matrix).z_axis, Vec3::new(8.0, 9.0, 10.0));
    assert_eq!(Mat4::from_diagonal(matrix.diagonal()) * Vec4::ONE, Vec4::new(0.0, 5.0, 10.0, 15.0));
    let affine = Affine3::from_cols_array(&from_fn(|i| i as Float));
    assert_eq!(
        [affine.z_axis(), affine.translation()].map(Vec3::to_array),
        [[6.0, 7.0, 8.0], [9.0, 10.0, 11.0]]
    );
    assert_eq!(affine.to_cols_array(), from_fn(|i| i as Float));
}

#[test]
fn only_a_plain_last_row_makes_an_affine() {
    for column in 0..4 {
        let mut entries = Mat4::IDENTITY.to_cols_array_2d();
        entries[column][3] += 1e-3;
        assert_eq!(Affine3::try_from_mat4(Mat4::from_cols_array_2d(&entries)), None);
    }
    for column in 0..3 {
        let mut entries = Mat3::IDENTITY.to_cols_array_2d();
        entries[column][2] += 1e-3;
        assert_eq!(Affine2::try_from_mat3(Mat3::from_cols_array_2d(&entries)), None);
    }
}

#[test]
fn a_flattened_surface_keeps_its_normal_and_a_collapsed_one_has_none() {
    let flatten = Affine3::from_scale(Vec3::new(2.0, 3.0, 0.0));
    assert_eq!(flatten.transform_normal(Vec3::ONE), Some(Vec3::Z));
    assert_eq!(flatten.transform_normal(Vec3::X), None);
    assert_eq!(Affine3::IDENTITY.transform_normal(Vec3::ZERO), None);
    let flatten = Affine2::from_scale(Vec2::X);
    assert_eq!([Vec2::Y, Vec2::X].map(|n| flatten.transform_normal(n)), [Some(Vec2::Y), None]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn products_match_float64(
        m in mat4(), n in mat4(), p in mat3(), q in mat3(),
        a in affine3(), b in affine3(), c in affine2(), d in affine2(),
    ) {
        assert_near(m * n, Matrix::from(m) * n.into(), tol(5e-7));
        assert_near(p * q, Matrix::from(p) * q.into(), tol(5e-7));
        assert_near(a * b, Matrix::from(a) * b.into(), tol(5e-7));
        assert_near(c * d, Matrix::from(c) * d.into(), tol(5e-7));
        assert_eq!([m * a, a * m], [m * Mat4::from(a), Mat4::from(a) * m]);
        assert_eq!([p * c, c * p], [p * Mat3::from(c), Mat3::from(c) * p]);
        assert_eq!([a, b].iter().product::<Affine3>(), a * b);
        assert_eq!([m, n].into_iter().product::<Mat4>(), m * n);
    }

    #[test]
    fn entrywise_operators_act_as_on_floats(m in mat4(), n in mat4(), s in within(0.5..4.0)) {
        let (a, b) = (m.to_cols_array(), n.to_cols_array());
        assert_eq!((s * m - n / s + -m).to_cols_array(), from_fn(|i| s * a[i] - b[i] / s - a[i]));
        assert_eq!(Matrix::from(m.transpose()), transposed(m.into()));
        assert!(m.abs_diff_eq(m + Mat4::IDENTITY, 1.1) && !m.abs_diff_eq(m + Mat4::IDENTITY, 0.9));
    }

    #[test]
    fn determinants_match_leibniz(m in mat4(), a in affine3(), c in affine2(), size in magnitude(8.0)) {
        let (m, linear) = (m * size, a.matrix3() * size);
        for (got, want, terms) in [
            (m.determinant(), determinant(m), size.powi(4)),
            (linear.determinant(), determinant(linear), size.powi(3)),
            (a.determinant(), determinant(a), 1.0),
            (c.determinant(), determinant(c), 1.0),
        ] {
            // In f64 the sum of Leibniz carries the rounding of its terms.
            assert_within([got], [want], tol(1e-7) * (want.abs() + f64::from(terms) * by_width!(0.0, 8.0)));
        }
    }

    #[test]
    fn points_move_and_vectors_do_not(a in affine3(), c in affine2(), v in vec3(2.0)) {
        let model = Matrix::from(a);
        for got in [a.transform_point(v), a.to_mat4().transform_point3(v)] {
            assert_within(got, model.point(wide(v)), tol(2e-6));
        }
        for got in [a.transform_vector(v), a.to_mat4().transform_vector3(v), a.matrix3() * v] {
            assert_within(got, linear(model).point(wide(v)), tol(2e-6));
        }
        assert_eq!(a.transform_point(v), (a * Affine3::from_translation(v)).translation());

        let (model, v, v3) = (Matrix::from(c), v.xy(), wide(v.with_z(0.0)));
        for got in [c.transform_point(v), c.to_mat3().transform_point2(v)] {
            assert_within(got.extend(0.0), model.point(v3), tol(2e-6));
        }
        for got in [c.transform_vector(v), c.to_mat3().transform_vector2(v)] {
            assert_within(got.extend(0.0), linear(model).point(v3), tol(2e-6));
        }
    }

    #[test]
    fn normals_follow_the_inverse_transpose(
        a in transform3(), c in transform2(), scale in scale3(15.0 * RANGE), normal in any_length3(),
    ) {
        let want = |m: Matrix, n: Vec3| unit(transposed(linear(m).inverse().unwrap()).point(unit(wide(n))));
        let a = a.to_affine() * Affine3::from_scale(scale);
        for got in [a.transform_normal(normal), a.matrix3().transform_normal3(normal), a.to_mat4().transform_normal3(normal)] {
            assert_within(got.unwrap(), want(a.into(), normal), tol(2e-7));
        }
        let (c, normal) = (c.to_affine() * Affine2::from_scale(scale.xy()), normal.with_z(0.0));
        assert_within(c.transform_normal(normal.xy()).unwrap().extend(0.0), want(c.into(), normal), tol(2e-7));
    }

    #[test]
    fn constructors_in_space_scale_then_rotate_then_translate(s in vec3(3.0), q in quat(), t in vec3(5.0)) {
        let (scale, moved) = (Matrix::scale(wide(s)), Matrix::translation(wide(t)));
        let placed = moved * q.into();
        assert_near(Affine3::from_scale_rotation_translation(s, q, t), placed * scale, tol(1e-6));
        assert_near(Mat4::from_scale_rotation_translation(s, q, t), placed * scale, tol(1e-6));
        assert_near(Affine3::from_rotation_translation(q, t), placed, tol(1e-6));
        assert_near(Mat4::from_rotation_translation(q, t), placed, tol(1e-6));
        assert_near(Affine3::from_quat(q).with_translation(t), placed, tol(1e-6));
        assert_near(Mat4::from_translation(t) * Mat4::from_scale(s), moved * scale, 0.0);
    }

    #[test]
    fn constructors_in_the_plane_do_too(s in vec2(3.0), angle in angle(), t in vec2(5.0)) {
        let want = Affine2::from_scale_angle_translation(s, angle, t);
        let placed = Matrix::translation(wide(t.extend(0.0))) * turn(Vec3::Z, angle);
        assert_near(want, placed * Matrix::scale(wide(s.extend(1.0))), tol(3e-7));
        assert_near(Affine2::from_angle_translation(angle, t), placed, tol(2e-7));
        assert_near(Affine2::from_angle(angle).with_translation(t), placed, tol(2e-7));
        assert_near(want.extend(2.0), Matrix::translation([0.0, 0.0, 2.0]) * want.into(), 0.0);
        assert_eq!(Mat3::from_scale_angle_translation(s, angle, t), want.to_mat3());
        assert_eq!(Mat3::from_translation(t) * Mat3::from_angle(angle) * Mat3::from_scale(s), want.to_mat3());
    }

    #[test]
    fn an_inverted_matrix_is_still_an_affine(a in transform3(), c in transform2()) {
        assert_eq!(Affine3::try_from_mat4(a.to_mat4()), Some(a.to_affine()));
        assert_eq!(Affine2::try_from_mat3(c.to_mat3()), Some(c.to_affine()));
        assert!(a.to_mat4().try_inverse().and_then(Affine3::try_from_mat4).is_some());
        assert!(c.to_mat3().try_inverse().and_then(Affine2::try_from_mat3).is_some());
    }
}
