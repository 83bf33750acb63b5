//! Locals as a scene stores them: a transform or an affine in each slot.

use core::cell::Cell;

use super::flags::AFFINE;
use crate::simd;
use crate::solver::batch::{Column, Locals};
use crate::space::{Geometry, Local, Placement, Space};

pub(crate) type AffineTail<D> = <D as Geometry<D>>::AffineTail;

/// A scene's locals, each flagged as a transform or an affine.
#[derive(Clone, Copy)]
pub(crate) struct StoredLocals<'a, D: Space, const ALL_AFFINE: bool = false> {
    pub transforms: &'a [D::Transform],
    pub tails: &'a [AffineTail<D>],
    pub flags: &'a [u8],
}

impl<D: Space, const ALL_AFFINE: bool> Column for StoredLocals<'_, D, ALL_AFFINE> {
    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self {
            transforms: self.transforms.window(start, count),
            tails: self.tails.window(start, count),
            flags: self.flags.window(start, count),
        }
    }
}

impl<D: Space, const ALL_AFFINE: bool> Locals<D> for StoredLocals<'_, D, ALL_AFFINE> {
    const ALL_AFFINE: bool = ALL_AFFINE;

    #[inline(always)]
    fn local(self, i: usize) -> Local<D> {
        if self.is_affine(i) {
            Local::Affine(D::join(&self.transforms[i], &self.tails[i]))
        } else {
            Local::Transform(self.transforms[i])
        }
    }

    #[inline(always)]
    fn transform(self, i: usize) -> D::Transform {
        self.transforms[i]
    }

    #[inline(always)]
    fn is_affine(self, i: usize) -> bool {
        ALL_AFFINE || self.flags[i] & AFFINE != 0
    }

    #[inline(always)]
    fn prefetch(self, start: usize, count: usize) {
        simd::prefetch(self.transforms, start, count);
    }
}

/// New locals, each of which is stored in its slot when the solver reads it. The copy then waits for
/// memory while the solver computes.
#[derive(Clone, Copy)]
pub(crate) struct IncomingLocals<'a, D: Space, P> {
    pub new: &'a [P],
    pub transforms: &'a [Cell<D::Transform>],
    pub tails: &'a [Cell<AffineTail<D>>],
}

impl<D: Space, P: Placement<Space = D>> IncomingLocals<'_, D, P> {
    #[inline(always)]
    fn store(self, i: usize) {
        match self.new[i].into() {
            Local::Transform(local) => self.transforms[i].set(local),
            Local::Affine(local) => {
                let (transform, tail) = D::split(&local);
                self.transforms[i].set(transform);
                self.tails[i].set(tail);
            }
        }
    }
}

impl<D: Space, P: Placement<Space = D>> Column for IncomingLocals<'_, D, P> {
    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self {
            new: self.new.window(start, count),
            transforms: self.transforms.window(start, count),
            tails: if P::IS_AFFINE { self.tails.window(start, count) } else { &[] },
        }
    }
}

impl<D: Space, P: Placement<Space = D>> Locals<D> for IncomingLocals<'_, D, P> {
    const ALL_AFFINE: bool = P::IS_AFFINE;

    #[inline(always)]
    fn local(self, i: usize) -> Local<D> {
        self.store(i);
        self.new.local(i)
    }

    #[inline(always)]
    fn transform(self, i: usize) -> D::Transform {
        self.store(i);
        self.new.transform(i)
    }

    #[inline(always)]
    fn prefetch(self, start: usize, count: usize) {
        simd::prefetch(self.new, start, count);
        simd::prefetch(self.transforms, start, count);
    }
}

/// Fills a slot with a local, and returns the flag for its kind.
#[inline(always)]
pub(crate) fn store_local<D: Space>(
    transform: &mut D::Transform,
    tail: &mut AffineTail<D>,
    local: Local<D>,
) -> u8 {
    match local {
        Local::Transform(local) => {
            *transform = local;
            0
        }
        Local::Affine(local) => {
            (*transform, *tail) = D::split(&local);
            AFFINE
        }
    }
}
