//! Inverse kinematics for seeded reachable poses, from the middle of each range.

use std::array::from_fn;
use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use kinetree::kinematics::{Chain, Goal, Joint};
use oxictl::kinematics::inverse::{NumericalIkConfig, NumericalIkRobot, numerical_ik};

use crate::harness::Workload;
use crate::support::Random;

pub const POSES: usize = 2_000;
const TOLERANCE: f64 = 1e-5;
const RESTARTS: usize = 100;

/// Each joint is Rx(alpha) · T(a, 0, d) · Rz(position).
#[derive(Clone, Copy)]
struct Arm<const N: usize> {
    origins: [DAffine3; N],
    limits: [(f64, f64); N],
    tool: f64,
}

pub fn ur5() -> Workload {
    let links = [
        (0.0, 0.089159, 0.0),
        (0.0, 0.0, 90.0),
        (-0.425, 0.0, 0.0),
        (-0.39225, 0.10915, 0.0),
        (0.0, 0.09465, 90.0),
        (0.0, 0.0823, -90.0),
    ];
    workload(Arm::new(links, [(-PI, PI); 6], 0.0))
}

pub fn panda() -> Workload {
    let links = [
        (0.0, 0.333, 0.0),
        (0.0, 0.0, -90.0),
        (0.0, 0.316, 90.0),
        (0.0825, 0.0, 90.0),
        (-0.0825, 0.384, -90.0),
        (0.0, 0.0, 90.0),
        (0.088, 0.0, 90.0),
    ];
    let wide = (-2.8973, 2.8973);
    let limits = [wide, (-1.7628, 1.7628), wide, (-3.0718, -0.0698), wide, (-0.0175, 3.7525), wide];
    workload(Arm::new(links, limits, 0.107))
}

impl<const N: usize> Arm<N> {
    fn new(links: [(f64, f64, f64); N], limits: [(f64, f64); N], tool: f64) -> Self {
        let origins = links.map(|(a, d, alpha)| {
            DAffine3::from_rotation_x(alpha.to_radians())
                * DAffine3::from_translation(DVec3::new(a, 0.0, d))
        });
        Self { origins, limits, tool }
    }

    /// Each link's frame, and the tool's.
    fn frames(&self, positions: &[f64; N]) -> ([DAffine3; N], DAffine3) {
        let mut frame = DAffine3::IDENTITY;
        let links = from_fn(|i| {
            frame *= self.origins[i];
            let ((sin, cos), DMat3 { x_axis, y_axis, .. }) =
                (positions[i].sin_cos(), frame.matrix3);
            (frame.matrix3.x_axis, frame.matrix3.y_axis) =
                (x_axis * cos + y_axis * sin, y_axis * cos - x_axis * sin);
            frame
        });
        frame.translation += frame.matrix3.z_axis * self.tool;
        (links, frame)
    }

    fn random(&self, random: &mut Random) -> [f64; N] {
        self.limits.map(|(min, max)| min + (max - min) * f64::from(random.between(0.0, 1.0)))
    }

    /// The middle, and then the peers' restarts.
    fn starts(self) -> impl Iterator<Item = [f64; N]> {
        let mut random = Random(2);
        std::iter::once(self.middle()).chain((0..RESTARTS).map(move |_| self.random(&mut random)))
    }

    fn middle(&self) -> [f64; N] {
        self.limits.map(|(min, max)| (min + max) / 2.0)
    }

    fn meets(&self, positions: &[f64; N], goal: &DAffine3) -> bool {
        is_near(&self.frames(positions).1, goal)
            && positions
                .iter()
                .zip(self.limits)
                .all(|(position, (min, max))| (min..=max).contains(position))
    }
}

pub fn is_near(tool: &DAffine3, goal: &DAffine3) -> bool {
    let turn = DQuat::from_mat3(&(goal.matrix3 * tool.matrix3.transpose()));
    tool.translation.distance(goal.translation) <= TOLERANCE
        && 2.0 * turn.xyz().length().asin() <= TOLERANCE
}

fn workload<const N: usize>(arm: Arm<N>) -> Workload {
    let mut workload = Workload::new(POSES).with_rounds(3);
    let mut random = Random(1);
    let goals: Vec<DAffine3> = (0..POSES).map(|_| arm.frames(&arm.random(&mut random)).1).collect();

    let ours = |affine: &DAffine3| kinetree::DAffine3::from_cols_array(&affine.to_cols_array());
    let joints: [Joint; N] = from_fn(|i| {
        let (min, max) = arm.limits[i];
        Joint::revolute(ours(&arm.origins[i]).nearest_transform(), kinetree::DVec3::Z)
            .with_limits(min, max)
    });
    let chain = Chain::new(joints, kinetree::DTransform3::from_xyz(0.0, 0.0, arm.tool)).unwrap();
    add(&mut workload, "kinetree", arm, &goals, move |goal| {
        let mut positions = arm.middle();
        chain
            .search(&Goal::pose(ours(goal)), &mut positions)
            .unwrap()
            .is_reached()
            .then_some(positions)
    });

    let config = NumericalIkConfig {
        max_iter: 20,
        eps_pos: TOLERANCE,
        eps_rot: TOLERANCE,
        lambda: 1e-3,
        step_size: 1.0,
        jl_weight: 0.0,
    };
    add(&mut workload, "oxictl", arm, &goals, move |goal| {
        let (rotation, place) =
            (goal.matrix3.transpose().to_cols_array_2d(), goal.translation.to_array());
        // It also takes a half turn for no error, so its best user checks each answer.
        let mut answers = arm
            .starts()
            .filter_map(|start| numerical_ik(&arm, &start, &rotation, &place, &config).ok());
        answers.find(|answer| arm.meets(&answer.q, goal)).map(|answer| answer.q)
    });

    let (chain, solver) = (k_chain(&arm), k::JacobianIkSolver::new(TOLERANCE, TOLERANCE, 0.5, 40));
    add(&mut workload, "k", arm, &goals, move |goal| {
        let goal = isometry(goal);
        arm.starts().find_map(|start| {
            chain.set_joint_positions_clamped(&start);
            k::InverseKinematicsSolver::solve(&solver, &chain, &goal).ok()?;
            chain.joint_positions().try_into().ok()
        })
    });
    workload
}

fn add<const N: usize>(
    workload: &mut Workload,
    name: &'static str,
    arm: Arm<N>,
    goals: &[DAffine3],
    solve: impl Fn(&DAffine3) -> Option<[f64; N]> + 'static,
) {
    let solved = goals
        .iter()
        .filter(|goal| solve(goal).is_some_and(|answer| arm.meets(&answer, goal)))
        .count();
    workload.remark(name, format!("{:.2}% solved", 100.0 * solved as f64 / POSES as f64));
    // An arm has many answers, so they are judged above and not compared.
    workload.add(
        name,
        goals.to_vec(),
        move |goals| goals.iter().for_each(|goal| _ = std::hint::black_box(solve(goal))),
        |_| vec![0.0],
    );
}

impl<const N: usize> NumericalIkRobot<f64, N> for Arm<N> {
    fn fk(&self, positions: &[f64; N]) -> ([[f64; 3]; 3], [f64; 3]) {
        let tool = self.frames(positions).1;
        (tool.matrix3.transpose().to_cols_array_2d(), tool.translation.to_array())
    }

    fn jacobian(&self, positions: &[f64; N]) -> [[f64; N]; 6] {
        let (links, tool) = self.frames(positions);
        let columns = links.map(|link| {
            [link.matrix3.z_axis.cross(tool.translation - link.translation), link.matrix3.z_axis]
        });
        from_fn(|row| from_fn(|joint| columns[joint][row / 3][row % 3]))
    }

    fn q_min(&self) -> [f64; N] {
        self.limits.map(|limits| limits.0)
    }

    fn q_max(&self) -> [f64; N] {
        self.limits.map(|limits| limits.1)
    }
}

pub fn isometry(affine: &DAffine3) -> k::Isometry3<f64> {
    let (DVec3 { x, y, z }, turn) = (affine.translation, DQuat::from_mat3(&affine.matrix3));
    let turn = k::nalgebra::Quaternion::new(turn.w, turn.x, turn.y, turn.z);
    k::Isometry3::from_parts(
        k::Translation3::new(x, y, z),
        k::UnitQuaternion::from_quaternion(turn),
    )
}

fn k_chain<const N: usize>(arm: &Arm<N>) -> k::SerialChain<f64> {
    let joints = arm.origins.iter().zip(arm.limits).map(|(origin, (min, max))| {
        let joint = k::NodeBuilder::new()
            .joint_type(k::JointType::Rotational { axis: k::Vector3::z_axis() });
        joint.origin(isometry(origin)).limits(Some((min..=max).into())).into_node()
    });
    let tool =
        k::NodeBuilder::new().translation(k::Translation3::new(0.0, 0.0, arm.tool)).into_node();
    let nodes: Vec<k::Node<f64>> = joints.chain([tool]).collect();
    nodes.windows(2).for_each(|pair| pair[1].set_parent(&pair[0]));
    k::SerialChain::new_unchecked(k::Chain::from_nodes(nodes))
}
