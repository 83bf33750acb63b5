//! The kernel that takes each block of joints through a mix's layers.

use super::additive::add;
use super::fade::fade;
use super::layer::{Layer, Layers, Mode, Rest, Source};
use super::mean::Mean;
use super::pose::{Parts, Pose, PoseMut, mark, select};
use crate::math::quat_lanes as quats;
use crate::math::{Affine2, Affine3, Transform3};
use crate::rig::RigSpace;
use crate::rig::block::{BLOCK, BLOCK_JOINTS, Block};
use crate::rig::space::{BySpace, PerSpace, Posing};
use crate::simd::{self, Kernel, Lanes, MAX_WIDTH, StackList};
use crate::solver::{self, TransformLanes};
use crate::space::{Dim2, to_index};

/// Layers, and what their checks found.
pub(super) struct Mixer<'a> {
    pub mean: Mean<'a>,
    pub joints: usize,
    /// Whether a layer goes over the mean or is added to it.
    pub has_upper: bool,
    /// Whether every part of every joint is known to be written.
    pub moves_all: bool,
    /// Whether a layer goes over others by a weight outside 0 to 1.
    pub extrapolates: bool,
}

pub(super) type Worlds<'a> = BySpace<&'a mut [Affine2], &'a mut [Affine3]>;

impl<'a> PerSpace for Worlds<'a> {
    type In<D: RigSpace> = &'a mut [D::Affine];
}

pub(super) enum Output<'a> {
    Pose(PoseMut<'a>),
    Worlds(&'a [u32], Worlds<'a>),
    /// A visit to each joint from this one on.
    Each(usize, &'a mut dyn FnMut(usize, Transform3)),
    /// A dry run, over the pose that it would write.
    Nowhere(Option<Pose<'a>>),
}

impl<'a> Mixer<'a> {
    /// It may run once [`prepare`](super::checks::prepare) has passed it.
    #[inline(always)]
    pub fn new(layers: Layers<'a>, joints: usize) -> Self {
        Self {
            mean: Mean::of(layers),
            joints,
            has_upper: false,
            moves_all: false,
            extrapolates: false,
        }
    }

    /// False if a dry run meets a number that is not finite.
    #[inline(never)]
    pub fn run(&self, output: &mut Output<'_>) -> bool {
        simd::run(Run { mixer: self, output })
    }

    /// Gives the parts that have no weight in the mean their values in `fallback`.
    #[inline(always)]
    fn fill_gaps<L: Lanes>(
        &self,
        first: usize,
        mixed: &mut [TransformLanes<L>],
        fallback: Pose<'_>,
    ) {
        let mut kept = Block::new();
        fallback.load(first, mixed.len(), &mut kept);
        for (group, (mixed, kept)) in mixed.iter_mut().zip(kept.as_mut_slice()).enumerate() {
            *mixed = select(self.mean.moved(first + group * L::WIDTH, Rest::Faint), *mixed, *kept);
        }
    }

    /// Puts an upper layer on `mixed`, and marks what it moves in `moved`, unless that is empty.
    #[inline(always)]
    fn apply<L: Lanes>(
        &self,
        layer: &Layer<'_>,
        first: usize,
        mixed: &mut [TransformLanes<L>],
        moved: &mut [Parts<L>],
    ) {
        let mut block = Block::new();
        let mean =
            if let Source::Mean(layers) = layer.source { Some(Mean::of(layers)) } else { None };
        match &mean {
            Some(mean) => L::apart(
                #[inline(always)]
                || mean.sample(first, mixed.len(), &mut block),
            ),
            None => _ = layer.sample(first, mixed.len(), &mut block),
        }
        L::stage(
            #[inline(always)]
            || self.combine(layer, mean.as_ref(), first, (mixed, moved), &mut block),
        );
    }

    /// The rest of [`apply`](Self::apply), once the layer's joints are in `block`.
    #[inline(always)]
    fn combine<L: Lanes>(
        &self,
        layer: &Layer<'_>,
        mean: Option<&Mean<'_>>,
        first: usize,
        (mixed, moved): (&mut [TransformLanes<L>], &mut [Parts<L>]),
        block: &mut Block<L>,
    ) {
        let mut references = Block::new();
        if let Mode::Additive(reference) = layer.mode {
            reference.load(first, mixed.len(), &mut references);
        } else if layer.is_uniform() && !self.extrapolates {
            return fade(mixed, block.as_mut_slice(), [L::splat(layer.weight); 3]);
        }
        for (group, (mixed, to)) in mixed.iter_mut().zip(block.as_mut_slice()).enumerate() {
            let first = first + group * L::WIDTH;
            let mut weights = layer.weights::<L>(first, Rest::Ignored);
            if let Some(mean) = mean {
                for (weight, claim) in weights.iter_mut().zip(mean.claims::<L>(first)) {
                    *weight = L::splat(0.0).below(claim).and(*weight * claim);
                }
            }
            if let Some(reference) = references.as_mut_slice().get(group) {
                L::stage(
                    #[inline(always)]
                    || weights = add(mixed, reference, to, weights),
                );
            } else {
                let below = mixed.rotation;
                fade(core::slice::from_mut(mixed), core::slice::from_ref(to), weights);
                if self.extrapolates {
                    mixed.rotation =
                        quats::extrapolate(mixed.rotation, below, to.rotation, weights[1]);
                }
            }
            if let Some(moved) = moved.get_mut(group) {
                mark(moved, weights);
            }
        }
    }
}

struct Run<'a, 'o> {
    mixer: &'a Mixer<'a>,
    output: &'a mut Output<'o>,
}

impl Kernel for Run<'_, '_> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        let Self { mixer, output } = self;
        let (mut block, mut moved) = (Block::<L>::new(), StackList::<Parts<L>, BLOCK>::new());
        let mut first = if let Output::Each(start, _) = output {
            *start / BLOCK_JOINTS * BLOCK_JOINTS
        } else {
            0
        };
        while first < mixer.joints {
            let count = (mixer.joints - first).min(BLOCK_JOINTS).div_ceil(L::WIDTH);
            if let Output::Worlds(_, BySpace::Spatial(worlds)) = output {
                // In a crowd the cache has lost them, and sampling hides the wait.
                for group in 0..count {
                    simd::prefetch(worlds, first + group * L::WIDTH, L::WIDTH);
                }
            }
            match if mixer.mean.is_covered { None } else { output.fallback() } {
                Some(pose) if mixer.mean.is_empty() => L::stage(
                    #[inline(always)]
                    || pose.load(first, count, &mut block),
                ),
                fallback => {
                    L::stage(
                        #[inline(always)]
                        || mixer.mean.sample(first, count, &mut block),
                    );
                    if let Some(pose) = fallback {
                        L::apart(
                            #[inline(always)]
                            || mixer.fill_gaps(first, block.as_mut_slice(), pose),
                        );
                    }
                }
            }
            if !mixer.moves_all {
                moved.refill(
                    count,
                    #[inline(always)]
                    |group| mixer.mean.moved(first + group * L::WIDTH, Rest::Faint),
                );
            }
            let (mixed, moved) = (block.as_mut_slice(), moved.as_mut_slice());
            if mixer.has_upper {
                for layer in mixer.mean.layers.iter() {
                    if !matches!(layer.mode, Mode::Mean) && layer.weight != 0.0 {
                        L::apart(
                            #[inline(always)]
                            || mixer.apply(layer, first, mixed, moved),
                        );
                    }
                }
            }
            if let Output::Worlds(parents, BySpace::Spatial(worlds)) = output {
                L::stage(
                    #[inline(always)]
                    || solver::solve_groups(first, mixed, parents, worlds),
                );
            } else if !L::apart(
                #[inline(always)]
                || output.write(first, mixer.joints, mixed, moved),
            ) {
                return false;
            }
            first += count * L::WIDTH;
        }
        true
    }
}

impl Output<'_> {
    /// What a part with no weight keeps.
    #[inline(always)]
    pub fn fallback(&self) -> Option<Pose<'_>> {
        match self {
            Self::Pose(pose) => Some(pose.as_pose()),
            Self::Nowhere(pose) => *pose,
            Self::Worlds(..) | Self::Each(..) => None,
        }
    }

    /// All but 3D worlds. False if a dry run meets a number that is not finite.
    #[inline(always)]
    fn write<L: Lanes>(
        &mut self,
        first: usize,
        joints: usize,
        mixed: &[TransformLanes<L>],
        moved: &[Parts<L>],
    ) -> bool {
        if let Self::Pose(pose) = self {
            for (group, mixed) in mixed.iter().enumerate() {
                pose.store(first + group * L::WIDTH, mixed, moved.get(group));
            }
            return true;
        }
        let (mut locals, mut is_finite) = ([Transform3::IDENTITY; MAX_WIDTH], true);
        for (mixed, first) in mixed.iter().zip((first..).step_by(L::WIDTH)) {
            mixed.store(&mut locals);
            for (joint, &local) in (first..joints).zip(&locals[..L::WIDTH]) {
                if let Self::Worlds(parents, BySpace::Planar(worlds)) = self {
                    let parent = worlds.get(to_index(parents[joint])).unwrap_or(&Affine2::IDENTITY);
                    worlds[joint] = *parent * Dim2::from_3d(local).to_affine();
                } else if let Self::Each(start, visit) = self {
                    if joint >= *start {
                        visit(joint, local);
                    }
                } else {
                    is_finite &= local.is_finite();
                }
            }
        }
        is_finite
    }
}
