//! Looking at things, and projecting them.

mod look;
mod projection;

use super::*;
