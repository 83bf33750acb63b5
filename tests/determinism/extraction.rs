//! Extracting travel and making levels of detail need a heap, so they are hashed apart from the workload.

use kinetree::Vec3;
use kinetree::motion::{Interpolation::Linear, Track, Wrap};
use kinetree::rig::{
    Channel2, Channel3, Clip2, Clip3, ClipSet, Layer, LevelOfDetail, Skeleton2, Skeleton3,
};
use kinetree::solver::NO_PARENT;

use crate::workload::{hasher::Hasher, player::script};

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

#[test]
fn a_player_with_travel_marks_and_events_on_a_level_of_detail_has_its_committed_hash() {
    let mut h = Hasher::new();
    let parents = [NO_PARENT, 0, 1, 1, 3, 0, 5, 6, 7, 8, 9, 4];
    let full = Skeleton2::new(parents, parents.map(|_| h.transform2())).unwrap();
    let far = LevelOfDetail::new(&full, [9, 11]).unwrap();
    let clips = [[(0.1, "left"), (0.4, "right")], [(0.2, "right"), (0.6, "left")]].map(|marks| {
        let times = [0.0, 0.3, 0.7];
        let (places, angles) = (times.map(|_| h.vec2()), times.map(|_| h.angle()));
        let turn = Track::new(Linear, &times, &angles).unwrap();
        let mut channels = Vec::from([0, 2, 7].map(|joint| Channel2::angle(joint, turn)));
        channels.push(Channel2::translation(0, Track::new(Linear, &times, &places).unwrap()));
        let clip = Clip2::new(&channels).extract_travel(&full, 0, Vec3::Z).unwrap();
        far.apply(&clip.with_marks(&marks).unwrap().with_events(&marks).unwrap()).unwrap()
    });
    let mut set = ClipSet::new(far.skeleton(), &clips).unwrap();
    set.add_layer(Layer::over()).unwrap();
    script(&mut h, &set);
    assert_eq!(h.finish(), 0xd8964a0fa5ccac9f);
}

#[test]
fn a_smaller_skin_has_its_committed_hash() {
    let mut h = Hasher::new();
    let parents = [NO_PARENT, 0, 1, 2, 3, 0];
    let full = Skeleton3::new(parents, parents.map(|_| h.transform3())).unwrap();
    let skin = [1, 3, 4, 5];
    let inverse_binds = skin.map(|_| h.transform3().to_affine());
    let far = LevelOfDetail::new(&full, [2]).unwrap();
    h.add(&far.skin(skin, &inverse_binds).unwrap().1[..]);
    assert_eq!(h.finish(), 0xc45c017110d6a9ab);
}
