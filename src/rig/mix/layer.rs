//! One input of a mix.

use core::marker::PhantomData;

use super::pose::{Parts, Pose, load_groups};
use crate::math::Transform3;
use crate::rig::block::{BLOCK_JOINTS, Block};
use crate::rig::clip::JointSampler;
use crate::rig::packed::keys::Keys;
use crate::rig::skeleton::Fingerprint;
use crate::rig::space::{BySpace, PerSpace};
use crate::rig::{ClipInfo, ClipStorage, GenericClip, PackedClip, RigSpace};
use crate::simd::{Lanes, MAX_WIDTH};
use crate::space::{Dim2, Dim3, Placement};

/// One input of [`mix`](super::mix): a clip at some time, or a pose, with a weight.
///
/// It joins the weighted mean, unless it goes [`over`](Self::over) it or is [`additive`](Self::additive).
/// It only borrows, so build the layers anew in each frame.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "AnimationAction", alias = "AvatarMask")]
pub struct PoseLayer<'a, D: RigSpace> {
    layer: Layer<'a>,
    space: PhantomData<D>,
}

impl<'a, D: RigSpace> PoseLayer<'a, D> {
    /// A clip of any kind at `time`, with a weight of 1. The mix refuses a time that is not finite.
    ///
    /// A clip has weight only for the parts that it has channels for. Where no layer of the mean has
    /// any, a packed clip gives its rest pose.
    ///
    /// ```
    /// # #[cfg(feature = "alloc")] {
    /// # use kinetree::{Transform3, Vec3, rig};
    /// # use kinetree::motion::{Interpolation, Track};
    /// # use kinetree::rig::{Channel3, OwnedClip3, PackedClip, PoseLayer, Skeleton3};
    /// # use kinetree::solver::NO_PARENT;
    /// # let skeleton = Skeleton3::new([NO_PARENT], [Transform3::IDENTITY])?;
    /// # let rise = Track::new(Interpolation::Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
    /// # let clip = OwnedClip3::new(&[Channel3::translation(0, rise)]);
    /// # let jump = PackedClip::pack(&clip, &skeleton, 1e-3)?;
    /// # let mut pose = [Transform3::IDENTITY];
    /// // Halfway through a cross-fade from the rest pose to `jump`, whose root is at y = 1 by then.
    /// rig::mix(&[PoseLayer::pose(skeleton.rest()), PoseLayer::clip(&jump, 2.0)], &mut pose)?;
    /// assert!((pose[0].translation.y - 0.5).abs() < 1e-3);
    /// # }
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn clip(clip: &'a impl Playable<D>, time: impl Into<f64>) -> Self {
        let mut this = Self::of(clip.source_at(time.into()));
        this.layer.skeleton = clip.info().skeleton();
        this
    }

    /// A pose, such as the rest pose or one that a [`Clip`](crate::rig::Clip) wrote, with a weight of 1.
    #[inline]
    pub fn pose<T: Placement<Space = D>>(pose: &'a [T]) -> Self
    where
        D: RigSpace<Transform = T>,
    {
        Self::of(Source::Pose(D::by_space::<Pose<'_>>(pose)))
    }

    /// This layer with another weight. In a mean only the ratios between weights count, so they need not add up to 1.
    /// There a weight that rounding took just below zero, by up to 1e-6, is zero.
    #[must_use]
    #[doc(alias("setEffectiveWeight", "SetLayerWeight"))]
    pub const fn with_weight(mut self, weight: f32) -> Self {
        self.layer.weight = weight;
        self
    }

    /// This layer with joint `i`'s weight multiplied by `mask[i]`.
    ///
    /// ```
    /// # use kinetree::{Transform2, rig};
    /// # use kinetree::rig::PoseLayer;
    /// let [walk, wave] = [1.0, 9.0].map(|x| [Transform2::from_xy(x, 0.0); 2]);
    /// let (legs, arms) = ([1.0, 0.0], [0.0, 1.0]);
    /// let layers = [PoseLayer::pose(&walk).with_mask(&legs), PoseLayer::pose(&wave).with_mask(&arms)];
    /// let mut pose = [Transform2::IDENTITY; 2];
    /// rig::mix(&layers, &mut pose)?;
    /// assert_eq!(pose, [walk[0], wave[1]]);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    #[must_use]
    pub const fn with_mask(mut self, mask: &'a [f32]) -> Self {
        self.layer.mask = Some(mask);
        self
    }

    /// Makes this layer go over those below it: each joint moves towards it by its weight times its
    /// mask, as in [`blend`](crate::rig::blend). At 1 it replaces them, and beyond 0 and 1 it extrapolates.
    ///
    /// ```
    /// # use kinetree::{Transform2, rig};
    /// # use kinetree::rig::PoseLayer;
    /// let [walk, attack] = [1.0, 9.0].map(|x| [Transform2::from_xy(x, 0.0); 2]);
    /// let fading_in = PoseLayer::pose(&attack).over().with_mask(&[0.0, 1.0]).with_weight(0.25);
    /// let mut pose = [Transform2::IDENTITY; 2];
    /// rig::mix(&[PoseLayer::pose(&walk), fading_in], &mut pose)?;
    /// assert_eq!(pose.map(|joint| joint.translation.x), [1.0, 3.0]);
    /// # Ok::<(), rig::RigError>(())
    /// ```
    #[must_use]
    #[doc(alias = "override")]
    pub const fn over(mut self) -> Self {
        self.layer.mode = Mode::Over;
        self
    }

    /// The weighted mean of `layers`, as one layer that goes [`over`](Self::over) those below it, with
    /// a weight of 1. It moves only the parts that one of them has weight for.
    ///
    /// It can be made [`additive`](Self::additive) instead. The mix refuses it with
    /// [`RigError::NestedLayer`](crate::rig::RigError::NestedLayer) if one of `layers` is additive or goes over others.
    ///
    /// ```
    /// # use kinetree::{Transform2, rig};
    /// # use kinetree::rig::PoseLayer;
    /// let [walk, aim_low, aim_high] = [0.0, 4.0, 8.0].map(|x| [Transform2::from_xy(x, 0.0)]);
    /// let aims = [PoseLayer::pose(&aim_low), PoseLayer::pose(&aim_high)];
    /// let mut pose = [Transform2::IDENTITY];
    /// rig::mix(&[PoseLayer::pose(&walk), PoseLayer::mean_over(&aims).with_weight(0.5)], &mut pose)?;
    /// assert_eq!(pose[0].translation.x, 3.0);
    /// # Ok::<(), rig::RigError>(())
    /// ```
    #[inline]
    pub fn mean_over(layers: &'a [Self]) -> Self {
        Self::of(Source::Mean(D::by_space::<Layers<'_>>(layers))).over()
    }

    /// Makes this an additive layer: how it differs from `reference` goes on top of the layers
    /// below it, as in [`add_layer`](crate::rig::add_layer). Its weight is the fraction of that
    /// difference, and may be negative or above 1.
    ///
    /// ```
    /// # use kinetree::{Transform3, rig};
    /// # use kinetree::rig::PoseLayer;
    /// let [rest, breath, walk] = [1.0, 1.5, 2.0].map(|y| [Transform3::from_xyz(0.0, y, 0.0)]);
    /// let half_a_breath = PoseLayer::pose(&breath).additive(&rest).with_weight(0.5);
    /// let mut pose = rest;
    /// rig::mix(&[PoseLayer::pose(&walk), half_a_breath], &mut pose)?;
    /// assert_eq!(pose[0].translation.y, 2.25);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    #[must_use]
    #[doc(alias = "AdditiveAnimationBlendMode")]
    pub fn additive(mut self, reference: &'a [D::Transform]) -> Self {
        self.layer.mode = Mode::Additive(D::by_space::<Pose<'_>>(reference));
        self
    }

    pub(in crate::rig) const fn with_claim(mut self, claim: f32) -> Self {
        self.layer.claim = claim;
        self
    }

    /// Whether both are packed clips that move the same parts.
    pub(in crate::rig) fn is_packed_like(&self, other: &Self) -> bool {
        let (Source::Keys(a), Source::Keys(b)) = (&self.layer.source, &other.layer.source) else {
            return false;
        };
        let parts = if a.layout.has_scales || b.layout.has_scales { 3 } else { 2 };
        (0..a.layout.joint_count)
            .step_by(u64::BITS as usize)
            .all(|first| a.moved(first)[..parts] == b.moved(first)[..parts])
    }

    #[inline]
    fn of(source: Source<'a>) -> Self {
        Self {
            layer: Layer {
                source,
                mode: Mode::Mean,
                weight: 1.0,
                claim: 1.0,
                mask: None,
                skeleton: Fingerprint::UNKNOWN,
            },
            space: PhantomData,
        }
    }
}

/// A clip that can be a [`PoseLayer`]: a [`Clip`](crate::rig::Clip), an `OwnedClip` or a [`PackedClip`]. It is sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Playable<D: RigSpace>: ToSource {
    /// What the clip carries beside its keys.
    fn info(&self) -> ClipInfo<'_, D>;
}

pub(crate) trait ToSource {
    fn source_at(&self, time: f64) -> Source<'_>;
}

impl<D: RigSpace, S: ClipStorage<D>> Playable<D> for GenericClip<D, S> {
    #[inline]
    fn info(&self) -> ClipInfo<'_, D> {
        self.info()
    }
}

impl<D: RigSpace, S: ClipStorage<D>> ToSource for GenericClip<D, S> {
    #[inline(always)]
    fn source_at(&self, time: f64) -> Source<'_> {
        Source::Channels(self, time)
    }
}

impl<D: RigSpace, B: AsRef<[u8]>> Playable<D> for PackedClip<D, B> {
    #[inline]
    fn info(&self) -> ClipInfo<'_, D> {
        self.info()
    }
}

impl<D: RigSpace, B: AsRef<[u8]>> ToSource for PackedClip<D, B> {
    #[inline(always)]
    fn source_at(&self, time: f64) -> Source<'_> {
        self.wrapped_keys(time).map_or(Source::NonFiniteTime, Source::Keys)
    }
}

impl<D: RigSpace, C: Playable<D>> Playable<D> for &C {
    #[inline]
    fn info(&self) -> ClipInfo<'_, D> {
        C::info(self)
    }
}

impl<C: ToSource> ToSource for &C {
    #[inline(always)]
    fn source_at(&self, time: f64) -> Source<'_> {
        C::source_at(self, time)
    }
}

/// A [`PoseLayer`] of either space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer<'a> {
    pub source: Source<'a>,
    pub mode: Mode<'a>,
    pub weight: f32,
    /// In a mean that goes over others, a part gets the sum of the claims of those that move it, up to 1.
    pub claim: f32,
    pub mask: Option<&'a [f32]>,
    pub skeleton: Fingerprint,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Keys(Keys<'a>),
    Channels(&'a dyn JointSampler, f64),
    Pose(Pose<'a>),
    /// Never within another mean, so that the mixer needs no recursion.
    Mean(Layers<'a>),
    NonFiniteTime,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Mode<'a> {
    Mean,
    Over,
    /// With its reference.
    Additive(Pose<'a>),
}

/// What becomes of the parts that a packed clip does not move, for which it holds the rest pose.
#[derive(Clone, Copy)]
pub(super) enum Rest {
    /// They have no weight, as above the mean.
    Ignored,
    /// They have so little weight that they show only where nothing else has any.
    Faint,
}

/// Of the layer's own weight.
const FAINT: f32 = 1.0 / (1u64 << 40) as f32;

pub(super) type Layers<'a> = BySpace<&'a [PoseLayer<'a, Dim2>], &'a [PoseLayer<'a, Dim3>]>;

impl<'a> PerSpace for Layers<'a> {
    type In<D: RigSpace> = &'a [PoseLayer<'a, D>];
}

impl<'a> Layers<'a> {
    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = &'a Layer<'a>> {
        (0..).map_while(move |index: usize| match self {
            Self::Planar(layers) => layers.get(index).map(|each| &each.layer),
            Self::Spatial(layers) => layers.get(index).map(|each| &each.layer),
        })
    }
}

impl Layer<'_> {
    /// Whether it takes part in the weighted mean.
    #[inline(always)]
    pub fn is_averaged(&self) -> bool {
        matches!(self.mode, Mode::Mean) && self.weight > 0.0
    }

    /// Whether every part of every joint has the layer's own weight.
    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.covers()
            && !matches!(self.source, Source::Keys(keys) if keys.layout.moves_all != [true; 3])
    }

    /// Whether every part of every joint has some weight in a mean.
    #[inline(always)]
    pub fn covers(&self) -> bool {
        self.mask.is_none() && matches!(self.source, Source::Keys(_) | Source::Pose(_))
    }

    /// For a layer that [`covers`](Self::covers): a bit for each part that it moves, from the joint `first` to the end of its block.
    #[inline(always)]
    pub fn moved_bits(&self, first: usize) -> [u64; 3] {
        if let Source::Keys(keys) = &self.source { keys.moved(first) } else { [u64::MAX; 3] }
    }

    /// The weights of the joints from `first` on: zero for a part that a clip does not move.
    #[inline(always)]
    pub fn weights<L: Lanes>(&self, first: usize, rest: Rest) -> Parts<L> {
        let mut weight = L::splat(self.weight);
        if let Some(mask) = self.mask {
            // Lanes past the last joint get the layer's own.
            let mut factors = [1.0; MAX_WIDTH];
            match mask.get(first..first + L::WIDTH) {
                Some(whole) => factors[..L::WIDTH].copy_from_slice(whole),
                None => factors[..mask.len() - first].copy_from_slice(&mask[first..]),
            }
            weight = weight * L::load(&factors);
            if matches!(self.mode, Mode::Mean) {
                // Rounding may have taken a factor just below zero.
                weight = weight.below(L::splat(0.0)).select(L::splat(0.0), weight);
            }
        }
        if let Source::Keys(keys) = &self.source {
            let (least, faint) = (L::splat(f32::from_bits(1)), weight * L::splat(FAINT));
            let unmoved = match rest {
                Rest::Ignored => L::splat(0.0),
                Rest::Faint => {
                    faint.below(least).select(L::splat(0.0).below(weight).and(least), faint)
                }
            };
            let [t, r, s] = keys.moved(first);
            return [
                lane_mask::<L>(t).select(weight, unmoved),
                lane_mask::<L>(r).select(weight, unmoved),
                lane_mask::<L>(s).select(weight, unmoved),
            ];
        }
        let Source::Channels(clip, _) = self.source else { return [weight; 3] };
        let [t, r, s] = clip.moved_parts(first);
        [weight * L::load(&t), weight * L::load(&r), weight * L::load(&s)]
    }

    /// Fills `block` with `count` groups of a clip's or a pose's joints from `first` on. False if all
    /// their scales are known to be one.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, first: usize, count: usize, block: &mut Block<L>) -> bool {
        match &self.source {
            Source::Keys(keys) => {
                keys.sample(first, count, block);
                return keys.layout.has_scales;
            }
            Source::Pose(pose) => pose.load(first, count, block),
            Source::Channels(clip, time) => L::apart(
                #[inline(always)]
                || {
                    let mut locals = [Transform3::IDENTITY; BLOCK_JOINTS];
                    clip.sample_joints(*time, first, &mut locals[..count * L::WIDTH]);
                    load_groups(&locals[..count * L::WIDTH], &[], block);
                },
            ),
            Source::Mean(_) | Source::NonFiniteTime => {}
        }
        true
    }
}

/// A mask of the lanes whose bits are set, from the lowest on.
#[inline(always)]
fn lane_mask<L: Lanes>(bits: u64) -> L {
    // Each lane picks its bit out of the fraction of a float that is at least one.
    const ONE: u32 = 0x3f80_0000;
    let lanes: [f32; MAX_WIDTH] = core::array::from_fn(|lane| f32::from_bits(ONE | 1 << lane));
    L::splat(1.0).below(L::splat(f32::from_bits(ONE | u32::from(bits as u8))).and(L::load(&lanes)))
}
