use kinetree::motion::Interpolation::{Cubic, Linear, Step};
use kinetree::motion::{Cursor, Track, Wrap};
use kinetree::rig::{Channel2, Channel3, Clip2, Clip3, RigError};
use kinetree::{Affine3, Angle, Local, Quat, Rot2, SceneError, Transform2, Transform3, Vec2, Vec3};

use crate::strand::{degrees, scene};
use crate::support::matrix::{Matrix, assert_near};

const fn checked<T: Copy, E: Copy>(result: Result<T, E>) -> T {
    match result {
        Ok(value) => value,
        Err(_) => panic!("bad keys"),
    }
}

/// Rises from 1 s to 2 s, while a half turn about z takes 4 s and a mirror comes on at 3 s.
static WAVE: Clip3 = Clip3::new(&[
    Channel3::translation(
        2,
        checked(Track::<Vec3>::new_const(Linear, &[1.0, 2.0], &[Vec3::ZERO, Vec3::Y])),
    ),
    Channel3::rotation(
        1,
        checked(Track::<Quat>::new_const(
            Linear,
            &[0.0, 4.0],
            &[Quat::IDENTITY, Quat::from_xyzw(0.0, 0.0, 1.0, 0.0)],
        )),
    ),
    Channel3::scale(
        1,
        checked(Track::<Vec3>::new_const(
            Step,
            &[0.0, 3.0],
            &[Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)],
        )),
    ),
]);

const REST: [Transform3; 3] = [
    Transform3::from_scale(Vec3::new(2.0, 1.0, 1.0)),
    Transform3::from_xyz(5.0, 0.0, 0.0),
    Transform3::from_xyz(9.0, 9.0, 9.0).with_scale(Vec3::splat(3.0)),
];

fn posed(clip: Clip3, time: f64) -> [Transform3; 3] {
    let mut pose = REST;
    clip.sample(time, &mut pose).unwrap();
    pose
}

#[test]
fn writes_only_the_parts_that_have_channels() {
    let pose = posed(WAVE, 1.5);
    assert_eq!((pose[0], pose[1].translation), (REST[0], REST[1].translation));
    assert_near(pose[1].rotation, Quat::from_rotation_z(degrees(67.5)), 3e-7);
    assert_eq!(pose[2], REST[2].with_translation(Vec3::Y * 0.5));
}

#[test]
fn shear_and_a_mirror_reach_the_world() {
    let (mut scene, nodes) = scene(&REST);
    WAVE.sample_to_scene(3.0, &mut scene, &nodes).unwrap();
    let want = Matrix::scale([2.0, 1.0, 1.0])
        * Matrix::translation([5.0, 0.0, 0.0])
        * Matrix::rotation([0.0, 0.0, 1.0], 135f64.to_radians())
        * Matrix::scale([-1.0, 1.0, 1.0])
        * Matrix::translation([0.0, 1.0, 0.0])
        * Matrix::scale([3.0; 3]);
    let world = scene.world(nodes[2]).unwrap();
    assert_near(world, want, 3e-7);
    assert!(world.to_transform().is_none() && world.determinant() < 0.0);
}

#[test]
fn all_channels_wrap_together_over_the_whole_clip() {
    assert_eq!((WAVE.timeline().start(), WAVE.timeline().end()), (0.0, 4.0));
    assert_eq!(posed(WAVE, 99.0), posed(WAVE, 4.0));
    for time in [0.5, 1.25, 3.5] {
        assert_eq!(posed(WAVE.with_wrap(Wrap::Loop), 86_400.0 + time), posed(WAVE, time));
        assert_eq!(posed(WAVE.with_wrap(Wrap::PingPong), 8.0 - time), posed(WAVE, time));
    }
    let early = [Channel3::scale(0, Track::new(Step, &[-3.0, -1.0], &[Vec3::X, Vec3::Y]).unwrap())];
    let early = Clip3::new(&early).timeline();
    assert_eq!((early.start(), early.end()), (-3.0, -1.0));
    assert_eq!(Clip3::new(&[]).with_wrap(Wrap::Loop).sample(1.0, &mut []), Ok(()));
}

#[test]
fn poses_and_scenes_with_and_without_cursors_get_the_same_bits() {
    let clip = WAVE.with_wrap(Wrap::PingPong);
    let (mut searched, nodes) = scene(&REST);
    let (mut hinted, mut pose, mut cursors) = (searched.clone(), REST, [Cursor::new(); 5]);
    for time in (0..100).map(|frame| f64::from(frame) * 0.17) {
        clip.sample_with(time, &mut cursors, &mut pose).unwrap();
        clip.sample_to_scene(time, &mut searched, &nodes).unwrap();
        clip.sample_to_scene_with(time, &mut cursors, &mut hinted, &nodes).unwrap();
        assert_eq!(pose, posed(clip, time));
        for scene in [&searched, &hinted] {
            assert_eq!(nodes.map(|node| scene.local(node).unwrap()), pose.map(Local::Transform));
        }
    }
}

#[test]
fn a_2d_clip_turns_by_rotations_or_by_angles() {
    let angles = [Angle::ZERO, degrees(1080.0)];
    let turns = [Rot2::IDENTITY, Rot2::from_angle(degrees(320.0))];
    let channels = [
        Channel2::angle(0, Track::new(Linear, &[0.0, 4.0], &angles).unwrap()),
        Channel2::rotation(1, Track::new(Linear, &[0.0, 4.0], &turns).unwrap()),
        Channel2::translation(1, Track::new(Linear, &[0.0, 2.0], &[Vec2::ZERO, Vec2::X]).unwrap()),
    ];
    let mut pose = [Transform2::IDENTITY; 2];
    Clip2::new(&channels).sample(1.0, &mut pose).unwrap();
    assert_eq!(pose[0].rotation * Vec2::X, Vec2::NEG_Y);
    assert_near(pose[1], Transform2::from_xy(0.5, 0.0).with_rotation(degrees(-10.0).into()), 2e-7);
}

#[test]
fn a_refused_sample_leaves_the_pose_alone() {
    let mut pose = REST;
    assert_eq!(WAVE.sample(f64::NAN, &mut pose), Err(RigError::NonFinite));
    assert_eq!(
        WAVE.sample(1.0, &mut pose[..2]),
        Err(RigError::JointOutOfRange { joint: 2, count: 2 })
    );
    let short = WAVE.sample_with(1.0, &mut [Cursor::new(); 2], &mut pose);
    assert_eq!(short, Err(RigError::LengthMismatch { expected: 3, found: 2 }));
    assert_eq!(pose, REST);
}

#[test]
fn a_fault_in_a_later_channel_leaves_the_scene_alone() {
    let (mut scene, [root, arm, hand]) = scene(&REST);
    let huge = [Vec3::splat(f32::MAX); 6];
    let overflowing =
        [WAVE.channels()[0], Channel3::scale(0, Track::new(Cubic, &[0.0, 9.0], &huge).unwrap())];
    let result = Clip3::new(&overflowing).sample_to_scene(2.0, &mut scene, &[root, arm, hand]);
    assert_eq!(result, Err(RigError::NonFinite));
    assert_eq!(scene.local(hand), Ok(Local::Transform(REST[2])));

    scene.set_local(arm, Affine3::from_cols(Vec3::X, Vec3::ONE, Vec3::Z, Vec3::ZERO)).unwrap();
    assert_eq!(
        WAVE.sample_to_scene(2.0, &mut scene, &[root, arm, root]),
        Err(SceneError::Sheared.into())
    );
    scene.remove(hand).unwrap();
    let result = WAVE.sample_to_scene(2.0, &mut scene, &[root, hand, root]);
    assert_eq!(result, Err(SceneError::StaleId(hand).into()));
    assert_eq!(scene.local(root), Ok(Local::Transform(REST[0])));
}
