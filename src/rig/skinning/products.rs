//! A 3D palette in lanes, a joint to a quad.

use crate::math::Affine3;
use crate::simd::{self, Kernel, Lanes, StackList};
use crate::solver::spread_product_row;
use crate::space::Space;

/// How many products wait on the stack until all are known to be finite. A larger skin is multiplied twice.
pub(super) const ROOM: usize = 256;

/// False, with nothing written, in another space, for bad input, and for products whose sum
/// overflows. The general way then decides.
#[inline]
pub(super) fn try_write<D: Space, M: From<D::Affine>>(
    worlds: &[D::Affine],
    joints: impl Iterator<Item = usize> + Clone,
    inverse_binds: &[D::Affine],
    out: &mut [M],
) -> bool {
    simd::IS_VECTOR_TARGET
        && D::AS_AFFINE3.is_some()
        && !out.is_empty()
        && out.len() == inverse_binds.len()
        && simd::run(Products::<D, _, M> { worlds, joints, inverse_binds, out })
}

struct Products<'a, D: Space, J, M> {
    worlds: &'a [D::Affine],
    joints: J,
    inverse_binds: &'a [D::Affine],
    out: &'a mut [M],
}

impl<D: Space, J: Iterator<Item = usize> + Clone, M: From<D::Affine>> Kernel
    for Products<'_, D, J, M>
{
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        if L::QUADS == 1 { self.write::<L, ROOM>() } else { self.write::<L, { ROOM / 2 }>() }
    }
}

impl<D: Space, J: Iterator<Item = usize> + Clone, M: From<D::Affine>> Products<'_, D, J, M> {
    #[inline(always)]
    fn write<L: Lanes, const VECTORS: usize>(self) -> bool {
        let Some((as_affine3, from_affine3)) = D::AS_AFFINE3 else { return false };
        let (worlds, inverse_binds) = (as_affine3(self.worlds), as_affine3(self.inverse_binds));
        let (mut room, mut odd) = (StackList::<[L; 3], VECTORS>::new(), [L::splat(0.0); 3]);
        if inverse_binds.len() <= ROOM {
            let mut joints = self.joints;
            let is_sound =
                multiply(worlds, &mut joints, inverse_binds, self.out, &mut room, &mut odd)
                    && joints.next().is_none();
            if is_sound {
                store(room.as_mut_slice(), &odd, self.out, from_affine3);
            }
            return is_sound;
        }
        let mut is_rehearsal = true;
        loop {
            let (mut joints, mut left) = (self.joints.clone(), inverse_binds.len());
            for (binds, out) in inverse_binds.chunks(ROOM).zip(self.out.chunks_mut(ROOM)) {
                left -= binds.len();
                if !multiply(worlds, &mut joints, binds, out, &mut room, &mut odd)
                    || (left == 0 && joints.next().is_some())
                {
                    return false;
                }
                if !is_rehearsal {
                    store(room.as_mut_slice(), &odd, out, from_affine3);
                }
            }
            if !core::mem::take(&mut is_rehearsal) {
                return true;
            }
        }
    }
}

/// Says whether the products are surely finite. A factor that is not leaves its mark on its product.
#[inline(always)]
fn multiply<L: Lanes, M, const VECTORS: usize>(
    worlds: &[Affine3],
    joints: &mut impl Iterator<Item = usize>,
    binds: &[Affine3],
    out: &[M],
    products: &mut StackList<[L; 3], VECTORS>,
    odd: &mut [L; 3],
) -> bool {
    let (mut sum, mut chunks) = ([L::splat(0.0); 3], binds.chunks_exact(L::QUADS));
    let rest = chunks.remainder();
    products.refill(
        chunks.len(),
        #[inline(always)]
        |vector| {
            // In a crowd, the cache has lost these entries since the last frame.
            simd::prefetch(out, vector * L::QUADS, L::QUADS);
            let (Some(binds), low) = (chunks.next(), next_world(worlds, joints)) else {
                unreachable!()
            };
            let high = if L::QUADS == 2 { next_world(worlds, joints) } else { low };
            product([low, high], [&binds[0], &binds[L::QUADS - 1]], &mut sum)
        },
    );
    if let [bind] = rest {
        *odd = product([next_world(worlds, joints); 2], [bind; 2], &mut sum);
    }
    (sum[0] + sum[1] + sum[2]).abs().all_below(L::splat(f32::INFINITY))
}

#[inline(always)]
fn next_world<'a>(worlds: &'a [Affine3], joints: &mut impl Iterator<Item = usize>) -> &'a Affine3 {
    match worlds.get(joints.next().unwrap_or(usize::MAX)) {
        Some(world) => world,
        None => missing(),
    }
}

/// Stands for a joint that is missing or out of range, and spoils the sum.
#[cold]
#[inline]
fn missing() -> &'static Affine3 {
    &Affine3 { rows: [[f32::NAN; 4]; 3] }
}

#[inline(always)]
fn product<L: Lanes>(worlds: [&Affine3; 2], binds: [&Affine3; 2], sum: &mut [L; 3]) -> [L; 3] {
    let ([a, b, c], bind) = (side_by_side::<L>(worlds), side_by_side(binds));
    let rows =
        [spread_product_row(a, bind), spread_product_row(b, bind), spread_product_row(c, bind)];
    *sum = [sum[0] + rows[0], sum[1] + rows[1], sum[2] + rows[2]];
    rows
}

/// One quad takes only `low`.
#[inline(always)]
fn side_by_side<L: Lanes>([low, high]: [&Affine3; 2]) -> [L; 3] {
    [
        L::from_quads([low.rows[0], high.rows[0]]),
        L::from_quads([low.rows[1], high.rows[1]]),
        L::from_quads([low.rows[2], high.rows[2]]),
    ]
}

#[inline(always)]
fn store<L: Lanes, A, M: From<A>>(
    products: &[[L; 3]],
    odd: &[L; 3],
    out: &mut [M],
    from_affine3: fn(Affine3) -> A,
) {
    let (even, rest) = out.split_at_mut(products.len() * L::QUADS);
    for (entries, rows) in even.chunks_exact_mut(L::QUADS).zip(products) {
        for (quad, entry) in entries.iter_mut().enumerate() {
            *entry = M::from(from_affine3(affine_in(rows, quad)));
        }
    }
    if let [entry] = rest {
        *entry = M::from(from_affine3(affine_in(odd, 0)));
    }
}

#[inline(always)]
fn affine_in<L: Lanes>([a, b, c]: &[L; 3], quad: usize) -> Affine3 {
    Affine3 { rows: [a.to_quads()[quad], b.to_quads()[quad], c.to_quads()[quad]] }
}
