//! What `Mat3` and `Mat4`, and the two affines, have in common.

/// Column arrays and comparisons, for a type with `from_cols` and `cols`.
macro_rules! columns {
    ($name:ident, $column:ident, $rows:literal x $cols:literal = $count:literal, $($axis:ident)+) => {
        impl $name {
            /// From its entries, column after column.
            #[inline]
            pub const fn from_cols_array(entries: &[Float; $count]) -> Self {
                let mut columns = [[0.0; $rows]; $cols];
                let mut i = 0;
                while i < $count {
                    columns[i / $rows][i % $rows] = entries[i];
                    i += 1;
                }
                Self::from_cols_array_2d(&columns)
            }

            /// The entries, column after column.
            #[inline]
            pub const fn to_cols_array(&self) -> [Float; $count] {
                let columns = self.to_cols_array_2d();
                let mut entries = [0.0; $count];
                let mut i = 0;
                while i < $count {
                    entries[i] = columns[i / $rows][i % $rows];
                    i += 1;
                }
                entries
            }

            /// From an array of columns.
            #[inline]
            pub const fn from_cols_array_2d(columns: &[[Float; $rows]; $cols]) -> Self {
                let [$($axis),+] = *columns;
                Self::from_cols($($column::from_array($axis)),+)
            }

            /// An array of the columns.
            #[inline]
            pub const fn to_cols_array_2d(&self) -> [[Float; $rows]; $cols] {
                let [$($axis),+] = self.cols();
                [$($axis.to_array()),+]
            }

            /// Whether no entry is infinite or NaN.
            #[inline]
            pub const fn is_finite(&self) -> bool {
                let [$($axis),+] = self.cols();
                $($axis.is_finite())&+
            }

            /// Whether any entry is NaN.
            #[inline]
            pub const fn is_nan(&self) -> bool {
                let [$($axis),+] = self.cols();
                $($axis.is_nan())|+
            }

            /// Whether every pair of entries differs by at most `max_abs_diff`.
            pub fn abs_diff_eq(&self, other: Self, max_abs_diff: Float) -> bool {
                self.cols().into_iter().zip(other.cols()).all(|(a, b)| a.abs_diff_eq(b, max_abs_diff))
            }
        }

        group!($name);

        /// A list of the columns.
        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                format::list(f, &self.cols())
            }
        }
    };
}

macro_rules! square_matrix {
    ($name:ident, $column:ident, $size:literal, $count:literal, $($axis:ident $c:ident $unit:ident),+) => {
        columns!($name, $column, $size x $size = $count, $($axis)+);

        impl $name {
            /// All zeros.
            pub const ZERO: Self = Self { $($axis: $column::ZERO),+ };
            /// The matrix that changes nothing.
            pub const IDENTITY: Self = Self { $($axis: $column::$unit),+ };

            /// A matrix from its columns.
            #[inline]
            pub const fn from_cols($($axis: $column),+) -> Self {
                Self { $($axis),+ }
            }

            #[inline]
            pub(crate) const fn cols(&self) -> [$column; $size] {
                [$(self.$axis),+]
            }

            /// A matrix from its rows.
            #[inline]
            pub const fn from_rows($($c: $column),+) -> Self {
                Self::from_cols($($c),+).transpose()
            }

            /// From its entries, row after row, as a matrix is written on paper.
            #[inline]
            pub const fn from_rows_array(entries: &[Float; $count]) -> Self {
                Self::from_cols_array(entries).transpose()
            }

            /// The entries, row after row.
            #[inline]
            pub const fn to_rows_array(&self) -> [Float; $count] {
                self.transpose().to_cols_array()
            }

            /// A matrix with this diagonal and zeros elsewhere.
            #[inline]
            pub const fn from_diagonal(diagonal: $column) -> Self {
                let mut matrix = Self::ZERO;
                $(matrix.$axis.$c = diagonal.$c;)+
                matrix
            }

            /// The diagonal.
            #[inline]
            pub const fn diagonal(&self) -> $column {
                $column::new($(self.$axis.$c),+)
            }

            /// A column, or `None` past the last.
            #[inline]
            pub fn col(&self, index: usize) -> Option<$column> {
                self.cols().get(index).copied()
            }

            /// A row, or `None` past the last.
            #[inline]
            pub fn row(&self, index: usize) -> Option<$column> {
                self.transpose().col(index)
            }

            /// The matrix with its rows as columns.
            #[inline]
            #[must_use]
            pub const fn transpose(&self) -> Self {
                let columns = self.to_cols_array_2d();
                let mut rows = columns;
                let mut i = 0;
                while i < $count {
                    rows[i / $size][i % $size] = columns[i % $size][i / $size];
                    i += 1;
                }
                Self::from_cols_array_2d(&rows)
            }
        }

        operator!(Add add AddAssign add_assign, |a: $name, b: $name| { $name { $($axis: a.$axis + b.$axis),+ } });
        operator!(Sub sub SubAssign sub_assign, |a: $name, b: $name| { $name { $($axis: a.$axis - b.$axis),+ } });
        operator!(Mul mul MulAssign mul_assign, |a: $name, b: Float| { $name { $($axis: a.$axis * b),+ } });
        operator!(Div div DivAssign div_assign, |a: $name, b: Float| { $name { $($axis: a.$axis / b),+ } });
        operator!(Mul mul, |a: Float, b: $name| -> $name { b * a });
        negation!(|a: $name| $name { $($axis: -a.$axis),+ });
    };
}

/// The rotation constructors of a 3D type with `from_mat3`.
macro_rules! rotations_from_mat3 {
    ($name:ident) => {
        impl $name {
            /// The rotation of a quaternion of any length.
            #[inline]
            #[doc(alias = "makeRotationFromQuaternion")]
            pub fn from_quat(rotation: Quat) -> Self {
                Self::from_mat3(Mat3::from_quat(rotation))
            }

            /// A rotation about `axis`, as [for a 3×3 matrix](Mat3::from_axis_angle).
            #[inline]
            pub fn from_axis_angle(axis: Vec3, angle: Angle) -> Self {
                Self::from_mat3(Mat3::from_axis_angle(axis, angle))
            }

            /// A rotation about x, which takes y to z. Exact at multiples of 90°.
            #[inline]
            pub fn from_rotation_x(angle: Angle) -> Self {
                Self::from_mat3(Mat3::from_rotation_x(angle))
            }

            /// A rotation about y, which takes z to x. Exact at multiples of 90°.
            #[inline]
            pub fn from_rotation_y(angle: Angle) -> Self {
                Self::from_mat3(Mat3::from_rotation_y(angle))
            }

            /// A rotation about z, which takes x to y. Exact at multiples of 90°.
            #[inline]
            pub fn from_rotation_z(angle: Angle) -> Self {
                Self::from_mat3(Mat3::from_rotation_z(angle))
            }

            /// A linear map with no translation.
            #[inline]
            pub const fn from_mat3(matrix: Mat3) -> Self {
                Self::from_mat3_translation(matrix, Vec3::ZERO)
            }

            /// A translation.
            #[inline]
            pub const fn from_translation(translation: Vec3) -> Self {
                Self::from_mat3_translation(Mat3::IDENTITY, translation)
            }

            /// A scale along each axis.
            #[inline]
            pub const fn from_scale(scale: Vec3) -> Self {
                Self::from_mat3(Mat3::from_diagonal(scale))
            }

            /// Rotates, then translates.
            #[inline]
            pub fn from_rotation_translation(rotation: Quat, translation: Vec3) -> Self {
                Self::from_scale_rotation_translation(Vec3::ONE, rotation, translation)
            }

            /// Scales, then rotates, then translates.
            #[inline]
            #[doc(alias = "TRS", alias = "compose")]
            pub fn from_scale_rotation_translation(
                scale: Vec3,
                rotation: Quat,
                translation: Vec3,
            ) -> Self {
                Self::from_mat3_translation(Mat3::from_scale_rotation(scale, rotation), translation)
            }
        }
    };
}
