//! What a saved scene consists of.

use serde::{Deserialize, Serialize};

use crate::space::Inherit;

pub(super) const NAME: &str = "Scene";
pub(super) const VERSION: u32 = 1;

/// In the order of writing. Where keys get sorted, `format` still comes first and `space` before
/// `table`, so that foreign data is refused for the right reason.
pub(super) const FIELDS: &[&str; 5] = &["format", "space", "table", "order", "start"];

/// In the order of [`FIELDS`].
#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
pub(super) enum Field {
    Format,
    Space,
    Table,
    Order,
    Start,
}

impl Field {
    pub const ALL: [Self; 5] = [Self::Format, Self::Space, Self::Table, Self::Order, Self::Start];

    pub fn name(self) -> &'static str {
        FIELDS[self as usize]
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a slot: generation and node")]
pub(super) struct Slot<L> {
    pub generation: u32,
    pub node: Option<Node<L>>,
}

// A missing option reads as `None`, so a misspelt `parent` would otherwise make a root.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a node: parent, local and inherit")]
pub(super) struct Node<L> {
    pub parent: Option<u32>,
    pub local: L,
    pub inherit: Inherit,
}
