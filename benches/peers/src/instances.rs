//! The worlds of 16 poses of one 64-joint skeleton.

use glam::Affine3A;
use kinetree::{Affine3, Transform3, solver};

use crate::character::{JOINTS, parents};
use crate::harness::{Workload, flatten};
use crate::support::{Random, blank_worlds};
use crate::tree::{GlamLocal, glam_solve};

const NODES: usize = 16 * JOINTS;

pub fn workload() -> Workload {
    let (mut workload, mut random) = (Workload::new(1), Random(1));
    let locals: Vec<Transform3> = (0..NODES).map(|_| random.transform()).collect();
    let glam_locals: Vec<GlamLocal> = locals.iter().map(GlamLocal::new).collect();
    workload.add(
        "kinetree",
        (parents(), locals, blank_worlds(NODES)),
        |(parents, locals, worlds)| solver::solve_instances(parents, locals, worlds).unwrap(),
        |(.., worlds)| flatten(worlds, Affine3::to_cols_array),
    );
    workload.add(
        "glam",
        (parents(), glam_locals, vec![Affine3A::IDENTITY; NODES]),
        |(parents, locals, worlds)| {
            for (locals, worlds) in locals.chunks(JOINTS).zip(worlds.chunks_mut(JOINTS)) {
                glam_solve(parents, locals, worlds);
            }
        },
        |(.., worlds)| flatten(worlds, Affine3A::to_cols_array),
    );
    workload
}
