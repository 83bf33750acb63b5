//! Transform hierarchies: given things attached to other things, where is each one now?
//!
//! A 2D and 3D scene graph with its own math, animation and inverse kinematics. It is `no_std`, needs
//! no allocator, and computes the same bits on every machine. The [`guide`] is its manual.
//!
//! # Local and world
//!
//! Each node has two transforms. You set the **local** one, which is relative to its parent. The scene
//! works out the **world** one: `world = parent's world * local`. So a child follows its parent, while
//! its local stays as it is.
//!
//! ```
//! use kinetree::{Angle, FixedScene3, Keep, Quat, Transform3, Vec3};
//!
//! let mut scene = FixedScene3::<8>::new(); // or Scene3::new(), which grows
//! let tank = scene.insert(None, Transform3::from_xyz(10.0, 0.0, 0.0))?;
//! let hatch = scene.insert(Some(tank), Transform3::from_xyz(1.0, 0.0, 0.0))?;
//! assert_eq!(scene.world(hatch)?.translation(), Vec3::new(11.0, 0.0, 0.0));
//!
//! // Rotating the tank moves the hatch in the world, but not on the tank.
//! scene.set_rotation(tank, Quat::from_rotation_z(Angle::from_degrees(90.0)))?;
//! let in_world = Vec3::new(10.0, 1.0, 0.0);
//! assert!(scene.world(hatch)?.translation().abs_diff_eq(in_world, 1e-6));
//! assert_eq!(scene.transform(hatch)?.translation, Vec3::X);
//!
//! // The hatch comes off and stays where it is, so now its local changes.
//! scene.reparent(hatch, None, Keep::World)?;
//! assert!(scene.transform(hatch)?.translation.abs_diff_eq(in_world, 1e-6));
//! # Ok::<(), kinetree::SceneError>(())
//! ```
//!
//! | | local | world |
//! |---|---|---|
//! | is relative to | the parent | the scene |
//! | type | [`Transform3`]: translation, rotation and scale | [`Affine3`]: a matrix, since a rotated child of a stretched parent is sheared |
//! | read | [`Scene::transform`] | [`Scene::world`] |
//! | write | [`Scene::set_local`], [`Scene::set_translation`] | [`Scene::set_world`], [`Scene::set_world_translation`] |
//!
//! A world is never stale. To read many, call [`Scene::solve`] once a frame, after the edits.
//!
//! # Which module for which job
//!
//! | job | use |
//! |---|---|
//! | vectors, rotations, matrices, cameras | [`Angle`], [`Vec3`], [`Quat`], [`Mat4`] and their 2D kin |
//! | attach things, and find where they are | [`Scene`] |
//! | the same in your own arrays, ECS or threads | [`solver`] |
//! | roll back, save, keep a renderer up to date | [`Scene::restore`], [`Scene::poll_change`] |
//! | go far from the origin | [`DTransform3`], [`FixedDScene3`] and the other `D` types |
//! | keyframes, paths, belts, smoothing, springs | [`motion`] |
//! | animate a character | [`rig::Player`], and the package `kinetree-gltf` |
//! | aim a turret, place a foot | [`rig::Aim`], [`rig::TwoBoneIk`] |
//! | move a robot | [`kinematics`], and the package `kinetree-urdf` |
//! | where a frame was at a given time | [`motion::Histories`] |
//! | five worked simulations | [`lessons`] |
//!
//! # Conventions
//!
//! - A transform scales, then rotates, then translates. `a * b` applies `b` first.
//! - A positive rotation about z takes x to y; about x, y to z; about y, z to x.
//! - Quaternions are Hamilton's, stored xyzw. These are the numbers of glam, glTF and Unity.
//! - Only views and projections depend on handedness. Whatever aims takes its forward axis as an argument.
//! - Nothing panics on any float, and bad input gets `None` or a typed error, which `?` turns into
//!   an [`Error`]. The `*` of matrices is plain IEEE arithmetic, and can overflow.
//!
//! The [Cargo features](guide::reference::features) are `alloc`, which is on by default, `serde`, `glam`, `mint`, `bytemuck` and `approx`.

#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]
#![doc(test(attr(allow(unused), deny(unused_must_use))))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(test)]
extern crate std;

#[cfg(test)]
mod back_end_tests;
mod error;
mod float;
// Its examples need `alloc`.
#[cfg(any(not(doctest), feature = "alloc"))]
pub mod guide;
mod history;
mod interop;
pub mod kinematics;
pub mod lessons;
mod math;
pub mod motion;
pub mod rig;
#[cfg(feature = "serde")]
mod saved_lessons;
mod scene;
mod simd;
pub mod solver;
mod space;

pub use error::Error;
pub use math::{
    Affine2, Affine3, Angle, DAffine2, DAffine3, DMat3, DMat4, DQuat, DRot2, DTransform2,
    DTransform3, DVec2, DVec3, DVec4, EulerRot, Mat3, Mat4, ProjectionError, Quat, Rot2,
    Transform2, Transform3, Vec2, Vec3, Vec4,
};
pub use scene::{
    Change, ChangeReader, Fixed, FixedDScene2, FixedDScene3, FixedScene2, FixedScene3, Keep, Scene,
    Solved, Storage,
};
#[cfg(feature = "alloc")]
pub use scene::{DScene2, DScene3, Growable, Scene2, Scene3};
pub use space::{DDim2, DDim3, Dim2, Dim3, Inherit, Local, NodeId, Placement, SceneError, Space};
