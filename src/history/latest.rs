//! The latest time at which two frames are joined by links that have samples.

use super::buffer::{History, HistoryEntry};
use super::error::{HistoryError, LookupError};
use super::route::Links;
use crate::scene::{Scene, Storage};
use crate::space::{DDim3, NodeId};

impl<S: Storage> Scene<DDim3, S> {
    /// The latest time that the links between two frames all cover, each under the parent that it
    /// had then. It is `i64::MAX` if none of them moves. The [guide](crate::guide::time) has a program.
    ///
    /// # Errors
    /// If there is no such time, the [`LookupError`] of a link that stands in the way.
    #[doc(alias = "getLatestCommonTime", alias = "TimePointZero")]
    pub fn latest_time<'a, T: AsRef<[HistoryEntry]> + ?Sized + 'a>(
        &self,
        from: impl Into<Option<NodeId>>,
        to: impl Into<Option<NodeId>>,
        history_of: impl Fn(NodeId) -> Option<&'a History<T>>,
    ) -> Result<i64, LookupError> {
        let ends = [from.into(), to.into()];
        let (mut links, mut cause) = (Links { scene: self, time: i64::MAX, history_of }, None);
        loop {
            let Err(error) = links.ancestor(ends) else { return Ok(links.time) };
            // That a time which the search tried was too late explains nothing.
            if !matches!(error, LookupError::History { error: HistoryError::TooLate { .. }, .. }) {
                cause = cause.or(Some(error));
            }
            links.time = previous_change(&links, ends).ok_or(cause.unwrap_or(error))?;
        }
    }
}

/// The latest earlier time at which a link above either end comes into its span or has another parent.
fn previous_change<'a, S: Storage, T: AsRef<[HistoryEntry]> + ?Sized + 'a>(
    links: &Links<'_, S, impl Fn(NodeId) -> Option<&'a History<T>>>,
    ends: [Option<NodeId>; 2],
) -> Option<i64> {
    let climbs = ends.map(|end| links.climb(end));
    // These come first, since they bound the search through the samples.
    let newest = climbs.iter().filter_map(|climb| (links.history_of)(climb.obstacle?.0)?.span());
    let mut latest = newest.map(|span| *span.end()).filter(|&end| end < links.time).max();
    for (end, climb) in ends.into_iter().zip(climbs) {
        let lineage = core::iter::successors(end, |&node| links.parent(node).ok()?);
        for history in lineage.take(climb.height.saturating_add(1)).filter_map(&links.history_of) {
            latest = latest.max(history.last_under_another_parent(links.time, latest));
        }
    }
    latest
}
