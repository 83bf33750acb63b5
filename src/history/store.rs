//! The histories of a scene's moving links.

#[cfg(feature = "serde")]
mod saved;

use super::buffer::{History, HistoryEntry};
use super::error::{HistoryError, LookupError};
use super::sample::HistorySample;
use crate::scene::{Keep, Scene, Storage};
use crate::space::{DDim3, NodeId, SceneError};

/// A [`History`] for each moving link of a scene, in which every sample keeps its parent.
///
/// `L` is an array, a `Vec` or a borrowed slice of histories. A link takes the next free one when it
/// is first recorded, and finding it again is a linear search.
///
/// ```
/// use kinetree::motion::{Histories, History, HistoryEntry};
/// use kinetree::{DTransform3, FixedDScene3};
///
/// let mut scene = FixedDScene3::<1>::new();
/// let cart = scene.insert(None, DTransform3::IDENTITY)?;
/// let mut past = Histories::new([const { History::new([HistoryEntry::EMPTY; 16]) }; 4]);
/// past.record(&mut scene, cart, 0, DTransform3::IDENTITY)?;
/// past.record(&mut scene, cart, 100, DTransform3::from_xyz(4.0, 0.0, 0.0))?;
///
/// assert_eq!(scene.relative_at(cart, None, 25, |node| past.get(node))?.translation().x, 1.0);
/// assert_eq!(scene.world(cart)?.translation().x, 4.0);
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
#[doc(alias = "Buffer", alias = "BufferCore")]
pub struct Histories<L> {
    links: L,
}

impl<L> Histories<L> {
    /// A store with room for as many moving links as there are histories in `links`.
    pub const fn new(links: L) -> Self {
        Self { links }
    }

    /// The node's history, or `None` if it was never recorded. Give look-ups `|node| past.get(node)`.
    #[inline]
    pub fn get<T>(&self, node: NodeId) -> Option<&History<T>>
    where
        L: AsRef<[History<T>]>,
    {
        self.links.as_ref().iter().find(|history| history.node == Some(node))
    }

    /// Records the node's local at `stamp`, under the parent that it has in the scene, unless the
    /// sample [names one](HistorySample::with_parent). A link's newest sample is also written to the
    /// scene, which therefore shows the present.
    ///
    /// # Errors
    /// Those of [`History::insert`], [`HistoryError::StoreFull`] and [`HistoryError::AmbiguousParent`],
    /// each with the node. [`SceneError::StaleId`] and [`SceneError::Cycle`]. Nothing is changed.
    #[doc(alias = "setTransform", alias = "set_transform")]
    pub fn record<T: AsRef<[HistoryEntry]> + AsMut<[HistoryEntry]>>(
        &mut self,
        scene: &mut Scene<DDim3, impl Storage>,
        node: NodeId,
        stamp: i64,
        sample: impl Into<HistorySample>,
    ) -> Result<(), LookupError>
    where
        L: AsMut<[History<T>]>,
    {
        let sample = sample.into().checked().map_err(|error| error.at(node))?;
        let present = scene.parent(node)?;
        let parent = sample.parent.unwrap_or(present);

        let history = history_for(self.links.as_mut(), scene, node)?;
        let newer = history.span().filter(|span| history.node == Some(node) && stamp < *span.end());

        if let Some(span) = &newer {
            let then = history.parent_at(stamp.max(*span.start()));
            if sample.parent.is_none() && then != Ok(Some(present)) {
                return Err(HistoryError::AmbiguousParent.at(node));
            }
        }
        if let Some(parent) = parent.filter(|_| parent != present) {
            let mut above = scene.ancestors(parent)?;
            if parent == node || (newer.is_none() && above.any(|above| above == node)) {
                return Err(SceneError::Cycle.into());
            }
        }
        history.give_to(node).map_err(|error| error.at(node))?;
        history.insert(stamp, sample.with_parent(parent)).map_err(|error| error.at(node))?;
        if newer.is_none() {
            scene.set_local(node, sample.local)?;
            if parent != present {
                scene.reparent(node, parent, Keep::Local)?;
            }
        }
        Ok(())
    }

    /// Says that a link moves, before its first sample has come. A look-up through it then fails
    /// with [`HistoryError::Empty`], where it would have taken the link for a fixed one.
    ///
    /// # Errors
    /// [`HistoryError::StoreFull`] and [`HistoryError::NoStorage`], with the node, and [`SceneError::StaleId`].
    pub fn mark_moving<T: AsRef<[HistoryEntry]>>(
        &mut self,
        scene: &Scene<DDim3, impl Storage>,
        node: NodeId,
    ) -> Result<(), LookupError>
    where
        L: AsMut<[History<T>]>,
    {
        scene.parent(node)?;
        history_for(self.links.as_mut(), scene, node)?.give_to(node).map_err(|error| error.at(node))
    }

    /// Forgets every sample, as when the clock jumps back. The links still count as moving, so a
    /// look-up through one fails until it is recorded again.
    pub fn clear<T: AsRef<[HistoryEntry]>>(&mut self)
    where
        L: AsMut<[History<T>]>,
    {
        self.links.as_mut().iter_mut().for_each(History::clear);
    }

    /// Follows a node to its new id: `scene.compact(|old, new| past.renumber(old, new))`.
    pub fn renumber<T: AsMut<[HistoryEntry]>>(&mut self, old: NodeId, new: NodeId)
    where
        L: AsMut<[History<T>]>,
    {
        if old != new {
            self.links.as_mut().iter_mut().for_each(|history| history.renumber(old, new));
        }
    }
}

/// The node's own history, or else a free one, or else that of a removed node.
fn history_for<'a, T>(
    links: &'a mut [History<T>],
    scene: &Scene<DDim3, impl Storage>,
    node: NodeId,
) -> Result<&'a mut History<T>, LookupError> {
    let place = (links.iter().position(|history| history.node == Some(node)))
        .or_else(|| links.iter().position(|history| history.node.is_none()))
        .or_else(|| links.iter().position(|h| h.node.is_some_and(|id| !scene.contains(id))));
    Ok(&mut links[place.ok_or(HistoryError::StoreFull.at(node))?])
}
