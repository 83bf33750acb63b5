//! The target's tracks for one clip.

use alloc::vec;
use alloc::vec::Vec;

use super::figure::widen;
use super::pairing::Pairing;
use super::plan::Plan;
use super::rule::Rule;
use crate::float::in_f64::max;
use crate::math::{DTransform3, Transform3, Vec3};
use crate::motion::{Cursor, Interpolation, Segment, Wrap};
use crate::rig::clip::channel::{ROTATION, SCALE, TRANSLATION};
use crate::rig::clip::new_track::NewTrack;
use crate::rig::clip::source::{Source, resample};
use crate::rig::space::all_finite;
use crate::rig::{Channel, ChannelTrack, RigError, RigSpace, Timeline};

/// How far a line between new keys may stray, in radians or as a part of a scale.
const TOLERANCE: f64 = 4e-4;
/// What exporters' rounding leaves of a value that does not change.
const ROUNDING: f64 = 1e-5;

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
            let (joint, part) = (channel.joint() + 1, channel.part());
            channel.write(timeline.start().into(), None, &mut still[joint]);
            let changes = at_keys(channel, still[joint]).is_none_or(|mut locals| {
                locals.any(|local| differs::<D>(local, still[joint], part, ROUNDING, 0.0))
            });
            channels[joint][part] = Some((Channel::new(joint, channel.track()), changes));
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
            [TRANSLATION, ROTATION, SCALE]
                .into_iter()
                .try_for_each(|part| this.add(joint, part))?;
        }
        Ok(this)
    }

    fn add(&mut self, joint: usize, part: usize) -> Result<(), RigError> {
        let (plan, rule) = (self.plan, Rule::new(self.plan, joint, part));
        let (mut animated, mut changing) = (Vec::new(), Vec::new());
        for &(joint, part, keeps_lines) in &rule.inputs {
            if let Some((channel, changes)) = self.channels[joint][part] {
                animated.push(joint);
                changing.extend(changes.then_some((channel, keeps_lines)));
            }
        }
        let copies = plan.copies[joint].filter(|twin| animated.iter().all(|joint| joint == twin));
        let has_channel =
            copies.or(plan.pairing.sources[joint]).and_then(|twin| self.channels[twin][part]);
        self.is_used |= !animated.is_empty() || has_channel.is_some();

        let still = match (copies, has_channel) {
            (Some(_), Some((channel, _))) => {
                self.copied.push(Channel::new(joint - 1, channel.track()));
                return Ok(());
            }
            (Some(twin), None) => self.still[twin],
            (None, _) if changing.is_empty() => output::<D>(&rule, |joint| Ok(self.still[joint]))?,
            (None, _) => return self.moving(&rule, &changing).map(|track| self.made.push(track)),
        };
        let rest = narrow::<D>(plan.pairing.target.rest[joint]);
        let noise = ROUNDING / TOLERANCE * self.noise(joint);
        if !animated.is_empty()
            || (!plan.keeps_rest[joint] && differs::<D>(still, rest, part, ROUNDING, noise))
        {
            let times = vec![self.timeline.start()];
            self.made.push(NewTrack::new(joint - 1, part, times.into(), &[still]));
        }
        Ok(())
    }

    /// A negligible length in a joint's translation.
    fn noise(&self, joint: usize) -> f64 {
        let Pairing { target, negligible, .. } = &self.plan.pairing;
        let parent = target.frames[target.parents[joint]].affine;
        negligible / max(parent.x_axis().length(), f64::MIN_POSITIVE)
    }

    /// `changing` has the rule's inputs that change, each with whether it keeps lines.
    fn moving(
        &mut self,
        rule: &Rule<'_>,
        changing: &[(Channel<'a, D>, bool)],
    ) -> Result<NewTrack<'a, D>, RigError> {
        let (joint, part, still) = (rule.joint, rule.part, &self.still);
        // Key for key where that is exact, so that the new clip is as small and as fast as the old.
        if let [(channel, true)] = *changing {
            if let Some(locals) = at_keys(channel, still[channel.joint()]) {
                let local_of =
                    |local, joint| if joint == channel.joint() { local } else { still[joint] };
                let locals =
                    locals.map(|local| output::<D>(rule, |joint| Ok(local_of(local, joint))));
                let (times, locals) = (channel.clock().0, locals.collect::<Result<Vec<_>, _>>()?);
                return Ok(
                    NewTrack::new(joint - 1, part, times.into(), &locals).played_as(&channel)
                );
            }
        }
        let source = Source::new(changing.iter().map(|input| input.0), self.timeline, still);
        let noise = self.noise(joint);
        let share = if part == TRANSLATION { ROUNDING } else { TOLERANCE };
        let (times, locals) = resample::<D>(
            &source.knots(&rule.span, &[])?,
            self.resampled_keys,
            |time| output::<D>(rule, |joint| source.local(joint, time)),
            |wanted, played| differs::<D>(wanted, played, part, share, noise),
        )?;
        self.resampled_keys += times.len();
        Ok(NewTrack::new(joint - 1, part, times.into(), &locals))
    }
}

/// A track's keys as whole locals, whose other parts are those of `local`. `None` if it curves between them.
fn at_keys<D: RigSpace>(
    channel: Channel<'_, D>,
    mut local: D::Transform,
) -> Option<impl Iterator<Item = D::Transform>> {
    let (times, mut cursor) = (channel.clock().0, Cursor::new());
    let locals = times.iter().map(move |&time| {
        let key = Segment::find(times, Wrap::Clamp, time.into(), Some(&mut cursor));
        channel.write_in(&key, &mut local);
        local
    });
    let is_angle = matches!(channel.track(), ChannelTrack::Angle(_));
    (!is_angle && channel.interpolation() != Interpolation::Cubic).then_some(locals)
}

/// What `rule` makes of the source's locals.
fn output<D: RigSpace>(
    rule: &Rule<'_>,
    local_of: impl Fn(usize) -> Result<D::Transform, RigError>,
) -> Result<D::Transform, RigError> {
    let locals = rule.span.iter().map(|&joint| local_of(joint).map(widen::<D>));
    let local = narrow::<D>(rule.apply(&locals.collect::<Result<Vec<_>, _>>()?));
    RigError::check_finite(all_finite(&[local])).map(|()| local)
}

fn narrow<D: RigSpace>(local: DTransform3) -> D::Transform {
    D::from_3d(local.as_transform3())
}

/// Whether a part differs by more than `share` of itself, or radians, and a translation by more than `length` too.
fn differs<D: RigSpace>(
    a: D::Transform,
    b: D::Transform,
    part: usize,
    share: f64,
    length: f64,
) -> bool {
    let [a, b]: [Transform3; 2] = [a, b].map(D::into_3d);
    let apart = |a: Vec3, b: Vec3, length: f64| {
        let (a, b) = (a.as_dvec3(), b.as_dvec3());
        a.distance(b) > share * a.length() + length
    };
    match part {
        TRANSLATION => apart(a.translation, b.translation, length),
        ROTATION => a.rotation.angle_between(b.rotation).to_radians_f64() > share,
        _ => apart(a.scale, b.scale, 0.0),
    }
}
