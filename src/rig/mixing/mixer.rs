//! The kernel that takes each group of joints through a mix's layers.

use super::average::{Arcs, Moments};
use super::fade::{Fade, Fraction};
use super::layer::{PoseLayer, load_apart};
use crate::math::Transform3;
use crate::rig::RigSpace;
use crate::rig::quat_lanes::{self as quats, BLOCK, Block};
use crate::simd::{Kernel, Lanes, MAX_WIDTH};
use crate::solver::{self, TransformLanes};

/// Layers that have passed their checks.
#[derive(Clone, Copy)]
pub(super) struct Mixer<'a, D: RigSpace> {
    pub layers: &'a [PoseLayer<'a, D>],
    pub joints: usize,
    /// The first two layers of the mean, and how many it has.
    pub averaged: ([usize; 2], usize),
    /// Whether an unmasked layer gives every joint some weight.
    pub is_covered: bool,
    pub has_additive: bool,
}

impl<D: RigSpace> Mixer<'_, D> {
    /// Fills `mixed` with the mean of the joints from `first` on, and `is_set` with masks of those that have weight.
    #[inline(always)]
    fn mean<L: Lanes>(&self, first: usize, mixed: &mut Block<L>, is_set: &mut [L]) {
        let count = is_set.len();
        let start = |group: usize| first + group * L::WIDTH;
        match self.averaged {
            ([only, _], 1) => {
                self.layers[only].sample_block(first, count, mixed);
                for (group, is_set) in is_set.iter_mut().enumerate() {
                    *is_set = L::splat(0.0).below(self.layers[only].weights(start(group)));
                }
            }
            ([a, b], 2) => {
                let (a, b) = (&self.layers[a], &self.layers[b]);
                let mut other = Block::new();
                let is_scaled =
                    a.sample_block(first, count, mixed) | b.sample_block(first, count, &mut other);
                let (mixed, spare) = (mixed.as_mut_slice(), other.as_mut_slice());
                let alike = if a.mask.or(b.mask).is_none() { mixed.len() } else { 1 };
                let mut group = 0;
                while group < mixed.len() {
                    let fade = Fade::<L>::new(a.weights(start(group)), b.weights(start(group)));
                    fade.apply(&mut mixed[group..][..alike], &spare[group..][..alike], is_scaled);
                    is_set[group..][..alike].fill(fade.is_set);
                    group += alike;
                }
            }
            _ => L::apart(
                #[inline(always)]
                || {
                    mixed.refill(
                        count,
                        #[inline(always)]
                        |group| {
                            let joints;
                            (joints, is_set[group]) = self.many(start(group));
                            joints
                        },
                    );
                },
            ),
        }
    }

    /// Takes the mean of the joints from `first` on to the result, and gives a mask of those that some layer has weight for.
    #[inline(always)]
    fn finish<L: Lanes>(
        &self,
        mixed: &mut TransformLanes<L>,
        mut is_set: L,
        first: usize,
        fallback: &[D::Transform],
    ) -> L {
        let zero = L::splat(0.0);
        if !self.is_covered && !fallback.is_empty() {
            let kept = load_apart::<D, L>(fallback, first);
            for i in 0..3 {
                mixed.translation[i] = is_set.select(mixed.translation[i], kept.translation[i]);
                mixed.scale[i] = is_set.select(mixed.scale[i], kept.scale[i]);
            }
            mixed.rotation = quats::select(is_set, mixed.rotation, kept.rotation);
        }
        if self.has_additive {
            for layer in self.layers.iter().filter(|layer| layer.weight != 0.0) {
                let Some(reference) = layer.reference else { continue };
                layer.add_to(mixed, reference, first);
                is_set = is_set.select(is_set, zero.below(layer.weights::<L>(first).abs()));
            }
        }
        is_set
    }

    #[inline(always)]
    fn many<L: Lanes>(&self, first: usize) -> (TransformLanes<L>, L) {
        /// The rotations of this many layers are kept for the second pass. Others are sampled again.
        const KEPT: usize = 4;
        let layers = || self.layers.iter().filter(|layer| layer.is_averaged());
        let zero = L::splat(0.0);
        // Dividing by the greatest first keeps the sum from overflowing.
        let (mut greatest, mut sum) = (zero, zero);
        for layer in layers() {
            let weight = layer.weights::<L>(first);
            greatest = greatest.below(weight).select(weight, greatest);
        }
        let is_set = zero.below(greatest);
        for layer in layers() {
            sum = sum + layer.weights::<L>(first) / greatest;
        }
        let mut mixed = TransformLanes {
            translation: [zero; 3],
            rotation: quats::identity(),
            scale: [zero; 3],
        };
        let (mut moments, mut kept, mut so_far) = (Moments::new(), [[zero; 4]; KEPT], zero);
        for (index, layer) in layers().enumerate() {
            let (joints, weight) =
                (layer.sample::<L>(first), layer.weights::<L>(first) / greatest / sum);
            // A running mean leaves a number on which all layers agree exactly as it is.
            so_far = so_far + weight;
            let fraction = Fraction::new(zero.below(so_far).and(weight / so_far));
            mixed.translation = fraction.lerp(mixed.translation, joints.translation);
            mixed.scale = fraction.lerp(mixed.scale, joints.scale);
            moments.add(joints.rotation, weight);
            if let Some(place) = kept.get_mut(index) {
                *place = joints.rotation;
            }
        }
        let mut arcs = Arcs::around(moments.main_axis());
        for (index, layer) in layers().enumerate() {
            let rotation = if index < KEPT { kept[index] } else { layer.sample(first).rotation };
            arcs.add(rotation, layer.weights::<L>(first) / greatest / sum);
        }
        mixed.rotation = quats::select(is_set, arcs.end(), mixed.rotation);
        (mixed, is_set)
    }
}

pub(super) enum Output<'a, D: RigSpace> {
    Pose(&'a mut [D::Transform]),
    Worlds(&'a [u32], &'a mut [D::Affine]),
    /// A dry run, over the pose that it would write.
    Nowhere(&'a [D::Transform]),
}

pub(super) struct Run<'a, D: RigSpace> {
    pub mixer: Mixer<'a, D>,
    pub output: Output<'a, D>,
}

impl<D: RigSpace> Kernel for Run<'_, D> {
    /// Whether a dry run's results are finite.
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        let Self { mixer, mut output } = self;
        let mut block = Block::<L>::new();
        let mut is_set = [L::splat(0.0); BLOCK];
        for first in (0..mixer.joints).step_by(BLOCK * L::WIDTH) {
            let groups = (mixer.joints - first).div_ceil(L::WIDTH).min(BLOCK);
            let is_set = &mut is_set[..groups];
            mixer.mean(first, &mut block, is_set);
            let mixed = block.as_mut_slice();
            let starts = (first..mixer.joints).step_by(L::WIDTH);
            if mixer.has_additive || !mixer.is_covered {
                let fallback = output.fallback();
                for ((mixed, is_set), first) in
                    mixed.iter_mut().zip(&mut *is_set).zip(starts.clone())
                {
                    *is_set = L::apart(
                        #[inline(always)]
                        || mixer.finish(mixed, *is_set, first, fallback),
                    );
                }
            }
            if let Output::Worlds(parents, worlds) = &mut output {
                if let Some(worlds) = D::worlds_in_3d(worlds) {
                    solver::solve_groups(first, mixed, parents, worlds);
                    continue;
                }
            }
            for ((mixed, is_set), first) in mixed.iter().zip(is_set).zip(starts) {
                let mut transforms = [Transform3::IDENTITY; MAX_WIDTH];
                mixed.store(&mut transforms);
                let count = L::WIDTH.min(mixer.joints - first);
                if !output.write(first, &transforms[..count], is_set.to_quads().as_flattened()) {
                    return false;
                }
            }
        }
        true
    }
}

impl<D: RigSpace> Output<'_, D> {
    /// What a joint with no weight keeps.
    #[inline(always)]
    fn fallback(&self) -> &[D::Transform] {
        match self {
            Self::Pose(pose) => pose,
            Self::Nowhere(pose) => pose,
            Self::Worlds(..) => &[],
        }
    }

    /// False if a dry run meets a number that is not finite.
    #[inline(always)]
    fn write(&mut self, first: usize, transforms: &[Transform3], is_set: &[f32]) -> bool {
        match self {
            Self::Pose(pose) => {
                for ((local, &mixed), is_set) in
                    pose[first..].iter_mut().zip(transforms).zip(is_set)
                {
                    if is_set.to_bits() != 0 {
                        *local = D::from_3d(mixed);
                    }
                }
            }
            Self::Worlds(parents, worlds) => {
                for (joint, &mixed) in (first..).zip(transforms) {
                    let parent =
                        worlds.get(crate::space::to_index(parents[joint])).unwrap_or(D::IDENTITY);
                    worlds[joint] = *parent * D::Affine::from(D::from_3d(mixed));
                }
            }
            Self::Nowhere(_) => return transforms.iter().all(|transform| transform.is_finite()),
        }
        true
    }
}
