#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod document;
mod element;
mod error;
mod joint;
mod limits;
mod load;
mod tree;

pub use error::{Error, ErrorKind};
pub use load::{from_path, from_str};
