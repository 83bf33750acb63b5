//! The bytes: the stored fixture, a reader written from docs/characters.md, and damage.

use kinetree::rig::{self, PackError, PackedClip, PackedClip2, PackedClip3, PoseLayer};
use kinetree::{Quat, Transform3, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::{limb, swing};
use crate::support::matrix::Matrix;
use crate::support::seeded;

/// `swing(10, 0.25)` on `limb(10, 0.25)`, at a tolerance of 1e-4. Never regenerate it.
const FIXTURE: &[u8] = include_bytes!("../../fixtures/packed-clip-1.bin");

fn pose_of(clip: &PackedClip3<impl AsRef<[u8]>>, time: f64) -> Vec<Transform3> {
    let mut pose = vec![Transform3::IDENTITY; clip.joint_count()];
    rig::mix(&[PoseLayer::clip(clip, time)], &mut pose).map(|()| pose).unwrap()
}

fn integer(bytes: &[u8], at: usize, size: usize) -> i64 {
    let unsigned =
        bytes[at..at + size].iter().rev().fold(0, |sum, &byte| sum << 8 | i64::from(byte));
    unsigned << (64 - 8 * size) >> (64 - 8 * size)
}

/// One joint at one key, in float64.
fn read_by_the_manual(bytes: &[u8], joint: usize, key: usize) -> Transform3 {
    let word = |at| integer(bytes, at, 4) as usize;
    let (keys, key_size, lane) = (word(16), word(20), joint % 8);
    let entry = 24 + 4 * keys + 72 * (joint / 8);
    let (mut constants, at) =
        (word(entry), bytes.len() - 28 - (keys - key) * key_size + word(entry + 4));
    let [tx, ty, tz, x, y, z, sx, sy, sz] = std::array::from_fn(|row| {
        let fields = entry + 8 + 7 * row;
        let (base_size, size) = (usize::from(bytes[fields] % 16), usize::from(bytes[fields] / 16));
        let offset = integer(bytes, fields + 1, 2) as usize;
        let unit = f64::from(f32::from_bits(word(fields + 3) as u32));
        let mut value = match base_size {
            0 => f64::from(u8::from(row >= 6)),
            _ => {
                integer(bytes, constants + base_size * lane, base_size) as f64 * unit
                    / 256f64.powi(base_size as i32 - 2)
            }
        };
        constants += 8 * base_size;
        if size > 0 {
            let fraction = integer(bytes, at - 28 + offset + size * lane, size) as f64
                / 2f64.powi(8 * size as i32 - 1);
            value += integer(bytes, constants + 2 * lane, 2) as f64 * unit * fraction;
        }
        constants += if size > 0 { 16 } else { 0 };
        value as f32
    });
    let rotation = Quat::from_xyzw(2.0 * x, 2.0 * y, 2.0 * z, 1.0 - x * x - y * y - z * z);
    Transform3 {
        translation: Vec3::new(tx, ty, tz),
        rotation: rotation.normalize_or_identity(),
        scale: Vec3::new(sx, sy, sz),
    }
}

/// Mends the checksum, a bit at a time, so that the checks behind it are reached.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let step = |crc: u32, _| if crc & 1 == 1 { (crc >> 1) ^ 0xedb8_8320 } else { crc >> 1 };
    let crc =
        !bytes[10..].iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    bytes[6..10].copy_from_slice(&crc.to_le_bytes());
    bytes
}

#[test]
fn the_fixture_plays_its_source_at_any_alignment() {
    let (source, skeleton) = (swing(10, 0.25), limb(10, 0.25));
    for shift in 0..4 {
        let shifted = [&[0; 3][..shift], FIXTURE].concat();
        let clip = PackedClip3::new(&shifted[shift..]).unwrap();
        for time in [0.0, 0.37, 0.99, 12.41] {
            let mut want = skeleton.rest().to_vec();
            source.sample(time, &mut want).unwrap();
            let tip = |pose: Vec<Transform3>| {
                pose.into_iter()
                    .fold(Matrix::identity(), |world, local| world * Matrix::from(local))
                    .column(3)
            };
            let (got, want) = (tip(pose_of(&clip, time)), tip(want));
            assert!((0..3).all(|i| (got[i] - want[i]).abs() < 1e-4));
        }
    }
}

#[test]
fn the_manual_describes_the_bytes() {
    let packed = [1e-5, 1e-2]
        .map(|tolerance| PackedClip::pack(&swing(12, 0.25), &limb(12, 0.25), tolerance).unwrap());
    for bytes in [FIXTURE, packed[0].as_bytes(), packed[1].as_bytes()] {
        assert_eq!(sealed(bytes.to_vec()), bytes);
        let clip = PackedClip3::new(bytes).unwrap();
        // The last key of a loop is never landed on.
        for key in 0..integer(bytes, 16, 4) as usize - 1 {
            let time = f32::from_bits(integer(bytes, 24 + 4 * key, 4) as u32);
            for (joint, got) in pose_of(&clip, time.into()).into_iter().enumerate() {
                assert!(Matrix::from(got).distance(read_by_the_manual(bytes, joint, key)) < 1e-6);
            }
        }
    }
}

#[test]
fn every_changed_bit_and_every_other_length_is_refused() {
    for bit in 0..8 * FIXTURE.len() {
        let mut bytes = FIXTURE.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let want = match bit / 8 {
            0..4 => PackError::NotAPackedClip,
            4..6 => PackError::UnknownVersion(1 ^ (1 << (bit - 32))),
            _ => PackError::Damaged,
        };
        assert_eq!(PackedClip3::new(bytes), Err(want));
    }
    assert!((0..FIXTURE.len()).all(|length| PackedClip3::new(&FIXTURE[..length]).is_err()));
    assert_eq!(PackedClip3::new(sealed([FIXTURE, &[0]].concat())), Err(PackError::Damaged));
    assert_eq!(PackedClip2::new(FIXTURE), Err(PackError::WrongSpace));
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn fuzzed_bytes_with_a_good_checksum_are_refused_or_play_finitely(
        edits in vec((any::<Index>(), any::<bool>(), prop_oneof![any::<u8>(), Just(0), Just(0x7f), Just(0xff)]), 1..6),
        time in -2f64..2.0,
    ) {
        let mut bytes = FIXTURE.to_vec();
        for (place, in_the_tables, byte) in edits {
            bytes[10 + place.index(if in_the_tables { 210 } else { FIXTURE.len() - 10 })] = byte;
        }
        match PackedClip3::new(sealed(bytes)) {
            Ok(clip) => {
                let is_sound = |local: &Transform3| local.is_finite() && (local.rotation.length() - 1.0).abs() < 1e-5;
                prop_assert!(pose_of(&clip, time).iter().all(is_sound));
            }
            Err(error) => prop_assert!(matches!(error, PackError::Damaged | PackError::WrongSpace)),
        }
    }
}
