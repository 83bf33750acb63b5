//! Traits of other crates on the math types, each behind its feature. The files in `values` serve both widths.

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "serde")]
pub(crate) mod exact;
#[cfg(feature = "serde")]
mod fields;
#[cfg(feature = "glam")]
mod glam;
#[cfg(feature = "serde")]
pub(crate) mod list;
#[cfg(feature = "serde")]
mod serde;

#[cfg(feature = "serde")]
pub(crate) use self::{fields::saved_fields, serde::SavedLocal, serde::stored_as};

#[cfg(any(feature = "approx", feature = "mint", feature = "serde"))]
#[path = "values"]
mod in_f32 {
    #[cfg(feature = "approx")]
    mod approx;
    #[cfg(feature = "mint")]
    mod mint;
    #[cfg(feature = "serde")]
    mod serde;

    use crate::math::in_f32 as types;
}

#[cfg(any(feature = "approx", feature = "mint", feature = "serde"))]
#[path = "values"]
#[allow(clippy::duplicate_mod, reason = "one source serves both widths")]
mod in_f64 {
    #[cfg(feature = "approx")]
    mod approx;
    #[cfg(feature = "mint")]
    mod mint;
    #[cfg(feature = "serde")]
    mod serde;

    use crate::math::in_f64 as types;
}
