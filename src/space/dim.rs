//! The spaces, and their value types.

use core::fmt::Debug;
use core::ops::Mul;

use super::Placement;
use super::geometry::Geometry;
use crate::math::{Affine2, Affine3, Mat3, Mat4, Quat, Rot2, Transform2, Transform3, Vec2, Vec3};
use crate::solver::Solve;

/// The value types of a [`Scene`](crate::Scene): [`Dim2`] or [`Dim3`]. Sealed; name it to write one
/// function for both.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Space: Geometry<Self> + Solve<Self> + Copy + Debug + PartialEq + 'static {
    /// A point or direction.
    type Vector: Copy + Debug + PartialEq + Default;
    /// A rotation.
    type Rotation: Copy + Debug + PartialEq + Default;
    /// A scale, rotation and translation.
    type Transform: Placement<Space = Self> + Default;
    /// A world, or a local that may be sheared.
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

impl Space for Dim2 {
    type Vector = Vec2;
    type Rotation = Rot2;
    type Transform = Transform2;
    type Affine = Affine2;
    type Matrix = Mat3;
    type ColsArray = [f32; 9];
}

impl Space for Dim3 {
    type Vector = Vec3;
    type Rotation = Quat;
    type Transform = Transform3;
    type Affine = Affine3;
    type Matrix = Mat4;
    type ColsArray = [f32; 16];
}
