//! What to play, and how.

use crate::motion::Wrap;
use crate::rig::RigError;

/// The most clips in a blend: enough for a grid of three by three.
pub(super) const MEMBERS: usize = 9;

/// Some clips, and how they keep in step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Members {
    pub count: u8,
    /// How many marks they share, or zero.
    pub marks: u8,
    pub clips: [u16; MEMBERS],
    /// Where each starts its loop: at this mark or, if it has none, after this many 256ths of a lap.
    pub shifts: [u8; MEMBERS],
}

impl Members {
    #[inline]
    pub fn clips(&self) -> &[u16] {
        &self.clips[..usize::from(self.count)]
    }
}

/// What a [`Player`](super::Player) plays on a layer, and how: one clip, or a [`Blend`](super::Blend) at some weights.
///
/// A clip's index converts into an action with the clip's own wrap. The player checks the numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "AnimationAction")]
pub struct Action {
    pub(super) members: Members,
    /// They add up to 1.
    pub(super) weights: [f32; MEMBERS],
    /// `None` until the player looks up the clip's own.
    pub(super) wrap: Option<Wrap>,
    pub(super) speed: f32,
    pub(super) fade_out: Option<f32>,
}

impl From<usize> for Action {
    #[inline]
    fn from(clip: usize) -> Self {
        let mut members = Members { count: 1, marks: 0, clips: [0; MEMBERS], shifts: [0; MEMBERS] };
        let mut weights = [0.0; MEMBERS];
        // No set plays the greatest index.
        (members.clips[0], weights[0]) = (u16::try_from(clip).unwrap_or(u16::MAX), 1.0);
        Self { members, weights, wrap: None, speed: 1.0, fade_out: None }
    }
}

impl Action {
    /// A clip in a loop.
    pub fn looped(clip: usize) -> Self {
        Self::from(clip).with_wrap(Wrap::Loop)
    }

    /// A clip played once. It then holds its last pose, unless it [fades out](Self::then_fade_out).
    #[doc(alias = "one_shot")]
    pub fn once(clip: usize) -> Self {
        Self::from(clip).with_wrap(Wrap::Clamp)
    }

    /// This action played once, in a loop, or back and forth.
    #[must_use]
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap: Some(wrap), ..self }
    }

    /// This action `rate` times as fast. Below zero it plays backwards, and if it plays once it starts at its end.
    #[must_use]
    #[doc(alias("with_speed", "timeScale"))]
    pub const fn with_rate(self, rate: f32) -> Self {
        Self { speed: self.speed * rate, ..self }
    }

    /// When this action has played once to its end, its layer stops with a fade of `fade` seconds.
    #[must_use]
    pub const fn then_fade_out(self, fade: f32) -> Self {
        Self { fade_out: Some(fade), ..self }
    }

    #[inline]
    pub(super) fn wrap(&self) -> Wrap {
        self.wrap.unwrap_or_default()
    }

    /// The position, clip and weight of each member that has weight.
    #[inline]
    pub(super) fn weighted(&self) -> impl Iterator<Item = (usize, usize, f32)> + Clone {
        let members = self.members.clips().iter().zip(&self.weights).enumerate();
        members.filter(|(_, (_, w))| **w > 0.0).map(|(i, (&clip, &w))| (i, clip.into(), w))
    }

    /// Whether playing `other` carries this one on.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.members == other.members && self.wrap == other.wrap
    }

    pub(super) fn check_numbers(&self) -> Result<(), RigError> {
        RigError::check_finite(self.speed.is_finite())?;
        self.fade_out.map_or(Ok(()), |fade| duration(fade.into()).map(drop))
    }
}

/// The length of a fade or a step, checked.
#[inline]
pub(super) fn duration(seconds: f64) -> Result<f64, RigError> {
    RigError::check_finite(seconds.is_finite())?;
    if seconds < 0.0 { Err(RigError::InvalidTime) } else { Ok(seconds + 0.0) }
}
