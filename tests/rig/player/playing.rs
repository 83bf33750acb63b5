//! Clocks, fades, events and refusals.

use kinetree::motion::Wrap;
use kinetree::rig::{Action, ClipSet, Layer, OwnedClip3, Player, RigError, Skeleton3};

use super::*;

#[test]
fn a_new_clip_every_other_frame_never_pops() {
    let clips: Vec<_> = (0..20).map(|i| slide(&[i % 5, (i + 2) % 5], 1.0, 1.0)).collect();
    let (skeleton, packed) = (skeleton(), packed(&clips));
    let (set, mut player) = (ClipSet::new(&skeleton, &packed).unwrap(), Player::new());
    player.advance(&set, FRAME).unwrap();
    let mut last = posed(&player, &set);
    for frame in 0..72 {
        if frame % 2 == 0 && frame < 40 {
            player.play(&set, frame / 2, 0.25).unwrap();
            assert_xs(posed(&player, &set), last.map(|local| local.translation.x));
            assert_eq!(player.playing(0), Some(frame / 2));
        }
        player.advance(&set, FRAME).unwrap();
        let pose = posed(&player, &set);
        // One fade moves a fifteenth in a frame. Those that overlap fall from at most 1 between them.
        for (now, before) in pose.iter().zip(last) {
            assert!(now.translation.distance(before.translation) < 2.0 / 15.0, "frame {frame}");
        }
        last = pose;
    }
    assert_xs(last, [0.0, 1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn only_the_first_action_on_the_base_of_a_new_player_starts_whole() {
    let (skeleton, clips) = (skeleton(), [slide(&[HIPS], 1.0, 1.0), slide(&[ARM], 1.0, 1.0)]);
    let (mut set, mut player) = (ClipSet::new(&skeleton, &clips).unwrap(), Player::new());
    let upper = set.add_layer(Layer::over()).unwrap();
    assert!(player.play(&set, 2, 1.0).is_err() && player.advance(&set, -1.0).is_err());
    player.play_on(upper, &set, 1, 1.0).unwrap();
    #[cfg(feature = "serde")]
    let mut player = super::saving::reloaded(&player);
    player.play(&set, 0, 1.0).unwrap();
    assert_xs(posed(&player, &set), [1.0, 0.0, 0.0, 0.0, 0.0]);

    let (mut stopped, mut seen) = (player, Player::new());
    stopped.stop(0, 0.0).and(stopped.stop(upper, 0.0)).unwrap();
    seen.advance(&set, FRAME).unwrap();
    assert_ne!(seen.checksum(), Player::new().checksum());
    for mut player in [stopped, seen] {
        player.play(&set, 0, 1.0).unwrap();
        player.advance(&set, 0.25).unwrap();
        assert_xs(posed(&player, &set), [0.25, 0.0, 0.0, 0.0, 0.0]);
    }
}

#[test]
fn each_frame_of_a_loop_hears_its_own_event() {
    let events: Vec<_> = (0..42).map(|frame| (frame as f32 / 60.0, "tick")).collect();
    let clips = [OwnedClip3::new(&[]).with_range(0.0, 0.7).unwrap().with_events(&events).unwrap()];
    let skeleton = skeleton();
    let set = ClipSet::new(&skeleton, &clips).unwrap();
    for dt in [FRAME, (1f32 / 60.0).into()] {
        let mut player = Player::new();
        player.play(&set, Action::looped(0), 0.25).unwrap();
        for frame in 0..4200 {
            let step = player.advance(&set, dt).unwrap();
            assert!(step.events().map(|event| event.time).eq([events[frame % 42].0]), "{frame}");
        }
    }
}

#[test]
fn a_clip_plays_once_either_way_whatever_its_own_wrap() {
    let events = [(0.0, "start"), (0.5, "middle"), (1.0, "end")];
    let clips = [slide(&[HIPS], 1.0, 2.0).with_wrap(Wrap::Loop).with_events(&events).unwrap()];
    let (skeleton, packed) = (skeleton(), packed(&clips));
    let set = ClipSet::new(&skeleton, &packed).unwrap();
    for (rate, names, x) in
        [(2.0, ["start", "middle", "end"], 2.0), (-2.0, ["end", "middle", "start"], 1.0)]
    {
        let (mut player, mut heard) = (Player::new(), Vec::new());
        for frame in 0..12 {
            player.play(&set, Action::once(0).with_rate(rate), 0.0).unwrap();
            assert_eq!(
                player.remaining(0, &set),
                Ok(Some((0.5 - f64::from(frame) / 8.0).max(0.0)))
            );
            heard.extend(player.advance(&set, 0.125).unwrap().events().map(|event| event.name));
        }
        assert_eq!(heard, names);
        assert_xs(posed(&player, &set), [x, 0.0, 0.0, 0.0, 0.0]);
    }
}

#[test]
fn a_day_is_as_exact_as_a_minute() {
    let clips = [slide(&[HIPS], 0.0, 1.0).with_range(0.0, 0.7).unwrap()];
    let skeleton = skeleton();
    let (set, mut player) = (ClipSet::new(&skeleton, &clips).unwrap(), Player::<1>::default());
    player.play(&set, Action::looped(0), 0.0).unwrap();
    for _ in 0..86_400 * 16 {
        player.advance(&set, 0.0625).unwrap();
    }
    let time = player.active(&set).unwrap().next().unwrap().time;
    assert!((time - 86_400.0 % f64::from(0.7f32)).abs() < 1e-9, "{time}");
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let (skeleton, clips) = (skeleton(), [slide(&[HIPS], 0.0, 1.0), slide(&[LEG], 0.0, 1.0)]);
    let (mut set, mut player) = (ClipSet::new(&skeleton, &clips).unwrap(), Player::new());
    player.play(&set, Action::looped(1), 0.5).unwrap();
    player.advance(&set, 0.1).unwrap();
    let (before, blend, fewer) =
        (player, set.blend(&[0, 1]).unwrap(), ClipSet::new(&skeleton, &clips[..1]).unwrap());
    let other = Skeleton3::new([NO_PARENT], [REST]).unwrap();

    use RigError::*;
    let no_clip = |clip, count| ClipOutOfRange { clip, count };
    let refusals = [
        (player.play(&set, 2, 0.0).err(), no_clip(2, 2)),
        (player.play(&set, 65_536, 0.0).err(), no_clip(65_535, 2)),
        (player.play(&set, 0, -0.1).err(), InvalidTime),
        (player.play(&set, 0, f32::NAN).err(), NonFinite),
        (player.play(&set, Action::once(0).with_rate(f32::INFINITY), 0.0).err(), NonFinite),
        (player.play(&set, Action::once(0).then_fade_out(-1.0), 0.0).err(), InvalidTime),
        (player.play_on(1, &set, 0, 0.0).err(), LayerOutOfRange { layer: 1, count: 1 }),
        (player.stop(4, 0.0).err(), LayerOutOfRange { layer: 4, count: 4 }),
        (player.set_weight(0, 1.1, 0.0).err(), InvalidWeight),
        (player.set_weight(0, -0.1, 0.0).err(), InvalidWeight),
        (player.seek(0, &set, f64::NAN).err(), NonFinite),
        (player.seek(0, &set, 1e300).err(), InvalidTime),
        (player.advance(&set, -FRAME).err(), InvalidTime),
        (player.advance(&set, 1e300).err(), InvalidTime),
        (player.advance(&set, f64::INFINITY).err(), NonFinite),
        (player.advance(&fewer, FRAME).err(), no_clip(1, 1)),
        (player.pose(&fewer, &mut [REST; 5]).err(), no_clip(1, 1)),
        (player.pose(&set, &mut [REST; 4]).err(), LengthMismatch { expected: 5, found: 4 }),
        (set.blend(&[]).err(), InvalidBlend),
        (set.blend(&[0; 10]).err(), InvalidBlend),
        (set.blend(&[0, 2]).err(), no_clip(2, 2)),
        (blend.with_weights(&[0.0, 0.0]).err(), InvalidWeight),
        (blend.with_weights(&[1.0, -0.1]).err(), InvalidWeight),
        (blend.with_speeds(&[1.0, -1.0]).err(), InvalidSpeed),
        (blend.at_speed(1.0).err(), InvalidSpeed),
        (set.add_layer(Layer::over().with_mask(&[2.0; 5])).err(), InvalidWeight),
        (set.add_layer(Layer::additive(&[REST])).err(), LengthMismatch { expected: 5, found: 1 }),
        (skeleton.mask("tail", 0).err(), UnknownJoint),
        (ClipSet::new(&other, &clips).err(), JointOutOfRange { joint: LEG, count: 1 }),
        (ClipSet::new(&other, &packed(&clips)).err(), WrongSkeleton { expected: 5, found: 1 }),
    ];
    for (index, (found, expected)) in refusals.into_iter().enumerate() {
        assert_eq!(found, Some(expected), "{index}");
    }
    assert_eq!((player, player.checksum()), (before, before.checksum()));
}

#[test]
fn extreme_numbers_give_a_finite_pose_or_an_error() {
    let marked = |duration: f32| {
        let clip = keyed(1.0, &[HIPS], |_, phase| (Vec3::Z * phase, Quat::IDENTITY))
            .with_range(0.0, duration);
        clip.unwrap().with_marks(&[(0.0, "a"), (0.0, "b")]).unwrap()
    };
    let (skeleton, clips) = (skeleton(), [marked(1.0), marked(1e-3), marked(0.0)]);
    let (set, mut player) = (ClipSet::new(&skeleton, &clips).unwrap(), Player::new());
    let blend = set.blend(&[0, 1, 2]).unwrap().with_speeds(&[1e-30, 1.0, 1e30]).unwrap();
    let numbers = [0.0, 1e-45, -1e-20, 0.3, -7.0, 1e9, f32::MAX, f32::MIN];
    let mut random = super::scripts::Random(5);
    for _ in 0..4000 {
        let [a, b, c] = [(); 3].map(|()| numbers[random.below(8)]);
        let action = [blend.at_speed(a).unwrap(), Action::from(random.below(3))][random.below(2)];
        let wrap = [Wrap::Clamp, Wrap::Loop, Wrap::PingPong][random.below(3)];
        let _ = player.play(&set, action.with_wrap(wrap).with_rate(b), c.abs());
        let _ = player.seek(random.below(3), &set, b);
        let _ = player
            .advance(&set, a.abs())
            .map(|step| (step.travel(), step.events().take(9).count()));
        assert!(posed(&player, &set).iter().all(|local| local.is_finite()));
        assert!(player.active(&set).unwrap().map(|each| each.weight).sum::<f32>() < 1.0001);
    }
}
