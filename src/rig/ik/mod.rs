//! Turning joints towards a target.

mod aim;
mod bend;
mod frame;
mod hierarchy;
mod limb;
mod reach;
mod turn;
mod two_bone;

pub use aim::{Aim, Aim2, Aim3};
pub use reach::Reach;
pub use two_bone::{TwoBoneIk, TwoBoneIk2, TwoBoneIk3};
