//! World transforms from local transforms on plain slices, for your own storage or ECS.
//!
//! The locals are transforms or affines, 2D or 3D. The worlds have the bits that a
//! [`Scene`](crate::Scene) gives. Input is checked before anything is written. Overflow shows only in
//! the products, so it is the one error that leaves the worlds overwritten.
//!
//! ```
//! use kinetree::solver::{self, NO_PARENT};
//! use kinetree::{Affine3, Transform3, Vec3};
//!
//! let parents = [NO_PARENT, 0, 1];
//! let locals = [Transform3::from_xyz(1.0, 0.0, 0.0); 3];
//! let mut worlds = [Affine3::IDENTITY; 3];
//! solver::solve(&parents, &locals, &mut worlds)?;
//! assert_eq!(worlds[2].translation(), Vec3::new(3.0, 0.0, 0.0));
//! # Ok::<(), kinetree::SceneError>(())
//! ```

pub(crate) mod batch;
mod compile_once;
mod compiled;
mod interleave;
mod kernels;
mod parallel;
mod parents;
mod scattered;
mod slices;
mod stretch;

pub(crate) use compile_once::compile_once;
pub(crate) use compiled::try_solve_small_tree;
pub(crate) use interleave::solve_interleaved;
pub(crate) use kernels::groups::solve_groups;
pub(crate) use kernels::per_space::Kernels;
pub use kernels::planar::PlanarLocals;
pub(crate) use kernels::planar::{MODERATE, PlanarSource, Planes};
pub(crate) use kernels::product::spread_product_row;
pub(crate) use kernels::small_tree::MOST as SMALL_TREE;
pub(crate) use kernels::transform_lanes::TransformLanes;
pub use parallel::{Job, solve_parallel};
pub use parents::NO_PARENT;
pub(crate) use parents::check_order;
pub(crate) use scattered::solve_scattered;
pub use slices::{solve, solve_children, solve_instances, solve_planar_children};
