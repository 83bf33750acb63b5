#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![doc(test(attr(allow(unused), deny(unused_must_use))))]

mod accessor;
mod bind_pose;
mod buffers;
mod clip;
mod container;
mod document;
mod error;
mod extensions;
mod folder;
mod hierarchy;
mod json;
mod limits;
mod matrix;
mod meshopt;
mod model;
mod morph;
mod repeats;
mod sampler;
mod scene;
mod skin;
mod target;
mod warnings;

pub use error::{Error, ErrorKind};
pub use model::Model;
pub use morph::MorphTrack;
pub use scene::Scene;
pub use skin::Skin;
