//! `world = parent's world * local`, with no lanes.

use crate::solver::batch::Batch;
use crate::space::{Local, Numbers, Space};

/// With `WATCH`, it says whether the worlds are finite.
#[inline(always)]
pub(super) fn one_by_one<D: Space, const WATCH: bool>(nodes: impl Batch<D>) -> bool {
    let mut is_finite = WATCH;
    for i in 0..nodes.count() {
        let world = nodes.parent_world(i) * nodes.local(i).to_affine();
        is_finite = is_finite && world.is_finite();
        nodes.set_world(i, world);
    }
    is_finite
}

/// Out of line, to keep the kernels small.
#[cold]
#[inline(never)]
pub(super) fn convert_alone<D: Space>(local: Local<D>) -> D::Affine {
    local.to_affine()
}
