//! What makes code generic over 2D and 3D, f32 and f64: the spaces, their locals, and the errors that they share.

mod dim;
mod error;
mod finite;
mod finite_f64;
mod id;
mod inherit;
mod local;
mod local_chain;
mod numbers;
#[cfg(feature = "serde")]
mod stored_id;
mod values;

pub(crate) use dim::{
    AffineOf, ForEverySpace, ForSpace, Geometry, Kind, LocalSlice, Table, WideOf, WideVecOf,
};
pub use dim::{DDim2, DDim3, Dim2, Dim3, Local, Placement, Space};
pub use error::SceneError;
pub use id::NodeId;
pub(crate) use id::{is_live, to_index};
pub use inherit::Inherit;
pub(crate) use local_chain::LocalChain;
pub(crate) use numbers::{Blank, Numbers};
