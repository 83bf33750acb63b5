//! One frame relative to another at a given time.

use super::buffer::{History, HistoryEntry};
use super::error::LookupError;
use super::route::Links;
use crate::math::rigid::Rigid;
use crate::math::{DAffine3, DTransform3, DVec3};
use crate::scene::{Scene, Storage};
use crate::space::{DDim3, Geometry, Local, LocalChain, NodeId, SceneError};

impl<S: Storage> Scene<DDim3, S> {
    /// The map from the coordinates of `from` to those of `to` as it was at `time`, in nanoseconds.
    /// Either may be `None`, for the world.
    ///
    /// `history_of` gives the [`History`] of a node's local, or `None` for a fixed link, which has
    /// its local in the scene. Each link hangs from the parent that it had at that time, and only
    /// those below the nearest common ancestor need samples. Links that are transforms with a scale of
    /// one are the fastest.
    ///
    /// ```
    /// use kinetree::motion::{Histories, History, HistoryEntry};
    /// use kinetree::{DTransform3, FixedDScene3};
    ///
    /// let mut scene = FixedDScene3::<2>::new();
    /// let cart = scene.insert(None, DTransform3::IDENTITY)?;
    /// let camera = scene.insert(Some(cart), DTransform3::from_xyz(0.0, 0.0, 1.0))?;
    ///
    /// let mut past = Histories::new([History::new([HistoryEntry::EMPTY; 16])]);
    /// past.record(&mut scene, cart, 0, DTransform3::IDENTITY)?;
    /// past.record(&mut scene, cart, 100, DTransform3::from_xyz(4.0, 0.0, 0.0))?;
    ///
    /// let then = scene.relative_at(camera, None, 25, |node| past.get(node))?;
    /// assert_eq!(then.translation().to_array(), [1.0, 0.0, 1.0]);
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// A [`LookupError`] that names a link at fault.
    #[doc(alias = "lookupTransform", alias = "lookup_transform", alias = "canTransform")]
    pub fn relative_at<'a, T: AsRef<[HistoryEntry]> + ?Sized + 'a>(
        &self,
        from: impl Into<Option<NodeId>>,
        to: impl Into<Option<NodeId>>,
        time: i64,
        history_of: impl Fn(NodeId) -> Option<&'a History<T>>,
    ) -> Result<DAffine3, LookupError> {
        let (from, to) = (from.into(), to.into());
        let links = Links { scene: self, time, history_of };
        match links.rigid_as_joined_now(from, to, links.present_ancestor([from, to])?) {
            Some(map) if map.is_finite() => Ok(map),
            _ => links.between([from, to]),
        }
    }

    /// The map from the coordinates of one frame at one time to those of another at another time,
    /// for whatever stood still in the frame `fixed`, or in the world if that is `None`. The
    /// [guide](crate::guide::time) has a program.
    ///
    /// # Errors
    /// Those of [`relative_at`](Self::relative_at), from `from` to `fixed` and then on to `to`.
    #[doc(alias = "lookup_transform_full", alias = "time travel")]
    pub fn relative_across<'a, T: AsRef<[HistoryEntry]> + ?Sized + 'a>(
        &self,
        (from, from_time): (impl Into<Option<NodeId>>, i64),
        (to, to_time): (impl Into<Option<NodeId>>, i64),
        fixed: impl Into<Option<NodeId>>,
        history_of: impl Fn(NodeId) -> Option<&'a History<T>>,
    ) -> Result<DAffine3, LookupError> {
        let fixed = fixed.into();
        let at = |from, to, time| self.relative_at(from, to, time, &history_of);
        let into_fixed = at(from.into(), fixed, from_time)?;
        let map = at(fixed, to.into(), to_time)? * into_fixed;
        SceneError::check_finite(map.is_finite())?;
        Ok(map)
    }
}

impl<'a, S: Storage, T, F> Links<'_, S, F>
where
    T: AsRef<[HistoryEntry]> + ?Sized + 'a,
    F: Fn(NodeId) -> Option<&'a History<T>>,
{
    /// The usual case, in one pass. `None` if a link had another parent than it has in the scene, is
    /// at fault, or does more than rotate and translate.
    #[inline]
    fn rigid_as_joined_now(
        &self,
        from: Option<NodeId>,
        to: Option<NodeId>,
        ancestor: Option<NodeId>,
    ) -> Option<DAffine3> {
        Some(rigid_between(self.rigid_chain(from, ancestor)?, self.rigid_chain(to, ancestor)?))
    }

    #[inline(always)]
    fn rigid_chain(&self, mut next: Option<NodeId>, ancestor: Option<NodeId>) -> Option<Rigid> {
        let mut chain = None;
        while let Some(node) = next.filter(|_| next != ancestor) {
            next = self.scene.parent(node).ok()?;
            self.check_inheritance(node, next).ok()?;
            let link = match (self.history_of)(node) {
                Some(history) => {
                    let (local, parent) = history.local_and_parent(self.time).ok()?;
                    rigid(&local).filter(|_| parent.is_none_or(|&parent| parent == next))?
                }
                None => rigid_local(self.scene.local(node).ok()?)?,
            };
            chain = Some(chain.map_or(link, |below| link.then(below)));
        }
        chain.or(Some(Rigid::IDENTITY))
    }

    /// Any case. Rigid links give the same bits as above, so that a change of parent leaves the past
    /// exactly as it was.
    #[cold]
    fn between(&self, ends: [Option<NodeId>; 2]) -> Result<DAffine3, LookupError> {
        let ancestor = self.ancestor(ends)?;
        let mut is_rigid = true;
        let chains = self.chains(ends, ancestor, None, |chain, node, history| {
            match rigid_local(self.local(node, history)?) {
                Some(link) => *chain = Some(chain.map_or(link, |below| link.then(below))),
                None => is_rigid = false,
            }
            Ok(())
        })?;
        let [from, to] = chains.map(|chain| chain.unwrap_or(Rigid::IDENTITY));
        match rigid_between(from, to) {
            map if is_rigid && map.is_finite() => Ok(map),
            _ => self.affine_between(ends, ancestor),
        }
    }

    /// With the arithmetic of [`Scene::relative`], which knows a flattened frame and does not
    /// overflow on the way.
    #[cold]
    fn affine_between(
        &self,
        ends: [Option<NodeId>; 2],
        ancestor: Option<NodeId>,
    ) -> Result<DAffine3, LookupError> {
        let [from, to] =
            self.chains(ends, ancestor, LocalChain::EMPTY, |chain, node, history| {
                *chain = chain.under(self.local(node, history)?.widen());
                Ok(())
            })?;
        let map = DDim3::narrow_affine(&to.inverse_times(&from.map)?);
        SceneError::check_finite(map.is_finite())?;
        Ok(map)
    }
}

#[inline(always)]
fn rigid_between(from: Rigid, to: Rigid) -> DAffine3 {
    let back = to.rotation.inverse();
    let moved = DTransform3::from_translation(back * (from.translation - to.translation));
    moved.with_rotation(back * from.rotation).to_affine()
}

#[inline]
fn rigid_local(local: Local<DDim3>) -> Option<Rigid> {
    match local {
        Local::Transform(local) => rigid(&local.with_rotation(local.rotation.unit())),
        Local::Affine(_) => None,
    }
}

/// `None` if it is scaled. Its rotation must be unit.
#[inline]
fn rigid(local: &DTransform3) -> Option<Rigid> {
    (local.scale == DVec3::ONE).then(|| Rigid::of(local))
}
