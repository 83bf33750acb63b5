//! Private vectors and affines of wide numbers, whose products neither overflow nor underflow. The
//! rarer operations use them instead of thresholds. For f32 they are f64, and so also round only once.

mod affine;
mod frame;
mod polar;
mod real;
mod scaled;
mod shape;
mod vector;

pub(crate) use affine::{WideAffine, is_regular};
pub(crate) use frame::{best_turn, nearest_frame};
pub(crate) use real::Real;
pub(crate) use scaled::Scaled;
pub(crate) use vector::WideVec;
