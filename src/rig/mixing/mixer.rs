//! Checks a mix's layers, and takes each group of joints through them.

use super::average::{Arcs, Moments};
use super::layer::{PoseLayer, TERMS, checked_magnitude, load_apart};
use crate::float;
use crate::math::Transform3;
use crate::rig::quat_lanes::{self as quats, BLOCK, Block, Slerp};
use crate::rig::{RigError, RigSpace};
use crate::simd::{self, Kernel, Lanes, MAX_WIDTH};
use crate::solver::{self, TransformLanes};

/// Writes the weighted mean of any number of clips and poses into `pose`, then adds the additive layers.
///
/// Each joint's weights are divided by their sum, and the order of the layers changes only the
/// rounding. Two rotations give their slerp. A joint for which no layer has weight starts from what
/// `pose` holds.
///
/// ```
/// use kinetree::Transform2;
/// use kinetree::rig::{self, PoseLayer};
///
/// let [idle, walk, wave] = [0.0, 4.0, 9.0].map(|x| [Transform2::from_xy(x, 0.0); 2]);
/// let layers = [
///     PoseLayer::pose(&idle).with_weight(0.75),
///     PoseLayer::pose(&walk).with_weight(0.25),
///     PoseLayer::pose(&wave).with_mask(&[0.0, 1.0]),
/// ];
/// let mut pose = idle;
/// rig::mix(&layers, &mut pose)?;
/// assert_eq!(pose.map(|joint| joint.translation.x), [1.0, 5.0]);
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// [`RigError::LengthMismatch`], [`RigError::InvalidWeight`], and [`RigError::NonFinite`] for an input or a result.
#[doc(alias = "AnimationMixer", alias = "BlendTree")]
pub fn mix<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    pose: &mut [D::Transform],
) -> Result<(), RigError> {
    let mixer = Mixer::checked(layers, pose.len(), Some(pose))?;
    simd::run(Run { mixer, output: Output::Pose(pose) });
    Ok(())
}

/// [`mix`] and then [`solver::solve`], with the same bits, but faster: the joints stay in SIMD lanes
/// from the keys to the matrices. Use it when nothing, such as IK, needs the pose in between.
///
/// ```
/// use kinetree::rig::{self, PoseLayer};
/// use kinetree::solver::NO_PARENT;
/// use kinetree::{Affine3, Transform3};
///
/// let [short, tall] = [1.0, 2.0].map(|y| [Transform3::from_xyz(0.0, y, 0.0); 2]);
/// let mut worlds = [Affine3::IDENTITY; 2];
/// rig::mix_to_worlds(&[PoseLayer::pose(&short), PoseLayer::pose(&tall)], &[NO_PARENT, 0], &mut worlds)?;
/// assert_eq!(worlds[1].translation().y, 3.0);
/// # Ok::<(), rig::RigError>(())
/// ```
///
/// # Errors
/// Those of both. Also [`RigError::InvalidWeight`] if no layer has weight for some joint.
pub fn mix_to_worlds<D: RigSpace>(
    layers: &[PoseLayer<'_, D>],
    parents: &[u32],
    worlds: &mut [D::Affine],
) -> Result<(), RigError> {
    RigError::check_length(parents.len(), worlds.len())?;
    let mixer = Mixer::checked(layers, parents.len(), None)?;
    solver::check_order(parents)?;
    simd::run(Run { mixer, output: Output::Worlds(parents, worlds) });
    Ok(())
}

#[derive(Clone, Copy)]
struct Mixer<'a, D: RigSpace> {
    layers: &'a [PoseLayer<'a, D>],
    joints: usize,
    /// The first two layers of the mean, and how many it has.
    averaged: ([usize; 2], usize),
    /// Whether an unmasked layer gives every joint some weight.
    is_covered: bool,
    has_additive: bool,
}

impl<'a, D: RigSpace> Mixer<'a, D> {
    #[inline]
    fn checked(
        layers: &'a [PoseLayer<'a, D>],
        joints: usize,
        fallback: Option<&[D::Transform]>,
    ) -> Result<Self, RigError> {
        let mut mixer =
            Self { layers, joints, averaged: ([0; 2], 0), is_covered: false, has_additive: false };
        let mut magnitude = 0.0;
        for (index, layer) in layers.iter().enumerate() {
            magnitude = float::max(magnitude, layer.check(joints)?);
            mixer.has_additive |= layer.reference.is_some();
            if layer.is_averaged() {
                let (first_two, count) = &mut mixer.averaged;
                if let Some(place) = first_two.get_mut(*count) {
                    *place = index;
                }
                *count += 1;
                mixer.is_covered |= layer.mask.is_none();
            }
        }
        if !mixer.is_covered {
            let has_weight = |joint| {
                layers.iter().any(|layer| layer.is_averaged() && layer.weight_of(joint) > 0.0)
            };
            match fallback {
                Some(pose) => {
                    magnitude = float::max(magnitude, checked_magnitude::<D>(pose, joints)?)
                }
                None if (0..joints).all(has_weight) => {}
                None => return Err(RigError::InvalidWeight),
            }
        }
        if mixer.has_additive || magnitude > 1e37 {
            mixer.check_results(magnitude, fallback.unwrap_or_default())?;
        }
        Ok(mixer)
    }

    /// Where a bound on the results does not rule overflow out, makes a dry run.
    fn check_results(self, magnitude: f32, fallback: &[D::Transform]) -> Result<(), RigError> {
        let mut bound = f64::from(magnitude) + 1.0;
        for reference in self.layers.iter().filter_map(|layer| layer.reference) {
            let change = 2.0
                * (f64::from(magnitude)
                    + f64::from(checked_magnitude::<D>(reference, self.joints)?));
            // Taking one from the bits wraps zero, which divides nothing, round to the top.
            let scales = reference.iter().flat_map(|&local| D::into_3d(local).scale.to_array());
            let least = scales.fold(1f32.to_bits(), |least, scale| {
                least.min(scale.abs().to_bits().wrapping_sub(1))
            });
            bound *= (1.0 + change) / f64::from(f32::from_bits(least));
        }
        RigError::check_finite(
            bound < 1e37 || simd::run(Run { mixer: self, output: Output::Nowhere(fallback) }),
        )
    }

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

/// The step from one layer towards another.
#[derive(Clone, Copy)]
struct Fade<L> {
    fraction: Fraction<L>,
    slerp: Slerp<L, TERMS>,
    is_set: L,
}

impl<L: Lanes> Fade<L> {
    #[inline(always)]
    fn new(from_weight: L, to_weight: L) -> Self {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        // In this form no weight is too large or too small.
        let t = zero.below(to_weight).and(one / (one + from_weight / to_weight));
        Self {
            fraction: Fraction::new(t),
            slerp: Slerp::at(t),
            is_set: zero.below(from_weight + to_weight),
        }
    }

    /// Moves each of `from` towards its counterpart.
    #[inline(always)]
    fn apply(&self, from: &mut [TransformLanes<L>], to: &[TransformLanes<L>], is_scaled: bool) {
        for (from, to) in from.iter_mut().zip(to) {
            from.translation = self.fraction.lerp(from.translation, to.translation);
            if is_scaled {
                from.scale = self.fraction.lerp(from.scale, to.scale);
            }
        }
        self.slerp.turn_all(from, to.iter().map(|to| &to.rotation), |_| true);
    }
}

/// A fraction from 0 to 1, for a lerp that is exact at both ends and between equal numbers.
#[derive(Clone, Copy)]
struct Fraction<L> {
    is_near_start: L,
    from_nearer: L,
}

impl<L: Lanes> Fraction<L> {
    #[inline(always)]
    fn new(t: L) -> Self {
        let is_near_start = t.below(L::splat(0.5));
        Self { is_near_start, from_nearer: is_near_start.select(t, t - L::splat(1.0)) }
    }

    #[inline(always)]
    fn lerp(self, mut from: [L; 3], to: [L; 3]) -> [L; 3] {
        for (from, to) in from.iter_mut().zip(to) {
            let change = to * self.from_nearer - *from * self.from_nearer;
            *from = self.is_near_start.select(*from, to) + change;
        }
        from
    }
}

enum Output<'a, D: RigSpace> {
    Pose(&'a mut [D::Transform]),
    Worlds(&'a [u32], &'a mut [D::Affine]),
    /// A dry run, over the pose that it would write.
    Nowhere(&'a [D::Transform]),
}

struct Run<'a, D: RigSpace> {
    mixer: Mixer<'a, D>,
    output: Output<'a, D>,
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
