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

/// Forward and inverse kinematics for a serial chain of joints from a base to a tool, such as a robot arm.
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
    /// ```
    /// # use kinetree::{DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Joint};
    /// let base = Joint::revolute(DTransform3::IDENTITY, DVec3::Z);
    /// let lift = Joint::prismatic(DTransform3::from_xyz(0.0, 0.0, 0.25), DVec3::Z).with_limits(0.0, 0.5);
    /// let crane = Chain::new([base, lift], DTransform3::from_xyz(1.0, 0.0, 0.0))?;
    /// assert_eq!(crane.forward(&[0.0, 0.5])?.translation(), DVec3::new(1.0, 0.0, 0.75));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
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

    /// Forward kinematics: the tool's pose at these joint positions. Limits do not apply.
    ///
    /// ```
    /// # use kinetree::{DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Joint};
    /// # use core::f64::consts::FRAC_PI_2;
    /// # let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// # let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
    /// # let arm = Chain::new(joints, link)?;
    /// // `arm` has two links of length 1 along x, with joints that rotate about z.
    /// let tool = arm.forward(&[0.0, FRAC_PI_2])?;
    /// assert!(tool.translation().abs_diff_eq(DVec3::new(1.0, 1.0, 0.0), 1e-12));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`ChainError::LengthMismatch`], [`ChainError::NonFinite`].
    #[doc(alias("fk", "end_effector", "forward_kinematics", "JntToCart"))]
    pub fn forward(&self, positions: &[f64]) -> Result<DAffine3, ChainError> {
        Ok(self.tool_frame(positions)?.to_affine())
    }

    /// The pose of the link that each joint moves, from the base outwards.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward).
    pub fn links(
        &self,
        positions: &[f64],
    ) -> Result<impl Iterator<Item = DAffine3> + Clone, ChainError> {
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
    /// ```
    /// # use kinetree::{DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Joint};
    /// # let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// # let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
    /// # let arm = Chain::new(joints, link)?;
    /// // `arm` has two links of length 1 along x, with joints that rotate about z.
    /// let columns: Vec<[f64; 6]> = arm.jacobian(&[0.0, 0.0])?.collect();
    /// assert_eq!(columns, [[0.0, 2.0, 0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0, 0.0, 1.0]]);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward).
    #[doc(alias = "JntToJac")]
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
    /// ```
    /// # use kinetree::{DTransform3, DVec3, FixedDScene3};
    /// # use kinetree::kinematics::{Chain, Joint};
    /// # use core::f64::consts::FRAC_PI_2;
    /// # let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// # let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
    /// # let arm = Chain::new(joints, link)?;
    /// // `arm` has two links of length 1 along x, with joints that rotate about z.
    /// let mut scene = FixedDScene3::<2>::new();
    /// let upper = scene.insert(None, DTransform3::IDENTITY)?;
    /// let lower = scene.insert(Some(upper), DTransform3::IDENTITY)?;
    /// arm.apply_to_scene(&mut scene, &[upper, lower], &[FRAC_PI_2, 0.0])?;
    /// assert!(scene.world(lower)?.translation().abs_diff_eq(DVec3::Y, 1e-12));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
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
    /// ```
    /// # use kinetree::{DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Goal, Joint};
    /// # let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// # let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
    /// # let arm = Chain::new(joints, link)?;
    /// // `arm` has two links of length 1 along x, with joints that rotate about z.
    /// let mut positions = [0.0, 0.0];
    /// let solution = arm.solve(&Goal::position(DVec3::new(0.0, 5.0, 0.0)), &mut positions)?;
    /// assert!(!solution.is_reached());
    /// assert!((solution.distance() - 3.0).abs() < 1e-3); // It stretches as far as it can.
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward), and [`ChainError::InvalidGoal`]. Being out of reach is no error.
    #[doc(alias("ik", "inverse_kinematics", "TRAC-IK", "CartToJnt"))]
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
