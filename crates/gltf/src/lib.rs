#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod accessor;
mod buffers;
mod clip;
mod container;
mod document;
mod error;
mod extensions;
mod hierarchy;
mod limits;
mod matrix;
mod model;
mod repeats;
mod sampler;
mod skin;
mod target;
mod warnings;

pub use error::{Error, ErrorKind};
pub use model::Model;
pub use skin::Skin;
