//! Robots, in f64: forward kinematics, Jacobians, inverse kinematics, and a step for a control loop.
//!
//! A [robot](GenericRobot) is a tree of named links. A [`Chain`] is the short way to write one arm.
//! [The manual](crate::guide::robots) has the rules.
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
mod error;
mod frame;
mod goal;
mod ik;
mod joint;
mod joints;
mod orientation;
mod placing;
mod robot;
mod solution;
mod unit;

pub use chain::Chain;
pub use error::ChainError;
pub use goal::Goal;
pub use ik::FixedWorkspace;
#[cfg(feature = "alloc")]
pub use ik::Workspace;
pub use joint::{Joint, JointKind};
pub use joints::Joints;
#[cfg(feature = "alloc")]
pub use robot::Robot;
pub use robot::{FixedRobot, GenericRobot, Link};
pub use solution::Solution;
