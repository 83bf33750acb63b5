//! Robot arms and other jointed chains, in f64: forward kinematics, the Jacobian, and inverse kinematics.
//!
//! ```
//! use kinetree::kinematics::{Chain, Goal, Joint};
//! use kinetree::{DTransform3, DVec3};
//!
//! let link = DTransform3::from_xyz(0.5, 0.0, 0.0);
//! let shoulder = Joint::revolute(DTransform3::IDENTITY, DVec3::Z);
//! let elbow = Joint::revolute(link, DVec3::Z).with_limits(0.0, 3.0);
//! let arm = Chain::new([shoulder, elbow], link)?;
//!
//! let (cup, mut positions) = (DVec3::new(0.5, 0.5, 0.0), [0.0; 2]);
//! assert!(arm.solve(&Goal::position(cup), &mut positions)?.is_reached());
//! assert!(arm.forward(&positions)?.translation().distance(cup) < 1e-6);
//! # Ok::<(), kinetree::kinematics::ChainError>(())
//! ```

mod chain;
mod descent;
mod error;
mod goal;
mod ik_setup;
mod joint;
mod random;
mod search;
mod solve;

pub use chain::{Chain, Joints};
pub use error::ChainError;
pub use goal::{Goal, Solution};
pub use joint::Joint;
