use proptest::array::uniform4;
use proptest::prelude::*;

use super::common::*;
use super::generate::{quat, rot2, transform3};
use super::*;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

fn diagonal(entries: [f64; 4]) -> Matrix {
    let mut matrix = Matrix::identity();
    (0..4).for_each(|i| matrix.0[i][i] = entries[i]);
    matrix
}

fn model_inverse(matrix: impl Into<Matrix>) -> Matrix {
    matrix.into().inverse().unwrap()
}

#[test]
fn what_is_not_finite_has_no_inverse() {
    for (bad, i) in
        [Float::NAN, Float::INFINITY].into_iter().flat_map(|bad| (0..16).map(move |i| (bad, i)))
    {
        fn spoil<const N: usize>(mut entries: [Float; N], i: usize, bad: Float) -> [Float; N] {
            entries[i % N] = bad;
            entries
        }
        assert_eq!(
            Mat4::from_cols_array(&spoil(Mat4::IDENTITY.to_cols_array(), i, bad)).try_inverse(),
            None
        );
        assert_eq!(
            Mat3::from_cols_array(&spoil(Mat3::IDENTITY.to_cols_array(), i, bad)).try_inverse(),
            None
        );
        assert_eq!(
            Affine3::from_cols_array(&spoil(Affine3::IDENTITY.to_cols_array(), i, bad))
                .try_inverse(),
            None
        );
        assert_eq!(
            Affine2::from_cols_array(&spoil(Affine2::IDENTITY.to_cols_array(), i, bad))
                .try_inverse(),
            None
        );
    }
}

#[test]
fn zero_has_no_inverse_and_neither_has_what_would_overflow() {
    for (scale, x) in by_width!(
        [(0.0, 0.0), (1e-39, 0.0), (1e-20, 1e20)],
        [(0.0, 0.0), (1e-309, 0.0), (1e-160, 1e160)]
    ) {
        let flat = Affine2::from_scale(Vec2::new(scale, 1.0)).with_translation(Vec2::X * x);
        assert_eq!(flat.try_inverse(), None);
        assert_eq!(flat.to_mat3().try_inverse(), None);
        assert_eq!(flat.extend(0.0).try_inverse(), None);
        assert_eq!(flat.extend(0.0).to_mat4().try_inverse(), None);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// Small spreads stay on `Mat4`'s fast path, and large ones leave it.
    #[test]
    fn scaling_rows_and_columns_only_scales_the_inverse(
        q in quat(), spread in within(0.0..1.0), rows in uniform4(within(-55.0..55.0)), columns in uniform4(within(-55.0..55.0)),
    ) {
        let [rows, columns] = [rows, columns].map(|powers| diagonal(powers.map(|p| f64::from(p * spread * RANGE).round().exp2())));
        let unscaled = |inverse: Matrix| columns * inverse * rows;
        let core = Matrix::from(narrow(rotation4(q)));
        let got = narrow(rows * core * columns).try_inverse().unwrap();
        assert_near(unscaled(got.into()), model_inverse(core), tol(1e-6));

        let core = Matrix::from(Mat3::from_quat(q));
        let matrix = narrow(rows * core * columns);
        assert_near(unscaled(matrix.try_inverse().unwrap().into()), model_inverse(core), tol(1e-6));
        let mut got = Matrix::from(Mat3::from_mat4(matrix).try_inverse().unwrap());
        got.0[3][3] /= f64::from(matrix.w_axis.w);
        assert_near(unscaled(got), model_inverse(core), tol(1e-7));
    }

    #[test]
    fn a_far_translation_costs_nothing(t in transform3(), position in any_length3()) {
        let affine = t.with_translation(position).to_affine();
        let want = model_inverse(affine);
        for got in [affine.try_inverse().unwrap().to_mat4(), affine.to_mat4().try_inverse().unwrap()] {
            assert_near(Mat3::from_mat4(got), linear(want), tol(1e-6));
            assert_within(got.w_axis.xyz(), want.column(3), tol(1e-6) * length(want.column(3)));
        }
    }

    /// Thin in one, two or three directions that are not along the axes.
    #[test]
    fn slanted_needles_and_plates_invert(
        a in quat(), b in quat(), r in rot2(), s in rot2(), thin in 1..4usize, exponent in by_width!(-6f64, -13f64)..0.0,
    ) {
        let shape = diagonal(std::array::from_fn(|i| if i < thin { 10f64.powf(exponent) } else { 1.0 }));
        let matrix = narrow(rotation4(a) * shape * rotation4(b));
        // Thin in exactly two directions, the determinant is a small sum of terms near 1 in f64.
        let cancellation = if thin == 2 { by_width!(f64::EPSILON / shape.0[0][0].powi(2), 0.0) } else { 0.0 };
        // In f64 the model itself loses as many digits as the matrix is thin.
        let tol = |single: f64| tol(single) / by_width!(1.0, shape.0[0][0]);
        assert_near(matrix.try_inverse().unwrap(), model_inverse(matrix), tol(2e-6) + cancellation);
        let matrix = narrow(Matrix::from(a) * shape * b.into());
        assert_near(matrix.try_inverse().unwrap(), model_inverse(matrix), tol(2e-6));
        assert_near(Mat3::from_mat4(matrix).try_inverse().unwrap(), model_inverse(matrix), tol(2e-6));
        let flat = Mat3::from_mat4(narrow(plane(r) * shape * plane(s)));
        let flat = Affine2::from_cols(flat.x_axis.xy(), flat.y_axis.xy(), Vec2::ONE);
        assert_near(flat.try_inverse().unwrap(), model_inverse(flat), tol(1e-7));
    }

    /// Rounding leaves these with a determinant that is small but not zero.
    #[test]
    fn a_lost_rank_is_noticed_at_any_scale(
        a in quat(), b in quat(), r in rot2(), s in rot2(), lost in 1..4usize, size in magnitude(30.0 * RANGE),
    ) {
        let shape = diagonal(std::array::from_fn(|i| if i < lost { 0.0 } else { size.into() }));
        assert_eq!(narrow(rotation4(a) * shape * rotation4(b)).try_inverse(), None);
        for matrix in [Matrix::from(a) * shape * b.into(), plane(r) * shape * plane(s)].map(narrow) {
            assert_eq!(matrix.try_inverse(), None);
            assert_eq!(Mat3::from_mat4(matrix).try_inverse(), None);
            assert_eq!(Affine3::from_mat3(Mat3::from_mat4(matrix)).try_inverse(), None);
        }
        let flat = narrow(plane(r) * shape * plane(s));
        assert_eq!(Affine2::from_cols(flat.x_axis.xy(), flat.y_axis.xy(), Vec2::ONE).try_inverse(), None);
    }

    #[test]
    fn repeated_columns_have_no_inverse(m in mat4(), picks in uniform4(0..3usize), size in magnitude(30.0 * RANGE)) {
        let [x, y, z, w] = picks.map(|i| m.col(i).unwrap() * size);
        let repeated = Mat4::from_cols(x, y, z * 2.0, -w);
        assert_eq!([repeated.try_inverse(), repeated.transpose().try_inverse()], [None; 2]);
        let [x, y]: [Vec3; 2] = [x, y].map(Vec4::xyz);
        assert_eq!(Mat3::from_cols(x, y, x * 4.0).try_inverse(), None);
    }
}
