//! Jointed chains.

#![cfg(feature = "alloc")]

mod arms;
mod errors;
mod forward;
mod inverse;
#[path = "../support/mod.rs"]
mod support;
