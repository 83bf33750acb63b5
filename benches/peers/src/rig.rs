//! One frame of some 64-joint characters: sample two clips, mix them, and produce the worlds.

use std::array::from_fn;
use std::hint::black_box;

use glam::{Affine3A, DAffine3, DQuat, DVec3, Vec3A, Vec4};
use kinetree::motion::Wrap;
use kinetree::rig::{self, Clip3, OwnedClip3, PackedClip, PoseLayer, Skeleton3};
use kinetree::{Affine3, solver};

use crate::character::{JOINTS, KEYS, Keys, REST, WEIGHT, parents, time_of};
use crate::harness::{Workload, flatten};

const TOLERANCE: f32 = 5e-4;
/// Five laps of the clips.
const ERROR_FRAMES: u64 = 600;

pub fn workload(characters: usize) -> Workload {
    // Mixing by nlerp moves a joint by about 1e-3.
    let mut workload = Workload::new(1).with_tolerance(2e-3);
    let keys: &[Keys; 2] = Box::leak(Box::new(Keys::walk_and_run()));
    let parents = parents();

    let skeleton = Skeleton3::new(parents, REST).unwrap();
    let [walk, run] = keys.each_ref().map(|keys| {
        let clip = OwnedClip3::new(&keys.channels()).with_wrap(Wrap::Loop);
        PackedClip::pack(&clip, &skeleton, TOLERANCE).unwrap()
    });
    let frame = move |time: f64, weight: f32, worlds: &mut [Affine3; JOINTS]| {
        let layers = [
            PoseLayer::clip(&walk, time).with_weight(1.0 - weight),
            PoseLayer::clip(&run, time).with_weight(weight),
        ];
        rig::mix_to_worlds(&layers, &parents, worlds).unwrap();
    };
    add(&mut workload, "kinetree", characters, frame, Affine3::to_cols_array);

    let [walk, run] = keys
        .each_ref()
        .map(|keys| Clip3::new(keys.channels().to_vec().leak()).with_wrap(Wrap::Loop));
    let (mut pose, mut other) = (REST, REST);
    let frame = move |time, weight, worlds: &mut [Affine3; JOINTS]| {
        walk.sample(time, &mut pose).unwrap();
        run.sample(time, &mut other).unwrap();
        rig::blend(&mut pose, &other, weight, None).unwrap();
        solver::solve(&parents, &pose, worlds).unwrap();
    };
    add(&mut workload, "kinetree-clip", characters, frame, Affine3::to_cols_array);

    let [walk, run] = keys.each_ref().map(GlamClip::new);
    let [mut pose, mut other] = [[(Vec3A::ZERO, Vec4::W); JOINTS]; 2];
    let frame = move |time, weight, worlds: &mut [Affine3A; JOINTS]| {
        walk.sample(time, &mut pose);
        run.sample(time, &mut other);
        glam_mix(&mut pose, &other, weight);
        glam_solve(&parents, &pose, worlds);
    };
    add(&mut workload, "glam", characters, frame, Affine3A::to_cols_array);
    workload
}

/// Adds a contender, whose `frame` writes one character's worlds for a time and a mixing weight.
fn add<World: Copy + Default + 'static>(
    workload: &mut Workload,
    name: &'static str,
    characters: usize,
    mut frame: impl FnMut(f64, f32, &mut [World; JOINTS]) + 'static,
    columns: fn(&World) -> [f32; 12],
) {
    let (keys, mut worlds) = (Keys::walk_and_run(), [World::default(); JOINTS]);
    let mut worst: f64 = 0.0;
    for time in (0..ERROR_FRAMES).map(time_of) {
        frame(time, WEIGHT, &mut worlds);
        for (world, exact) in worlds.iter().zip(exact_worlds(&keys, time)) {
            let place = glam::Vec3::from_slice(&columns(world)[9..]).as_dvec3();
            worst = worst.max(place.distance(exact.translation));
        }
    }
    workload.remark(name, format!("worst joint {worst:.1e}"));
    workload.add(
        name,
        (0, vec![worlds; characters]),
        move |(frames, crowd)| {
            *frames += 1;
            for (character, worlds) in (0..).zip(crowd) {
                frame(time_of(*frames + 37 * character), black_box(WEIGHT), worlds);
            }
        },
        move |(_, crowd)| flatten(crowd.as_flattened(), |world| points(columns(world))),
    );
}

/// The points that packing holds within its tolerance: one on each of a joint's axes, and its origin.
fn points(columns: [f32; 12]) -> [f32; 12] {
    from_fn(|i| columns[9 + i % 3] + if i < 9 { 100.0 * TOLERANCE * columns[i] } else { 0.0 })
}

/// The key before a looped time, and the fraction of the way to the next.
fn locate(times: &[f32; KEYS], time: f64) -> (usize, f64) {
    let time = time % f64::from(times[KEYS - 1]);
    let key = times[1..KEYS - 1].partition_point(|&key| f64::from(key) <= time);
    let (from, to) = (f64::from(times[key]), f64::from(times[key + 1]));
    (key, (time - from) / (to - from))
}

type GlamPose = [(Vec3A, Vec4); JOINTS];

/// Each key's joints together, with every rotation in the hemisphere of the one before.
struct GlamClip {
    times: [f32; KEYS],
    poses: Vec<GlamPose>,
}

impl GlamClip {
    fn new(keys: &Keys) -> Self {
        let mut poses: Vec<GlamPose> = Vec::new();
        for key in 0..KEYS {
            poses.push(from_fn(|joint| {
                let (translations, rotations) = &keys.joints[joint];
                let rotation = Vec4::from_array(rotations[key].to_array());
                let before = poses.last().map_or(Vec4::W, |pose| pose[joint].1);
                (translations[key].to_array().into(), rotation * rotation.dot(before).signum())
            }));
        }
        Self { times: keys.times, poses }
    }

    fn sample(&self, time: f64, pose: &mut GlamPose) {
        let (key, fraction) = locate(&self.times, time);
        let (ends, t) = (self.poses[key].iter().zip(&self.poses[key + 1]), fraction as f32);
        for (local, (from, to)) in pose.iter_mut().zip(ends) {
            *local = (from.0.lerp(to.0, t), from.1.lerp(to.1, t).normalize());
        }
    }
}

fn glam_mix(pose: &mut GlamPose, other: &GlamPose, weight: f32) {
    for (local, other) in pose.iter_mut().zip(other) {
        // Two clips need not share a hemisphere, and `Quat::lerp` takes the short way.
        let rotation = glam::Quat::from_vec4(local.1).lerp(glam::Quat::from_vec4(other.1), weight);
        *local = (local.0.lerp(other.0, weight), rotation.into());
    }
}

fn glam_solve(parents: &[u32; JOINTS], pose: &GlamPose, worlds: &mut [Affine3A; JOINTS]) {
    for (i, (&parent, &(translation, rotation))) in parents.iter().zip(pose).enumerate() {
        let matrix3 = glam::Mat3A::from_quat(glam::Quat::from_vec4(rotation));
        let local = Affine3A { matrix3, translation };
        worlds[i] =
            if parent == solver::NO_PARENT { local } else { worlds[parent as usize] * local };
    }
}

/// The frame in float64, with slerp by the angle.
fn exact_worlds(keys: &[Keys; 2], time: f64) -> Vec<DAffine3> {
    let between = |from: (DVec3, DQuat), to: (DVec3, DQuat), t: f64| {
        let step = from.1.conjugate() * to.1;
        let (sine, cosine) = (step.xyz() * step.w.signum(), step.w.abs());
        let turn = sine.normalize_or_zero() * 2.0 * sine.length().atan2(cosine);
        (from.0.lerp(to.0, t), from.1 * DQuat::from_scaled_axis(turn * t))
    };
    let mut worlds: Vec<DAffine3> = Vec::new();
    for (joint, parent) in parents().into_iter().enumerate() {
        let [walk, run] = keys.each_ref().map(|keys| {
            let ((key, fraction), (places, rotations)) =
                (locate(&keys.times, time), &keys.joints[joint]);
            let [from, to] = [key, key + 1].map(|key| {
                let rotation = DQuat::from_array(rotations[key].to_array().map(f64::from));
                (places[key].to_array().map(f64::from).into(), rotation.normalize())
            });
            between(from, to, fraction)
        });
        let (translation, rotation) = between(walk, run, WEIGHT.into());
        let local = DAffine3::from_rotation_translation(rotation, translation);
        worlds.push(worlds.get(parent as usize).map_or(local, |parent| *parent * local));
    }
    worlds
}
