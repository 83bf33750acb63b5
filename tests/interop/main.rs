//! The optional features. Each subject runs when its feature is on. The files in `values` serve both widths.

#[path = "../support/mod.rs"]
mod support;

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "glam")]
mod glam_aligned;
#[cfg(all(feature = "serde", feature = "alloc"))]
mod scene;
#[cfg(all(feature = "serde", feature = "alloc"))]
mod scene_faults;
#[cfg(all(feature = "serde", feature = "alloc"))]
mod scene_text;
#[cfg(feature = "serde")]
mod state;
#[cfg(feature = "serde")]
mod text;

#[path = "values"]
mod in_f32 {
    #[cfg(feature = "approx")]
    mod approx;
    #[cfg(feature = "bytemuck")]
    mod bytemuck;
    #[cfg(feature = "glam")]
    mod glam;
    #[cfg(feature = "mint")]
    mod mint;
    #[cfg(feature = "serde")]
    mod serde;

    #[allow(dead_code, unused_imports, reason = "each feature uses its own part")]
    mod types {
        #[cfg(feature = "glam")]
        pub use glam::{
            Affine2 as TheirAffine2, Affine3 as TheirAffine3, Mat3 as TheirMat3, Mat4 as TheirMat4,
            Quat as TheirQuat, Vec2 as TheirVec2, Vec3 as TheirVec3, Vec4 as TheirVec4,
        };
        pub use kinetree::{
            Affine2, Affine3, Mat3, Mat4, Quat, Rot2, Transform2, Transform3, Vec2, Vec3, Vec4,
        };
        pub use proptest::num::f32 as any_float;

        pub type Float = f32;
        pub const POSTCARD: &str = include_str!("../fixtures/format-1.postcard.hex");
    }
}

#[path = "values"]
#[allow(clippy::duplicate_mod, reason = "one source serves both widths")]
mod in_f64 {
    #[cfg(feature = "approx")]
    mod approx;
    #[cfg(feature = "bytemuck")]
    mod bytemuck;
    #[cfg(feature = "glam")]
    mod glam;
    #[cfg(feature = "mint")]
    mod mint;
    #[cfg(feature = "serde")]
    mod serde;

    #[allow(dead_code, unused_imports, reason = "each feature uses its own part")]
    mod types {
        #[cfg(feature = "glam")]
        pub use glam::{
            DAffine2 as TheirAffine2, DAffine3 as TheirAffine3, DMat3 as TheirMat3,
            DMat4 as TheirMat4, DQuat as TheirQuat, DVec2 as TheirVec2, DVec3 as TheirVec3,
            DVec4 as TheirVec4,
        };
        pub use kinetree::{
            DAffine2 as Affine2, DAffine3 as Affine3, DMat3 as Mat3, DMat4 as Mat4, DQuat as Quat,
            DRot2 as Rot2, DTransform2 as Transform2, DTransform3 as Transform3, DVec2 as Vec2,
            DVec3 as Vec3, DVec4 as Vec4,
        };
        pub use proptest::num::f64 as any_float;

        pub type Float = f64;
        pub const POSTCARD: &str = include_str!("../fixtures/format-1-f64.postcard.hex");
    }
}

/// `[1, 2, 3, ...]`, so that every position can be told from every other.
#[allow(dead_code, reason = "unused when no feature is on")]
fn counting<F: From<u8>, const N: usize>() -> [F; N] {
    std::array::from_fn(|i| F::from(i as u8 + 1))
}
