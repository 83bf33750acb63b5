//! The hierarchy as it was at one time, and the way through it between two frames.

use super::buffer::{History, HistoryEntry};
use super::error::LookupError;
use crate::scene::{Scene, Storage};
use crate::space::{DDim3, Inherit, Local, NodeId};

/// A scene's links at one time.
pub(super) struct Links<'s, S: Storage, F> {
    pub scene: &'s Scene<DDim3, S>,
    pub time: i64,
    pub history_of: F,
}

/// How far the parents of a frame can be followed.
pub(super) struct Climb {
    /// The number of links that were passed.
    pub height: usize,
    /// The link that could not be passed, and why. `None` if the world was reached.
    pub obstacle: Option<(NodeId, LookupError)>,
}

impl<'a, S: Storage, T, F> Links<'_, S, F>
where
    T: AsRef<[HistoryEntry]> + ?Sized + 'a,
    F: Fn(NodeId) -> Option<&'a History<T>>,
{
    pub fn parent(&self, node: NodeId) -> Result<Option<NodeId>, LookupError> {
        let present = self.scene.parent(node)?;
        let Some(history) = (self.history_of)(node) else { return Ok(present) };
        match history.parent_at(self.time).map_err(|error| error.at(node))? {
            Some(Some(parent)) if !self.scene.contains(parent) => {
                Err(LookupError::StaleParent { node, parent })
            }
            named => Ok(named.unwrap_or(present)),
        }
    }

    pub fn climb(&self, mut next: Option<NodeId>) -> Climb {
        // A loop leads back to a node that is noted at ever longer intervals.
        let (mut height, mut noted) = (0_usize, None);
        while let Some(node) = next {
            if next == noted {
                return Climb { height, obstacle: Some((node, LookupError::Loop { node })) };
            } else if height.is_power_of_two() {
                noted = next;
            }
            match self.parent(node) {
                Ok(parent) => (next, height) = (parent, height.saturating_add(1)),
                Err(error) => return Climb { height, obstacle: Some((node, error)) },
            }
        }
        Climb { height, obstacle: None }
    }

    /// The nearest common ancestor. The links above it need not cover the time.
    pub fn ancestor(&self, mut ends: [Option<NodeId>; 2]) -> Result<Option<NodeId>, LookupError> {
        for node in ends.into_iter().flatten() {
            self.scene.parent(node)?;
        }
        let present = self.present_ancestor(ends)?;
        if ends.into_iter().all(|end| self.is_joined_as_now(end, present)) {
            return Ok(present);
        }
        let [from, to] = ends.map(|end| self.climb(end));
        match (from.obstacle, to.obstacle) {
            (Some((_, error @ LookupError::Loop { .. })), _)
            | (_, Some((_, error @ LookupError::Loop { .. })))
            | (Some((_, error)), None)
            | (None, Some((_, error))) => return Err(error),
            (Some((first, error)), Some((second, other))) if first != second => {
                // The higher of the two may well be above the ancestor, and so not at fault.
                let is_higher = self.scene.ancestors(second)?.any(|above| above == first);
                return Err(if is_higher { other } else { error });
            }
            _ => {}
        }
        let mut heights = [from.height, to.height];
        while ends[0] != ends[1] {
            let lower = usize::from(heights[1] > heights[0]);
            let Some(node) = ends[lower] else { break };
            ends[lower] = self.parent(node)?;
            heights[lower] = heights[lower].saturating_sub(1);
        }
        Ok(ends[0])
    }

    #[inline(always)]
    pub fn present_ancestor(
        &self,
        ends: [Option<NodeId>; 2],
    ) -> Result<Option<NodeId>, LookupError> {
        let [Some(from), Some(to)] = ends else { return Ok(None) };
        Ok(self.scene.common_ancestor(from, to)?)
    }

    fn is_joined_as_now(&self, mut next: Option<NodeId>, ancestor: Option<NodeId>) -> bool {
        while let Some(node) = next.filter(|_| next != ancestor) {
            match self.parent(node) {
                Ok(parent) if self.scene.parent(node) == Ok(parent) => next = parent,
                _ => return false,
            }
        }
        true
    }

    /// A chain for each end, which starts as `empty`. `extend` takes in each link from that end up
    /// to `ancestor`, with its history if it has one.
    pub fn chains<C: Copy>(
        &self,
        ends: [Option<NodeId>; 2],
        ancestor: Option<NodeId>,
        empty: C,
        mut extend: impl FnMut(&mut C, NodeId, Option<&'a History<T>>) -> Result<(), LookupError>,
    ) -> Result<[C; 2], LookupError> {
        let mut chains = [empty; 2];
        for (mut next, chain) in ends.into_iter().zip(&mut chains) {
            while let Some(node) = next.filter(|_| next != ancestor) {
                next = self.parent(node)?;
                self.check_inheritance(node, next)?;
                extend(chain, node, (self.history_of)(node))?;
            }
        }
        Ok(chains)
    }

    pub fn local(
        &self,
        node: NodeId,
        history: Option<&History<T>>,
    ) -> Result<Local<DDim3>, LookupError> {
        let Some(history) = history else { return Ok(self.scene.local(node)?) };
        history.sample(self.time).map(Local::Transform).map_err(|error| error.at(node))
    }

    #[inline(always)]
    pub fn check_inheritance(
        &self,
        node: NodeId,
        parent: Option<NodeId>,
    ) -> Result<(), LookupError> {
        if self.scene.inherit(node)? != Inherit::All && parent.is_some() {
            return Err(LookupError::PartialInheritance { node });
        }
        Ok(())
    }
}
