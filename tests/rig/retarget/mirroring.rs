//! Left for right.

use kinetree::motion::{Interpolation::Linear, Track};
use kinetree::rig::{Channel3, Clip3, Retarget, RetargetError};
use kinetree::{Quat, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use super::bodies::*;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::{generate, seeded};

fn opposite(name: &str) -> String {
    if name.ends_with(".L") { name.replace(".L", ".R") } else { name.replace(".R", ".L") }
}

#[test]
fn a_left_turn_becomes_a_right_turn_and_its_events_change_sides() {
    let body = skeleton(&person(ADULT));
    let (places, turns) =
        ([Vec3::ZERO, Vec3::new(1.0, 0.0, 2.0)], [Quat::IDENTITY, quarter_about(Vec3::Y)]);
    let channels = [
        Channel3::translation(0, Track::new(Linear, &[0.0, 1.0], &places).unwrap()),
        Channel3::rotation(0, Track::new(Linear, &[0.0, 1.0], &turns).unwrap()),
    ];
    let left = Clip3::new(&channels).extract_travel(&body, 0, Vec3::Y).unwrap();
    let left = left.with_events(&[(0.2, "left step"), (0.4, "roll"), (0.7, "FootR")]).unwrap();

    let right = Retarget::mirror(&body).unwrap().apply(&left).unwrap();
    let travel = right.info().travel(0.0, 1.0).unwrap();
    assert!(travel.translation().abs_diff_eq(Vec3::new(-1.0, 0.0, 2.0), 1e-5));
    assert!((travel.turn().to_degrees() + 90.0).abs() < 1e-3);
    assert!(right.info().events().eq([(0.2, "right step"), (0.4, "roll"), (0.7, "FootL")]));
}

#[test]
fn sides_are_read_from_the_usual_kinds_of_name() {
    let spellings: [fn(&str, usize) -> String; 5] = [
        |limb, side| format!("mixamorig:{}{}", ["Left", "Right"][side], limb.to_uppercase()),
        |limb, side| format!("{}_{limb}", ["l", "r"][side]),
        |limb, side| format!("Bip01 {} {limb}", ["L", "R"][side]),
        |limb, side| format!("{limb}_{}_0{}", ["Left", "Right"][side], side + 3),
        |limb, side| format!("DEF-{limb}.{}.001", ["L", "R"][side]),
    ];
    for spell in spellings {
        let rename = |name: &str| match name.split_once('.') {
            Some((limb, side)) => spell(limb, usize::from(side == "R")),
            None => name.into(),
        };
        let mut joints = person(ADULT);
        joints.iter_mut().for_each(|j| (j.name, j.parent) = (rename(&j.name), rename(&j.parent)));
        let body = skeleton(&joints);
        let clip = dance(&body, 0.0);
        let mirrored = Retarget::mirror(&body).unwrap().apply(&clip).unwrap();
        let [x, y, z] = Posed::at(&body, &clip, 0.5).place(&rename("hand.L"));
        assert!(
            distance(Posed::at(&body, &mirrored, 0.5).place(&rename("hand.R")), [-x, y, z]) < 1e-5
        );
    }
}

#[test]
fn a_body_without_sides_cannot_be_mirrored() {
    let error = Retarget::mirror(&skeleton(&person(ADULT)[..5])).unwrap_err();
    assert!(matches!(error, RetargetError::NoSides(_)) && error.to_string().contains("\"hips\""));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_mirrored_clip_is_the_reflection_and_twice_gives_it_back(
        axes in vec(generate::quat(), 19),
        seed in 0.0..9.0f32,
    ) {
        let mut joints = person(Build { droop: 40.0, ..ADULT });
        joints.iter_mut().zip(axes).for_each(|(joint, axes)| joint.axes = axes);
        let body = skeleton(&joints);
        let (clip, mirror) = (dance(&body, seed), Retarget::mirror(&body).unwrap());
        let once = mirror.apply(&clip).unwrap();
        let twice = mirror.apply(&once).unwrap();
        let flip = Matrix::scale([-1.0, 1.0, 1.0]);
        for time in TIMES {
            let [clip, once, twice] = [&clip, &once, &twice].map(|clip| Posed::at(&body, clip, time));
            for Joint { name, .. } in &joints {
                prop_assert!(distance(once.place(&opposite(name)), flip.point(clip.place(name))) < 2e-5);
                assert_near(once.turn(&opposite(name)), flip * clip.turn(name) * flip, 2e-5);
                assert_near(twice.world(name), clip.world(name), 2e-5);
            }
        }
    }
}
