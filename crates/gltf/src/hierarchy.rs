//! The file's nodes as a skeleton.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gltf_json::Node;
use kinetree::rig::Skeleton3;
use kinetree::solver::NO_PARENT;
use kinetree::{Quat, Scene3, SceneError, Transform3, Vec3};

use crate::document::{Document, entry};
use crate::error::{Context, ErrorKind, Result, invalid};
use crate::json::Entry;
use crate::matrix;

pub(crate) struct Hierarchy {
    pub skeleton: Skeleton3,
    pub node_joints: Vec<usize>,
    /// By node: whether it took two joints.
    pub is_sheared: Vec<bool>,
    /// By mesh: the joints that show it with no morph weights of their own.
    pub mesh_joints: HashMap<usize, Arc<[usize]>>,
}

impl Hierarchy {
    pub(crate) fn read(document: &Document) -> Result<Self> {
        let nodes = &document.nodes;
        let node_parents = parents(nodes)?;
        let (mut node_joints, mut is_sheared) = (vec![0; nodes.len()], vec![false; nodes.len()]);
        let (mut parents, mut rest, mut names) = (Vec::new(), Vec::new(), Vec::new());
        let order = depth_first(&node_parents)?;
        for index in default_scene_first(document, &node_parents, order)? {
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
        let mesh_joints = mesh_joints(nodes, &node_joints);
        Ok(Self { skeleton: skeleton.map_err(invalid)?, node_joints, is_sheared, mesh_joints })
    }
}

fn mesh_joints(nodes: &[Entry<Node>], joints: &[usize]) -> HashMap<usize, Arc<[usize]>> {
    let mut users = HashMap::<_, Vec<_>>::new();
    for (node, &joint) in nodes.iter().zip(joints) {
        if let (Some(mesh), None) = (node.mesh, &node.weights) {
            users.entry(mesh.value()).or_default().push(joint);
        }
    }
    users.into_iter().map(|(mesh, joints)| (mesh, joints.into())).collect()
}

/// A name finds the first joint that has it, so the default scene's trees move to the front if an
/// earlier node would hide one of their names. Otherwise nothing moves: stored clips hold joint indices.
fn default_scene_first(
    document: &Document,
    parents: &[u32],
    mut order: Vec<usize>,
) -> Result<Vec<usize>> {
    let Some(scene) = document.default_scene()? else { return Ok(order) };
    let mut is_shown = vec![false; parents.len()];
    for &node in &document.scenes[scene].nodes {
        entry(parents, node, "node").within("scene", scene)?;
        is_shown[node] = true;
    }
    let has_parent = |&&node: &&usize| parents[node] != NO_PARENT;
    // A tree moves whole, even if the scene lists only a branch of it.
    for &node in order.iter().rev().filter(has_parent) {
        is_shown[parents[node] as usize] |= is_shown[node];
    }
    for &node in order.iter().filter(has_parent) {
        is_shown[node] = is_shown[parents[node] as usize];
    }
    let (mut shown, mut hiding) = (HashSet::new(), HashSet::new());
    for &node in &order {
        match document.nodes[node].name.as_deref() {
            None | Some("") => {}
            Some(name) if is_shown[node] => _ = shown.insert(name),
            Some(name) if !shown.contains(name) => _ = hiding.insert(name),
            Some(_) => {}
        }
    }
    if !shown.is_disjoint(&hiding) {
        order.sort_by_key(|&node| !is_shown[node]);
    }
    Ok(order)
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
