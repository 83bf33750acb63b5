//! Splitting a clip into its travel and a clip that plays in place.

mod in_place;
mod path;

use alloc::vec::Vec;

use super::channel::{ROTATION, TRANSLATION};
use super::generic::{ClipStorage, GenericClip};
use super::new_track::NewTrack;
use super::owned::OwnedClip;
use super::source::Source;
use crate::math::{DVec3, Vec3};
use crate::rig::info::{Route, Section};
use crate::rig::{GenericSkeleton, JointKey, RigError, RigSpace, SkeletonStorage};
use path::Path;

impl<D: RigSpace, S: ClipStorage<D>> GenericClip<D, S> {
    /// Root motion: a copy of this clip that plays in place, and carries its travel for
    /// [`ClipInfo::travel`](crate::rig::ClipInfo::travel).
    ///
    /// The travel is how `joint`, given by index or by name, moves over the ground and turns about `up`, in the
    /// model's units and space. Bob, lean and sway stay in the pose. A body that the travel moves puts
    /// every joint where this clip does, except the still joints above `joint`, which go with the body.
    ///
    /// In 2D, `up` is [`Vec3::Z`] for a view from above, or in the plane for one from the side.
    /// Choose the clip's range first, since nothing outside it is kept for the joints that change.
    ///
    /// ```
    /// use kinetree::motion::{Interpolation::Linear, Track, Wrap};
    /// use kinetree::rig::{Channel3, Clip3, Skeleton3};
    /// use kinetree::{Transform3, Vec3, solver::NO_PARENT};
    ///
    /// let skeleton = Skeleton3::new([NO_PARENT], [Transform3::IDENTITY])?;
    /// let channels = [Channel3::translation(0, Track::new(Linear, &[0.0, 1.0], &[Vec3::ZERO, Vec3::Z])?)];
    /// let walk = Clip3::new(&channels).with_wrap(Wrap::Loop).extract_travel(&skeleton, 0, Vec3::Y)?;
    ///
    /// let (mut body, mut pose) = (Transform3::IDENTITY, [Transform3::IDENTITY]);
    /// walk.info().travel(0.0, 2.5)?.move_body(&mut body)?;
    /// walk.sample(2.5, &mut pose)?;
    /// assert_eq!((body.translation.z, pose[0].translation.z), (2.5, 0.0));
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::WrongSkeleton`], [`RigError::UnknownJoint`], [`RigError::JointOutOfRange`], [`RigError::InvalidAxis`],
    /// [`RigError::AlreadyInPlace`], [`RigError::TooLarge`] and [`RigError::NonFinite`].
    #[doc(alias("root_motion", "applyRootMotion", "in_place"))]
    pub fn extract_travel(
        &self,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        joint: impl JointKey,
        up: Vec3,
    ) -> Result<OwnedClip<D>, RigError> {
        self.extract(skeleton, skeleton.joint(joint)?, up, false)
    }

    /// As [`extract_travel`](Self::extract_travel), but the body also gets the travel along `up`, as for a ladder.
    pub fn extract_climb(
        &self,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        joint: impl JointKey,
        up: Vec3,
    ) -> Result<OwnedClip<D>, RigError> {
        self.extract(skeleton, skeleton.joint(joint)?, up, true)
    }

    fn extract(
        &self,
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        joint: usize,
        up: Vec3,
        climbs: bool,
    ) -> Result<OwnedClip<D>, RigError> {
        let info = self.info().stamped(skeleton)?;
        self.check_joints(skeleton.parents().len())?;
        if self.info().has_travel() {
            return Err(RigError::AlreadyInPlace);
        }
        let source = Source::new(self.each_channel(), self.timeline, skeleton.rest());
        let path = Path::of(&source, skeleton.parents(), joint, unit_up::<D>(up)?, climbs)?;
        let info = Section { route: Route(&path.route), ..Section::read(&info) }.to_bytes();
        RigError::check_finite(Section::is_valid(&info, D::IS_PLANAR))?;

        let keys = in_place::new_keys(&source, skeleton.parents(), &path)?;
        let parts: &[usize] = if path.turns() { &[TRANSLATION, ROTATION] } else { &[TRANSLATION] };
        let mut made = Vec::new();
        for (&joint, (times, locals)) in &keys {
            made.extend(parts.iter().map(|&part| NewTrack::new(joint, part, times.into(), locals)));
        }
        let mut channels = Vec::from_iter(self.each_channel());
        channels.retain(|old| !(keys.contains_key(&old.joint) && parts.contains(&old.part())));
        for track in &made {
            channels.push(track.channel()?);
        }
        Ok(OwnedClip::from_parts(&channels, self.timeline, info))
    }
}

fn unit_up<D: RigSpace>(up: Vec3) -> Result<DVec3, RigError> {
    RigError::check_finite(up.is_finite())?;
    let leaves_the_plane = D::IS_PLANAR && up.z != 0.0 && (up.x, up.y) != (0.0, 0.0);
    up.as_dvec3().try_normalize().filter(|_| !leaves_the_plane).ok_or(RigError::InvalidAxis)
}
