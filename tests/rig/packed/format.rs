//! The bytes: the stored fixture, a reader written from docs/reference/packed.md, and damage.

use kinetree::motion::{Interpolation, Track, Wrap};
use kinetree::rig::{
    self, Channel3, OwnedClip3, PackError, PackedClip, PackedClip2, PackedClip3, PoseLayer,
    RigError,
};
use kinetree::{Angle, Quat, Transform3, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::clips::{limb, stroll, swing};
use super::hard_clips::with_own_times;
use super::{stray, sweep};
use crate::support::matrix::Matrix;
use crate::support::seeded;

/// `swing(10, 0.25)` on `limb(10, 0.25)`, at a tolerance of 1e-4. Never regenerate it.
pub const VERSION_1: &[u8] = include_bytes!("../../fixtures/packed-clip-1.bin");
/// `stroll()` on `limb(10, 0.25)`, at a tolerance of 1e-4. Never regenerate it.
const VERSION_2: &[u8] = include_bytes!("../../fixtures/packed-clip-2.bin");

pub fn pose_of(clip: &PackedClip3<impl AsRef<[u8]>>, time: f64) -> Vec<Transform3> {
    let mut pose = vec![Transform3::IDENTITY; clip.joint_count()];
    rig::mix(&[PoseLayer::clip(clip, time)], &mut pose).map(|()| pose).unwrap()
}

pub fn integer(bytes: &[u8], at: usize, size: usize) -> i64 {
    let unsigned =
        bytes[at..at + size].iter().rev().fold(0, |sum, &byte| sum << 8 | i64::from(byte));
    unsigned << (64 - 8 * size) >> (64 - 8 * size)
}

/// Mends the checksum, a bit at a time, so that the checks behind it are reached.
pub fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let step = |crc: u32, _| if crc & 1 == 1 { (crc >> 1) ^ 0xedb8_8320 } else { crc >> 1 };
    let crc =
        !bytes[10..].iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    bytes[6..10].copy_from_slice(&crc.to_le_bytes());
    bytes
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        let (first, rest) = self.0.split_at(count);
        self.0 = rest;
        first
    }

    fn count(&mut self, size: usize) -> usize {
        self.bytes(size).iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
    }
}

fn float(bytes: &[u8], index: usize) -> f64 {
    f32::from_bits(integer(bytes, 4 * index, 4) as u32).into()
}

fn rotation_of([x, y, z]: [f64; 3]) -> Quat {
    let numbers = [2.0 * x, 2.0 * y, 2.0 * z, 1.0 - x * x - y * y - z * z];
    Quat::from_array(numbers.map(|number| number as f32)).normalize_or_identity()
}

/// The pose at a time that is not a key's, in float64.
fn read_by_the_manual(bytes: &[u8], time: f64) -> Vec<Transform3> {
    let word = |at| integer(bytes, at, 4) as usize;
    let (joints, mut pose) = (word(12), Vec::new());
    for section in 0..joints.div_ceil(64) {
        let mut reader = Reader(&bytes[word(28 + word(24) + 4 * section) + 24..]);
        let (constants, streams) = (reader.count(1), reader.count(1));
        // By part, axis and joint: the numbers at the two keys, and the fraction between them.
        let mut numbers = [0.0, 0.0, 1.0].map(|number| [[[number, number, 0.0]; 64]; 3]);
        for _ in 0..constants {
            let (part, exponent, slots) = (reader.count(1), reader.count(1), reader.bytes(8));
            let values = reader.bytes(if exponent == 255 { 32 } else { 16 });
            for (lane, slot) in slots.iter().map(|&slot| usize::from(slot)).enumerate().rev() {
                let value = match exponent {
                    255 => float(values, lane),
                    _ => integer(values, 2 * lane, 2) as f64 * 2f64.powi(exponent as i32 - 127),
                };
                numbers[part][slot / 64][slot % 64] = [value, value, 0.0];
            }
        }
        for _ in 0..streams {
            let (count, size, bundles) = (reader.count(4), reader.count(2), reader.count(1));
            let (times, keys) = (reader.bytes(4 * count), reader.bytes(size * count));
            let key = (0..count).rfind(|&key| float(times, key) < time).unwrap();
            let t = (time - float(times, key)) / (float(times, key + 1) - float(times, key));
            let mut at = 0;
            for _ in 0..bundles {
                let (part, exponent, slots) = (reader.count(1), reader.count(1), reader.bytes(8));
                for row in 0..if part % 2 == 1 { 3 } else { 1 } {
                    let (bounds, bases, steps) =
                        (reader.bytes(9), reader.bytes(16), reader.bytes(8));
                    for (lane, slot) in
                        slots.iter().map(|&slot| usize::from(slot)).enumerate().rev()
                    {
                        let step = f64::from(8 + steps[lane] % 8)
                            * 2f64.powi(i32::from(steps[lane] / 8) - 19);
                        let [from, to] = [key, key + 1].map(|key| {
                            let bit = |bit: u8| {
                                keys[key * size + at + usize::from(bit / 8)] >> (bit % 8) & 1
                            };
                            let n = (bounds[lane]..bounds[lane + 1])
                                .rev()
                                .fold(0.0, |n, i| 2.0 * n + f64::from(bit(i)));
                            (integer(bases, 2 * lane, 2) as f64 + n * step)
                                * 2f64.powi(exponent as i32 - 127)
                        });
                        let straight = from + (to - from) * t;
                        let (part, ends) = if part == 3 {
                            (1, [straight, straight, 0.0])
                        } else {
                            (part, [from, to, t])
                        };
                        numbers[part][slot / 64 + row][slot % 64] = ends;
                    }
                    at += usize::from(bounds[8] / 8);
                }
            }
        }
        pose.extend((0..(joints - 64 * section).min(64)).map(|joint| {
            let [translation, rotation, scale] =
                numbers.each_ref().map(|part| part.each_ref().map(|axis| axis[joint]));
            let lerp = |axes: [[f64; 3]; 3]| {
                Vec3::from_array(axes.map(|[a, b, t]| (a + (b - a) * t) as f32))
            };
            let [from, to] = [0, 1].map(|end| rotation_of(rotation.map(|axis| axis[end])));
            Transform3 {
                translation: lerp(translation),
                rotation: from.slerp(to, rotation[0][2] as f32),
                scale: lerp(scale),
            }
        }));
    }
    pose
}

#[test]
fn the_fixture_plays_its_source_at_any_alignment() {
    let (source, skeleton) = (stroll(), limb(10, 0.25));
    for shift in 0..4 {
        let shifted = [&[0; 3][..shift], VERSION_2].concat();
        let clip = PackedClip3::new(&shifted[shift..]).unwrap();
        assert!(stray(&clip, &source, &skeleton, 1e-4, sweep(-0.3, 2.0, 199)) <= 1.0);
    }
}

#[test]
fn a_packed_clip_carries_its_info_and_knows_its_skeleton() {
    let (source, skeleton) = (stroll(), limb(10, 0.25));
    let fresh = PackedClip::pack(&source, &skeleton, 1e-3).unwrap();
    let star = rig::Skeleton3::new([u32::MAX; 10], skeleton.rest()).unwrap();
    let wrong = RigError::WrongSkeleton { expected: 10, found: 10 };
    for clip in [VERSION_2, fresh.as_bytes()].map(|bytes| PackedClip3::new(bytes).unwrap()) {
        let info = clip.info();
        assert!(
            info.events().eq([(0.25, "step"), (0.75, "pas léger")])
                && info.marks().eq([(0.5, "left")])
        );
        // The root goes a quarter of a metre along x in each lap.
        assert!((info.ground_speed() - 0.25).abs() < 1e-3);
        assert_eq!(
            (info.check_skeleton(&skeleton), info.check_skeleton(&star)),
            (Ok(()), Err(wrong))
        );
        let mut worlds = [kinetree::Affine3::IDENTITY; 10];
        assert_eq!(
            rig::mix_to_worlds(&[PoseLayer::clip(&clip, 0.0)], star.parents(), &mut worlds),
            Err(wrong)
        );
    }
    assert_eq!(fresh.info().travel(0.1, 2.6), source.info().travel(0.1, 2.6));
    assert_eq!(PackedClip::pack(&source, &star, 1e-3), Err(wrong.into()));
    let stamped = PackedClip::pack(&swing(10, 0.25), &skeleton, 1e-3).unwrap();
    assert_eq!(stamped.info().check_skeleton(&star), Err(wrong));
    assert_eq!(PackedClip3::new(VERSION_1).unwrap().info().check_skeleton(&star), Ok(()));
}

#[test]
fn the_manual_describes_the_bytes() {
    let (clip, skeleton) = with_own_times(70, 1.0);
    let packed = [
        PackedClip::pack(&swing(12, 0.25), &limb(12, 0.25), 1e-2),
        PackedClip::pack(&clip, &skeleton, 1e-3),
    ];
    let [one_stream, many] = packed.map(Result::unwrap);
    for bytes in [VERSION_2, one_stream.as_bytes(), many.as_bytes()] {
        assert_eq!(sealed(bytes.to_vec()), bytes);
        let clip = PackedClip3::new(bytes).unwrap().with_wrap(Wrap::Clamp);
        for time in sweep(0.0013, 0.9871, 23) {
            let (got, want) = (pose_of(&clip, time), read_by_the_manual(bytes, time));
            assert_eq!(got.len(), want.len());
            assert!(
                got.into_iter()
                    .zip(want)
                    .all(|(got, want)| Matrix::from(got).distance(want) < 3e-5)
            );
        }
    }
}

/// The part of each bundle in the first stream.
fn bundle_parts(bytes: &[u8]) -> Vec<usize> {
    let word = |at| integer(bytes, at, 4) as usize;
    let mut reader = Reader(&bytes[word(28 + word(24)) + 24..]);
    for _ in 0..reader.bytes(2)[0] {
        let exponent = reader.bytes(10)[1];
        reader.bytes(if exponent == 255 { 32 } else { 16 });
    }
    let (count, size, bundles) = (reader.count(4), reader.count(2), reader.count(1));
    reader.bytes(count * (4 + size));
    let part = |_| {
        let part = reader.count(1);
        reader.bytes(9 + 33 * if part % 2 == 1 { 3 } else { 1 });
        part
    };
    (0..bundles).map(part).collect()
}

#[test]
fn rotations_go_straight_only_where_the_tolerance_holds() {
    assert_eq!(bundle_parts(VERSION_2)[..2], [1, 3]);
    let (skeleton, times) = (limb(3, 0.5), [0.0, 0.25, 0.5, 0.75, 1.0]);
    for middle in [0.0, 60.0, 150.0] {
        // The swing grows slowly through the one at which straight lines stop being enough.
        let parts = (0..24).map(|size| {
            let degrees = 0.2 * 1.25f32.powi(size);
            let keys = [0.0, 1.0, 0.0, -1.0, 0.5].map(|wave| {
                Quat::from_axis_angle(Vec3::X, Angle::from_degrees(middle))
                    * Quat::from_axis_angle(Vec3::Z, Angle::from_degrees(degrees * wave))
            });
            let track = Track::new(Interpolation::Linear, &times, &keys).unwrap();
            let source = OwnedClip3::new(&[Channel3::rotation(0, track)]);
            // An additive clip is never measured at every key, so the bound alone has to hold.
            let clip = PackedClip::pack_additive(&source, &skeleton, 1e-4).unwrap();
            assert!(stray(&clip, &source, &skeleton, 1e-4, sweep(0.0, 1.0, 97)) <= 1.0);
            bundle_parts(clip.as_bytes())[0]
        });
        let parts: Vec<usize> = parts.collect();
        assert_eq!((parts[0], parts[23]), (3, 1));
    }
}

#[test]
fn a_mean_of_two_is_their_slerp_at_every_angle() {
    let (axis, start) = (Vec3::new(1.0, -2.0, 3.0), 40.0);
    let turned = |degrees| Quat::from_axis_angle(axis, Angle::from_degrees_f64(start + degrees));
    // Neighbours lie on both sides of the angle at which the formula changes.
    let angles: Vec<f64> = (0..170).map(|joint| f64::from(joint * 37 % 170)).collect();
    let from = vec![Transform3::from_rotation(turned(0.0)); angles.len()];
    let to: Vec<_> =
        angles.iter().map(|&angle| Transform3::from_rotation(-turned(angle))).collect();
    for t in (1..32u8).map(|step| f32::from(step) / 32.0) {
        let mut pose = from.clone();
        let layers =
            [PoseLayer::pose(&from).with_weight(1.0 - t), PoseLayer::pose(&to).with_weight(t)];
        rig::mix(&layers, &mut pose).unwrap();
        for (got, angle) in pose.iter().zip(&angles) {
            assert!(got.rotation.abs_diff_eq(turned(angle * f64::from(t)), 1e-6), "{angle} {t}");
        }
    }
}

#[test]
fn every_changed_byte_and_every_other_length_is_refused() {
    for fixture in [VERSION_1, VERSION_2] {
        for at in 0..fixture.len() {
            let mut bytes = fixture.to_vec();
            bytes[at] ^= 1 << (at % 8);
            let want = match at {
                0..4 => PackError::NotAPackedClip,
                4..6 => PackError::UnknownVersion(u16::from_le_bytes([bytes[4], bytes[5]])),
                _ => PackError::Damaged,
            };
            assert_eq!(PackedClip3::new(bytes), Err(want));
            assert!(PackedClip3::new(&fixture[..at]).is_err());
            assert!(at < 10 || PackedClip3::new(sealed(fixture[..at].to_vec())).is_err());
        }
        assert_eq!(PackedClip3::new(sealed([fixture, &[0]].concat())), Err(PackError::Damaged));
        assert_eq!(PackedClip2::new(fixture), Err(PackError::WrongSpace));
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn fuzzed_bytes_with_a_good_checksum_are_refused_or_play_finitely(
        fixture in prop::sample::select(&[VERSION_1, VERSION_2, VERSION_2][..]),
        edits in vec((any::<Index>(), 0..3u8, prop_oneof![any::<u8>(), Just(0), Just(2), Just(0x7f), Just(0xff)]), 1..5),
        time in prop_oneof![-2f64..2.0, Just(0.0), Just(0.5), Just(1.0)],
    ) {
        let mut bytes = fixture.to_vec();
        for (place, region, byte) in edits {
            // The tables are at the two ends.
            let at = match region {
                0 => 10 + place.index(500),
                1 => fixture.len() - 1 - place.index(300),
                _ => 10 + place.index(fixture.len() - 10),
            };
            bytes[at] = byte;
        }
        match PackedClip3::new(sealed(bytes)) {
            Ok(clip) => {
                let is_sound = |local: &Transform3| local.is_finite() && (local.rotation.length() - 1.0).abs() < 1e-5;
                prop_assert!(pose_of(&clip.with_wrap(Wrap::Clamp), time).iter().all(is_sound));
            }
            Err(error) => prop_assert!(matches!(error, PackError::Damaged | PackError::WrongSpace)),
        }
    }
}
