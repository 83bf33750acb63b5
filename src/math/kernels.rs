//! The formulas that single values and the solver's lanes share, so that both give the same bits.

use super::*;

/// A quaternion whose squared length is between these is used as it is; any other is normalised first.
pub(crate) const USABLE_SQUARE: (Float, Float) = (0.25, 4.0);

#[inline(always)]
pub(crate) fn is_usable_square(square: Float) -> bool {
    // Positive floats are in the order of their bits, where one comparison serves both ends.
    (USABLE_SQUARE.0.to_bits() + 1..USABLE_SQUARE.1.to_bits()).contains(&square.to_bits())
}

#[inline(always)]
pub(crate) fn quat_square<T: Arithmetic>([x, y, z, w]: [T; 4]) -> T {
    (x * x + y * y) + (z * z + w * w)
}

/// The factor of [`linear_rows`]. The division keeps a non-unit quaternion from scaling or shearing.
#[inline(always)]
pub(crate) fn two_over<T: Arithmetic>(square: T) -> T {
    T::splat(2.0) / square
}

/// The rows of rotation × scale.
#[inline(always)]
pub(crate) fn linear_rows<T: Arithmetic>(
    [x, y, z, w]: [T; 4],
    factor: T,
    [sx, sy, sz]: [T; 3],
) -> [[T; 3]; 3] {
    let one = T::splat(1.0);
    let (x2, y2, z2) = (x * factor, y * factor, z * factor);
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        [(one - (yy + zz)) * sx, (xy - wz) * sy, (xz + wy) * sz],
        [(xy + wz) * sx, (one - (xx + zz)) * sy, (yz - wx) * sz],
        [(xz - wy) * sx, (yz + wx) * sy, (one - (xx + yy)) * sz],
    ]
}

/// One row of `parent * local`, from that row of the parent and the three of the local.
#[inline(always)]
pub(crate) fn product_row<L: Lanes>(parent: L, [first, second, third]: [L; 3]) -> L {
    (parent.permute::<XXXX>() * first + parent.permute::<YYYY>() * second)
        + depth_terms(parent, third)
}

/// The half of [`product_row`] that all children in one xy plane share.
#[inline(always)]
pub(crate) fn depth_terms<L: Lanes>(parent: L, third: L) -> L {
    parent.permute::<ZZZZ>() * third + parent.only_w()
}
