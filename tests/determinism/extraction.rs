//! Extracting travel needs a heap, so it is hashed apart from the workload.

use kinetree::Vec3;
use kinetree::motion::{Interpolation::Linear, Track, Wrap};
use kinetree::rig::{Channel3, Clip3, Skeleton3};
use kinetree::solver::NO_PARENT;

use crate::workload::hasher::Hasher;

#[test]
fn extracted_travel_has_its_committed_hash() {
    let mut h = Hasher::new();
    for wrap in [Wrap::Clamp, Wrap::Loop, Wrap::PingPong, Wrap::Loop] {
        let times = [0.0, 0.3, 0.7];
        let (places, rotations) = (times.map(|_| h.vec3()), times.map(|_| h.quat()));
        let channels = [
            Channel3::translation(1, Track::new(Linear, &times, &places).unwrap()),
            Channel3::rotation(1, Track::new(Linear, &times, &rotations).unwrap()),
        ];
        let (mut body, mut pose) = (h.transform3(), times.map(|_| h.transform3()));
        let skeleton = Skeleton3::new([NO_PARENT, 0, 0], pose).unwrap();
        let clip = Clip3::new(&channels).with_wrap(wrap);
        let clip = clip.extract_travel(&skeleton, 1, Vec3::Y).unwrap();
        let (from, to) = (h.unit(), h.unit() * 99.0);
        clip.info().travel(from, to).unwrap().move_body(&mut body).unwrap();
        clip.sample(to, &mut pose).unwrap();
        h.add((body, pose, clip.info().ground_speed()));
    }
    assert_eq!(h.finish(), 0x7e9f59d3dae84614);
}
