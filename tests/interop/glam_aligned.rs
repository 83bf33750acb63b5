//! glam's padded types, which it has only in f32.

use glam::{Affine3A, Mat3A, Vec3A};
use kinetree::{Affine3, Mat3, Transform3, Vec3};

use crate::counting;

#[test]
fn the_aligned_types_map_points_alike() {
    let (affine, point) = (Affine3::from_cols_array(&counting()), Vec3::new(1.0, -2.0, 4.0));
    let theirs = Affine3A::from(affine);
    assert_eq!(affine.transform_point(point), theirs.transform_point3a(point.into()).into());
    assert_eq!(Mat3A::from(affine.matrix3()), theirs.matrix3);
    assert_eq!((Affine3::from(theirs), Mat3::from(theirs.matrix3)), (affine, affine.matrix3()));
    assert_eq!(
        Affine3A::from(Transform3::from_xyz(1.0, 2.0, 3.0)).translation,
        Vec3A::new(1.0, 2.0, 3.0)
    );
}
