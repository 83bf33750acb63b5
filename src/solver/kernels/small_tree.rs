//! Checks and solves a small tree in one kernel, since a pass for each would cost more than the sums.

use core::cell::Cell;

use super::product::Limb;
use super::transform_lanes::{LocalRows, TransformLanes};
use crate::math::kernels::{USABLE_SQUARE, quat_square};
use crate::math::{Affine3, Transform3};
use crate::simd::{self, Kernel, Lanes, StackList};
use crate::solver::batch::as_cells;
use crate::solver::parents::is_late;

/// The most nodes that it takes. The fewest is a quad.
pub(crate) const MOST: usize = 128;

/// False, with nothing written, for another size, for bad input, for a rotation that needs
/// normalising, and for numbers so large that they might overflow. The general way then decides.
#[inline]
pub(super) fn try_solve(parents: &[u32], locals: &[Transform3], worlds: &mut [Affine3]) -> bool {
    simd::IS_VECTOR_TARGET
        && match parents.len() {
            4..=8 => simd::run(SmallTree::<8> { parents, locals, worlds }),
            9..=MOST => simd::run(SmallTree::<MOST> { parents, locals, worlds }),
            _ => false,
        }
}

struct SmallTree<'a, const ROOM: usize> {
    parents: &'a [u32],
    locals: &'a [Transform3],
    worlds: &'a mut [Affine3],
}

impl<const ROOM: usize> Kernel for SmallTree<'_, ROOM> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        let count = self.parents.len();
        assert!((4..=ROOM).contains(&count));
        let (parents, locals) = (self.parents, &self.locals[..count]);
        let worlds = as_cells(&mut self.worlds[..count]);
        let (mut is_ordered, mut extent) = (true, Extent::<L>::new());
        let mut groups = StackList::<_, { MOST / 4 }>::new();
        let groups = groups.refill(
            count.div_ceil(L::WIDTH),
            #[inline(always)]
            |group| {
                let (low, high) = (group * L::WIDTH, (group + 1) * L::WIDTH - 4);
                let mut rows = LocalRows::BLANK;
                L::stage(
                    #[inline(always)]
                    || {
                        let lanes =
                            TransformLanes::<L>::load_quads(quad(locals, low), quad(locals, high));
                        let square = quat_square(lanes.rotation);
                        extent.add(&lanes, square);
                        rows = LocalRows::of(&lanes, square);
                    },
                );
                is_ordered &= are_in_order(parents, low) & are_in_order(parents, high);
                rows
            },
        );
        if !(is_ordered & extent.is_usual()) {
            return false;
        }
        let mut limb = Limb::<L>::new(worlds, 0);
        for (group, rows) in groups.iter().enumerate() {
            // Not a loop, so that the half is a constant.
            push_quad(&mut limb, rows, 0, group * L::WIDTH, parents, worlds);
            if L::QUADS == 2 {
                push_quad(&mut limb, rows, 1, group * L::WIDTH + 4, parents, worlds);
            }
        }
        true
    }
}

/// Solves the nodes of the [`quad`] at `start`, whose locals are in one `half` of each vector of `rows`.
#[inline(always)]
fn push_quad<L: Lanes>(
    limb: &mut Limb<L>,
    rows: &LocalRows,
    half: usize,
    start: usize,
    parents: &[u32],
    worlds: &[Cell<Affine3>],
) {
    let already_done = (start + 4).saturating_sub(parents.len());
    let (parents, worlds) = (quad(parents, start), quad(worlds, start));
    for i in 0..4 {
        if i >= already_done {
            limb.push(rows, 4 * half + i, parents[i], &worlds[i]);
        }
    }
}

/// Four items from `start` on. The last quad steps back to be full.
#[inline(always)]
fn quad<T>(items: &[T], start: usize) -> &[T] {
    items.get(start..start + 4).unwrap_or(&items[items.len() - 4..])
}

/// Bounds on the locals so far, a lane at a time. A number that is not finite leaves a bound so too.
struct Extent<L> {
    /// At least the product of each local's largest scale, and one if they are rigid.
    growth: L,
    /// At least the sum of the translations' lengths.
    reach: L,
    /// One, or zero once a rotation needs normalising.
    usable: L,
}

impl<L: Lanes> Extent<L> {
    #[inline(always)]
    fn new() -> Self {
        Self { growth: L::splat(1.0), reach: L::splat(0.0), usable: L::splat(1.0) }
    }

    #[inline(always)]
    fn add(&mut self, lanes: &TransformLanes<L>, square: L) {
        let ([tx, ty, tz], [sx, sy, sz], one) = (lanes.translation, lanes.scale, L::splat(1.0));
        let growth = ((sx - one).abs() + (sy - one).abs()) + ((sz - one).abs() + one);
        self.growth = self.growth * growth;
        self.reach = (self.reach + tx.abs()) + (ty.abs() + tz.abs());
        let (low, high) = (L::splat(USABLE_SQUARE.0), L::splat(USABLE_SQUARE.1));
        self.usable = self.usable.and(low.below(square).and(square.below(high)));
    }

    /// All lanes together may grow by 2⁸⁸ and reach 2³³, which leaves every world well within f32.
    #[inline(always)]
    fn is_usual(&self) -> bool {
        let shares = self.growth * L::splat(1.0 / (1 << (88 / L::WIDTH)) as f32)
            + self.reach * L::splat(1.0 / (1 << 30) as f32);
        shares.all_below(self.usable)
    }
}

/// Whether the nodes of the [`quad`] at `start` come after their parents.
#[inline(always)]
fn are_in_order(parents: &[u32], start: usize) -> bool {
    let (first, mut any_late) = (start.min(parents.len() - 4), false);
    for (i, &parent) in quad(parents, start).iter().enumerate() {
        any_late |= is_late(first as u32 + i as u32, parent);
    }
    !any_late
}
