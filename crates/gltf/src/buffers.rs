//! The bytes of buffers, each read when it is first needed.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use data_url::{DataUrl, DataUrlError};
use percent_encoding::percent_decode_str;

use crate::document::{Document, entry};
use crate::error::{Context, ErrorKind, Result, unreadable};
use crate::limits;

/// Gives the bytes at a decoded URI. Those past the given length are not needed.
pub(crate) type Fetch<'a> = dyn FnMut(&str, u64) -> Result<Vec<u8>> + 'a;

pub(crate) struct Buffers<'a> {
    pub document: &'a Document,
    binary: Option<&'a [u8]>,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    fetch: RefCell<&'a mut Fetch<'a>>,
    fetched_bytes: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub(crate) fn new(
        document: &'a Document,
        binary: Option<&'a [u8]>,
        fetch: &'a mut Fetch<'a>,
    ) -> Self {
        let loaded = vec![OnceCell::new(); document.buffers.len()];
        Self { document, binary, loaded, fetch: RefCell::new(fetch), fetched_bytes: Cell::new(0) }
    }

    pub(crate) fn get(&self, index: usize) -> Result<&[u8]> {
        let slot = entry(&self.loaded, index, "buffer")?;
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = self.load(index).within("buffer", index)?;
        Ok(slot.get_or_init(|| bytes))
    }

    fn load(&self, index: usize) -> Result<Cow<'a, [u8]>> {
        let buffer = &self.document.buffers[index];
        self.document.check_extensions(&buffer.extensions)?;
        let length = buffer.byte_length.0;
        let bytes: Cow<[u8]> = match &buffer.uri {
            Some(uri) => self.resolve(uri, length)?.into(),
            None => {
                let mut earlier = self.document.buffers[..index].iter();
                let chunk = self.binary.filter(|_| earlier.all(|buffer| buffer.uri.is_some()));
                let missing = || ErrorKind::Buffer.error("it has no URI and no binary chunk");
                chunk.ok_or_else(missing)?.into()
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
            Err(DataUrlError::NotADataUrl) => {
                let name = percent_decode_str(uri)
                    .decode_utf8()
                    .map_err(|error| ErrorKind::Buffer.error(format_args!("{uri}: {error}")))?;
                self.fetched_bytes.set(self.fetched_bytes.get().saturating_add(length));
                limits::BUFFER_BYTES.check(self.fetched_bytes.get())?;
                let mut bytes = self.fetch.borrow_mut()(&name, length)
                    .map_err(|error| error.kind().error(format_args!("{name}: {error}")))?;
                // The limit counts only this much.
                bytes.truncate(length as usize);
                bytes.shrink_to_fit();
                Ok(bytes)
            }
        }
    }
}

/// The model's own file, which may be a pipe.
pub(crate) fn read_model(path: &Path) -> Result<Vec<u8>> {
    limits::FILE_BYTES.check(path.metadata().map_err(unreadable)?.len())?;
    read_start(path, limits::FILE_BYTES.most + 1).map_err(unreadable)
}

/// A buffer's file. A device may never end, and opening a pipe may never return.
pub(crate) fn read_beside(model: &Path, name: &str, length: u64) -> Result<Vec<u8>> {
    if name.contains("://") {
        return Err(ErrorKind::Buffer.error("it is neither embedded nor a path"));
    }
    let path = model.with_file_name(name);
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(ErrorKind::Buffer.error("it is not a regular file"));
    }
    read_start(&path, length).map_err(unreadable)
}

fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    bytes.try_reserve_exact(file.metadata()?.len().min(most) as usize)?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
