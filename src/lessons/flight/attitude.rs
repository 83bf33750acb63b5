//! A rotation in either of the lesson's two forms, kept a rotation however often it is updated.

use crate::lessons::check::Size;
use crate::{Angle, Mat3, Quat, Vec3};

/// All that [`Attitude::turned`] gives is this close to a true rotation, so it can be restored untouched.
const ROUNDING: f32 = 2e-6;
/// A matrix typed in to three or four places is this close.
const TYPED_IN: f32 = 2e-3;

programs! {
    /// Keeps the attitude in a [`Quat`].
    #[default]
    Quaternion = "quaternion",
    /// Keeps the attitude in a [`Mat3`], and flies the same course.
    Matrix = "matrix",
}

/// The rotation from the plane's coordinates to the world's. A flight takes either form, and reads
/// back the one that its [`Program`] keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Attitude {
    /// A quaternion of any length but zero.
    Quaternion(Quat),
    /// A matrix that is orthonormal to 0.002 and does not mirror.
    Matrix(Mat3),
}

impl Attitude {
    /// The same rotation as a matrix, whose columns are the plane's right, up and forward.
    pub fn to_mat3(&self) -> Mat3 {
        match *self {
            Self::Quaternion(rotation) => Mat3::from_quat(rotation),
            Self::Matrix(matrix) => matrix,
        }
    }

    /// The form that `program` keeps, or `None` if this is no rotation.
    pub(super) fn fitted_to(self, program: Program) -> Option<Self> {
        let rotation = match self {
            Self::Quaternion(rotation) if (rotation.length_squared() - 1.0).abs() <= ROUNDING => {
                self
            }
            Self::Quaternion(rotation) => Self::Quaternion(rotation.try_normalize()?),
            Self::Matrix(matrix) if is_rotation(matrix, ROUNDING) => self,
            Self::Matrix(matrix) if is_rotation(matrix, TYPED_IN) => Self::Matrix(squared(matrix)),
            Self::Matrix(_) => return None,
        };
        Some(match (rotation, program) {
            (Self::Quaternion(_), Program::Matrix) => Self::Matrix(squared(rotation.to_mat3())),
            (Self::Matrix(matrix), Program::Quaternion) => {
                Self::Quaternion(Quat::from_mat3(&matrix).normalize_or_identity())
            }
            _ => rotation,
        })
    }

    /// Rotated about its own x, and then about its own z.
    pub(super) fn turned(self, pitch: Angle, roll: Angle) -> Self {
        match self {
            Self::Quaternion(rotation) => {
                let turn = Quat::from_rotation_x(pitch) * Quat::from_rotation_z(roll);
                Self::Quaternion((rotation * turn).normalize_or_identity())
            }
            Self::Matrix(matrix) => {
                let turn = Mat3::from_rotation_x(pitch) * Mat3::from_rotation_z(roll);
                Self::Matrix(squared(matrix * turn))
            }
        }
    }
}

fn is_rotation(matrix: Mat3, tolerance: f32) -> bool {
    (matrix.transpose() * matrix).abs_diff_eq(Mat3::IDENTITY, tolerance)
        && matrix.determinant() > 0.0
}

/// The rotation with the same forward, and as nearly the same up as can be.
fn squared(matrix: Mat3) -> Mat3 {
    let forward = matrix.z_axis.normalize_or(Vec3::Z);
    let right = matrix.y_axis.cross(forward).normalize_or(Vec3::X);
    Mat3::from_cols(right, forward.cross(right).normalize_or(Vec3::Y), forward)
}

impl From<Quat> for Attitude {
    fn from(rotation: Quat) -> Self {
        Self::Quaternion(rotation)
    }
}

impl From<Mat3> for Attitude {
    fn from(matrix: Mat3) -> Self {
        Self::Matrix(matrix)
    }
}

impl Size for Attitude {
    fn is_within(self, limit: f64) -> bool {
        match self {
            Self::Quaternion(rotation) => rotation.to_array().is_within(limit),
            Self::Matrix(matrix) => matrix.to_cols_array().is_within(limit),
        }
    }
}
