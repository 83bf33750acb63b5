//! The player: its hard cases, and random scripts against a float64 model.

mod blends;
mod layers;
mod model;
mod playing;
#[cfg(feature = "serde")]
mod saving;
mod scripts;

use kinetree::motion::{Interpolation::Linear, Track};
use kinetree::rig::{
    Channel3, ClipSet, OwnedClip3, PackedClip, PackedClip3, Playable, Player, Skeleton3,
};
use kinetree::solver::NO_PARENT;
use kinetree::{Dim3, Quat, Transform3, Vec3};

const FRAME: f64 = 1.0 / 60.0;
const HIPS: usize = 0;
const SPINE: usize = 1;
const CHEST: usize = 2;
const ARM: usize = 3;
const LEG: usize = 4;
const REST: Transform3 = Transform3::from_xyz(0.0, 1.0, 0.0);

fn skeleton() -> Skeleton3 {
    let skeleton = Skeleton3::new([NO_PARENT, 0, 1, 2, 0], [REST; 5]).unwrap();
    skeleton.with_names(["hips", "spine", "chest", "arm", "leg"]).unwrap()
}

/// A clip with 49 keys for each of `joints`, from a function of the joint and the phase.
fn keyed(duration: f32, joints: &[usize], at: impl Fn(usize, f32) -> (Vec3, Quat)) -> OwnedClip3 {
    let phases = || (0..=48).map(|key| key as f32 / 48.0);
    let times: Vec<_> = phases().map(|phase| phase * duration).collect();
    let keys: Vec<(Vec<_>, Vec<_>)> =
        joints.iter().map(|&joint| phases().map(|phase| at(joint, phase)).unzip()).collect();
    let channels = joints.iter().zip(&keys).flat_map(|(&joint, (places, rotations))| {
        [
            Channel3::translation(joint, Track::new(Linear, &times, places).unwrap()),
            Channel3::rotation(joint, Track::new(Linear, &times, rotations).unwrap()),
        ]
    });
    OwnedClip3::new(&Vec::from_iter(channels))
}

/// A second in which `joints` slide along x.
fn slide(joints: &[usize], from: f32, to: f32) -> OwnedClip3 {
    keyed(1.0, joints, |_, phase| (Vec3::new(from + (to - from) * phase, 1.0, 0.0), Quat::IDENTITY))
}

fn packed(clips: &[OwnedClip3]) -> Vec<PackedClip3<Vec<u8>>> {
    clips.iter().map(|clip| PackedClip::pack(clip, &skeleton(), 1e-4).unwrap()).collect()
}

fn posed(player: &Player, set: &ClipSet<'_, Dim3, impl Playable<Dim3>>) -> [Transform3; 5] {
    let mut pose = [Transform3::from_xyz(99.0, 99.0, 99.0); 5];
    player.pose(set, &mut pose).unwrap();
    pose
}

#[track_caller]
fn assert_xs(pose: [Transform3; 5], expected: [f32; 5]) {
    let found = pose.map(|local| local.translation.x);
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-4),
        "{found:?}, not {expected:?}"
    );
}
