//! Moving clips to another skeleton, at load.
//!
//! `names` matches the joints and `pairing` finds the hips and legs among them. `align` gives each joint
//! a `driver`, and `plan` holds all that. For a clip, `tracks` applies a `rule` to each part's keys.

mod align;
mod driver;
mod figure;
mod mirror;
mod names;
mod pairing;
mod plan;
mod rule;
mod sides;
mod tracks;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::info::{NamedTimes, Route, Section};
use super::skeleton::Fingerprint;
use crate::rig::{
    ClipInfo, ClipStorage, GenericClip, GenericSkeleton, JointNames, OwnedClip, RetargetError,
    RigError, RigSpace, SkeletonStorage,
};
use figure::{Figure, MODEL};
use names::Sources;
use pairing::Pairing;
use plan::Plan;
use tracks::Transfer;

/// Moves clips from one skeleton to another, or mirrors them. [The manual](crate::guide::retargeting) has the rules.
///
/// On the same rig the clip is exact. On another, bones keep the target's lengths and point as the
/// source's do. Build it once, and [`apply`](Self::apply) it to each clip as you load them.
///
/// ```
/// use kinetree::motion::{Interpolation::Linear, Track};
/// use kinetree::rig::{Channel3, OwnedClip3, Retarget, Skeleton3};
/// use kinetree::{Transform3, Vec3, solver::NO_PARENT};
///
/// let body = |size: f32, names: [&str; 2]| {
///     let rest = [Transform3::from_xyz(0.0, size, 0.0), Transform3::from_xyz(0.0, -size, 0.0)];
///     Skeleton3::new([NO_PARENT, 0], rest)?.with_names(names)
/// };
/// let (adult, child) = (body(1.0, ["mixamorig:Hips", "mixamorig:Foot"])?, body(0.5, ["hips", "foot"])?);
/// let places = [Vec3::Y, Vec3::new(0.0, 1.0, 2.0)];
/// let stride = OwnedClip3::new(&[Channel3::translation(0, Track::new(Linear, &[0.0, 1.0], &places)?)]);
///
/// let mut pose = child.rest().to_vec();
/// Retarget::by_name(&adult, &child)?.apply(&stride)?.sample(1.0, &mut pose)?;
/// assert_eq!(pose[0].translation, Vec3::new(0.0, 0.5, 1.0));
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("retargetClip", "BoneMap", "bind", "Humanoid"))]
pub struct Retarget<D: RigSpace> {
    plan: Plan,
    /// As the names gave them.
    sources: Sources,
    source_rest: Vec<D::Transform>,
    fingerprints: [Fingerprint; 2],
    is_mirror: bool,
}

impl<D: RigSpace> Retarget<D> {
    /// Matches joints that have the same name. A prefix such as `mixamorig:` and the case of the
    /// letters count only where they tell two joints apart.
    ///
    /// # Errors
    /// [`RetargetError::NoMatch`] and [`RetargetError::Ambiguous`].
    pub fn by_name(
        source: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        target: &GenericSkeleton<D, impl SkeletonStorage<D>>,
    ) -> Result<Self, RetargetError> {
        let this = Self::new(source, target, names::by_name)?;
        // Rigs that have nothing in common often both have a "root".
        let Pairing { target, negligible, .. } = &this.plan.pairing;
        let mut matched = target.joints().filter(|&joint| this.sources[joint].is_some());
        let are_roots = matched.all(|joint| target.place(joint).length() <= *negligible);
        let roots = names::count_matches(&this.sources);
        if are_roots
            && this.unmatched_sources().count().min(this.unmatched_targets().count()) > 3 * roots
        {
            return Err(RetargetError::NoMatch(JointNames::of(this.unmatched_sources())));
        }
        Ok(this)
    }

    /// Matches the joints of each pair, the source's name first, and no others.
    ///
    /// # Errors
    /// [`RetargetError::UnknownSource`], [`RetargetError::UnknownTarget`], [`RetargetError::Ambiguous`]
    /// if a name fits two joints or a joint gets two sources, and [`RetargetError::NoMatch`] for no pairs.
    pub fn by_pairs<'a>(
        source: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        target: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, RetargetError> {
        let mut pairs = pairs.into_iter();
        Self::new(source, target, |source, target| names::by_pairs(source, target, &mut pairs))
    }

    /// Swaps left for right on one skeleton. Names such as `LeftHand`, `hand.L` and `l_hand` tell the
    /// sides, and the names of marks and events change sides too.
    ///
    /// # Errors
    /// [`RetargetError::NoSides`] and [`RetargetError::Ambiguous`].
    pub fn mirror(
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
    ) -> Result<Self, RetargetError> {
        let figure = Figure::of(skeleton)?;
        let sources = mirror::opposites(&figure)?;
        Ok(Self {
            plan: Plan::mirror(figure, sources.clone())?,
            sources,
            source_rest: skeleton.rest().into(),
            fingerprints: [skeleton.fingerprint(); 2],
            is_mirror: true,
        })
    }

    fn new(
        source: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        target: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        find_sources: impl FnOnce(&[String], &[String]) -> Result<Sources, RetargetError>,
    ) -> Result<Self, RetargetError> {
        let (from, to) = (Figure::of(source)?, Figure::of(target)?);
        let sources = find_sources(&from.names, &to.names)?;
        if names::count_matches(&sources) == 0 {
            return Err(RetargetError::NoMatch(JointNames::of(names::named(&from.names))));
        }
        Ok(Self {
            plan: Plan::between(from, to, sources.clone())?,
            sources,
            source_rest: source.rest().into(),
            fingerprints: [source.fingerprint(), target.fingerprint()],
            is_mirror: false,
        })
    }

    /// The names of the source's joints that match none.
    pub fn unmatched_sources(&self) -> impl Iterator<Item = &str> {
        self.unmatched(0)
    }

    /// The names of the target's joints that match none.
    pub fn unmatched_targets(&self) -> impl Iterator<Item = &str> {
        self.unmatched(1)
    }

    /// The source is side 0.
    fn unmatched(&self, side: usize) -> impl Iterator<Item = &str> {
        let names = [&self.plan.pairing.source.names, &self.plan.pairing.target.names];
        let is_matched = names::are_matched(&self.sources, names[0].len());
        let left = (0..names[side].len()).filter(move |&joint| !is_matched[side][joint]);
        left.map(move |joint| names[side][joint].as_str()).filter(|name| !name.is_empty())
    }

    /// The target's version of one of the source's clips, with its range, travel, marks and events.
    /// Pack it afterwards.
    ///
    /// # Errors
    /// [`RetargetError::NoMatch`] if the clip moves only joints that have no match. [`RetargetError::Rig`] with
    /// [`RigError::WrongSkeleton`], [`RigError::JointOutOfRange`], [`RigError::NonFinite`] or [`RigError::TooLarge`].
    pub fn apply(
        &self,
        clip: &GenericClip<D, impl ClipStorage<D>>,
    ) -> Result<OwnedClip<D>, RetargetError> {
        clip.info().skeleton().merged(self.fingerprints[0])?;
        let transfer =
            Transfer::run(&self.plan, &self.source_rest, clip.each_channel(), clip.timeline())?;
        if !transfer.is_used && clip.each_channel().next().is_some() {
            let joints =
                BTreeSet::from_iter(clip.each_channel().map(|channel| channel.joint() + 1));
            let names = joints.iter().map(|&joint| self.plan.pairing.source.names[joint].as_str());
            return Err(RetargetError::NoMatch(JointNames::of(names)));
        }
        let mut channels = transfer.copied;
        for track in &transfer.made {
            channels.push(track.channel()?);
        }
        Ok(OwnedClip::from_parts(&channels, clip.timeline(), self.info_from(clip.info())?))
    }

    fn info_from(&self, info: ClipInfo<'_, D>) -> Result<Vec<u8>, RigError> {
        let renamed = |list: &mut dyn Iterator<Item = (f32, &str)>| {
            let rename =
                |name| if self.is_mirror { sides::swapped(name) } else { String::from(name) };
            NamedTimes::write(&Vec::from_iter(list.map(|(time, name)| (time, rename(name)))))
        };
        let model = self.plan.pairing.source.frames[MODEL].affine;
        let bytes = Section {
            skeleton: self.fingerprints[1],
            route: Route(&info.section().route.mapped(&model)),
            marks: NamedTimes(&renamed(&mut info.marks())?),
            events: NamedTimes(&renamed(&mut info.events())?),
        }
        .to_bytes();
        RigError::check_finite(Section::is_valid(&bytes, D::IS_PLANAR)).map(|()| bytes)
    }
}
