//! A file's skeleton, skin and clips, and which clips each character plays when.

use std::path::Path;

use kinetree::Affine3;
use kinetree::motion::Wrap;
use kinetree::rig::{OwnedClip3, PackedClip, PackedClip3, Skeleton3};
use kinetree_gltf::Model;

use crate::character::WEIGHT;

/// What one character plays in one frame.
#[derive(Clone, Copy)]
pub struct Cue {
    /// Never the same clip twice.
    pub clips: [usize; 2],
    pub time: f64,
    /// That of the second clip.
    pub weight: f32,
}

pub struct Cast {
    pub skeleton: Skeleton3,
    pub skin_joints: Vec<usize>,
    pub inverse_binds: Vec<Affine3>,
    pub clips: Vec<OwnedClip3>,
    pub packed: Vec<PackedClip3<Vec<u8>>>,
    pub tolerance: f32,
    pairs: Vec<[usize; 2]>,
}

impl Cast {
    pub fn load(path: &Path, pair: Option<[&str; 2]>, characters: usize, tolerance: f32) -> Self {
        let model = Model::from_path(path).unwrap();
        let (skeleton, skin) = (model.skeleton().clone(), &model.skins()[0]);
        let names = pair.map_or_else(|| model.clip_names().collect(), Vec::from);
        let clips: Vec<_> = (names.iter())
            .map(|name| model.clip_named(name).unwrap().clone().with_wrap(Wrap::Loop))
            .collect();
        let pack = |clip| PackedClip::pack(clip, &skeleton, tolerance).unwrap();
        let count = clips.len();
        let pair = |one: usize| [one % count, (one + 1 + one * 31 % (count - 1)) % count];
        Self {
            packed: clips.iter().map(pack).collect(),
            pairs: (0..characters).map(pair).collect(),
            skin_joints: skin.joints().collect(),
            inverse_binds: skin.inverse_binds().to_vec(),
            skeleton,
            clips,
            tolerance,
        }
    }

    pub fn characters(&self) -> usize {
        self.pairs.len()
    }

    pub fn joints(&self) -> usize {
        self.skeleton.parents().len()
    }

    /// Frames are a little off 60 Hz, so that they fall everywhere between the keys.
    pub fn cue(&self, character: usize, frame: u64) -> Cue {
        let time = (frame + 37 * character as u64) as f64 * 0.016_61;
        Cue { clips: self.pairs[character], time, weight: WEIGHT }
    }

    /// Whether the two clips hold a joint so near half a turn apart that, within the packer's
    /// tolerance, either way round is the short one. Such a mix has two right answers.
    pub fn is_tied(&self, cue: Cue) -> bool {
        let [first, second] = cue.clips.map(|clip| {
            let mut pose = self.skeleton.rest().to_vec();
            self.clips[clip].sample(cue.time, &mut pose).unwrap();
            pose
        });
        first.iter().zip(&second).any(|(a, b)| a.rotation.dot(b.rotation).abs() < 0.01)
    }

    /// A list of `len` values for each character.
    pub fn for_each<T: Clone>(&self, value: T, len: usize) -> Vec<Vec<T>> {
        vec![vec![value; len]; self.characters()]
    }
}
