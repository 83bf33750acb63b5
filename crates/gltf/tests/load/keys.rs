use kinetree::Vec3;
use kinetree::motion::TrackError;
use kinetree::rig::ChannelTrack;
use kinetree_gltf::ErrorKind;
use serde_json::json;

use crate::support::{assert_refused, load, plain, push, slide, x_at};

#[test]
fn a_repeated_key_counts_once() {
    let model = load(&slide("LINEAR", &[0.0, 1.9, 1.9], &[0.0, 2.0, 2.0])).unwrap();
    assert_eq!(x_at(&model, 0.95_f32.into()), 1.0);
    let clean = load(&slide("LINEAR", &[0.0, 1.9], &[0.0, 2.0])).unwrap();
    assert_eq!(model.clip(0), clean.clip(0));
}

#[test]
fn two_values_at_one_time_are_a_jump() {
    let (times, xs) = ([0.0, 1.0, 1.0, 1.0, 2.0], [0.0, 2.0, 99.0, 10.0, 12.0]);
    let model = load(&slide("LINEAR", &times, &xs)).unwrap();
    for (time, x) in [(0.5, 1.0), (0.999_999_9, 2.0), (1.0, 10.0), (1.5, 11.0)] {
        assert!((x_at(&model, time) - x).abs() < 1e-6, "{time}");
    }
    let model = load(&slide("STEP", &times, &xs)).unwrap();
    assert_eq!([0.99, 1.0, 2.0].map(|time| x_at(&model, time)), [0.0, 10.0, 12.0]);
}

#[test]
fn a_jump_may_come_at_either_end_or_next_to_a_key() {
    let model = load(&slide("LINEAR", &[0.0, 0.0, 1.0, 1.0], &[7.0, 0.0, 4.0, 9.0])).unwrap();
    assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|time| x_at(&model, time)), [0.0, 0.0, 9.0, 9.0]);
    assert_eq!(model.clip(0).unwrap().timeline().start(), 0.0);
    let model = load(&slide("LINEAR", &[1.0, 1.0], &[7.0, 8.0])).unwrap();
    assert_eq!([0.5, 1.0].map(|time| x_at(&model, time)), [7.0, 8.0]);
    let next = 1.0 + f32::EPSILON;
    let model = load(&slide("LINEAR", &[1.0, next, next], &[1.0, 2.0, 3.0])).unwrap();
    assert_eq!([1.0, next.into()].map(|time| x_at(&model, time)), [1.0, 3.0]);
}

/// Halfway along a span of 1, a Hermite cubic is its mean value plus (out − in) / 8.
#[test]
fn a_cubic_arrives_by_the_first_repeat_and_leaves_by_the_last() {
    for after in [2.0, 6.0] {
        let keys = [[50.0, 0.0, 0.0], [8.0, 2.0, 70.0], [90.0, after, 16.0], [0.0, 4.0, 50.0]];
        let model =
            load(&slide("CUBICSPLINE", &[0.0, 1.0, 1.0, 2.0], keys.as_flattened())).unwrap();
        assert!(x_at(&model, 0.5).abs() < 1e-6);
        assert_eq!(x_at(&model, 1.5), (after + 4.0) / 2.0 + 2.0);
    }
}

#[test]
fn bad_keys_are_named_by_their_place_in_the_file() {
    let nan = f32::NAN;
    for (times, xs, error) in [
        ([0.0, 0.0, 2.0, 1.0], [0.0; 4], TrackError::TimeNotIncreasing { key: 3 }),
        ([0.0, 0.0, nan, 1.0], [0.0; 4], TrackError::NonFiniteTime { key: 2 }),
        ([0.0, 0.0, 1.0, 2.0], [0.0, 0.0, 0.0, nan], TrackError::NonFiniteValue { key: 3 }),
        ([0.0, 1.0, 2.0, 3.0], [0.0, nan, 0.0, 0.0], TrackError::NonFiniteValue { key: 1 }),
    ] {
        let model = load(&slide("LINEAR", &times, &xs)).unwrap();
        assert_refused(model.clip(0), ErrorKind::Keys(error), "clip 0: node 0: ");
    }
}

#[test]
fn channels_that_share_a_sampler_share_its_keys() {
    let mut document = plain();
    let channel = json!({"sampler": 0, "target": {"node": 1, "path": "scale"}});
    push(&mut document["animations"][0]["channels"], channel);
    let model = load(&document).unwrap();
    let tracks: Vec<_> = model.clip(0).unwrap().channels().map(|channel| channel.track()).collect();
    let [ChannelTrack::Translation(a), ChannelTrack::Scale(b)] = tracks[..] else { panic!() };
    assert_eq!(b.values(), [Vec3::ZERO, Vec3::X * 4.0]);
    assert!(std::ptr::eq(a.times(), b.times()) && std::ptr::eq(a.values(), b.values()));
}

#[test]
fn a_bad_clip_spoils_no_other() {
    let mut document = plain();
    let mut broken = document["animations"][0].clone();
    (broken["name"], broken["samplers"][0]["output"]) = (json!("broken"), json!(7));
    push(&mut document["animations"], broken);
    let model = load(&document).unwrap();
    assert!(model.clip_names().eq(["slide", "broken"]));
    assert_eq!(model.clip_named("slide").unwrap(), model.clip(0).unwrap());
    assert_refused(
        model.clip_named("broken"),
        ErrorKind::Invalid,
        "clip 1: node 0: there is no accessor 7",
    );
    assert_refused(model.clip(2), ErrorKind::NoSuchClip, "has 0 (slide), 1 (broken)");
}
