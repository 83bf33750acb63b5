//! Rotations in f64, so that a joint is rounded only once however it is rotated.

use crate::math::{DQuat, Quat, WideAffine, WideVec};
use crate::rig::{RigError, RigSpace};
use crate::space::Numbers;

/// A rotation, as the images of the three axes.
#[derive(Clone, Copy)]
pub(super) struct WideRotation([WideVec; 3]);

impl WideRotation {
    pub fn from_quat(rotation: Quat) -> Self {
        Self(WideVec::AXES.map(|axis| rotation.rotate_wide(axis)))
    }

    /// About `vector`, by nearly its length in radians, and always by less than a half turn.
    pub fn from_small_vector(vector: WideVec) -> Self {
        let half = vector * 0.5;
        let factor = 2.0 / (1.0 + half.dot(half));
        Self(
            WideVec::AXES
                .map(|axis| axis + (half.cross(axis) + half.cross(half.cross(axis))) * factor),
        )
    }

    pub fn rotate(self, vector: WideVec) -> WideVec {
        WideAffine { axes: self.0, translation: WideVec::ZERO }.transform_vector(vector)
    }

    /// The rotation of `local`.
    pub fn of<D: RigSpace>(mut local: D::Transform) -> Self {
        *D::parts(&mut local).2 = D::narrow_vector(WideVec([1.0; 3]));
        Self(D::widen_transform(&local).axes)
    }

    /// Takes one pair of unit vectors at right angles to another.
    pub fn between([a, b]: [WideVec; 2], [to_a, to_b]: [WideVec; 2]) -> Self {
        let (c, to_c) = (a.cross(b), to_a.cross(to_b));
        Self(core::array::from_fn(|i| to_a * a.0[i] + to_b * b.0[i] + to_c * c.0[i]))
    }

    /// Takes one unit vector to another: about the unit `axis` as far as that goes, so that
    /// opposite vectors stay in its plane, and by tilting out of that plane for the rest.
    pub fn about(axis: WideVec, from: WideVec, to: WideVec) -> Self {
        let (before, after) =
            axis.direction_across(from).zip(axis.direction_across(to)).unwrap_or_else(|| {
                let normal = to.direction_across(from).map(|across| from.cross(across));
                let normal = normal.unwrap_or_else(|| from.any_orthonormal());
                (normal, normal)
            });
        Self::between([from, before], [to, after])
    }

    /// This rotation, made after `first`.
    pub fn after(self, first: Self) -> Self {
        Self(first.0.map(|axis| self.rotate(axis)))
    }

    /// The axis times the sine of half the angle. Its rounding to f32 shrinks with its length.
    pub fn vector(self) -> WideVec {
        Quat::from_frame(self.0).xyz().widen()
    }

    pub fn to_dquat(self) -> DQuat {
        DQuat::from_frame(self.0.map(|axis| WideVec(axis.0.map(Into::into))))
    }

    /// `local` after this rotation about its parent's axes.
    pub fn applied_to<D: RigSpace>(
        self,
        mut local: D::Transform,
    ) -> Result<D::Transform, RigError> {
        let rotation = Quat::from_frame(self.after(Self::of::<D>(local)).0);
        *D::parts(&mut local).1 = D::from_quat(rotation);
        RigError::check_finite(rotation.is_finite() && local.is_finite()).map(|()| local)
    }
}

/// A unit vector at right angles to the unit vector `along`, in the plane of a 2D rig.
pub(super) fn any_side<D: RigSpace>(along: WideVec) -> WideVec {
    if D::IS_PLANAR { WideVec::AXES[2].cross(along) } else { along.any_orthonormal() }
}
