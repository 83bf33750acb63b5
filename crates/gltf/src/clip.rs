//! A glTF animation as a clip. It is planned first, so that its size is known before any key is read.

use std::collections::HashMap;
use std::sync::Arc;

use kinetree::motion::{Animatable, Track};
use kinetree::rig::{Channel3, OwnedClip3, Skeleton3};
use kinetree::{Quat, Vec3};

use crate::buffers::Buffers;
use crate::document::{Animation, Document, entry};
use crate::error::{Context, ErrorKind, Result, invalid};
use crate::hierarchy::Hierarchy;
use crate::limits;
use crate::morph::{MorphChannel, Morphs, Weights};
use crate::sampler::{Keys, Sampler, SharedTimes};
use crate::target::{Owner, Part, Target, target};

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub joints: OwnedClip3,
    pub morphs: Morphs,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// A joint, its part, and an index into `rotations` or `vectors`.
    channels: Vec<(usize, Part, usize)>,
    morph_channels: Vec<MorphChannel>,
    morph_tracks: u64,
    rotations: Samplers,
    vectors: Samplers,
    weights: Samplers,
    /// Only their times are read, for the clip's length.
    others: Samplers,
}

/// Each sampler once, with the first place that uses it, for errors to name.
#[derive(Default)]
struct Samplers {
    list: Vec<(Sampler, Place)>,
    indices: HashMap<Sampler, usize>,
    cost: u64,
}

type Place = (&'static str, usize);

impl Plan {
    pub(crate) fn new(document: &Document, clip: &Animation, nodes: &Hierarchy) -> Result<Self> {
        document.check_extensions(&clip.extensions)?;
        let mut plan = Self::default();
        for (index, channel) in clip.channels.iter().enumerate() {
            document.check_extensions(&channel.extensions).within("channel", index)?;
            let Some(target) = target(channel).within("channel", index)? else { continue };
            let place = match target {
                Target::Node(node, _) | Target::Weights(Owner::Node(node), _) => {
                    entry(&nodes.node_joints, node, "node").within("channel", index)?;
                    ("node", node)
                }
                _ => ("channel", index),
            };
            if matches!(target, Target::Node(node, _) if nodes.is_sheared[node]) {
                let message =
                    format!("node {} is sheared, so it has no separate parts to move", place.1);
                return Err(ErrorKind::Unplayable.error(message));
            }
            entry(&clip.samplers, channel.sampler, "sampler")
                .and_then(|sampler| Sampler::new(document, sampler))
                .and_then(|sampler| plan.add(document, nodes, target, sampler, place))
                .within(place.0, place.1)?;
        }
        limits::NUMBERS.check(plan.cost())?;
        Ok(plan)
    }

    /// How many numbers it decodes.
    pub(crate) fn cost(&self) -> u64 {
        let all = [&self.rotations, &self.vectors, &self.weights, &self.others];
        all.iter().map(|samplers| samplers.cost).fold(0, u64::saturating_add)
    }

    fn add(
        &mut self,
        document: &Document,
        nodes: &Hierarchy,
        target: Target,
        sampler: Sampler,
        place: Place,
    ) -> Result<()> {
        match target {
            Target::Node(node, part) => {
                let (samplers, components) = match part {
                    Part::Rotation => (&mut self.rotations, 4),
                    Part::Translation | Part::Scale => (&mut self.vectors, 3),
                };
                let keys = samplers.add(sampler, place, sampler.cost(document, components)?);
                self.channels.push((nodes.node_joints[node], part, keys));
            }
            Target::Weights(owner, only) => {
                let joints = match owner {
                    Owner::Node(node) => Arc::from([nodes.node_joints[node]]),
                    Owner::Mesh(mesh) => nodes.mesh_joints.get(&mesh).cloned().unwrap_or_default(),
                };
                let targets = sampler.morph_targets(document)?;
                if only.is_some() && targets > 1 {
                    return Err(invalid(format!("it has {targets} weights for one morph target")));
                }
                let tracks = targets.saturating_mul(joints.len().max(1) as u64);
                self.morph_tracks = self.morph_tracks.saturating_add(tracks);
                limits::MORPH_TRACKS.check(self.morph_tracks)?;
                // A track may gain a key at each end, of up to three numbers.
                let cost = sampler.cost(document, targets)?.saturating_add(6 * targets);
                let sampler = self.weights.add(sampler, place, cost);
                let first_target = only.map_or(0, usize::from);
                self.morph_channels.push(MorphChannel { joints, first_target, sampler });
            }
            Target::Other => {
                self.others.add(sampler, place, sampler.time_cost(document)?);
            }
        }
        Ok(())
    }

    pub(crate) fn read(self, buffers: &Buffers, skeleton: &Skeleton3) -> Result<Clip> {
        let times = &mut SharedTimes::new();
        let rotations =
            self.rotations.read(|sampler| sampler.read::<Quat, 4>(buffers, times, 1))?;
        let vectors = self.vectors.read(|sampler| sampler.read::<Vec3, 3>(buffers, times, 1))?;
        let weights = self.weights.read(|sampler| sampler.read_weights(buffers, times))?;
        self.others.read(|sampler| sampler.times(buffers, times))?;
        let (rotations, vectors) =
            (self.rotations.tracks(&rotations)?, self.vectors.tracks(&vectors)?);
        let channels = self.channels.iter().map(|&(joint, part, keys)| match part {
            Part::Translation => Channel3::translation(joint, vectors[keys]),
            Part::Rotation => Channel3::rotation(joint, rotations[keys]),
            Part::Scale => Channel3::scale(joint, vectors[keys]),
        });
        let joints = OwnedClip3::new(&channels.collect::<Vec<_>>());

        let spans = weights.iter().map(|keys| &keys.times).chain(times.values());
        let start = spans.clone().fold(joints.timeline().start(), |start, times| {
            if times[0] < start { times[0] } else { start }
        });
        let end = spans.map(|times| times[times.len() - 1]).max_by(f32::total_cmp);
        let joints = joints.with_range(start, end.unwrap_or(start)).map_err(invalid)?;
        let joints = joints.with_skeleton(skeleton).map_err(invalid)?;
        let samplers = weights.into_iter().map(|keys| Weights::new(&keys, joints.timeline()));
        let morphs = Morphs { channels: self.morph_channels, samplers: samplers.collect() };
        Ok(Clip { joints, morphs })
    }
}

impl Samplers {
    fn add(&mut self, sampler: Sampler, place: Place, cost: u64) -> usize {
        *self.indices.entry(sampler).or_insert_with(|| {
            self.list.push((sampler, place));
            self.cost = self.cost.saturating_add(cost);
            self.list.len() - 1
        })
    }

    fn read<T>(&self, mut read: impl FnMut(&Sampler) -> Result<T>) -> Result<Vec<T>> {
        self.list.iter().map(|(sampler, (kind, index))| read(sampler).within(kind, index)).collect()
    }

    fn tracks<'a, T: Animatable>(&self, keys: &'a [Keys<T>]) -> Result<Vec<Track<'a, T>>> {
        keys.iter()
            .zip(&self.list)
            .map(|(keys, (_, (kind, index)))| keys.track().within(kind, index))
            .collect()
    }
}
