//! One frame relative to another at a given time.

use core::fmt;

use super::buffer::{History, HistoryEntry, HistoryError};
use crate::math::rigid::Rigid;
use crate::math::{DAffine3, DTransform3, DVec3};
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
    /// # Ok::<(), kinetree::Error>(())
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
        let links = Links { scene: self, ancestor, time, history_of };
        match links.rigid_between(from, to)? {
            Some(map) if map.is_finite() => Ok(map),
            _ => links.affine_between(from, to),
        }
    }
}

/// The links below a common ancestor, at one time.
struct Links<'s, S: Storage, F> {
    scene: &'s Scene<DDim3, S>,
    ancestor: Option<NodeId>,
    time: i64,
    history_of: F,
}

impl<'a, S: Storage, T, F> Links<'_, S, F>
where
    T: AsRef<[HistoryEntry]> + ?Sized + 'a,
    F: Fn(NodeId) -> Option<&'a History<T>>,
{
    #[inline(always)]
    fn parent(&self, node: NodeId) -> Result<Option<NodeId>, LookupError> {
        let parent = self.scene.parent(node)?;
        if self.scene.inherit(node)? != Inherit::All && parent.is_some() {
            return Err(LookupError::PartialInheritance { node });
        }
        Ok(parent)
    }

    /// In plain f64. `None` if a link does more than rotate and translate.
    #[inline]
    fn rigid_between(
        &self,
        from: Option<NodeId>,
        to: Option<NodeId>,
    ) -> Result<Option<DAffine3>, LookupError> {
        let Some(from) = self.rigid_chain(from)? else { return Ok(None) };
        let Some(to) = self.rigid_chain(to)? else { return Ok(None) };
        let back = to.rotation.inverse();
        let moved = DTransform3::from_translation(back * (from.translation - to.translation));
        Ok(Some(moved.with_rotation(back * from.rotation).to_affine()))
    }

    #[inline(always)]
    fn rigid_chain(&self, mut next: Option<NodeId>) -> Result<Option<Rigid>, LookupError> {
        let mut chain = None;
        while let Some(node) = next.filter(|_| next != self.ancestor) {
            next = self.parent(node)?;
            let link = match (self.history_of)(node) {
                Some(history) => rigid(&self.sample(node, history)?),
                None => match self.scene.local(node)? {
                    Local::Transform(local) => rigid(&local.with_rotation(local.rotation.unit())),
                    Local::Affine(_) => None,
                },
            };
            let Some(link) = link else { return Ok(None) };
            chain = Some(chain.map_or(link, |below| link.then(below)));
        }
        Ok(chain.or(Some(Rigid::IDENTITY)))
    }

    #[inline(always)]
    fn sample(&self, node: NodeId, history: &History<T>) -> Result<DTransform3, LookupError> {
        history.sample(self.time).map_err(|error| LookupError::History { node, error })
    }

    /// With the arithmetic of [`Scene::relative`], which knows a flattened frame and does not
    /// overflow on the way.
    #[cold]
    fn affine_between(
        &self,
        from: Option<NodeId>,
        to: Option<NodeId>,
    ) -> Result<DAffine3, LookupError> {
        let mut chains = [LocalChain::EMPTY; 2];
        for (mut next, chain) in [from, to].into_iter().zip(&mut chains) {
            while let Some(node) = next.filter(|_| next != self.ancestor) {
                next = self.parent(node)?;
                let local = match (self.history_of)(node) {
                    Some(history) => Local::Transform(self.sample(node, history)?),
                    None => self.scene.local(node)?,
                };
                *chain = chain.under(local.widen());
            }
        }
        let [from, to] = chains;
        let map = DDim3::narrow_affine(&to.inverse_times(&from.map)?);
        SceneError::check_finite(map.is_finite())?;
        Ok(map)
    }
}

/// `None` if it is scaled. Its rotation must be unit.
fn rigid(local: &DTransform3) -> Option<Rigid> {
    (local.scale == DVec3::ONE).then(|| Rigid::of(local))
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
