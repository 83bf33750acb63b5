//! Traits of other crates on the math types, each behind its feature.

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "serde")]
mod serde;

#[cfg(feature = "serde")]
pub(crate) use self::serde::ReadExactly;
