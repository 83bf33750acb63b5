//! Transform hierarchies: given things attached to other things, where is each one now?
//!
//! ```
//! use kinetree::{Angle, FixedScene3, Quat, Transform3, Vec3};
//!
//! let mut scene = FixedScene3::<8>::new();
//! let body = scene.insert(None, Transform3::IDENTITY)?;
//! let turret = scene.insert(Some(body), Transform3::from_xyz(0.0, 1.6, 0.0))?;
//!
//! scene.set_rotation(body, Quat::from_rotation_y(Angle::from_degrees(90.0)))?;
//! let muzzle = scene.world(turret)?.transform_point(Vec3::X);
//! assert!(muzzle.abs_diff_eq(Vec3::new(0.0, 1.6, -1.0), 1e-6));
//! # Ok::<(), kinetree::SceneError>(())
//! ```
//!
//! | for | see |
//! |---|---|
//! | math | [`Angle`], [`Vec3`], [`Quat`], [`Mat4`], [`Affine3`], [`Transform3`] and their 2D kin |
//! | a hierarchy | [`Scene`], or [`solver`] for your own storage |
//! | keyframes, paths, belts, smoothing, stamped histories | [`motion`] |
//! | clips, blending, skinning, aim, IK | [`rig`] |
//! | robot arms: forward and inverse kinematics | [`kinematics`] |
//! | worked simulations | [`lessons`] |
//!
//! # Conventions
//!
//! - Vectors are columns and matrices are stored by columns: `world = parent * local`.
//! - A transform scales, then rotates, then translates.
//! - A positive turn about z takes x to y; about x, y to z; about y, z to x.
//! - Quaternions are Hamilton's, stored xyzw. These are the numbers of glam, glTF and Unity.
//! - Only views and projections depend on handedness. Whatever aims takes its forward axis as an argument.
//! - Nothing panics on any float, and bad input gets `None` or a typed error. Overflow in matrix
//!   products is not checked.
//! - The same release gives the same bits on every target.
//!
//! # Features
//!
//! The crate never uses `std`. `alloc`, on by default, adds the growable scenes, such as `Scene3`, and what
//! builds assets: `OwnedClip`, `Skeleton` and `PackedClip::pack`.
//! `mint`, `bytemuck`, `serde` and `approx` implement those crates' traits for the math types.
//! `serde` also saves and loads scenes.

#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(test)]
extern crate std;

#[cfg(test)]
mod back_end_tests;
mod float;
mod interop;
pub mod kinematics;
pub mod lessons;
mod math;
pub mod motion;
pub mod rig;
mod scene;
mod simd;
pub mod solver;
mod space;

pub use math::{
    Affine2, Affine3, Angle, DAffine2, DAffine3, DMat3, DMat4, DQuat, DRot2, DTransform2,
    DTransform3, DVec2, DVec3, DVec4, EulerRot, Mat3, Mat4, ProjectionError, Quat, Rot2,
    Transform2, Transform3, Vec2, Vec3, Vec4,
};
pub use scene::{
    Change, Fixed, FixedDScene2, FixedDScene3, FixedScene2, FixedScene3, Keep, Scene, Solved,
    Storage,
};
#[cfg(feature = "alloc")]
pub use scene::{DScene2, DScene3, Growable, Scene2, Scene3};
pub use space::{DDim2, DDim3, Dim2, Dim3, Inherit, Local, NodeId, Placement, SceneError, Space};

/// Compiles and runs the examples in the README and the manual.
#[cfg(all(doctest, feature = "alloc"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/animation.md")]
    struct Animation;
    #[doc = include_str!("../docs/characters.md")]
    struct Characters;
    #[doc = include_str!("../docs/conventions.md")]
    struct Conventions;
    #[doc = include_str!("../docs/f64.md")]
    struct F64;
    #[doc = include_str!("../docs/lessons.md")]
    struct Lessons;
    #[doc = include_str!("../docs/robots.md")]
    struct Robots;
    #[doc = include_str!("../docs/rollback.md")]
    struct Rollback;
    #[doc = include_str!("../docs/scene.md")]
    struct Scene;
    #[doc = include_str!("../docs/time.md")]
    struct Time;
}
