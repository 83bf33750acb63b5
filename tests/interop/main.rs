//! The optional features. Each subject runs when its feature is on.

#[path = "../support/mod.rs"]
mod support;

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "bytemuck")]
mod bytemuck;
#[cfg(feature = "mint")]
mod mint;
#[cfg(all(feature = "serde", feature = "alloc"))]
mod scene;
#[cfg(all(feature = "serde", feature = "alloc"))]
mod scene_faults;
#[cfg(feature = "serde")]
mod serde;

/// `[1, 2, 3, ...]`, so that every position can be told from every other.
#[allow(dead_code, reason = "unused when no feature is on")]
fn counting<const N: usize>() -> [f32; N] {
    std::array::from_fn(|i| i as f32 + 1.0)
}
