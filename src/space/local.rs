//! The two forms of a local.

use core::fmt::Debug;

use super::{Blank, Space, WideOf};
use crate::math::Transform3;

/// A node's local transform, relative to its parent, in the form in which it was stored.
///
/// The scene's methods take a transform or an affine directly; this is what they give back.
///
/// ```
/// use kinetree::{FixedScene3, Local, Transform3};
///
/// let mut scene = FixedScene3::<1>::new();
/// let offset = Transform3::from_xyz(1.0, 2.0, 3.0);
/// let node = scene.insert(None, offset)?;
/// assert_eq!(scene.local(node)?, Local::Transform(offset));
/// assert_eq!(scene.local(node)?.to_affine(), offset.to_affine());
/// # Ok::<(), kinetree::SceneError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Local<D: Space> {
    /// A scale, rotation and translation.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "D::Transform::read_plain"))]
    Transform(D::Transform),
    /// An affine: given as one, or stored by a world-keeping edit because it is sheared.
    Affine(D::Affine),
}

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

/// What a slice of local transforms may hold: transforms or affines, of any [`Space`].
///
/// Sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Placement:
    Numbers<Self> + Blank + Into<Local<Self::Space>> + Copy + Debug + PartialEq + 'static
{
    /// 2D or 3D, in f32 or f64.
    type Space: Space;
}

/// `P` is always the implementing type.
pub(crate) trait Numbers<P> {
    const IS_AFFINE: bool;
    /// What a saved scene calls the space.
    #[cfg(feature = "serde")]
    const SPACE_NAME: &str;

    fn is_finite(&self) -> bool;
    fn all_finite(items: &[P]) -> bool;
    /// The same items, if they are 3D transforms.
    #[inline(always)]
    fn as_transforms(_items: &[P]) -> Option<&[Transform3]> {
        None
    }
    fn have_same_bits(a: &[P], b: &[P]) -> bool;
    /// The bits of every number, 64 at a time, the same on every target.
    fn words(&self) -> impl IntoIterator<Item = u64>;
    /// Reads bare numbers, and normalises no value that a scene can hold.
    #[cfg(feature = "serde")]
    fn read_plain<'de, R: serde::Deserializer<'de>>(deserializer: R) -> Result<P, R::Error>;
    /// [`Exact`](crate::interop::exact::Exact), for code that is generic over the space.
    #[cfg(feature = "serde")]
    fn read_exact<'de, R: serde::Deserializer<'de>>(deserializer: R) -> Result<P, R::Error>;
    #[cfg(feature = "serde")]
    fn write_exact<W: serde::Serializer>(value: &P, serializer: W) -> Result<W::Ok, W::Error>;
}
