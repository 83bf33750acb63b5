//! Turning joints towards a target.

mod aim;
mod hierarchy;
mod reach;
mod two_bone;

pub use aim::{Aim, Aim2, Aim3};
pub use reach::Reach;
pub use two_bone::{TwoBoneIk, TwoBoneIk2, TwoBoneIk3};
