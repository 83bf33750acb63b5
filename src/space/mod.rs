//! What makes code generic over 2D and 3D, f32 and f64: the spaces, their locals, and the errors that they share.

mod chain;
mod dim;
mod error;
mod finite;
mod finite_f64;
mod geometry;
mod id;
mod inherit;
mod local;
#[cfg(feature = "serde")]
mod stored_id;
mod values;

pub(crate) use chain::LocalChain;
pub use dim::{DDim2, DDim3, Dim2, Dim3, Space};
pub use error::SceneError;
pub(crate) use geometry::{Geometry, WideOf, WideVecOf};
pub use id::NodeId;
pub(crate) use id::{is_live, to_index};
pub use inherit::Inherit;
pub(crate) use local::Numbers;
pub use local::{Local, Placement};

/// A value of all zeros, so that an empty fixed scene in a `static` takes no flash.
pub(crate) trait Blank: Copy {
    const BLANK: Self;
}
