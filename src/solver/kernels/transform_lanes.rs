//! Transforms with a node to a lane, for those who compute them that way.

use crate::math::kernels::{USABLE_SQUARE, linear_rows, two_over};
use crate::math::{Affine3, Quat, Transform3, Vec3};
use crate::simd::{Lanes, MAX_WIDTH};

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
}

/// The locals of a group as matrices. Their rows stay in the order of their vectors, since gathering
/// each node's costs more shuffles.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct LocalRows([[[f32; 4]; MAX_WIDTH]; 3]);

impl LocalRows {
    pub const BLANK: Self = Self([[[0.0; 4]; MAX_WIDTH]; 3]);

    /// Sets one row of every node.
    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, row: usize, linear: &[[L; 3]; 3], translation: &[L; 3]) {
        let [a, b, c] = linear[row];
        for (i, vector) in L::transpose([a, b, c, translation[row]]).iter().enumerate() {
            vector.store(&mut self.0[row][i * L::QUADS..]);
        }
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, lane: usize) -> Affine3 {
        let (at, [a, b, c]) = (lane % 4 * L::QUADS + lane / 4, &self.0);
        Affine3 { rows: [a[at], b[at], c[at]] }
    }

    /// The bits of `to_affine`, for rotations of about unit length, with this `square`.
    #[inline(always)]
    pub fn of<L: Lanes>(lanes: &TransformLanes<L>, square: L) -> Self {
        let linear = linear_rows(lanes.rotation, two_over(square), lanes.scale);
        let mut rows = Self::BLANK;
        for row in 0..3 {
            rows.set(row, &linear, &lanes.translation);
        }
        rows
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
