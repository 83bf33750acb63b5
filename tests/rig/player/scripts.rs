//! Seeded random scripts, with rollbacks and saves, against the model.

use kinetree::motion::{Interpolation::Linear, Track, Wrap};
use kinetree::rig::{
    Action, Channel, ClipSet, Layer, OwnedClip, PackedClip, Playable, Player, RigSpace, Skeleton,
};
use kinetree::solver::{self, NO_PARENT};
use kinetree::{Angle, Dim2, Dim3, Quat, Rot2, Transform2, Transform3, Vec2, Vec3};

use super::model::{self, JOINTS, MASK, Numbers, Play, REST};

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    /// It is exact in f32.
    fn between(&mut self, low: f32, high: f32) -> f64 {
        (low + (high - low) * self.below(1 << 20) as f32 / (1 << 20) as f32).into()
    }
}

trait Axis: RigSpace {
    fn along(x: f64) -> Self::Vector;
    fn x(vector: Self::Vector) -> f64;
    fn about(angle: Angle) -> Self::Rotation;
    fn rest() -> Self::Transform;
    fn numbers(local: Self::Transform) -> Numbers;
}

impl Axis for Dim2 {
    fn along(x: f64) -> Vec2 {
        Vec2::X * x as f32
    }

    fn x(vector: Vec2) -> f64 {
        vector.x.into()
    }

    fn about(angle: Angle) -> Rot2 {
        Rot2::from_angle(angle)
    }

    fn rest() -> Transform2 {
        Transform2::from_translation(Self::along(REST[0]))
    }

    fn numbers(local: Transform2) -> Numbers {
        [local.translation.x.into(), local.rotation.to_angle().to_degrees_f64()]
    }
}

impl Axis for Dim3 {
    fn along(x: f64) -> Vec3 {
        Vec3::X * x as f32
    }

    fn x(vector: Vec3) -> f64 {
        vector.x.into()
    }

    fn about(angle: Angle) -> Quat {
        Quat::from_rotation_z(angle)
    }

    fn rest() -> Transform3 {
        Transform3::from_translation(Self::along(REST[0]))
    }

    fn numbers(local: Transform3) -> Numbers {
        [local.translation.x.into(), local.rotation.twist_angle(Vec3::Z).to_degrees_f64()]
    }
}

fn random_clip(random: &mut Random, moves_all: bool) -> model::Clip {
    let duration = (4 + random.below(12)) as f64 / 8.0;
    let mut time = |low, high| f64::from((duration * random.between(low, high)) as f32);
    let (early, late, event) = (time(0.05, 0.4), time(0.5, 0.95), time(0.1, 0.9));
    let feet = if random.below(2) == 0 { [early, late] } else { [late, early + duration] };
    let keys = std::array::from_fn(|joint| {
        let [start, middle] =
            [(); 2].map(|()| [random.between(-1.0, 1.0), random.between(-40.0, 40.0)]);
        (joint > 0 && (moves_all || random.below(4) > 0)).then_some([start, middle, start])
    });
    model::Clip { duration, speed: random.between(0.5, 4.0), keys, feet, event }
}

fn real_clip<D: Axis>(clip: &model::Clip, skeleton: &Skeleton<D>) -> OwnedClip<D> {
    let times = [0.0, 0.5, 1.0].map(|phase| (phase * clip.duration) as f32);
    let way = times.map(|time| D::along(REST[0] + clip.speed * f64::from(time)));
    let keys = clip.keys.map(|keys| {
        keys.map(|keys| {
            (
                keys.map(|key| D::along(key[0])),
                keys.map(|key| D::about(Angle::from_degrees_f64(key[1]))),
            )
        })
    });
    let mut channels = vec![Channel::translation(0, Track::new(Linear, &times, &way).unwrap())];
    for (joint, keys) in keys.iter().enumerate() {
        if let Some((places, angles)) = keys {
            channels.push(Channel::translation(joint, Track::new(Linear, &times, places).unwrap()));
            channels.push(Channel::rotation(joint, Track::new(Linear, &times, angles).unwrap()));
        }
    }
    let [left, right] = clip.feet.map(|time| (time % clip.duration) as f32);
    let real = OwnedClip::new(&channels).extract_travel(skeleton, 0, Vec3::Y).unwrap();
    real.with_marks(&[(left, "left"), (right, "right")])
        .unwrap()
        .with_events(&[(clip.event as f32, "event")])
        .unwrap()
}

fn run_script<D: Axis>(
    random: &mut Random,
    models: &[model::Clip],
    skeleton: &Skeleton<D>,
    clips: &[impl Playable<D>],
    tolerance: Numbers,
) {
    let mut set = ClipSet::new(skeleton, clips).unwrap();
    set.add_layer(Layer::over().with_mask(&MASK)).unwrap();
    set.add_layer(Layer::additive(skeleton.rest())).unwrap();
    let mut state = (Player::new(), <[model::Layer; 3]>::default());
    state.1[0].is_new = true;
    let (new, mut snapshot) = (state.clone(), state.clone());
    for frame in 0..1500 {
        if frame >= 1400 && frame % 4 == 0 {
            state = new.clone();
        }
        let (player, model) = &mut state;
        let (layer, fade) =
            (random.below(5).saturating_sub(2), [0.0, 0.1, 0.25, 0.9][random.below(4)]);
        match random.below(32) {
            0..=9 => {
                let (mut play, mut action) = random_play(random, &set);
                play.rate = [1.0, 1.0, -1.0, random.between(-3.0, 3.0)][random.below(4)];
                action = action.with_rate(play.rate as f32);
                player.play_on(layer, &set, action, fade).unwrap();
                model[layer].play(models, play, fade);
            }
            10 => {
                player.stop(layer, fade).unwrap();
                model[layer].stop(fade);
            }
            11 => {
                let weight = [0.0, 0.25, 1.0, 1.0][random.below(4)];
                player.set_weight(layer, weight, fade).unwrap();
                model[layer].set_weight(weight.into(), fade);
            }
            12 => {
                let time = random.between(-3.0, 3.0);
                player.seek(layer, &set, time).unwrap();
                model[layer].seek(models, time);
            }
            13 => {
                model[layer].is_paused = random.below(4) == 0;
                player.set_paused(layer, model[layer].is_paused).unwrap();
            }
            14 => snapshot = state.clone(),
            15 => state = snapshot.clone(),
            #[cfg(feature = "serde")]
            16 => *player = super::saving::reloaded(player),
            _ => {}
        }

        let (player, model) = &mut state;
        let dt = if random.below(50) == 0 {
            random.between(0.0, 4.0)
        } else {
            random.between(0.001, 0.06)
        };
        let step = player.advance(&set, dt).unwrap();
        let expected = model.each_mut().map(|layer| layer.advance(models, dt));
        let travel = D::x(step.travel().unwrap().translation());
        assert!((travel - expected[0].0).abs() < 2e-5, "frame {frame}: {travel}, not {expected:?}");
        for (layer, (_, heard)) in expected.iter().enumerate() {
            let events = step.events().filter(|event| event.layer == layer);
            assert_eq!(&Vec::from_iter(events.map(|event| event.clip)), heard, "frame {frame}");
        }

        let mut pose = [D::Transform::default(); JOINTS];
        player.pose(&set, &mut pose).unwrap();
        for joint in 1..JOINTS {
            let (mut expected, found) = (REST, D::numbers(pose[joint]));
            for (layer, mask) in [1.0, MASK[joint].into(), 1.0].into_iter().enumerate() {
                model[layer].apply(models, joint, mask, layer == 2, &mut expected);
            }
            let is_near = (0..2).all(|i| (found[i] - expected[i]).abs() < tolerance[i]);
            assert!(is_near, "frame {frame}: {found:?}, not {expected:?}\n{model:?}");
        }
        let [mut solved, mut direct] = [[D::Affine::default(); JOINTS]; 2];
        player.pose_to_worlds(&set, &mut direct).unwrap();
        solver::solve(skeleton.parents(), &pose, &mut solved).unwrap();
        assert_eq!(direct, solved);
    }
}

fn random_play<D: Axis>(
    random: &mut Random,
    set: &ClipSet<'_, D, impl Playable<D>>,
) -> (Play, Action) {
    let mut play = Play {
        clips: vec![random.below(5)],
        weights: vec![1.0],
        wrap: Wrap::Loop,
        rate: 1.0,
        fade_out: None,
        position: 0.0,
    };
    if random.below(3) == 0 {
        play.clips = [&[0, 1][..], &[4, 2, 3]][random.below(2)].to_vec();
        let weights: Vec<_> =
            (0..play.clips.len()).map(|i| (random.below(3) + usize::from(i == 1)) as f32).collect();
        play.weights =
            weights.iter().map(|weight| f64::from(weight / weights.iter().sum::<f32>())).collect();
        let action = set.blend(&play.clips).unwrap().with_weights(&weights).unwrap();
        return (play, action);
    }
    play.wrap = [Wrap::Clamp, Wrap::Loop, Wrap::PingPong][random.below(3)];
    play.fade_out = (random.below(2) == 0).then_some(0.125);
    let action = Action::from(play.clips[0]).with_wrap(play.wrap);
    let action = play.fade_out.map_or(action, |fade| action.then_fade_out(fade as f32));
    (play, action)
}

fn run_scripts<D: Axis>(seeds: std::ops::Range<u64>) {
    let skeleton = Skeleton::<D>::new([NO_PARENT, 0, 1, 2], [D::rest(); JOINTS]).unwrap();
    for seed in seeds {
        let mut random = Random(seed);
        let models = [(); 5].map(|()| random_clip(&mut random, seed % 2 == 0));
        let clips = models.each_ref().map(|clip| real_clip(clip, &skeleton));
        let packed = clips.each_ref().map(|clip| PackedClip::pack(clip, &skeleton, 1e-4).unwrap());
        run_script(&mut random, &models, &skeleton, &clips, [2e-5, 2e-3]);
        // Packing may turn a last joint by 0.01 rad, on each of two layers that add up.
        run_script(&mut random, &models, &skeleton, &packed, [3e-4, 1.2]);
    }
}

#[test]
fn random_scripts_agree_with_the_model_in_2d() {
    run_scripts::<Dim2>(0..6);
}

#[test]
fn random_scripts_agree_with_the_model_in_3d() {
    run_scripts::<Dim3>(6..12);
}
