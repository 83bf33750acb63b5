//! The bulk kernels fit a small stack, unoptimised too, where each inlined temporary has a slot of its own.

use kinetree::rig::{self, PackedClip3, PoseLayer};
use kinetree::solver::{self, NO_PARENT};
use kinetree::{Affine3, Transform3};

fn on_a_small_stack(work: fn()) {
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

const PARENTS: [u32; 10] = [NO_PARENT, 0, 1, 2, 3, 4, 5, 6, 7, 8];
const POSE: [Transform3; 10] = [Transform3::from_xyz(1.0, 0.0, 0.0); 10];

#[test]
fn mixing_and_blending_fit_the_stack() {
    on_a_small_stack(|| {
        let clip = PackedClip3::new(include_bytes!("fixtures/packed-clip-1.bin")).unwrap();
        let (mut pose, mut worlds) = (POSE, [Affine3::IDENTITY; 10]);
        let (played, still) = (PoseLayer::clip(&clip, 0.3), PoseLayer::pose(&POSE));
        let layers = [played, still, played, played.additive(&POSE)];
        rig::mix(&layers, &mut pose).unwrap();
        rig::mix_to_worlds(&layers, &PARENTS, &mut worlds).unwrap();
        rig::blend(&mut pose, &POSE, 0.5, None).unwrap();
        rig::add_layer(&mut pose, &POSE, &POSE, 0.5, None).unwrap();
        assert!(pose != POSE && worlds[9] != Affine3::IDENTITY);
    });
}

#[test]
fn instances_fit_the_stack() {
    on_a_small_stack(|| {
        let mut worlds = [Affine3::IDENTITY; 90];
        solver::solve_instances(&PARENTS, [POSE; 9].as_flattened(), &mut worlds).unwrap();
        assert_eq!(worlds[9].translation().x, 10.0);
    });
}
