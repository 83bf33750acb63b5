//! Jointed chains.

#![cfg(feature = "alloc")]

mod arms;
mod branches;
mod errors;
mod forward;
mod inverse;
#[path = "../support/mod.rs"]
mod support;
