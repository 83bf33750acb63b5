//! Transforms with a node to a lane, for those who compute them that way.

use core::cell::Cell;

use super::batch::as_cells;
use crate::math::kernels::{linear_rows, quat_square, two_over};
use crate::math::{Affine3, Quat, Transform3, Vec3};
use crate::simd::{Lanes, MAX_WIDTH};
use crate::space::{Blank, to_index};

#[derive(Clone, Copy)]
pub(crate) struct TransformLanes<L> {
    pub translation: [L; 3],
    pub rotation: [L; 4],
    pub scale: [L; 3],
}

impl<L: Lanes> TransformLanes<L> {
    #[inline(always)]
    pub fn zeros() -> Self {
        let zero = L::splat(0.0);
        Self { translation: [zero; 3], rotation: [zero; 4], scale: [zero; 3] }
    }

    /// Takes the first [`Lanes::WIDTH`] transforms.
    #[inline(always)]
    pub fn load(transforms: &[Transform3]) -> Self {
        Self::load_quads(transforms, &transforms[L::WIDTH - 4..])
    }

    /// Takes four transforms for each quad. One quad takes only `low`.
    #[inline(always)]
    pub(super) fn load_quads(low: &[Transform3], high: &[Transform3]) -> Self {
        let (low, high) = (&low[..4], &high[..4]);
        let mut quads = [[L::splat(0.0); 4]; 3];
        for lane in 0..4 {
            let low = overlapping_quads(low[lane]);
            let high = overlapping_quads(high[lane]);
            for part in 0..3 {
                quads[part][lane] = L::from_quads([low[part], high[part]]);
            }
        }
        let [tx, ty, tz, x] = L::transpose(quads[0]);
        let [y, z, w, sx] = L::transpose(quads[1]);
        let [_, _, sy, sz] = L::transpose(quads[2]);
        Self { translation: [tx, ty, tz], rotation: [x, y, z, w], scale: [sx, sy, sz] }
    }

    /// Fills the first [`Lanes::WIDTH`] transforms.
    #[inline(always)]
    pub fn store(self, transforms: &mut [Transform3]) {
        let Self { translation: [tx, ty, tz], rotation: [x, y, z, w], scale: [sx, sy, sz] } = self;
        let (first, second) = (by_node([tx, ty, tz, x]), by_node([y, z, w, sx]));
        let third = by_node([w, sx, sy, sz]);
        for (i, transform) in transforms[..L::WIDTH].iter_mut().enumerate() {
            let ([tx, ty, tz, x], [y, z, w, sx], [_, _, sy, sz]) = (first[i], second[i], third[i]);
            *transform = Transform3 {
                translation: Vec3::new(tx, ty, tz),
                rotation: Quat::from_xyzw(x, y, z, w),
                scale: Vec3::new(sx, sy, sz),
            };
        }
    }

    /// The bits of `to_affine`, for rotations of about unit length. Fills the first
    /// [`Lanes::WIDTH`] affines.
    #[inline(always)]
    pub(super) fn store_affines(&self, factor: L, affines: &mut [Affine3]) {
        let linear = linear_rows(self.rotation, factor, self.scale);
        for (row, [a, b, c]) in linear.into_iter().enumerate() {
            let quads = by_node([a, b, c, self.translation[row]]);
            for (affine, quad) in affines[..L::WIDTH].iter_mut().zip(quads) {
                affine.rows[row] = quad;
            }
        }
    }
}

/// A world in registers. With two quads to a vector, the first holds two rows and the second is idle.
#[derive(Clone, Copy)]
struct Rows<L>([L; 3]);

impl<L: Lanes> Rows<L> {
    /// The identity if there is no such world.
    #[inline(always)]
    fn of(worlds: &[Cell<Affine3>], index: usize) -> Self {
        let Affine3 { rows } = worlds.get(index).map_or(Affine3::IDENTITY, Cell::get);
        Self([L::load(rows.as_flattened()), L::from_array(rows[1]), L::from_array(rows[2])])
    }

    #[inline(always)]
    fn times(self, local: [L; 3]) -> Self {
        let [a, b, c] = self.0;
        Self([bulk_product_row(a, local), bulk_product_row(b, local), bulk_product_row(c, local)])
    }

    #[inline(always)]
    fn to_affine(self) -> Affine3 {
        let mut rows = [[0.0; 4]; 3];
        self.0[0].store(&mut rows);
        if L::QUADS == 1 {
            rows[1] = self.0[1].to_array();
        }
        rows[2] = self.0[2].to_array();
        Affine3 { rows }
    }
}

/// Computes the worlds of the nodes from `first` on, as far as `groups` and `parents` go.
#[inline(always)]
pub(crate) fn solve_groups<L: Lanes>(
    first: usize,
    groups: &[TransformLanes<L>],
    parents: &[u32],
    worlds: &mut [Affine3],
) {
    let worlds = as_cells(&mut worlds[..parents.len()]);
    let mut chain = Chain::<L>::new(worlds, first);
    let (mut parents, mut outputs) = (&parents[first..], &worlds[first..]);
    let mut buffers = [[Affine3::BLANK; MAX_WIDTH]; 2];
    let [mut locals, mut next] = buffers.each_mut();
    let Some((head, later)) = groups.split_first() else { return };
    head.store_affines(two_over(quat_square(head.rotation)), locals);
    // Each product waits for its parent's. The next group's conversion goes in between and fills the wait.
    for group in later {
        let (now, half) = (&parents[..L::WIDTH], L::WIDTH / 2);
        let out = &outputs[..L::WIDTH];
        let factor = two_over(quat_square(group.rotation));
        for i in 0..half {
            chain.push(&locals[i], now[i], &out[i]);
        }
        group.store_affines(factor, next);
        for i in half..L::WIDTH {
            chain.push(&locals[i], now[i], &out[i]);
        }
        (parents, outputs, locals, next) =
            (&parents[L::WIDTH..], &outputs[L::WIDTH..], next, locals);
    }
    for ((local, &parent), output) in locals[..L::WIDTH].iter().zip(parents).zip(outputs) {
        chain.push(local, parent, output);
    }
}

/// Multiplies consecutive nodes by their parents' worlds.
pub(super) struct Chain<'a, L> {
    worlds: &'a [Cell<Affine3>],
    previous: u32,
    world: Rows<L>,
}

impl<'a, L: Lanes> Chain<'a, L> {
    /// A chain whose next node is `first`.
    #[inline(always)]
    pub fn new(worlds: &'a [Cell<Affine3>], first: usize) -> Self {
        let previous = first.wrapping_sub(1);
        Self { worlds, previous: previous as u32, world: Rows::of(worlds, previous) }
    }

    #[inline(always)]
    pub fn push(&mut self, local: &Affine3, parent: u32, output: &Cell<Affine3>) {
        // Down a limb the parent is still in registers, which halves the wait for it.
        if parent != self.previous {
            rarely();
            self.world = Rows::of(self.worlds, to_index(parent));
        }
        self.world = self.world.times(local.lanes());
        output.set(self.world.to_affine());
        self.previous = self.previous.wrapping_add(1);
    }
}

/// The bits of `parent * local`, as many rows at a time as the lanes hold.
#[inline(always)]
pub(super) fn product<L: Lanes>(parent: Affine3, local: Affine3) -> Affine3 {
    let (local, mut rows) = (local.lanes::<L>(), [[0.0; 4]; 3]);
    bulk_product_row(L::load(parent.rows.as_flattened()), local).store(&mut rows);
    if L::QUADS == 1 {
        rows[1] = bulk_product_row(L::from_array(parent.rows[1]), local).to_array();
    }
    rows[2] = bulk_product_row(L::from_array(parent.rows[2]), local).to_quads()[1];
    Affine3 { rows }
}

/// A transform as three quads, of which the last overlaps.
#[inline(always)]
pub(super) fn overlapping_quads(transform: Transform3) -> [[f32; 4]; 3] {
    let Transform3 { translation: t, rotation: q, scale: s } = transform;
    [[t.x, t.y, t.z, q.x], [q.y, q.z, q.w, s.x], [q.w, s.x, s.y, s.z]]
}

/// Four numbers of each node, as a quad for each node.
#[inline(always)]
fn by_node<L: Lanes>(numbers: [L; 4]) -> [[f32; 4]; MAX_WIDTH] {
    let [a, b, c, d] = L::transpose(numbers);
    let [a, b, c, d] = [a.to_quads(), b.to_quads(), c.to_quads(), d.to_quads()];
    [a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]]
}

/// [`product_row`](crate::math::kernels::product_row) on a kernel's own lanes, as [`Lanes::spread`] requires.
#[inline(always)]
pub(super) fn bulk_product_row<L: Lanes>(parent: L, [first, second, third]: [L; 3]) -> L {
    let [x, y, z, w] = parent.spread();
    (x * first + y * second) + (z * third + w)
}

/// Moves its caller's branch out of the straight line of code.
#[cold]
#[inline]
fn rarely() {}
