use kinetree::rig::{RigError, add_layer, blend};
use kinetree::{Quat, Transform2, Transform3, Vec2, Vec3};
use proptest::array::{uniform2, uniform3};
use proptest::prelude::*;

use crate::strand::{degrees, wide};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};

mod any_input;
mod drift;

fn flat(x: f32, angle: f32, scale: f32) -> [Transform2; 1] {
    [Transform2::from_xy(x, 0.0)
        .with_rotation(degrees(angle).into())
        .with_scale(Vec2::splat(scale))]
}

#[test]
fn a_2d_pose_blends_and_takes_a_layer() {
    let mut pose = flat(0.0, 170.0, 1.0);
    blend(&mut pose, &flat(8.0, -150.0, 5.0), 0.25, None).unwrap();
    assert_near(pose[0], flat(2.0, 180.0, 2.0)[0], 3e-7);
    add_layer(&mut pose, &flat(7.0, -170.0, 6.0), &flat(1.0, 170.0, 2.0), 0.5, None).unwrap();
    assert_near(pose[0], flat(5.0, 190.0, 4.0)[0], 3e-7);
}

#[test]
fn a_layer_over_a_flattened_reference_is_finite() {
    let mut pose = flat(0.0, 0.0, 0.0);
    add_layer(&mut pose, &flat(0.0, 0.0, 3.0), &flat(0.0, 0.0, 0.0), 1.0, None).unwrap();
    assert_eq!(pose, flat(0.0, 0.0, 3.0));
}

#[test]
fn a_refused_mix_changes_nothing() {
    let (start, other) = ([Transform3::IDENTITY; 2], [Transform3::from_xyz(1.0, 0.0, 0.0); 2]);
    let broken = [other[0], Transform3::from_xyz(f32::NAN, 0.0, 0.0)];
    let (mut pose, short) = (start, Err(RigError::LengthMismatch { expected: 2, found: 1 }));
    assert_eq!(blend(&mut pose, &other[..1], 0.5, None), short);
    assert_eq!(blend(&mut pose, &other, 0.5, Some(&[1.0])), short);
    assert_eq!(add_layer(&mut pose, &other, &start[..1], 0.5, None), short);
    for result in [
        blend(&mut pose, &other, f32::NAN, None),
        blend(&mut pose, &other, 1e30, Some(&[1.0, 1e30])),
        blend(&mut pose, &broken, 0.5, None),
        blend(&mut { broken }, &other, 0.5, None),
        add_layer(&mut pose, &other, &broken, 0.5, None),
    ] {
        assert_eq!(result, Err(RigError::NonFinite));
    }
    assert_eq!(pose, start);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_mask_scales_the_weight_of_each_joint(
        [from, to] in uniform2(generate::transform3()), axis in generate::vec3(1.0), angle in -179f32..179.0,
        share in -0.25f32..0.75,
    ) {
        let to = to.with_rotation(from.rotation * Quat::from_axis_angle(axis, degrees(angle)) * -2.0);
        let mut pose = [from; 3];
        blend(&mut pose, &[to; 3], 2.0, Some(&[0.0, 0.5, share])).unwrap();
        prop_assert_eq!(&pose[..2], [from, to]);

        let t = 2.0 * f64::from(share);
        let mix = |a: Vec3, b: Vec3| std::array::from_fn(|i| wide(a)[i] * (1.0 - t) + wide(b)[i] * t);
        let want = Matrix::translation(mix(from.translation, to.translation))
            * Matrix::from(from.rotation)
            * Matrix::rotation(wide(axis), f64::from(angle).to_radians() * t)
            * Matrix::scale(mix(from.scale, to.scale));
        assert_near(pose[2], want, 2e-6);
    }

    #[test]
    fn a_layer_adds_its_difference_from_the_reference(
        [base, reference, layer] in uniform3(generate::transform3()), axis in generate::vec3(1.0),
        angle in -179f32..179.0, weight in 0f32..1.0,
    ) {
        let layer = layer.with_rotation(reference.rotation * Quat::from_axis_angle(axis, degrees(angle)) * 3.0);
        let mut pose = [base, reference, base];
        add_layer(&mut pose, &[layer, layer, reference], &[reference; 3], 1.0, Some(&[weight, 1.0, 1.0])).unwrap();
        let want = Matrix::translation(wide(base.translation + (layer.translation - reference.translation) * weight))
            * Matrix::from(base.rotation)
            * Matrix::rotation(wide(axis), f64::from(angle * weight).to_radians())
            * Matrix::scale(wide(base.scale * (1.0 - weight + layer.scale / reference.scale * weight)));
        assert_near(pose[0], want, 2e-6);
        assert_near(pose[1], layer, 2e-6);
        prop_assert_eq!(pose[2], base);
    }
}
