use super::ik::Problem;
use super::joint::BASE;
use super::joints::{add_to_column, set_rest, wire};
use super::{ChainError, Goal, Joint, Joints, Solution};
use crate::math::{DAffine3, DTransform3};
use crate::scene::{Scene, Storage};
use crate::space::{DDim3, Inherit, Local, NodeId};

/// Forward and inverse kinematics for a serial chain of joints from a base to a tool, such as a robot arm.
///
/// It holds no state: each call takes the positions, one for each joint that moves and mimics none.
/// None is ever wrapped. Results and goals are in the base's frame.
/// For a tree of joints with names, see [`GenericRobot`](super::GenericRobot).
///
/// ```
/// use core::f64::consts::FRAC_PI_2;
/// use kinetree::kinematics::{Chain, Goal, Joint};
/// use kinetree::{DTransform3, DVec3, FixedDScene3};
///
/// // Two links of length 1 along x, with joints that rotate about z.
/// let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
/// let joints = [DTransform3::IDENTITY, link].map(|origin| Joint::revolute(origin, DVec3::Z));
/// let arm = Chain::new(joints, link)?;
///
/// let tool = arm.forward(&[0.0, FRAC_PI_2])?;
/// assert!(tool.translation().abs_diff_eq(DVec3::new(1.0, 1.0, 0.0), 1e-12));
///
/// let columns: Vec<[f64; 6]> = arm.jacobian(&[0.0, 0.0])?.collect();
/// assert_eq!(columns, [[0.0, 2.0, 0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0, 0.0, 1.0]]);
///
/// let solution = arm.solve(&Goal::position(DVec3::new(0.0, 5.0, 0.0)), &mut [0.0, 0.0])?;
/// assert!(!solution.is_reached());
/// assert!((solution.distance() - 3.0).abs() < 1e-3); // It stretches as far as it can.
///
/// let mut scene = FixedDScene3::<2>::new();
/// let upper = scene.insert(None, DTransform3::IDENTITY)?;
/// let lower = scene.insert(Some(upper), DTransform3::IDENTITY)?;
/// arm.apply_to_scene(&mut scene, &[upper, lower], &[FRAC_PI_2, 0.0])?;
/// assert!(scene.world(lower)?.translation().abs_diff_eq(DVec3::Y, 1e-12));
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "SerialChain", alias = "KDL", alias = "manipulator")]
pub struct Chain<J> {
    joints: J,
    /// How many of them it uses.
    length: usize,
    positions: usize,
    tool: Joint,
}

impl<J: Joints> PartialEq for Chain<J> {
    fn eq(&self, other: &Self) -> bool {
        self.joints() == other.joints() && self.tool == other.tool
    }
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
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ChainError::NonFinite`], [`ChainError::InvalidAxis`], [`ChainError::InvalidLimits`], [`ChainError::Scaled`],
    /// [`ChainError::ZeroRotation`], [`ChainError::InvalidMimic`].
    pub fn new(joints: J, tool: DTransform3) -> Result<Self, ChainError> {
        let length = joints.as_ref().len();
        Self::of_first(length, joints, tool)
    }

    pub(super) fn of_first(
        length: usize,
        mut joints: J,
        tool: DTransform3,
    ) -> Result<Self, ChainError> {
        let (used, tool) = (&mut joints.as_mut()[..length], Joint::fixed(tool));
        for (index, joint) in used.iter_mut().enumerate() {
            joint.wiring.parent = index.checked_sub(1).unwrap_or(BASE);
        }
        let positions = wire(used)?;
        tool.check(length).map(|()| Self { joints, length, positions, tool })
    }

    /// This chain with a rest posture, which inverse kinematics stays near as far as the goal allows.
    ///
    /// # Errors
    /// [`ChainError::LengthMismatch`], [`ChainError::NonFinite`].
    pub fn with_rest(mut self, positions: &[f64]) -> Result<Self, ChainError> {
        set_rest(&mut self.joints.as_mut()[..self.length], positions).map(|()| self)
    }

    /// Its joints.
    pub fn joints(&self) -> &[Joint] {
        &self.joints.as_ref()[..self.length]
    }

    /// Forward kinematics: the tool's pose at these joint positions. Limits do not apply. [`Chain`] has an example.
    ///
    /// # Errors
    /// [`ChainError::LengthMismatch`], [`ChainError::NonFinite`].
    #[doc(alias("fk", "end_effector", "forward_kinematics", "JntToCart"))]
    pub fn forward(&self, positions: &[f64]) -> Result<DAffine3, ChainError> {
        ChainError::check_length(self.positions, positions.len())?;
        let last = self.walk(positions).last().map_or(DAffine3::IDENTITY, |(_, link)| link);
        let tool = self.tool.place(&last, 0.0);
        ChainError::check_finite(tool.is_finite()).map(|()| tool)
    }

    /// The pose of the link that each joint moves, from the base outwards.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward).
    pub fn links(
        &self,
        positions: &[f64],
    ) -> Result<impl Iterator<Item = DAffine3> + Clone, ChainError> {
        self.forward(positions).map(|_| self.walk(positions).map(|(_, link)| link))
    }

    /// The columns of the geometric Jacobian: for a unit speed of each position, the tool's linear
    /// velocity and then its angular velocity. [`Chain`] has an example.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward).
    #[doc(alias = "JntToJac")]
    pub fn jacobian(
        &self,
        positions: &[f64],
    ) -> Result<impl Iterator<Item = [f64; 6]> + Clone, ChainError> {
        let (tip, links) = (self.forward(positions)?.translation(), self.walk(positions));
        let leaders = links.clone().filter(|(joint, _)| joint.is_independent());
        let columns = leaders.map(move |(joint, link)| {
            let mut column = [0.0; 6];
            add_to_column(&mut column, joint.velocity(&link, tip));
            if joint.wiring.is_mimicked {
                let follows = |other: &Joint| {
                    other.mimic().is_some() && other.wiring.leader == joint.wiring.leader
                };
                for (mimic, link) in links.clone().filter(|(other, _)| follows(other)) {
                    add_to_column(&mut column, mimic.velocity(&link, tip));
                }
            }
            column
        });
        ChainError::check_finite(columns.clone().flatten().all(f64::is_finite)).map(|()| columns)
    }

    /// Puts each of `nodes` where its joint's link is. The first one's parent is the base. Each other
    /// is somewhere below the one before, and fixed links between them are allowed for. [`Chain`] has an example.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward), [`ChainError::NotAChain`], and [`ChainError::Scene`] for a
    /// stale id or a flattened link.
    pub fn apply_to_scene(
        &self,
        scene: &mut Scene<DDim3, impl Storage>,
        nodes: &[NodeId],
        positions: &[f64],
    ) -> Result<(), ChainError> {
        ChainError::check_length(self.length, nodes.len())?;
        self.forward(positions)?;
        nodes.iter().try_for_each(|&node| scene.parent(node).map(drop))?;
        let mut locals = self.joints.scratch(Local::<DDim3>::Transform(DTransform3::IDENTITY));
        for (index, (joint, local)) in self.joints().iter().zip(locals.as_mut()).enumerate() {
            let frame = joint.local(joint.position_in(positions));
            *local = match fixed_parent(scene, nodes, index)? {
                Some(parent) => {
                    Local::Affine(scene.relative(nodes[index - 1], parent)? * frame.to_affine())
                }
                None => frame.to_transform().into(),
            };
            ChainError::check_finite(local.is_finite())?;
        }
        let mut edits = nodes.iter().zip(locals.as_mut());
        Ok(edits.try_for_each(|(&node, local)| scene.set_local(node, *local))?)
    }

    /// Inverse kinematics: moves `positions` so that the tool meets `goal`, within the limits.
    ///
    /// It stays on the branch of the positions given: an elbow or a wrist does not flip, so a goal that
    /// moves smoothly moves the arm smoothly. If the goal cannot be met there, it leaves the nearest
    /// pose on that branch. For an answer on any branch, call [`search`](Self::search). [`Goal`] has examples.
    ///
    /// # Errors
    /// Those of [`forward`](Self::forward), and [`ChainError::InvalidGoal`]. Being out of reach is no error.
    #[doc(alias("ik", "inverse_kinematics", "CartToJnt"))]
    pub fn solve(&self, goal: &Goal, positions: &mut [f64]) -> Result<Solution, ChainError> {
        self.solve_by(goal, positions, |problem| problem.solve())
    }

    /// Inverse kinematics on any branch, for a move that is planned and not followed at once.
    ///
    /// It starts from the positions given, and if that fails, from others ever further away. If it
    /// finds no answer it leaves its best pose. [`Solution::has_left_branch`] tells of a jump.
    ///
    /// ```
    /// # use kinetree::{DTransform3, DVec3};
    /// # use kinetree::kinematics::{Chain, Goal, Joint};
    /// let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    /// let shoulder = Joint::revolute(DTransform3::IDENTITY, DVec3::Z).with_limits(-1.0, 1.0);
    /// let arm = Chain::new([shoulder, Joint::revolute(link, DVec3::Z)], link)?;
    ///
    /// // The shoulder cannot go to 1.2, so only the other side of the elbow will do.
    /// let goal = Goal::position(arm.forward(&[1.2, -1.0])?.translation());
    /// let mut positions = [0.9, -1.0];
    /// assert!(!arm.solve(&goal, &mut positions)?.is_reached());
    /// let solution = arm.search(&goal, &mut positions)?;
    /// assert!(solution.is_reached() && solution.has_left_branch());
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve).
    #[doc(alias("TRAC-IK", "global_ik"))]
    pub fn search(&self, goal: &Goal, positions: &mut [f64]) -> Result<Solution, ChainError> {
        self.solve_by(goal, positions, |problem| problem.search())
    }

    /// One period of a control loop: moves `positions` towards `goal` as far as the joints can go in `seconds`.
    /// See [`GenericRobot::step`](super::GenericRobot::step).
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`ChainError::NegativeTimeStep`].
    pub fn step(
        &self,
        goal: &Goal,
        seconds: f64,
        positions: &mut [f64],
    ) -> Result<Solution, ChainError> {
        self.solve_by(goal, positions, |problem| problem.step(seconds))
    }

    fn solve_by(
        &self,
        goal: &Goal,
        positions: &mut [f64],
        method: impl FnOnce(Problem<'_>) -> Result<Solution, ChainError>,
    ) -> Result<Solution, ChainError> {
        ChainError::check_length(self.positions, positions.len())?;
        let goals = [(self.length.checked_sub(1).unwrap_or(BASE), *goal)];
        method(Problem::new(self.joints(), &self.tool, &goals, positions, &mut J::workspace())?)
    }

    /// Each joint with its link's pose.
    fn walk(&self, positions: &[f64]) -> impl Iterator<Item = (&Joint, DAffine3)> + Clone {
        self.joints().iter().scan(DAffine3::IDENTITY, move |link, joint| {
            *link = joint.place(link, joint.position_in(positions));
            Some((joint, *link))
        })
    }
}

/// The parent of a joint's node, if that is a fixed link and not the link before.
fn fixed_parent(
    scene: &Scene<DDim3, impl Storage>,
    nodes: &[NodeId],
    joint: usize,
) -> Result<Option<NodeId>, ChainError> {
    let (mut node, parent) = (nodes[joint], scene.parent(nodes[joint])?);
    let before = joint.checked_sub(1).map_or(parent, |before| Some(nodes[before]));
    loop {
        let above = scene.parent(node)?;
        let follows = above.is_none() || scene.inherit(node)? == Inherit::All;
        if follows && above == before {
            return Ok(parent.filter(|_| parent != before));
        }
        node = above.filter(|_| follows).ok_or(ChainError::NotAChain { joint })?;
    }
}
