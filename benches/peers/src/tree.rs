//! Random trees in which every node, or every `stride`th, has a new local.

use glam::Affine3A;
use kinetree::solver::{self, Job};
use kinetree::{Affine3, Transform3};
use rayon::prelude::*;

use crate::engines::{Bevy, Scenix};
use crate::harness::{Workload, flatten};
use crate::support::{Tree, blank_worlds};

pub struct GlamLocal {
    rotation: glam::Quat,
    translation: glam::Vec3,
    scale: glam::Vec3,
}

impl GlamLocal {
    pub fn new(local: &Transform3) -> Self {
        Self {
            rotation: glam::Quat::from_array(local.rotation.to_array()),
            translation: local.translation.to_array().into(),
            scale: local.scale.to_array().into(),
        }
    }
}

pub fn workload(nodes: u32, stride: usize) -> Workload {
    let tree = Tree::random(nodes);
    let changing: Vec<usize> = (0..nodes as usize).step_by(stride).collect();
    let new_locals: Vec<Transform3> = changing.iter().map(|&node| tree.locals[node]).collect();
    // The scene graphs start from other values, so that the check sees whether they took the new ones.
    let mut before = tree.clone();
    changing.iter().for_each(|&node| before.locals[node] = Transform3::IDENTITY);
    let mut workload = Workload::new(1);

    workload.add(
        "kinetree",
        (tree.clone(), blank_worlds(nodes as usize)),
        |(tree, worlds)| solver::solve(&tree.parents, &tree.locals, worlds).unwrap(),
        |(_, worlds)| flatten(worlds, Affine3::to_cols_array),
    );

    let (mut scene, ids) = before.to_scene();
    let ids: Vec<_> = changing.iter().map(|&node| ids[node]).collect();
    scene.set_locals(&ids, &vec![Transform3::IDENTITY; ids.len()]).unwrap();
    let changed_worlds = scene.solve().changed().len();
    workload.add(
        "kinetree-scene",
        (scene, ids, new_locals.clone()),
        |(scene, ids, locals)| {
            scene.set_locals(ids, locals).unwrap();
            scene.solve();
        },
        |(scene, ..)| flatten(scene.solve().worlds(), Affine3::to_cols_array),
    );

    if nodes >= 100_000 && stride == 1 {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        workload.add(
            "kinetree-2threads",
            (tree.clone(), blank_worlds(nodes as usize)),
            move |(tree, worlds)| {
                let run_all = |jobs: &mut [Job<_>]| jobs.par_iter_mut().for_each(Job::run);
                pool.install(|| {
                    solver::solve_parallel(&tree.parents, &tree.locals, worlds, 2, run_all)
                })
                .unwrap();
            },
            |(_, worlds)| flatten(worlds, Affine3::to_cols_array),
        );
    }

    let locals: Vec<GlamLocal> = tree.locals.iter().map(GlamLocal::new).collect();
    workload.add(
        "glam",
        (tree.parents.clone(), locals, vec![Affine3A::IDENTITY; nodes as usize]),
        |(parents, locals, worlds)| glam_solve(parents, locals, worlds),
        |(.., worlds)| flatten(worlds, Affine3A::to_cols_array),
    );

    let locals: Vec<_> = new_locals.iter().map(Bevy::local).collect();
    workload.add(
        "bevy",
        Bevy::new(&before, &changing),
        move |bevy| bevy.update(&locals),
        |bevy| bevy.worlds(),
    );
    let locals: Vec<_> = new_locals.iter().map(Scenix::local).collect();
    workload.add(
        "scenix",
        Scenix::new(&before, &changing),
        move |scenix| scenix.update(&locals),
        |scenix| scenix.worlds(),
    );
    workload.add_copy(changed_worlds);
    workload
}

#[inline]
pub fn glam_solve(parents: &[u32], locals: &[GlamLocal], worlds: &mut [Affine3A]) {
    for (i, (&parent, local)) in parents.iter().zip(locals).enumerate() {
        let local = Affine3A::from_scale_rotation_translation(
            local.scale,
            local.rotation,
            local.translation,
        );
        // Faster than giving roots an identity parent to save the branch.
        worlds[i] =
            if parent == solver::NO_PARENT { local } else { worlds[parent as usize] * local };
    }
}
