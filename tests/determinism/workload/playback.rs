//! Phases and marks, poses large enough to fill the lanes, and packed clips.

use core::array::from_fn;

use kinetree::motion::{Interpolation::Linear, Track, Wrap};
use kinetree::rig::{self, Channel2, Channel3, Clip2, Clip3, PackedClip3, PoseLayer, Timeline};
use kinetree::solver::NO_PARENT;
use kinetree::{Affine2, Affine3};

use super::hasher::{Hasher, add};
use super::motion::TIMES;

pub fn playback(h: &mut Hasher) {
    for wrap in [Wrap::Clamp, Wrap::Loop, Wrap::PingPong, Wrap::Loop].into_iter().cycle().take(32) {
        phases(h, wrap);
    }
    for _ in 0..6 {
        whole_poses(h);
    }
}

#[inline(never)]
fn phases(h: &mut Hasher, wrap: Wrap) {
    let (places, rotations) = (TIMES.map(|_| h.vec3()), TIMES.map(|_| h.quat()));
    let (flat, angles) = (places.map(|place| place.truncate()), TIMES.map(|_| h.angle()));
    let spatial = [
        Channel3::translation(0, Track::new(Linear, &TIMES, &places).unwrap()),
        Channel3::rotation(0, Track::new(Linear, &TIMES, &rotations).unwrap()),
    ];
    let planar = [
        Channel2::translation(0, Track::new(Linear, &TIMES, &flat).unwrap()),
        Channel2::angle(0, Track::new(Linear, &TIMES, &angles).unwrap()),
    ];
    let spatial = Clip3::new(&spatial).with_wrap(wrap).with_range(h.unit(), 2.0).unwrap();
    let planar = Clip2::new(&planar).with_wrap(wrap);

    let weighted = [spatial.timeline(), planar.timeline()].map(|line| (line, h.unit().abs()));
    let phase = f64::from(h.unit() * 3.0);
    let step = Timeline::phase_step(&weighted, h.unit() * h.magnitude() * 9.0).unwrap();
    let [from, to] = [phase, phase + step].map(|phase| spatial.timeline().time_at(phase));
    add!(h: step, [from, to]);
    spatial.timeline().crossings(&TIMES, from, to).unwrap().take(20).for_each(|mark| h.add(mark));
}

#[inline(never)]
fn whole_poses(h: &mut Hasher) {
    const JOINTS: usize = 19;
    let rotations = [(); JOINTS + 3].map(|()| h.quat());
    let channels: [Channel3; JOINTS] = from_fn(|joint| {
        Channel3::rotation(joint, Track::new(Linear, &TIMES, &rotations[joint..][..4]).unwrap())
    });
    let [mut pose, other] = [(); 2].map(|()| [(); JOINTS].map(|()| h.transform3()));
    let (reference, mask) = (pose, [(); JOINTS].map(|()| h.unit().abs()));
    Clip3::new(&channels).with_wrap(Wrap::Loop).sample(h.unit() * 9.0, &mut pose).unwrap();
    rig::blend(&mut pose, &other, 1.0, Some(&mask)).unwrap();
    rig::add_layer(&mut pose, &other, &reference, 0.7, None).unwrap();
    h.add(&pose[..]);

    let clip = Clip3::new(&channels[3..]);
    let members = [h.unit(), 1.0 + h.unit()].map(|time| PoseLayer::clip(&clip, time));
    let layers = [
        members[0],
        PoseLayer::mean_over(&members).with_mask(&mask),
        PoseLayer::pose(&other).over().with_weight(2.0 * h.unit()),
    ];
    rig::mix(&layers, &mut pose).unwrap();
    h.add(&pose[..]);
}

/// On a chip these stay in flash, and play from there.
static VERSION_1: &[u8] = include_bytes!("../../fixtures/packed-clip-1.bin");
static VERSION_2: &[u8] = include_bytes!("../../fixtures/packed-clip-2.bin");
const PARENTS: [u32; 10] = [NO_PARENT, 0, 1, 1, 3, 0, 5, 6, 7, 2];

pub fn packed_clips(h: &mut Hasher) {
    packed(h, VERSION_1, &PARENTS);
    planar_worlds(h);
}

pub fn packed_clips_2(h: &mut Hasher) {
    packed(h, VERSION_2, &[NO_PARENT, 0, 1, 2, 3, 4, 5, 6, 7, 8]);
}

#[inline(never)]
fn packed(h: &mut Hasher, bytes: &[u8], parents: &[u32; 10]) {
    let clip = PackedClip3::new(bytes).unwrap();
    for count in (1..=4).cycle().take(12) {
        let (mut pose, mask) = (PARENTS.map(|_| h.transform3()), PARENTS.map(|_| h.unit().abs()));
        let (other, mut worlds) = (pose, [Affine3::IDENTITY; 10]);
        let layers = [
            PoseLayer::clip(&clip, h.unit() * 9.0),
            PoseLayer::clip(&clip, h.unit()).with_weight(h.unit().abs()),
            PoseLayer::pose(&other).with_mask(&mask),
            PoseLayer::clip(&clip, h.unit()).additive(&other).with_weight(h.unit()),
        ];
        rig::mix(&layers[..count], &mut pose).unwrap();
        rig::mix_to_worlds(&layers[..count], parents, &mut worlds).unwrap();
        add!(h: &pose, &worlds);
        clip.with_wrap(Wrap::PingPong).sample(h.unit() * 9.0, &mut pose).unwrap();
        h.add(&pose[..]);
    }
}

#[inline(never)]
fn planar_worlds(h: &mut Hasher) {
    for _ in 0..4 {
        let poses = [(); 3].map(|()| PARENTS.map(|_| h.transform2()));
        let layers = poses.each_ref().map(|pose| PoseLayer::pose(pose).with_weight(1.5 + h.unit()));
        let mut worlds = [Affine2::IDENTITY; 10];
        rig::mix_to_worlds(&layers, &PARENTS, &mut worlds).unwrap();
        h.add(&worlds[..]);
    }
}
