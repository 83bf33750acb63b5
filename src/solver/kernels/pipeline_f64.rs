//! `world = parent's world * local` in f64 and 3D, four nodes at a time.

use super::one_by_one::{convert_alone, one_by_one};
use crate::math::DAffine3;
use crate::math::in_f64::kernels::{
    USABLE_SQUARE, linear_rows, product_row, quat_square, two_over,
};
use crate::simd::lanes_f64::{Arithmetic, Lanes};
use crate::simd::{self, Kernel};
use crate::solver::batch::Batch;
use crate::space::DDim3;

const GROUP: usize = 4;
/// The groups that are converted before any is multiplied, so that their divisions overlap.
const BLOCK: usize = 4;

pub(super) fn solve_batch<N: Batch<DDim3>, const WATCH: bool>(nodes: N) -> bool {
    if simd::IS_VECTOR_TARGET {
        simd::run(Groups::<N, WATCH>(nodes))
    } else {
        one_by_one::<_, false>(nodes)
    }
}

struct Groups<N, const WATCH: bool>(N);

impl<N: Batch<DDim3>, const WATCH: bool> Kernel for Groups<N, WATCH> {
    type Output = bool;

    #[inline(always)]
    fn run<L: simd::Lanes>(self) -> bool {
        let nodes = self.0.window(0, self.0.count());
        let zero = L::Double::splat(0.0);
        // Kept in memory, the rows are aligned and leave the registers to the products.
        let mut buffer = [[[zero; 3]; GROUP]; BLOCK];
        let buffer = core::hint::black_box(&mut buffer);
        let (whole, mut start, mut sum) = (nodes.count() / GROUP * GROUP, 0, zero);
        while start < whole {
            let groups = &mut buffer[..BLOCK.min((whole - start) / GROUP)];
            let mut converted = 0;
            for (group, locals) in groups.iter_mut().enumerate() {
                let nodes = nodes.window(start + group * GROUP, GROUP);
                if !gather(nodes, locals) {
                    converted |= 1 << group;
                    for (i, rows) in locals.iter_mut().enumerate() {
                        *rows = convert_alone(nodes.local(i)).lanes();
                    }
                }
            }
            for (group, locals) in groups.iter_mut().enumerate() {
                if converted >> group & 1 == 0 {
                    convert(locals);
                }
            }
            for locals in groups {
                let nodes = nodes.window(start, GROUP);
                for (i, &local) in locals.iter().enumerate() {
                    let [a, b, c] = nodes.parent_world(i).lanes();
                    let [a, b, c] =
                        [product_row(a, local), product_row(b, local), product_row(c, local)];
                    sum = sum + (a + b + c);
                    nodes.set_world(
                        i,
                        DAffine3 { rows: [a.to_array(), b.to_array(), c.to_array()] },
                    );
                }
                start += GROUP;
            }
        }
        one_by_one::<_, WATCH>(nodes.window(whole, nodes.count() - whole))
            && sum.abs().all_below(L::Double::splat(f64::INFINITY))
    }
}

/// Writes the nodes' numbers, a node to a lane. False if there is an affine, or a rotation that needs normalising.
#[inline(always)]
fn gather<L: Lanes>(nodes: impl Batch<DDim3>, numbers: &mut [[L; 3]; GROUP]) -> bool {
    let [a, b, c, d] =
        [nodes.transform(0), nodes.transform(1), nodes.transform(2), nodes.transform(3)];
    // Two numbers that lie side by side in memory, for each of the four nodes.
    macro_rules! pair {
        ($first:ident.$i:ident, $second:ident.$j:ident) => {
            L::from_array([a.$first.$i, a.$second.$j, c.$first.$i, c.$second.$j])
                .unzip(L::from_array([b.$first.$i, b.$second.$j, d.$first.$i, d.$second.$j]))
        };
    }
    let ([tx, ty], [tz, x]) =
        (pair!(translation.x, translation.y), pair!(translation.z, rotation.x));
    let ([y, z], [w, sx]) = (pair!(rotation.y, rotation.z), pair!(rotation.w, scale.x));
    let ([sy, sz], square) = (pair!(scale.y, scale.z), quat_square([x, y, z, w]));
    (numbers[0], numbers[1], numbers[2]) = ([tx, ty, tz], [sx, sy, sz], [x, y, z]);
    (numbers[3][0], numbers[3][1]) = (w, two_over(square));
    let any_affine =
        nodes.is_affine(0) | nodes.is_affine(1) | nodes.is_affine(2) | nodes.is_affine(3);
    L::splat(USABLE_SQUARE.0).all_below(square)
        & square.all_below(L::splat(USABLE_SQUARE.1))
        & !any_affine
}

/// Turns what [`gather`] wrote into each node's rows.
#[inline(always)]
fn convert<L: Lanes>(locals: &mut [[L; 3]; GROUP]) {
    let [translation, scale, [x, y, z], [w, factor, _]] = *locals;
    for (row, [a, b, c]) in linear_rows([x, y, z, w], factor, scale).into_iter().enumerate() {
        for (local, quad) in locals.iter_mut().zip(L::transpose([a, b, c, translation[row]])) {
            local[row] = quad;
        }
    }
}
