//! The spaces, and their value types.

use core::fmt::Debug;
use core::ops::Mul;

use super::Placement;
use super::geometry::Geometry;
use crate::solver::Solve;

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
pub trait Space: Geometry<Self> + Solve<Self> + Copy + Debug + PartialEq + 'static {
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
    /// The homogeneous matrix.
    type Matrix: Copy + Debug + PartialEq + Default + From<Self::Affine>;
    /// The entries of that matrix, column after column.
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
