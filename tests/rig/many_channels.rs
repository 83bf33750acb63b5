//! Whole poses have the bits of one channel or one joint at a time, however the work is shared.

use kinetree::motion::Interpolation::{Cubic, Linear, Step};
use kinetree::motion::{Cursor, Track};
use kinetree::rig::{Channel3, ChannelTrack, Clip3, add_layer, blend};
use kinetree::{Quat, Transform3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::floats::single;
use crate::support::{generate, seeded};
use crate::timeline::wrap;

static TIMES: [f32; 5] = [0.0, 0.5, 1.25, 2.0, 3.0];
const JOINTS: usize = 24;

/// Unlike `==`, this tells the two zeros apart.
fn text(pose: &[Transform3]) -> String {
    format!("{pose:?}")
}

fn rotation() -> impl Strategy<Value = Quat> {
    let length = prop_oneof![30 => Just(1.0), 1 => single().prop_map(|length| length * 0.5)];
    (generate::quat(), length).prop_map(|(rotation, length)| rotation * length)
}

fn local() -> impl Strategy<Value = Transform3> {
    let number = prop_oneof![select(vec![0.0, -0.0, 0.3, f32::MAX, 3.402_823e38]), -2f32..2.0];
    (generate::transform3(), rotation(), number).prop_map(|(mut local, rotation, number)| {
        local.translation.y = number;
        local.with_rotation(rotation)
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_clip_has_the_bits_of_each_channel_alone_and_the_last_channel_wins(
        (vectors, rotations) in (vec(generate::vec3(3.0), 30), vec(rotation(), 30)),
        picks in vec((0..JOINTS, 0..5, 0..8usize, 0..8usize, 0..15usize, wrap()), 0..90),
        time in prop_oneof![4 => 0.0..3.0, 1 => select(vec![0.0, 0.5, 2.0])],
    ) {
        let channel = |&(joint, part, mode, keys, first, wrap): &(_, _, usize, usize, usize, _)| {
            let mode = [Step, Cubic].get(mode).copied().unwrap_or(Linear);
            let times = &TIMES[[0..3, 1..4, 2..3].get(keys).cloned().unwrap_or(0..5)];
            let values = first..first + times.len() * if mode == Cubic { 3 } else { 1 };
            let vector = Track::new(mode, times, &vectors[values.clone()]).unwrap().with_wrap(wrap);
            match part {
                0 => Channel3::translation(joint, vector),
                1 => Channel3::scale(joint, vector),
                _ => Channel3::rotation(joint, Track::new(mode, times, &rotations[values]).unwrap()),
            }
        };
        let channels: Vec<Channel3> = picks.iter().map(channel).collect();
        let [mut want, mut searched, mut hinted] = [[Transform3::IDENTITY; JOINTS]; 3];
        for channel in &channels {
            let local = &mut want[channel.joint()];
            match channel.track() {
                ChannelTrack::Translation(track) => local.translation = track.sample(time),
                ChannelTrack::Rotation(track) => {
                    let (alone, mut pose) = ([Channel3::rotation(0, track)], [*local]);
                    Clip3::new(&alone).with_range(0.0, 3.0).unwrap().sample(time, &mut pose).unwrap();
                    local.rotation = pose[0].rotation;
                    prop_assert!(local.rotation.abs_diff_eq(track.sample(time), 4e-7));
                }
                ChannelTrack::Scale(track) => local.scale = track.sample(time),
                other => panic!("{other:?} in 3D"),
            }
        }
        let clip = Clip3::new(&channels).with_range(0.0, 3.0).unwrap();
        clip.sample(time, &mut searched).unwrap();
        clip.sample_with(time, &mut [Cursor::new(); 90], &mut hinted).unwrap();
        prop_assert_eq!([text(&searched), text(&hinted)], [text(&want), text(&want)]);

        #[cfg(feature = "alloc")]
        {
            let (owned, mut pose) = (kinetree::rig::OwnedClip3::from(clip), [Transform3::IDENTITY; JOINTS]);
            owned.sample(time, &mut pose).unwrap();
            prop_assert_eq!(text(&pose), text(&want));
            prop_assert!(owned.channels().eq(channels.iter().copied()));
        }
    }

    #[test]
    fn a_blend_is_each_joints_lerp_with_the_bits_of_that_joint_alone(
        joints in vec((local(), local(), prop_oneof![4 => 0f32..1.0, 1 => select(vec![0.0, 1.0])]), 0..50),
    ) {
        let (mut pose, other, mask): (Vec<_>, Vec<_>, Vec<_>) = joints.iter().copied().collect();
        blend(&mut pose, &other, 1.0, Some(&mask)).unwrap();
        let want = joints.iter().map(|&(from, to, t)| match t {
            0.0 => from,
            1.0 => to,
            _ => {
                let (mut alone, lerped) = ([from], from.lerp(to, t));
                blend(&mut alone, &[to], t, None).unwrap();
                let size = from.translation.abs().max(to.translation.abs()).max_element();
                assert!(alone[0].translation.abs_diff_eq(lerped.translation, 3e-7 * size));
                assert!(alone[0].rotation.abs_diff_eq(lerped.rotation, 4e-7));
                assert!(alone[0].scale.abs_diff_eq(lerped.scale, 5e-7));
                alone[0]
            }
        });
        prop_assert_eq!(text(&pose), text(&want.collect::<Vec<_>>()));
    }

    #[test]
    fn a_layer_is_each_joints_slerp_with_the_bits_of_that_joint_alone(
        joints in vec((generate::transform3(), generate::quat(), -0.2f32..1.2), 0..50),
    ) {
        let (mut pose, layer, mask): (Vec<_>, Vec<_>, Vec<_>) =
            joints.iter().map(|&(local, rotation, t)| (local, Transform3::from_rotation(rotation), t)).collect();
        add_layer(&mut pose, &layer, &vec![Transform3::IDENTITY; layer.len()], 1.0, Some(&mask)).unwrap();
        for (got, &(mut want, rotation, t)) in pose.iter().zip(&joints) {
            let mut alone = [want];
            add_layer(&mut alone, &[Transform3::from_rotation(rotation)], &[Transform3::IDENTITY], t, None).unwrap();
            prop_assert_eq!(*got, alone[0]);
            want.rotate_local(Quat::IDENTITY.slerp(rotation, t));
            prop_assert!(got.rotation.abs_diff_eq(want.rotation, 4e-7));
            prop_assert_eq!(got.with_rotation(want.rotation), want);
        }
    }
}
