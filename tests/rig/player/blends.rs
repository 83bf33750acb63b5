//! Keeping in step, speeds and root motion.

use kinetree::motion::Wrap;
use kinetree::rig::{Action, ClipSet, Layer, OwnedClip3, Player, RigError};
use kinetree::{Angle, DScene3, DTransform3, Scene3, SceneError};

use super::*;

/// The hips bob, sway 5° and lean 12°, and the leg swings 30°, starting `offset` laps into the stride.
fn gait(duration: f32, speed: f32, offset: f32) -> OwnedClip3 {
    let clip = keyed(duration, &[HIPS, LEG], |joint, phase| {
        let wave = |turns: f32| Angle::from_degrees(360.0 * turns * (phase + offset)).sin();
        let about_x = |degrees| Quat::from_rotation_x(Angle::from_degrees(degrees));
        let sway = Quat::from_rotation_y(Angle::from_degrees(5.0 * wave(1.0)));
        match joint {
            HIPS => (
                Vec3::new(0.0, 1.0 + 0.05 * wave(2.0), speed * duration * phase),
                sway * about_x(12.0),
            ),
            _ => (Vec3::Y, about_x(30.0 * wave(1.0))),
        }
    });
    clip.extract_travel(&skeleton(), HIPS, Vec3::Y).unwrap()
}

fn idle() -> OwnedClip3 {
    keyed(3.0, &[ARM], |_, phase| {
        (Vec3::Y + Vec3::X * 0.01 * phase * (1.0 - phase), Quat::IDENTITY)
    })
}

/// The leg's widest swing in two seconds, in degrees.
fn stride(set: &ClipSet<'_, Dim3, impl Playable<Dim3>>, action: Action) -> f32 {
    let mut player = Player::new();
    player.play(set, action, 0.0).unwrap();
    let swings = (0..240).map(|_| {
        player.advance(set, FRAME / 2.0).unwrap();
        posed(&player, set)[LEG].rotation.angle_between(Quat::IDENTITY).to_degrees()
    });
    swings.fold(0.0, f32::max)
}

#[test]
fn clips_with_no_marks_get_in_step_whichever_foot_they_start_on() {
    for offset in [0.0, 0.125, 0.3, 0.5, 0.8] {
        let (skeleton, clips) =
            (skeleton(), packed(&[gait(1.2, 1.25, 0.0), gait(0.7, 4.0, offset), idle()]));
        let set = ClipSet::new(&skeleton, &clips).unwrap();
        let pair = set.blend(&[0, 1]).unwrap().with_weights(&[1.0, 1.0]).unwrap();
        let after_an_idle = set.blend(&[2, 1, 0]).unwrap().with_weights(&[0.0, 1.0, 1.0]).unwrap();
        assert!(stride(&set, pair) > 29.8 && stride(&set, after_an_idle) > 29.8, "{offset}");
    }
}

#[test]
fn a_clip_with_no_marks_lines_up_with_one_that_has_some() {
    let walk = gait(1.2, 1.25, 0.0).with_marks(&[(0.3, "left"), (0.9, "right")]).unwrap();
    let odd = idle().with_marks(&[(0.3, "left"), (0.9, "left")]).unwrap();
    let (skeleton, clips) = (skeleton(), [walk, gait(0.7, 4.0, 0.4), odd]);
    let set = ClipSet::new(&skeleton, &clips).unwrap();
    assert!(stride(&set, set.blend(&[1, 0]).unwrap().with_weights(&[1.0, 1.0]).unwrap()) > 29.8);
    assert_eq!(set.blend(&[0, 2]), Err(RigError::MarksDiffer { clip: 2 }));
}

#[test]
fn a_blend_delivers_the_speed_that_it_is_asked_for() {
    let still = OwnedClip3::new(&[]);
    let (skeleton, clips) =
        (skeleton(), [idle(), gait(1.2, 1.25, 0.0), gait(0.7, 4.0, 0.5), still]);
    let set = ClipSet::new(&skeleton, &clips).unwrap();
    for members in [&[0, 1, 2][..], &[2, 3, 1], &[1, 2]] {
        let (moving, mut player) = (set.blend(members).unwrap(), Player::new());
        for speed in [2.0, 0.0, 0.4, 1.25, 3.9, 6.0, -2.0] {
            player.play(&set, moving.at_speed(speed).unwrap(), 0.2).unwrap();
            player.advance(&set, 0.25).unwrap();
            let covered = player.advance(&set, 10.0).unwrap().travel().unwrap().translation();
            assert!(covered.abs_diff_eq(Vec3::Z * speed * 10.0, 1e-3), "{covered} at {speed}");
        }
    }
}

#[test]
fn ten_minutes_of_fades_stay_level_upright_and_on_course() {
    let (skeleton, clips) = (skeleton(), packed(&[gait(1.2, 1.25, 0.1), gait(0.7, 4.0, 0.6)]));
    let (set, mut player) = (ClipSet::new(&skeleton, &clips).unwrap(), Player::new());
    let mut body = DTransform3::IDENTITY;
    for frame in 0..36_000 {
        player.play(&set, Action::looped(frame / 100 % 2), 0.25).unwrap();
        player.advance(&set, FRAME).unwrap().move_body(&mut body).unwrap();
    }
    // Each fade up loses what the fade down gains, and the last has none after it.
    let distance = 300.0 * (1.25 + 4.0) - 0.125 * (4.0 - 1.25);
    assert!(body.translation.abs_diff_eq(kinetree::DVec3::Z * distance, 0.01), "{body:?}");
    assert!(body.as_transform3().rotation.angle_between(Quat::IDENTITY).to_degrees() < 0.01);
}

#[test]
fn one_clip_alone_puts_a_joint_where_the_clip_does_and_only_a_whole_override_takes_its_travel() {
    let turn = keyed(1.0, &[HIPS], |_, phase| {
        (
            Vec3::new(phase * phase, 1.0, phase),
            Quat::from_rotation_y(Angle::from_degrees(90.0 * phase)),
        )
    });
    let skeleton = skeleton();
    let clips = [gait(1.2, 1.25, 0.0), turn.extract_travel(&skeleton, HIPS, Vec3::Y).unwrap()];
    let (mask, mut set) =
        (skeleton.mask("spine", 0).unwrap(), ClipSet::new(&skeleton, &clips).unwrap());
    let [whole, upper] =
        [Layer::over(), Layer::over().with_mask(&mask)].map(|layer| set.add_layer(layer).unwrap());
    let (mut player, mut body, mut original) = (Player::new(), Transform3::IDENTITY, [REST; 5]);
    for (layer, clip) in [(0, 0), (whole, 1), (upper, 0)] {
        player.play_on(layer, &set, Action::from(clip).with_wrap(Wrap::Clamp), 0.0).unwrap();
    }
    for frame in 1..90 {
        player.advance(&set, FRAME).unwrap().move_body(&mut body).unwrap();
        turn.sample(f64::from(frame) * FRAME, &mut original).unwrap();
        let [found, expected] =
            [body.to_affine() * posed(&player, &set)[HIPS].to_affine(), original[HIPS].to_affine()];
        assert!(found.abs_diff_eq(expected, 2e-4), "frame {frame}");
    }
}

#[test]
fn a_walk_keeps_its_stride_as_it_joins_a_blend_and_leaves_it() {
    let (skeleton, clips) = (skeleton(), [gait(0.7, 4.0, 0.3), gait(1.2, 1.25, 0.0)]);
    let set = ClipSet::new(&skeleton, &clips).unwrap();
    let blend = set.blend(&[0, 1]).unwrap().with_weights(&[0.0, 1.0]).unwrap();
    let mut player = Player::new();
    for (action, expected) in [(Action::looped(1), 0.25), (blend, 0.5), (Action::looped(1), 0.75)] {
        player.play(&set, action, 1.0).unwrap();
        player.advance(&set, 0.25).unwrap();
        let times: Vec<f64> = player.active(&set).unwrap().map(|walk| walk.time).collect();
        assert!(
            !times.is_empty() && times.iter().all(|time| (time - expected).abs() < 1e-9),
            "{times:?}"
        );
    }
}

#[test]
fn a_node_that_is_scaled_or_mirrored_carries_its_joints_where_the_clip_does() {
    let turn = keyed(1.0, &[HIPS], |_, phase| {
        let rotation = Quat::from_rotation_y(Angle::from_degrees(90.0 * phase));
        (Vec3::new(phase * phase, 1.0, phase), rotation)
    });
    let skeleton = skeleton();
    let clips = [turn.extract_travel(&skeleton, HIPS, Vec3::Y).unwrap()];
    let set = ClipSet::new(&skeleton, &clips).unwrap();
    let deck = Transform3::from_xyz(1.0, 2.0, 3.0).with_scale(Vec3::new(1.0, 0.5, -2.0));
    for scale in [Vec3::ONE, Vec3::new(-2.0, 3.0, 2.0)] {
        let start = Transform3::from_rotation(Quat::from_rotation_x(Angle::from_degrees(20.0)));
        let start = start.with_scale(scale);
        let (mut scene, mut wide, mut player) = (Scene3::new(), DScene3::new(), Player::new());
        let ship = scene.insert(None, deck).unwrap();
        let body = scene.insert(Some(ship), start).unwrap();
        let wide_body = wide.insert(None, start.as_dtransform3()).unwrap();
        player.play(&set, Action::once(0), 0.2).unwrap();
        for frame in 1..70 {
            let (step, mut original) = (player.advance(&set, FRAME).unwrap(), [REST; 5]);
            step.move_node(&mut scene, body).and(step.move_node(&mut wide, wide_body)).unwrap();
            turn.sample(f64::from(frame) * FRAME, &mut original).unwrap();
            let (hips, expected) = (
                posed(&player, &set)[HIPS].to_affine(),
                start.to_affine() * original[HIPS].to_affine(),
            );
            let found = scene.world(body).unwrap() * hips;
            assert!(found.abs_diff_eq(deck.to_affine() * expected, 1e-3), "frame {frame}");
            let found = wide.transform(wide_body).unwrap().as_transform3().to_affine() * hips;
            assert!(found.abs_diff_eq(expected, 1e-3), "frame {frame}");
        }
        scene.remove(body).unwrap();
        let refusal = player.advance(&set, FRAME).unwrap().move_node(&mut scene, body);
        assert_eq!(refusal, Err(SceneError::StaleId(body).into()));
    }
}
