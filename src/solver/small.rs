//! Checks and solves a small tree in one kernel, since a pass for each would cost more than the sums.

use super::batch::as_cells;
use super::lanes::{Chain, TransformLanes};
use crate::math::kernels::{USABLE_SQUARE, quat_square, two_over};
use crate::math::{Affine3, Transform3};
use crate::simd::{self, Kernel, Lanes, MAX_QUADS};
use crate::space::Blank;

/// The most nodes that it takes. The fewest is a quad.
const MOST: usize = 32;

/// False, with nothing written, for another size, for bad input, and for a rotation that needs
/// normalising. The general way then decides.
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
        let mut affines = [Affine3::BLANK; ROOM];
        let mut is_usual = true;
        for group in 0..ROOM / L::WIDTH {
            let start = group * L::WIDTH;
            if start >= count {
                break;
            }
            // The last quads step back to be full.
            let (low, high) = (start.min(count - 4), (start + L::WIDTH - 4).min(count - 4));
            L::stage(
                #[inline(always)]
                || {
                    let lanes = TransformLanes::<L>::load_quads(&locals[low..], &locals[high..]);
                    let square = quat_square(lanes.rotation);
                    is_usual &= are_usual(&lanes, square);
                    let mut converted = [Affine3::BLANK; 4 * MAX_QUADS];
                    lanes.store_affines(two_over(square), &mut converted);
                    affines[low..][..4].copy_from_slice(&converted[..4]);
                    if L::QUADS == 2 {
                        affines[high..][..4].copy_from_slice(&converted[4..]);
                    }
                },
            );
            is_usual &= are_in_order(parents, low) & are_in_order(parents, high);
        }
        if is_usual {
            let mut chain = Chain::<L>::new(worlds, 0);
            for ((local, &parent), world) in affines.iter().zip(parents).zip(worlds) {
                chain.push(local, parent, world);
            }
        }
        is_usual
    }
}

/// Whether every number is finite and no rotation needs normalising.
#[inline(always)]
fn are_usual<L: Lanes>(lanes: &TransformLanes<L>, square: L) -> bool {
    let ([tx, ty, tz], [sx, sy, sz]) = (lanes.translation, lanes.scale);
    // A finite sum times zero is zero. Any other gives NaN, which is below nothing.
    let square = square + ((tx + ty) + (tz + sx) + (sy + sz)) * L::splat(0.0);
    L::splat(USABLE_SQUARE.0).all_below(square) & square.all_below(L::splat(USABLE_SQUARE.1))
}

/// Whether the four nodes from `first` on come after their parents.
#[inline(always)]
fn are_in_order(parents: &[u32], first: usize) -> bool {
    let (parents, mut is_late) = (&parents[first..][..4], false);
    for (i, &parent) in parents.iter().enumerate() {
        is_late |= super::is_late(first as u32 + i as u32, parent);
    }
    !is_late
}
