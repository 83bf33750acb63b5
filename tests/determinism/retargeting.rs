//! Retargeting needs a heap, so it is hashed apart from the workload.

use kinetree::motion::{Interpolation::Linear, Track};
use kinetree::rig::{Channel3, Clip3, Retarget, Skeleton3};
use kinetree::solver::NO_PARENT;

use crate::workload::hasher::Hasher;

#[test]
fn retargeted_and_mirrored_clips_have_their_committed_hash() {
    let mut h = Hasher::new();
    for _ in 0..4 {
        let [source, target] = ["spine", "back"].map(|middle| {
            let names = ["hips", middle, "chest", "leg.L", "leg.R", "foot.L", "foot.R"];
            let skeleton =
                Skeleton3::new([NO_PARENT, 0, 1, 0, 0, 3, 4], names.map(|_| h.transform3()));
            skeleton.unwrap().with_names(names).unwrap()
        });
        let times = [0.0, 0.3, 0.7];
        let (places, rotations) =
            (times.map(|_| h.vec3()), [(); 7].map(|()| times.map(|_| h.quat())));
        let mut channels =
            vec![Channel3::translation(0, Track::new(Linear, &times, &places).unwrap())];
        for (joint, rotations) in rotations.iter().enumerate() {
            channels
                .push(Channel3::rotation(joint, Track::new(Linear, &times, rotations).unwrap()));
        }
        let moved =
            Retarget::by_name(&source, &target).unwrap().apply(&Clip3::new(&channels)).unwrap();
        for clip in [&Retarget::mirror(&target).unwrap().apply(&moved).unwrap(), &moved] {
            let mut pose = target.rest().to_vec();
            clip.sample(h.unit() * 0.7, &mut pose).unwrap();
            pose.into_iter().for_each(|local| h.add(local));
        }
    }
    assert_eq!(h.finish(), 0x02bf2f9a07087683);
}
