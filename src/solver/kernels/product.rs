//! `parent * local` in 3D, as many rows at a time as the lanes hold.

use core::cell::Cell;

use super::transform_lanes::LocalRows;
use crate::math::Affine3;
use crate::simd::Lanes;
use crate::space::to_index;

/// A world in registers. With two quads to a vector, the first holds two rows and the second is idle.
#[derive(Clone, Copy)]
pub(super) struct Rows<L>([L; 3]);

impl<L: Lanes> Rows<L> {
    #[inline(always)]
    pub fn new(Affine3 { rows }: Affine3) -> Self {
        Self([L::load(rows.as_flattened()), L::from_array(rows[1]), L::from_array(rows[2])])
    }

    /// The identity if there is no such world.
    #[inline(always)]
    fn of(worlds: &[Cell<Affine3>], index: usize) -> Self {
        Self::new(worlds.get(index).map_or(Affine3::IDENTITY, Cell::get))
    }

    #[inline(always)]
    pub fn times(self, local: &Affine3) -> Self {
        let ([a, b, c], local) = (self.0, local.lanes());
        Self([
            spread_product_row(a, local),
            spread_product_row(b, local),
            spread_product_row(c, local),
        ])
    }

    /// It is not finite if any number is not.
    #[inline(always)]
    pub fn sum(self) -> L {
        let [a, b, c] = self.0;
        if L::QUADS == 1 { a + b + c } else { a + c }
    }

    /// Every `quad` of the last row is the same. Where nothing else reads the upper one, taking it is
    /// faster, since the compiler then keeps the product at full width.
    #[inline(always)]
    pub fn to_affine(self, quad: usize) -> Affine3 {
        let mut rows = [[0.0; 4]; 3];
        self.0[0].store(&mut rows);
        if L::QUADS == 1 {
            rows[1] = self.0[1].to_array();
        }
        rows[2] = self.0[2].to_quads()[quad];
        Affine3 { rows }
    }
}

/// Multiplies consecutive nodes by their parents' worlds.
pub(super) struct Limb<'a, L> {
    worlds: &'a [Cell<Affine3>],
    previous: u32,
    world: Rows<L>,
}

impl<'a, L: Lanes> Limb<'a, L> {
    /// A limb whose next node is `first`.
    #[inline(always)]
    pub fn new(worlds: &'a [Cell<Affine3>], first: usize) -> Self {
        let previous = first.wrapping_sub(1);
        Self { worlds, previous: previous as u32, world: Rows::of(worlds, previous) }
    }

    /// Solves the next node, which is in this `lane` of its group.
    #[inline(always)]
    pub fn push(&mut self, locals: &LocalRows, lane: usize, parent: u32, output: &Cell<Affine3>) {
        // Down a limb the parent is still in registers, which halves the wait for it.
        if parent != self.previous {
            rarely();
            self.world = Rows::of(self.worlds, to_index(parent));
        }
        // Read after the branch, and used at full width, each row is one load.
        self.world = self.world.times(&locals.get::<L>(lane));
        self.world.0[2] = self.world.0[2].settled();
        output.set(self.world.to_affine(0));
        self.previous = self.previous.wrapping_add(1);
    }
}

/// [`product_row`](crate::math::kernels::product_row) on a kernel's own lanes, as [`Lanes::spread`] requires.
#[inline(always)]
pub(crate) fn spread_product_row<L: Lanes>(parent: L, [first, second, third]: [L; 3]) -> L {
    let [x, y, z, w] = parent.spread();
    (x * first + y * second) + (z * third + w)
}

/// A sum can also overflow from finite values, so a bad one only calls for a closer look.
#[inline(always)]
pub(super) fn is_finite<L: Lanes>(sum: L) -> bool {
    sum.abs().all_below(L::splat(f32::INFINITY))
}

/// Moves its caller's branch out of the straight line of code.
#[cold]
#[inline]
fn rarely() {}
