//! A list of nodes that are scattered over more memory than the caches hold.

use super::batch::{Batch, Contiguous, Gathered, Indexed, Locals, forward_reads};
use super::kernels::per_space::Kernels;
use crate::simd;
use crate::space::{Local, Space};

/// How many nodes ahead a node's own data is asked for.
const FAR: usize = 40;
/// How many nodes ahead its parent's world is asked for. By then the parent's index has arrived.
const NEAR: usize = 16;
/// Up to this many slots stay in the caches.
const CACHED: usize = 1 << 12;

type Slots<'a, D, L> = Contiguous<'a, D, L, Indexed<'a, D>>;

/// Computes the worlds of `slots`. `transforms` is the memory that `all` reads its locals from.
#[inline]
pub(crate) fn solve_scattered<'a, D: Kernels, L: Locals<D>>(
    all: Slots<'a, D, L>,
    transforms: &'a [D::Transform],
    mut slots: &'a [u32],
) {
    if all.count() > CACHED && slots.len() > 2 * FAR {
        let (most, last) = slots.split_at(slots.len() - FAR);
        let (near, far) = (&slots[NEAR..], &slots[FAR..]);
        D::solve_batch::<false>(Scattered {
            nodes: Gathered { all, slots: most },
            transforms,
            near,
            far,
        });
        slots = last;
    }
    D::solve_batch::<false>(Gathered { all, slots });
}

/// Asks for a later node's data with each world that it writes. Asking for a group's at once would
/// stall, since a core can wait for only a few lines.
#[derive(Clone, Copy)]
struct Scattered<'a, D: Space, L> {
    nodes: Gathered<'a, Slots<'a, D, L>>,
    transforms: &'a [D::Transform],
    near: &'a [u32],
    far: &'a [u32],
}

impl<D: Space, L: Locals<D>> Batch<D> for Scattered<'_, D, L> {
    const ALL_AFFINE: bool = L::ALL_AFFINE;

    forward_reads!(|self, i| self.nodes, i);

    #[inline(always)]
    fn count(self) -> usize {
        self.nodes.count()
    }

    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self {
            nodes: self.nodes.window(start, count),
            near: &self.near[start..][..count],
            far: &self.far[start..][..count],
            ..self
        }
    }

    #[inline(always)]
    fn set_world(self, i: usize, world: D::Affine) {
        self.nodes.set_world(i, world);
        let Contiguous { parents: Indexed { parents, .. }, worlds, .. } = self.nodes.all;
        let far = self.far[i] as usize;
        simd::prefetch_item(self.transforms, far);
        simd::prefetch_item(worlds, far);
        simd::prefetch(parents, far, 1);
        simd::prefetch_item(worlds, parents[self.near[i] as usize] as usize);
    }
}
