//! One frame relative to another at a given time.

use core::fmt;

use super::buffer::{History, HistoryEntry, HistoryError};
use crate::math::{DAffine3, DQuat, DTransform3, DVec3};
use crate::scene::{Scene, Storage};
use crate::space::{DDim3, Geometry, Inherit, Local, LocalChain, NodeId, SceneError};

impl<S: Storage> Scene<DDim3, S> {
    /// The map from the coordinates of `from` to those of `to` as it was at `time`, in nanoseconds.
    /// Either may be `None`, for the world.
    ///
    /// `history_of` gives the [`History`] of a node's local, or `None` for a fixed link, which has
    /// its local in the scene. Only the links below the nearest common ancestor are read. Links
    /// that are transforms with a scale of one are the fastest.
    ///
    /// ```
    /// use kinetree::motion::{History, HistoryEntry};
    /// use kinetree::{DTransform3, FixedDScene3};
    ///
    /// let mut scene = FixedDScene3::<2>::new();
    /// let cart = scene.insert(None, DTransform3::IDENTITY)?;
    /// let camera = scene.insert(Some(cart), DTransform3::from_xyz(0.0, 0.0, 1.0))?;
    ///
    /// let mut odometry = History::new([HistoryEntry::EMPTY; 16]);
    /// odometry.insert(0, DTransform3::IDENTITY)?;
    /// odometry.insert(100, DTransform3::from_xyz(4.0, 0.0, 0.0))?;
    ///
    /// let then = scene.relative_at(camera, None, 25, |node| (node == cart).then_some(&odometry))?;
    /// assert_eq!(then.translation().to_array(), [1.0, 0.0, 1.0]);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`LookupError`] for the first link at fault, going up from `from` and then from `to`.
    #[doc(alias = "lookupTransform", alias = "lookup_transform", alias = "canTransform")]
    pub fn relative_at<'a, T: AsRef<[HistoryEntry]> + ?Sized + 'a>(
        &self,
        from: impl Into<Option<NodeId>>,
        to: impl Into<Option<NodeId>>,
        time: i64,
        history_of: impl Fn(NodeId) -> Option<&'a History<T>>,
    ) -> Result<DAffine3, LookupError> {
        let (from, to) = (from.into(), to.into());
        let ancestor = match (from, to) {
            (Some(from), Some(to)) => self.common_ancestor(from, to)?,
            _ => None,
        };
        // A node's local at that time, and its parent.
        let link = |node| {
            let parent = self.parent(node)?;
            if self.inherit(node)? != Inherit::All && parent.is_some() {
                return Err(LookupError::PartialInheritance { node });
            }
            let local = match history_of(node).map(|history| history.sample(time)) {
                Some(Ok(transform)) => Local::Transform(transform),
                Some(Err(error)) => return Err(LookupError::History { node, error }),
                None => self.local(node)?,
            };
            Ok((local, parent))
        };
        match rigid_between([from, to], ancestor, &link)? {
            Some(map) if map.is_finite() => Ok(map),
            _ => affine_between([from, to], ancestor, &link),
        }
    }
}

type Link = Result<(Local<DDim3>, Option<NodeId>), LookupError>;

/// In plain f64. `None` if a link does more than turn and move.
#[inline]
fn rigid_between(
    ends: [Option<NodeId>; 2],
    ancestor: Option<NodeId>,
    link: &impl Fn(NodeId) -> Link,
) -> Result<Option<DAffine3>, LookupError> {
    let mut poses = [(DQuat::IDENTITY, DVec3::ZERO); 2];
    for (mut next, (rotation, position)) in ends.into_iter().zip(&mut poses) {
        while let Some(node) = next.filter(|_| next != ancestor) {
            let (Local::Transform(local), parent) = link(node)? else { return Ok(None) };
            if local.scale != DVec3::ONE {
                return Ok(None);
            }
            let turn = local.rotation.unit();
            (*rotation, *position) = (turn * *rotation, turn * *position + local.translation);
            next = parent;
        }
    }
    let [(from_rotation, from_position), (to_rotation, to_position)] = poses;
    let back = to_rotation.inverse();
    let moved = DTransform3::from_translation(back * (from_position - to_position));
    Ok(Some(moved.with_rotation(back * from_rotation).to_affine()))
}

/// With the arithmetic of [`Scene::relative`], which knows a flattened frame and does not overflow on the way.
#[cold]
fn affine_between(
    ends: [Option<NodeId>; 2],
    ancestor: Option<NodeId>,
    link: &impl Fn(NodeId) -> Link,
) -> Result<DAffine3, LookupError> {
    let mut chains = [LocalChain::EMPTY; 2];
    for (mut next, chain) in ends.into_iter().zip(&mut chains) {
        while let Some(node) = next.filter(|_| next != ancestor) {
            let (local, parent) = link(node)?;
            (*chain, next) = (chain.under(local.widen()), parent);
        }
    }
    let [from, to] = chains;
    let map = DDim3::narrow_affine(&to.inverse_times(&from.map)?);
    SceneError::check_finite(map.is_finite())?;
    Ok(map)
}

/// Why [`Scene::relative_at`] has no answer. A link is named by its child node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "TransformException")]
pub enum LookupError {
    /// A link's history does not cover the time.
    History {
        /// The link at fault.
        node: NodeId,
        /// Whether it is empty, or by how much the time misses it.
        error: HistoryError,
    },
    /// A link does not have [`Inherit::All`], so it depends on links above the common ancestor.
    PartialInheritance {
        /// The link at fault.
        node: NodeId,
    },
    /// An error that [`Scene::relative`] gives too.
    Scene(SceneError),
}

impl From<SceneError> for LookupError {
    fn from(error: SceneError) -> Self {
        Self::Scene(error)
    }
}

impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::History { node, error } => write!(f, "node {node}: {error}"),
            Self::PartialInheritance { node } => {
                write!(f, "node {node} must inherit all of its parent's world for a lookup in time")
            }
            Self::Scene(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for LookupError {}
