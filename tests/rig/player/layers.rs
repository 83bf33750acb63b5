//! Overrides, masks and additive layers.

use kinetree::rig::{
    self, Action, Channel2, Clip2, ClipSet, Layer, Player, PoseLayer, Skeleton2, Skeleton3,
    Timeline,
};
use kinetree::{Affine2, Affine3, Angle, Transform2, solver};

use super::*;

const ALL: [usize; 5] = [HIPS, SPINE, CHEST, ARM, LEG];

#[test]
fn an_upper_body_attack_fades_in_over_a_walk_and_out_again() {
    let (skeleton, clips) = (skeleton(), packed(&[slide(&ALL, 1.0, 1.0), slide(&ALL, 5.0, 5.0)]));
    let (mask, mut set) =
        (skeleton.mask("spine", 1).unwrap(), ClipSet::new(&skeleton, &clips).unwrap());
    let (upper, mut player) =
        (set.add_layer(Layer::over().with_mask(&mask)).unwrap(), Player::new());
    player.play(&set, Action::looped(0), 0.0).unwrap();
    player.play_on(upper, &set, Action::once(1).then_fade_out(0.5), 1.0).unwrap();
    for (dt, weight) in [(0.0, 0.0), (0.001, 0.001), (0.999, 1.0), (0.125, 0.75), (1.0, 0.0)] {
        player.advance(&set, dt).unwrap();
        assert_xs(
            posed(&player, &set),
            [0.0, 0.5, 1.0, 1.0, 0.0].map(|mask| 1.0 + 4.0 * mask * weight),
        );
    }
    assert_eq!(player.playing(upper), None);
}

#[test]
fn a_fade_out_counts_from_the_end_of_the_clip_whatever_the_step() {
    let (skeleton, clips) = (skeleton(), [slide(&ALL, 4.0, 4.0)]);
    let set = ClipSet::new(&skeleton, &clips).unwrap();
    // At twice its rate the clip ends after half a second.
    for (seconds, x) in [(0.625, 3.0), (5.0, 0.0)] {
        for (rate, steps) in [(2.0, 1), (2.0, 2), (-2.0, 3), (2.0, 300)] {
            let mut player = Player::new();
            player.play(&set, Action::once(0).with_rate(rate).then_fade_out(0.5), 0.0).unwrap();
            for _ in 0..steps {
                player.advance(&set, seconds / f64::from(steps)).unwrap();
            }
            assert_xs(posed(&player, &set), [x; 5]);
        }
    }
}

#[test]
fn clips_of_the_legs_and_of_the_arms_both_play_whole() {
    let (skeleton, clips) =
        (skeleton(), packed(&[slide(&[LEG], 1.0, 1.0), slide(&[ARM], 2.0, 2.0)]));
    let mut set = ClipSet::new(&skeleton, &clips).unwrap();
    let (arms, both) = (set.add_layer(Layer::over()).unwrap(), set.blend(&[0, 1]).unwrap());
    let (mut layered, mut blended) = (Player::new(), Player::new());
    layered.play(&set, 0, 0.0).and(layered.play_on(arms, &set, 1, 0.0)).unwrap();
    blended.play(&set, both.with_weights(&[1.0, 1.0]).unwrap(), 0.0).unwrap();
    assert_xs(posed(&layered, &set), [0.0, 0.0, 0.0, 2.0, 1.0]);
    assert_xs(posed(&blended, &set), [0.0, 0.0, 0.0, 2.0, 1.0]);
    blended.play(&set, both.with_weights(&[1.0, 0.001]).unwrap(), 0.0).unwrap();
    assert_xs(posed(&blended, &set), [0.0, 0.0, 0.0, 0.002, 1.0]);
}

#[test]
fn an_additive_layer_on_an_unmoved_joint_starts_from_rest_in_every_frame() {
    let (skeleton, clips) = (skeleton(), [slide(&[LEG], 1.0, 1.0), slide(&[ARM], 0.25, 0.25)]);
    let mut set = ClipSet::new(&skeleton, &clips).unwrap();
    let (breath, mut player) =
        (set.add_layer(Layer::additive(skeleton.rest())).unwrap(), Player::new());
    player.play(&set, 0, 0.0).and(player.play_on(breath, &set, 1, 0.0)).unwrap();
    let mut pose = [REST; 5];
    for _ in 0..3 {
        player.pose(&set, &mut pose).unwrap();
        assert_xs(pose, [0.0, 0.0, 0.0, 0.25, 1.0]);
    }
}

#[test]
fn a_body_of_other_proportions_keeps_its_own_rest_pose() {
    let clips = packed(&[slide(&[LEG], 1.0, 1.0)]);
    let wide =
        Skeleton3::new(skeleton().parents(), [Transform3::from_xyz(3.0, 1.0, 0.0); 5]).unwrap();
    let (set, mut player) = (ClipSet::new(&wide, &clips).unwrap(), Player::new());
    player.play(&set, 0, 0.0).unwrap();
    assert_xs(posed(&player, &set), [3.0, 3.0, 3.0, 3.0, 1.0]);
}

#[test]
fn the_usual_blend_has_the_bits_of_a_plain_mean() {
    let turning = |x| {
        keyed(1.0, &[SPINE, LEG], |_, phase| {
            (Vec3::X, Quat::from_rotation_x(Angle::from_degrees(x * phase)))
        })
    };
    let (skeleton, clips) = (skeleton(), packed(&[turning(50.0), turning(-70.0)]));
    let (set, mut player) = (ClipSet::new(&skeleton, &clips).unwrap(), Player::new());
    player.play(&set, 0, 0.0).and(player.play(&set, 1, 1.0)).unwrap();
    player.advance(&set, 0.25).unwrap();
    let layers = [(0, 0.75), (1, 0.25)]
        .map(|(clip, weight)| PoseLayer::clip(&clips[clip], 0.25).with_weight(weight));
    let mut pose = [REST; 5];
    rig::mix(&layers, &mut pose).unwrap();
    assert_eq!(posed(&player, &set), pose);
}

#[test]
fn a_weight_that_rounding_took_below_zero_is_zero() {
    let (nothing, poses) = (1.0f32 - 0.6 - 0.4, [[REST], [Transform3::IDENTITY]]);
    assert!(nothing < 0.0);
    let (other, mask) = (PoseLayer::pose(&poses[1]), [nothing]);
    for other in [other.with_weight(nothing), other.with_mask(&mask)] {
        let mut pose = poses[1];
        rig::mix(&[other, PoseLayer::pose(&poses[0]).with_weight(1e-7)], &mut pose).unwrap();
        assert_eq!(pose, poses[0]);
    }
    let (skeleton, clips) = (skeleton(), [slide(&[LEG], 0.0, 1.0)]);
    let blend = ClipSet::new(&skeleton, &clips).unwrap().blend(&[0, 0]).unwrap();
    assert_eq!(
        blend.with_weights(&[1.0, nothing]).unwrap(),
        blend.with_weights(&[1.0, 0.0]).unwrap()
    );
    assert_eq!(Player::new().set_weight(0, nothing, 0.0), Ok(()));
    assert_eq!(Timeline::phase_step(&[(clips[0].timeline(), nothing)], 1.0), Ok(0.0));
}

#[test]
fn an_aim_holds_in_the_models_space_however_the_hips_swing() {
    let about = |axis: Vec3, degrees| {
        Quat::from_axis_angle(axis.normalize_or_zero(), Angle::from_degrees(degrees))
    };
    let run = keyed(1.0, &ALL, |joint, phase| {
        (Vec3::Y, about(Vec3::new(1.0, 2.0, joint as f32), 21.0 + 27.0 * phase))
    });
    let aim = |joints| {
        keyed(1.0, joints, |joint, _| (Vec3::Y, about(Vec3::new(joint as f32, 1.0, 0.0), 30.0)))
    };
    let (skeleton, clips) = (skeleton(), [run, aim(&ALL), aim(&[CHEST, ARM])]);
    for (feather, clip) in [(0, 1), (1, 1), (0, 2), (1, 2)] {
        let (mask, mut set) =
            (skeleton.mask("spine", feather).unwrap(), ClipSet::new(&skeleton, &clips).unwrap());
        let aiming = set.add_layer(Layer::over_in_model_space().with_mask(&mask)).unwrap();
        let falling = set.add_layer(Layer::over()).unwrap();
        let (mut player, mut alone) = (Player::new(), [REST; 5]);
        player.play(&set, 0, 0.0).and(player.play_on(aiming, &set, clip, 0.0)).unwrap();
        clips[clip].sample(0.0, &mut alone).unwrap();
        let off = |a: &[Transform3], b: &[Transform3], joint| {
            let [a, b] =
                [a, b].map(|pose| rig::world_rotation(skeleton.parents(), pose, joint).unwrap());
            a.angle_between(b).to_degrees()
        };
        let (mut pose, mut run) = ([REST; 5], [REST; 5]);
        for frame in 1..=4 {
            player.advance(&set, 0.2).unwrap();
            pose = posed(&player, &set);
            clips[0].sample(0.2 * f64::from(frame), &mut run).unwrap();
            assert!(off(&pose, &alone, CHEST) < 1e-3 && off(&pose, &alone, ARM) < 1e-3);
            assert!(off(&pose, &run, LEG) < 1e-3 && off(&run, &alone, CHEST) > 10.0);
        }
        let [mut solved, mut direct] = [[Affine3::IDENTITY; 5]; 2];
        solver::solve(skeleton.parents(), &pose, &mut solved).unwrap();
        player.pose_to_worlds(&set, &mut direct).unwrap();
        assert_eq!(direct, solved);

        let mut faint = player;
        faint.set_weight(aiming, 0.001, 0.0).unwrap();
        assert!(off(&posed(&faint, &set), &run, ARM) < 0.2);
        player.play_on(falling, &set, 0, 0.0).and(player.seek(falling, &set, 0.8)).unwrap();
        assert!(off(&posed(&player, &set), &run, ARM) < 1e-3);
    }
}

#[test]
fn an_aim_in_2d_gives_the_worlds_of_its_pose() {
    let rest = [Transform2::from_xy(1.0, 0.25); 5];
    let skeleton = Skeleton2::new([solver::NO_PARENT, 0, 1, 2, 3], rest).unwrap();
    let angles = [[17.0, 140.0], [-65.0, 31.0]].map(|ends| ends.map(Angle::from_degrees));
    let channels = angles.each_ref().map(|angles| {
        let track = Track::new(Linear, &[0.0, 1.0], angles).unwrap();
        [0, 1, 2, 3, 4].map(|joint| Channel2::angle(joint, track))
    });
    let clips = channels.each_ref().map(|channels| Clip2::new(channels));
    let mut set = ClipSet::new(&skeleton, &clips).unwrap();
    let aiming = Layer::over_in_model_space().with_mask(&[0.0, 0.0, 0.5, 1.0, 1.0]);
    let (aiming, mut player) = (set.add_layer(aiming).unwrap(), Player::new());
    player.play(&set, 0, 0.0).and(player.play_on(aiming, &set, 1, 0.0)).unwrap();
    for _ in 0..20 {
        let (mut pose, [mut solved, mut direct]) = (rest, [[Affine2::IDENTITY; 5]; 2]);
        player.advance(&set, 0.05).unwrap();
        player.pose(&set, &mut pose).unwrap();
        solver::solve(skeleton.parents(), &pose, &mut solved).unwrap();
        player.pose_to_worlds(&set, &mut direct).unwrap();
        assert_eq!(direct, solved);
    }
}
