//! The JSON text and the binary chunk of a `.gltf` or `.glb`.

use crate::error::{ErrorKind, Result};

pub(crate) struct Container<'a> {
    pub text: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self> {
        let Self { text, binary } = match bytes {
            [b'g', b'l', b'T', b'F', ..] => Self::open_glb(bytes)?,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                return Err(ErrorKind::Syntax.error("it is UTF-16 text; save it as UTF-8"));
            }
            _ => Self { text: bytes, binary: None },
        };
        Ok(Self { text: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), binary })
    }

    /// `gltf::Glb` refuses a chunk of an unknown type, which a reader must skip.
    fn open_glb(bytes: &'a [u8]) -> Result<Self> {
        let (Some(version), Some(stated)) = (word(bytes, 4), word(bytes, 8)) else {
            return Err(ErrorKind::Syntax.error("truncated within its header"));
        };
        if version != 2 {
            let message = format!("it is a .glb of version {version}, and only 2.0 is read");
            return Err(ErrorKind::Version.error(message));
        }
        let mut rest = bytes.get(12..stated).ok_or_else(|| {
            ErrorKind::Syntax.error(format_args!(
                "truncated or damaged: {} bytes, where its header says {stated}",
                bytes.len()
            ))
        })?;
        let (b"JSON", text) = take_chunk(&mut rest)? else {
            return Err(ErrorKind::Syntax.error("not a valid .glb: its first chunk is not JSON"));
        };
        while !rest.is_empty() {
            if let (b"BIN\0", binary) = take_chunk(&mut rest)? {
                return Ok(Self { text, binary: Some(binary) });
            }
        }
        Ok(Self { text, binary: None })
    }
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The type and the contents of the next chunk.
fn take_chunk<'a>(rest: &mut &'a [u8]) -> Result<(&'a [u8], &'a [u8])> {
    let bytes = *rest;
    let split = word(bytes, 0).and_then(|length| bytes.get(8..)?.split_at_checked(length));
    let (contents, after) =
        split.ok_or_else(|| ErrorKind::Syntax.error("not a valid .glb: a chunk is truncated"))?;
    *rest = after;
    Ok((&bytes[4..8], contents))
}
