//! What a channel moves.

use crate::document::{Channel, Entry};
use crate::error::{Error, ErrorKind, Result, invalid};
use crate::extensions::{POINTER, moves_no_node};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Translation,
    Rotation,
    Scale,
}

impl Part {
    fn named(name: &str) -> Option<Self> {
        match name {
            "translation" => Some(Self::Translation),
            "rotation" => Some(Self::Rotation),
            "scale" => Some(Self::Scale),
            _ => None,
        }
    }
}

/// The node and its part, or `None` if the channel moves no node.
pub(crate) fn target(channel: &Entry<Channel>) -> Result<Option<(usize, Part)>> {
    let path = channel.target.path.as_str();
    if let (Some(node), Some(part)) = (channel.target.node, Part::named(path)) {
        return Ok(Some((node, part)));
    }
    if let Some(pointer) = &channel.extensions.pointer {
        return follow(pointer);
    }
    if path == "weights" {
        return Ok(None);
    }
    match channel.extensions.names.iter().find(|name| !moves_no_node(name)) {
        Some(name) => Err(unplayable(name)),
        // The specification says to skip a channel that has no node.
        None if channel.target.node.is_none() => Ok(None),
        None => Err(invalid("its path is not translation, rotation, scale or weights")),
    }
}

fn follow(pointer: &str) -> Result<Option<(usize, Part)>> {
    let refusal = || unplayable(&format!("{POINTER} to {pointer}"));
    match pointer.splitn(6, '/').collect::<Vec<_>>()[..] {
        ["", "materials" | "meshes" | "cameras", ..] | ["", "nodes", _, "weights", ..] => Ok(None),
        ["", "extensions", name, ..] | ["", "nodes", _, "extensions", name, ..]
            if moves_no_node(name) =>
        {
            Ok(None)
        }
        ["", "nodes", node, part] => {
            node.parse().ok().zip(Part::named(part)).map(Some).ok_or_else(refusal)
        }
        _ => Err(refusal()),
    }
}

fn unplayable(what: &str) -> Error {
    ErrorKind::Unplayable.error(format_args!("it uses {what}, which cannot be played"))
}
