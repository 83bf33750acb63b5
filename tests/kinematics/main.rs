//! Chains and robots.

#![cfg(feature = "alloc")]

mod arms;
mod bodies;
mod branches;
mod errors;
mod forward;
mod goals;
mod inverse;
mod robot;
mod servo;
#[path = "../support/mod.rs"]
mod support;
