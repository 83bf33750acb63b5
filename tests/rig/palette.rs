use kinetree::rig::{RigError, palette, palette_from_scene};
use kinetree::{
    Affine2, Affine3, FixedScene3, Inherit, Mat3, Mat4, SceneError, Transform3, Vec2, Vec3,
};
use proptest::array::uniform4;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::strand::{scene, world};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};

#[test]
fn a_2d_palette_keeps_a_mirror() {
    let (mirror, shift) =
        (Affine2::from_scale(Vec2::new(-1.0, 1.0)), Affine2::from_translation(Vec2::ONE));
    let mut matrices = [Mat3::IDENTITY];
    palette(&[mirror], 0..1, &[shift], &mut matrices).unwrap();
    assert_eq!(matrices[0].to_cols_array(), [-1.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 1.0, 1.0]);
}

#[test]
fn a_refused_palette_writes_nothing() {
    let good = [Affine3::from_translation(Vec3::X); 2];
    let broken = [good[0], Affine3::from_translation(Vec3::splat(f32::NAN))];
    let (mut out, short) =
        ([Affine3::IDENTITY; 2], Err(RigError::LengthMismatch { expected: 2, found: 1 }));
    assert_eq!(
        palette(&good, [0, 2], &good, &mut out),
        Err(RigError::JointOutOfRange { joint: 2, count: 2 })
    );
    assert_eq!(palette(&good, 0..2, &good[..1], &mut out), short);
    assert_eq!(palette(&good, 0..2, &good, &mut out[..1]), short);
    assert_eq!(palette(&broken, 0..2, &good, &mut out), Err(RigError::NonFinite));
    assert_eq!(palette(&good, 0..2, &broken, &mut out), Err(RigError::NonFinite));
    let huge = [good[0], Affine3::from_scale(Vec3::splat(1e20))];
    assert_eq!(palette(&huge, 0..2, &huge, &mut out), Err(RigError::NonFinite));
    let (mut scene, nodes) = scene(&[Transform3::IDENTITY; 2]);
    scene.remove(nodes[1]).unwrap();
    assert_eq!(
        palette_from_scene(&scene, &nodes, &good, &mut out),
        Err(SceneError::StaleId(nodes[1]).into())
    );
    assert_eq!(out, [Affine3::IDENTITY; 2]);
}

/// Odd and even, and on both sides of what fits on the stack.
const SIZES: [usize; 10] = [1, 2, 3, 41, 255, 256, 257, 512, 513, 700];

fn sheared(seed: usize) -> Affine3 {
    let number = |i: usize| ((seed * 31 + i * i * 17) % 23) as f32 / -7.0 * [1.0, -1.0][i % 2];
    Affine3::from_cols_array(&core::array::from_fn(number))
}

fn bits(matrices: impl IntoIterator<Item = impl Into<Mat4>>) -> Vec<u32> {
    matrices
        .into_iter()
        .flat_map(|matrix| matrix.into().to_cols_array())
        .map(f32::to_bits)
        .collect()
}

#[test]
fn a_skin_of_any_size_has_the_bits_of_single_products() {
    for count in SIZES {
        let (worlds, binds): (Vec<_>, Vec<_>) =
            (0..count).map(|k| (sheared(k), sheared(k * k + 5))).unzip();
        let joints = (0..count).rev();
        let expected = bits(joints.clone().zip(&binds).map(|(joint, &bind)| worlds[joint] * bind));
        let (mut affines, mut matrices) = (binds.clone(), vec![Mat4::IDENTITY; count]);
        palette(&worlds, joints.clone(), &binds, &mut affines).unwrap();
        palette(&worlds, joints, &binds, &mut matrices).unwrap();
        assert_eq!([bits(affines), bits(matrices)], [expected.clone(), expected], "{count}");
    }
}

#[test]
fn one_bad_number_anywhere_in_a_skin_of_any_size_writes_nothing() {
    for count in SIZES {
        let (good, mut out) = (vec![sheared(1); count], vec![Mat4::IDENTITY; count]);
        for (place, number) in [0, count / 2, count - 1].into_iter().flat_map(|k| [k; 12]).zip(0..)
        {
            let with = |value| {
                let (mut affines, mut numbers) = (good.clone(), [0.0; 12]);
                numbers[number % 12] = value;
                affines[place] = Affine3::from_cols_array(&numbers);
                affines
            };
            let (infinite, nan) = (with(f32::INFINITY), with(f32::NAN));
            let huge = vec![Affine3::from_scale(Vec3::splat(1e20)); count];
            for (worlds, binds) in [(&infinite, &good), (&good, &nan), (&huge, &with(1e20))] {
                assert_eq!(palette(worlds, 0..count, binds, &mut out), Err(RigError::NonFinite));
            }
        }
        for listed in [count - 1, count + 1] {
            let result = palette(&good, (0..listed).map(|_| 0), &good, &mut out);
            assert_eq!(result, Err(RigError::LengthMismatch { expected: listed, found: count }));
        }
        let result = palette(&good, 1..count + 1, &good, &mut out);
        assert_eq!(result, Err(RigError::JointOutOfRange { joint: count, count }));
        assert_eq!(out, vec![Mat4::IDENTITY; count]);
    }
}

#[test]
fn finite_products_are_written_however_large() {
    let (worlds, mut out) = ([Affine3::from_scale(Vec3::splat(3e38)); 9], [Affine3::IDENTITY; 9]);
    palette(&worlds, 0..9, &[Affine3::IDENTITY; 9], &mut out).unwrap();
    assert_eq!(out, worlds);
}

#[test]
fn an_unsolved_scene_is_refused_for_its_joints_alone() {
    let (mut scene, huge) = (FixedScene3::<3>::new(), Transform3::from_scale(Vec3::splat(1e30)));
    let top = scene.insert(None, huge).unwrap();
    let overflowed = scene.insert(Some(top), huge).unwrap();
    let other = scene.insert(None, Transform3::IDENTITY).unwrap();
    let (binds, mut out) = ([Affine3::IDENTITY; 2], [sheared(1); 2]);
    let result = palette_from_scene(&scene, &[top, overflowed], &binds, &mut out);
    assert_eq!((result, out), (Err(RigError::NonFinite), [sheared(1); 2]));
    palette_from_scene(&scene, &[top, other], &binds, &mut out).unwrap();
    assert_eq!(out, [huge.to_affine(), Affine3::IDENTITY]);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// The joints are a stretch of the slots, among holes, affines and parents from elsewhere.
    #[test]
    fn an_edited_scene_gives_the_bits_that_a_solve_will(
        locals in vec((generate::transform3(), 0..3usize), 1..320),
        edits in vec((0..6u8, 0..1000usize, 0..1000usize), 0..8),
        (skipped, step, count) in (0..1000usize, 1..7usize, 1..320usize),
    ) {
        let (mut scene, mut nodes) = (FixedScene3::<328>::new(), Vec::new());
        for &(local, back) in &locals {
            let parent = nodes.len().checked_sub(1 + back).map(|parent| nodes[parent]);
            nodes.push(scene.insert(parent, local.with_scale(local.scale.normalize_or_zero())).unwrap());
        }
        scene.solve();
        scene.set_translation(nodes[skipped % 3 % nodes.len()], Vec3::ONE).unwrap();
        for (kind, a, b) in edits {
            let (node, other) = (nodes[a % nodes.len()], nodes[b % nodes.len()]);
            // An edit that is refused, for a stale id or a cycle, leaves a scene that is as good.
            let _ = match kind {
                0 => scene.set_local(node, sheared(b)).is_ok(),
                1 => scene.set_inherit(node, Inherit::Translation).is_ok(),
                2 => scene.remove(node).is_ok(),
                3 => scene.insert(Some(other), locals[0].0).is_ok(),
                _ => scene.reparent(node, Some(other), kinetree::Keep::Local).is_ok(),
            };
        }
        let stretch = nodes[skipped % nodes.len()..].iter().copied().step_by(step).take(count);
        let joints: Vec<_> = stretch.rev().filter(|&node| scene.contains(node)).collect();
        let binds: Vec<_> = (0..joints.len()).map(sheared).collect();
        let (mut before, mut after) = (binds.clone(), binds.clone());
        palette_from_scene(&scene, &joints, &binds, &mut before).unwrap();
        scene.solve();
        palette_from_scene(&scene, &joints, &binds, &mut after).unwrap();
        let expected = bits(joints.iter().zip(binds).map(|(&joint, bind)| scene.world(joint).unwrap() * bind));
        prop_assert_eq!([bits(before), bits(after)], [expected.clone(), expected]);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// The generated scales are uneven and sometimes negative, so the worlds are sheared and mirrored.
    #[test]
    fn takes_the_bind_pose_to_the_posed_world(
        bind in uniform4(generate::transform3()), pose in uniform4(generate::transform3()),
    ) {
        const JOINTS: [usize; 3] = [3, 0, 2];
        let (bound, nodes) = scene(&bind);
        let inverse_binds = JOINTS.map(|joint| bound.relative(None, nodes[joint]).unwrap());
        let (mut posed, nodes) = scene(&pose);
        let (mut affines, mut matrices) = ([Affine3::IDENTITY; 3], [Mat4::IDENTITY; 3]);
        palette_from_scene(&posed, &JOINTS.map(|joint| nodes[joint]), &inverse_binds, &mut affines).unwrap();
        palette(posed.solve().worlds(), JOINTS, &inverse_binds, &mut matrices).unwrap();
        prop_assert_eq!(affines.map(Mat4::from), matrices);
        for (entry, joint) in affines.into_iter().zip(JOINTS) {
            assert_near(Matrix::from(entry) * world(&bind[..=joint]), world(&pose[..=joint]), 2e-5);
        }
    }
}
