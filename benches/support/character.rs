//! A character of 64 joints and its two clips, for the criterion bench and the comparison with peers.

use std::array::from_fn;

use kinetree::motion::{Interpolation, Track};
use kinetree::rig::Channel3;
use kinetree::solver::NO_PARENT;
use kinetree::{Angle, Quat, Transform3, Vec3};

pub const JOINTS: usize = 64;
pub const KEYS: usize = 61;
pub const CHANNELS: usize = 2 * JOINTS;
pub const REST: [Transform3; JOINTS] = [Transform3::IDENTITY; JOINTS];
/// How much of the run is mixed into the walk.
pub const WEIGHT: f32 = 0.3;

/// A root with nine limbs of seven joints.
pub fn parents() -> [u32; JOINTS] {
    from_fn(|i| match i {
        0 => NO_PARENT,
        _ if i % 7 == 1 => 0,
        _ => i as u32 - 1,
    })
}

/// Out of step with the keys, so that hardly any sample falls on one.
pub fn time_of(frame: u64) -> f64 {
    frame as f64 / 59.3
}

/// Two seconds at 30 keys a second, of every joint's translation and rotation.
pub struct Keys {
    pub times: [f32; KEYS],
    pub joints: Vec<([Vec3; KEYS], [Quat; KEYS])>,
}

impl Keys {
    pub fn walk_and_run() -> [Self; 2] {
        [20.0, 45.0].map(Self::new)
    }

    fn new(swing: f32) -> Self {
        let joint = |joint: usize| {
            let wave = |key: usize| Angle::from_degrees((6 * key + 37 * joint) as f32).sin();
            let axis = Vec3::new(1.0, (joint % 3) as f32, (joint % 5) as f32);
            (
                from_fn(|key| Vec3::new(0.01 * wave(key), 0.3, 0.0)),
                from_fn(|key| Quat::from_axis_angle(axis, Angle::from_degrees(swing * wave(key)))),
            )
        };
        Self { times: from_fn(|key| key as f32 / 30.0), joints: (0..JOINTS).map(joint).collect() }
    }

    pub fn channels(&self) -> [Channel3<'_>; CHANNELS] {
        from_fn(|i| {
            let (joint, mode) = (i / 2, Interpolation::Linear);
            let (translations, rotations) = &self.joints[joint];
            match i % 2 {
                0 => Channel3::translation(
                    joint,
                    Track::new(mode, &self.times, translations).unwrap(),
                ),
                _ => Channel3::rotation(joint, Track::new(mode, &self.times, rotations).unwrap()),
            }
        })
    }
}
