//! Where a node is: in its parent's space, in the world, and relative to another node.

use crate::math::WideVec;
use crate::scene::store::flags::{EDITED, STATE};
use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::simd;
use crate::space::{
    Inherit, Local, LocalChain, NodeId, Numbers, SceneError, Space, WideOf, WideVecOf,
};

impl<D: Space, S: Storage> Scene<D, S> {
    /// The node's local transform, exactly as it was stored.
    #[inline]
    pub fn local(&self, id: NodeId) -> Result<Local<D>, SceneError> {
        Ok(self.local_at(self.slot(id)?))
    }

    /// The node's local transform as a translation, rotation and scale; see [`Local::to_transform`].
    /// [`world`](Self::world) has an example.
    ///
    /// # Errors
    /// [`SceneError::Sheared`].
    #[inline]
    #[doc(alias = "local_transform")]
    pub fn transform(&self, id: NodeId) -> Result<D::Transform, SceneError> {
        self.local(id)?.to_transform().ok_or(SceneError::Sheared)
    }

    /// The node's world transform, which maps its coordinates to the world's: what it
    /// [inherits](Self::set_inherit) of its parent's world transform, times its local transform.
    ///
    /// It has the same bits before and after [`solve`](Self::solve). On a solved scene it is a
    /// lookup; with edits pending it walks the node's ancestors.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let table = scene.insert(None, Transform3::from_xyz(5.0, 0.0, 0.0))?;
    /// let cup = scene.insert(Some(table), Transform3::from_xyz(0.0, 1.0, 0.0))?;
    /// scene.set_translation(table, Vec3::X)?;
    /// assert_eq!(scene.world(cup)?.translation(), Vec3::new(1.0, 1.0, 0.0));
    /// assert_eq!(scene.transform(cup)?.translation, Vec3::Y);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`] if it overflows, or the world of an ancestor does.
    #[inline]
    #[doc(alias("localToWorldMatrix", "matrixWorld", "getWorldPosition"))]
    #[doc(alias("global_transform", "world_transform"))]
    pub fn world(&self, id: NodeId) -> Result<D::Affine, SceneError> {
        let world = self.world_at(self.slot(id)?);
        SceneError::check_finite(world.is_finite()).map(|()| world)
    }

    /// The map from the coordinates of `from` to those of `to`. Either may be `None`, for the world.
    ///
    /// It goes through their nearest common ancestor, in f64, so two nodes near that ancestor
    /// are as precise far from the origin as near it. tf2's `lookupTransform(target, source)` is
    /// `relative(source, target)`.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let camera = scene.insert(None, Transform3::from_xyz(5.0, 0.0, 0.0))?;
    /// let ball = scene.insert(None, Transform3::from_xyz(5.0, 1.0, 0.0))?;
    /// assert_eq!(scene.relative(ball, camera)?.translation(), Vec3::Y);
    /// assert_eq!(scene.relative(None, camera)?.translation().x, -5.0);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::SingularParent`] if `to` is flattened relative to that ancestor, and
    /// [`SceneError::NonFinite`] if the result overflows.
    #[doc(alias = "lookupTransform", alias = "worldToLocalMatrix")]
    pub fn relative(
        &self,
        from: impl Into<Option<NodeId>>,
        to: impl Into<Option<NodeId>>,
    ) -> Result<D::Affine, SceneError> {
        let relative = D::narrow_affine(&self.exact_relative(from.into(), to.into())?);
        SceneError::check_finite(relative.is_finite()).map(|()| relative)
    }

    /// A point in the coordinates of `from`, in those of `to`; see [`relative`](Self::relative).
    ///
    /// ```
    /// use kinetree::{FixedScene2, Transform2, Vec2};
    ///
    /// let mut scene = FixedScene2::<1>::new();
    /// let ship = scene.insert(None, Transform2::from_xy(5.0, 0.0))?;
    /// // Local to world, and world to local.
    /// assert_eq!(scene.transform_point(ship, None, Vec2::Y)?, Vec2::new(5.0, 1.0));
    /// assert_eq!(scene.transform_point(None, ship, Vec2::new(5.0, 1.0))?, Vec2::Y);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// Those of `relative`, and [`SceneError::NonFinite`] for the point.
    #[doc(alias("TransformPoint", "InverseTransformPoint"))]
    #[doc(alias("localToWorld", "worldToLocal"))]
    pub fn transform_point(
        &self,
        from: impl Into<Option<NodeId>>,
        to: impl Into<Option<NodeId>>,
        point: D::Vector,
    ) -> Result<D::Vector, SceneError> {
        Self::narrow_finite(
            self.exact_relative(from.into(), to.into())?.transform_point(D::widen_vector(point)),
        )
    }

    /// A direction in the coordinates of `from`, in those of `to`; see [`relative`](Self::relative).
    /// Scales apply, and translations do not.
    ///
    /// ```
    /// use kinetree::{Angle, FixedScene2, Rot2, Transform2, Vec2};
    ///
    /// let mut scene = FixedScene2::<1>::new();
    /// let ship = scene.insert(None, Transform2::from_xy(5.0, 0.0))?;
    /// scene.rotate(ship, Rot2::from_angle(Angle::QUARTER_TURN))?;
    /// assert_eq!(scene.transform_vector(ship, None, Vec2::X)?, Vec2::Y);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// Those of `relative`, and [`SceneError::NonFinite`] for the vector.
    #[doc(alias("TransformVector", "InverseTransformVector", "TransformDirection"))]
    pub fn transform_vector(
        &self,
        from: impl Into<Option<NodeId>>,
        to: impl Into<Option<NodeId>>,
        vector: D::Vector,
    ) -> Result<D::Vector, SceneError> {
        Self::narrow_finite(
            self.exact_relative(from.into(), to.into())?.transform_vector(D::widen_vector(vector)),
        )
    }

    fn narrow_finite(vector: WideVecOf<D>) -> Result<D::Vector, SceneError> {
        let vector = D::narrow_vector(vector);
        SceneError::check_finite(D::widen_vector(vector).is_finite()).map(|()| vector)
    }

    /// The identity for [`NONE`].
    #[inline]
    pub(in crate::scene) fn world_at(&self, slot: u32) -> D::Affine {
        if self.counters.dirty.is_empty() {
            self.stored_world(slot)
        } else {
            self.pending_world(slot)
        }
    }

    #[inline]
    pub(in crate::scene) fn stored_world(&self, slot: u32) -> D::Affine {
        *self.worlds.get(slot as usize).unwrap_or(D::IDENTITY)
    }

    /// Multiplies down from the highest edit, in the solver's order.
    fn pending_world(&self, slot: u32) -> D::Affine {
        let links = self.links();
        let edited = links
            .lineage(slot)
            .zip(1..)
            .filter(|&(slot, _)| self.flags[slot as usize] & EDITED != 0);
        let Some((highest, count)) = edited.last() else {
            return self.stored_world(slot);
        };
        let mut world = self.stored_world(links.parent(highest));
        links.descend(slot, count, |slot| self.step_down(&mut world, slot));
        world
    }

    /// Turns the world of the slot's parent into its own.
    #[inline(always)]
    pub(super) fn step_down(&self, world: &mut D::Affine, slot: u32) {
        if simd::IS_VECTOR_TARGET && self.flags[slot as usize] & STATE == 0 {
            *world = *world * D::Affine::from(self.transforms[slot as usize]);
        } else {
            self.step_down_to_any(world, slot);
        }
    }

    /// Out of line, so that the usual step keeps its numbers in registers.
    #[inline(never)]
    fn step_down_to_any(&self, world: &mut D::Affine, slot: u32) {
        *world = self.inherit_at(slot).frame::<D>(*world) * self.local_at(slot).to_affine();
    }

    fn exact_relative(
        &self,
        from: Option<NodeId>,
        to: Option<NodeId>,
    ) -> Result<WideOf<D>, SceneError> {
        self.exact_relative_at(self.slot_or_none(from)?, self.slot_or_none(to)?, Inherit::All)
    }

    /// From the coordinates of `from` to those that a child of `to` would inherit.
    pub(in crate::scene) fn exact_relative_at(
        &self,
        from: u32,
        to: u32,
        inherit: Inherit,
    ) -> Result<WideOf<D>, SceneError> {
        let ancestor = self.links().common_ancestor(from, to);
        let is_plain = |slot| self.highest_partial(slot, ancestor).is_none();
        if inherit == Inherit::All && is_plain(from) && is_plain(to) {
            return self.product(to, ancestor).inverse_times(&self.product(from, ancestor).map);
        }
        // Inheritance needs the world's axes. The origin can stay on the ancestor, for precision.
        let mut top = self.exact_world(ancestor);
        top.map.translation = WideVec::ZERO;
        let [from, to] = [from, to].map(|slot| self.extended(top, ancestor, slot));
        to.inherited::<D>(inherit).inverse_times(&from.map)
    }

    /// The slot's world in f64.
    pub(in crate::scene) fn exact_world(&self, slot: u32) -> LocalChain<D::WideNumber> {
        let Some(highest) = self.highest_partial(slot, NONE) else {
            return self.product(slot, NONE);
        };
        let above = self.links().parent(highest);
        self.extended(self.product(above, NONE), above, slot)
    }

    /// The world of the node's parent, in f64.
    pub(crate) fn exact_parent_world(
        &self,
        id: NodeId,
    ) -> Result<LocalChain<D::WideNumber>, SceneError> {
        Ok(self.exact_world(self.links().parent(self.slot(id)?)))
    }

    /// What the slot's local is multiplied by, in f64.
    pub(in crate::scene) fn exact_frame(&self, slot: u32) -> LocalChain<D::WideNumber> {
        self.exact_world(self.links().parent(slot)).inherited::<D>(self.inherit_at(slot))
    }

    /// Carries the world of `ancestor` down to `slot`.
    fn extended(
        &self,
        mut world: LocalChain<D::WideNumber>,
        ancestor: u32,
        slot: u32,
    ) -> LocalChain<D::WideNumber> {
        let count = self.path(slot, ancestor).count() as u32;
        self.links().descend(slot, count, |slot| {
            world = world.inherited::<D>(self.inherit_at(slot)).over(self.local_at(slot).widen());
        });
        world
    }

    /// The locals on a [path](Self::path) whose nodes inherit all.
    fn product(&self, slot: u32, ancestor: u32) -> LocalChain<D::WideNumber> {
        self.path(slot, ancestor)
            .fold(LocalChain::EMPTY, |below, slot| below.under(self.local_at(slot).widen()))
    }

    /// The last node on a [path](Self::path) that does not inherit all.
    fn highest_partial(&self, slot: u32, ancestor: u32) -> Option<u32> {
        if self.counters.partial == 0 {
            return None;
        }
        self.path(slot, ancestor).filter(|&slot| self.inherit_at(slot) != Inherit::All).last()
    }

    /// From `slot` up to, but without, `ancestor`.
    fn path(&self, slot: u32, ancestor: u32) -> impl Iterator<Item = u32> {
        self.links().lineage(slot).take_while(move |&slot| slot != ancestor)
    }
}
