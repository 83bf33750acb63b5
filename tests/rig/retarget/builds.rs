//! Other bone axes, lengths, poses, units and spines.

use kinetree::motion::{Interpolation::Linear, Track, Wrap};
use kinetree::rig::{Channel2, Channel3, Clip2, Clip3, OwnedClip3, Retarget, Skeleton2, Skeleton3};
use kinetree::solver::NO_PARENT;
use kinetree::{Angle, Quat, Transform2, Transform3, Vec2, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use super::bodies::*;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};

const CHILD: Build = Build { leg: 0.45, arm: 0.4, droop: 50.0, ..ADULT };

fn moved(clip: &OwnedClip3, source: &Skeleton3, target: &Skeleton3) -> OwnedClip3 {
    Retarget::by_name(source, target).unwrap().apply(clip).unwrap()
}

fn assert_limbs_follow(source: &Skeleton3, target: &Skeleton3, to_target: Matrix) {
    let clip = dance(source, 1.0);
    let (ours, rest) = (moved(&clip, source, target), Posed::new(target, target.reference()));
    for time in TIMES {
        let (theirs, ours) = (Posed::at(source, &clip, time), Posed::at(target, &ours, time));
        for [from, to] in limb_bones() {
            let (bone, wanted) = (ours.bone(&from, &to), to_target.point(theirs.bone(&from, &to)));
            let off = degrees_between(bone, wanted);
            assert!(off < 0.1, "{from} is {off}° off at {time}");
            assert!((length(bone) / length(rest.bone(&from, &to)) - 1.0).abs() < 1e-5, "{from}");
        }
    }
}

#[test]
fn an_arm_whose_bones_run_along_y_turns_as_one_along_x_does() {
    let arm = |axes: Quat| {
        let joint = |name: &str, parent: &str, place| Joint {
            name: name.into(),
            parent: parent.into(),
            place,
            axes,
        };
        skeleton(&[joint("shoulder", "", Vec3::ZERO), joint("tip", "shoulder", Vec3::X)])
    };
    let (source, target) = (arm(Quat::IDENTITY), arm(quarter_about(Vec3::NEG_Z)));
    let turns = [Quat::IDENTITY, quarter_about(Vec3::Z)];
    let clip =
        OwnedClip3::new(&[Channel3::rotation(0, Track::new(Linear, &[0.0, 1.0], &turns).unwrap())]);
    let tip = Posed::at(&target, &moved(&clip, &source, &target), 1.0).place("tip");
    assert!(distance(tip, [0.0, 1.0, 0.0]) < 1e-6, "{tip:?}");
}

#[test]
fn a_smaller_body_in_an_a_pose_keeps_its_bones_and_points_them_alike() {
    let (adult, child) = (skeleton(&person(ADULT)), skeleton(&person(CHILD)));
    assert_limbs_follow(&adult, &child, Matrix::identity());
    assert_limbs_follow(&child, &adult, Matrix::identity());
}

#[test]
fn twist_comes_along() {
    let (adult, child) = (skeleton(&person(ADULT)), skeleton(&person(CHILD)));
    let clip = dance(&adult, 2.0);
    let ours = moved(&clip, &adult, &child);
    // Both hands face forward in their reference poses.
    for (time, joint) in
        TIMES.into_iter().flat_map(|t| ["arm.L", "forearm.R", "hand.L"].map(|j| (t, j)))
    {
        let theirs = Posed::at(&adult, &clip, time).turn(joint).column(2);
        let off = degrees_between(Posed::at(&child, &ours, time).turn(joint).column(2), theirs);
        assert!(off < 0.1, "{joint} is twisted by {off}°");
    }
}

#[test]
fn hips_and_travel_scale_with_the_legs_and_marks_and_events_come_along() {
    let (adult, child) = (skeleton(&person(ADULT)), skeleton(&person(CHILD)));
    let places = [Vec3::new(0.0, 0.99, 0.0), Vec3::new(0.0, 0.79, 1.0), Vec3::new(0.0, 0.99, 2.0)];
    let stride = [Channel3::translation(1, Track::new(Linear, &[0.0, 0.5, 1.0], &places).unwrap())];
    let walk =
        Clip3::new(&stride).with_wrap(Wrap::Loop).extract_travel(&adult, 1, Vec3::Y).unwrap();
    let walk = walk.with_events(&[(0.25, "step")]).unwrap().with_marks(&[(0.5, "low")]).unwrap();

    let ours = moved(&walk, &adult, &child);
    let travel = ours.info().travel(0.0, 3.0).unwrap().translation();
    assert!(travel.abs_diff_eq(Vec3::Z * 3.0, 1e-5), "{travel:?}");
    assert!(distance(Posed::at(&child, &ours, 0.5).place("hips"), [0.0, 0.395, 0.0]) < 1e-5);
    assert!(ours.info().events().eq([(0.25, "step")]) && ours.info().marks().eq([(0.5, "low")]));
    assert_eq!(ours.timeline(), walk.timeline());
    ours.info().check_skeleton(&child).unwrap();
}

#[test]
fn a_z_up_body_in_centimetres_keeps_its_own_convention() {
    let mut joints = person(CHILD);
    let lie = quarter_about(Vec3::X);
    joints.iter_mut().for_each(|joint| joint.place = lie * joint.place * 100.0);
    assert_limbs_follow(&skeleton(&person(ADULT)), &skeleton(&joints), lie.into());
    assert_limbs_follow(&skeleton(&joints), &skeleton(&person(ADULT)), lie.inverse().into());
}

#[test]
fn a_body_that_rests_in_mid_stride_is_compared_in_its_reference_pose() {
    let (adult, upright) = (skeleton(&person(ADULT)), skeleton(&person(CHILD)));
    let mut stride = upright.rest().to_vec();
    dance(&upright, 5.0).sample(0.5, &mut stride).unwrap();
    let names = (0..stride.len()).map(|joint| upright.name(joint).unwrap());
    let target =
        Skeleton3::new(upright.parents(), stride.clone()).unwrap().with_names(names).unwrap();
    let target = target.with_reference(upright.rest()).unwrap();
    assert_limbs_follow(&adult, &target, Matrix::identity());

    let standing = moved(&OwnedClip3::new(&[]), &adult, &target);
    let standing = Posed::at(&target, &standing, 0.0);
    assert!(degrees_between(standing.bone("hips", "head"), [0.0, 1.0, 0.0]) < 1e-3);
    assert!(distance(standing.place("foot.L"), [0.1, 0.0225, 0.0]) < 1e-5);
}

#[test]
fn spines_may_have_more_or_fewer_joints() {
    let spines: [&[&str]; 3] = [&[], &["back"], &["s1", "s2", "s3"]];
    for (from, to) in [(0, 1), (1, 0), (1, 2), (2, 1), (2, 0), (0, 2)] {
        let source = skeleton(&person(Build { spine: spines[from], ..ADULT }));
        let target = skeleton(&person(Build { spine: spines[to], ..CHILD }));
        assert_limbs_follow(&source, &target, Matrix::identity());
        let clip = dance(&source, 3.0);
        let ours = moved(&clip, &source, &target);
        for time in TIMES {
            let (theirs, ours) = (Posed::at(&source, &clip, time), Posed::at(&target, &ours, time));
            assert_near(ours.turn("chest"), theirs.turn("chest"), 2e-3);
            // The last half of one spine points as the last half of the other.
            if (from, to) == (2, 1) {
                let off = degrees_between(ours.bone("back", "chest"), theirs.bone("s2", "chest"));
                assert!(off < 0.1, "{off}°");
            }
            if (from, to) == (1, 2) {
                let off = degrees_between(ours.bone("s2", "s3"), theirs.bone("back", "chest"));
                assert!(off < 0.1, "{off}°");
            }
        }
    }
}

#[test]
fn a_cut_out_arm_moves_to_one_that_rests_elsewhere() {
    let arm = |elbow: Vec2| {
        let rest = [Transform2::IDENTITY, Transform2::from_translation(elbow)];
        Skeleton2::new([NO_PARENT, 0], rest).unwrap().with_names(["arm", "elbow"]).unwrap()
    };
    let (source, target) = (arm(Vec2::X), arm(Vec2::X * -3.0));
    let angles = [0.0, 400.0].map(Angle::from_degrees);
    let spin = [Channel2::angle(0, Track::new(Linear, &[0.0, 1.0], &angles).unwrap())];
    let ours = Retarget::by_name(&source, &target).unwrap().apply(&Clip2::new(&spin)).unwrap();
    for time in TIMES {
        let mut pose = target.rest().to_vec();
        ours.sample(time, &mut pose).unwrap();
        let elbow = (Matrix::from(pose[0]) * Matrix::from(pose[1])).column(3);
        let (sin, cos) = (400.0 * f64::from(time)).to_radians().sin_cos();
        assert!(distance(elbow, [3.0 * cos, 3.0 * sin, 0.0]) < 2e-3, "{elbow:?} at {time}");
    }
}

#[test]
fn a_result_that_overflows_is_refused() {
    let stick = |size: f32| {
        let rest = [Transform3::from_xyz(0.0, size, 0.0), Transform3::from_xyz(0.0, -size, 0.0)];
        Skeleton3::new([NO_PARENT, 0], rest).unwrap().with_names(["hips", "foot"]).unwrap()
    };
    let places = [Vec3::Y, Vec3::Z * 1e20];
    let leap = [Channel3::translation(0, Track::new(Linear, &[0.0, 1.0], &places).unwrap())];
    assert!(
        Retarget::by_name(&stick(1.0), &stick(1e30)).unwrap().apply(&Clip3::new(&leap)).is_err()
    );
}

/// In the order of `ranks`, as far as parents come first.
fn shuffled(mut joints: Vec<Joint>, ranks: &[usize]) -> Vec<Joint> {
    let mut order: Vec<Joint> = Vec::new();
    for rank in &ranks[..joints.len()] {
        let is_ready = |&i: &usize| joints.iter().all(|other| other.name != joints[i].parent);
        let ready: Vec<usize> = (0..joints.len()).filter(is_ready).collect();
        order.push(joints.remove(ready[rank % ready.len()]));
    }
    order
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_copy_with_other_axes_order_and_size_moves_alike(
        axes in vec(generate::quat(), 38),
        ranks in vec(0..99usize, 19),
        exponent in -6.0..6.0f32,
        seed in 0.0..9.0f32,
    ) {
        let size = 10f32.powf(exponent);
        let (mut original, mut copy) = (person(ADULT), person(ADULT));
        for (joint, &axes) in original.iter_mut().chain(&mut copy).zip(&axes) {
            joint.axes = axes;
        }
        copy.iter_mut().for_each(|joint| joint.place *= size);
        let (source, target) = (skeleton(&original), skeleton(&shuffled(copy, &ranks)));
        let clip = dance(&source, seed);
        let ours = moved(&clip, &source, &target);
        for time in TIMES {
            let (theirs, ours) = (Posed::at(&source, &clip, time), Posed::at(&target, &ours, time));
            for Joint { name, .. } in &original {
                let place = ours.place(name).map(|x| x / f64::from(size));
                prop_assert!(distance(place, theirs.place(name)) < 2e-5, "{name} at {time}");
                assert_near(ours.turn(name), theirs.turn(name), 2e-5);
            }
        }
    }
}
