//! The same frame, tuned by hand on glam. These files scale no joint, so it leaves scales out.

use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3A, Vec4};
use kinetree::Transform3;
use kinetree::motion::Interpolation;
use kinetree::rig::{ChannelTrack, OwnedClip3};

use super::Contender;
use super::cast::{Cast, Cue};

/// Numbers that differ by no more than this are one number, rounded by the exporter.
const NOISE: f32 = 1e-6;

type Pose = Vec<(Vec3A, Quat)>;

/// Holds its own pose, in which the constant channels are written once.
struct Clip {
    pose: Pose,
    times: Vec<f32>,
    moved: Vec<u16>,
    rotated: Vec<u16>,
    /// Key after key: the translations of `moved`, then the rotations of `rotated`, each in the
    /// hemisphere of the one before.
    keys: Vec<Vec4>,
}

impl Clip {
    fn new(clip: &OwnedClip3, rest: &[Transform3]) -> Self {
        let assert_unscaled = |scale: kinetree::Vec3| {
            assert!(scale.abs_diff_eq(kinetree::Vec3::ONE, 1e-5), "a joint is scaled by {scale}");
        };
        let place = |place: kinetree::Vec3| Vec3A::from_array(place.to_array());
        let rotation = |rotation: kinetree::Quat| Quat::from_array(rotation.to_array()).normalize();
        rest.iter().for_each(|local| assert_unscaled(local.scale));
        let mut pose: Pose =
            rest.iter().map(|local| (place(local.translation), rotation(local.rotation))).collect();

        let mut times: &[f32] = &[];
        for channel in clip.channels() {
            let (own, interpolation) = match channel.track() {
                ChannelTrack::Translation(track) => (track.times(), track.interpolation()),
                ChannelTrack::Rotation(track) => (track.times(), track.interpolation()),
                _ => continue,
            };
            assert_eq!(interpolation, Interpolation::Linear);
            times = if own.len() > times.len() { own } else { times };
        }

        let (mut moved, mut rotated) = (Vec::new(), Vec::new());
        let (mut places, mut rotations) = (Vec::new(), Vec::new());
        let moves = |keys: &[Vec4]| keys.iter().any(|key| !key.abs_diff_eq(keys[0], NOISE));
        for channel in clip.channels() {
            let joint = channel.joint();
            match channel.track() {
                ChannelTrack::Translation(track) => {
                    let keys: Vec<Vec4> =
                        times.iter().map(|&time| place(track.sample(time)).extend(0.0)).collect();
                    pose[joint].0 = Vec3A::from_vec4(keys[0]);
                    if moves(&keys) {
                        moved.push(joint as u16);
                        places.push(keys);
                    }
                }
                ChannelTrack::Rotation(track) => {
                    let mut keys: Vec<Vec4> = Vec::new();
                    for &time in times {
                        let key = Vec4::from(rotation(track.sample(time)));
                        keys.push(key * keys.last().map_or(1.0, |last| last.dot(key).signum()));
                    }
                    pose[joint].1 = Quat::from_vec4(keys[0]);
                    if moves(&keys) {
                        rotated.push(joint as u16);
                        rotations.push(keys);
                    }
                }
                ChannelTrack::Scale(track) => {
                    track.values().iter().copied().for_each(assert_unscaled);
                }
                _ => unreachable!("glTF has no other channel"),
            }
        }
        let keys = (0..times.len())
            .flat_map(|key| places.iter().chain(&rotations).map(move |keys| keys[key]))
            .collect();
        Self { pose, times: times.to_vec(), moved, rotated, keys }
    }

    fn sample<const SLERP: bool>(&mut self, time: f64) {
        let [_, inner @ .., end] = &self.times[..] else { return };
        // Several times as fast as `%`.
        let laps = (time / f64::from(*end)) as i64;
        let time = (time - laps as f64 * f64::from(*end)) as f32;
        let key = inner.partition_point(|&key| key <= time);
        let t = (time - self.times[key]) / (self.times[key + 1] - self.times[key]);

        let stride = self.moved.len() + self.rotated.len();
        let (from, to) = self.keys[key * stride..][..2 * stride].split_at(stride);
        let [from, to] = [from, to].map(|key| key.split_at(self.moved.len()));
        let pose = &mut self.pose[..];
        for (&joint, (from, &to)) in self.moved.iter().zip(from.0.iter().zip(to.0)) {
            pose[usize::from(joint)].0 = Vec3A::from_vec4(from.lerp(to, t));
        }
        for (&joint, (&from, &to)) in self.rotated.iter().zip(from.1.iter().zip(to.1)) {
            pose[usize::from(joint)].1 = if SLERP {
                Quat::from_vec4(from).slerp(Quat::from_vec4(to), t)
            } else {
                Quat::from_vec4(from.lerp(to, t).normalize())
            };
        }
    }
}

pub struct Animator<const SLERP: bool> {
    clips: Vec<Clip>,
    mixed: Pose,
    inverse_binds: Vec<Affine3A>,
    worlds: Vec<Vec<Affine3A>>,
    palettes: Vec<Vec<Mat4>>,
}

impl<const SLERP: bool> Animator<SLERP> {
    pub fn new(cast: &Cast) -> Self {
        Self {
            clips: cast.clips.iter().map(|clip| Clip::new(clip, cast.skeleton.rest())).collect(),
            mixed: vec![Default::default(); cast.joints()],
            inverse_binds: (cast.inverse_binds.iter())
                .map(|inverse| Affine3A::from_cols_array(&inverse.to_cols_array()))
                .collect(),
            worlds: cast.for_each(Affine3A::IDENTITY, cast.joints()),
            palettes: cast.for_each(Mat4::IDENTITY, cast.skin_joints.len()),
        }
    }
}

impl<const SLERP: bool> Contender for Animator<SLERP> {
    fn frame(&mut self, cast: &Cast, character: usize, cue: Cue) {
        cue.clips.iter().for_each(|&clip| self.clips[clip].sample::<SLERP>(cue.time));
        let ([first, second], t) = (cue.clips.map(|clip| &self.clips[clip].pose), cue.weight);
        for (local, (a, b)) in self.mixed.iter_mut().zip(first.iter().zip(second)) {
            *local = (a.0.lerp(b.0, t), if SLERP { a.1.slerp(b.1, t) } else { a.1.lerp(b.1, t) });
        }

        let worlds = &mut self.worlds[character][..];
        let locals = cast.skeleton.parents().iter().zip(&self.mixed);
        for (joint, (&parent, &(translation, rotation))) in (0..worlds.len()).zip(locals) {
            let local = Affine3A { matrix3: Mat3A::from_quat(rotation), translation };
            worlds[joint] = worlds.get(parent as usize).map_or(local, |parent| *parent * local);
        }

        let skin = cast.skin_joints.iter().zip(&self.inverse_binds);
        for (entry, (&joint, &inverse_bind)) in self.palettes[character].iter_mut().zip(skin) {
            *entry = Mat4::from(worlds[joint] * inverse_bind);
        }
    }

    fn world(&self, character: usize, joint: usize) -> Mat4 {
        self.worlds[character][joint].into()
    }

    fn palette(&self, character: usize, entry: usize) -> Mat4 {
        self.palettes[character][entry]
    }
}
