//! Version 1: the stored fixture, and a reader written from docs/reference/packed.md.

use kinetree::rig::PackedClip3;
use kinetree::{Quat, Transform3, Vec3};

use super::format::{VERSION_1 as FIXTURE, integer, pose_of, sealed};
use super::{limb, swing};
use crate::support::matrix::Matrix;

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
    let bytes = FIXTURE;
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
