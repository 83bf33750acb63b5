//! A glTF animation as a clip. It is planned first, so that its size is known before any key is read.

use std::collections::HashMap;

use kinetree::motion::{Animatable, Track};
use kinetree::rig::{Channel3, OwnedClip3};
use kinetree::{Quat, Vec3};

use crate::buffers::Buffers;
use crate::document::{Animation, Document, entry};
use crate::error::{Context, ErrorKind, Result};
use crate::hierarchy::Hierarchy;
use crate::sampler::{Keys, Sampler, SharedTimes};
use crate::target::{Part, target};

#[derive(Default)]
pub(crate) struct Plan {
    /// A joint, its part, and an index into `rotations` or `vectors`.
    channels: Vec<(usize, Part, usize)>,
    rotations: Samplers,
    vectors: Samplers,
    /// How many numbers it decodes.
    pub cost: u64,
}

/// Each sampler once, with the first node that it moves, for errors to name.
#[derive(Default)]
struct Samplers {
    list: Vec<(Sampler, usize)>,
    indices: HashMap<Sampler, usize>,
}

impl Plan {
    pub(crate) fn new(document: &Document, clip: &Animation, nodes: &Hierarchy) -> Result<Self> {
        document.check_extensions(&clip.extensions)?;
        let mut plan = Self::default();
        for (index, channel) in clip.channels.iter().enumerate() {
            document.check_extensions(&channel.extensions).within("channel", index)?;
            let Some((node, part)) = target(channel).within("channel", index)? else { continue };
            let joint = *entry(&nodes.node_joints, node, "node").within("channel", index)?;
            if nodes.is_sheared[node] {
                let message =
                    format!("node {node} is sheared, so it has no separate parts to move");
                return Err(ErrorKind::Unplayable.error(message));
            }
            let keys = entry(&clip.samplers, channel.sampler, "sampler")
                .and_then(|sampler| {
                    plan.add(document, Sampler::new(document, sampler)?, node, part)
                })
                .within("node", node)?;
            plan.channels.push((joint, part, keys));
        }
        Ok(plan)
    }

    fn add(
        &mut self,
        document: &Document,
        sampler: Sampler,
        node: usize,
        part: Part,
    ) -> Result<usize> {
        let (Samplers { list, indices }, components) = match part {
            Part::Rotation => (&mut self.rotations, 4),
            Part::Translation | Part::Scale => (&mut self.vectors, 3),
        };
        let index = *indices.entry(sampler).or_insert(list.len());
        if index == list.len() {
            list.push((sampler, node));
            self.cost = self.cost.saturating_add(sampler.cost(document, components)?);
        }
        Ok(index)
    }

    pub(crate) fn read(&self, buffers: &Buffers) -> Result<OwnedClip3> {
        let times = &mut SharedTimes::new();
        let rotations = self.rotations.read(|sampler| sampler.read::<Quat, 4>(buffers, times))?;
        let vectors = self.vectors.read(|sampler| sampler.read::<Vec3, 3>(buffers, times))?;
        let (rotations, vectors) =
            (self.rotations.tracks(&rotations)?, self.vectors.tracks(&vectors)?);
        let channels = self.channels.iter().map(|&(joint, part, keys)| match part {
            Part::Translation => Channel3::translation(joint, vectors[keys]),
            Part::Rotation => Channel3::rotation(joint, rotations[keys]),
            Part::Scale => Channel3::scale(joint, vectors[keys]),
        });
        Ok(OwnedClip3::new(&channels.collect::<Vec<_>>()))
    }
}

impl Samplers {
    fn read<T>(&self, mut read: impl FnMut(&Sampler) -> Result<Keys<T>>) -> Result<Vec<Keys<T>>> {
        self.list.iter().map(|(sampler, node)| read(sampler).within("node", node)).collect()
    }

    fn tracks<'a, T: Animatable>(&self, keys: &'a [Keys<T>]) -> Result<Vec<Track<'a, T>>> {
        keys.iter()
            .zip(&self.list)
            .map(|(keys, (_, node))| keys.track().within("node", node))
            .collect()
    }
}
