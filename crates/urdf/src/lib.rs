#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![doc(test(attr(allow(unused), deny(unused_must_use))))]

mod document;
mod element;
mod error;
mod joint;
mod limits;
mod load;
mod tree;

pub use error::{Error, ErrorKind};
pub use load::{from_path, from_str};
