//! The random tree of 1,000 nodes, in f64.

use kinetree::{DAffine3, DTransform3, solver};

use crate::harness::{Workload, flatten};
use crate::support::Tree;

const NODES: usize = 1_000;

type GlamLocal = (glam::DVec3, glam::DQuat, glam::DVec3);

pub fn workload() -> Workload {
    let (mut workload, tree) = (Workload::new(1), Tree::random(NODES as u32));
    let locals: Vec<DTransform3> = tree.locals.iter().map(|local| local.as_dtransform3()).collect();
    let glam_locals: Vec<GlamLocal> = (locals.iter())
        .map(|local| {
            let rotation = glam::DQuat::from_array(local.rotation.to_array()).normalize();
            (local.scale.to_array().into(), rotation, local.translation.to_array().into())
        })
        .collect();
    workload.add(
        "kinetree",
        (tree.parents.clone(), locals, vec![DAffine3::IDENTITY; NODES]),
        |(parents, locals, worlds)| solver::solve(parents, locals, worlds).unwrap(),
        |(.., worlds)| flatten(worlds, |world| world.as_affine3().to_cols_array()),
    );
    workload.add(
        "glam",
        (tree.parents, glam_locals, vec![glam::DAffine3::IDENTITY; NODES]),
        |(parents, locals, worlds)| glam_solve(parents, locals, worlds),
        |(.., worlds)| flatten(worlds, |world| world.to_cols_array().map(|number| number as f32)),
    );
    workload
}

fn glam_solve(parents: &[u32], locals: &[GlamLocal], worlds: &mut [glam::DAffine3]) {
    for (i, (&parent, &(scale, rotation, translation))) in parents.iter().zip(locals).enumerate() {
        let local = glam::DAffine3::from_scale_rotation_translation(scale, rotation, translation);
        worlds[i] =
            if parent == solver::NO_PARENT { local } else { worlds[parent as usize] * local };
    }
}
