//! Transforms with a node to a lane, for those who compute them that way.

use super::product::Limb;
use crate::math::kernels::{USABLE_SQUARE, linear_rows, quat_square, two_over};
use crate::math::{Affine3, Quat, Transform3, Vec3};
use crate::simd::{Lanes, MAX_WIDTH};
use crate::solver::batch::as_cells;
use crate::space::Blank;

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
        Self::from_numbers([L::transpose(quads[0]), L::transpose(quads[1]), L::transpose(quads[2])])
    }

    /// Names the numbers of [`overlapping_quads`].
    #[inline(always)]
    pub(super) fn from_numbers(
        [[tx, ty, tz, x], [y, z, w, sx], [_, _, sy, sz]]: [[L; 4]; 3],
    ) -> Self {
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
        for (row, &[a, b, c]) in linear.iter().enumerate() {
            let quads = by_node([a, b, c, self.translation[row]]);
            // By index, since the compiler does not always see through an array's own iterator.
            for (node, affine) in affines[..L::WIDTH].iter_mut().enumerate() {
                affine.rows[row] = quads[node];
            }
        }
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
    let mut limb = Limb::<L>::new(worlds, first);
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
            limb.push(&locals[i], now[i], &out[i]);
        }
        group.store_affines(factor, next);
        for i in half..L::WIDTH {
            limb.push(&locals[i], now[i], &out[i]);
        }
        (parents, outputs, locals, next) =
            (&parents[L::WIDTH..], &outputs[L::WIDTH..], next, locals);
    }
    for ((local, &parent), output) in locals[..L::WIDTH].iter().zip(parents).zip(outputs) {
        limb.push(local, parent, output);
    }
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

/// Whether no rotation with these squared lengths needs normalising.
#[inline(always)]
pub(super) fn are_usable<L: Lanes>(square: L) -> bool {
    L::splat(USABLE_SQUARE.0).all_below(square) & square.all_below(L::splat(USABLE_SQUARE.1))
}
