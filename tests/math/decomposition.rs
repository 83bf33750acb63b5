use proptest::array::{uniform3, uniform8};
use proptest::prelude::*;

use super::common::*;
use super::generate::{quat, rot2, transform2, transform3};
use super::*;
use crate::support::matrix::Matrix;
use crate::support::seeded;

fn squared_distance(a: impl Into<Matrix>, b: impl Into<Matrix>) -> f64 {
    let (a, b) = (a.into(), b.into());
    (0..4).map(|c| length(step(a.column(c), b.column(c), -1.0)).powi(2)).sum()
}

/// The squared distance to the nearest transform with this rotation.
fn residual(target: Matrix, rotation: Matrix) -> f64 {
    (0..3).map(|c| length(cross(target.column(c), rotation.column(c))).powi(2)).sum()
}

/// A compass search over rotations.
fn descend(target: Matrix, mut rotation: Matrix) -> f64 {
    let mut best = residual(target, rotation);
    for radians in (0..10).map(|halvings| 0.5f64.powi(halvings)) {
        let turns = [Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat();
        let turns: Vec<_> =
            turns.into_iter().map(|axis| Matrix::rotation(wide(axis), radians)).collect();
        while let Some(better) =
            turns.iter().map(|&turn| rotation * turn).find(|&r| residual(target, r) < best)
        {
            (rotation, best) = (better, residual(target, better));
        }
    }
    best
}

fn sometimes_zero(scale: Vec3, zeros: [bool; 3]) -> Vec3 {
    scale * Vec3::from_array(zeros.map(|zero| if zero { 0.0 } else { 1.0 }))
}

#[test]
fn what_no_transform_holds_is_refused() {
    for bad in [Float::NAN, Float::INFINITY] {
        for flat in
            [Affine2::from_scale(Vec2::new(1.0, bad)), Affine2::from_translation(Vec2::splat(bad))]
        {
            assert_eq!((flat.to_transform(), flat.extend(0.0).to_transform()), (None, None));
            assert!(!flat.nearest_transform().is_finite());
            assert!(!flat.extend(0.0).nearest_transform().is_finite());
        }
    }
    let too_long = Affine2::from_cols(Vec2::MAX, Vec2::MAX.perp(), Vec2::ZERO);
    assert_eq!(too_long.to_transform(), None);
    let projection = Mat4::perspective_lh(degrees(60.0), 1.0, 1.0, 9.0).unwrap();
    assert_eq!(projection.to_scale_rotation_translation(), None);
}

#[test]
fn a_zero_matrix_is_not_turned() {
    assert_eq!(
        Affine3::from_mat3(Mat3::ZERO).to_transform(),
        Some(Transform3::from_scale(Vec3::ZERO))
    );
    assert_eq!(
        Affine2::from_scale(Vec2::ZERO).to_transform(),
        Some(Transform2::from_scale(Vec2::ZERO))
    );
}

#[test]
fn nearly_parallel_axes_of_nearly_equal_length_are_fitted() {
    let affine = Affine3::from_mat3(Mat3::from_cols_array(&[
        -1.0425316,
        -0.031796735,
        0.00022440629,
        1.0403637,
        0.034472443,
        2.4252242e-06,
        -0.8775121,
        -0.008027053,
        0.005896888,
    ]));
    // |A|² less the square of the largest nuclear norm of A D, over diagonal D of unit length.
    let least = 1.8519122722;
    let excess = squared_distance(affine.nearest_transform(), affine) - least;
    assert!(excess.abs() < 1e-7, "{excess:e}");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn mirrors_zeros_and_any_ratio_recompose(
        t in transform3(), u in transform2(), scale in scale3(30.0 * RANGE), zeros in uniform3(prop::bool::weighted(0.25)),
    ) {
        let scale = sometimes_zero(scale, zeros);
        let sizes = |scale: Vec3| {
            let mirror = scale.signum().element_product() < 0.0 && scale.abs().min_element() > 0.0;
            scale.abs() * Vec3::ONE.with_x(if mirror { -1.0 } else { 1.0 })
        };
        let has_sizes = |got: Vec3, scale| axis_error(Mat3::from_diagonal(got), Mat3::from_diagonal(sizes(scale))) < tol(1e-6);

        let affine = t.with_scale(scale).to_affine();
        let got = affine.to_transform().unwrap();
        assert!(axis_error(got, affine) < tol(1e-6) && has_sizes(got.scale, scale), "{got}");
        assert!(got.translation == t.translation && got.rotation.is_normalized());
        assert_eq!(affine.nearest_transform(), got);
        assert_eq!(affine.to_mat4().to_scale_rotation_translation(), Some((got.scale, got.rotation, got.translation)));

        let affine = u.with_scale(scale.xy()).to_affine();
        let got = affine.to_transform().unwrap();
        assert!(axis_error(got, affine) < tol(1e-6) && has_sizes(got.scale.extend(1.0), scale.with_z(1.0)), "{got}");
        assert_eq!((got.translation, affine.nearest_transform()), (u.translation, got));
    }

    #[test]
    fn one_zero_scale_leaves_the_rotation(q in quat(), r in rot2(), scale in scale3(30.0 * RANGE), zero in 0..3usize) {
        let scale = scale.abs() * (1.0 - Vec3::AXES[zero]);
        let got = Transform3::from_scale(scale).with_rotation(q).to_affine().to_transform().unwrap();
        assert_quat(got.rotation, wide(q));
        let got = Transform2::from_scale(scale.xy()).with_rotation(r).to_affine().to_transform().unwrap();
        assert!(got.rotation.abs_diff_eq(r, tol(3e-7) as Float));
    }

    #[test]
    fn shear_is_judged_by_angle_at_any_scale(q in quat(), r in rot2(), scale in scale3(30.0 * RANGE), pair in 0..3usize) {
        for (lean, is_transform) in [(by_width!(5e-6, 5e-13), true), (by_width!(2e-5, 2e-12), false)] {
            let mut shear = Mat3::IDENTITY.to_cols_array_2d();
            shear[pair][(pair + 1) % 3] = lean;
            let matrix = Mat3::from_quat(q) * Mat3::from_cols_array_2d(&shear) * Mat3::from_diagonal(scale);
            assert_eq!(Affine3::from_mat3(matrix).to_transform().is_some(), is_transform);
            let flat = Affine2::from_cols(r * Vec2::X * scale.x, r * Vec2::new(lean, 1.0) * scale.y, Vec2::ONE);
            assert_eq!(flat.to_transform().is_some(), is_transform);
        }
    }

    #[test]
    fn no_search_finds_a_nearer_transform_in_space(
        affine in affine3(), squeeze in scale3(1.5), even in any::<bool>(), starts in uniform8(quat()),
    ) {
        // Squeezing brings the axes towards one plane or line, where false minima lie.
        let mut matrix = Mat3::from_diagonal(squeeze) * affine.matrix3();
        if even {
            matrix = Mat3::from_cols_array_2d(&matrix.to_cols_array_2d().map(|c| Vec3::from(c).normalize_or_zero().into()));
        }
        let affine = Affine3::from_mat3_translation(matrix, affine.translation());
        let got = affine.nearest_transform();
        let found = starts.map(|q| descend(affine.into(), q.into())).into_iter().fold(f64::INFINITY, f64::min);
        let slack = tol(1e-7) * squared_distance(matrix, Mat3::ZERO);
        assert!(squared_distance(got, affine) <= found + slack, "{} against {found}", squared_distance(got, affine));
        assert!(got.scale.element_product() * affine.determinant() >= 0.0);
        assert_eq!(Quat::from_affine3(&affine), got.rotation);
    }

    #[test]
    fn no_angle_gives_a_nearer_transform_in_the_plane(affine in affine2()) {
        let turns = (0..360).map(|i| turn(Vec3::Z, degrees(f64::from(i) * 0.5)));
        let found = turns.map(|turn| residual(affine.into(), turn)).fold(f64::INFINITY, f64::min);
        assert!(squared_distance(affine.nearest_transform(), affine) <= found + 1e-9);
    }

    #[test]
    fn the_nearest_transform_does_not_depend_on_units(affine in affine3(), power in by_width!(-100..100, -900..900)) {
        let (factor, want) = ((2.0 as Float).powi(power), affine.nearest_transform());
        let scaled = Affine3::from_mat3_translation(affine.matrix3() * factor, affine.translation());
        assert_eq!(scaled.nearest_transform(), want.with_scale(want.scale * factor));
    }
}
