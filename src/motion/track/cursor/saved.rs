//! The stored form of a cursor: version 1 in docs/reference/formats.md. A change needs a new version.

use serde::{Deserialize, Serialize};

use super::Cursor;
use crate::interop::exact::{self, Version};
use crate::interop::stored_as;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Cursor", deny_unknown_fields, expecting = "a saved cursor")]
struct Saved {
    format: Version<1>,
    #[serde(with = "exact")]
    key: u32,
}

// Any key is a valid hint, so one that the other width cannot hold becomes its largest.
stored_as! {
    Cursor: Saved,
        |cursor| Saved { format: Version(1), key: cursor.key.try_into().unwrap_or(u32::MAX) },
        |saved| Ok(Self { key: saved.key.try_into().unwrap_or(usize::MAX) });
}
