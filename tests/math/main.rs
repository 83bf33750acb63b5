//! The math types against closed forms and the float64 model, at both widths from one source.

#[path = "../support/mod.rs"]
mod support;

mod in_f32;
mod in_f64;
mod precise;
mod widths;
