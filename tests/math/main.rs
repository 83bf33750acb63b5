//! The math types against closed forms and the float64 model, at both widths from one source.

#[path = "../support/mod.rs"]
mod support;

mod double;
mod precise;
mod single;
mod widths;
