//! The lists of nodes that the solver works through.

use core::cell::Cell;

use super::columns::{Column, Locals, Parents};
use crate::simd;
use crate::space::{Local, Space};

/// A list of nodes to compute, each after its parent. `i` is a position in the list.
pub(crate) trait Batch<D: Space>: Copy {
    const ALL_AFFINE: bool;
    /// Whether a node at an odd position is never the child of the one just before it.
    const IN_PAIRS: bool = false;

    fn count(self) -> usize;
    /// A part of the list. Cutting one of a constant length lets the compiler drop bounds checks.
    fn window(self, start: usize, count: usize) -> Self;
    fn local(self, i: usize) -> Local<D>;
    fn is_affine(self, i: usize) -> bool;
    /// The local without a look at its kind, so meaningless for an affine.
    fn transform(self, i: usize) -> D::Transform;
    fn parent_world(self, i: usize) -> D::Affine;
    fn set_world(self, i: usize, world: D::Affine);

    /// Hints that these nodes come soon. They may be past the end.
    #[inline(always)]
    fn prefetch(self, _start: usize, _count: usize) {}

    /// The same list, where `twin` is another window of the list that it came from. The compiler can
    /// then keep one copy of what they share.
    #[inline(always)]
    fn sharing(self, _twin: Self) -> Self {
        self
    }

    /// Whether the nodes, of which there must be some, are known to have one parent.
    #[inline(always)]
    fn are_siblings(self) -> bool {
        false
    }

    /// Whether prefetching pays for its instructions.
    #[inline(always)]
    fn outruns_the_caches(self) -> bool {
        self.count() as u64 > 1 << 17
    }
}

/// Cells let a window of worlds be written while any of them is read as a parent.
pub(crate) fn as_cells<T>(items: &mut [T]) -> &[Cell<T>] {
    Cell::from_mut(items).as_slice_of_cells()
}

/// Every row of three columns, in order.
#[derive(Clone, Copy)]
pub(crate) struct Contiguous<'a, D: Space, L, P> {
    pub locals: L,
    pub parents: P,
    pub worlds: &'a [Cell<D::Affine>],
}

impl<D: Space, L: Locals<D>, P: Parents<D>> Batch<D> for Contiguous<'_, D, L, P> {
    const ALL_AFFINE: bool = L::ALL_AFFINE;

    #[inline(always)]
    fn count(self) -> usize {
        self.worlds.len()
    }

    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self {
            locals: self.locals.window(start, count),
            parents: self.parents.window(start, count),
            worlds: self.worlds.window(start, count),
        }
    }

    #[inline(always)]
    fn local(self, i: usize) -> Local<D> {
        self.locals.local(i)
    }

    #[inline(always)]
    fn transform(self, i: usize) -> D::Transform {
        self.locals.transform(i)
    }

    #[inline(always)]
    fn is_affine(self, i: usize) -> bool {
        self.locals.is_affine(i)
    }

    #[inline(always)]
    fn parent_world(self, i: usize) -> D::Affine {
        self.parents.world(i)
    }

    #[inline(always)]
    fn sharing(self, twin: Self) -> Self {
        Self { parents: self.parents.sharing(twin.parents), ..self }
    }

    #[inline(always)]
    fn are_siblings(self) -> bool {
        self.parents.are_the_same()
    }

    #[inline(always)]
    fn set_world(self, i: usize, world: D::Affine) {
        self.worlds[i].set(world);
    }

    #[inline(always)]
    fn prefetch(self, start: usize, count: usize) {
        self.locals.prefetch(start, count);
        simd::prefetch(self.worlds, start, count);
    }
}

/// The reads of a list that passes each position on to another.
macro_rules! forward_reads {
    (|$this:ident, $i:ident| $nodes:expr, $position:expr) => {
        #[inline(always)]
        fn local($this, $i: usize) -> Local<D> {
            $nodes.local($position)
        }

        #[inline(always)]
        fn transform($this, $i: usize) -> D::Transform {
            $nodes.transform($position)
        }

        #[inline(always)]
        fn is_affine($this, $i: usize) -> bool {
            $nodes.is_affine($position)
        }

        #[inline(always)]
        fn parent_world($this, $i: usize) -> D::Affine {
            $nodes.parent_world($position)
        }
    };
}
pub(in crate::solver) use forward_reads;

/// Some nodes of a list, in the order given.
#[derive(Clone, Copy)]
pub(crate) struct Gathered<'a, N> {
    pub all: N,
    pub slots: &'a [u32],
}

impl<D: Space, N: Batch<D>> Batch<D> for Gathered<'_, N> {
    const ALL_AFFINE: bool = N::ALL_AFFINE;

    forward_reads!(|self, i| self.all, self.slots[i] as usize);

    #[inline(always)]
    fn count(self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        // Cutting the columns to one length lets one bounds check serve them all.
        Self { all: self.all.window(0, self.all.count()), slots: self.slots.window(start, count) }
    }

    #[inline(always)]
    fn set_world(self, i: usize, world: D::Affine) {
        self.all.set_world(self.slots[i] as usize, world);
    }
}

/// Two lists of the same length, a node of each in turn. Windows start and end on even positions.
#[derive(Clone, Copy)]
pub(crate) struct Interleaved<N>(pub N, pub N);

impl<D: Space, N: Batch<D>> Batch<D> for Interleaved<N> {
    const ALL_AFFINE: bool = N::ALL_AFFINE;
    const IN_PAIRS: bool = true;

    forward_reads!(|self, i| if i % 2 == 0 { self.0 } else { self.1 }, i / 2);

    #[inline(always)]
    fn count(self) -> usize {
        2 * self.0.count()
    }

    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self(
            self.0.window(start / 2, count / 2),
            self.1.window(start / 2, count / 2).sharing(self.0),
        )
    }

    #[inline(always)]
    fn set_world(self, i: usize, world: D::Affine) {
        if i % 2 == 0 { self.0 } else { self.1 }.set_world(i / 2, world);
    }

    #[inline(always)]
    fn prefetch(self, start: usize, count: usize) {
        self.0.prefetch(start / 2, count / 2);
        self.1.prefetch(start / 2, count / 2);
    }
}
