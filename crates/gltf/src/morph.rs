//! The weights of morph targets, as one track each.

use std::sync::Arc;

use kinetree::motion::{Interpolation, Track};
use kinetree::rig::Timeline;

use crate::error::{Result, bad_keys};
use crate::sampler::{Keys, values_per_key};

/// The weight of one morph target during a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("BlendShape", "ShapeKey", "morphTargetInfluences"))]
#[non_exhaustive]
pub struct MorphTrack<'a> {
    /// The joint of the node whose mesh changes shape.
    pub joint: usize,
    /// The index of the target in that mesh.
    pub target: usize,
    /// It starts and ends with the clip, so the two stay in step under the same `Wrap`.
    pub track: Track<'a, f32>,
}

/// Whose weights a channel drives.
#[derive(Clone, Debug)]
pub(crate) struct MorphChannel {
    pub joints: Arc<[usize]>,
    pub first_target: usize,
    /// An index into [`Morphs::samplers`].
    pub sampler: usize,
}

/// Those of one clip.
#[derive(Clone, Debug)]
pub(crate) struct Morphs {
    pub channels: Vec<MorphChannel>,
    pub samplers: Vec<Weights>,
}

/// The keys of a sampler, with the values of one target after those of another.
#[derive(Clone, Debug)]
pub(crate) struct Weights {
    mode: Interpolation,
    times: Vec<f32>,
    values: Vec<f32>,
}

impl Weights {
    /// Keys are added that hold the first and the last weight out to the ends of the clip.
    pub(crate) fn new(keys: &Keys<f32>, clip: Timeline) -> Self {
        let Keys { mode, times, values } = keys;
        let parts = values_per_key(*mode);
        let targets = values.len() / (times.len() * parts);
        let before = (clip.start() < times[0]).then_some(clip.start());
        let after = (clip.end() > times[times.len() - 1]).then_some(clip.end());
        let mut sorted = Vec::with_capacity(values.len() + 2 * parts * targets);
        for target in 0..targets {
            let mut own: Vec<f32> = values[target..].iter().step_by(targets).copied().collect();
            // The outermost tangents shaped nothing, and must not bend what is added.
            let (outer, last) = (parts / 2, own.len() - 1);
            let held = |weight| [0.0, weight, 0.0].into_iter().skip(1 - outer).take(parts);
            if parts > 1 {
                (own[0], own[last]) = (0.0, 0.0);
            }
            sorted.extend(before.iter().flat_map(|_| held(own[outer])));
            sorted.extend(&own);
            sorted.extend(after.iter().flat_map(|_| held(own[last - outer])));
        }
        let times = before.into_iter().chain(times.iter().copied()).chain(after).collect();
        Self { mode: *mode, times, values: sorted }
    }

    fn tracks(&self) -> Result<Vec<Track<'_, f32>>> {
        let length = self.times.len() * values_per_key(self.mode);
        let track = |values| Track::new(self.mode, &self.times, values).map_err(bad_keys);
        self.values.chunks(length).map(track).collect()
    }
}

impl Morphs {
    pub(crate) fn tracks(&self) -> Result<Vec<MorphTrack<'_>>> {
        let samplers = self.samplers.iter().map(Weights::tracks).collect::<Result<Vec<_>>>()?;
        let mut tracks = Vec::new();
        for MorphChannel { joints, first_target, sampler } in &self.channels {
            for &joint in joints.iter() {
                let own = samplers[*sampler].iter().zip(*first_target..);
                tracks.extend(own.map(|(&track, target)| MorphTrack { joint, target, track }));
            }
        }
        Ok(tracks)
    }
}
