//! Planting feet on uneven ground: its settings and entry points.

mod hinge;
mod leg;
mod solve;

use core::marker::PhantomData;

use super::target_space::finite_vector;
use crate::math::WideVec;
use crate::rig::hierarchy::{Pose, indices, refusal};
use crate::rig::{GenericSkeleton, JointKey, RigError, RigSpace, SkeletonStorage};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// Foot planting in 2D.
pub type FootIk2<const LEGS: usize = 2> = FootIk<Dim2, LEGS>;
/// Foot planting in 3D.
pub type FootIk3<const LEGS: usize = 2> = FootIk<Dim3, LEGS>;

/// Moves a pose that was made on a flat floor onto uneven ground. One serves all the characters of a skeleton.
///
/// The floor passes through the body's origin. Each foot goes up or down by the ground's height over
/// that floor, at most half its leg's length, so a lifted foot stays lifted. It keeps its rotation in
/// the world. The hips go with the lowest foot, and the other legs bend the way that the pose has them.
///
/// Like an additive layer, it adds to the pose that it is given: pose the character afresh before each call.
///
/// ```
/// use kinetree::rig::{BorrowedSkeleton3, FootIk3};
/// use kinetree::{FixedScene3, Transform3, Vec3, solver::NO_PARENT};
///
/// let rest = [(0.0, 1.0), (-0.2, 0.0), (0.0, -0.5), (0.0, -0.5), (0.2, 0.0), (0.0, -0.5), (0.0, -0.5)];
/// let rest = rest.map(|(x, y)| Transform3::from_xyz(x, y, 0.0));
/// let skeleton = BorrowedSkeleton3::new(&[NO_PARENT, 0, 1, 2, 0, 4, 5], &rest)?;
/// let feet = FootIk3::new(&skeleton, 0, [[1, 2, 3], [4, 5, 6]], Vec3::Y, Vec3::Z)?;
///
/// let mut scene = FixedScene3::<8>::new();
/// let body = scene.insert(None, Transform3::IDENTITY)?;
/// let nodes: [_; 7] = skeleton.insert_into_array(&mut scene, Some(body))?;
/// feet.apply_to_scene(&mut scene, &nodes, body, |foot| Some(foot.with_y(0.5 * foot.x)))?;
/// assert!(scene.world(nodes[5])?.translation().abs_diff_eq(Vec3::new(0.2, 0.5, 0.3), 1e-6));
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("plant_feet", "FootPlacement", "Grounder"))]
pub struct FootIk<D: RigSpace, const LEGS: usize = 2> {
    hips: usize,
    legs: [[usize; 3]; LEGS],
    /// Each knee's at rest, in the space of its local.
    hinges: [WideVec; LEGS],
    /// A unit vector.
    up: WideVec,
    weight: f32,
    space: PhantomData<D>,
}

impl<D: RigSpace, const LEGS: usize> FootIk<D, LEGS> {
    /// For some `legs`, each a `[thigh, knee, foot]` somewhere below `hips`, by index or by name.
    /// Other joints, such as for twist, may lie between them. The directions are the model's.
    ///
    /// A knee that is posed within 2° of straight bends as it does at rest or, if it is straight there too, `forward`.
    ///
    /// # Errors
    /// Those of [`joint`](GenericSkeleton::joint), [`RigError::NonFinite`], [`RigError::ZeroLengthBone`], [`RigError::Scene`]
    /// for a flattened joint, and [`RigError::InvalidAxis`] if `up` and `forward` are zero or in line.
    pub fn new(
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        hips: impl JointKey,
        legs: [[impl JointKey; 3]; LEGS],
        up: D::Vector,
        forward: D::Vector,
    ) -> Result<Self, RigError> {
        let (hips, keys, mut legs) = (skeleton.joint(hips)?, legs, [[0; 3]; LEGS]);
        for (joint, key) in legs.as_flattened_mut().iter_mut().zip(keys.as_flattened()) {
            *joint = skeleton.joint(key)?;
        }
        let up = finite_vector::<D>(up)?.try_normalize().ok_or(RigError::InvalidAxis)?;
        let forward =
            finite_vector::<D>(forward)?.direction_across(up).ok_or(RigError::InvalidAxis)?;
        let rest = Pose::<D, _>::new(skeleton.parents(), skeleton.rest())?;
        let mut hinges = [WideVec::ZERO; LEGS];
        for (hinge, leg) in hinges.iter_mut().zip(legs) {
            *hinge = hinge::at_rest(&rest, leg, up.cross(forward))?;
        }
        Ok(Self { hips, legs, hinges, up, weight: 1.0, space: PhantomData })
    }

    /// Moves the feet and the hips only this fraction of the way. Fade it to zero for a jump.
    /// A weight outside 0 to 1 is refused when applied, with [`RigError::InvalidWeight`].
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Plants the feet of `pose`, whose roots `body` places in the world.
    ///
    /// `ground` gets each foot's position in the world, and gives the point of the ground below or
    /// above it. With `None`, that foot stays where it is. The result tells for each foot whether
    /// it had ground, and could follow it.
    ///
    /// # Errors
    /// As [`TwoBoneIk::apply`](crate::rig::TwoBoneIk::apply). [`RigError::NotALimb`] also if a leg is
    /// not below the hips, or is part of another.
    pub fn apply(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        body: impl Into<D::Affine>,
        mut ground: impl FnMut(D::Vector) -> Option<D::Vector>,
    ) -> Result<[bool; LEGS], RigError> {
        self.solve(None, body.into(), &mut ground, &mut Pose::new(parents, pose)?)
    }

    /// As [`apply`](Self::apply), for the node of each joint. `body` is a node above them, and does not move.
    ///
    /// # Errors
    /// As [`apply`](Self::apply), with [`RigError::Scene`] also for a stale id or a sheared joint.
    /// [`RigError::NotALimb`] also if the hips are not below the body, or a node between it and a foot
    /// inherits only translation.
    pub fn apply_to_scene<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        nodes: &[NodeId],
        body: NodeId,
        mut ground: impl FnMut(D::Vector) -> Option<D::Vector>,
    ) -> Result<[bool; LEGS], RigError> {
        let mut on_nodes = *self;
        for joint in on_nodes.legs.as_flattened_mut().iter_mut().chain([&mut on_nodes.hips]) {
            RigError::check_joint(*joint, nodes.len())?;
            [*joint] = indices(scene, [nodes[*joint]])?;
        }
        on_nodes.solve(Some(body.index()), scene.world(body).map_err(refusal)?, &mut ground, scene)
    }
}
