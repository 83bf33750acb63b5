//! A textbook 4×4 matrix in float64. 2D values are the ones that leave z alone.

use std::array::from_fn;
use std::ops::Mul;

use kinetree::{
    Affine2, Affine3, DAffine2, DAffine3, DMat3, DMat4, DQuat, DTransform2, DTransform3, Mat3,
    Mat4, Quat, Transform2, Transform3,
};

/// Indexed by row, then column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub [[f64; 4]; 4]);

impl Matrix {
    pub fn identity() -> Self {
        Self::scale([1.0; 3])
    }

    pub fn scale([x, y, z]: [f64; 3]) -> Self {
        Self(from_fn(|r| from_fn(|c| if r == c { [x, y, z, 1.0][r] } else { 0.0 })))
    }

    pub fn translation(offset: [f64; 3]) -> Self {
        let mut matrix = Self::identity();
        (0..3).for_each(|r| matrix.0[r][3] = offset[r]);
        matrix
    }

    /// Rodrigues' formula.
    pub fn rotation(axis: [f64; 3], radians: f64) -> Self {
        let length = axis.into_iter().fold(0.0, f64::hypot);
        if length == 0.0 {
            return Self::identity();
        }
        let unit @ [x, y, z] = axis.map(|a| a / length);
        let cross = [[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]];
        let (sin, cos) = radians.sin_cos();
        let mut matrix = Self::scale([cos; 3]);
        for (r, c) in (0..9).map(|i| (i / 3, i % 3)) {
            matrix.0[r][c] += sin * cross[r][c] + (1.0 - cos) * unit[r] * unit[c];
        }
        matrix
    }

    pub fn column(&self, c: usize) -> [f64; 3] {
        from_fn(|r| self.0[r][c])
    }

    pub fn point(&self, point: [f64; 3]) -> [f64; 3] {
        (*self * Self::translation(point)).column(3)
    }

    /// Gauss-Jordan elimination with partial pivoting. `None` on a zero pivot.
    pub fn inverse(&self) -> Option<Self> {
        let (mut left, mut right) = (self.0, Self::identity().0);
        for c in 0..4 {
            let best = (c..4).max_by(|&a, &b| left[a][c].abs().total_cmp(&left[b][c].abs()))?;
            left.swap(c, best);
            right.swap(c, best);
            let pivot = left[c][c];
            if pivot == 0.0 {
                return None;
            }
            (left[c], right[c]) = (left[c].map(|v| v / pivot), right[c].map(|v| v / pivot));
            for r in (0..4).filter(|&r| r != c) {
                let factor = left[r][c];
                left[r] = from_fn(|i| left[r][i] - factor * left[c][i]);
                right[r] = from_fn(|i| right[r][i] - factor * right[c][i]);
            }
        }
        Some(Self(right))
    }

    /// The largest entry, by size.
    pub fn size(&self) -> f64 {
        self.distance(Self([[0.0; 4]; 4]))
    }

    /// The largest difference between entries; infinite if any is NaN.
    pub fn distance(&self, other: impl Into<Self>) -> f64 {
        let other = other.into();
        let gaps = (0..16).map(|i| (self.0[i / 4][i % 4] - other.0[i / 4][i % 4]).abs());
        gaps.map(|gap| if gap.is_nan() { f64::INFINITY } else { gap }).fold(0.0, f64::max)
    }
}

/// Every entry is within `tolerance` times the largest entry of `want`, which is at least 1.
#[track_caller]
pub fn assert_near(got: impl Into<Matrix>, want: impl Into<Matrix>, tolerance: f64) {
    let (got, want) = (got.into(), want.into());
    let error = want.distance(got) / want.size();
    assert!(error <= tolerance, "off by {error:e}\n got {got:?}\nwant {want:?}");
}

impl Mul for Matrix {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(from_fn(|r| from_fn(|c| (0..4).map(|k| self.0[r][k] * other.0[k][c]).sum())))
    }
}

fn from_columns<const ROWS: usize, const COLS: usize>(
    columns: [[impl Into<f64> + Copy; ROWS]; COLS],
    at: [usize; COLS],
) -> Matrix {
    let mut matrix = Matrix::identity();
    for (column, c) in columns.into_iter().zip(at) {
        (0..ROWS).for_each(|r| matrix.0[r][c] = column[r].into());
    }
    matrix
}

macro_rules! models {
    ($mat4:ident $mat3:ident $affine3:ident $affine2:ident $quat:ident $transform3:ident $transform2:ident) => {
        impl From<$mat4> for Matrix {
            fn from(matrix: $mat4) -> Self {
                from_columns(matrix.to_cols_array_2d(), [0, 1, 2, 3])
            }
        }

        /// As a 3D linear map.
        impl From<$mat3> for Matrix {
            fn from(matrix: $mat3) -> Self {
                from_columns(matrix.to_cols_array_2d(), [0, 1, 2])
            }
        }

        impl From<$affine3> for Matrix {
            fn from(affine: $affine3) -> Self {
                from_columns(affine.to_cols_array_2d(), [0, 1, 2, 3])
            }
        }

        impl From<$affine2> for Matrix {
            fn from(affine: $affine2) -> Self {
                from_columns(affine.to_cols_array_2d(), [0, 1, 3])
            }
        }

        impl From<$quat> for Matrix {
            fn from(rotation: $quat) -> Self {
                let [x, y, z, w] = rotation.to_array().map(f64::from);
                Self::rotation([x, y, z], 2.0 * x.hypot(y).hypot(z).atan2(w))
            }
        }

        impl From<$transform3> for Matrix {
            fn from(transform: $transform3) -> Self {
                Self::translation(transform.translation.to_array().map(f64::from))
                    * Self::from(transform.rotation)
                    * Self::scale(transform.scale.to_array().map(f64::from))
            }
        }

        impl From<$transform2> for Matrix {
            fn from($transform2 { translation, rotation, scale }: $transform2) -> Self {
                Self::translation([translation.x.into(), translation.y.into(), 0.0])
                    * Self::rotation(
                        [0.0, 0.0, 1.0],
                        f64::from(rotation.sin()).atan2(rotation.cos().into()),
                    )
                    * Self::scale([scale.x.into(), scale.y.into(), 1.0])
            }
        }
    };
}

models!(Mat4 Mat3 Affine3 Affine2 Quat Transform3 Transform2);
models!(DMat4 DMat3 DAffine3 DAffine2 DQuat DTransform3 DTransform2);
