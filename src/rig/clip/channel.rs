use crate::math::kernels::quat_square;
use crate::math::{Angle, Quat, quat_lanes};
use crate::motion::{Cursor, Segment, Track, Wrap};
use crate::rig::RigSpace;
use crate::space::{Dim2, Dim3};

// Packed clips store these numbers.
pub(in crate::rig) const TRANSLATION: usize = 0;
pub(in crate::rig) const ROTATION: usize = 1;
pub(in crate::rig) const SCALE: usize = 2;

/// A channel of a 2D clip.
pub type Channel2<'a> = Channel<'a, Dim2>;
/// A channel of a 3D clip.
pub type Channel3<'a> = Channel<'a, Dim3>;

/// Binds a keyframe track to one joint's translation, rotation or scale in a [`Clip`](super::Clip).
///
/// `joint` is an index into the pose, or into the list of nodes, that the clip is sampled onto.
///
/// ```
/// use kinetree::motion::{Interpolation, Track};
/// use kinetree::rig::{Channel2, Clip2};
/// use kinetree::{Angle, Transform2, Vec2};
///
/// let spin = Track::new(Interpolation::Linear, &[0.0, 1.0], &[Angle::ZERO, Angle::FULL_TURN])?;
/// let mut pose = [Transform2::IDENTITY; 2];
/// Clip2::new(&[Channel2::angle(1, spin)]).sample(0.25, &mut pose)?;
/// assert_eq!(pose.map(|joint| joint.rotation * Vec2::X), [Vec2::X, Vec2::Y]);
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("PropertyBinding", "SetCurve"))]
pub struct Channel<'a, D: RigSpace> {
    pub(super) joint: usize,
    pub(super) track: ChannelTrack<'a, D>,
}

/// A [`Channel`]'s track, by the part of the joint that it drives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ChannelTrack<'a, D: RigSpace> {
    /// From [`Channel::translation`].
    Translation(Track<'a, D::Vector>),
    /// From [`Channel::rotation`].
    Rotation(Track<'a, D::Rotation>),
    /// From [`Channel::angle`], so only in 2D.
    Angle(Track<'a, Angle>),
    /// From [`Channel::scale`].
    Scale(Track<'a, D::Vector>),
}

impl<'a> Channel2<'a> {
    /// Drives the joint's rotation by an angle, which can be cubic and can make several full turns
    /// between two keys.
    pub const fn angle(joint: usize, track: Track<'a, Angle>) -> Self {
        Self { joint, track: ChannelTrack::Angle(track) }
    }
}

impl<'a, D: RigSpace> Channel<'a, D> {
    /// Drives the joint's translation.
    pub const fn translation(joint: usize, track: Track<'a, D::Vector>) -> Self {
        Self { joint, track: ChannelTrack::Translation(track) }
    }

    /// Drives the joint's rotation.
    pub const fn rotation(joint: usize, track: Track<'a, D::Rotation>) -> Self {
        Self { joint, track: ChannelTrack::Rotation(track) }
    }

    /// Drives the joint's scale.
    pub const fn scale(joint: usize, track: Track<'a, D::Vector>) -> Self {
        Self { joint, track: ChannelTrack::Scale(track) }
    }

    /// The joint that it drives.
    pub const fn joint(&self) -> usize {
        self.joint
    }

    /// Its track, and the part that it drives.
    pub const fn track(&self) -> ChannelTrack<'a, D> {
        self.track
    }

    pub(in crate::rig) const fn new(joint: usize, track: ChannelTrack<'a, D>) -> Self {
        Self { joint, track }
    }

    /// The part of a local that it writes.
    pub(in crate::rig) const fn part(&self) -> usize {
        match self.track {
            ChannelTrack::Translation(_) => TRANSLATION,
            ChannelTrack::Rotation(_) | ChannelTrack::Angle(_) => ROTATION,
            ChannelTrack::Scale(_) => SCALE,
        }
    }

    /// The times of its keys, and its track's rule for the times outside them.
    #[inline]
    pub(in crate::rig) const fn clock(&self) -> (&'a [f32], Wrap) {
        match &self.track {
            ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => {
                (track.times(), track.wrap())
            }
            ChannelTrack::Rotation(track) => (track.times(), track.wrap()),
            ChannelTrack::Angle(track) => (track.times(), track.wrap()),
        }
    }

    #[cfg(feature = "alloc")]
    pub(in crate::rig) const fn interpolation(&self) -> crate::motion::Interpolation {
        match &self.track {
            ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => track.interpolation(),
            ChannelTrack::Rotation(track) => track.interpolation(),
            ChannelTrack::Angle(track) => track.interpolation(),
        }
    }

    /// Whether finite keys can give a value that is not.
    pub(super) const fn can_overflow(&self) -> bool {
        match &self.track {
            ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => track.can_overflow(),
            ChannelTrack::Rotation(_) => false,
            ChannelTrack::Angle(track) => track.can_overflow(),
        }
    }

    pub(super) fn overflows_at(&self, time: f64) -> bool {
        match &self.track {
            ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => {
                track.overflows_at(time)
            }
            ChannelTrack::Rotation(_) => false,
            ChannelTrack::Angle(track) => track.overflows_at(time),
        }
    }

    #[inline]
    pub(in crate::rig) fn write(
        &self,
        time: f64,
        cursor: Option<&mut Cursor>,
        local: &mut D::Transform,
    ) {
        let (times, wrap) = self.clock();
        self.write_in(&Segment::find(times, wrap, time, cursor), local);
    }

    #[inline]
    pub(in crate::rig) fn write_in(&self, segment: &Segment<'_>, local: &mut D::Transform) {
        let (translation, rotation, scale) = D::parts(local);
        match &self.track {
            ChannelTrack::Translation(track) => *translation = track.value_in(segment),
            ChannelTrack::Rotation(track) => {
                *rotation = match slerp_in::<D>(track, segment) {
                    Some((start, end, t)) => D::from_quat(quat_lanes::slerp_one(start, end, t)),
                    None => rotation_in::<D>(track, segment),
                };
            }
            ChannelTrack::Angle(track) => *rotation = D::about_z(track.value_in(segment)),
            ChannelTrack::Scale(track) => *scale = track.value_in(segment),
        }
    }
}

/// Whether the rotation between two keys is just the first. One that is not unit has to be normalised.
#[inline(always)]
pub(super) fn holds<D: RigSpace>(start: D::Rotation, end: D::Rotation) -> bool {
    start == end
        && (D::IS_PLANAR || (quat_square(D::into_quat(start).to_array()) - 1.0).abs() < 1e-6)
}

/// The ends and the fraction, if the track is linear, between keys that differ, and in 3D.
#[inline(always)]
pub(super) fn slerp_in<D: RigSpace>(
    track: &Track<'_, D::Rotation>,
    segment: &Segment<'_>,
) -> Option<(Quat, Quat, f32)> {
    let (start, end, fraction) =
        track.line_in(segment).filter(|&(start, end, _)| !holds::<D>(start, end))?;
    (!D::IS_PLANAR).then(|| (D::into_quat(start), D::into_quat(end), fraction as f32))
}

/// The value where there is no such slerp. Between equal keys it is the key, to the bit.
#[inline(always)]
pub(super) fn rotation_in<D: RigSpace>(
    track: &Track<'_, D::Rotation>,
    segment: &Segment<'_>,
) -> D::Rotation {
    match track.line_in(segment) {
        Some((start, end, _)) if holds::<D>(start, end) => start,
        _ => track.value_in(segment),
    }
}
