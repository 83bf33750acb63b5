//! Clips and skeletons that own their data.

use kinetree::motion::Interpolation::{Cubic, Linear};
use kinetree::motion::{Track, Wrap};
use kinetree::rig::{
    BorrowedSkeleton2, BorrowedSkeleton3, Channel2, Channel3, ChannelTrack, OwnedClip2, OwnedClip3,
    RigError, Skeleton2, Skeleton3,
};
use kinetree::solver::NO_PARENT;
use kinetree::{Angle, SceneError, Transform2, Transform3, Vec2, Vec3};

use crate::strand::scene;

#[test]
fn an_owned_clip_outlives_its_keys_and_keeps_its_range() {
    let clip = {
        let (times, angles) = (vec![0.0, 4.0], vec![Angle::ZERO, Angle::FULL_TURN]);
        OwnedClip2::new(&[Channel2::angle(1, Track::new(Linear, &times, &angles).unwrap())])
    };
    let ranged = clip.clone().with_wrap(Wrap::Loop).with_range(0.0, 2.0).unwrap();
    assert!(ranged != clip && ranged.channels().eq(clip.channels()));
    let mut pose = [Transform2::IDENTITY; 2];
    ranged.sample(3.0, &mut pose).unwrap();
    assert_eq!(pose[1].rotation * Vec2::X, Vec2::Y);
    let missing = RigError::JointOutOfRange { joint: 1, count: 1 };
    assert_eq!(ranged.sample(0.0, &mut pose[..1]), Err(missing));
    assert_eq!(clip.with_range(1.0, 0.0), Err(RigError::InvalidRange));
}

#[test]
fn an_owned_clip_poses_a_scene_and_refuses_an_overflow() {
    let huge = [Vec3::splat(3e38); 6];
    let track = Track::new(Cubic, &[0.0, 99.0], &huge).unwrap();
    let clip = OwnedClip3::new(&[Channel3::translation(1, track)]);
    let (mut scene, nodes) = scene(&[Transform3::IDENTITY; 2]);
    assert_eq!(clip.sample_to_scene(20.0, &mut scene, &nodes), Err(RigError::NonFinite));
    assert_eq!(scene.transform(nodes[1]), Ok(Transform3::IDENTITY));
    clip.sample_to_scene(0.0, &mut scene, &nodes).unwrap();
    assert_eq!(scene.transform(nodes[1]).unwrap().translation, huge[0]);
}

#[test]
fn channels_that_shared_keys_still_do() {
    let (times, places) = ([0.0, 1.0, 2.0], [Vec3::X, Vec3::Y, Vec3::Z]);
    let track = |count| Track::new(Linear, &times[..count], &places[..count]).unwrap();
    let channels = [
        Channel3::translation(0, track(3)),
        Channel3::scale(1, track(2)),
        Channel3::scale(2, track(3)),
    ];
    let clip = OwnedClip3::new(&channels).clone();
    assert!(clip.channels().eq(channels));
    let keys = |channel: Channel3| match channel.track() {
        ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => {
            (track.times().as_ptr(), track.values().as_ptr())
        }
        other => panic!("{other:?}"),
    };
    let keys: Vec<_> = clip.channels().map(keys).collect();
    assert_eq!(keys[0], keys[2]);
}

#[test]
fn a_skeleton_finds_the_first_joint_of_a_name() {
    let rest = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| Transform2::from_xy(x, 0.0));
    let parents = [NO_PARENT, 0, 0, NO_PARENT, 2];
    let bare = Skeleton2::new(parents, &rest[..]).unwrap();
    assert_eq!((bare.name(0), bare.find("")), (None, None));
    let short = RigError::LengthMismatch { expected: 5, found: 1 };
    assert_eq!(bare.clone().with_names(["hip"]), Err(short));
    let named = bare.with_names(["hip", "toe", "", "épaule", "toe"]).unwrap();
    assert_eq!((named.parents(), named.rest()), (&parents[..], &rest[..]));
    let found = ["hip", "toe", "épaule", "", "Hip", "to", "ü"].map(|name| named.find(name));
    assert_eq!(found, [Some(0), Some(1), Some(3), None, None, None, None]);
    assert_eq!([2, 4, 5].map(|joint| named.name(joint)), [None, Some("toe"), None]);
}

#[test]
fn a_static_skeleton_has_names() {
    static LEG: BorrowedSkeleton2 = {
        let Ok(bare) = BorrowedSkeleton2::new(&[NO_PARENT, 0, 0], &[Transform2::IDENTITY; 3])
        else {
            panic!()
        };
        let Ok(named) = bare.with_names(&["", "toe", "toe"]) else { panic!() };
        named
    };
    assert_eq!((LEG.parents(), LEG.rest().len()), (&[NO_PARENT, 0, 0][..], 3));
    assert_eq!(["toe", "", "hip"].map(|name| LEG.find(name)), [Some(1), None, None]);
    assert_eq!([0, 2, 3].map(|joint| LEG.name(joint)), [None, Some("toe"), None]);
    assert_eq!(LEG.with_names(&["hip"]), Err(RigError::LengthMismatch { expected: 3, found: 1 }));
}

#[test]
fn a_skeleton_that_the_solver_would_refuse_is_refused() {
    let error = |parents: &[u32], x| {
        let rest = [Transform3::from_xyz(x, 0.0, 0.0); 2];
        let error = Skeleton3::new(parents, rest).unwrap_err();
        assert_eq!(BorrowedSkeleton3::new(parents, &rest), Err(error));
        error
    };
    assert_eq!(error(&[NO_PARENT], 0.0), RigError::LengthMismatch { expected: 1, found: 2 });
    assert_eq!(error(&[NO_PARENT, 0], f32::NAN), RigError::NonFinite);
    assert_eq!(error(&[1, NO_PARENT], 0.0), SceneError::ParentAfterChild { index: 0 }.into());
    assert_eq!(error(&[NO_PARENT, 2], 0.0), SceneError::ParentOutOfRange { index: 1 }.into());
}
