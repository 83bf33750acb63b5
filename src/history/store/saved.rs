//! The stored form of a store: its list of histories, each of which has a version.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Histories, History};

impl<'de, T, const N: usize> Deserialize<'de> for Histories<[History<T>; N]>
where
    [History<T>; N]: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        checked(Deserialize::deserialize(deserializer)?)
    }
}

#[cfg(feature = "alloc")]
impl<'de, T> Deserialize<'de> for Histories<alloc::vec::Vec<History<T>>>
where
    alloc::vec::Vec<History<T>>: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        checked(Deserialize::deserialize(deserializer)?)
    }
}

fn checked<T, L: AsRef<[History<T>]>, E: Error>(links: L) -> Result<Histories<L>, E> {
    let mut nodes = links.as_ref().iter().filter_map(|history| history.node);
    while let Some(node) = nodes.next() {
        if nodes.clone().any(|other| other == node) {
            return Err(E::custom(format_args!("node {node} has two histories")));
        }
    }
    drop(nodes);
    Ok(Histories { links })
}
