use std::fmt::{self, Display};
use std::io;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a file was refused.
///
/// It prints as one line that names the place and the cause,
/// such as `line 12: joint "elbow": there is no link "forarm"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    line: Option<usize>,
    message: String,
}

/// The cause of an [`Error`], for a program to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be read.
    Io(io::ErrorKind),
    /// It is not URDF, its XML is damaged, or an element or an attribute that is needed is missing.
    Syntax,
    /// It is past one of the [limits](crate#limits).
    Limit,
    /// It is xacro, which must be expanded first.
    Xacro,
    /// It has a floating or planar joint, or a version of URDF other than 1.0 to 1.2.
    Unsupported,
    /// A value is not a finite number, or a list of them has the wrong length.
    Number,
    /// A joint has an unknown type, a zero axis or quaternion, two rotations, limits in the wrong
    /// order or a negative speed limit.
    InvalidJoint,
    /// Two links, or two joints, have one name.
    DuplicateName,
    /// A joint names a link that is not there, or there is no link at all.
    MissingLink,
    /// More than one link is the child of no joint.
    SeveralRoots,
    /// A link is its own ancestor, or the child of two joints.
    Loop,
    /// A joint mimics one that is missing or fixed, or mimics form a loop or are too deep.
    Mimic,
    /// It was made from a [`kinetree::Error`], whose message it has.
    Library,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line at fault, counted from 1. `None` if the fault is not in one place.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(crate) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn in_joint(self, name: &str) -> Self {
        Self { message: format!("joint {}: {}", quoted(name), self.message), ..self }
    }
}

impl ErrorKind {
    /// The parser's messages repeat the file, which may hold line breaks and terminal codes.
    pub(crate) fn error(self, message: impl Display) -> Error {
        let message = shortened(&message.to_string(), 400).replace(char::is_control, " ");
        Error { kind: self, line: None, message }
    }
}

/// The parser tells what is wrong only in the source of its error.
pub(crate) fn cause_of(error: &quick_xml::Error) -> String {
    std::error::Error::source(error).unwrap_or(error).to_string()
}

/// Text from the file, fit for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text, 100))
}

fn shortened(text: &str, most: usize) -> String {
    text.char_indices()
        .nth(most)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Lets a function that loads a robot and then moves it use `?` on both.
impl<E: Into<kinetree::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        ErrorKind::Library.error(error.into())
    }
}
