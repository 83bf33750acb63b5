//! Many poses of one skeleton, an instance to a lane.

use super::lanes::overlapping_quads;
use super::pipeline::convert_alone;
use super::{NO_PARENT, check_order, solve_checked};
use crate::math::Affine3;
use crate::math::kernels::{USABLE_SQUARE, linear_rows, quat_square, two_over};
use crate::simd::{self, Kernel, Lanes, MAX_WIDTH};
use crate::space::{Blank, Dim3, Local, Placement, SceneError, Space};

/// [`solve`](super::solve) for many poses of one skeleton, such as a crowd.
///
/// It has the same bits, and in 3D it is faster from eight poses on. `locals` and `worlds` hold the
/// first pose's joints, then the next pose's.
///
/// ```
/// use kinetree::solver::{self, NO_PARENT};
/// use kinetree::{Affine3, Transform3};
///
/// let poses = [1.0, 2.0, 3.0].map(|height| [Transform3::from_xyz(0.0, height, 0.0); 2]);
/// let mut worlds = [[Affine3::IDENTITY; 2]; 3];
/// solver::solve_instances(&[NO_PARENT, 0], poses.as_flattened(), worlds.as_flattened_mut())?;
/// assert_eq!(worlds[2][1].translation().y, 6.0);
/// # Ok::<(), kinetree::SceneError>(())
/// ```
///
/// # Errors
/// Those of `solve`. [`SceneError::LengthMismatch`] also if the last pose is incomplete.
#[doc(alias = "crowd", alias = "batch")]
pub fn solve_instances<D: Space, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    worlds: &mut [D::Affine],
) -> Result<(), SceneError> {
    let joints = parents.len();
    SceneError::check_length(
        locals.len().checked_next_multiple_of(joints).unwrap_or(0),
        locals.len(),
    )?;
    SceneError::check_length(locals.len(), worlds.len())?;
    SceneError::check_finite(P::all_finite(locals))?;
    check_order(parents)?;
    if joints > 0 {
        let done = D::solve_instances(parents, locals, worlds).ok_or(SceneError::NonFinite)?;
        for (locals, worlds) in locals[done..].chunks(joints).zip(worlds[done..].chunks_mut(joints))
        {
            solve_checked(parents, locals, worlds)?;
        }
    }
    Ok(())
}

/// Solves as many poses as fill whole vectors, and says how many nodes that was. `None` on overflow.
#[inline]
pub(super) fn in_lanes<P: Placement<Space = Dim3>>(
    parents: &[u32],
    locals: &[P],
    worlds: &mut [Affine3],
) -> Option<usize> {
    if simd::IS_VECTOR_TARGET && !P::IS_AFFINE {
        simd::run(Instances { parents, locals, worlds })
    } else {
        Some(0)
    }
}

struct Instances<'a, P> {
    parents: &'a [u32],
    locals: &'a [P],
    worlds: &'a mut [Affine3],
}

/// The rows of an affine, with an instance to a lane.
type Rows<L> = [[L; 4]; 3];

impl<P: Placement<Space = Dim3>> Kernel for Instances<'_, P> {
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
fn are_finite<L: Lanes>(rows: &Rows<L>) -> bool {
    let ([a, b, c], infinity) = (rows, L::splat(f32::INFINITY));
    let sum = ((a[0] + a[1]) + (a[2] + a[3]))
        + ((b[0] + b[1]) + (b[2] + b[3]))
        + ((c[0] + c[1]) + (c[2] + c[3]));
    // A sum can also overflow from finite values, so a bad one only calls for a closer look.
    let mut is_finite = true;
    if !sum.abs().all_below(infinity) {
        for entry in rows.as_flattened() {
            is_finite &= entry.abs().all_below(infinity);
        }
    }
    is_finite
}

#[inline(always)]
fn identity<L: Lanes>() -> Rows<L> {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    [[one, zero, zero, zero], [zero, one, zero, zero], [zero, zero, one, zero]]
}

/// Turns three quads of each instance into twelve vectors.
#[inline(always)]
fn gather<L: Lanes>(quads_of: impl Fn(usize) -> [[f32; 4]; 3]) -> Rows<L> {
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
fn local_rows<L: Lanes, P: Placement<Space = Dim3>>(
    poses: &[&[P]; MAX_WIDTH],
    joint: usize,
) -> Rows<L> {
    let [[tx, ty, tz, x], [y, z, w, sx], [_, _, sy, sz]] = gather::<L>(
        #[inline(always)]
        |lane| match poses[lane][joint].into() {
            Local::Transform(transform) => overlapping_quads(transform),
            Local::Affine(affine) => affine.rows,
        },
    );
    let square = quat_square([x, y, z, w]);
    if !(L::splat(USABLE_SQUARE.0).all_below(square) & square.all_below(L::splat(USABLE_SQUARE.1)))
    {
        let mut affines = [Affine3::BLANK; MAX_WIDTH];
        for (affine, pose) in affines.iter_mut().zip(&poses[..L::WIDTH]) {
            *affine = convert_alone(pose[joint].into());
        }
        return gather(
            #[inline(always)]
            |lane| affines[lane].rows,
        );
    }
    let [[a, b, c], [d, e, f], [g, h, i]] =
        linear_rows([x, y, z, w], two_over(square), [sx, sy, sz]);
    [[a, b, c, tx], [d, e, f, ty], [g, h, i, tz]]
}

/// The sums of [`kernels::product_row`](crate::math::kernels::product_row). Adding zero is among them, and turns -0 into 0.
#[inline(always)]
fn product_row<L: Lanes>([x, y, z, w]: [L; 4], local: &Rows<L>) -> [L; 4] {
    let mut row = [L::splat(0.0), L::splat(0.0), L::splat(0.0), w];
    for (i, entry) in row.iter_mut().enumerate() {
        *entry = (x * local[0][i] + y * local[1][i]) + (z * local[2][i] + *entry);
    }
    row
}
