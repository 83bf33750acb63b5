//! Layers that go over others, means as one layer, and every kind of clip as a layer.

use kinetree::motion::{Interpolation::Linear, Track, Wrap};
use kinetree::rig::{self, Channel2, Channel3, Clip2, Clip3, PackedClip3, PoseLayer, RigError};
use kinetree::solver::NO_PARENT;
use kinetree::{Affine2, Affine3, Quat, SceneError, Transform2, Transform3, Vec2, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::strand::degrees;
use crate::support::matrix::assert_near;
use crate::support::seeded;

/// More than a block, and not a whole number of groups.
const JOINTS: usize = 75;

/// A translation along x, a turn about z and a scale. Each of them mixes as a plain number.
type Numbers = [f32; 3];

fn local([x, angle, scale]: Numbers) -> Transform3 {
    Transform3::from_xyz(x, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_z(degrees(60.0 * angle)))
        .with_scale(Vec3::splat(2.0 + scale))
}

#[test]
fn an_attack_fades_in_over_a_walk() {
    let [walk, attack] = [0.0, 1.0].map(|number| [local([number; 3]); 2]);
    for weight in [0.0, 0.001, 0.5, 1.0] {
        let upper = PoseLayer::pose(&attack).over().with_mask(&[0.0, 1.0]).with_weight(weight);
        let mut worlds = [Affine3::IDENTITY; 2];
        rig::mix_to_worlds(&[upper, PoseLayer::pose(&walk)], &[NO_PARENT; 2], &mut worlds).unwrap();
        assert_near(worlds[0], walk[0], 3e-7);
        assert_near(worlds[1], local([weight; 3]), 3e-7);
    }
}

#[test]
fn a_clip_moves_only_the_parts_that_it_has_channels_for() {
    let rest = [Transform2::from_xy(1.0, 2.0).with_rotation(degrees(33.0).into()); 2];
    let turn = [degrees(90.0)];
    let legs = [Channel2::translation(0, Track::new(Linear, &[0.0], &[Vec2::X]).unwrap())];
    let arms = [Channel2::angle(1, Track::new(Linear, &[0.0], &turn).unwrap())];
    let clips = [Clip2::new(&legs), Clip2::new(&arms)];
    let (layers, mut pose) = (clips.each_ref().map(|clip| PoseLayer::clip(clip, 0.0)), rest);
    rig::mix(&layers, &mut pose).unwrap();
    assert_eq!(pose[0], rest[0].with_translation(Vec2::X));
    assert_near(pose[1], rest[1].with_rotation(turn[0].into()), 3e-7);

    let (parents, mut worlds) = ([NO_PARENT; 2], [Affine2::IDENTITY; 2]);
    assert_eq!(rig::mix_to_worlds(&layers, &parents, &mut worlds), Err(RigError::InvalidWeight));
    rig::mix_to_worlds(
        &[PoseLayer::pose(&rest), PoseLayer::mean_over(&layers)],
        &parents,
        &mut worlds,
    )
    .unwrap();
    worlds.into_iter().zip(pose).for_each(|(world, local)| assert_near(world, local, 3e-7));

    let missing = RigError::JointOutOfRange { joint: 1, count: 1 };
    assert_eq!(rig::mix(&layers, &mut pose[..1]), Err(missing));
    assert_eq!(
        rig::mix(&[PoseLayer::clip(&clips[0], f32::NAN)], &mut pose),
        Err(RigError::NonFinite)
    );
}

#[test]
fn worlds_that_overflow_are_refused() {
    let (parents, error) = ([NO_PARENT, 0], Err(RigError::NonFinite));
    for local in [Transform3::from_xyz(2e38, 0.0, 0.0), Transform3::from_scale(Vec3::splat(1e20))] {
        assert_eq!(
            rig::mix_to_worlds(
                &[PoseLayer::pose(&[local; 2])],
                &parents,
                &mut [Affine3::IDENTITY; 2]
            ),
            error
        );
    }
    let flat = [Transform2::from_xy(2e38, 0.0); 2];
    assert_eq!(
        rig::mix_to_worlds(&[PoseLayer::pose(&flat)], &parents, &mut [Affine2::IDENTITY; 2]),
        error
    );
}

#[test]
fn a_packed_clip_samples_as_it_mixes_over_any_range() {
    let clip = PackedClip3::new(&include_bytes!("../fixtures/packed-clip-1.bin")[..]).unwrap();
    let (start, end) = (clip.timeline().start(), clip.timeline().end());
    let mixed = |time: f32| {
        let mut pose = [Transform3::IDENTITY; 10];
        rig::mix(&[PoseLayer::clip(&clip.with_wrap(Wrap::Clamp), time)], &mut pose).unwrap();
        pose
    };
    assert!(start <= 0.25 && 0.5 <= end && mixed(0.375) != mixed(0.5));
    let part = clip.with_range(0.25, 0.5).unwrap().with_wrap(Wrap::Loop);
    let wider = clip.with_range(start - 9.0, end + 9.0).unwrap();
    let mut pose = [Transform3::IDENTITY; 10];
    let (mut scene, nodes) =
        (kinetree::FixedScene3::<10>::from_parents(&[NO_PARENT; 10], &pose).unwrap(), 0..10);
    let nodes: Vec<_> = nodes.map(|i| scene.id_at(i).unwrap()).collect();
    for (clip, time, same) in
        [(part, 7.125, 0.375), (wider, end + 1.0, end), (wider, start - 1.0, start)]
    {
        clip.sample(time, &mut pose).unwrap();
        clip.sample_to_scene(time, &mut scene, &nodes).unwrap();
        assert_eq!(pose, mixed(same));
        assert!(nodes.iter().map(|&node| scene.transform(node).unwrap()).eq(pose));
    }
    assert_eq!(clip.sample(f32::NAN, &mut pose), Err(RigError::NonFinite));
    assert_eq!(
        clip.sample(0.0, &mut pose[1..]),
        Err(RigError::LengthMismatch { expected: 10, found: 9 })
    );
    scene.remove(nodes[9]).unwrap();
    assert_eq!(
        part.sample_to_scene(0.4, &mut scene, &nodes),
        Err(SceneError::StaleId(nodes[9]).into())
    );
    assert!(nodes[..9].iter().zip(pose).all(|(&node, local)| scene.transform(node) == Ok(local)));
}

fn numbers() -> impl Strategy<Value = Vec<Numbers>> {
    vec(proptest::array::uniform3(-1f32..1.0), JOINTS)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_mean_of_partial_clips_goes_over_a_pose_by_weight_times_mask(
        (base, mask, weight) in (numbers(), vec(prop_oneof![Just(0.0), 0f32..1.0], JOINTS), 0f32..1.0),
        members in vec((numbers(), 0.1f32..2.0, vec((0..JOINTS, 0..3usize), 0..200), any::<bool>()), 0..7),
    ) {
        let keys: Vec<Vec<_>> = members.iter().map(|member| member.0.iter().map(|&numbers| {
            let Transform3 { translation, rotation, scale } = local(numbers);
            ([translation], [rotation], [scale])
        }).collect()).collect();
        let channels: Vec<Vec<Channel3>> = members.iter().zip(&keys).map(|((_, _, parts, is_sorted), keys)| {
            let mut channels: Vec<_> = parts.iter().map(|&(joint, part)| match part {
                0 => Channel3::translation(joint, Track::new(Linear, &[0.0], &keys[joint].0).unwrap()),
                1 => Channel3::rotation(joint, Track::new(Linear, &[0.0], &keys[joint].1).unwrap()),
                _ => Channel3::scale(joint, Track::new(Linear, &[0.0], &keys[joint].2).unwrap()),
            }).collect();
            channels.sort_by_key(|channel| if *is_sorted { channel.joint() } else { 0 });
            channels
        }).collect();
        let clips: Vec<_> = channels.iter().map(|channels| Clip3::new(channels)).collect();
        let layers: Vec<_> = clips.iter().zip(&members).map(|(clip, member)| PoseLayer::clip(clip, 0.0).with_weight(member.1)).collect();
        let start: Vec<_> = base.iter().copied().map(local).collect();
        let mut pose = start.clone();
        rig::mix(&[PoseLayer::mean_over(&layers).with_weight(weight).with_mask(&mask)], &mut pose).unwrap();

        for joint in 0..JOINTS {
            let want = [0, 1, 2].map(|part| {
                let moving = members.iter().filter(|member| member.2.contains(&(joint, part)));
                let total: f64 = moving.clone().map(|member| f64::from(member.1)).sum();
                let below = f64::from(base[joint][part]);
                let step: f64 = moving.map(|member| (f64::from(member.0[joint][part]) - below) * f64::from(member.1) / total).sum();
                (below + step * f64::from(weight * mask[joint])) as f32
            });
            assert_near(pose[joint], local(want), 2e-6);
            prop_assert!(mask[joint] != 0.0 || pose[joint] == start[joint]);
        }

        #[cfg(feature = "alloc")]
        {
            let owned: Vec<_> = clips.iter().map(|&clip| rig::OwnedClip3::from(clip)).collect();
            let layers: Vec<_> = owned.iter().zip(&members).map(|(clip, member)| PoseLayer::clip(clip, 0.0).with_weight(member.1)).collect();
            let mut same = start;
            rig::mix(&[PoseLayer::mean_over(&layers).with_weight(weight).with_mask(&mask)], &mut same).unwrap();
            prop_assert_eq!(same, pose);
        }
    }
}
