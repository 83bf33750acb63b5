#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::joint::rigid;
use super::search::search;
use super::{ChainError, Goal, Joint, Solution};
use crate::math::rigid::{Rigid, cross};
use crate::math::{DAffine3, DTransform3};
use crate::scene::{Scene, Storage};
use crate::space::{DDim3, NodeId};

/// What a [`Chain`] keeps its joints in: an array, or with `alloc` a `Vec`. Sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Joints: AsRef<[Joint]> + AsMut<[Joint]> + Scratch {}

pub(crate) trait Scratch {
    /// One item for each joint.
    fn scratch<T: Copy>(&self, item: T) -> impl AsMut<[T]>;
}

impl<const N: usize> Joints for [Joint; N] {}

impl<const N: usize> Scratch for [Joint; N] {
    fn scratch<T: Copy>(&self, item: T) -> impl AsMut<[T]> {
        [item; N]
    }
}

#[cfg(feature = "alloc")]
impl Joints for Vec<Joint> {}

#[cfg(feature = "alloc")]
impl Scratch for Vec<Joint> {
    fn scratch<T: Copy>(&self, item: T) -> impl AsMut<[T]> {
        alloc::vec![item; self.len()]
    }
}

/// A serial chain of joints from a base to a tool, such as a robot arm.
///
/// It holds no state: each call takes the positions, one for each joint, and none is ever wrapped.
/// Results and goals are in the base's frame. The [module](super) has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "SerialChain", alias = "KDL", alias = "manipulator")]
pub struct Chain<J> {
    joints: J,
    tool: DTransform3,
}

impl<J: Joints> Chain<J> {
    /// The joints go from the base outwards, and `tool` is in the last one's frame.
    ///
    /// # Errors
    /// [`ChainError::NonFinite`], [`ChainError::InvalidAxis`], [`ChainError::InvalidLimits`], [`ChainError::Scaled`].
    pub fn new(mut joints: J, tool: DTransform3) -> Result<Self, ChainError> {
        joints
            .as_mut()
            .iter_mut()
            .enumerate()
            .try_for_each(|(index, joint)| joint.prepare(index))?;
        Ok(Self { tool: rigid(tool, joints.as_ref().len())?, joints })
    }

    /// Its joints.
    pub fn joints(&self) -> &[Joint] {
        self.joints.as_ref()
    }

    /// Where the tool is. Limits do not apply.
    ///
    /// # Errors
    /// [`ChainError::LengthMismatch`], [`ChainError::NonFinite`].
    #[doc(alias = "fk", alias = "end_effector")]
    pub fn forward(&self, positions: &[f64]) -> Result<DAffine3, ChainError> {
        Ok(self.tool_frame(positions)?.to_affine())
    }

    /// Where the link that each joint moves is, from the base outwards.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward).
    pub fn links(&self, positions: &[f64]) -> Result<impl Iterator<Item = DAffine3>, ChainError> {
        self.tool_frame(positions)?;
        Ok(self.joints().iter().zip(positions).scan(
            Rigid::IDENTITY,
            |frame, (joint, &position)| {
                joint.advance(frame, position);
                Some(frame.to_affine())
            },
        ))
    }

    /// The columns of the geometric Jacobian: for a unit speed of each joint, the tool's linear
    /// velocity and then its angular velocity.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward).
    pub fn jacobian(
        &self,
        positions: &[f64],
    ) -> Result<impl Iterator<Item = [f64; 6]> + Clone, ChainError> {
        let tip = self.tool_frame(positions)?.translation;
        let columns = self.joints().iter().zip(positions).scan(
            Rigid::IDENTITY,
            move |frame, (joint, &position)| {
                let axis = joint.advance(frame, position);
                let linear = if joint.slides { axis } else { cross(axis, tip - frame.translation) };
                let [x, y, z] = if joint.slides { [0.0; 3] } else { axis.to_array() };
                Some([linear.x, linear.y, linear.z, x, y, z])
            },
        );
        ChainError::check_finite(columns.clone().flatten().all(f64::is_finite)).map(|()| columns)
    }

    /// Gives each of `nodes` its joint's local. Each should be the child of the one before, and the
    /// first a child of the base.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward), and [`ChainError::Scene`] for a stale id.
    pub fn apply_to_scene(
        &self,
        scene: &mut Scene<DDim3, impl Storage>,
        nodes: &[NodeId],
        positions: &[f64],
    ) -> Result<(), ChainError> {
        self.check_length(nodes.len())?;
        self.tool_frame(positions)?;
        let mut scratch = self.joints.scratch(DTransform3::IDENTITY);
        for ((local, joint), &position) in
            scratch.as_mut().iter_mut().zip(self.joints()).zip(positions)
        {
            let mut frame = Rigid::IDENTITY;
            joint.advance(&mut frame, position);
            (local.translation, local.rotation) = (frame.translation, frame.rotation);
        }
        Ok(scene.set_locals(nodes, scratch.as_mut())?)
    }

    /// Inverse kinematics: moves `positions` so that the tool meets `goal`, within the limits.
    ///
    /// It starts from the positions given and looks further away only if that fails, so a goal that
    /// moves smoothly moves the arm smoothly. If it finds no answer it leaves its best pose.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward), and [`ChainError::InvalidGoal`]. Being out of reach is no error.
    #[doc(alias = "ik", alias = "inverse_kinematics", alias = "TRAC-IK")]
    pub fn solve(&self, goal: &Goal, positions: &mut [f64]) -> Result<Solution, ChainError> {
        self.check_length(positions.len())?;
        ChainError::check_finite(positions.iter().all(|position| position.is_finite()))?;
        search(
            self.joints(),
            &self.tool,
            goal,
            positions,
            self.joints.scratch(Default::default()).as_mut(),
        )
    }

    fn check_length(&self, found: usize) -> Result<(), ChainError> {
        let expected = self.joints().len();
        if found == expected { Ok(()) } else { Err(ChainError::LengthMismatch { expected, found }) }
    }

    fn tool_frame(&self, positions: &[f64]) -> Result<Rigid, ChainError> {
        self.check_length(positions.len())?;
        let mut frame = Rigid::IDENTITY;
        for (joint, &position) in self.joints().iter().zip(positions) {
            joint.advance(&mut frame, position);
        }
        let tool = frame.then(Rigid::of(&self.tool));
        ChainError::check_finite(tool.translation.is_finite() && tool.rotation.is_finite())
            .map(|()| tool)
    }
}
