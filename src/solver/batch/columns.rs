//! Where the solver finds each node's local and its parent's world.

use core::cell::Cell;

use crate::simd;
use crate::space::{Blank, Local, Placement, Space};

/// A column with one item for each node.
pub(crate) trait Column: Copy {
    fn window(self, start: usize, count: usize) -> Self;
}

pub(crate) trait Locals<D: Space>: Column {
    const ALL_AFFINE: bool;

    fn local(self, i: usize) -> Local<D>;
    fn transform(self, i: usize) -> D::Transform;
    fn prefetch(self, start: usize, count: usize);

    /// Only a column that holds both kinds need look.
    #[inline(always)]
    fn is_affine(self, _i: usize) -> bool {
        Self::ALL_AFFINE
    }
}

pub(crate) trait Parents<D: Space>: Column {
    fn world(self, i: usize) -> D::Affine;
    fn are_the_same(self) -> bool;

    /// See [`Batch::sharing`](super::Batch::sharing).
    #[inline(always)]
    fn sharing(self, _twin: Self) -> Self {
        self
    }
}

impl<T> Column for &[T] {
    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        &self[start..][..count]
    }
}

impl<D: Space, P: Placement<Space = D>> Locals<D> for &[P] {
    const ALL_AFFINE: bool = P::IS_AFFINE;

    #[inline(always)]
    fn local(self, i: usize) -> Local<D> {
        self[i].into()
    }

    #[inline(always)]
    fn transform(self, i: usize) -> D::Transform {
        match self.local(i) {
            Local::Transform(transform) => transform,
            Local::Affine(_) => Blank::BLANK,
        }
    }

    #[inline(always)]
    fn prefetch(self, start: usize, count: usize) {
        simd::prefetch(self, start, count);
    }
}

/// Parents given by their indices among all the worlds.
#[derive(Clone, Copy)]
pub(crate) struct Indexed<'a, D: Space> {
    pub parents: &'a [u32],
    pub worlds: &'a [Cell<D::Affine>],
    /// The parent of a root. Choosing between two references needs no branch.
    pub identity: &'a Cell<D::Affine>,
}

impl<D: Space> Column for Indexed<'_, D> {
    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self { parents: self.parents.window(start, count), ..self }
    }
}

impl<D: Space> Parents<D> for Indexed<'_, D> {
    #[inline(always)]
    fn world(self, i: usize) -> D::Affine {
        self.worlds.get(self.parents[i] as usize).unwrap_or(self.identity).get()
    }

    #[inline(always)]
    fn sharing(self, twin: Self) -> Self {
        Self { parents: self.parents, ..twin }
    }

    #[inline(always)]
    fn are_the_same(self) -> bool {
        self.parents.iter().fold(0, |differences, parent| differences | (parent ^ self.parents[0]))
            == 0
    }
}

/// The same parent for every node.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a, D: Space>(pub &'a D::Affine);

impl<D: Space> Column for Shared<'_, D> {
    #[inline(always)]
    fn window(self, _: usize, _: usize) -> Self {
        self
    }
}

impl<D: Space> Parents<D> for Shared<'_, D> {
    #[inline(always)]
    fn world(self, _: usize) -> D::Affine {
        *self.0
    }

    #[inline(always)]
    fn are_the_same(self) -> bool {
        true
    }
}
