//! A node's translation and rotation in the world, one at a time.

use core::array::from_fn;

use super::closest_local::only_turning;
use super::mirrors::{combined, mirrors_of};
use crate::math::{Real, WideAffine, WideVec};
use crate::scene::{Scene, Storage};
use crate::space::{Inherit, Local, NodeId, Numbers, SceneError, Space, WideOf, WideVecOf};

/// An axis counts as at least this fraction of the longest, so that a flat node keeps its rotation.
fn shortest_axis<D: Space>() -> f64 {
    D::WideNumber::threshold(1e-3, 1e-6)
}

/// A wide product that is thinner than this fraction of its size is flat. It has 53 bits at either width.
const FLAT: f64 = 1e-12;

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
        let (slot, position) = (self.slot(id)?, D::widen_vector(position));
        SceneError::check_finite(position.is_finite())?;
        self.exact_frame(slot).check_invertible()?;
        let mut local = self.local_at(slot);
        let frame = self.inherit_at(slot).frame::<D>(self.world_at(self.links().parent(slot)));
        SceneError::check_finite(frame.is_finite())?;
        if D::widen_affine(&(frame * local.to_affine())).translation == position {
            return Ok(());
        }
        let placed = WideAffine { translation: position, ..WideAffine::IDENTITY };
        let below = D::widen_affine(&frame).inverse_times(&placed);
        let translation = below.ok_or(SceneError::SingularParent)?.translation;
        match &mut local {
            Local::Transform(transform) => *D::parts(transform).0 = D::narrow_vector(translation),
            Local::Affine(affine) => {
                *affine = D::narrow_affine(&WideAffine { translation, ..D::widen_affine(affine) });
            }
        }
        self.set_local_at(slot, local)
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
        let frame = self.exact_frame(slot).map;
        self.rotation_in(slot, &frame, self.mirrors_above(slot, &frame))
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
        let (slot, rotated) = (self.slot(id)?, only_turning::<D>(rotation));
        SceneError::check_finite(rotated.is_finite())?;
        let (frame, mut local) = (self.exact_frame(slot), self.transform(id)?);
        frame.check_invertible()?;
        let mirrors = self.mirrors_above(slot, &frame.map);
        if self.rotation_in(slot, &frame.map, mirrors)? == rotation {
            return Ok(());
        }
        // P R S is Q times a symmetric stretch just when Pᵀ Q S⁻¹ is R times one.
        let (wanted, lengths) = (D::widen_transform(&rotated).axes, axis_lengths::<D>(local));
        let axes = from_fn(|i| {
            WideVec(frame.map.axes.map(|axis| axis.dot(wanted[i])))
                * D::WideNumber::from(mirrors[i] / lengths[i])
        });
        *D::parts(&mut local).1 = rotation_of::<D>(axes)?;
        self.set_local_at(slot, Local::Transform(local))
    }

    fn rotation_in(
        &self,
        slot: u32,
        frame: &WideOf<D>,
        mirrors: [f64; 3],
    ) -> Result<D::Rotation, SceneError> {
        let local = self.local_at(slot);
        let (turned, factors) = match local.to_transform() {
            Some(mut transform) => {
                let turn = only_turning::<D>(*D::parts(&mut transform).1);
                (D::widen_transform(&turn), axis_lengths::<D>(transform))
            }
            None => (local.widen(), mirrors_of(local)),
        };
        rotation_of::<D>(from_fn(|i| {
            frame.transform_vector(turned.axes[i]) * D::WideNumber::from(factors[i] * mirrors[i])
        }))
    }

    fn mirrors_above(&self, slot: u32, frame: &WideOf<D>) -> [f64; 3] {
        self.mirrors_under(self.links().parent(slot), self.inherit_at(slot), frame)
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

/// The magnitude of the scale along each axis, never zero.
fn axis_lengths<D: Space>(mut transform: D::Transform) -> [f64; 3] {
    let lengths = D::widen_vector(*D::parts(&mut transform).2).abs().0.map(Real::to_f64);
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let longest = lengths.into_iter().fold(0.0, larger);
    if longest == 0.0 {
        [1.0; 3]
    } else {
        lengths.map(|length| larger(length / longest, shortest_axis::<D>()))
    }
}

/// The rotation nearest to axes that do not mirror.
fn rotation_of<D: Space>(axes: [WideVecOf<D>; 3]) -> Result<D::Rotation, SceneError> {
    SceneError::check_finite(axes.iter().all(|axis| axis.dot(*axis).is_finite()))?;
    let turn = D::unstretched(&WideAffine { axes, ..WideAffine::IDENTITY }, FLAT);
    Ok(*D::parts(&mut D::nearest_transform(&turn, &Default::default())).1)
}
