//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use serde::Deserialize;

use crate::error::{ErrorKind, Result, invalid};

/// A stream spends at least two bits on each byte position of a block of 256 elements.
const BEST_RATIO: usize = 1024;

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

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Filter {
    fn fits(self, stride: usize) -> bool {
        match self {
            Self::None | Self::Exponential => true,
            Self::Octahedral | Self::Color => stride == 4 || stride == 8,
            Self::Quaternion => stride == 8,
        }
    }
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

    /// After [`check`](Self::check). It takes no more memory than the stream could fill.
    pub(crate) fn decode(&self, stream: &[u8], bytes: &mut Vec<u8>) -> Result<()> {
        let damaged = || ErrorKind::Buffer.error("its compressed data is damaged");
        let length = self.count * self.byte_stride;
        if length / BEST_RATIO > stream.len() {
            return Err(damaged());
        }
        bytes.resize(length, 0);
        self.fill(stream, bytes).map_err(|_| damaged())
    }

    fn fill(&self, stream: &[u8], bytes: &mut [u8]) -> meshoptimizer::Result<()> {
        let Self { count, byte_stride: stride, .. } = *self;
        match self.mode {
            Mode::Attributes => {
                meshoptimizer::decode_vertex_buffer(bytes, count, stride, stream, stream.len())?;
            }
            Mode::Indices => {
                let mut indices = vec![0u32; count];
                meshoptimizer::decode_index_sequence(&mut indices, count, stream, stream.len())?;
                for (bytes, index) in bytes.chunks_mut(stride).zip(indices) {
                    bytes.copy_from_slice(&index.to_le_bytes()[..stride]);
                }
            }
        }
        match self.filter {
            Filter::None => Ok(()),
            Filter::Octahedral => meshoptimizer::decode_filter_oct(bytes, count, stride),
            Filter::Quaternion => meshoptimizer::decode_filter_quat(bytes, count, stride),
            Filter::Exponential => meshoptimizer::decode_filter_exp(bytes, count, stride),
            Filter::Color => meshoptimizer::decode_filter_color(bytes, count, stride),
        }
    }
}
