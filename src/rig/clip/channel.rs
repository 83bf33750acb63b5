use crate::math::Angle;
use crate::motion::{Animatable, Cursor, Track};
use crate::rig::RigSpace;
use crate::space::{Dim2, Dim3};

/// A channel of a 2D clip.
pub type Channel2<'a> = Channel<'a, Dim2>;
/// A channel of a 3D clip.
pub type Channel3<'a> = Channel<'a, Dim3>;

/// A track that drives one part of one joint in a [`Clip`](super::Clip).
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
pub struct Channel<'a, D: RigSpace> {
    joint: usize,
    keys: Keys<'a, D>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Keys<'a, D: RigSpace> {
    Translation(Track<'a, D::Vector>),
    Rotation(Track<'a, D::Rotation>),
    Angle(Track<'a, Angle>),
    Scale(Track<'a, D::Vector>),
}

impl<'a> Channel2<'a> {
    /// Drives the joint's rotation by an angle, which can be cubic and can make several turns
    /// between two keys.
    pub const fn angle(joint: usize, track: Track<'a, Angle>) -> Self {
        Self { joint, keys: Keys::Angle(track) }
    }
}

impl<'a, D: RigSpace> Channel<'a, D> {
    /// Drives the joint's translation.
    pub const fn translation(joint: usize, track: Track<'a, D::Vector>) -> Self {
        Self { joint, keys: Keys::Translation(track) }
    }

    /// Drives the joint's rotation.
    pub const fn rotation(joint: usize, track: Track<'a, D::Rotation>) -> Self {
        Self { joint, keys: Keys::Rotation(track) }
    }

    /// Drives the joint's scale.
    pub const fn scale(joint: usize, track: Track<'a, D::Vector>) -> Self {
        Self { joint, keys: Keys::Scale(track) }
    }

    /// The joint that it drives.
    pub const fn joint(&self) -> usize {
        self.joint
    }

    /// The times of the first and last keys.
    pub(super) const fn span(&self) -> (f32, f32) {
        match &self.keys {
            Keys::Translation(track) | Keys::Scale(track) => (track.start(), track.end()),
            Keys::Rotation(track) => (track.start(), track.end()),
            Keys::Angle(track) => (track.start(), track.end()),
        }
    }

    /// Whether finite keys can give a value that is not.
    pub(super) const fn can_overflow(&self) -> bool {
        match &self.keys {
            Keys::Translation(track) | Keys::Scale(track) => track.can_overflow(),
            Keys::Rotation(_) => false,
            Keys::Angle(track) => track.can_overflow(),
        }
    }

    pub(super) fn overflows_at(&self, time: f64) -> bool {
        match &self.keys {
            Keys::Translation(track) | Keys::Scale(track) => track.overflows_at(time),
            Keys::Rotation(_) => false,
            Keys::Angle(track) => track.overflows_at(time),
        }
    }

    #[inline]
    pub(super) fn write(&self, time: f64, cursor: Option<&mut Cursor>, local: &mut D::Transform) {
        let (translation, rotation, scale) = D::parts(local);
        match &self.keys {
            Keys::Translation(track) => *translation = sample(track, time, cursor),
            Keys::Rotation(track) => *rotation = sample(track, time, cursor),
            Keys::Angle(track) => *rotation = D::about_z(sample(track, time, cursor)),
            Keys::Scale(track) => *scale = sample(track, time, cursor),
        }
    }
}

#[inline]
fn sample<T: Animatable>(track: &Track<'_, T>, time: f64, cursor: Option<&mut Cursor>) -> T {
    match cursor {
        Some(cursor) => track.sample_with(time, cursor),
        None => track.sample(time),
    }
}
