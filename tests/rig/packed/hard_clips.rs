//! Clips that are hard to pack: spins, late and fast motion, deep chains, and keys that do not line up.

use kinetree::motion::Interpolation::{Cubic, Linear};
use kinetree::motion::Track;
use kinetree::rig::{Channel3, OwnedClip3, PackError, PackedClip, Skeleton3};
use kinetree::solver::NO_PARENT;
use kinetree::{Angle, Quat, Transform3, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{limb, stray, sweep, swing, worst_error};
use crate::support::generate::vec3;
use crate::support::seeded;

fn about(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, Angle::from_degrees(degrees))
}

/// Limbs of eight joints, each with 30 keys a second at times of its own.
pub fn with_own_times(joints: u32, seconds: f32) -> (OwnedClip3, Skeleton3) {
    let keys_of = |joint: u32| -> (Vec<f32>, Vec<Quat>) {
        let time = |key: u32| {
            (key as f32 + ((joint + 1) as f32 * 0.618 + key as f32 * 0.37).fract() * 0.9) / 30.0
        };
        let rotation = |time: f32| {
            about(Vec3::new(1.0, joint as f32, 2.0), 60.0 * (5.0 * time + joint as f32).sin())
        };
        (0..(30.0 * seconds) as u32 + 1).map(time).map(|time| (time, rotation(time))).unzip()
    };
    let keys: Vec<_> = (0..joints).map(keys_of).collect();
    let tracks = keys.iter().map(|(times, keys)| Track::new(Linear, times, keys).unwrap());
    let channels: Vec<_> =
        tracks.enumerate().map(|(joint, track)| Channel3::rotation(joint, track)).collect();
    let parents: Vec<_> =
        (0..joints).map(|joint| if joint % 8 == 0 { NO_PARENT } else { joint - 1 }).collect();
    let rest = vec![Transform3::from_xyz(0.0, 0.2, 0.0); joints as usize];
    (OwnedClip3::new(&channels), Skeleton3::new(parents, rest).unwrap())
}

#[test]
fn joints_with_times_of_their_own_take_bytes_in_proportion() {
    let sizes = [(16, 2.0), (160, 2.0), (64, 90.0)].map(|(joints, seconds)| {
        let (clip, skeleton) = with_own_times(joints, seconds);
        let packed = PackedClip::pack(&clip, &skeleton, 1e-3).unwrap();
        assert!(stray(&packed, &clip, &skeleton, 1e-3, sweep(0.0, seconds.into(), 211)) <= 1.0);
        let floats = 20 * joints as usize * (30.0 * seconds) as usize;
        assert!(
            packed.as_bytes().len() < floats * 6 / 10,
            "{} of {floats}",
            packed.as_bytes().len()
        );
        packed.as_bytes().len()
    });
    assert!(sizes[1] < 11 * sizes[0], "{sizes:?}");
}

#[test]
fn steady_spins_pack() {
    let spins = [4, 6, 8, 12, 36]
        .into_iter()
        .flat_map(|steps| [(0.0, 360.0, steps), (0.0, 720.0, steps + 2)]);
    for (from, by, steps) in spins.chain([(90.0, -180.0, 2), (0.0, 360.0, 2)]) {
        let times: Vec<f32> = (0..=steps).map(|step| step as f32 / steps as f32).collect();
        let keys: Vec<_> = times.iter().map(|time| about(Vec3::Y, from + by * time)).collect();
        let clip =
            OwnedClip3::new(&[Channel3::rotation(0, Track::new(Linear, &times, &keys).unwrap())]);
        let wheel =
            Skeleton3::new([NO_PARENT, 0], [Transform3::from_xyz(1.0, 0.0, 0.0); 2]).unwrap();
        for tolerance in [1e-4, 1e-2] {
            assert!(worst_error(&clip, &wheel, tolerance, sweep(0.0, 1.0, 499)) <= 1.0);
        }
    }
}

#[test]
fn a_fast_swing_late_in_a_long_clip_holds_between_f32_times() {
    let (zero, bent) = (Quat::from_array([0.0; 4]), about(Vec3::Z, 90.0));
    let (times, poses) = ([0.0, 590.0, 590.1, 600.0], [Quat::IDENTITY, Quat::IDENTITY, bent, bent]);
    let cubic = poses.map(|pose| [zero, pose, zero]);
    let swing = |mode, keys| Channel3::rotation(0, Track::new(mode, &times, keys).unwrap());
    // It is on the move while the swing holds its keys.
    let dash = [Vec3::ZERO, Vec3::X * 5.0];
    let dash = Channel3::translation(0, Track::new(Linear, &[589.9, 590.3], &dash).unwrap());
    for channels in [
        &[swing(Cubic, cubic.as_flattened())][..],
        &[swing(Linear, &poses)],
        &[swing(Linear, &poses), dash],
    ] {
        let times = sweep(589.899, 590.101, 20_011).chain(sweep(0.0, 600.0, 101));
        let worst = worst_error(&OwnedClip3::new(channels), &limb(2, 1.0), 1e-4, times);
        assert!(worst <= 1.0, "{worst}");
    }
}

#[test]
fn a_swing_within_one_f32_time_is_blamed_on_the_times() {
    let (zero, times) = (Vec3::ZERO, [1e6, 1e6 + 0.25]);
    let keys = [zero, zero, zero, zero, Vec3::X, zero];
    let clip =
        OwnedClip3::new(&[Channel3::translation(0, Track::new(Cubic, &times, &keys).unwrap())]);
    match PackedClip::pack(&clip, &limb(1, 1.0), 1e-3) {
        Err(PackError::TooFast { time, distance, .. }) => {
            assert!((1e6..1e6 + 0.25).contains(&time) && (1e-3..0.3).contains(&distance));
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn near_the_limit_of_f32_it_holds_or_gives_a_true_figure() {
    let (clip, skeleton) = (swing(30, 10.0), limb(30, 10.0));
    let mut packs = Vec::new();
    for tolerance in [1e-5, 1e-4, 2e-4, 4e-4, 8e-4, 1e-2] {
        let packed = PackedClip::pack(&clip, &skeleton, tolerance);
        match &packed {
            Ok(packed) => {
                assert!(stray(packed, &clip, &skeleton, tolerance, sweep(0.0, 1.0, 1999)) <= 1.0)
            }
            // A chain of 300 m rounds by no more than millimetres.
            Err(PackError::ToleranceNotMet { distance, .. }) => {
                assert!((0.6 * f64::from(tolerance)..3e-3).contains(distance), "{distance}");
            }
            Err(other) => panic!("{other}"),
        }
        packs.push(packed.is_ok());
    }
    assert!(!packs[0] && packs[5]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_tolerance_holds_for_spins_late_times_hidden_parents_and_unaligned_keys(
        joints in vec((vec3(1.0), vec((0.02f32..0.3, -170f32..170.0), 2..9), any::<bool>()), 1..7),
        start in prop::sample::select(&[0f32, 40.0, 590.0][..]),
        hides in any::<bool>(),
        tolerance in prop::sample::select(&[2e-4f32, 1e-3, 1e-2][..]),
    ) {
        let keys_of = |(axis, steps, is_steady): &(Vec3, Vec<(f32, f32)>, bool)| -> (Vec<f32>, Vec<Quat>) {
            let mut sums = (start, 0.0);
            let key = |&(gap, turn): &(f32, f32)| {
                sums = if *is_steady { (sums.0 + 0.25, sums.1 + 90.0) } else { (sums.0 + gap, sums.1 + turn) };
                (sums.0, about(*axis + Vec3::X * 2.0, sums.1))
            };
            steps.iter().map(key).unzip()
        };
        let keys: Vec<_> = joints.iter().map(keys_of).collect();
        let tracks = keys.iter().map(|(times, keys)| Track::new(Linear, times, keys).unwrap());
        let mut channels: Vec<_> = tracks.enumerate().map(|(joint, track)| Channel3::rotation(joint, track)).collect();
        let (fade, scales) = ([start + 0.5, start + 1.0], [Vec3::ONE, Vec3::ZERO]);
        channels.extend(hides.then(|| Channel3::scale(0, Track::new(Linear, &fade, &scales).unwrap())));
        let near_keys = keys.iter().flat_map(|(times, _)| times).flat_map(|&key| {
            let (key, ulp) = (f64::from(key), f64::from(key * f32::EPSILON));
            sweep(key - ulp, key + ulp, 9)
        });
        let times = sweep(start.into(), f64::from(start) + 2.5, 1499).chain(near_keys);
        let worst = worst_error(&OwnedClip3::new(&channels), &limb(joints.len() as u32 + 1, 0.4), tolerance, times);
        prop_assert!(worst <= 1.0, "{worst} tolerances");
    }
}
