//! The stored form of a store: its list of histories, each of which has a version.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Histories, History};

/// `L` is an array or a `Vec` of histories.
impl<'de, T, L> Deserialize<'de> for Histories<L>
where
    L: Deserialize<'de> + IntoIterator<Item = History<T>> + AsRef<[History<T>]>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let links = L::deserialize(deserializer)?;
        let mut nodes = links.as_ref().iter().filter_map(|history| history.node);
        while let Some(node) = nodes.next() {
            if nodes.clone().any(|other| other == node) {
                return Err(Error::custom(format_args!("node {node} has two histories")));
            }
        }
        drop(nodes);
        Ok(Self { links })
    }
}
