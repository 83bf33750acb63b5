//! Look-at and inverse kinematics: rotating joints towards a target.

mod aim;
mod aim_solver;
mod bend;
mod chain;
mod chain_search;
mod frame;
mod hierarchy;
mod hinge;
mod limb;
mod reach;
mod sight;
mod spine;
mod target_space;
mod turn;
mod two_bone;
mod two_bone_solver;

pub use aim::{Aim, Aim2, Aim3};
pub use chain::{ChainIk, ChainIk2, ChainIk3};
pub use reach::Reach;
pub use two_bone::{TwoBoneIk, TwoBoneIk2, TwoBoneIk3};
