//! Packed clips, and what they save.

use std::fmt;

use kinetree::motion::{Animatable, Track};
use kinetree::rig::{ChannelTrack, OwnedClip3, PackedClip3, Skeleton3};

use crate::Result;

/// Packs clips, and adds up their sizes.
pub struct Packer {
    tolerance: f32,
    packed_bytes: usize,
    /// Of each channel's times and values.
    float_bytes: u64,
}

impl Packer {
    pub fn new(tolerance: f32) -> Self {
        Self { tolerance, packed_bytes: 0, float_bytes: 0 }
    }

    pub fn pack(
        &mut self,
        clip: &OwnedClip3,
        skeleton: &Skeleton3,
    ) -> Result<PackedClip3<Vec<u8>>> {
        let packed = PackedClip3::pack(clip, skeleton, self.tolerance)?;
        self.packed_bytes += packed.as_bytes().len();
        for channel in clip.channels() {
            self.float_bytes += match channel.track() {
                ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => size(track),
                ChannelTrack::Rotation(track) => size(track),
                _ => unreachable!("glTF has no other channels"),
            };
        }
        Ok(packed)
    }
}

fn size<T: Animatable>(track: Track<'_, T>) -> u64 {
    (size_of_val(track.times()) + size_of_val(track.values())) as u64
}

impl fmt::Display for Packer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "floats {} bytes\npacked {} bytes", self.float_bytes, self.packed_bytes)
    }
}
