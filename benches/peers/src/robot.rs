//! The G1 humanoid: the pose of every link, and both hands at once.

use std::hint::black_box;
use std::path::Path;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use kinetree::kinematics::{Goal, JointKind, Robot, Workspace};

use crate::harness::{Workload, flatten};
use crate::ik::{POSES, is_near, isometry};
use crate::support::Random;

/// Many postures in turn, so that no branch is learnt.
const POSTURES: usize = 64;

fn with_g1(workload: fn(Robot) -> Workload) -> Workload {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/urdf/g1.urdf");
    if path.exists() {
        workload(kinetree_urdf::from_path(path).unwrap())
    } else {
        Workload::skipped("../shared/urdf/g1.urdf is absent".into())
    }
}

fn postures(robot: &Robot, count: usize) -> Vec<Vec<f64>> {
    let mut random = Random(1);
    let mut position = |link: usize| {
        let (min, max) = robot.joints()[link].limits();
        min + (max - min) * f64::from(random.between(0.0, 1.0))
    };
    (0..count).map(|_| robot.position_links().map(&mut position).collect()).collect()
}

/// A link for a loop that knows the G1: its joints are fixed or turn about x, y or z, and few origins are turned.
struct Link {
    parent: usize,
    offset: DVec3,
    tilt: Option<DMat3>,
    /// The position's index, and the axis's.
    turn: Option<(usize, usize)>,
}

fn glam_links(robot: &Robot) -> Vec<Link> {
    let link = |(link, joint): (usize, &kinetree::kinematics::Joint)| {
        let (origin, position) =
            (joint.origin(), robot.position_links().position(|other| other == link));
        let rotation = DQuat::from_array(origin.rotation.to_array());
        let axis = joint.axis().to_array().iter().position(|&part| part == 1.0).unwrap();
        Link {
            parent: robot.parent(link).unwrap(),
            offset: origin.translation.to_array().into(),
            tilt: (rotation != DQuat::IDENTITY).then(|| DMat3::from_quat(rotation)),
            turn: position.map(|position| (position, axis)),
        }
    };
    robot.joints().iter().enumerate().skip(1).map(link).collect()
}

fn glam_forward(links: &[Link], positions: &[f64], worlds: &mut [DAffine3]) {
    for (index, link) in links.iter().enumerate() {
        let parent = worlds[link.parent];
        let DMat3 { mut x_axis, mut y_axis, mut z_axis } =
            link.tilt.map_or(parent.matrix3, |tilt| parent.matrix3 * tilt);
        if let Some((position, axis)) = link.turn {
            let (sin, cos) = positions[position].sin_cos();
            let turned = |a: DVec3, b: DVec3| (a * cos + b * sin, b * cos - a * sin);
            match axis {
                0 => (y_axis, z_axis) = turned(y_axis, z_axis),
                1 => (z_axis, x_axis) = turned(z_axis, x_axis),
                _ => (x_axis, y_axis) = turned(x_axis, y_axis),
            }
        }
        worlds[index + 1] =
            DAffine3::from_cols(x_axis, y_axis, z_axis, parent.transform_point3(link.offset));
    }
}

/// With its nodes in the links' order.
fn k_tree(robot: &Robot) -> (k::Chain<f64>, Vec<k::Node<f64>>) {
    let mut nodes: Vec<k::Node<f64>> = Vec::new();
    for (link, joint) in robot.joints().iter().enumerate() {
        let axis = k::nalgebra::Unit::new_normalize(joint.axis().to_array().into());
        let is_fixed = joint.kind() == JointKind::Fixed;
        let kind = if is_fixed { k::JointType::Fixed } else { k::JointType::Rotational { axis } };
        let origin =
            isometry(&DAffine3::from_cols_array(&joint.origin().to_affine().to_cols_array()));
        nodes.push(k::NodeBuilder::new().joint_type(kind).origin(origin).into_node());
        robot.parent(link).inspect(|&parent| nodes[link].set_parent(&nodes[parent]));
    }
    (k::Chain::from_nodes(nodes.clone()), nodes)
}

pub fn forward() -> Workload {
    with_g1(|robot| {
        let (mut workload, count) = (Workload::new(POSTURES), robot.joints().len());
        let narrow = |entries: [f64; 12]| entries.map(|entry| entry as f32);
        let (links, tree, all) = (glam_links(&robot), k_tree(&robot), postures(&robot, POSTURES));
        workload.add(
            "kinetree",
            (robot, all.clone(), vec![kinetree::DAffine3::IDENTITY; count]),
            |(robot, all, links)| {
                all.iter().for_each(|positions| robot.forward(positions, black_box(links)).unwrap())
            },
            move |(_, _, links)| flatten(links, |link| narrow(link.to_cols_array())),
        );
        workload.add(
            "glam",
            (links, all.clone(), vec![DAffine3::IDENTITY; count]),
            |(links, all, worlds)| {
                all.iter().for_each(|positions| glam_forward(links, positions, black_box(worlds)))
            },
            move |(_, _, worlds)| flatten(worlds, |world| narrow(world.to_cols_array())),
        );
        workload.add(
            "k",
            (tree, all),
            |((chain, _), all)| {
                for positions in all {
                    chain.set_joint_positions_unchecked(positions);
                    black_box(chain.update_transforms());
                }
            },
            |((_, nodes), _)| {
                flatten(nodes, |node| {
                    let matrix = node.world_transform().unwrap().to_homogeneous();
                    std::array::from_fn::<_, 12, _>(|i| matrix[(i % 3, i / 3)] as f32)
                })
            },
        );
        workload
    })
}

/// From the middle of each range. The glam loop gives the goals and judges the answers.
pub fn inverse() -> Workload {
    with_g1(|robot| {
        let mut workload = Workload::new(POSES).with_rounds(3);
        let (links, hands) = (
            glam_links(&robot),
            ["left_rubber_hand", "right_rubber_hand"].map(|name| robot.link(name).unwrap()),
        );
        let hands_at = |positions: &[f64]| {
            let mut worlds = vec![DAffine3::IDENTITY; links.len() + 1];
            glam_forward(&links, positions, &mut worlds);
            hands.map(|hand| worlds[hand])
        };
        let goals: Vec<[DAffine3; 2]> =
            postures(&robot, POSES).iter().map(|at| hands_at(at)).collect();
        let limits: Vec<_> =
            robot.position_links().map(|link| robot.joints()[link].limits()).collect();
        let middle: Vec<f64> = limits.iter().map(|(min, max)| (min + max) / 2.0).collect();

        let (mut workspace, mut positions) = (Workspace::new(), middle.clone());
        let mut search = move |poses: &[DAffine3; 2], answer: &mut dyn FnMut(&[f64])| {
            let goal = |i: usize| {
                Goal::pose(kinetree::DAffine3::from_cols_array(&poses[i].to_cols_array()))
            };
            positions.copy_from_slice(&middle);
            _ = robot
                .search(&[0, 1].map(|i| (hands[i], goal(i))), &mut positions, &mut workspace)
                .unwrap();
            answer(&positions);
        };
        let mut solved = 0;
        for poses in &goals {
            search(poses, &mut |answer| {
                let is_allowed =
                    answer.iter().zip(&limits).all(|(q, (min, max))| (min..=max).contains(&q));
                solved += usize::from(
                    is_allowed
                        && hands_at(answer)
                            .iter()
                            .zip(poses)
                            .all(|(hand, goal)| is_near(hand, goal)),
                );
            });
        }
        workload.remark("kinetree", format!("{:.2}% solved", 100.0 * solved as f64 / POSES as f64));
        let run = move |goals: &mut Vec<_>| {
            goals.iter().for_each(|poses| search(poses, &mut |answer| _ = black_box(answer)))
        };
        workload.add("kinetree", goals, run, |_| vec![0.0]);
        workload
    })
}
