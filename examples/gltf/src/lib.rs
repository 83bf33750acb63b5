//! What `pose-gltf` and `wireframe` share: reading options, finding and packing clips, and playing a script.

#![doc(test(attr(allow(unused), deny(unused_must_use))))]

pub mod arguments;
pub mod clips;
mod map;
pub mod packing;
pub mod play;
mod script;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub trait Context<T> {
    /// Puts the place at fault in front of an error.
    fn context(self, place: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn context(self, place: impl Display) -> Result<T> {
        self.map_err(|error| format!("{place}: {error}").into())
    }
}

/// Names and paths may hold line breaks and terminal codes.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Reports an error, unless it is only that the reader has had enough, as `head` does.
pub fn finish(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // If standard error is closed too, the exit code is all that is left to say.
    let _ = writeln!(io::stderr(), "error: {}", one_line(&error.to_string()));
    ExitCode::FAILURE
}

/// The pages whose programs need an importer, which the library's own tests lack.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/characters.md")]
struct Pages;
