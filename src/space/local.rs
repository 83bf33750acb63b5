//! Reading a local in either of its forms.

use super::{Local, Numbers, Space, WideOf};

impl<D: Space> Local<D> {
    /// The same map as an affine.
    #[inline]
    pub fn to_affine(&self) -> D::Affine {
        match *self {
            Self::Transform(transform) => D::Affine::from(transform),
            Self::Affine(affine) => affine,
        }
    }

    /// The transform as it was set, or the affine decomposed. `None` if that is sheared.
    pub fn to_transform(&self) -> Option<D::Transform> {
        match self {
            Self::Transform(transform) => Some(*transform),
            Self::Affine(affine) => D::decompose(affine),
        }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Self::Transform(transform) => transform.is_finite(),
            Self::Affine(affine) => affine.is_finite(),
        }
    }

    /// Unlike `==`, it tells 0 from -0.
    #[inline]
    pub(crate) fn has_bits_of(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Transform(a), Self::Transform(b)) => D::Transform::have_same_bits(&[a], &[b]),
            (Self::Affine(a), Self::Affine(b)) => D::Affine::have_same_bits(&[a], &[b]),
            _ => false,
        }
    }

    pub(crate) fn widen(&self) -> WideOf<D> {
        match self {
            Self::Transform(transform) => D::widen_transform(transform),
            Self::Affine(affine) => D::widen_affine(affine),
        }
    }
}
