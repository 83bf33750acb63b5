//! Look-at and inverse kinematics: rotating joints towards a target.
//!
//! Each solver has a folder. Its `mod.rs` holds the settings and the public calls, all of which are
//! shorthands for the one `solve` in `solve.rs`. That sees a pose or a scene as a `dyn Hierarchy`.

mod aim;
mod ancestors;
mod chain_ik;
mod foot_ik;
mod maps;
mod reach;
mod target_space;
mod two_bone;
mod wide_rotation;

pub use aim::{Aim, Aim2, Aim3};
pub use chain_ik::{ChainIk, ChainIk2, ChainIk3};
pub use foot_ik::{FootIk, FootIk2, FootIk3};
pub use reach::Reach;
pub use two_bone::{TwoBoneIk, TwoBoneIk2, TwoBoneIk3};
