//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`, whose appendices
//! define the streams and the filters.
//!
//! The crates that decode today's streams each need a C++ compiler or a Rust later than 1.85.

mod filters;
mod streams;

use serde::Deserialize;

use crate::error::{ErrorKind, Result, invalid};
use filters::Filter;

/// The fields of the extension.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Compression {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

/// The third mode, `TRIANGLES`, is only for meshes.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Indices,
}

impl Compression {
    /// Whether it describes a view of this many bytes.
    pub(crate) fn check(&self, length: u64) -> Result<()> {
        let Self { byte_stride: stride, count, filter, .. } = *self;
        let is_allowed = match self.mode {
            Mode::Attributes => {
                (4..=256).contains(&stride) && stride % 4 == 0 && filter.fits(stride)
            }
            Mode::Indices => matches!((stride, filter), (2 | 4, Filter::None)),
        };
        if !is_allowed {
            return Err(invalid(format!(
                "a byteStride of {stride} does not fit its mode and filter"
            )));
        }
        if (count as u64).checked_mul(stride as u64) != Some(length) {
            return Err(invalid("its byteLength is not its count times its byteStride"));
        }
        Ok(())
    }

    /// After [`check`](Self::check). The bytes grow only as far as the stream backs them.
    pub(crate) fn decode(&self, stream: &[u8], bytes: &mut Vec<u8>) -> Result<()> {
        let decode = match self.mode {
            Mode::Attributes => streams::attributes,
            Mode::Indices => streams::indices,
        };
        decode(stream, self.count, self.byte_stride, bytes)
            .ok_or_else(|| ErrorKind::Buffer.error("its compressed data is damaged"))?;
        self.filter.apply(bytes, self.byte_stride);
        Ok(())
    }
}
