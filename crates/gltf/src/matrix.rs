//! A file's matrices as affines and as transforms.

use kinetree::{Affine3, Mat4, Quat, SceneError, Transform3, Vec3, Vec4};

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
    let entries = matrix.to_cols_array();
    let mut axes = [0, 3, 6].map(|at| [0, 1, 2].map(|row| f64::from(entries[at + row])));
    let mut turned = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    // Convergence is quadratic, so a handful of sweeps reach the precision of f64.
    for (i, j) in [[(0, 1), (0, 2), (1, 2)]; 10].into_iter().flatten() {
        let overlap = dot(axes[i], axes[j]);
        if overlap == 0.0 {
            continue;
        }
        let cotangent = (dot(axes[j], axes[j]) - dot(axes[i], axes[i])) / (2.0 * overlap);
        let tangent = cotangent.signum() / (cotangent.abs() + (1.0 + cotangent * cotangent).sqrt());
        let cos = 1.0 / (1.0 + tangent * tangent).sqrt();
        for columns in [&mut axes, &mut turned] {
            let (a, b) = (columns[i], columns[j]);
            columns[i] = [0, 1, 2].map(|row| cos * (a[row] - tangent * b[row]));
            columns[j] = [0, 1, 2].map(|row| cos * (b[row] + tangent * a[row]));
        }
    }
    let narrow = |columns: [[f64; 3]; 3], translation| {
        let [x, y, z] = columns.map(|column| Vec3::from(column.map(|entry| entry as f32)));
        Affine3::from_cols(x, y, z, translation)
    };
    let rotation = Quat::from_affine3(&narrow(turned, Vec3::ZERO)).inverse();
    let parent = narrow(axes, matrix.translation()).nearest_transform();
    [parent, Transform3 { rotation, ..Transform3::IDENTITY }]
}
