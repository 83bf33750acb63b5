/// The order of the axes for Euler angles, such as yaw, pitch and roll.
///
/// Each rotation is about the body's own axes as the earlier ones left them (intrinsic): `XYZ` with
/// angles `(a, b, c)` is `Rx(a) * Ry(b) * Rz(c)`. For rotations about fixed axes (extrinsic),
/// reverse both the order and the angles.
///
/// ```
/// use kinetree::{Angle, EulerRot, Quat};
///
/// let [yaw, pitch, roll] = [40.0, -20.0, 5.0].map(Angle::from_degrees);
/// let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
/// let (_, read_back, _) = rotation.to_euler(EulerRot::YXZ);
/// assert!(read_back.abs_diff_eq(pitch, Angle::from_degrees(1e-4)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "Euler")]
pub enum EulerRot {
    /// About x, then y, then z.
    XYZ,
    /// About x, then z, then y.
    XZY,
    /// About y, then x, then z: yaw, pitch and roll with y up.
    YXZ,
    /// About y, then z, then x.
    YZX,
    /// About z, then x, then y.
    ZXY,
    /// About z, then y, then x: yaw, pitch and roll with z up.
    ZYX,
    /// About x, then y, then x again.
    XYX,
    /// About x, then z, then x again.
    XZX,
    /// About y, then x, then y again.
    YXY,
    /// About y, then z, then y again.
    YZY,
    /// About z, then x, then z again.
    ZXZ,
    /// About z, then y, then z again.
    ZYZ,
}

impl EulerRot {
    pub(super) const fn axes(self) -> [usize; 3] {
        match self {
            Self::XYZ => [0, 1, 2],
            Self::XZY => [0, 2, 1],
            Self::YXZ => [1, 0, 2],
            Self::YZX => [1, 2, 0],
            Self::ZXY => [2, 0, 1],
            Self::ZYX => [2, 1, 0],
            Self::XYX => [0, 1, 0],
            Self::XZX => [0, 2, 0],
            Self::YXY => [1, 0, 1],
            Self::YZY => [1, 2, 1],
            Self::ZXZ => [2, 0, 2],
            Self::ZYZ => [2, 1, 2],
        }
    }
}
