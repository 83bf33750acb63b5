//! Changing one node's local, in its parent's space.

use super::closest_local::orbited;
use crate::math::WideAffine;
use crate::scene::store::flags::AFFINE;
use crate::scene::{Scene, Storage};
use crate::simd;
use crate::space::{Local, NodeId, Numbers, SceneError, Space};

impl<D: Space, S: Storage> Scene<D, S> {
    /// Replaces the node's local transform, which is relative to its parent. It may be an affine.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<1>::new();
    /// let ball = scene.insert(None, Transform3::IDENTITY)?;
    /// scene.set_local(ball, Transform3::from_xyz(0.0, 2.0, 0.0))?;
    /// assert_eq!(scene.world(ball)?.translation().y, 2.0);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`].
    #[inline]
    #[doc(alias = "set_transform", alias = "setTransform")]
    pub fn set_local(&mut self, id: NodeId, local: impl Into<Local<D>>) -> Result<(), SceneError> {
        self.set_local_at(self.slot(id)?, local.into())
    }

    /// Sets the node's position in its parent's space. An affine local stays one, with its other
    /// entries untouched.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let table = scene.insert(None, Transform3::from_xyz(5.0, 0.0, 0.0))?;
    /// let cup = scene.insert(Some(table), Transform3::IDENTITY)?;
    /// scene.set_translation(cup, Vec3::Y)?;
    /// assert_eq!(scene.world(cup)?.translation(), Vec3::new(5.0, 1.0, 0.0));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`], [`SceneError::Sheared`].
    #[doc(alias = "set_position", alias = "localPosition")]
    pub fn set_translation(
        &mut self,
        id: NodeId,
        translation: D::Vector,
    ) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        if self.flags[slot as usize] & AFFINE != 0 && self.transform(id).is_ok() {
            let translation = D::widen_vector(translation);
            let moved = WideAffine { translation, ..self.local_at(slot).widen() };
            return self.set_local(id, Local::Affine(D::narrow_affine(&moved)));
        }
        self.edit_transform(id, |transform| *D::parts(transform).0 = translation)
    }

    /// Sets the node's rotation in its parent's space; see [`edit_transform`](Self::edit_transform).
    ///
    /// ```
    /// use kinetree::{Angle, FixedScene3, Quat, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let arm = scene.insert(None, Transform3::IDENTITY)?;
    /// let hand = scene.insert(Some(arm), Transform3::from_xyz(1.0, 0.0, 0.0))?;
    /// scene.set_scale(arm, Vec3::splat(2.0))?;
    /// assert_eq!(scene.world(hand)?.translation().x, 2.0);
    /// scene.set_rotation(arm, Quat::from_rotation_z(Angle::QUARTER_TURN))?;
    /// assert!(scene.world(hand)?.translation().abs_diff_eq(Vec3::Y * 2.0, 1e-6));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "localRotation")]
    pub fn set_rotation(&mut self, id: NodeId, rotation: D::Rotation) -> Result<(), SceneError> {
        self.edit_transform(id, |transform| *D::parts(transform).1 = rotation)
    }

    /// Sets the node's scale along its own axes; see [`edit_transform`](Self::edit_transform).
    /// [`set_rotation`](Self::set_rotation) has an example.
    #[doc(alias = "localScale")]
    pub fn set_scale(&mut self, id: NodeId, scale: D::Vector) -> Result<(), SceneError> {
        self.edit_transform(id, |transform| *D::parts(transform).2 = scale)
    }

    /// Rotates the node about its parent's axes; see [`edit_transform`](Self::edit_transform).
    ///
    /// ```
    /// use kinetree::{Angle, FixedScene2, Rot2, Transform2};
    ///
    /// let mut scene = FixedScene2::<1>::new();
    /// let wheel = scene.insert(None, Transform2::IDENTITY)?;
    /// scene.rotate(wheel, Rot2::from_angle(Angle::QUARTER_TURN))?;
    /// scene.rotate(wheel, Rot2::from_angle(Angle::QUARTER_TURN))?;
    /// assert_eq!(scene.transform(wheel)?.rotation.to_angle(), Angle::HALF_TURN);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    pub fn rotate(&mut self, id: NodeId, rotation: D::Rotation) -> Result<(), SceneError> {
        self.edit_transform(id, |transform| D::rotate(transform, rotation))
    }

    /// Rotates the node about its own axes; see [`edit_transform`](Self::edit_transform).
    ///
    /// ```
    /// use kinetree::{Angle, FixedScene3, Quat, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<1>::new();
    /// let plane = scene.insert(None, Transform3::IDENTITY)?;
    /// scene.rotate(plane, Quat::from_rotation_y(Angle::QUARTER_TURN))?;
    /// // A roll about its own z leaves that axis where the yaw took it.
    /// scene.rotate_local(plane, Quat::from_rotation_z(Angle::QUARTER_TURN))?;
    /// assert!(scene.world(plane)?.z_axis().abs_diff_eq(Vec3::X, 1e-6));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias = "rotateOnAxis")]
    pub fn rotate_local(&mut self, id: NodeId, rotation: D::Rotation) -> Result<(), SceneError> {
        self.edit_transform(id, |transform| D::rotate_local(transform, rotation))
    }

    /// Lets `edit` change the local transform. An affine local is
    /// [decomposed](Local::to_transform) first.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<1>::new();
    /// let lift = scene.insert(None, Transform3::from_xyz(0.0, 1.0, 0.0))?;
    /// scene.edit_transform(lift, |transform| transform.translation.y += 2.0)?;
    /// assert_eq!(scene.world(lift)?.translation().y, 3.0);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::Sheared`] if it cannot be, and [`SceneError::NonFinite`] for the edited value.
    #[inline]
    #[doc(alias = "Translate")]
    pub fn edit_transform(
        &mut self,
        id: NodeId,
        edit: impl FnOnce(&mut D::Transform),
    ) -> Result<(), SceneError> {
        let slot = self.slot(id)?;
        if !simd::IS_VECTOR_TARGET || self.flags[slot as usize] & AFFINE != 0 {
            return self.edit_any_local(id, edit);
        }
        // By way of a `Local` the numbers would go over the stack, and each read would stall.
        let mut transform = self.transforms[slot as usize];
        edit(&mut transform);
        SceneError::check_finite(transform.is_finite())?;
        self.transforms[slot as usize] = transform;
        self.counters.dirty.mark(&mut self.flags, &mut self.edits, slot, 0);
        Ok(())
    }

    #[cold]
    fn edit_any_local(
        &mut self,
        id: NodeId,
        edit: impl FnOnce(&mut D::Transform),
    ) -> Result<(), SceneError> {
        let mut transform = self.transform(id)?;
        edit(&mut transform);
        self.set_local_at(id.slot, Local::Transform(transform))
    }

    /// Orbits the node about `point`, rotating it with the orbit. Both arguments are in its
    /// parent's space. A sheared local keeps its shear.
    ///
    /// ```
    /// use kinetree::{Angle, FixedScene2, Rot2, Transform2, Vec2};
    ///
    /// let mut scene = FixedScene2::<1>::new();
    /// let moon = scene.insert(None, Transform2::from_xy(3.0, 0.0))?;
    /// scene.rotate_around(moon, Vec2::X, Rot2::from_angle(Angle::QUARTER_TURN))?;
    /// assert!(scene.world(moon)?.translation().abs_diff_eq(Vec2::new(1.0, 2.0), 1e-6));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`].
    #[doc(alias = "orbit", alias = "pivot")]
    pub fn rotate_around(
        &mut self,
        id: NodeId,
        point: D::Vector,
        rotation: D::Rotation,
    ) -> Result<(), SceneError> {
        let Local::Affine(affine) = self.local(id)? else {
            return self.edit_transform(id, |local| D::rotate_around(local, point, rotation));
        };
        let orbited = orbited::<D>(&D::widen_affine(&affine).anchored(), point, rotation);
        self.set_local(id, Local::Affine(D::narrow_affine(&orbited)))
    }

    #[inline]
    pub(super) fn set_local_at(&mut self, slot: u32, local: Local<D>) -> Result<(), SceneError> {
        SceneError::check_finite(local.is_finite())?;
        self.store(slot, local);
        Ok(())
    }
}
