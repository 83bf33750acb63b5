//! Keys that were worked out as whole locals, on their way into a clip.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::channel::{Channel, ROTATION, TRANSLATION};
use crate::motion::{Animatable, Interpolation, Track, Wrap};
use crate::rig::{RigError, RigSpace};

/// Owns what a channel borrows. Tracks that borrow the same times share them in the clip too.
pub(in crate::rig) struct NewTrack<'a, D: RigSpace> {
    joint: usize,
    part: usize,
    times: Cow<'a, [f32]>,
    vectors: Vec<D::Vector>,
    rotations: Vec<D::Rotation>,
    interpolation: Interpolation,
    wrap: Wrap,
}

impl<'a, D: RigSpace> NewTrack<'a, D> {
    /// One part of `locals`, as a linear track that clamps.
    pub fn new(joint: usize, part: usize, times: Cow<'a, [f32]>, locals: &[D::Transform]) -> Self {
        let (mut vectors, mut rotations) = (Vec::new(), Vec::new());
        for mut local in locals.iter().copied() {
            let (translation, rotation, scale) = D::parts(&mut local);
            match part {
                TRANSLATION => vectors.push(*translation),
                ROTATION => rotations.push(*rotation),
                _ => vectors.push(*scale),
            }
        }
        let (interpolation, wrap) = (Interpolation::Linear, Wrap::Clamp);
        Self { joint, part, times, vectors, rotations, interpolation, wrap }
    }

    /// With the interpolation and the wrap of `other`, which is not cubic.
    pub fn played_as(self, other: &Channel<'_, D>) -> Self {
        Self { interpolation: other.interpolation(), wrap: other.clock().1, ..self }
    }

    pub fn channel(&self) -> Result<Channel<'_, D>, RigError> {
        Ok(match self.part {
            TRANSLATION => Channel::translation(self.joint, self.track(&self.vectors)?),
            ROTATION => Channel::rotation(self.joint, self.track(&self.rotations)?),
            _ => Channel::scale(self.joint, self.track(&self.vectors)?),
        })
    }

    fn track<'s, T: Animatable>(&'s self, values: &'s [T]) -> Result<Track<'s, T>, RigError> {
        let track = Track::new(self.interpolation, &self.times, values);
        Ok(track.map_err(|_| RigError::NonFinite)?.with_wrap(self.wrap))
    }
}
