//! The two forms of a local.

use core::fmt::Debug;

use super::finite::{self, Floats};
use super::{Blank, Dim2, Dim3, Space};
use crate::math::{Affine2, Affine3, Quat, Rot2, Transform2, Transform3, Vec2, Vec3, WideAffine};

/// Where a node is in its parent's space. The scene's methods take a transform or an affine
/// directly; this is what they give back.
///
/// ```
/// use kinetree::{FixedScene3, Local, Transform3};
///
/// let mut scene = FixedScene3::<1>::new();
/// let placed = Transform3::from_xyz(1.0, 2.0, 3.0);
/// let node = scene.insert(None, placed)?;
/// assert_eq!(scene.local(node)?, Local::Transform(placed));
/// assert_eq!(scene.local(node)?.to_affine(), placed.to_affine());
/// # Ok::<(), kinetree::SceneError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Local<D: Space> {
    /// A scale, rotation and translation.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "D::Transform::read_exactly"))]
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

    pub(crate) fn widen(&self) -> WideAffine {
        match self {
            Self::Transform(transform) => D::widen_transform(transform),
            Self::Affine(affine) => D::widen_affine(affine),
        }
    }
}

/// A type that a slice of locals may hold: a transform or an affine. Sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Placement:
    Numbers<Self> + Blank + Into<Local<Self::Space>> + Copy + Debug + PartialEq + 'static
{
    /// 2D or 3D.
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
    /// Deserializes without rounding any value that a scene can hold.
    #[cfg(feature = "serde")]
    fn read_exactly<'de, R: serde::Deserializer<'de>>(deserializer: R) -> Result<P, R::Error>;
}

macro_rules! placement {
    ($name:ident, $space:ident, $variant:ident, $is_affine:literal, $count:literal, |$value:ident| $floats:expr $(, $extra:item)?) => {
        impl Placement for $name {
            type Space = $space;
        }

        impl Numbers<Self> for $name {
            const IS_AFFINE: bool = $is_affine;
            #[cfg(feature = "serde")]
            const SPACE_NAME: &str = stringify!($space);

            #[cfg(feature = "serde")]
            fn read_exactly<'de, R: serde::Deserializer<'de>>(from: R) -> Result<Self, R::Error> {
                crate::interop::ReadExactly::read(from)
            }

            #[inline(always)]
            fn words(&self) -> impl IntoIterator<Item = u64> {
                let floats = self.floats();
                let bits = |i: usize| u64::from(floats[i].to_bits());
                core::array::from_fn::<_, { $count / 2 }, _>(|i| {
                    bits(2 * i) | bits(2 * i + 1) << 32
                })
            }

            $($extra)?

            #[inline]
            fn is_finite(&self) -> bool {
                finite::one(self)
            }

            #[inline]
            fn all_finite(items: &[Self]) -> bool {
                finite::all(items)
            }

            #[inline]
            fn have_same_bits(a: &[Self], b: &[Self]) -> bool {
                let mut differing = [0; $count];
                for (a, b) in a.iter().zip(b) {
                    for ((bits, a), b) in differing.iter_mut().zip(a.floats()).zip(b.floats()) {
                        *bits |= a.to_bits() ^ b.to_bits();
                    }
                }
                differing == [0; $count]
            }
        }

        impl Floats<$count> for $name {
            #[inline(always)]
            fn floats(&self) -> [f32; $count] {
                let $value = self;
                $floats
            }
        }

        impl From<$name> for Local<$space> {
            #[inline(always)]
            fn from(value: $name) -> Self {
                Self::$variant(value)
            }
        }
    };
}

placement!(Transform2, Dim2, Transform, false, 6, |t| {
    let Transform2 { translation: t, rotation: r, scale: s } = *t;
    [t.x, t.y, r.cos(), r.sin(), s.x, s.y]
});
placement!(
    Transform3,
    Dim3,
    Transform,
    false,
    10,
    |t| {
        let Transform3 { translation: t, rotation: q, scale: s } = *t;
        [t.x, t.y, t.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z]
    },
    #[inline(always)]
    fn as_transforms(items: &[Self]) -> Option<&[Self]> {
        Some(items)
    }
);
placement!(Affine2, Dim2, Affine, true, 6, |a| core::array::from_fn(|i| a.rows[i / 3][i % 3]));
placement!(Affine3, Dim3, Affine, true, 12, |a| core::array::from_fn(|i| a.rows[i / 4][i % 4]));

impl Blank for Transform2 {
    const BLANK: Self = Self::from_scale(Vec2::ZERO).with_rotation(Rot2::from_unit(0.0, 0.0));
}

impl Blank for Transform3 {
    const BLANK: Self = Self::from_scale(Vec3::ZERO).with_rotation(Quat::from_array([0.0; 4]));
}

impl Blank for Affine2 {
    const BLANK: Self = Self::from_scale(Vec2::ZERO);
}

impl Blank for Affine3 {
    const BLANK: Self = Self::from_scale(Vec3::ZERO);
}
