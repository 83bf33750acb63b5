//! `world = parent's world * local` in f32 and 3D, a node to a lane.

use super::one_by_one::{convert_alone, one_by_one};
use super::product::{Rows, is_finite, spread_product_row};
use super::transform_lanes::{TransformLanes, are_usable, overlapping_quads};
use crate::math::Affine3;
use crate::math::kernels::{linear_rows, quat_square, two_over};
use crate::simd::{self, Kernel, Lanes, MAX_QUADS, Quad};
use crate::solver::batch::Batch;
use crate::space::{Dim3, Local};

/// Fewer nodes than this are done sooner one by one than as a group.
const FEW: usize = 4;

/// Not inline, so that each kind of batch has one copy of its kernel.
pub(super) fn solve_batch<N: Batch<Dim3>, const WATCH: bool>(nodes: N) -> bool {
    // With no real lanes, the plain loop does the same sums in a fraction of the flash and stack.
    if !simd::IS_VECTOR_TARGET {
        one_by_one::<_, false>(nodes)
    } else if nodes.count() < FEW {
        one_by_one::<_, WATCH>(nodes)
    } else if N::ALL_AFFINE {
        simd::run(AffineProducts::<N, WATCH>(nodes))
    } else {
        simd::run(TransformPipeline::<N, WATCH>(nodes))
    }
}

struct AffineProducts<N, const WATCH: bool>(N);

/// How many nodes are checked at once for a shared parent.
const FAN: usize = 8;

impl<N: Batch<Dim3>, const WATCH: bool> Kernel for AffineProducts<N, WATCH> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        let nodes = self.0.window(0, self.0.count());
        let (whole, mut sum) = (nodes.count() / FAN * FAN, L::splat(0.0));
        for start in (0..whole).step_by(FAN) {
            let group = nodes.window(start, FAN);
            if group.are_siblings() {
                // Read once, the parent stays in registers, already shuffled.
                let parent = group.parent_world(0);
                for i in 0..FAN {
                    set_product::<L, WATCH>(group, i, parent, group.local(i).to_affine(), &mut sum);
                }
            } else {
                multiply_each::<L, WATCH>(group, &mut sum);
            }
        }
        multiply_each::<L, WATCH>(nodes.window(whole, nodes.count() - whole), &mut sum);
        WATCH && is_finite(sum)
    }
}

#[inline(always)]
fn multiply_each<L: Lanes, const WATCH: bool>(nodes: impl Batch<Dim3>, sum: &mut L) {
    for i in 0..nodes.count() {
        set_product::<L, WATCH>(nodes, i, nodes.parent_world(i), nodes.local(i).to_affine(), sum);
    }
}

/// With `WATCH`, also adds the world to `sum` while it is in registers.
#[inline(always)]
fn set_product<L: Lanes, const WATCH: bool>(
    nodes: impl Batch<Dim3>,
    i: usize,
    parent: Affine3,
    local: Affine3,
    sum: &mut L,
) {
    let world = Rows::<L>::new(parent).times(&local);
    nodes.set_world(i, world.to_affine(usize::from(!WATCH)));
    if WATCH {
        *sum = (*sum + world.sum()).settled();
    }
}

struct TransformPipeline<N, const WATCH: bool>(N);

/// How many nodes ahead to prefetch.
const LOOK_AHEAD: usize = 512;

impl<N: Batch<Dim3>, const WATCH: bool> Kernel for TransformPipeline<N, WATCH> {
    type Output = bool;

    /// A pipeline over groups of one node a lane: gather one group, convert the one before, and
    /// multiply the one before that. Products mostly wait for their parents, so the other two stages
    /// go in between them and fill the wait.
    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        macro_rules! stage {
            ($work:expr) => {
                L::stage(
                    #[inline(always)]
                    || $work,
                )
            };
        }

        let nodes = self.0.window(0, self.0.count());
        let rest = nodes.count() % L::WIDTH;
        let alone = if rest < FEW || nodes.count() < L::WIDTH { rest } else { 0 };
        let (end, mut sum) = (nodes.count() - alone, L::splat(0.0));
        if let Some(last) = end.checked_sub(L::WIDTH) {
            // The last group steps back to be full. Computing a world twice gives the same bits.
            // Four lanes never need to, and are spared the comparison.
            let last = if L::WIDTH > FEW { last } else { usize::MAX };
            let group = |start: usize| nodes.window(start.min(last), L::WIDTH);
            let mut groups = [Group::BLANK; 3];
            let [mut ready, mut gathered, mut free] = groups.each_mut();
            stage!(ready.gather::<L>(group(0)));
            stage!(ready.divide::<L>());
            stage!(ready.convert::<L>());
            if end > L::WIDTH {
                stage!(gathered.gather::<L>(group(L::WIDTH)));
            }
            macro_rules! step {
                ($current:expr, $gather:expr) => {
                    let current = $current;
                    stage!(gathered.divide::<L>());
                    stage!(ready.multiply::<L, N, WATCH>(current, 0, &mut sum));
                    $gather;
                    stage!(ready.multiply::<L, N, WATCH>(current, 1, &mut sum));
                    stage!(ready.multiply::<L, N, WATCH>(current, 2, &mut sum));
                    stage!(gathered.convert::<L>());
                    stage!(ready.multiply::<L, N, WATCH>(current, 3, &mut sum));
                    (ready, gathered, free) = (gathered, free, ready);
                };
            }

            // Pairs are always many, and are worth a loop that need not look out for the end.
            let mut left = nodes;
            if N::IN_PAIRS && !nodes.outruns_the_caches() {
                while left.count() >= 3 * L::WIDTH {
                    step!(
                        left.window(0, L::WIDTH),
                        stage!(free.gather::<L>(left.window(2 * L::WIDTH, L::WIDTH)))
                    );
                    left = left.window(L::WIDTH, left.count() - L::WIDTH);
                }
            }
            let mut start = nodes.count() - left.count();
            while start < end {
                step!(
                    group(start),
                    if start + 2 * L::WIDTH < end {
                        if nodes.outruns_the_caches() {
                            nodes.prefetch(start + LOOK_AHEAD, L::WIDTH);
                        }
                        stage!(free.gather::<L>(group(start + 2 * L::WIDTH)));
                    }
                );
                start += L::WIDTH;
            }
        }
        let mut is_rest_finite = false;
        stage!(is_rest_finite = one_by_one::<_, WATCH>(nodes.window(end, alone)));
        WATCH && is_rest_finite && is_finite(sum)
    }
}

/// The vector of a [`Group`] that holds its rotations' squared lengths, and then [`two_over`] those.
const FACTOR: usize = 12;

/// Twelve vectors for one group of nodes: first the numbers of their transforms, a lane to a node,
/// and then the rows of their affines, a quad to a node. The [`FACTOR`] follows them.
#[repr(C, align(32))]
struct Group {
    quads: [[f32; 4]; (FACTOR + 1) * MAX_QUADS],
    holds_transforms: bool,
}

impl Group {
    const BLANK: Self =
        Self { quads: [[0.0; 4]; (FACTOR + 1) * MAX_QUADS], holds_transforms: false };

    #[inline(always)]
    fn get<L: Lanes>(&self, vector: usize) -> L {
        L::load(self.quads[vector * L::QUADS..].as_flattened())
    }

    #[inline(always)]
    fn set<L: Lanes, const N: usize>(&mut self, first: usize, vectors: [L; N]) {
        for (i, vector) in vectors.into_iter().enumerate() {
            vector.store(&mut self.quads[(first + i) * L::QUADS..]);
        }
    }

    #[inline(always)]
    fn gather<L: Lanes>(&mut self, nodes: impl Batch<Dim3>) {
        let mut any_affine = false;
        for i in 0..L::WIDTH {
            any_affine |= nodes.is_affine(i);
        }
        self.holds_transforms = !any_affine && self.gather_transforms(quads_of::<L>(nodes));
        if !self.holds_transforms {
            for i in 0..L::WIDTH {
                let local = match nodes.local(i) {
                    Local::Affine(affine) => affine,
                    transform => convert_alone(transform),
                };
                [self.quads[i], self.quads[L::WIDTH + i], self.quads[2 * L::WIDTH + i]] =
                    local.rows;
            }
        }
    }

    /// False if a rotation needs normalising first.
    #[inline(always)]
    fn gather_transforms<L: Lanes>(&mut self, quads: [[L; 4]; 3]) -> bool {
        let numbers = [L::transpose(quads[0]), L::transpose(quads[1]), L::transpose(quads[2])];
        let TransformLanes {
            translation: [tx, ty, tz],
            rotation: [x, y, z, w],
            scale: [sx, sy, sz],
        } = TransformLanes::from_numbers(numbers);
        let square = quat_square([x, y, z, w]);
        self.set(0, [tx, ty, tz, x, y, z, w, sx, sy, sz]);
        self.set(FACTOR, [square]);
        are_usable(square)
    }

    /// Apart from `gather`, so that the division does not queue up behind the loads.
    #[inline(always)]
    fn divide<L: Lanes>(&mut self) {
        self.set(FACTOR, [two_over(self.get::<L>(FACTOR))]);
    }

    #[inline(always)]
    fn convert<L: Lanes>(&mut self) {
        if !core::mem::take(&mut self.holds_transforms) {
            return;
        }
        let translation: [L; 3] = [self.get(0), self.get(1), self.get(2)];
        let rotation = [self.get(3), self.get(4), self.get(5), self.get(6)];
        let linear =
            linear_rows(rotation, self.get(FACTOR), [self.get(7), self.get(8), self.get(9)]);
        for row in 0..3 {
            let [a, b, c] = linear[row];
            self.set(4 * row, L::transpose([a, b, c, translation[row]]));
        }
    }

    /// Computes the worlds of one `quarter` of the group.
    #[inline(always)]
    fn multiply<L: Lanes, N: Batch<Dim3>, const WATCH: bool>(
        &self,
        nodes: N,
        quarter: usize,
        sum: &mut L,
    ) {
        let first = quarter * L::QUADS;
        if N::IN_PAIRS && L::QUADS == 2 {
            self.multiply_pair::<L, WATCH>(nodes, first, sum);
            return;
        }
        for i in first..first + L::QUADS {
            let rows = [self.quads[i], self.quads[L::WIDTH + i], self.quads[2 * L::WIDTH + i]];
            set_product::<L, WATCH>(nodes, i, nodes.parent_world(i), Affine3 { rows }, sum);
        }
    }

    /// Two nodes at once, a quad to each, which leaves no quad idle.
    #[inline(always)]
    fn multiply_pair<L: Lanes, const WATCH: bool>(
        &self,
        nodes: impl Batch<Dim3>,
        i: usize,
        sum: &mut L,
    ) {
        let local: [L; 3] = [self.get(i / 2), self.get(4 + i / 2), self.get(8 + i / 2)];
        let (mut low, mut high) = (nodes.parent_world(i), nodes.parent_world(i + 1));
        let mut rows = local;
        for (i, row) in rows.iter_mut().enumerate() {
            *row = spread_product_row(L::from_quads([low.rows[i], high.rows[i]]), local);
            // Joining two rows into one store would keep a child waiting for the shuffle.
            let [first, second] = row.to_quads();
            low.rows[i] = Quad::from_array(first).whole().to_array();
            high.rows[i] = Quad::from_array(second).whole().to_array();
        }
        nodes.set_world(i, low);
        nodes.set_world(i + 1, high);
        if WATCH {
            *sum = (*sum + (rows[0] + rows[1] + rows[2])).settled();
        }
    }
}

/// Each transform as three quads, of which the last overlaps; indexed by quad, then by node.
#[inline(always)]
fn quads_of<L: Lanes>(nodes: impl Batch<Dim3>) -> [[L; 4]; 3] {
    let (a, b, c, d) = (split::<L>(nodes, 0), split(nodes, 1), split(nodes, 2), split(nodes, 3));
    [[a[0], b[0], c[0], d[0]], [a[1], b[1], c[1], d[1]], [a[2], b[2], c[2], d[2]]]
}

/// The three quads of the `vector`th node, or pair of nodes.
#[inline(always)]
fn split<L: Lanes>(nodes: impl Batch<Dim3>, vector: usize) -> [L; 3] {
    let (low, high) = (
        overlapping_quads(nodes.transform(vector * L::QUADS)),
        overlapping_quads(nodes.transform((vector + 1) * L::QUADS - 1)),
    );
    // SSE2 would otherwise load two numbers at a time.
    [
        L::from_quads([low[0], high[0]]).whole(),
        L::from_quads([low[1], high[1]]).whole(),
        L::from_quads([low[2], high[2]]),
    ]
}
