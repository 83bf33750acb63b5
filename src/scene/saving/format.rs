//! What a saved scene consists of.

use serde::{Deserialize, Serialize};

use crate::interop::exact;
use crate::space::{Inherit, Local, Space};

pub(super) const NAME: &str = "Scene";
/// The version whose floats are bare numbers. Binary formats keep those exact, and so still write it.
pub(super) const BARE: u32 = 1;
/// The version that text formats write, whose floats are strings.
pub(super) const QUOTED: u32 = 2;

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
    #[serde(with = "exact")]
    pub generation: u32,
    pub node: Option<Node<L>>,
}

impl<D: Space> From<Slot<ExactLocal<D>>> for Slot<Local<D>> {
    fn from(Slot { generation, node }: Slot<ExactLocal<D>>) -> Self {
        let node =
            node.map(|Node { parent, local, inherit }| Node { parent, local: local.0, inherit });
        Self { generation, node }
    }
}

// A missing option reads as `None`, so a misspelt `parent` would otherwise make a root.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a node: parent, local and inherit")]
pub(super) struct Node<L> {
    #[serde(default, with = "exact")]
    pub parent: Option<u32>,
    pub local: L,
    pub inherit: Inherit,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub(super) struct ExactLocal<D: Space>(#[serde(with = "LocalForm")] pub Local<D>);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Local", rename = "Local", bound = "")]
enum LocalForm<D: Space> {
    Transform(#[serde(with = "exact")] D::Transform),
    Affine(#[serde(with = "exact")] D::Affine),
}
