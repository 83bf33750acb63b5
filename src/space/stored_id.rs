//! The stored form of a [`NodeId`]. A change here breaks users' files.

use core::fmt;

use serde::de::{self, Deserializer, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::{NodeId, to_index};

/// `"3v0"` in text formats, so that it can be a map's key, and `(3, 0)` in binary ones.
impl Serialize for NodeId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            (self.slot, self.generation.get() / 2).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for NodeId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            // Inside an untagged enum or a flattened struct, binary data too claims to be text.
            deserializer.deserialize_any(StoredId)
        } else {
            deserializer.deserialize_tuple(2, StoredId)
        }
    }
}

struct StoredId;

fn checked<E: de::Error>(slot: u32, reuses: u32) -> Result<NodeId, E> {
    match reuses.checked_mul(2) {
        Some(generation) if to_index(slot) < to_index(u32::MAX) => {
            Ok(NodeId::new(slot, generation))
        }
        _ => Err(E::custom(format_args!("the node id {slot}v{reuses} is out of range"))),
    }
}

impl<'de> Visitor<'de> for StoredId {
    type Value = NodeId;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node id such as \"3v0\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<NodeId, E> {
        match text.split_once('v').map(|(slot, reuses)| (slot.parse(), reuses.parse())) {
            Some((Ok(slot), Ok(reuses))) => checked(slot, reuses),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<NodeId, A::Error> {
        let mut next = |i| items.next_element()?.ok_or_else(|| de::Error::invalid_length(i, &self));
        checked(next(0)?, next(1)?)
    }
}
