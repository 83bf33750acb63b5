//! The same rig in another file, and names that do not fit.

use kinetree::rig::{OwnedClip3, Retarget, RetargetError, RigError, Skeleton3};
use kinetree::solver::NO_PARENT;
use kinetree::{Quat, Transform3, Vec3};

use super::bodies::{ADULT, Joint, TIMES, dance, person, skeleton};

fn renamed(mut joints: Vec<Joint>, rename: impl Fn(&str) -> String) -> Vec<Joint> {
    for joint in &mut joints {
        (joint.name, joint.parent) = (rename(&joint.name), rename(&joint.parent));
    }
    joints
}

fn extra(name: &str, parent: &str) -> Joint {
    Joint { name: name.into(), parent: parent.into(), place: Vec3::X, axes: Quat::IDENTITY }
}

fn row(names: &[&str]) -> Skeleton3 {
    let parents: Vec<u32> =
        (0..names.len() as u32).map(|j| j.checked_sub(1).unwrap_or(NO_PARENT)).collect();
    let rest = vec![Transform3::from_xyz(0.0, 1.0, 0.0); names.len()];
    Skeleton3::new(parents, rest).unwrap().with_names(names.iter().copied()).unwrap()
}

fn assert_binds(target: &Skeleton3, rename: impl Fn(&str) -> String) {
    let source = skeleton(&person(ADULT));
    let clip = dance(&source, 0.0);
    let bound = Retarget::by_name(&source, target).unwrap().apply(&clip).unwrap();
    for time in TIMES {
        let (mut theirs, mut ours) = (source.rest().to_vec(), target.rest().to_vec());
        clip.sample(time, &mut theirs).unwrap();
        bound.sample(time, &mut ours).unwrap();
        for (joint, local) in theirs.iter().enumerate() {
            let name = rename(source.name(joint).unwrap());
            assert_eq!(ours[target.find(&name).unwrap()], *local, "{name}");
        }
    }
}

#[test]
fn a_clip_from_a_file_without_meshes_is_refused_until_it_is_bound_and_then_exact() {
    let mut joints = person(ADULT);
    joints.insert(0, extra("body mesh", ""));
    joints.insert(6, extra("helmet", "head"));
    let right_side = joints.split_off(14);
    joints.splice(7..7, right_side);
    let (source, target) = (skeleton(&person(ADULT)), skeleton(&joints));

    let refusal = dance(&source, 0.0).sample(0.0, &mut target.rest().to_vec());
    assert!(matches!(refusal, Err(RigError::WrongSkeleton { .. })));
    assert_binds(&target, str::to_owned);
    let retarget = Retarget::by_name(&source, &target).unwrap();
    assert_eq!(Vec::from_iter(retarget.unmatched_targets()), ["body mesh", "helmet"]);
    assert_eq!(retarget.unmatched_sources().count(), 0);
}

#[test]
fn a_prefix_and_letter_case_do_not_matter() {
    let spellings: [fn(&str) -> String; 4] = [
        |name| format!("mixamorig:{name}"),
        |name| format!("mixamorig_{name}"),
        |name| format!("Armature|mixamorig7:{}", name.to_uppercase()),
        str::to_uppercase,
    ];
    for spell in spellings {
        assert_binds(&skeleton(&renamed(person(ADULT), spell)), spell);
    }
}

#[test]
fn a_prefix_or_case_counts_where_it_tells_two_joints_apart() {
    let source = row(&["rider:hips", "horse:hips", "Tip", "tip"]);
    let target = row(&["horse:hips", "tip"]);
    let retarget = Retarget::by_name(&source, &target).unwrap();
    assert_eq!(Vec::from_iter(retarget.unmatched_sources()), ["rider:hips", "Tip"]);

    let error = Retarget::by_name(&source, &row(&["hips", "tip"])).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"more than one joint could be meant: "rider:hips", "horse:hips""#
    );
}

#[test]
fn a_fox_on_a_person_is_an_error_that_names_the_joints() {
    let human = skeleton(&person(ADULT));
    let mut fox = person(ADULT);
    fox =
        renamed(
            fox,
            |name| if matches!(name, "root" | "") { name.into() } else { format!("b{name}_0") },
        );
    let error = Retarget::by_name(&skeleton(&fox), &human).unwrap_err();
    assert!(matches!(error, RetargetError::NoMatch(_)));
    assert!(error.to_string().contains(r#""bhips_0", "bspine_0""#), "{error}");
    assert!(error.to_string().ends_with("more"), "{error}");

    let nameless = Skeleton3::new([NO_PARENT], [Transform3::IDENTITY]).unwrap();
    assert!(matches!(Retarget::by_name(&nameless, &nameless), Err(RetargetError::NoMatch(_))));
}

#[test]
fn bad_pairs_are_named_and_control_characters_stay_text() {
    let (source, target) = (row(&["a", "b"]), row(&["x", "y"]));
    let message = |pairs: &[(&'static str, &'static str)]| {
        Retarget::by_pairs(&source, &target, pairs.iter().copied()).unwrap_err().to_string()
    };
    assert_eq!(message(&[("a", "x"), ("c\x1b", "y")]), r#"the source has no joint "c\u{1b}""#);
    assert_eq!(message(&[("a", "z")]), r#"the target has no joint "z""#);
    assert_eq!(
        message(&[("a", "x"), ("b", "x")]),
        r#"more than one joint could be meant: "a", "b""#
    );
    assert_eq!(message(&[]), r#"the target has no match for "a", "b""#);
}

#[test]
fn a_clip_for_another_source_is_refused_and_an_empty_one_keeps_its_range() {
    let (source, other) = (skeleton(&person(ADULT)), row(&["hips", "chest"]));
    let retarget = Retarget::by_name(&source, &source).unwrap();
    let refusal = retarget.apply(&dance(&other, 0.0));
    assert!(matches!(refusal, Err(RetargetError::Rig(RigError::WrongSkeleton { .. }))));
    let pause = OwnedClip3::new(&[]).with_range(1.0, 3.0).unwrap();
    assert_eq!(retarget.apply(&pause).unwrap().timeline(), pause.timeline());
}
