//! Levels of detail, against the full skeleton and a mesh that is posed by hand.

use kinetree::motion::{Interpolation::Linear, Track, Wrap};
use kinetree::rig::{
    self, Action, Channel, ClipSet, Layer, LevelOfDetail, OwnedClip, OwnedClip3, PackedClip,
    Playable, Player, RigError, RigSpace, Skeleton, Skeleton3,
};
use kinetree::solver::{self, NO_PARENT};
use kinetree::{
    Affine2, Affine3, Angle, Dim2, Dim3, Quat, Rot2, Transform2, Transform3, Vec2, Vec3,
};

const PARENTS: [u32; 10] = [NO_PARENT, 0, 1, 2, 3, 4, 3, 1, 7, NO_PARENT];
const NAMES: [&str; 10] =
    ["root", "hips", "arm", "hand", "finger", "tip", "thumb", "leg", "foot", "prop"];

trait Shapes: RigSpace {
    fn vector(x: f32, y: f32) -> Self::Vector;
    fn rotation(joint: usize, degrees: f32) -> Self::Rotation;
    fn local(joint: usize, degrees: f32) -> Self::Transform;
    fn inverse(affine: Self::Affine) -> Self::Affine;
    fn is_near(a: Self::Affine, b: Self::Affine, tolerance: f32) -> bool;
}

impl Shapes for Dim2 {
    fn vector(x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y)
    }

    fn rotation(_: usize, degrees: f32) -> Rot2 {
        Rot2::from_angle(Angle::from_degrees(degrees))
    }

    fn local(joint: usize, degrees: f32) -> Transform2 {
        let (rotation, scale) = (Self::rotation(joint, degrees), Vec2::new(-1.1, 0.9));
        Transform2 { translation: Vec2::new(0.05 * joint as f32, 0.3), rotation, scale }
    }

    fn inverse(affine: Affine2) -> Affine2 {
        affine.try_inverse().unwrap()
    }

    fn is_near(a: Affine2, b: Affine2, tolerance: f32) -> bool {
        a.abs_diff_eq(b, tolerance)
    }
}

impl Shapes for Dim3 {
    fn vector(x: f32, y: f32) -> Vec3 {
        Vec3::new(x, y, 0.5 * x)
    }

    fn rotation(joint: usize, degrees: f32) -> Quat {
        Quat::from_axis_angle(Vec3::new(1.0, joint as f32, 2.0), Angle::from_degrees(degrees))
    }

    fn local(joint: usize, degrees: f32) -> Transform3 {
        let (rotation, scale) = (Self::rotation(joint, degrees), Vec3::new(-1.1, 0.9, 1.0));
        Transform3 { translation: Self::vector(0.05 * joint as f32, 0.3), rotation, scale }
    }

    fn inverse(affine: Affine3) -> Affine3 {
        affine.try_inverse().unwrap()
    }

    fn is_near(a: Affine3, b: Affine3, tolerance: f32) -> bool {
        a.abs_diff_eq(b, tolerance)
    }
}

fn pose<D: Shapes>(degrees: f32) -> [D::Transform; 10] {
    std::array::from_fn(|joint| D::local(joint, degrees + 7.0 * joint as f32))
}

fn skeleton<D: Shapes>() -> Skeleton<D> {
    Skeleton::new(PARENTS, pose::<D>(0.0)).unwrap().with_names(NAMES).unwrap()
}

fn worlds<D: Shapes>(parents: &[u32], pose: &[D::Transform]) -> Vec<D::Affine> {
    let mut worlds = vec![D::Affine::default(); pose.len()];
    solver::solve(parents, pose, &mut worlds).map(|()| worlds).unwrap()
}

/// A loop in which the hips travel and `joints` swing, `offset` laps ahead.
fn swing<D: Shapes>(duration: f32, joints: &[usize], offset: f32) -> OwnedClip<D> {
    let phases: [f32; 13] = std::array::from_fn(|key| key as f32 / 12.0);
    let (times, way) = (phases.map(|phase| phase * duration), phases.map(|x| D::vector(x, 0.3)));
    let wave = |phase: f32| 30.0 * Angle::from_degrees(360.0 * (phase + offset)).sin();
    let keys =
        Vec::from_iter(joints.iter().map(|&j| phases.map(|phase| D::rotation(j, wave(phase)))));
    let mut channels = vec![Channel::translation(1, Track::new(Linear, &times, &way).unwrap())];
    for (&joint, keys) in joints.iter().zip(&keys) {
        channels.push(Channel::rotation(joint, Track::new(Linear, &times, keys).unwrap()));
    }
    let clip = OwnedClip::new(&channels).with_wrap(Wrap::Loop);
    let clip = clip.extract_travel(&skeleton::<D>(), 1, Vec3::Y).unwrap();
    clip.with_events(&[(0.4 * duration, "step")]).unwrap()
}

#[test]
fn a_level_keeps_what_is_above_its_joints_with_their_names_and_poses() {
    let full = skeleton::<Dim3>().with_reference(pose::<Dim3>(40.0)).unwrap();
    let far = LevelOfDetail::new(&full, ["foot", "hand", "foot"]).unwrap();
    let (small, kept) = (far.skeleton(), [0, 1, 2, 3, 7, 8]);
    assert_eq!(small.parents(), [NO_PARENT, 0, 1, 2, 1, 4]);
    assert!((0..6).map(|joint| small.name(joint)).eq(kept.map(|joint| Some(NAMES[joint]))));
    assert_eq!(small.rest(), kept.map(|joint| full.rest()[joint]));
    assert_eq!(small.reference(), kept.map(|joint| full.reference()[joint]));
    assert_eq!(LevelOfDetail::new(&full, [3, 8]), Ok(far));

    let fingerless = LevelOfDetail::ending_at(&full, vec!["hand".to_string(), "finger".into()]);
    let names = fingerless.unwrap().select(&NAMES).unwrap();
    assert_eq!(names, ["root", "hips", "arm", "hand", "leg", "foot", "prop"]);
}

#[test]
fn a_clip_keeps_its_timeline_and_all_that_it_carries_and_knows_its_level() {
    let full = skeleton::<Dim3>();
    let clip = swing(1.2, &[4, 7], 0.0).with_marks(&[(0.3, "left")]).unwrap();
    let clip = clip.with_range(0.1, 1.1).unwrap().with_wrap(Wrap::PingPong);
    for (joint, channels) in [("root", &[][..]), ("foot", &[1, 2])] {
        let far = LevelOfDetail::new(&full, [joint]).unwrap();
        let small = far.apply(&clip).unwrap();
        let mut joints = Vec::from_iter(small.channels().map(|channel| channel.joint()));
        joints.sort_unstable();
        assert_eq!((&joints[..], small.timeline()), (channels, clip.timeline()));
        assert!(small.info().marks().eq([(0.3, "left")]));
        assert!(small.info().events().eq(clip.info().events()));
        assert_eq!(small.info().travel(0.2, 0.9), clip.info().travel(0.2, 0.9));

        let count = far.skeleton().parents().len();
        let wrong = RigError::WrongSkeleton { expected: count, found: 10 };
        assert_eq!(small.info().check_skeleton(far.skeleton()), Ok(()));
        assert_eq!(
            (small.info().check_skeleton(&full), far.apply(&small)),
            (Err(wrong), Err(wrong))
        );
    }
}

fn set_of<'a, D: Shapes, C: Playable<D>>(
    skeleton: &'a Skeleton<D>,
    clips: &'a [C],
    masks: &'a [Vec<f32>; 2],
) -> ClipSet<'a, D, C> {
    let mut set = ClipSet::new(skeleton, clips).unwrap();
    set.add_layer(Layer::over_in_model_space().with_mask(&masks[0])).unwrap();
    set.add_layer(Layer::over().with_mask(&masks[1])).unwrap();
    set.add_layer(Layer::additive(skeleton.rest())).unwrap();
    set
}

/// A tolerance of zero asks for equal numbers.
fn play_both<D: Shapes, C: Playable<D>>(
    prepare: impl Fn(&OwnedClip<D>, &Skeleton<D>) -> C,
    tolerance: f32,
) {
    let full = skeleton::<D>();
    // The gaits swing joints that some levels drop, so those could not line them up for themselves.
    let clips = [
        swing(1.2, &[2, 4, 7, 8], 0.0),
        swing(0.7, &[2, 4, 7, 8], 0.4),
        swing(0.5, &[2, 3, 5], 0.1),
        swing(0.9, &[4, 6], 0.7),
    ];
    let masks = [full.mask("arm", 1).unwrap(), full.mask("finger", 0).unwrap()];
    let near_clips = clips.each_ref().map(|clip| prepare(clip, &full));
    let near = set_of(&full, &near_clips, &masks);
    let gait = near.blend(&[0, 1]).unwrap();
    for kept in [&["tip", "prop"][..], &["hand", "foot"], &["leg"], &["root"], &[]] {
        let level = LevelOfDetail::new(&full, kept).unwrap();
        let small = level.skeleton();
        let clips = clips.each_ref().map(|clip| prepare(&level.apply(clip).unwrap(), small));
        let masks = masks.each_ref().map(|mask| level.select(mask).unwrap());
        let far = set_of(small, &clips, &masks);
        let (mut player, mut twin, mut heard, mut moves) = (Player::new(), Player::new(), 0, 0);
        for frame in 0..60 {
            let action = gait.with_weights(&[60.0 - frame as f32, frame as f32]).unwrap();
            for (player, set) in [(&mut player, &near), (&mut twin, &far)] {
                player.play(set, action, 0.2).unwrap();
                if let 10 | 20 | 30 = frame {
                    let action = Action::once([2, 3, 2][frame / 10 - 1]).then_fade_out(0.3);
                    player.play_on(frame / 10, set, action, 0.2).unwrap();
                }
            }
            let steps = [player.advance(&near, 0.04).unwrap(), twin.advance(&far, 0.04).unwrap()];
            assert_eq!((player, steps[0].travel()), (twin, steps[1].travel()));
            assert!(steps[0].events().eq(steps[1].events()));
            heard += steps[1].events().count();
            moves += usize::from(steps[1].travel().unwrap().translation() != D::vector(0.0, 0.0));

            let mut all = [D::Affine::default(); 10];
            let mut some = level.select(&all).unwrap();
            player.pose_to_worlds(&near, &mut all).unwrap();
            player.pose_to_worlds(&far, &mut some).unwrap();
            for (found, expected) in some.into_iter().zip(level.select(&all).unwrap()) {
                assert!(D::is_near(found, expected, tolerance), "{kept:?} {frame}: {found:?}");
            }
        }
        assert!(heard >= 7 && moves == 60, "{heard} {moves}");
    }
}

#[test]
fn one_player_drives_every_level() {
    play_both::<Dim2, _>(|clip, _| clip.clone(), 0.0);
    play_both::<Dim3, _>(|clip, _| clip.clone(), 0.0);
}

#[test]
fn one_player_drives_levels_that_were_packed_apart() {
    // An axis is measured at 100 tolerances. Two levels are compared, each with two layers that add up.
    play_both::<Dim3, _>(|clip, skeleton| PackedClip::pack(clip, skeleton, 1e-3).unwrap(), 0.04);
}

#[test]
fn a_packed_set_plays_as_the_full_one_with_every_kind_of_layer() {
    let full = skeleton::<Dim3>();
    let clips =
        [swing(1.2, &[2, 4, 7, 8], 0.0), swing(0.5, &[2, 3, 5], 0.1), swing(0.9, &[4, 7], 0.7)];
    let masks = [full.mask("arm", 1).unwrap(), full.mask("leg", 2).unwrap()];
    let near = set_of(&full, &clips, &masks);
    let level = LevelOfDetail::ending_at(&full, ["hand"]).unwrap();
    let far = level.pack(&near, 1e-4).unwrap();
    let mut player = Player::new();
    for (layer, clip) in [0, 1, 2, 1].into_iter().enumerate() {
        player.play_on(layer, &near, Action::looped(clip), 0.1).unwrap();
        let mut twin = player;
        let step = player.advance(&near, 0.23).unwrap();
        assert_eq!(step.travel(), twin.advance(&far.clips(), 0.23).unwrap().travel());

        let (mut all, mut some) = ([Affine3::IDENTITY; 10], [Affine3::IDENTITY; 10]);
        player.pose_to_worlds(&near, &mut all).unwrap();
        twin.pose_to_worlds(&far.clips(), &mut some).unwrap();
        assert_eq!(some[7..], [Affine3::IDENTITY; 3]);
        for (found, expected) in some.into_iter().zip(level.select(&all).unwrap()) {
            // An axis is measured at 100 tolerances, and two layers add up.
            assert!(Dim3::is_near(found, expected, 0.02), "{layer}: {found:?} {expected:?}");
        }
    }
    let other = LevelOfDetail::new(level.skeleton(), ["hand"]).unwrap();
    let mismatch = RigError::LengthMismatch { expected: 7, found: 10 };
    assert_eq!(other.pack(&near, 1e-4).err(), Some(mismatch.into()));
}

/// The small palette must be the full one of a pose whose dropped joints are as they were bound.
fn check_skin<D: Shapes>(
    full: &Skeleton<D>,
    bound: [D::Transform; 10],
    kept: &[&str],
    skin: &[usize],
) {
    let far = LevelOfDetail::new(full, kept).unwrap();
    let (binds, mesh) =
        (worlds::<D>(&PARENTS, &bound), worlds::<D>(&[NO_PARENT], &[D::local(9, 50.0)]));
    let inverse_binds =
        Vec::from_iter(skin.iter().map(|&joint| D::inverse(binds[joint]) * mesh[0]));
    let (joints, small_binds) = far.skin(skin.iter().copied(), &inverse_binds).unwrap();

    let (posed, mut frozen) = (pose::<D>(-65.0), bound);
    for joint in far.select(&Vec::from_iter(0..10)).unwrap() {
        frozen[joint] = posed[joint];
    }
    let small = worlds::<D>(far.skeleton().parents(), &far.select(&posed).unwrap());
    let (all, mut palette) = (worlds::<D>(&PARENTS, &frozen), inverse_binds.clone());
    rig::palette::<D, _, _>(&small, joints, &small_binds, &mut palette).unwrap();
    for (entry, &joint) in skin.iter().enumerate() {
        let expected = all[joint] * inverse_binds[entry];
        assert!(D::is_near(palette[entry], expected, 1e-5), "{kept:?} {skin:?} {joint}");
    }
}

fn check_skins<D: Shapes>() {
    let (full, bound) = (skeleton::<D>(), pose::<D>(40.0));
    // The rest pose is not the bind pose, and nothing but the skin knows that.
    check_skin(&full, bound, &["hand", "leg"], &[8, 5, 1, 2, 3, 4, 6, 7, 5]);
    check_skin(&full, bound, &["hips"], &[1, 5, 8]);
    // The hand is not in the skin, and only it rests as it was bound.
    let mut hand_at_rest = bound;
    hand_at_rest[3] = full.rest()[3];
    check_skin(&full, hand_at_rest, &["hand"], &[2, 4, 5, 6]);
    // No kept joint is in the skin, as for a glove.
    let full = full.with_reference(bound).unwrap();
    check_skin(&full, bound, &["hand"], &[5, 6]);
    check_skin(&full, bound, &["root"], &[8, 5, 2]);
}

#[test]
fn a_dropped_joint_follows_its_nearest_kept_ancestor_as_it_was_bound() {
    check_skins::<Dim2>();
    check_skins::<Dim3>();
}

#[test]
fn bad_input_is_refused() {
    use RigError::*;
    let full = skeleton::<Dim3>();
    let (far, one) = (LevelOfDetail::new(&full, ["hand"]).unwrap(), Affine3::IDENTITY);
    let renamed = skeleton::<Dim3>().with_names(["bone"; 10]).unwrap();
    let foreign = OwnedClip3::new(&[]).with_skeleton(&renamed).unwrap();
    let beyond = [Channel::translation(10, Track::new(Linear, &[0.0], &[Vec3::X]).unwrap())];
    let huge = Skeleton3::new([NO_PARENT, 0], [Transform3::from_scale(Vec3::splat(1e30)); 2]);
    let huge = LevelOfDetail::new(&huge.unwrap(), [0]).unwrap();
    let refusals = [
        (LevelOfDetail::new(&full, ["tail"]).err(), UnknownJoint),
        (LevelOfDetail::ending_at(&full, [10]).err(), JointOutOfRange { joint: 10, count: 10 }),
        (far.apply(&foreign).err(), WrongSkeleton { expected: 10, found: 10 }),
        (far.apply(&OwnedClip3::new(&beyond)).err(), JointOutOfRange { joint: 10, count: 10 }),
        (far.select(&[0.0; 4]).err(), LengthMismatch { expected: 10, found: 4 }),
        (far.skin([1, 9], &[one; 2]).err(), NoKeptAncestor { joint: 9 }),
        (far.skin([10], &[one]).err(), JointOutOfRange { joint: 10, count: 10 }),
        (far.skin([1, 2], &[one]).err(), LengthMismatch { expected: 2, found: 1 }),
        (far.skin([3, 4], &[one, Affine3::from_translation(Vec3::X * f32::NAN)]).err(), NonFinite),
        (huge.skin([1], &[Affine3::from_translation(Vec3::X * 1e30)]).err(), NonFinite),
    ];
    for (index, (found, expected)) in refusals.into_iter().enumerate() {
        assert_eq!(found, Some(expected), "{index}");
    }
}

#[test]
fn a_chain_of_any_depth_is_cut() {
    let count = 100_000;
    let parents = Vec::from_iter((0..count as u32).map(|joint| joint.wrapping_sub(1)));
    let full = Skeleton3::new(parents, vec![Transform3::from_xyz(1.0, 0.0, 0.0); count]).unwrap();
    let far = LevelOfDetail::new(&full, 0..count / 4).unwrap();
    let (joints, binds) = far.skin(count / 2..count, &vec![Affine3::IDENTITY; count / 2]).unwrap();
    assert_eq!(joints, vec![count / 4 - 1; count / 2]);
    assert!(binds.iter().all(|bind| bind.translation() == Vec3::X * 25_001.0));
}
