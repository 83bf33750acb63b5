//! The robot's type, and what it tells of itself.

use crate::kinematics::joint::BASE;
use crate::kinematics::joints::set_rest;
use crate::kinematics::{ChainError, Joint, Joints};

/// A tree of named links, each on a [`Joint`], such as a URDF file describes. Use it as a `Robot` or a [`FixedRobot`].
///
/// A link and the joint that carries it have one index, and the root's is 0. The robot holds no state: each call takes
/// the *positions*, one for each joint that moves and mimics none, in the links' order. Results and goals are in the root's frame.
///
/// ```
/// use kinetree::kinematics::{FixedRobot, FixedWorkspace, Goal, Joint, Link};
/// use kinetree::{DTransform3, DVec3};
///
/// const fn rail(y: f64) -> Joint {
///     Joint::prismatic(DTransform3::from_xyz(0.0, y, 0.0), DVec3::X).with_limits(0.0, 2.0)
/// }
/// static ROBOT: FixedRobot<4> = match FixedRobot::new([
///     Link::root("base"),
///     Link::new("waist", 0, Joint::continuous(DTransform3::IDENTITY, DVec3::Z)),
///     Link::new("left hand", 1, rail(0.5)),
///     Link::new("right hand", 1, rail(-0.5)),
/// ]) {
///     Ok(robot) => robot,
///     Err(_) => panic!("the robot is not valid"),
/// };
///
/// let goals = [(2, Goal::position(DVec3::new(-0.5, 1.0, 0.0))), (3, Goal::position(DVec3::new(0.5, 2.0, 0.0)))];
/// let (mut positions, mut workspace) = ([0.0; 3], FixedWorkspace::<4, 2>::new());
/// assert!(ROBOT.search(&goals, &mut positions, &mut workspace)?.is_reached());
/// assert!((positions[0].to_degrees() - 90.0).abs() < 1e-3);
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("RobotModel", "KinematicTree", "URDF"))]
pub struct GenericRobot<J: Joints> {
    pub(super) joints: J,
    pub(super) names: J::Names,
    pub(super) size: Size,
}

impl<J: Joints> PartialEq for GenericRobot<J> {
    fn eq(&self, other: &Self) -> bool {
        self.joints() == other.joints()
            && self.names == other.names
            && (0..self.joints().len()).all(|link| self.parent(link) == other.parent(link))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub positions: usize,
    /// No coordinate of a link exceeds `extent` plus `gain` times the sum of the positions' sizes.
    pub extent: f64,
    pub gain: f64,
}

/// A [robot](GenericRobot) on the heap, such as `kinetree-urdf` gives.
#[cfg(feature = "alloc")]
pub type Robot = GenericRobot<alloc::vec::Vec<Joint>>;

/// A [robot](GenericRobot) of `N` links that needs no allocator. It can be a static.
pub type FixedRobot<const N: usize> = GenericRobot<[Joint; N]>;

impl<J: Joints> GenericRobot<J> {
    /// This robot with a rest posture, which inverse kinematics stays near as far as the goals allow.
    /// For a static, use [`Joint::with_rest`].
    ///
    /// # Errors
    /// [`ChainError::LengthMismatch`], [`ChainError::NonFinite`].
    pub fn with_rest(mut self, positions: &[f64]) -> Result<Self, ChainError> {
        set_rest(self.joints.as_mut(), positions).map(|()| self)
    }

    /// The joint of each link. The root's is a fixed one.
    pub fn joints(&self) -> &[Joint] {
        self.joints.as_ref()
    }

    /// How many positions the calls take.
    #[doc(alias("dof", "nq"))]
    pub const fn position_count(&self) -> usize {
        self.size.positions
    }

    /// For each position, the index of the link whose joint it is.
    pub fn position_links(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.joints().len()).filter(|&link| self.joints()[link].is_independent())
    }

    /// A link's parent. `None` for the root, or an index out of range.
    pub fn parent(&self, link: usize) -> Option<usize> {
        Some(self.joints().get(link)?.wiring.parent).filter(|&parent| parent != BASE)
    }

    /// A link's name.
    pub fn name(&self, link: usize) -> Option<&str> {
        Some(self.names.as_ref().get(link)?[0].as_ref())
    }

    /// The name of a link's joint.
    pub fn joint_name(&self, link: usize) -> Option<&str> {
        Some(self.names.as_ref().get(link)?[1].as_ref())
    }

    /// The index of the first link of this name.
    ///
    /// # Errors
    /// [`ChainError::UnknownLink`].
    #[doc(alias = "find")]
    pub fn link(&self, name: &str) -> Result<usize, ChainError> {
        let mut links = 0..self.joints().len();
        links.find(|&link| self.name(link) == Some(name)).ok_or(ChainError::UnknownLink)
    }

    /// The index among the positions of the joint of this name.
    ///
    /// # Errors
    /// [`ChainError::UnknownPosition`], also for a fixed joint or a mimic.
    pub fn position_index(&self, joint_name: &str) -> Result<usize, ChainError> {
        let is_named = |link| self.joint_name(link) == Some(joint_name);
        self.position_links().position(is_named).ok_or(ChainError::UnknownPosition)
    }

    pub(super) fn check_link(&self, link: usize) -> Result<(), ChainError> {
        self.joints().get(link).map(drop).ok_or(ChainError::LinkOutOfRange { link })
    }
}
