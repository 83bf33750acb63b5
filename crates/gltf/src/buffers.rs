//! The bytes of buffers and their views, each read when it is first needed.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};

use data_url::{DataUrl, DataUrlError};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::document::{Document, entry};
use crate::error::{Context, Error, ErrorKind, Result, invalid};
use crate::json::Entry;
use crate::limits;
use crate::meshopt::Compression;

/// Gives the bytes at a decoded URI. Those past the given length are not needed.
pub(crate) type Fetch<'a> = dyn FnMut(&str, u64) -> Result<Vec<u8>> + 'a;

/// A failure is kept too, so that no clip repeats the work of another.
type Slot<'a> = OnceCell<Box<Result<Cow<'a, [u8]>>>>;

pub(crate) struct Buffers<'a> {
    pub document: &'a Document<'a>,
    binary: Option<&'a [u8]>,
    /// The first buffer without a URI, which is the binary chunk.
    binary_index: OnceCell<Option<usize>>,
    loaded: Vec<Slot<'a>>,
    /// By view.
    decompressed: Vec<Slot<'a>>,
    fetch: RefCell<&'a mut Fetch<'a>>,
    fetched_bytes: Cell<u64>,
    decompressed_bytes: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub(crate) fn new(
        document: &'a Document<'a>,
        binary: Option<&'a [u8]>,
        fetch: &'a mut Fetch<'a>,
    ) -> Self {
        Self {
            document,
            binary,
            binary_index: OnceCell::new(),
            loaded: vec![OnceCell::new(); document.buffers.len()],
            decompressed: vec![OnceCell::new(); document.buffer_views.len()],
            fetch: RefCell::new(fetch),
            fetched_bytes: Cell::new(0),
            decompressed_bytes: Cell::new(0),
        }
    }

    pub(crate) fn view(&self, index: usize) -> Result<&[u8]> {
        let view = self.document.buffer_views.get(index)?;
        self.document.check_extensions(&view.extensions).within("buffer view", index)?;
        let (offset, length) = (view.byte_offset.unwrap_or_default().0, view.byte_length.0);
        match &view.extensions.meshopt {
            Some(fields) => fill(&self.decompressed[index], || {
                self.decompress(fields, length).map(Cow::from).within("buffer view", index)
            }),
            None => part(self.buffer(view.buffer.value())?, offset, length).ok_or_else(|| {
                invalid(format_args!("buffer view {index} runs past the end of its buffer"))
            }),
        }
    }

    fn decompress(&self, fields: &Value, length: u64) -> Result<Vec<u8>> {
        let compression = Entry::<Compression>::new(fields.clone())?;
        compression.check(length)?;
        let spent = self.decompressed_bytes.get();
        limits::DECOMPRESSED_BYTES.check(spent.saturating_add(length))?;
        let buffer = self.buffer(compression.buffer)?;
        let stream = part(buffer, compression.byte_offset, compression.byte_length)
            .ok_or_else(|| invalid("its compressed data runs past the end of its buffer"))?;
        let mut bytes = Vec::new();
        let outcome = compression.decode(stream, &mut bytes);
        self.decompressed_bytes.set(spent + bytes.len() as u64);
        bytes.shrink_to_fit();
        outcome.map(|()| bytes)
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let slot = entry(&self.loaded, index, "buffer")?;
        let buffer = self.document.buffers.get(index)?;
        fill(slot, || self.load(index, buffer).within("buffer", index))
    }

    fn load(&self, index: usize, buffer: &Entry<gltf_json::Buffer>) -> Result<Cow<'a, [u8]>> {
        self.document.check_extensions(&buffer.extensions)?;
        let length = buffer.byte_length.0;
        let bytes: Cow<[u8]> = match &buffer.uri {
            Some(uri) => self.resolve(uri, length)?.into(),
            None => {
                let all = &self.document.buffers;
                let has_uri = |i| all.get(i).is_ok_and(|buffer| buffer.uri.is_some());
                let first = self.binary_index.get_or_init(|| (0..all.len()).find(|&i| !has_uri(i)));
                let missing = || ErrorKind::Buffer.error("it has no URI and no binary chunk");
                self.binary.filter(|_| *first == Some(index)).ok_or_else(missing)?.into()
            }
        };
        if (bytes.len() as u64) < length {
            let message = format!("truncated: {} bytes of {length}", bytes.len());
            return Err(ErrorKind::Buffer.error(message));
        }
        Ok(bytes)
    }

    fn resolve(&self, uri: &str, length: u64) -> Result<Vec<u8>> {
        let damaged = || ErrorKind::Buffer.error("its data URI is damaged");
        match DataUrl::process(uri) {
            Ok(data) => Ok(data.decode_to_vec().map_err(|_| damaged())?.0),
            Err(DataUrlError::NoComma) => Err(damaged()),
            Err(DataUrlError::NotADataUrl) => self.fetch(uri, length),
        }
    }

    fn fetch(&self, uri: &str, length: u64) -> Result<Vec<u8>> {
        let name = percent_decode_str(uri)
            .decode_utf8()
            .map_err(|error| ErrorKind::Buffer.error(format_args!("{uri}: {error}")))?;
        let spent = self.fetched_bytes.get();
        limits::BUFFER_BYTES.check(spent.saturating_add(length))?;
        let mut bytes = self.fetch.borrow_mut()(&name, length).map_err(|error| {
            let spelling = if name == uri { String::new() } else { format!(" ({uri})") };
            error.kind().error(format_args!("{name}{spelling}: {error}"))
        })?;
        // The limit counts only this much.
        bytes.truncate(length as usize);
        bytes.shrink_to_fit();
        self.fetched_bytes.set(spent + bytes.len() as u64);
        Ok(bytes)
    }
}

fn fill<'s, 'a>(
    slot: &'s Slot<'a>,
    read: impl FnOnce() -> Result<Cow<'a, [u8]>>,
) -> Result<&'s [u8]> {
    slot.get_or_init(|| Box::new(read())).as_deref().map_err(Error::clone)
}

pub(crate) fn part(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}
