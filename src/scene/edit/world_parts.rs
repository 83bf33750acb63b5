//! A node's translation and rotation in the world, one at a time.

use super::mirrors::{combined, mirrors_of};
use super::parent_frame::{ParentFrame, moved};
use crate::scene::{Scene, Storage};
use crate::space::{Inherit, Local, NodeId, SceneError, Space, WideOf};

impl<D: Space, S: Storage> Scene<D, S> {
    /// Sets the node's position in the world. Only the translation of its local transform changes,
    /// even if that is sheared.
    ///
    /// ```
    /// use kinetree::{FixedScene2, Transform2, Vec2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let cart = scene.insert(None, Transform2::from_xy(5.0, 0.0))?;
    /// let apple = scene.insert(Some(cart), Transform2::IDENTITY)?;
    /// scene.set_world_translation(apple, Vec2::new(6.0, 1.0))?;
    /// assert_eq!(scene.transform(apple)?, Transform2::from_xy(1.0, 1.0));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::SingularParent`].
    #[doc(alias = "set_world_position", alias = "set_global_position")]
    pub fn set_world_translation(
        &mut self,
        id: NodeId,
        position: D::Vector,
    ) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        let rounded = self.inherit_at(slot).frame::<D>(self.world_at(self.links().parent(slot)));
        let local = moved(&self.exact_frame(slot), rounded, self.local_at(slot), position)?;
        local.map_or(Ok(()), |local| self.set_local_at(slot, local))
    }

    /// The rotation of the node's world transform, without its scale, shear and mirrors.
    ///
    /// A mirror is taken off the axis whose scale is negative, in the node or above it, so a scale of
    /// (1, 1, −1) is no rotation. Under shear it is the nearest rotation, as for
    /// [`Inherit::Unscaled`].
    ///
    /// ```
    /// use kinetree::{Angle, FixedScene2, Rot2, Transform2, Vec2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let hull = scene.insert(None, Transform2::from_scale(Vec2::splat(3.0)))?;
    /// let turret = scene.insert(Some(hull), Transform2::IDENTITY)?;
    /// scene.rotate(hull, Rot2::from_angle(Angle::QUARTER_TURN))?;
    /// assert_eq!(scene.world_rotation(turret)? * Vec2::X, Vec2::Y);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`] if, in an f32 scene, the scales above it overflow even f64.
    #[doc(alias = "getWorldQuaternion", alias = "global_rotation")]
    pub fn world_rotation(&self, id: NodeId) -> Result<D::Rotation, SceneError> {
        let slot = self.slot(id)?;
        self.parent_frame(slot).rotation_of(self.local_at(slot))
    }

    /// Rotates the node until its [`world_rotation`](Self::world_rotation) is `rotation`.
    /// Only the local's rotation changes, and nothing does if the node has that rotation already.
    ///
    /// ```
    /// use kinetree::{Angle, FixedScene2, Rot2, Transform2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let hull = scene.insert(None, Transform2::IDENTITY)?;
    /// let turret = scene.insert(Some(hull), Transform2::IDENTITY)?;
    /// scene.rotate(hull, Rot2::from_angle(Angle::QUARTER_TURN))?;
    /// scene.set_world_rotation(turret, Rot2::IDENTITY)?;
    /// assert_eq!(scene.transform(turret)?.rotation.to_angle().to_degrees(), -90.0);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::SingularParent`], and [`SceneError::Sheared`] for a
    /// sheared local.
    #[doc(alias = "set_global_rotation")]
    pub fn set_world_rotation(
        &mut self,
        id: NodeId,
        rotation: D::Rotation,
    ) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        let local = self.parent_frame(slot).rotated(self.local_at(slot), rotation)?;
        local.map_or(Ok(()), |local| self.set_local_at(slot, Local::Transform(local)))
    }

    pub(super) fn parent_frame(&self, slot: u32) -> ParentFrame<D> {
        let exact = self.exact_frame(slot);
        let mirrors =
            self.mirrors_under(self.links().parent(slot), self.inherit_at(slot), &exact.map);
        ParentFrame { exact, mirrors }
    }

    /// For each axis, the product of the signs of the scales that make up the `frame` of a child of `parent`.
    pub(super) fn mirrors_under(
        &self,
        parent: u32,
        inherit: Inherit,
        frame: &WideOf<D>,
    ) -> [f64; 3] {
        let (mut mirrors, mut inherit) = ([1.0; 3], inherit);
        for parent in self.links().lineage(parent) {
            if inherit == Inherit::Translation {
                break;
            }
            mirrors = combined(mirrors, mirrors_of(self.local_at(parent)));
            inherit = self.inherit_at(parent);
        }
        // An unscaled node loses the mirror of a flat parent.
        if frame.is_invertible() && frame.determinant() * mirrors.iter().product::<f64>() < 0.0 {
            mirrors[0] = -mirrors[0];
        }
        mirrors
    }
}
