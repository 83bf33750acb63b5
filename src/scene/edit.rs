//! Changing one node's local, in its parent's space.

use super::refit::orbited;
use super::{Scene, Storage};
use crate::math::WideAffine;
use crate::space::{Local, NodeId, SceneError, Space};

impl<D: Space, S: Storage> Scene<D, S> {
    /// Replaces the node's local with a transform or an affine.
    ///
    /// # Errors
    /// [`SceneError::NonFinite`].
    #[inline]
    pub fn set_local(&mut self, id: NodeId, local: impl Into<Local<D>>) -> Result<(), SceneError> {
        self.set_local_at(self.slot(id)?, local.into())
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
                Local::Affine(D::narrow_affine(&orbited::<D>(
                    &local.widen().anchored(),
                    point,
                    rotation,
                ))),
            ),
        }
    }

    #[inline]
    pub(super) fn set_local_at(&mut self, slot: u32, local: Local<D>) -> Result<(), SceneError> {
        SceneError::check_finite(local.is_finite())?;
        self.store(slot, local);
        Ok(())
    }
}
