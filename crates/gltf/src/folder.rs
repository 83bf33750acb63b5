//! A model's files on disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::{ErrorKind, Result, unreadable};
use crate::limits;

/// The model's own file, which may be a pipe.
pub(crate) fn read_model(path: &Path) -> Result<Vec<u8>> {
    limits::FILE_BYTES.check(path.metadata().map_err(unreadable)?.len())?;
    read_start(path, limits::FILE_BYTES.most + 1).map_err(unreadable)
}

/// A buffer's file. A device may never end, and opening a pipe may never return.
pub(crate) fn read_beside(model: &Path, name: &str, length: u64) -> Result<Vec<u8>> {
    let path = find_inside(model, name).map_err(unreadable)?.ok_or_else(|| {
        let advice = "it is outside the model's folder; to read it, use Model::from_bytes_with";
        ErrorKind::ExternalBuffer.error(advice)
    })?;
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(ErrorKind::Buffer.error("it is not a regular file"));
    }
    read_start(&path, length).map_err(unreadable)
}

/// Where a name leads once its links are followed, if that is in the model's folder.
fn find_inside(model: &Path, name: &str) -> io::Result<Option<PathBuf>> {
    // Exporters on Windows write backslashes, and a file must load alike everywhere.
    let name = name.replace('\\', "/");
    // By the name alone first, so that the error does not tell which outside files exist.
    let depth = Path::new(&name).components().try_fold(0_usize, |depth, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    let has_scheme_or_drive = name.contains(":/");
    // A model that comes through a pipe has no folder.
    if depth.is_none() || has_scheme_or_drive || !model.is_file() {
        return Ok(None);
    }
    let folder = model.with_file_name(".").canonicalize()?;
    let path = model.with_file_name(name).canonicalize()?;
    Ok(path.starts_with(folder).then_some(path))
}

fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    bytes.try_reserve_exact(file.metadata()?.len().min(most) as usize)?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
