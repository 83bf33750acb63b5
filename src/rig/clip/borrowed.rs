use super::Channel;
use crate::float;
use crate::motion::{Cursor, Wrap};
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// A 2D clip.
pub type Clip2<'a> = Clip<'a, Dim2>;
/// A 3D clip.
pub type Clip3<'a> = Clip<'a, Dim3>;

/// One animation of many joints, such as a walk. It borrows its channels, and can be a constant.
///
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
pub struct Clip<'a, D: RigSpace> {
    channels: &'a [Channel<'a, D>],
    highest_joint: Option<usize>,
    start: f32,
    end: f32,
    wrap: Wrap,
    can_overflow: bool,
}

impl<'a, D: RigSpace> Clip<'a, D> {
    /// A clip that clamps at its ends.
    pub const fn new(channels: &'a [Channel<'a, D>]) -> Self {
        let mut clip = Self {
            channels,
            highest_joint: None,
            start: 0.0,
            end: 0.0,
            wrap: Wrap::Clamp,
            can_overflow: false,
        };
        let mut i = 0;
        while i < channels.len() {
            let (joint, (start, end)) = (channels[i].joint(), channels[i].span());
            clip.start = float::min(start, clip.start);
            clip.end = if i == 0 { end } else { float::max(end, clip.end) };
            if !matches!(clip.highest_joint, Some(highest) if highest > joint) {
                clip.highest_joint = Some(joint);
            }
            clip.can_overflow |= channels[i].can_overflow();
            i += 1;
        }
        clip
    }

    /// This clip with another rule for times outside it. All channels share the wrapped time, and
    /// one that is shorter than the clip then follows its track's own rule.
    #[must_use]
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The channels, as they were given.
    pub const fn channels(&self) -> &'a [Channel<'a, D>] {
        self.channels
    }

    /// What it does outside its times.
    pub const fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// Zero, as in glTF, or the time of the first key if that is earlier.
    pub const fn start(&self) -> f32 {
        self.start
    }

    /// The time of the last key, or zero if there are no channels.
    #[doc(alias = "duration")]
    pub const fn end(&self) -> f32 {
        self.end
    }

    /// Writes the clip at `time` into `pose`.
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for the time or a cubic that overflows, and
    /// [`RigError::JointOutOfRange`].
    pub fn sample(&self, time: impl Into<f64>, pose: &mut [D::Transform]) -> Result<(), RigError> {
        self.write_pose(time.into(), &mut [], pose)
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
        self.write_pose(time.into(), self.own_cursors(cursors)?, pose)
    }

    /// Writes the clip at `time` onto a scene, in which joint `i` is the node `nodes[i]`.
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
        self.write_scene(time.into(), &mut [], scene, nodes)
    }

    /// [`sample_to_scene`](Self::sample_to_scene) with cursors, as in [`sample_with`](Self::sample_with).
    pub fn sample_to_scene_with<S: Storage>(
        &self,
        time: impl Into<f64>,
        cursors: &mut [Cursor],
        scene: &mut Scene<D, S>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        self.write_scene(time.into(), self.own_cursors(cursors)?, scene, nodes)
    }

    fn own_cursors<'c>(&self, cursors: &'c mut [Cursor]) -> Result<&'c mut [Cursor], RigError> {
        let (expected, found) = (self.channels.len(), cursors.len());
        cursors.get_mut(..expected).ok_or(RigError::LengthMismatch { expected, found })
    }

    fn checked_time(&self, time: f64, joints: usize) -> Result<f64, RigError> {
        RigError::check_finite(time.is_finite())?;
        self.highest_joint.map_or(Ok(()), |joint| RigError::check_joint(joint, joints))?;
        let time = self.wrap.apply(time, self.start.into(), self.end.into());
        let overflows =
            self.can_overflow && self.channels.iter().any(|channel| channel.overflows_at(time));
        RigError::check_finite(!overflows).map(|()| time)
    }

    fn write_pose(
        &self,
        time: f64,
        cursors: &mut [Cursor],
        pose: &mut [D::Transform],
    ) -> Result<(), RigError> {
        let time = self.checked_time(time, pose.len())?;
        for (i, channel) in self.channels.iter().enumerate() {
            channel.write(time, cursors.get_mut(i), &mut pose[channel.joint()]);
        }
        Ok(())
    }

    fn write_scene<S: Storage>(
        &self,
        time: f64,
        cursors: &mut [Cursor],
        scene: &mut Scene<D, S>,
        nodes: &[NodeId],
    ) -> Result<(), RigError> {
        let time = self.checked_time(time, nodes.len())?;
        for channel in self.channels {
            scene.transform(nodes[channel.joint()])?;
        }
        for (i, channel) in self.channels.iter().enumerate() {
            let write = |local: &mut D::Transform| channel.write(time, cursors.get_mut(i), local);
            scene.edit_transform(nodes[channel.joint()], write)?;
        }
        Ok(())
    }
}
