//! Packed clips among other layers.

use kinetree::motion::{Interpolation::Linear, Track};
use kinetree::rig::{self, Channel3, OwnedClip3, PackedClip, PoseLayer, Skeleton3};
use kinetree::solver::NO_PARENT;
use kinetree::{Affine3, Angle, Dim3, Quat, Transform3, Vec3};

use super::{limb, sweep, swing};
use crate::support::matrix::Matrix;

fn tip(layers: &[PoseLayer<'_, Dim3>], skeleton: &Skeleton3) -> Vec3 {
    let mut worlds = vec![Affine3::IDENTITY; skeleton.parents().len()];
    rig::mix_to_worlds(layers, skeleton.parents(), &mut worlds).unwrap();
    worlds[worlds.len() - 1].translation()
}

#[test]
fn a_hidden_parent_hides_no_motion_from_a_fade() {
    let rest = [0.0, 0.3, 0.7].map(|x| Transform3::from_xyz(x, 0.0, 0.0));
    let arm = Skeleton3::new([NO_PARENT, 0, 1], rest).unwrap();
    let turn = [Quat::IDENTITY, Quat::from_rotation_z(Angle::from_degrees(90.0))];
    let [hidden, shown] = [0.0, 1.0].map(|scale| {
        let scale = [Vec3::splat(scale)];
        let channels = [
            Channel3::scale(0, Track::new(Linear, &[0.0], &scale).unwrap()),
            Channel3::rotation(1, Track::new(Linear, &[0.0, 1.0], &turn).unwrap()),
        ];
        PackedClip::pack(&OwnedClip3::new(&channels), &arm, 1e-3).unwrap()
    });
    let got = tip(&[PoseLayer::clip(&hidden, 1.0), PoseLayer::clip(&shown, 1.0)], &arm);
    assert!(got.distance(Vec3::new(0.15, 0.35, 0.0)) <= 1e-3, "{got:?}");
}

#[test]
fn an_additive_clip_holds_on_the_pose_that_it_is_added_to() {
    let (arm, turns) = (limb(6, 0.2), swing(5, 0.01));
    let rotations: Vec<_> = turns.channels().skip(1).collect();
    let still = Track::new(Linear, &[0.0], &[Vec3::ZERO]).unwrap();
    let whole: Vec<_> =
        (0..6).map(|joint| Channel3::translation(joint, still)).chain(rotations.clone()).collect();
    let (rotations, whole) = (OwnedClip3::new(&rotations), OwnedClip3::new(&whole));
    let cases = [
        (&whole, PackedClip::pack(&whole, &arm, 1e-3)),
        (&rotations, PackedClip::pack_additive(&rotations, &arm, 1e-3)),
    ];
    let bend = Quat::from_rotation_x(Angle::from_degrees(25.0));
    let bent: Vec<_> = arm.rest().iter().map(|local| local.with_rotation(bend)).collect();
    let identities = [Transform3::IDENTITY; 6];
    for (source, packed) in cases {
        let packed = packed.unwrap();
        for (base, time) in [arm.rest(), &bent].into_iter().cycle().zip(sweep(0.0, 1.0, 997)) {
            let [got, want] = [PoseLayer::clip(&packed, time), PoseLayer::clip(source, time)]
                .map(|layer| tip(&[PoseLayer::pose(base), layer.additive(&identities)], &arm));
            assert!(got.distance(want) <= 1e-3);
        }
    }
}

#[test]
fn packed_clips_weigh_only_on_the_parts_that_they_move_as_unpacked_ones_do() {
    // More joints than one section holds, of which the last have no channel at all.
    let parents: Vec<_> =
        (0..70).map(|joint| if joint % 5 == 0 { NO_PARENT } else { joint - 1 }).collect();
    let rest = Transform3::from_xyz(0.0, 0.2, 0.1)
        .with_rotation(Quat::from_rotation_x(Angle::from_degrees(20.0)));
    let (skeleton, all) = (Skeleton3::new(parents, vec![rest; 70]).unwrap(), swing(68, 0.2));
    let sources = [0, 1].map(|side| {
        OwnedClip3::new(
            &all.channels().filter(|each| each.joint() / 3 % 2 == side).collect::<Vec<_>>(),
        )
    });
    let packed = sources.each_ref().map(|clip| PackedClip::pack(clip, &skeleton, 1e-5).unwrap());
    let (mask, other) = ([0.5; 70], [Transform3::from_xyz(1.0, 2.0, 3.0); 70]);
    let poses = |[legs, arms]: [PoseLayer<'_, Dim3>; 2]| {
        let (both, below) = ([legs, arms], PoseLayer::pose(&other));
        let mixes = [
            &[legs][..],
            &[legs, arms.with_weight(0.1)],
            &[legs.with_weight(1e-3), arms.with_mask(&mask), legs, arms, arms, legs],
            &[below, legs],
            &[below, arms.over().with_weight(0.7)],
            &[below, PoseLayer::mean_over(&both)],
            &[below, arms.additive(&other)],
        ];
        mixes.map(|layers| {
            let mut pose = skeleton.rest().to_vec();
            rig::mix(layers, &mut pose).map(|()| pose).unwrap()
        })
    };
    let got = poses(packed.each_ref().map(|clip| PoseLayer::clip(clip, 0.37)));
    let want = poses(sources.each_ref().map(|clip| PoseLayer::clip(clip, 0.37)));
    for (mix, (got, want)) in got.iter().zip(&want).enumerate() {
        assert!(
            got.iter().zip(want).all(|(&got, &want)| Matrix::from(got).distance(want) < 2e-2),
            "mix {mix}"
        );
    }

    // Alone or together, they need no pose to fill the gaps.
    let layers =
        [PoseLayer::clip(&packed[0], 0.37), PoseLayer::clip(&packed[1], 0.37).with_weight(0.1)];
    for count in [1, 2] {
        let mut pose = other;
        rig::mix(&layers[..count], &mut pose).unwrap();
        assert_eq!(pose[..], got[count - 1]);
        assert!(tip(&layers[..count], &skeleton).is_finite());
    }
}
