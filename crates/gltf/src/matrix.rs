//! A file's matrices as affines and as transforms.

use kinetree::{Affine3, DVec3, Mat4, Quat, SceneError, Transform3, Vec3, Vec4};

use crate::error::{Result, invalid};

/// Exporters that invert in f32 leave rounding in the bottom row.
pub(crate) fn affine(entries: &[f32; 16]) -> Result<Affine3> {
    if !entries.iter().all(|entry| entry.is_finite()) {
        return Err(invalid(SceneError::NonFinite));
    }
    let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = Mat4::from_cols_array(entries);
    if !Vec4::new(x.w, y.w, z.w, w.w).abs_diff_eq(Vec4::W, 1e-4) {
        return Err(invalid("the bottom row of a matrix is not 0, 0, 0, 1"));
    }
    Ok(Affine3::from_cols(x.truncate(), y.truncate(), z.truncate(), w.truncate()))
}

/// A parent and a child whose product is `matrix`, which may be sheared. It is the singular value
/// decomposition by one-sided Jacobi rotations: rotate the axes among themselves until they are at
/// right angles, and leave the child to rotate them back.
pub(crate) fn split(matrix: &Affine3) -> [Transform3; 2] {
    let mut axes = [matrix.x_axis(), matrix.y_axis(), matrix.z_axis()].map(|axis| axis.as_dvec3());
    let mut turned = [DVec3::X, DVec3::Y, DVec3::Z];
    // Convergence is quadratic, so a handful of sweeps reach the precision of f64.
    for (i, j) in [[(0, 1), (0, 2), (1, 2)]; 10].into_iter().flatten() {
        let overlap = axes[i].dot(axes[j]);
        if overlap == 0.0 {
            continue;
        }
        let cotangent = (axes[j].length_squared() - axes[i].length_squared()) / (2.0 * overlap);
        let tangent = cotangent.signum() / (cotangent.abs() + (1.0 + cotangent * cotangent).sqrt());
        let cos = 1.0 / (1.0 + tangent * tangent).sqrt();
        for columns in [&mut axes, &mut turned] {
            let (a, b) = (columns[i], columns[j]);
            (columns[i], columns[j]) = ((a - b * tangent) * cos, (b + a * tangent) * cos);
        }
    }
    let narrow = |columns: [DVec3; 3], translation| {
        let [x, y, z] = columns.map(|column| column.as_vec3());
        Affine3::from_cols(x, y, z, translation)
    };
    let rotation = Quat::from_affine3(&narrow(turned, Vec3::ZERO)).inverse();
    let parent = narrow(axes, matrix.translation()).nearest_transform();
    [parent, Transform3 { rotation, ..Transform3::IDENTITY }]
}
