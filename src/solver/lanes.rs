//! Transforms with a node to a lane, for those who compute them that way.

use crate::math::kernels::{linear_rows, product_row, quat_square, two_over};
use crate::math::{Affine3, Quat, Transform3, Vec3};
use crate::simd::{Lanes, MAX_QUADS};
use crate::space::to_index;

#[derive(Clone, Copy)]
pub(crate) struct TransformLanes<L> {
    pub translation: [L; 3],
    pub rotation: [L; 4],
    pub scale: [L; 3],
}

impl<L: Lanes> TransformLanes<L> {
    /// Takes the first [`Lanes::WIDTH`] transforms.
    #[inline(always)]
    pub fn load(transforms: &[Transform3]) -> Self {
        let transforms = &transforms[..L::WIDTH];
        let mut quads = [[L::splat(0.0); 4]; 3];
        for lane in 0..4 {
            let low = overlapping_quads(transforms[lane]);
            let high = overlapping_quads(transforms[L::WIDTH - 4 + lane]);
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
    pub fn store_affines(self, affines: &mut [Affine3]) {
        let linear = linear_rows(self.rotation, two_over(quat_square(self.rotation)), self.scale);
        for (row, [a, b, c]) in linear.into_iter().enumerate() {
            let quads = by_node([a, b, c, self.translation[row]]);
            for (affine, quad) in affines[..L::WIDTH].iter_mut().zip(quads) {
                affine.rows[row] = quad;
            }
        }
    }
}

/// Computes the worlds of the nodes from `first` on, one for each of `locals`.
#[inline(always)]
pub(crate) fn multiply_from<L: Lanes>(
    first: usize,
    locals: &[Affine3],
    parents: &[u32],
    worlds: &mut [Affine3],
) {
    for (i, (local, &parent)) in locals.iter().zip(&parents[first..]).enumerate() {
        let parent = worlds.get(to_index(parent)).unwrap_or(&Affine3::IDENTITY);
        worlds[first + i] = product::<L>(*parent, *local);
    }
}

/// The bits of `parent * local`, as many rows at a time as the lanes hold.
#[inline(always)]
pub(super) fn product<L: Lanes>(parent: Affine3, local: Affine3) -> Affine3 {
    let (local, mut rows) = (local.lanes::<L>(), [[0.0; 4]; 3]);
    product_row(L::load(parent.rows.as_flattened()), local).store(&mut rows);
    if L::QUADS == 1 {
        rows[1] = product_row(L::from_array(parent.rows[1]), local).to_array();
    }
    rows[2] = product_row(L::from_array(parent.rows[2]), local).to_quads()[1];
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
fn by_node<L: Lanes>(numbers: [L; 4]) -> [[f32; 4]; 4 * MAX_QUADS] {
    let [a, b, c, d] = L::transpose(numbers);
    let [a, b, c, d] = [a.to_quads(), b.to_quads(), c.to_quads(), d.to_quads()];
    [a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]]
}
