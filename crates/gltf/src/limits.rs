//! How much a file may ask for. The crate's documentation states these.

use crate::error::{ErrorKind, Result};

pub(crate) struct Limit {
    pub most: u64,
    what: &'static str,
}

pub(crate) const FILE_BYTES: Limit = Limit { most: 1 << 30, what: "bytes in the file" };
pub(crate) const BUFFER_BYTES: Limit = Limit { most: 1 << 30, what: "bytes of external buffers" };
pub(crate) const DECOMPRESSED_BYTES: Limit =
    Limit { most: 1 << 28, what: "bytes of decompressed buffer views" };
pub(crate) const JSON_VALUES: Limit = Limit { most: 1 << 23, what: "JSON values" };
pub(crate) const ENTRY_OBJECTS: Limit =
    Limit { most: 1 << 16, what: "JSON objects and lists in one entry" };
pub(crate) const NODES: Limit = Limit { most: 1 << 20, what: "nodes" };
pub(crate) const CLIPS: Limit = Limit { most: 1 << 16, what: "clips" };
pub(crate) const SCENES: Limit = Limit { most: 1 << 16, what: "scenes" };
pub(crate) const MORPH_TRACKS: Limit = Limit { most: 1 << 20, what: "morph tracks in one clip" };
pub(crate) const KEYS: Limit = Limit { most: 1 << 22, what: "keys in one sampler" };
pub(crate) const NUMBERS: Limit = Limit { most: 1 << 26, what: "numbers in clips and skins" };

impl Limit {
    pub(crate) fn check(&self, count: u64) -> Result<()> {
        let Self { most, what } = *self;
        if count > most {
            return Err(ErrorKind::Limit.error(format_args!("over the limit of {most} {what}")));
        }
        Ok(())
    }
}
