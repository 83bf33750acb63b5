//! The stored form of an oscillator: version 1 in docs/reference/formats.md. A change needs a new version.

use serde::de::Error;
use serde::{Deserialize, Serialize};

use super::Oscillator;
use crate::interop::exact::{self, Version};
use crate::interop::stored_as;
use crate::math::Angle;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Oscillator", deny_unknown_fields, expecting = "a saved oscillator")]
struct Saved {
    format: Version<1>,
    #[serde(with = "exact")]
    amplitude: f32,
    #[serde(with = "exact")]
    phase: Angle,
}

stored_as! {
    Oscillator: Saved,
        |wave| Saved { format: Version(1), amplitude: wave.amplitude, phase: wave.phase },
        |saved| Self::new(saved.amplitude, saved.phase).map_err(Error::custom);
}
