use kinetree::rig::{RigError, palette, palette_from_scene};
use kinetree::{Affine2, Affine3, Mat3, Mat4, SceneError, Transform3, Vec2, Vec3};
use proptest::array::uniform4;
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
