//! What a channel moves.

use crate::document::Channel;
use crate::error::{Error, ErrorKind, Result, invalid};
use crate::extensions::{POINTER, moves_no_node};
use crate::json::Entry;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Node(usize, Part),
    /// Of one morph target, or of all.
    Weights(Owner, Option<u16>),
    /// Something that moves no node, such as a colour.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Node(usize),
    Mesh(usize),
}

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

/// `None` if the channel has no target. The specification says to skip those.
pub(crate) fn target(channel: &Entry<Channel>) -> Result<Option<Target>> {
    let (node, path) = (channel.target.node, channel.target.path.as_str());
    if let (Some(node), Some(part)) = (node, Part::named(path)) {
        return Ok(Some(Target::Node(node, part)));
    }
    if let Some(pointer) = &channel.extensions.pointer {
        let refusal = || unplayable(&format!("{POINTER} to {pointer}"));
        return follow(pointer).map(Some).ok_or_else(refusal);
    }
    if path == "weights" {
        return Ok(node.map(|node| Target::Weights(Owner::Node(node), None)));
    }
    match channel.extensions.names.iter().find(|name| !moves_no_node(name)) {
        Some(name) => Err(unplayable(name)),
        None if node.is_none() => Ok(None),
        None => Err(invalid("its path is not translation, rotation, scale or weights")),
    }
}

/// `None` if it cannot be played.
fn follow(pointer: &str) -> Option<Target> {
    let steps: Vec<_> = pointer.strip_prefix('/')?.splitn(5, '/').collect();
    Some(match steps[..] {
        _ if pointer.split('/').any(|step| step == "extras") => Target::Other,
        [list @ ("nodes" | "meshes"), index, "weights", ref only @ ..] if only.len() < 2 => {
            let owner = if list == "nodes" { Owner::Node } else { Owner::Mesh };
            let only = only.first().map(|target| target.parse()).transpose().ok()?;
            Target::Weights(owner(index.parse().ok()?), only)
        }
        ["materials" | "meshes" | "cameras", ..] => Target::Other,
        ["extensions", name, ..] | ["nodes" | "scenes", _, "extensions", name, ..]
            if moves_no_node(name) =>
        {
            Target::Other
        }
        ["nodes", node, part] => Target::Node(node.parse().ok()?, Part::named(part)?),
        _ => return None,
    })
}

fn unplayable(what: &str) -> Error {
    ErrorKind::Unplayable.error(format_args!("it uses {what}, which cannot be played"))
}
