//! Many poses of one skeleton, an instance to a lane.

use super::one_by_one::convert_alone;
use super::product::is_finite;
use super::transform_lanes::{TransformLanes, are_usable, overlapping_quads};
use crate::math::kernels::{linear_rows, quat_square, two_over};
use crate::math::{Affine3, Transform3};
use crate::simd::{self, Kernel, Lanes, MAX_WIDTH};
use crate::solver::parents::NO_PARENT;
use crate::space::Blank;

/// Solves as many poses as fill whole vectors, and says how many nodes that was. `None` on overflow.
#[inline]
pub(super) fn solve(
    parents: &[u32],
    locals: &[Transform3],
    worlds: &mut [Affine3],
) -> Option<usize> {
    if simd::IS_VECTOR_TARGET { simd::run(Instances { parents, locals, worlds }) } else { Some(0) }
}

struct Instances<'a> {
    parents: &'a [u32],
    locals: &'a [Transform3],
    worlds: &'a mut [Affine3],
}

/// The entries of an affine, row by row, with an instance to a lane.
type Entries<L> = [[L; 4]; 3];

impl Kernel for Instances<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Option<usize> {
        let Self { parents, locals, worlds } = self;
        let (joints, mut done) = (parents.len(), 0);
        while (locals.len() - done) / L::WIDTH >= joints {
            // Slices of the parents' length spare the loop its bounds checks. Four lanes leave the last ones empty.
            let (mut poses, mut outputs) =
                ([&locals[..0]; MAX_WIDTH], <[&mut [Affine3]; MAX_WIDTH]>::default());
            let mut rest = &mut worlds[done..];
            for lane in 0..L::WIDTH {
                poses[lane] = &locals[done + lane * joints..][..joints];
                (outputs[lane], rest) = rest.split_at_mut(joints);
            }
            // Twelve vectors cannot stay in registers. In a place of their own they are at least aligned.
            let mut place = identity::<L>();
            let world = core::hint::black_box(&mut place);
            for (joint, &parent) in parents.iter().enumerate() {
                // Overflow passes down a limb, so its end is the place to look.
                if parent.wrapping_add(1) as usize != joint && !are_finite(world) {
                    return None;
                }
                if parent == NO_PARENT {
                    *world = identity();
                } else if parent as usize + 1 != joint {
                    L::stage(
                        #[inline(always)]
                        || {
                            *world = gather(
                                #[inline(always)]
                                |lane| outputs[lane][parent as usize].rows,
                            )
                        },
                    );
                }
                let mut local = identity();
                L::stage(
                    #[inline(always)]
                    || local = local_rows(&poses, joint),
                );
                for (row, world) in world.iter_mut().enumerate() {
                    L::stage(
                        #[inline(always)]
                        || {
                            *world = product_row(*world, &local);
                            for (lane, vector) in L::transpose(*world).into_iter().enumerate() {
                                for quad in 0..L::QUADS {
                                    outputs[4 * quad + lane][joint].rows[row] =
                                        vector.to_quads()[quad];
                                }
                            }
                        },
                    );
                }
            }
            if !are_finite(world) {
                return None;
            }
            done += L::WIDTH * joints;
        }
        Some(done)
    }
}

#[inline(always)]
fn are_finite<L: Lanes>(rows: &Entries<L>) -> bool {
    let [a, b, c] = rows;
    let sum = ((a[0] + a[1]) + (a[2] + a[3]))
        + ((b[0] + b[1]) + (b[2] + b[3]))
        + ((c[0] + c[1]) + (c[2] + c[3]));
    let mut are_finite = true;
    if !is_finite(sum) {
        for &entry in rows.as_flattened() {
            are_finite &= is_finite(entry);
        }
    }
    are_finite
}

#[inline(always)]
fn identity<L: Lanes>() -> Entries<L> {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    [[one, zero, zero, zero], [zero, one, zero, zero], [zero, zero, one, zero]]
}

/// Turns three quads of each instance into twelve vectors.
#[inline(always)]
fn gather<L: Lanes>(quads_of: impl Fn(usize) -> [[f32; 4]; 3]) -> Entries<L> {
    let mut rows = [[L::splat(0.0); 4]; 3];
    #[allow(clippy::needless_range_loop, reason = "it is the second index")]
    for lane in 0..4 {
        let (low, high) = (quads_of(lane), quads_of(L::WIDTH - 4 + lane));
        for row in 0..3 {
            rows[row][lane] = L::from_quads([low[row], high[row]]);
        }
    }
    [L::transpose(rows[0]), L::transpose(rows[1]), L::transpose(rows[2])]
}

#[inline(always)]
fn local_rows<L: Lanes>(poses: &[&[Transform3]; MAX_WIDTH], joint: usize) -> Entries<L> {
    let TransformLanes { translation: [tx, ty, tz], rotation, scale } =
        TransformLanes::from_numbers(gather::<L>(
            #[inline(always)]
            |lane| overlapping_quads(poses[lane][joint]),
        ));
    let square = quat_square(rotation);
    if !are_usable(square) {
        let mut affines = [Affine3::BLANK; MAX_WIDTH];
        for (affine, pose) in affines.iter_mut().zip(&poses[..L::WIDTH]) {
            *affine = convert_alone(pose[joint].into());
        }
        return gather(
            #[inline(always)]
            |lane| affines[lane].rows,
        );
    }
    let [[a, b, c], [d, e, f], [g, h, i]] = linear_rows(rotation, two_over(square), scale);
    [[a, b, c, tx], [d, e, f, ty], [g, h, i, tz]]
}

/// The sums of [`kernels::product_row`](crate::math::kernels::product_row). Adding zero is among them, and turns -0 into 0.
#[inline(always)]
fn product_row<L: Lanes>([x, y, z, w]: [L; 4], local: &Entries<L>) -> [L; 4] {
    let mut row = [L::splat(0.0), L::splat(0.0), L::splat(0.0), w];
    for (i, entry) in row.iter_mut().enumerate() {
        *entry = (x * local[0][i] + y * local[1][i]) + (z * local[2][i] + *entry);
    }
    row
}
