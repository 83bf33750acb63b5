//! Private f64 types, for the operations that round only once.

mod affine;
mod polar;
mod shape;
mod vector;

pub(crate) use affine::WideAffine;
pub(super) use affine::{NOISE, SINGULAR};
pub(crate) use vector::WideVec;
