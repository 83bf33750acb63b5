//! Changing one node's local, world or parent.

use super::links::NONE;
use super::{Scene, Storage};
use crate::math::WideAffine;
use crate::space::{Local, NodeId, Numbers, SceneError, Space};

/// A world-keeping edit drops shear below this cosine as rounding, and stores a transform.
const NEGLIGIBLE_SHEAR: f64 = 2e-6;

/// What stays the same when a node changes parent.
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
pub enum Keep {
    /// The local: the node jumps to the same place on its new parent.
    Local,
    /// The world: the node stays where it is, and gets a new local.
    World,
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// Replaces the node's local with a transform or an affine.
    ///
    /// # Errors
    /// [`SceneError::NonFinite`].
    #[inline]
    pub fn set_local(&mut self, id: NodeId, local: impl Into<Local<D>>) -> Result<(), SceneError> {
        self.set_local_at(self.slot(id)?, local.into())
    }

    /// Gives the node the local that puts it at `world`. That is a transform unless shear needs an
    /// affine, and whatever part of the world stays the same keeps its part of the local.
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::SingularParent`].
    pub fn set_world(&mut self, id: NodeId, world: impl Into<D::Affine>) -> Result<(), SceneError> {
        let (slot, world) = (self.slot(id)?, world.into());
        SceneError::check_finite(world.is_finite())?;
        let (parent, old) = (self.links().parent(slot), self.local_at(slot));
        self.check_world_invertible(parent)?;
        let parent_world = self.world_at(parent);
        let now = parent_world * old.to_affine();
        if now == world {
            return Ok(());
        }
        let [parent_world, now, world] =
            [parent_world, now, world].map(|affine| D::widen_affine(&affine));
        let mut local = parent_world.inverse_times(&world).ok_or(SceneError::SingularParent)?;
        if world.axes == now.axes {
            local.axes = old.widen().axes;
        }
        if world.translation == now.translation {
            local.translation = old.widen().translation;
        }
        self.set_local_at(slot, refit(old, &local))
    }

    /// Makes the node the last child of `parent`, or the last root. Its subtree comes along.
    ///
    /// [`Keep::World`] holds under shear and mirroring too: the new local is a transform unless
    /// shear needs an affine.
    ///
    /// # Errors
    /// [`SceneError::Cycle`] if `parent` is the node or below it. When keeping the world,
    /// [`SceneError::SingularParent`], and [`SceneError::NonFinite`] if the local overflows.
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
            self.check_world_invertible(parent)?;
            local = refit(local, &self.between_slots(slot, parent)?);
        }
        self.set_local_at(slot, local)?;
        self.links_mut().detach(slot);
        self.links_mut().attach(slot, parent);
        self.counters.dirty.disordered = true;
        Ok(())
    }

    /// Sets the local's translation. An affine local stays one, with its other entries untouched.
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::Sheared`].
    pub fn set_translation(
        &mut self,
        id: NodeId,
        translation: D::Vector,
    ) -> Result<(), SceneError> {
        match self.local(id)? {
            local @ Local::Affine(_) if local.to_transform().is_some() => {
                let moved =
                    WideAffine { translation: D::widen_vector(translation), ..local.widen() };
                self.set_local(id, Local::Affine(D::narrow_affine(&moved)))
            }
            _ => self.edit_transform(id, |transform| *D::parts(transform).0 = translation),
        }
    }

    /// Sets the local's rotation; see [`edit_transform`](Self::edit_transform).
    pub fn set_rotation(&mut self, id: NodeId, rotation: D::Rotation) -> Result<(), SceneError> {
        self.edit_transform(id, |transform| *D::parts(transform).1 = rotation)
    }

    /// Sets the local's scale; see [`edit_transform`](Self::edit_transform).
    pub fn set_scale(&mut self, id: NodeId, scale: D::Vector) -> Result<(), SceneError> {
        self.edit_transform(id, |transform| *D::parts(transform).2 = scale)
    }

    /// Turns the node in place about its parent's axes; see [`edit_transform`](Self::edit_transform).
    pub fn rotate(&mut self, id: NodeId, rotation: D::Rotation) -> Result<(), SceneError> {
        self.edit_transform(id, |transform| D::rotate(transform, rotation))
    }

    /// Turns the node in place about its own axes; see [`edit_transform`](Self::edit_transform).
    pub fn rotate_local(&mut self, id: NodeId, rotation: D::Rotation) -> Result<(), SceneError> {
        self.edit_transform(id, |transform| D::rotate_local(transform, rotation))
    }

    /// Lets `edit` change the local as a transform. An affine local is
    /// [decomposed](Local::to_transform) first.
    ///
    /// # Errors
    /// [`SceneError::Sheared`] if it cannot be, and [`SceneError::NonFinite`] for the edited value.
    #[inline]
    pub fn edit_transform(
        &mut self,
        id: NodeId,
        edit: impl FnOnce(&mut D::Transform),
    ) -> Result<(), SceneError> {
        let mut transform = self.transform(id)?;
        edit(&mut transform);
        self.set_local_at(id.slot, Local::Transform(transform))
    }

    /// Orbits the node about `point`, turning it with the orbit. Both arguments are in its
    /// parent's space. A sheared local keeps its shear.
    ///
    /// # Errors
    /// [`SceneError::NonFinite`].
    pub fn rotate_around(
        &mut self,
        id: NodeId,
        point: D::Vector,
        rotation: D::Rotation,
    ) -> Result<(), SceneError> {
        match self.local(id)? {
            Local::Transform(_) => {
                self.edit_transform(id, |transform| D::rotate_around(transform, point, rotation))
            }
            local => self.set_local(
                id,
                Local::Affine(D::narrow_affine(&(orbit::<D>(point, rotation) * local.widen()))),
            ),
        }
    }

    /// As [`rotate_around`](Self::rotate_around), with both arguments in world space. Under an
    /// unevenly scaled parent that shears the local.
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::SingularParent`].
    pub fn rotate_around_world(
        &mut self,
        id: NodeId,
        point: D::Vector,
        rotation: D::Rotation,
    ) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        let (parent, old) = (self.links().parent(slot), self.local_at(slot));
        self.check_world_invertible(parent)?;
        let parent_world = self.between_slots(parent, NONE)?;
        let world = orbit::<D>(point, rotation) * parent_world * old.widen();
        let local = parent_world.inverse_times(&world).ok_or(SceneError::SingularParent)?;
        self.set_local_at(slot, refit(old, &local))
    }

    #[inline]
    fn set_local_at(&mut self, slot: u32, local: Local<D>) -> Result<(), SceneError> {
        SceneError::check_finite(local.is_finite())?;
        self.store(slot, local);
        Ok(())
    }
}

fn orbit<D: Space>(point: D::Vector, rotation: D::Rotation) -> WideAffine {
    let mut turn = D::Transform::default();
    *D::parts(&mut turn).1 = rotation;
    let (turn, point) = (D::widen_transform(&turn), D::widen_vector(point));
    WideAffine { translation: point - turn.transform_vector(point), ..turn }
}

/// The local to store for `new`, as like `old` as it can be: the same rotation and scale if the
/// axes have not moved, and otherwise a mirror on the same axis.
fn refit<D: Space>(old: Local<D>, new: &WideAffine) -> Local<D> {
    let affine = D::narrow_affine(new);
    if !affine.is_finite() || new.is_sheared(NEGLIGIBLE_SHEAR) {
        return Local::Affine(affine);
    }
    // An axis can be too long for a scale although each of its entries fits.
    let nearest = |like: &D::Transform| {
        Some(D::nearest_transform(new, like))
            .filter(Numbers::is_finite)
            .map_or(Local::Affine(affine), Local::Transform)
    };
    let Local::Transform(mut transform) = old else {
        return nearest(&Default::default());
    };
    let unmoved = (old.widen().axes.into_iter().zip(new.axes))
        .all(|(old, new)| (new - old).length() <= 1e-9 * old.length());
    if !unmoved {
        return nearest(&transform);
    }
    *D::parts(&mut transform).0 = D::narrow_vector(new.translation);
    Local::Transform(transform)
}
