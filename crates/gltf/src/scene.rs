//! The file's scenes, as parts of the skeleton.

use std::ops::Range;

use crate::document::{Document, entry};
use crate::error::{Context, Result};
use crate::hierarchy::Hierarchy;

/// One of the file's scenes: the joints of the model's skeleton that are shown together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    name: String,
    /// In order, and apart from each other.
    subtrees: Vec<Range<usize>>,
}

impl Scene {
    /// It is empty if the scene has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The joints of its root nodes and all below them, in the skeleton's order.
    pub fn joints(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.subtrees.iter().cloned().flatten()
    }

    pub(crate) fn read_all(document: &Document, nodes: &Hierarchy) -> Result<Vec<Self>> {
        // In depth-first order, a subtree is one run of joints.
        let parents = nodes.skeleton.parents();
        let mut ends: Vec<usize> = (1..=parents.len()).collect();
        for (joint, &parent) in parents.iter().enumerate().rev() {
            let end = ends[joint];
            if let Some(parent_end) = ends.get_mut(parent as usize) {
                *parent_end = end.max(*parent_end);
            }
        }
        let subtree = |&node: &usize| {
            let joint = *entry(&nodes.node_joints, node, "node")?;
            Ok(joint - usize::from(nodes.is_sheared[node])..ends[joint])
        };
        let scenes = document.scenes.iter().enumerate().map(|(index, scene)| {
            let subtrees = scene.nodes.iter().map(subtree).collect::<Result<Vec<_>>>();
            let mut subtrees = subtrees.within("scene", index)?;
            subtrees.sort_by_key(|subtree| subtree.start);
            // Some exporters list a node beside its own ancestor.
            subtrees.dedup_by(|later, earlier| later.start < earlier.end);
            Ok(Self { name: scene.name.clone(), subtrees })
        });
        scenes.collect()
    }
}
