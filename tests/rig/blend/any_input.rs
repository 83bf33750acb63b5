//! Finite input of any magnitude gives a finite pose, or an error and no change.

use std::array::from_fn;
use std::fmt::Debug;

use kinetree::motion::Interpolation::{Cubic, Linear};
use kinetree::motion::Track;
use kinetree::rig::{Channel2, Channel3, Clip2, Clip3, RigError, add_layer, blend, palette};
use kinetree::{Affine3, Angle, Quat, Transform2, Transform3, Vec3};
use proptest::array::{uniform3, uniform6, uniform10};
use proptest::prelude::*;

use crate::floats::{double, single};
use crate::support::seeded;

fn transform() -> impl Strategy<Value = Transform3> {
    uniform10(single()).prop_map(|[x, y, z, i, j, k, w, a, b, c]| Transform3 {
        translation: Vec3::new(x, y, z),
        rotation: Quat::from_xyzw(i, j, k, w),
        scale: Vec3::new(a, b, c),
    })
}

fn flatten(transform: Transform3) -> Transform2 {
    Transform2 {
        translation: transform.translation.truncate(),
        rotation: Angle::from_degrees(transform.rotation.x).into(),
        scale: transform.scale.truncate(),
    }
}

#[track_caller]
fn assert_finite_or_refused<T: Copy + Debug + PartialEq>(
    start: [T; 2],
    is_finite: fn(&T) -> bool,
    call: impl Fn(&mut [T]) -> Result<(), RigError>,
) {
    let mut pose = start;
    match call(&mut pose) {
        Ok(()) => assert!(pose.iter().all(is_finite), "{pose:?}"),
        Err(error) => assert_eq!((error, pose), (RigError::NonFinite, start)),
    }
}

#[test]
fn an_overflow_in_a_later_joint_changes_nothing() {
    let (rest, far) =
        ([Transform3::IDENTITY; 2], [1.0, 1e30].map(|x| Transform3::from_xyz(x, 0.0, 0.0)));
    let (mut pose, huge) = (rest, [Vec3::splat(f32::MAX); 6]);
    let swing = Track::new(Cubic, &[0.0, 9.0], &huge).unwrap();
    let channels = [
        Channel3::scale(0, Track::new(Linear, &[0.0], &[Vec3::X]).unwrap()),
        Channel3::translation(1, swing),
    ];
    for result in [
        blend(&mut pose, &far, 1e10, None),
        blend(&mut pose, &far, 1.0, Some(&[0.5, -1e10])),
        add_layer(&mut pose, &far, &rest, 1e10, None),
        Clip3::new(&channels).sample(2.0, &mut pose),
    ] {
        assert_eq!(result, Err(RigError::NonFinite));
    }
    assert_eq!(pose, rest);
    blend(&mut pose, &far, 4.0, None).unwrap();
    assert_eq!(pose[1].translation.x, 4e30);
    Clip3::new(&channels).sample(9.0, &mut pose).unwrap();
    assert_eq!(pose[1].translation, huge[0]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn blends_and_layers(t in uniform6(transform()), [weight, a, b] in uniform3(single())) {
        let [pose, layer, reference] = [0, 2, 4].map(|i| [t[i], t[i + 1]]);
        let [pose2, layer2, reference2] = [pose, layer, reference].map(|pose| pose.map(flatten));
        for mask in [None, Some(&[a, b][..])] {
            assert_finite_or_refused(pose, Transform3::is_finite, |pose| blend(pose, &layer, weight, mask));
            assert_finite_or_refused(pose2, Transform2::is_finite, |pose| blend(pose, &layer2, weight, mask));
            assert_finite_or_refused(pose, Transform3::is_finite, |pose| add_layer(pose, &layer, &reference, weight, mask));
            assert_finite_or_refused(pose2, Transform2::is_finite, |pose| add_layer(pose, &layer2, &reference2, weight, mask));
        }
    }

    #[test]
    fn clips(keys in uniform6(transform()), degrees in uniform6(double()), end in single(), time in double()) {
        let (times, angles) = ([-1e-45, end.abs()], degrees.map(Angle::from_degrees_f64));
        let (places, rotations) = (keys.map(|key| key.translation), keys.map(|key| key.rotation));
        for (mode, count) in [(Linear, 2), (Cubic, 6)] {
            let solid = [
                Channel3::rotation(0, Track::new(mode, &times, &rotations[..count]).unwrap()),
                Channel3::translation(1, Track::new(mode, &times, &places[..count]).unwrap()),
            ];
            let flat = [Channel2::angle(1, Track::new(mode, &times, &angles[..count]).unwrap())];
            for time in [time, 0.3 * f64::from(end.abs())] {
                assert_finite_or_refused([Transform3::IDENTITY; 2], Transform3::is_finite, |pose| Clip3::new(&solid).sample(time, pose));
                assert_finite_or_refused([Transform2::IDENTITY; 2], Transform2::is_finite, |pose| Clip2::new(&flat).sample(time, pose));
            }
        }
    }

    /// A palette is a matrix product, so it may be refused where a term overflows.
    #[test]
    fn palettes(t in uniform6(transform())) {
        let columns = |i: usize| [t[i].translation, t[i].scale, t[i + 1].translation, t[i + 1].scale];
        for limit in [1e18, f32::MAX] {
            let [world, bind] = from_fn(|i| {
                let [x, y, z, w] = columns(2 * i).map(|v| v.min(Vec3::splat(limit)).max(Vec3::splat(-limit)));
                Affine3::from_cols(x, y, z, w)
            });
            let mut out = [Affine3::IDENTITY];
            match palette(&[world], [0], &[bind], &mut out) {
                Ok(()) => assert!(out[0].is_finite()),
                Err(error) => assert_eq!((error, out, limit), (RigError::NonFinite, [Affine3::IDENTITY], f32::MAX)),
            }
        }
    }
}
