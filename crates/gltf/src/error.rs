use std::fmt::{self, Display};
use std::io;

use kinetree::motion::TrackError;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a file or a clip was refused.
///
/// It prints as one line that names the entry and the cause,
/// such as `clip 2: node 7: accessor 31: it runs past the end of buffer view 4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`], for a program to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or a buffer's file, could not be read.
    Io(io::ErrorKind),
    /// It is not glTF, its container or its JSON is damaged, or a field is missing or of the wrong type.
    Syntax,
    /// It needs a version of glTF other than 2.0.
    Version,
    /// It requires an extension that may change a pose, and that is not supported.
    Extension,
    /// It is past one of the [limits](crate#limits).
    Limit,
    /// A buffer is in a file that this call does not open: any file for `from_bytes`, or one outside
    /// the model's folder for `from_path`.
    ExternalBuffer,
    /// A buffer is truncated, its compressed data or its URI is damaged, or it is no regular file.
    Buffer,
    /// The nodes form a cycle, or one has two parents.
    Hierarchy,
    /// An entry breaks the specification: an index, a range, a type or a number is wrong.
    Invalid,
    /// A sampler's keys make no track.
    Keys(TrackError),
    /// A channel may move a node in a way that a clip cannot play.
    Unplayable,
    /// No clip has that index or name.
    NoSuchClip,
    /// It was made from a [`kinetree::Error`], whose message it has. Loading never gives this.
    Library,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    /// Names and URIs from the file may hold line breaks and terminal codes.
    pub(crate) fn error(self, message: impl Display) -> Error {
        Error { kind: self, message: message.to_string().replace(char::is_control, " ") }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Lets a function that loads a file and then plays it use `?` on both.
impl<E: Into<kinetree::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        ErrorKind::Library.error(error.into())
    }
}

pub(crate) fn invalid(message: impl Display) -> Error {
    ErrorKind::Invalid.error(message)
}

pub(crate) fn no_such(kind: &str, index: usize) -> Error {
    invalid(format_args!("there is no {kind} {index}"))
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    ErrorKind::Io(error.kind()).error(error)
}

pub(crate) fn bad_keys(error: TrackError) -> Error {
    ErrorKind::Keys(error).error(error)
}

pub(crate) trait Context {
    /// Puts the entry at fault in front of an error.
    fn within(self, kind: &str, which: impl Display) -> Self;
}

impl<T> Context for Result<T> {
    fn within(self, kind: &str, which: impl Display) -> Self {
        self.map_err(|error| error.kind.error(format_args!("{kind} {which}: {error}")))
    }
}
