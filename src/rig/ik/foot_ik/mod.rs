//! Planting feet on uneven ground: its settings and entry points.

mod leg;
mod solve;
mod stance;

use crate::rig::hierarchy::{Pose, ReadHierarchy, indices};
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};
use stance::Stance;

/// Foot planting in 2D.
pub type FootIk2 = FootIk<Dim2>;
/// Foot planting in 3D.
pub type FootIk3 = FootIk<Dim3>;

/// Moves a pose that was made on a flat floor onto uneven ground.
///
/// The floor passes through the body's origin. Each foot goes up or down by the ground's height over
/// that floor, at most half its leg's length, so a lifted foot stays lifted. It keeps its rotation in
/// the world. The hips go with the lowest foot, and the other legs bend the way that the pose has them.
///
/// Like an additive layer, it adds to the pose that it is given: pose the character afresh before each call.
///
/// ```
/// use kinetree::rig::FootIk3;
/// use kinetree::{FixedScene3, Transform3, Vec3};
///
/// let mut scene = FixedScene3::<8>::new();
/// let body = scene.insert(None, Transform3::IDENTITY)?;
/// let hips = scene.insert(Some(body), Transform3::from_xyz(0.0, 1.0, 0.0))?;
/// let mut leg = |x| -> Result<_, kinetree::SceneError> {
///     let thigh = scene.insert(Some(hips), Transform3::from_xyz(x, 0.0, 0.0))?;
///     let knee = scene.insert(Some(thigh), Transform3::from_xyz(0.0, -0.5, 0.0))?;
///     Ok([thigh, knee, scene.insert(Some(knee), Transform3::from_xyz(0.0, -0.5, 0.0))?])
/// };
/// let legs = [leg(-0.2)?, leg(0.2)?];
///
/// let slope = |foot: Vec3| Some(Vec3::new(foot.x, 0.5 * foot.x, foot.z));
/// FootIk3::new(Vec3::Y, Vec3::Z).apply_to_scene(&mut scene, body, hips, legs, slope)?;
/// assert!(scene.world(legs[1][1])?.translation().abs_diff_eq(Vec3::new(0.2, 0.5, 0.3), 1e-6));
/// # Ok::<(), kinetree::rig::RigError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("plant_feet", "FootPlacement", "Grounder"))]
pub struct FootIk<D: RigSpace> {
    up: D::Vector,
    forward: D::Vector,
    weight: f32,
}

impl<D: RigSpace> FootIk<D> {
    /// For a body with these directions, in its own coordinates. Their lengths do not matter.
    /// A knee that is straight, or within 2° of it, bends `forward`.
    pub const fn new(up: D::Vector, forward: D::Vector) -> Self {
        Self { up, forward, weight: 1.0 }
    }

    /// Moves the feet and the hips only this fraction of the way. Fade it to zero for a jump.
    /// A weight outside 0 to 1 is refused when applied, with [`RigError::InvalidWeight`].
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Plants the `legs`, each a `[thigh, knee, foot]` somewhere below `hips`. `body` places the
    /// pose's roots in the world.
    ///
    /// `ground` gets each foot's position in the world, and gives the point of the ground below or
    /// above it. With `None`, that foot stays where it is. The result tells for each foot whether
    /// it had ground, and could follow it.
    ///
    /// # Errors
    /// As [`TwoBoneIk::apply`](crate::rig::TwoBoneIk::apply). [`RigError::NotALimb`] also if a leg is
    /// not below the hips or is part of another, and [`RigError::InvalidAxis`] if `up` and `forward`
    /// are zero or in line.
    pub fn apply<const N: usize>(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        body: impl Into<D::Affine>,
        hips: usize,
        legs: [[usize; 3]; N],
        mut ground: impl FnMut(D::Vector) -> Option<D::Vector>,
    ) -> Result<[bool; N], RigError> {
        let stance = Stance { body: None, body_world: body.into(), hips, legs };
        self.solve(&stance, &mut ground, &mut Pose::new(parents, pose)?)
    }

    /// As [`apply`](Self::apply), for nodes. `body` is a node somewhere above `hips`, and does not move.
    ///
    /// # Errors
    /// As [`apply`](Self::apply), with [`RigError::Scene`] also for a stale id or a sheared joint.
    /// [`RigError::NotALimb`] also if the hips are not below the body, or a node between it and a foot
    /// inherits only translation.
    pub fn apply_to_scene<S: Storage, const N: usize>(
        &self,
        scene: &mut Scene<D, S>,
        body: NodeId,
        hips: NodeId,
        legs: [[NodeId; 3]; N],
        mut ground: impl FnMut(D::Vector) -> Option<D::Vector>,
    ) -> Result<[bool; N], RigError> {
        let [body_index, hips] = indices(scene, [body, hips])?;
        legs.iter().try_for_each(|&leg| indices(scene, leg).map(drop))?;
        let legs = legs.map(|leg| leg.map(NodeId::index));
        let body_world = ReadHierarchy::world(scene, body_index)?;
        self.solve(&Stance { body: Some(body_index), body_world, hips, legs }, &mut ground, scene)
    }
}
