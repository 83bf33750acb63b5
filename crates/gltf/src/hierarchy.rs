//! The file's nodes as a skeleton.

use gltf_json::Node;
use kinetree::rig::Skeleton3;
use kinetree::solver::NO_PARENT;
use kinetree::{Quat, Scene3, SceneError, Transform3, Vec3};

use crate::document::{Document, Entry, entry};
use crate::error::{Context, ErrorKind, Result, invalid};
use crate::matrix;

pub(crate) struct Hierarchy {
    pub skeleton: Skeleton3,
    pub node_joints: Vec<usize>,
    /// By node: whether it took two joints.
    pub is_sheared: Vec<bool>,
}

impl Hierarchy {
    pub(crate) fn read(document: &Document) -> Result<Self> {
        let nodes = &document.nodes;
        let node_parents = parents(nodes)?;
        let (mut node_joints, mut is_sheared) = (vec![0; nodes.len()], vec![false; nodes.len()]);
        let (mut parents, mut rest, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for index in depth_first(&node_parents)? {
            let node = &nodes[index];
            document.check_extensions(&node.extensions).within("node", index)?;
            let (shear, local) = locals(node).within("node", index)?;
            let mut parent = match node_parents[index] {
                NO_PARENT => NO_PARENT,
                parent => node_joints[parent as usize] as u32,
            };
            let own = (local, node.name.as_deref().unwrap_or_default());
            for (local, name) in shear.map(|local| (local, "")).into_iter().chain([own]) {
                parents.push(parent);
                parent = rest.len() as u32;
                rest.push(local);
                names.push(name);
            }
            (node_joints[index], is_sheared[index]) = (rest.len() - 1, shear.is_some());
        }
        let skeleton = Skeleton3::new(parents, rest).and_then(|bare| bare.with_names(names));
        Ok(Self { skeleton: skeleton.map_err(invalid)?, node_joints, is_sheared })
    }
}

fn parents(nodes: &[Entry<Node>]) -> Result<Vec<u32>> {
    let mut parents = vec![NO_PARENT; nodes.len()];
    for (node, parent) in nodes.iter().zip(0..) {
        for child in node.children.iter().flatten() {
            let earlier = *entry(&parents, child.value(), "node").within("node", parent)?;
            if earlier != NO_PARENT && earlier != parent {
                let message = format!("node {child} has two parents, {earlier} and {parent}");
                return Err(ErrorKind::Hierarchy.error(message));
            }
            parents[child.value()] = parent;
        }
    }
    Ok(parents)
}

fn depth_first(parents: &[u32]) -> Result<Vec<usize>> {
    match Scene3::from_parents(parents, &vec![Transform3::IDENTITY; parents.len()]) {
        Ok(scene) => Ok(scene.iter().map(|id| id.index()).collect()),
        Err(SceneError::Cycle) => Err(ErrorKind::Hierarchy.error("the nodes form a cycle")),
        Err(error) => Err(ErrorKind::Limit.error(error)),
    }
}

/// The local of the extra parent that a sheared matrix needs, and the node's own.
fn locals(node: &Node) -> Result<(Option<Transform3>, Transform3)> {
    let (shear, local) = match node.matrix.as_ref().map(matrix::affine).transpose()? {
        Some(affine) => affine.to_transform().map(|local| (None, local)).unwrap_or_else(|| {
            let [parent, child] = matrix::split(&affine);
            (Some(parent), child)
        }),
        None => (None, parts(node)),
    };
    if !shear.iter().chain([&local]).all(Transform3::is_finite) {
        return Err(invalid(SceneError::NonFinite));
    }
    Ok((shear, local))
}

pub(crate) fn parts(node: &Node) -> Transform3 {
    Transform3 {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| rotation.0.into()),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}
