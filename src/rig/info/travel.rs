//! A step of a clip's travel, and moving a body by it.

use core::marker::PhantomData;

use crate::math::{
    Angle, DQuat, DRot2, DTransform2, DTransform3, DVec3, Transform2, Transform3, WideVec,
};
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId, Space};

/// Root motion: how far a clip carries its body between two times, from [`ClipInfo::travel`](super::ClipInfo::travel).
///
/// It is in the model's units and space, as the body stood at the first time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("root_motion", "deltaPosition", "deltaRotation"))]
pub struct Travel<D: RigSpace> {
    pub(in crate::rig) translation: DVec3,
    /// A unit vector.
    pub(in crate::rig) up: DVec3,
    pub(in crate::rig) turn: Angle,
    space: PhantomData<D>,
}

impl<D: RigSpace> Travel<D> {
    pub(in crate::rig) fn new(
        translation: DVec3,
        up: DVec3,
        turn: Angle,
    ) -> Result<Self, RigError> {
        RigError::check_finite(translation.as_vec3().is_finite() && turn.is_finite())?;
        Ok(Self { translation, up, turn, space: PhantomData })
    }

    /// How far the body's origin moves.
    pub fn translation(&self) -> D::Vector {
        D::narrow_vector(WideVec(self.translation.to_array()))
    }

    /// How far it turns about the up axis, with whole turns counted.
    pub const fn turn(&self) -> Angle {
        self.turn
    }

    /// Moves and turns `body`, the transform that places the model. A scaled body goes further, and
    /// a mirrored one takes the mirrored path.
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for the body or the result.
    pub fn move_body(&self, body: &mut impl Body<D>) -> Result<(), RigError> {
        let moved = body.moved(self.translation, self.up, self.turn);
        moved.map(|moved| *body = moved).ok_or(RigError::NonFinite)
    }

    /// As [`move_body`](Self::move_body), for a body that is a node. The scene may be in f32 or f64.
    ///
    /// # Errors
    /// Also [`RigError::Scene`] for a stale id or a sheared local.
    pub fn move_node<W: Space<Transform: Body<D>>>(
        &self,
        scene: &mut Scene<W, impl Storage>,
        body: NodeId,
    ) -> Result<(), RigError> {
        let mut local = scene.transform(body)?;
        // A character that stands still is no change to the scene.
        if self.translation != DVec3::ZERO || self.turn != Angle::ZERO {
            self.move_body(&mut local)?;
            scene.edit_transform(body, |old| *old = local)?;
        }
        Ok(())
    }
}

/// What a [`Travel`] can move: a transform of its space in f32, or in f64 for a body that goes far. It is sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Body<D: RigSpace>: Movable {}

impl Body<Dim2> for Transform2 {}
impl Body<Dim2> for DTransform2 {}
impl Body<Dim3> for Transform3 {}
impl Body<Dim3> for DTransform3 {}

pub(crate) trait Movable: Sized {
    /// `None` unless the result is finite.
    fn moved(&self, translation: DVec3, up: DVec3, turn: Angle) -> Option<Self>;
}

/// The axis that does outside a scale what `up` does inside it. A mirror reverses the sense of a turn.
fn mirrored(up: DVec3, scale: DVec3) -> DVec3 {
    let [x, y, z] = scale.to_array().map(|factor| if factor < 0.0 { -1.0 } else { 1.0 });
    up * DVec3::new(y * z, z * x, x * y)
}

impl Movable for DTransform3 {
    fn moved(&self, translation: DVec3, up: DVec3, turn: Angle) -> Option<Self> {
        let mut moved = Self { translation: self.transform_point(translation), ..*self };
        if turn != Angle::ZERO {
            moved.rotate_local(DQuat::from_axis_angle(mirrored(up, self.scale), turn));
        }
        (self.is_finite() && moved.is_finite()).then_some(moved)
    }
}

impl Movable for DTransform2 {
    fn moved(&self, translation: DVec3, up: DVec3, turn: Angle) -> Option<Self> {
        let mut moved = Self { translation: self.transform_point(translation.truncate()), ..*self };
        if turn != Angle::ZERO {
            let is_reversed = mirrored(up, self.scale.extend(1.0)).z < 0.0;
            moved.rotate_local(DRot2::from_angle(if is_reversed { -turn } else { turn }));
        }
        (self.is_finite() && moved.is_finite()).then_some(moved)
    }
}

impl Movable for Transform3 {
    fn moved(&self, translation: DVec3, up: DVec3, turn: Angle) -> Option<Self> {
        let moved = self.as_dtransform3().moved(translation, up, turn)?.as_transform3();
        moved.is_finite().then_some(moved)
    }
}

impl Movable for Transform2 {
    fn moved(&self, translation: DVec3, up: DVec3, turn: Angle) -> Option<Self> {
        let moved = self.as_dtransform2().moved(translation, up, turn)?.as_transform2();
        let rotation = if turn == Angle::ZERO { self.rotation } else { moved.rotation };
        moved.is_finite().then_some(Self { rotation, ..moved })
    }
}
