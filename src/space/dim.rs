//! The spaces, and the traits and the local that are defined in terms of one another.

use core::fmt::Debug;
use core::ops::Mul;

use super::numbers::{Blank, Numbers};
#[cfg(feature = "serde")]
use crate::interop::SavedLocal;
use crate::math::{Affine3, Real, WideAffine, WideVec};

/// Chooses 2D or 3D, and f32 or f64, for a [`Scene`](crate::Scene) and the types that it works with.
///
/// It is [`Dim2`] or [`Dim3`], or in f64 [`DDim2`] or [`DDim3`]. Sealed; name it to write one
/// function for all.
///
/// ```
/// use kinetree::{FixedScene2, FixedScene3, Scene, Space, Storage};
///
/// fn count_roots<D: Space, S: Storage>(scene: &Scene<D, S>) -> usize {
///     scene.roots().count()
/// }
///
/// assert_eq!(count_roots(&FixedScene2::<4>::new()), count_roots(&FixedScene3::<4>::new()));
/// ```
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Space: Geometry<Self> + Copy + Debug + PartialEq + 'static {
    /// A point or direction.
    type Vector: Copy + Debug + PartialEq + Default;
    /// A rotation.
    type Rotation: Copy + Debug + PartialEq + Default;
    /// A scale, rotation and translation.
    type Transform: Placement<Space = Self> + Default;
    /// A world transform, or a local one that may be sheared.
    type Affine: Placement<Space = Self>
        + Default
        + From<Self::Transform>
        + Mul<Output = Self::Affine>;
    /// The entries of the homogeneous matrix, column after column.
    type ColsArray: Copy + Debug + PartialEq;
}

/// The 2D [`Space`]: the parameter that makes a scene or a rig planar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dim2 {}

/// The 3D [`Space`]: the parameter that makes a scene or a rig spatial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dim3 {}

/// The 2D [`Space`] in f64: the parameter that makes a scene planar and double precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DDim2 {}

/// The 3D [`Space`] in f64: the parameter that makes a scene spatial and double precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DDim3 {}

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
    #[cfg_attr(feature = "serde", serde(deserialize_with = "SavedLocal::read_plain"))]
    Transform(D::Transform),
    /// An affine: given as one, or stored by a world-keeping edit because it is sheared.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "SavedLocal::read_plain"))]
    Affine(D::Affine),
}

/// What a slice of local transforms may hold: transforms or affines, of any [`Space`].
///
/// Sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Placement:
    Numbers<Self> + Kind<Self> + Blank + Into<Local<Self::Space>> + Copy + Debug + PartialEq + 'static
{
    /// 2D or 3D, in f32 or f64.
    type Space: Space;
}

/// A slice of any [`Placement`], for code that is not generic over it.
#[derive(Clone, Copy)]
pub(crate) enum LocalSlice<'a, D: Space> {
    Transform(&'a [D::Transform]),
    Affine(&'a [D::Affine]),
}

/// `P` is always the implementing type.
pub(crate) trait Kind<P: Placement> {
    fn by_kind(items: &[P]) -> LocalSlice<'_, P::Space>;
}

pub(crate) type AffineOf<D> = <D as Space>::Affine;
/// A space's wide affine.
pub(crate) type WideOf<D> = WideAffine<<D as Geometry<D>>::WideNumber>;
pub(crate) type WideVecOf<D> = WideVec<<D as Geometry<D>>::WideNumber>;

pub(super) type AsAffine3<A> = Option<(fn(&[A]) -> &[Affine3], fn(Affine3) -> A)>;

/// The operations on values that generic code needs.
///
/// `D` is always the implementing type; the parameter lets the methods name its associated types.
pub(crate) trait Geometry<D: Space> {
    type WideNumber: Real;
    /// The numbers of an affine for which a transform has no room.
    type AffineTail: Blank;

    const IDENTITY: &'static D::Affine;
    /// Tells generic code that the affine of [`Dim3`] is [`Affine3`].
    const AS_AFFINE3: AsAffine3<D::Affine> = None;

    fn look_up<T: ForEverySpace>() -> T::Entry<D>;

    /// Lays an affine's numbers out in a transform, which is only a container, and a tail.
    fn split(affine: &D::Affine) -> (D::Transform, Self::AffineTail);
    fn join(transform: &D::Transform, tail: &Self::AffineTail) -> D::Affine;

    fn decompose(affine: &D::Affine) -> Option<D::Transform>;
    fn to_cols_array(affine: &D::Affine) -> D::ColsArray;

    fn widen_vector(vector: D::Vector) -> WideVec<Self::WideNumber>;
    fn narrow_vector(vector: WideVec<Self::WideNumber>) -> D::Vector;
    fn widen_transform(transform: &D::Transform) -> WideAffine<Self::WideNumber>;
    fn widen_affine(affine: &D::Affine) -> WideAffine<Self::WideNumber>;
    fn narrow_affine(affine: &WideAffine<Self::WideNumber>) -> D::Affine;
    /// The nearest transform whose scale has the signs of `like`'s, where the mirroring allows.
    fn nearest_transform(
        affine: &WideAffine<Self::WideNumber>,
        like: &D::Transform,
    ) -> D::Transform;
    /// See [`WideAffine::unstretched3`].
    fn unstretched(
        affine: &WideAffine<Self::WideNumber>,
        flat: f64,
    ) -> WideAffine<Self::WideNumber>;

    /// The axis of a rotation, of any length, and zero for none.
    fn axis(rotation: D::Rotation) -> WideVec<Self::WideNumber>;
    /// The translation, rotation and scale.
    fn parts(transform: &mut D::Transform) -> (&mut D::Vector, &mut D::Rotation, &mut D::Vector);
    fn lerp(from: D::Transform, to: D::Transform, t: f64) -> D::Transform;
    fn rotate(transform: &mut D::Transform, rotation: D::Rotation);
    fn rotate_local(transform: &mut D::Transform, rotation: D::Rotation);
    fn rotate_around(transform: &mut D::Transform, point: D::Vector, rotation: D::Rotation);
}

/// A constant for each space. With one, a later layer gives generic code a function for each space,
/// and `Space` need not know that layer.
pub(crate) trait Table {
    type Entry<D: Space>;
}

pub(crate) trait ForSpace<D: Space>: Table {
    const ENTRY: Self::Entry<D>;
}

pub(crate) trait ForEverySpace:
    ForSpace<Dim2> + ForSpace<Dim3> + ForSpace<DDim2> + ForSpace<DDim3>
{
}

impl<T: ForSpace<Dim2> + ForSpace<Dim3> + ForSpace<DDim2> + ForSpace<DDim3>> ForEverySpace for T {}
