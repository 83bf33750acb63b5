//! Edits that set or keep a node's world transform.

use super::closest_local::{Noise, closest_local, negligible, orbited};
use super::mirrors::{combined, mirrors_of, with_mirrors};
use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::space::{Local, NodeId, SceneError, Space};

/// Which of a node's transforms stays the same when it [changes parent](Scene::reparent).
///
/// ```
/// use kinetree::{FixedScene2, Keep, Transform2};
///
/// let mut scene = FixedScene2::<2>::new();
/// let cart = scene.insert(None, Transform2::from_xy(5.0, 0.0))?;
/// let apple = scene.insert(None, Transform2::from_xy(6.0, 0.0))?;
/// scene.reparent(apple, Some(cart), Keep::World)?;
/// assert_eq!(scene.transform(apple)?, Transform2::from_xy(1.0, 0.0));
/// scene.reparent(apple, None, Keep::Local)?;
/// assert_eq!(scene.world(apple)?.translation().x, 1.0);
/// # Ok::<(), kinetree::SceneError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "worldPositionStays")]
pub enum Keep {
    /// The local transform: the node jumps to the same position on its new parent.
    Local,
    /// The world transform: the node stays where it is, and gets a new local transform.
    World,
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// Sets the node's world transform, by changing its local transform.
    ///
    /// The new local is a transform unless shear needs an affine, and whatever part of the world
    /// stays the same keeps its part of the local.
    ///
    /// A world can be read, changed and set every frame: what was read does not drift, and a rotation as
    /// small as 5e-7 rad counts. In a call that rotates the node, a scale within 2e-6 of the old one
    /// (1e-13 in f64) is taken for rounding, and left as it is.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let table = scene.insert(None, Transform3::from_xyz(5.0, 0.0, 0.0))?;
    /// let cup = scene.insert(Some(table), Transform3::IDENTITY)?;
    /// scene.set_world(cup, Transform3::from_xyz(5.0, 1.0, 0.0))?;
    /// assert_eq!(scene.transform(cup)?.translation, Vec3::Y);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::SingularParent`].
    #[doc(alias = "set_global_transform", alias = "SetPositionAndRotation")]
    pub fn set_world(&mut self, id: NodeId, world: impl Into<Local<D>>) -> Result<(), SceneError> {
        let (slot, world) = (self.slot(id)?, world.into());
        SceneError::check_finite(world.is_finite())?;
        let (parent, old) = (self.links().parent(slot), self.local_at(slot));
        let exact_parent = self.exact_frame(slot);
        exact_parent.check_invertible()?;
        let parent_world = self.inherit_at(slot).frame::<D>(self.world_at(parent));
        let now = parent_world * old.to_affine();
        // A decomposed matrix has its mirror on x, wherever it was. Any other was put there on purpose.
        let (mirrors, mut pattern) = (mirrors_of(world), old);
        if mirrors[1..].contains(&-1.0) {
            let above = self.mirrors_under(parent, self.inherit_at(slot), &exact_parent.map);
            pattern = with_mirrors(old, combined(mirrors, above));
        }
        let world = world.to_affine();
        if now == world && pattern == old {
            return Ok(());
        }
        let [parent_world, now, world] =
            [parent_world, now, world].map(|affine| D::widen_affine(&affine));
        let mut noise = Noise::of_a_world::<D>(parent_world.departure_from(&exact_parent.map));
        let mut local = parent_world.inverse_times(&world).ok_or(SceneError::SingularParent)?;
        if let Some(stretch) = self.stretch_if_unturned(slot, [&world, &now], noise) {
            local.axes = core::array::from_fn(|i| old.widen().axes[i] * stretch[i]);
            noise.scale = Noise::of_locals::<D>().scale;
        } else {
            noise.rotation = 0.0;
            // A transform holds its shape in its scale, but an affine has only its rounded entries.
            if local.is_sheared(noise.shear) || matches!(old, Local::Affine(_)) {
                let world =
                    world.keeping_shape(&now, &(parent_world * old.widen()), negligible::<D>());
                local = parent_world.inverse_times(&world).ok_or(SceneError::SingularParent)?;
            }
        }
        if world.translation == now.translation {
            local.translation = old.widen().translation;
        }
        self.set_local_at(slot, closest_local(pattern, &local, noise))
    }

    /// Makes the node the last child of `parent`, or the last root. Its subtree comes along.
    ///
    /// [`Keep::World`] holds under shear and mirroring too: the new local is a transform unless
    /// shear needs an affine.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Keep, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let hand = scene.insert(None, Transform3::from_xyz(5.0, 0.0, 0.0))?;
    /// let cup = scene.insert(None, Transform3::from_xyz(5.0, 1.0, 0.0))?;
    /// scene.reparent(cup, Some(hand), Keep::World)?;
    /// assert_eq!(scene.parent(cup)?, Some(hand));
    /// assert_eq!(scene.transform(cup)?.translation, Vec3::Y);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::Cycle`] if `parent` is the node or below it. When keeping the world,
    /// [`SceneError::SingularParent`], and [`SceneError::NonFinite`] if the local overflows.
    #[doc(alias("SetParent", "set_parent", "attach"))]
    #[doc(alias("detach", "add_child", "removeFromParent"))]
    pub fn reparent(
        &mut self,
        id: NodeId,
        parent: Option<NodeId>,
        keep: Keep,
    ) -> Result<(), SceneError> {
        let (slot, parent) = (self.slot(id)?, self.slot_or_none(parent)?);
        let links = self.links();
        let is_leaf = links.first_child(slot) == NONE;
        if parent == slot || (!is_leaf && links.lineage(parent).any(|above| above == slot)) {
            return Err(SceneError::Cycle);
        }
        let mut local = self.local_at(slot);
        if keep == Keep::World && parent != links.parent(slot) {
            let inherit = self.inherit_at(slot);
            let frame = self.exact_world(parent).inherited::<D>(inherit);
            frame.check_invertible()?;
            // The node takes over the mirrors that it leaves behind, so that its rotation stays too.
            let before = self.parent_frame(slot).mirrors;
            let after = self.mirrors_under(parent, inherit, &frame.map);
            let pattern = with_mirrors(local, combined(mirrors_of(local), combined(before, after)));
            let relative = self.exact_relative_at(slot, parent, inherit)?;
            local = closest_local(pattern, &relative, Noise::of_locals::<D>());
        }
        self.set_local_at(slot, local)?;
        self.links_mut().detach(slot);
        self.links_mut().attach(slot, parent);
        self.counters.order.reparent(&mut self.flags[slot as usize]);
        Ok(())
    }

    /// As [`rotate_around`](Self::rotate_around), with both arguments in world space. Under an
    /// unevenly scaled parent that shears the local.
    ///
    /// ```
    /// use kinetree::{Angle, FixedScene2, Rot2, Transform2, Vec2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let ship = scene.insert(None, Transform2::from_xy(5.0, 0.0))?;
    /// let drone = scene.insert(Some(ship), Transform2::IDENTITY)?;
    /// scene.rotate_around_world(drone, Vec2::ZERO, Rot2::from_angle(Angle::QUARTER_TURN))?;
    /// assert!(scene.world(drone)?.translation().abs_diff_eq(Vec2::new(0.0, 5.0), 1e-6));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::SingularParent`].
    #[doc(alias = "RotateAround")]
    pub fn rotate_around_world(
        &mut self,
        id: NodeId,
        point: D::Vector,
        rotation: D::Rotation,
    ) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        let (parent, old) = (self.exact_frame(slot), self.local_at(slot));
        let world = parent.map * old.widen();
        let mut local = parent.inverse_times(&orbited::<D>(&world, point, rotation))?;
        // A transform holds its shape in its scale, but an affine has only its rounded entries.
        if local.is_sheared(negligible::<D>()) {
            local = parent.inverse_times(&orbited::<D>(&world.anchored(), point, rotation))?;
        }
        self.set_local_at(slot, closest_local(old, &local, Noise::of_locals::<D>()))
    }
}
