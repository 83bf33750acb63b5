//! One input of a mix.

use crate::math::Transform3;
use crate::math::kernels::{USABLE_SQUARE, quat_square};
use crate::rig::packed::KeyPair;
use crate::rig::quat_lanes::{self as quats, Block, Slerp};
use crate::rig::space::all_finite;
use crate::rig::{PackedClip, RigError, RigSpace};
use crate::simd::{Lanes, MAX_WIDTH};
use crate::solver::TransformLanes;
use crate::space::Placement;

/// The terms of a slerp between layers, which may be 180° apart.
pub(super) const TERMS: usize = 6;
/// Beyond this the slerp's continued fraction loses its accuracy.
const MAX_ADDITIVE_WEIGHT: f32 = 2.0;

/// One input of [`mix`](super::mix): a packed clip at some time, or a pose, with a weight.
///
/// It only borrows, so build the layers anew in each frame.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "AnimationAction", alias = "AvatarMask")]
pub struct PoseLayer<'a, D: RigSpace> {
    source: Source<'a, D>,
    pub(super) weight: f32,
    pub(super) mask: Option<&'a [f32]>,
    pub(super) reference: Option<&'a [D::Transform]>,
}

#[derive(Clone, Copy, Debug)]
enum Source<'a, D: RigSpace> {
    Keys(KeyPair<'a>),
    Pose(&'a [D::Transform]),
    NonFiniteTime,
}

impl<'a, D: RigSpace> PoseLayer<'a, D> {
    /// A packed clip at `time`, with a weight of 1. The mix refuses a time that is not finite.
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
    #[inline]
    pub fn clip(clip: &'a PackedClip<D, impl AsRef<[u8]>>, time: impl Into<f64>) -> Self {
        let time = time.into();
        if !time.is_finite() {
            return Self::of(Source::NonFiniteTime);
        }
        Self::from_keys(clip.keys_at(clip.timeline().wrapped(time)))
    }

    /// A pose, such as the rest pose or one that a [`Clip`](crate::rig::Clip) wrote, with a weight of 1.
    #[inline]
    pub fn pose<T: Placement<Space = D>>(pose: &'a [T]) -> Self
    where
        D: RigSpace<Transform = T>,
    {
        Self::of(Source::Pose(pose))
    }

    /// This layer with another weight. Only the ratios between weights count, so they need not add up to 1.
    #[must_use]
    #[doc(alias("setEffectiveWeight", "SetLayerWeight"))]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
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
    pub const fn with_mask(self, mask: &'a [f32]) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Makes this an additive layer: how it differs from `reference` goes on top of the mix of the
    /// other layers, as in [`add_layer`](crate::rig::add_layer). Its weight is the fraction of that
    /// difference, from −2 to 2. Additive layers apply in their order.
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
    pub const fn additive(self, reference: &'a [D::Transform]) -> Self {
        Self { reference: Some(reference), ..self }
    }

    #[inline]
    pub(in crate::rig) fn from_keys(keys: KeyPair<'a>) -> Self {
        Self::of(Source::Keys(keys))
    }

    #[inline]
    fn of(source: Source<'a, D>) -> Self {
        Self { source, weight: 1.0, mask: None, reference: None }
    }

    /// Whether it takes part in the weighted mean.
    #[inline(always)]
    pub(super) fn is_averaged(&self) -> bool {
        self.reference.is_none() && self.weight != 0.0
    }

    #[inline]
    pub(super) fn weight_of(&self, joint: usize) -> f32 {
        self.mask.map_or(self.weight, |mask| self.weight * mask[joint])
    }

    /// Checks it, and returns a bound on its translations and scales.
    #[inline]
    pub(super) fn check(&self, joints: usize) -> Result<f32, RigError> {
        let magnitude = match self.source {
            Source::Keys(keys) => {
                RigError::check_length(keys.joint_count, joints).map(|()| keys.magnitude)
            }
            Source::Pose(pose) => checked_magnitude::<D>(pose, joints),
            Source::NonFiniteTime => Err(RigError::NonFinite),
        }?;
        if self.mask.is_none() && (0.0..=MAX_ADDITIVE_WEIGHT).contains(&self.weight) {
            return Ok(magnitude);
        }
        let mask = self.mask.unwrap_or(&[1.0]);
        RigError::check_length(joints, self.mask.map_or(joints, <[f32]>::len))?;
        let allowed = match self.reference {
            Some(_) => -MAX_ADDITIVE_WEIGHT..=MAX_ADDITIVE_WEIGHT,
            None => 0.0..=f32::MAX,
        };
        let weights = mask.iter().map(|factor| self.weight * factor);
        if self.weight.is_finite()
            && weights.clone().fold(true, |all, weight| all & allowed.contains(&weight))
        {
            return Ok(magnitude);
        }
        RigError::check_finite(self.weight.is_finite() && weights.clone().all(f32::is_finite))?;
        Err(RigError::InvalidWeight)
    }

    /// The weights of the joints from `first` on. Lanes past the last joint get the layer's own.
    #[inline(always)]
    pub(super) fn weights<L: Lanes>(&self, first: usize) -> L {
        let Some(mask) = self.mask else { return L::splat(self.weight) };
        let mut factors = [1.0; MAX_WIDTH];
        match mask.get(first..first + L::WIDTH) {
            Some(whole) => factors[..L::WIDTH].copy_from_slice(whole),
            None => factors[..mask.len() - first].copy_from_slice(&mask[first..]),
        }
        L::splat(self.weight) * L::load(&factors)
    }

    /// Fills `block` with `count` groups of the joints from `first` on. False if all their scales are known to be one.
    /// It is out of line, for all paths to share one copy.
    #[inline(always)]
    pub(super) fn sample_block<L: Lanes>(
        &self,
        first: usize,
        count: usize,
        block: &mut Block<L>,
    ) -> bool {
        let pose = match &self.source {
            Source::Keys(keys) => {
                return L::apart(
                    #[inline(always)]
                    || keys.sample(first, count, block),
                );
            }
            Source::Pose(pose) => *pose,
            Source::NonFiniteTime => return false,
        };
        block.refill(
            count,
            #[inline(always)]
            |i| load_apart::<D, L>(pose, first + i * L::WIDTH),
        );
        true
    }

    #[inline(always)]
    pub(super) fn sample<L: Lanes>(&self, first: usize) -> TransformLanes<L> {
        let mut block = Block::new();
        self.sample_block(first, 1, &mut block);
        block.as_mut_slice()[0]
    }

    /// Adds this layer's difference from `reference` to `base`.
    #[inline(always)]
    pub(super) fn add_to<L: Lanes>(
        &self,
        base: &mut TransformLanes<L>,
        reference: &[D::Transform],
        first: usize,
    ) {
        let (from, to) = (load_apart::<D, L>(reference, first), self.sample::<L>(first));
        let (weight, zero) = (self.weights::<L>(first), L::splat(0.0));
        // Without this, a masked joint's overflow would turn its zero weight into NaN.
        let is_used = zero.below(weight.abs());
        for i in 0..3 {
            let moved = (to.translation[i] - from.translation[i]) * weight;
            base.translation[i] = base.translation[i] + is_used.and(moved);
            let ratio = zero
                .below(from.scale[i].abs())
                .select(base.scale[i] / from.scale[i], L::splat(1.0));
            base.scale[i] =
                base.scale[i] + is_used.and((to.scale[i] - from.scale[i]) * weight * ratio);
        }
        let whole = quats::product(quats::inverse(from.rotation), to.rotation);
        let part = Slerp::<L, TERMS>::at(weight).between(quats::identity(), whole);
        let rotated = quats::normalize(quats::product(base.rotation, part));
        base.rotation = quats::select(is_used, rotated, base.rotation);
    }
}

/// The joints of `pose` from `first` on, with unit rotations. Lanes past its end get the identity.
#[inline(always)]
pub(super) fn load_apart<D: RigSpace, L: Lanes>(
    pose: &[D::Transform],
    first: usize,
) -> TransformLanes<L> {
    L::apart(
        #[inline(always)]
        || {
            let mut transforms = [Transform3::IDENTITY; MAX_WIDTH];
            for (spatial, &local) in transforms[..L::WIDTH].iter_mut().zip(&pose[first..]) {
                *spatial = D::into_3d(local);
            }
            let mut lanes = TransformLanes::<L>::load(&transforms);
            let square = quat_square(lanes.rotation);
            let (low, high) = (L::splat(USABLE_SQUARE.0), L::splat(USABLE_SQUARE.1));
            if !(low.all_below(square) & square.all_below(high)) {
                transforms.iter_mut().for_each(make_usable);
                lanes = TransformLanes::load(&transforms);
            }
            TransformLanes { rotation: quats::normalize(lanes.rotation), ..lanes }
        },
    )
}

/// Leaves usable rotations alone, so that the result does not depend on who shares the lanes.
#[cold]
fn make_usable(transform: &mut Transform3) {
    if !crate::math::kernels::is_usable_square(quat_square(transform.rotation.to_array())) {
        transform.rotation = transform.rotation.unit();
    }
}

/// Checks a pose, and returns a bound on its translations and scales.
pub(super) fn checked_magnitude<D: RigSpace>(
    pose: &[D::Transform],
    joints: usize,
) -> Result<f32, RigError> {
    RigError::check_length(joints, pose.len())?;
    RigError::check_finite(all_finite(pose))?;
    // Positive floats are in the order of their bits, and integers compare in lanes.
    let bits = pose.iter().flat_map(|&local| {
        let Transform3 { translation: t, scale: s, .. } = D::into_3d(local);
        [t.x, t.y, t.z, s.x, s.y, s.z].map(|number| number.abs().to_bits())
    });
    Ok(f32::from_bits(bits.fold(0, u32::max)))
}
