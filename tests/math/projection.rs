use proptest::prelude::*;

use super::common::*;
use super::*;
use crate::support::seeded;

type Perspective = fn(Angle, Float, Float, Float) -> Result<Mat4, ProjectionError>;
type FromSides = fn(Float, Float, Float, Float, Float, Float) -> Result<Mat4, ProjectionError>;

/// Each perspective, frustum and parallel projection, with the sign of z in front of the camera
/// and the depth of the near plane.
const KINDS: [(Perspective, FromSides, FromSides, Float, f64); 3] = [
    (Mat4::perspective_lh, Mat4::frustum_lh, Mat4::orthographic_lh, 1.0, 0.0),
    (Mat4::perspective_rh, Mat4::frustum_rh, Mat4::orthographic_rh, -1.0, 0.0),
    (Mat4::perspective_rh_gl, Mat4::frustum_rh_gl, Mat4::orthographic_rh_gl, -1.0, -1.0),
];

#[test]
fn each_bad_argument_is_named() {
    use ProjectionError::*;
    let (fov, nan, infinity) = (degrees(60.0), Float::NAN, Float::INFINITY);
    for (perspective, frustum, orthographic, ..) in KINDS {
        for bad in [0.0, -1.0, 180.0, 420.0, nan, infinity] {
            assert_eq!(perspective(degrees(bad.into()), 1.0, 1.0, 2.0), Err(FieldOfView));
        }
        for bad in [0.0, -1.0, nan, infinity] {
            assert_eq!(perspective(fov, bad, 1.0, 2.0), Err(AspectRatio));
        }
        for (near, far) in
            [(0.0, 1.0), (1.0, -1.0), (2.0, 2.0), (nan, 1.0), (1.0, nan), (infinity, infinity)]
        {
            assert_eq!(perspective(fov, 1.0, near, far), Err(DepthRange));
            assert_eq!(frustum(0.0, 1.0, 0.0, 1.0, near, far), Err(DepthRange));
        }
        for bad in [1.0, nan, infinity] {
            assert_eq!(frustum(bad, 1.0, 0.0, 1.0, 1.0, 2.0), Err(Extent));
            assert_eq!(frustum(0.0, 1.0, 1.0, bad, 1.0, 2.0), Err(Extent));
            assert_eq!(orthographic(bad, 1.0, 0.0, 1.0, 0.0, 1.0), Err(Extent));
            assert_eq!(orthographic(0.0, 1.0, 1.0, bad, 0.0, 1.0), Err(Extent));
            assert_eq!(orthographic(0.0, 1.0, 0.0, 1.0, 1.0, bad), Err(DepthRange));
        }
    }
    for (error, word) in [
        (FieldOfView, "field of view"),
        (AspectRatio, "aspect"),
        (DepthRange, "near"),
        (Extent, "sides"),
    ] {
        assert!(error.to_string().contains(word));
    }
}

#[test]
fn either_plane_may_be_at_infinity() {
    for (perspective, frustum, _, forward, near_depth) in KINDS {
        for (near, far, depths) in
            [(2.0, Float::INFINITY, [near_depth, 1.0]), (Float::INFINITY, 2.0, [1.0, near_depth])]
        {
            let matrix = perspective(degrees(90.0), 1.5, near, far).unwrap();
            let centred = frustum(-3.0, 3.0, -2.0, 2.0, near, far).unwrap();
            assert!(centred.abs_diff_eq(matrix, tol(2e-7) as Float));
            let depth =
                |distance: Float| matrix.project_point3(Vec3::Z * forward * distance).unwrap().z;
            assert_within([depth(2.0), depth(by_width!(1e30, 1e300))], depths, tol(1e-7));
            assert_eq!(matrix.project_point3(Vec3::X), None);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_corners_of_the_view_reach_the_corners_of_the_screen(
        fov in 1f64..179.0, aspect in within(0.2..5.0), unit in magnitude(20.0 * RANGE), ratio in (2.0 as Float)..1e5,
        reversed in any::<bool>(), left in within(-3.0..-1.0), bottom in within(2.0..3.0),
    ) {
        let (near, far) = if reversed { (unit * ratio, unit) } else { (unit, unit * ratio) };
        let (left, right, bottom, top) = (left * unit, unit, bottom * unit, -unit);
        let slope = (fov / 2.0).to_radians().tan() as Float;
        for (perspective, frustum, orthographic, forward, near_depth) in KINDS {
            let frustum = frustum(left, right, bottom, top, near, far).unwrap();
            let perspective = perspective(degrees(fov), aspect, near, far).unwrap();
            let orthographic = orthographic(left, right, bottom, top, near, far).unwrap();
            for (distance, depth, side, x, y) in [(near, near_depth, -1.0, left, bottom), (far, 1.0, 1.0, right, top)] {
                let want = [side.into(), side.into(), depth];
                let corner = Vec3::new(side * slope * aspect, side * slope, forward) * distance;
                assert_within(perspective.project_point3(corner).unwrap(), want, tol(1e-6));
                let through_window = Vec3::new(x / unit, y / unit, forward) * distance;
                assert_within(frustum.project_point3(through_window).unwrap(), want, tol(1e-6));
                assert_within(orthographic.transform_point3(Vec3::new(x, y, corner.z)), want, tol(1e-6));
            }
            assert!(perspective.try_inverse().is_some() && orthographic.try_inverse().is_some());
        }
    }
}
