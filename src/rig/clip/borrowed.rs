use super::Channel;
use super::player::Player;
use crate::motion::{Cursor, Wrap};
use crate::rig::{RigError, RigSpace, Timeline};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// A 2D clip.
pub type Clip2<'a> = Clip<'a, Dim2>;
/// A 3D clip.
pub type Clip3<'a> = Clip<'a, Dim3>;

/// A keyframe animation of many joints, such as a walk.
///
/// It borrows its channels, and can be a constant.
/// Sampling writes only the parts that have a channel, so start from the rest pose. If two
/// channels drive the same part, the last wins.
///
/// ```
/// use kinetree::motion::{Interpolation::Linear, Track, Wrap};
/// use kinetree::rig::{Channel3, Clip3};
/// use kinetree::{Transform3, Vec3};
///
/// let channels = [Channel3::translation(1, Track::new(Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?)];
/// let hop = Clip3::new(&channels).with_wrap(Wrap::PingPong);
///
/// let mut pose = [Transform3::IDENTITY; 2];
/// hop.sample(3.5, &mut pose)?;
/// assert_eq!(pose[1].translation.y, 0.25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "AnimationClip")]
pub struct Clip<'a, D: RigSpace> {
    channels: &'a [Channel<'a, D>],
    pub(super) player: Player,
}

impl<'a, D: RigSpace> Clip<'a, D> {
    /// A clip that clamps at its ends.
    pub const fn new(channels: &'a [Channel<'a, D>]) -> Self {
        Self { channels, player: Player::new(channels) }
    }

    /// This clip with another rule for times outside it. All channels share the wrapped time, and
    /// one that is shorter than the clip then follows its track's own rule.
    #[must_use]
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { player: self.player.with_wrap(wrap), ..self }
    }

    /// This clip, clamping or looping over the times from `start` to `end`. The keys keep their
    /// times, and the range may hold only some of them, or reach beyond them.
    ///
    /// ```
    /// # use kinetree::{Transform3, Vec3};
    /// # use kinetree::motion::{Interpolation, Track, Wrap};
    /// # use kinetree::rig::{Channel3, Clip3};
    /// # let rise = Track::new(Interpolation::Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
    /// # let channels = [Channel3::translation(0, rise)];
    /// # let (clip, mut pose) = (Clip3::new(&channels), [Transform3::IDENTITY]);
    /// // `clip` rises from 0 to 1 in two seconds. Loop its second half.
    /// clip.with_range(1.0, 2.0)?.with_wrap(Wrap::Loop).sample(2.5, &mut pose)?;
    /// assert_eq!(pose[0].translation.y, 0.75);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`], and [`RigError::InvalidRange`] if `end` is before `start`.
    #[doc(alias = "subclip", alias = "trim")]
    pub const fn with_range(self, start: f32, end: f32) -> Result<Self, RigError> {
        match self.player.with_range(start, end) {
            Ok(player) => Ok(Self { player, ..self }),
            Err(error) => Err(error),
        }
    }

    /// Its range and its wrap.
    pub const fn timeline(&self) -> Timeline {
        self.player.timeline
    }

    /// The channels, as they were given.
    pub const fn channels(&self) -> &'a [Channel<'a, D>] {
        self.channels
    }

    /// What it does outside its times.
    pub const fn wrap(&self) -> Wrap {
        self.player.timeline.wrap()
    }

    /// The start of its range. Unless one was chosen, that is zero, as in glTF, or the time of the
    /// first key if that is earlier.
    pub const fn start(&self) -> f32 {
        self.player.timeline.start()
    }

    /// The end of its range. Unless one was chosen, that is the time of the last key, or zero if
    /// there are no channels.
    #[doc(alias = "duration")]
    pub const fn end(&self) -> f32 {
        self.player.timeline.end()
    }

    /// Writes the clip at `time` into `pose`.
    ///
    /// ```
    /// # use kinetree::{Transform3, Vec3};
    /// # use kinetree::motion::{Interpolation, Track};
    /// # use kinetree::rig::{Channel3, Clip3};
    /// let rise = Track::new(Interpolation::Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
    /// let mut pose = [Transform3::from_xyz(7.0, 0.0, 0.0); 2];
    /// Clip3::new(&[Channel3::translation(1, rise)]).sample(1.0, &mut pose)?;
    /// assert_eq!(pose[0].translation, Vec3::new(7.0, 0.0, 0.0)); // It has no channel.
    /// assert_eq!(pose[1].translation, Vec3::new(0.0, 0.5, 0.0));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for the time or a cubic that overflows, and
    /// [`RigError::JointOutOfRange`].
    #[doc(alias = "SampleAnimation")]
    pub fn sample(&self, time: impl Into<f64>, pose: &mut [D::Transform]) -> Result<(), RigError> {
        self.player.write_pose(self.channels.iter(), time.into(), &mut [], pose)
    }

    /// The same bits as [`sample`](Self::sample), in O(1) a channel during playback.
    ///
    /// # Errors
    /// Also [`RigError::LengthMismatch`] if there are fewer cursors than channels. There may be more.
    pub fn sample_with(
        &self,
        time: impl Into<f64>,
        cursors: &mut [Cursor],
        pose: &mut [D::Transform],
    ) -> Result<(), RigError> {
        self.player.write_pose(self.channels.iter(), time.into(), self.own_cursors(cursors)?, pose)
    }

    /// Writes the clip at `time` onto a scene, in which joint `i` is the node `nodes[i]`.
    ///
    /// ```
    /// # use kinetree::{FixedScene3, Transform3, Vec3};
    /// # use kinetree::motion::{Interpolation, Track};
    /// # use kinetree::rig::{Channel3, Clip3};
    /// let mut scene = FixedScene3::<2>::new();
    /// let lift = scene.insert(None, Transform3::IDENTITY)?;
    /// let rider = scene.insert(Some(lift), Transform3::from_xyz(1.0, 0.0, 0.0))?;
    ///
    /// let rise = Track::new(Interpolation::Linear, &[0.0, 2.0], &[Vec3::ZERO, Vec3::Y])?;
    /// Clip3::new(&[Channel3::translation(0, rise)]).sample_to_scene(1.0, &mut scene, &[lift])?;
    /// assert_eq!(scene.world(rider)?.translation(), Vec3::new(1.0, 0.5, 0.0));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`sample`](Self::sample). For a node that has a channel, also
    /// [`StaleId`](crate::SceneError::StaleId) and [`Sheared`](crate::SceneError::Sheared).
    pub fn sample_to_scene<S: Storage>(
        &self,
        time: impl Into<f64>,
        scene: &mut Scene<D, S>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        self.player.write_scene(self.channels.iter(), time.into(), &mut [], scene, nodes)
    }

    /// [`sample_to_scene`](Self::sample_to_scene) with cursors, as in [`sample_with`](Self::sample_with).
    pub fn sample_to_scene_with<S: Storage>(
        &self,
        time: impl Into<f64>,
        cursors: &mut [Cursor],
        scene: &mut Scene<D, S>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        self.player.write_scene(
            self.channels.iter(),
            time.into(),
            self.own_cursors(cursors)?,
            scene,
            nodes,
        )
    }

    /// Root motion: where `joint` is at the time `to`, in its own frame at the time `from`.
    ///
    /// In a loop each lap starts where the last one ended, for any number of laps, forwards or backwards.
    ///
    /// `rest` is the rest pose, for the parts that have no channel. The joint's scale is left out.
    ///
    /// Move the character by the result, and take the motion out of the pose:
    ///
    /// ```
    /// use kinetree::motion::{Interpolation::Linear, Track, Wrap};
    /// use kinetree::rig::{Channel3, Clip3};
    /// use kinetree::{Transform3, Vec3};
    ///
    /// let channels = [Channel3::translation(0, Track::new(Linear, &[0.0, 1.0], &[Vec3::ZERO, Vec3::Z])?)];
    /// let (walk, rest) = (Clip3::new(&channels).with_wrap(Wrap::Loop), [Transform3::IDENTITY]);
    /// let (mut character, mut pose) = (Transform3::IDENTITY, rest);
    ///
    /// let motion = walk.root_motion(0, &rest, 0.0, 2.5)?;
    /// character.translation = character.transform_point(motion.translation);
    /// character.rotate_local(motion.rotation);
    /// walk.sample(2.5, &mut pose)?;
    /// pose[0] = Transform3::from_scale(pose[0].scale);
    /// assert_eq!(character.translation.z, 2.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for an input or the result, and [`RigError::JointOutOfRange`].
    #[doc(alias = "deltaPosition", alias = "deltaRotation")]
    pub fn root_motion(
        &self,
        joint: usize,
        rest: &[D::Transform],
        from: impl Into<f64>,
        to: impl Into<f64>,
    ) -> Result<D::Transform, RigError> {
        self.player.root_motion(self.channels.iter(), joint, rest, [from.into(), to.into()])
    }

    fn own_cursors<'c>(&self, cursors: &'c mut [Cursor]) -> Result<&'c mut [Cursor], RigError> {
        let (expected, found) = (self.channels.len(), cursors.len());
        cursors.get_mut(..expected).ok_or(RigError::LengthMismatch { expected, found })
    }
}
