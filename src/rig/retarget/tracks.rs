//! The target's tracks for one clip.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use super::figure::widen;
use super::pairing::Pairing;
use super::plan::Plan;
use super::rule::{PARTS, Part, Rule};
use crate::float::in_f64::max;
use crate::math::{DTransform3, Transform3, Vec3};
use crate::motion::{Animatable, Interpolation, Track, Wrap};
use crate::rig::clip::source::{Source, resample};
use crate::rig::space::all_finite;
use crate::rig::{Channel, ChannelTrack, RigError, RigSpace, Timeline};

/// How far a line between new keys may stray, in radians or as a part of a scale.
const TOLERANCE: f64 = 4e-4;
/// What exporters' rounding leaves of a value that does not change.
const ROUNDING: f64 = 1e-5;

/// A track's keys as whole locals.
struct Keys<'a, D: RigSpace> {
    times: Cow<'a, [f32]>,
    locals: Vec<D::Transform>,
    interpolation: Interpolation,
    wrap: Wrap,
}

impl<'a, D: RigSpace> Keys<'a, D> {
    fn linear(times: Vec<f32>, locals: Vec<D::Transform>) -> Self {
        Self {
            times: times.into(),
            locals,
            interpolation: Interpolation::Linear,
            wrap: Wrap::Clamp,
        }
    }

    /// `None` for a track that curves between its keys. The other parts are those of `still`.
    fn of(channel: &Channel<'a, D>, still: D::Transform) -> Option<Self> {
        match channel.track() {
            ChannelTrack::Translation(track) => {
                Self::of_track(track, still, |local| D::parts(local).0)
            }
            ChannelTrack::Rotation(track) => {
                Self::of_track(track, still, |local| D::parts(local).1)
            }
            ChannelTrack::Scale(track) => Self::of_track(track, still, |local| D::parts(local).2),
            ChannelTrack::Angle(_) => None,
        }
    }

    fn of_track<T: Animatable>(
        track: Track<'a, T>,
        mut local: D::Transform,
        part: fn(&mut D::Transform) -> &mut T,
    ) -> Option<Self> {
        let (interpolation, wrap) = (track.interpolation(), track.wrap());
        let locals = track.values().iter().map(|&value| {
            *part(&mut local) = value;
            local
        });
        (interpolation != Interpolation::Cubic).then(|| Self {
            times: track.times().into(),
            locals: locals.collect(),
            interpolation,
            wrap,
        })
    }
}

pub(super) struct NewTrack<'a, D: RigSpace> {
    joint: usize,
    part: Part,
    keys: Keys<'a, D>,
    vectors: Vec<D::Vector>,
    rotations: Vec<D::Rotation>,
}

impl<'a, D: RigSpace> NewTrack<'a, D> {
    fn new(joint: usize, part: Part, mut keys: Keys<'a, D>) -> Self {
        let (mut vectors, mut rotations) = (Vec::new(), Vec::new());
        for mut local in core::mem::take(&mut keys.locals) {
            match (part, D::parts(&mut local)) {
                (Part::Rotation, (_, rotation, _)) => rotations.push(*rotation),
                (Part::Translation, (vector, _, _)) | (Part::Scale, (_, _, vector)) => {
                    vectors.push(*vector)
                }
            }
        }
        Self { joint, part, keys, vectors, rotations }
    }

    pub fn channel(&self) -> Result<Channel<'_, D>, RigError> {
        Ok(match self.part {
            Part::Translation => Channel::translation(self.joint - 1, self.track(&self.vectors)?),
            Part::Rotation => Channel::rotation(self.joint - 1, self.track(&self.rotations)?),
            Part::Scale => Channel::scale(self.joint - 1, self.track(&self.vectors)?),
        })
    }

    fn track<'s, T: Animatable>(&'s self, values: &'s [T]) -> Result<Track<'s, T>, RigError> {
        let track = Track::new(self.keys.interpolation, &self.keys.times, values);
        Ok(track.map_err(|_| RigError::NonFinite)?.with_wrap(self.keys.wrap))
    }
}

/// A channel, and whether it changes.
type Input<'a, D> = (Channel<'a, D>, bool);

/// A clip on its way to the target. Joints are counted as in a figure.
pub(super) struct Transfer<'a, D: RigSpace> {
    plan: &'a Plan,
    timeline: Timeline,
    /// The one that counts for each part of each joint.
    channels: Vec<[Option<Input<'a, D>>; 3]>,
    /// The source's pose at the start.
    still: Vec<D::Transform>,
    resampled_keys: usize,
    /// Whether any of the clip's channels has had an effect.
    pub is_used: bool,
    pub copied: Vec<Channel<'a, D>>,
    pub made: Vec<NewTrack<'a, D>>,
}

impl<'a, D: RigSpace> Transfer<'a, D> {
    pub fn run(
        plan: &'a Plan,
        rest: &[D::Transform],
        clip: impl Iterator<Item = Channel<'a, D>>,
        timeline: Timeline,
    ) -> Result<Self, RigError> {
        let mut still = [&[D::Transform::default()], rest].concat();
        let mut channels = vec![[None; 3]; still.len()];
        for channel in clip {
            RigError::check_joint(channel.joint(), rest.len())?;
            let (joint, part) = (channel.joint() + 1, PARTS[channel.part()]);
            channel.write(timeline.start().into(), None, &mut still[joint]);
            let changes = Keys::of(&channel, still[joint]).is_none_or(|keys| {
                keys.locals
                    .iter()
                    .any(|&local| differs::<D>(local, still[joint], part, ROUNDING, 0.0))
            });
            channels[joint][part as usize] = Some((Channel::new(joint, channel.track()), changes));
        }
        RigError::check_finite(all_finite(&still))?;
        let (copied, made) = (Vec::new(), Vec::new());
        let mut this = Self {
            plan,
            timeline,
            channels,
            still,
            resampled_keys: 0,
            is_used: false,
            copied,
            made,
        };
        for joint in plan.pairing.target.joints() {
            PARTS.into_iter().try_for_each(|part| this.add(joint, part))?;
        }
        Ok(this)
    }

    fn channel(&self, joint: usize, part: Part) -> Option<Input<'a, D>> {
        self.channels[joint][part as usize]
    }

    fn add(&mut self, joint: usize, part: Part) -> Result<(), RigError> {
        let (plan, rule) = (self.plan, Rule::new(self.plan, joint, part));
        let animated = rule.inputs.iter().filter(|input| self.channel(input.0, input.1).is_some());
        let animated: Vec<_> = animated.copied().collect();
        let copies =
            plan.copies[joint].filter(|&twin| animated.iter().all(|input| input.0 == twin));
        let has_channel =
            copies.or(plan.pairing.sources[joint]).and_then(|twin| self.channel(twin, part));
        self.is_used |= !animated.is_empty() || has_channel.is_some();

        let keys = match (copies, has_channel) {
            (Some(_), Some((channel, _))) => {
                self.copied.push(Channel::new(joint - 1, channel.track()));
                return Ok(());
            }
            (Some(twin), None) => Keys::linear(vec![self.timeline.start()], vec![self.still[twin]]),
            (None, _) => self.keys(&rule, &animated, part)?,
        };
        let rest = narrow::<D>(plan.pairing.target.rest[joint]);
        let is_idle = animated.is_empty() && keys.locals.len() == 1;
        let noise = ROUNDING / TOLERANCE * self.noise(joint);
        if !is_idle
            || (!plan.keeps_rest[joint]
                && differs::<D>(keys.locals[0], rest, part, ROUNDING, noise))
        {
            self.made.push(NewTrack::new(joint, part, keys));
        }
        Ok(())
    }

    /// A negligible length in a joint's translation.
    fn noise(&self, joint: usize) -> f64 {
        let Pairing { target, negligible, .. } = &self.plan.pairing;
        let parent = target.frames[target.parents[joint]].affine;
        negligible / max(parent.x_axis().length(), f64::MIN_POSITIVE)
    }

    fn keys(
        &mut self,
        rule: &Rule<'_>,
        animated: &[(usize, Part, bool)],
        part: Part,
    ) -> Result<Keys<'a, D>, RigError> {
        let changing = animated.iter().filter_map(|&(joint, part, keeps_lines)| {
            self.channel(joint, part)
                .filter(|channel| channel.1)
                .map(|channel| (channel.0, keeps_lines))
        });
        let changing: Vec<_> = changing.collect();
        let output = |local_of: &dyn Fn(usize) -> Result<D::Transform, RigError>| {
            let locals = rule.span.iter().map(|&joint| local_of(joint).map(widen::<D>));
            let local = narrow::<D>(rule.apply(&locals.collect::<Result<Vec<_>, _>>()?));
            RigError::check_finite(all_finite(&[local])).map(|()| local)
        };
        if changing.is_empty() {
            return Ok(Keys::linear(
                vec![self.timeline.start()],
                vec![output(&|joint| Ok(self.still[joint]))?],
            ));
        }
        // Key for key where that is exact, so that the new clip is as small and as fast as the old.
        if let [(channel, true)] = changing[..] {
            if let Some(mut keys) = Keys::of(&channel, self.still[channel.joint()]) {
                for local in &mut keys.locals {
                    *local = output(&|joint| {
                        Ok(if joint == channel.joint() { *local } else { self.still[joint] })
                    })?;
                }
                return Ok(keys);
            }
        }
        let source =
            Source::new(changing.iter().map(|input| input.0), self.timeline, &[], &self.still);
        let noise = self.noise(rule.joint);
        let share = if part == Part::Translation { ROUNDING } else { TOLERANCE };
        let (times, locals) = resample::<D>(
            &source.knots(&rule.span, &[])?,
            self.resampled_keys,
            |time| output(&|joint| source.local(joint, time)),
            |wanted, played| differs::<D>(wanted, played, part, share, noise),
        )?;
        self.resampled_keys += times.len();
        Ok(Keys::linear(times, locals))
    }
}

fn narrow<D: RigSpace>(local: DTransform3) -> D::Transform {
    D::from_3d(local.as_transform3())
}

/// Whether a part differs by more than `share` of itself, or radians, and a translation by more than `length` too.
fn differs<D: RigSpace>(
    a: D::Transform,
    b: D::Transform,
    part: Part,
    share: f64,
    length: f64,
) -> bool {
    let [a, b]: [Transform3; 2] = [a, b].map(D::into_3d);
    let apart = |a: Vec3, b: Vec3, length: f64| {
        let (a, b) = (a.as_dvec3(), b.as_dvec3());
        a.distance(b) > share * a.length() + length
    };
    match part {
        Part::Translation => apart(a.translation, b.translation, length),
        Part::Rotation => a.rotation.angle_between(b.rotation).to_radians_f64() > share,
        Part::Scale => apart(a.scale, b.scale, 0.0),
    }
}
