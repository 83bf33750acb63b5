//! How much a file may ask for. The crate's documentation states these.

use crate::error::{ErrorKind, Result};

pub(crate) struct Limit {
    pub most: usize,
    what: &'static str,
}

pub(crate) const BYTES: Limit = Limit { most: 1 << 24, what: "bytes" };
pub(crate) const LINKS: Limit = Limit { most: 1 << 16, what: "links" };
pub(crate) const JOINTS: Limit = Limit { most: 1 << 16, what: "joints" };
pub(crate) const NESTING: Limit = Limit { most: 256, what: "levels of XML elements" };

impl Limit {
    pub(crate) fn check(&self, count: usize) -> Result<()> {
        let Self { most, what } = *self;
        if count > most {
            return Err(ErrorKind::Limit.error(format_args!("over the limit of {most} {what}")));
        }
        Ok(())
    }
}
