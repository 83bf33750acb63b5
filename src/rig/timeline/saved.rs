//! The stored form of a timeline: version 1 in docs/reference/formats.md. A change needs a new version.

use serde::de::Error;
use serde::{Deserialize, Serialize};

use super::Timeline;
use crate::interop::exact::{self, Version};
use crate::interop::stored_as;
use crate::motion::Wrap;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Timeline", deny_unknown_fields, expecting = "a saved timeline")]
struct Saved {
    format: Version<1>,
    #[serde(with = "exact")]
    start: f32,
    #[serde(with = "exact")]
    end: f32,
    #[serde(with = "SavedWrap")]
    wrap: Wrap,
}

/// Binary formats store the position in this list.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Wrap", rename = "Wrap")]
pub(in crate::rig) enum SavedWrap {
    Clamp,
    Loop,
    PingPong,
}

stored_as! {
    Timeline: Saved,
        |line| Saved { format: Version(1), start: line.start, end: line.end, wrap: line.wrap },
        |saved| Self::new(saved.start, saved.end, saved.wrap).map_err(Error::custom);
}
