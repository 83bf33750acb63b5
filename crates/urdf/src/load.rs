//! From a file or a string to a robot.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kinetree::kinematics::Robot;

use crate::document::Document;
use crate::error::{Error, ErrorKind};
use crate::{limits, tree};

/// Reads a URDF file, and opens no other. It is UTF-8, or UTF-16 with a byte order mark.
///
/// # Errors
/// [`ErrorKind::Io`], and those of [`from_str`].
pub fn from_path(path: impl AsRef<Path>) -> Result<Robot, Error> {
    let unreadable = |error: io::Error| ErrorKind::Io(error.kind()).error(error);
    // A pipe has no length to ask for, and may never end.
    let mut file = File::open(path).map_err(unreadable)?.take(limits::BYTES.most as u64 + 1);
    let mut bytes = Vec::new();
    limits::BYTES.check(file.read_to_end(&mut bytes).map_err(unreadable)?)?;
    tree::build(&Document::parse(&encoding_rs::UTF_8.decode(&bytes).0)?)
}

/// Reads the text of a URDF file, such as ROS's `robot_description`. It opens no file.
///
/// ```
/// let robot = kinetree_urdf::from_str(
///     r#"<robot name="cart">
///          <link name="body"/> <link name="wheel"/>
///          <joint name="axle" type="continuous"> <parent link="body"/> <child link="wheel"/> </joint>
///        </robot>"#,
/// )?;
/// assert_eq!((robot.link("wheel"), robot.position_index("axle")), (Ok(1), Ok(0)));
/// # Ok::<(), kinetree_urdf::Error>(())
/// ```
///
/// # Errors
/// An [`Error`] that names the line and the cause. [`ErrorKind`] lists the causes.
pub fn from_str(text: &str) -> Result<Robot, Error> {
    limits::BYTES.check(text.len())?;
    tree::build(&Document::parse(text)?)
}
