//! What a clip carries: its skeleton, its events and its marks.

use kinetree::motion::Wrap::Loop;
use kinetree::rig::{
    self, BorrowedSkeleton3, OwnedClip3, PackError, PackedClip, PoseLayer, RigError, Skeleton3,
};
use kinetree::solver::NO_PARENT;
use kinetree::{Affine3, Transform3};

const REST: [Transform3; 3] = [Transform3::IDENTITY; 3];
const CHAIN: [u32; 3] = [NO_PARENT, 0, 1];
const FORK: [u32; 3] = [NO_PARENT, 0, 0];
const LEG: [&str; 3] = ["hip", "knee", "foot"];
const WRONG: RigError = RigError::WrongSkeleton { expected: 3, found: 3 };

fn skeleton(parents: [u32; 3], names: [&str; 3]) -> Skeleton3 {
    Skeleton3::new(parents, REST).unwrap().with_names(names).unwrap()
}

fn clip_for(parents: [u32; 3], names: [&str; 3]) -> OwnedClip3 {
    OwnedClip3::new(&[]).with_skeleton(&skeleton(parents, names)).unwrap()
}

#[test]
fn a_skeleton_is_known_by_its_parents_and_names() {
    static TALL: BorrowedSkeleton3 = {
        const JOINTS: [Transform3; 3] = [Transform3::from_xyz(0.0, 9.0, 0.0); 3];
        let Ok(leg) = BorrowedSkeleton3::new(&CHAIN, &JOINTS) else { panic!() };
        let Ok(leg) = leg.with_names(&LEG) else { panic!() };
        leg
    };
    let clip = clip_for(CHAIN, LEG);
    assert_eq!(clip.info().check_skeleton(&TALL), Ok(()));
    assert_eq!(clip.info().check_skeleton(&skeleton(CHAIN, [""; 3])), Ok(()));
    let renamed = [["hip", "foot", "knee"], ["hipk", "nee", "foot"], ["hip", "knee", ""]];
    for other in
        renamed.map(|names| skeleton(CHAIN, names)).into_iter().chain([skeleton(FORK, LEG)])
    {
        assert_eq!(clip.info().check_skeleton(&other), Err(WRONG));
        assert_eq!(clip.clone().with_skeleton(&other), Err(WRONG));
        assert_eq!(PackedClip::pack(&clip, &other, 1e-3), Err(PackError::Rig(WRONG)));
        assert_eq!(OwnedClip3::new(&[]).info().check_skeleton(&other), Ok(()));
    }
}

#[test]
fn a_clip_is_refused_wherever_the_skeleton_shows() {
    let (leg, mut pose, mut worlds) = (clip_for(CHAIN, LEG), REST, [Affine3::IDENTITY; 3]);
    let (layer, mut longer) = (PoseLayer::clip(&leg, 0.0), [Transform3::IDENTITY; 4]);
    let too_long = Err(RigError::WrongSkeleton { expected: 3, found: 4 });
    assert_eq!(
        (leg.sample(0.0, &mut longer), rig::mix(&[layer], &mut longer)),
        (too_long, too_long)
    );

    let over_rest = [PoseLayer::pose(&REST), layer];
    assert_eq!(rig::mix_to_worlds(&over_rest, &CHAIN, &mut worlds), Ok(()));
    assert_eq!(rig::mix_to_worlds(&over_rest, &FORK, &mut worlds), Err(WRONG));

    let (arm, unnamed) = (clip_for(CHAIN, ["shoulder", "elbow", "hand"]), clip_for(CHAIN, [""; 3]));
    let (arm, unnamed) = ([PoseLayer::clip(&arm, 0.0)], PoseLayer::clip(&unnamed, 0.0));
    assert_eq!(rig::mix(&[unnamed, layer], &mut pose), Ok(()));
    assert_eq!(rig::mix(&[unnamed, layer, arm[0]], &mut pose), Err(WRONG));
    assert_eq!(rig::mix(&[layer, PoseLayer::mean_over(&arm)], &mut pose), Err(WRONG));
}

#[test]
fn events_and_marks_keep_their_names_and_each_other() {
    let clip = clip_for(CHAIN, LEG).with_range(0.0, 1.0).unwrap().with_wrap(Loop);
    let clip = clip.with_events(&[(0.5, "old")]).unwrap();
    let clip = clip.with_marks(&[(0.75, "left"), (0.25, "right")]).unwrap();
    let clip = clip.with_events(&[(0.5, "Füße"), (0.0, ""), (0.5, "dust")]).unwrap();
    let info = clip.info();
    assert!(info.marks().eq([(0.25, "right"), (0.75, "left")]));
    assert!(info.events().eq([(0.0, ""), (0.5, "Füße"), (0.5, "dust")]));
    assert_eq!(info.check_skeleton(&skeleton(FORK, LEG)), Err(WRONG));

    let heard =
        |from, to| Vec::from_iter(info.events_between(from, to).unwrap().map(|event| event.1));
    assert_eq!(heard(0.25, 1.75), ["Füße", "dust", "", "Füße", "dust"]);
    assert_eq!(heard(0.75, -0.25), ["dust", "Füße", ""]);
    assert_eq!(clip.clone().with_events(&[(f32::NAN, "")]), Err(RigError::NonFinite));
    assert_eq!(clip.with_events(&[]).unwrap().info().events().len(), 0);
}
