//! Worlds for 2D locals repeated in parallel planes of a 3D parent.

use core::ops::Range;

use crate::math::kernels::depth_terms;
use crate::math::{Affine3, Transform2};
use crate::simd::{self, Arithmetic, Kernel, Lanes, MAX_QUADS, Quad, XXXX, YYYY, pick};
use crate::space::Numbers;

/// The 2D local transforms that [`solve_planar_children`](crate::solver::solve_planar_children) takes.
///
/// A reference to a slice, array or vector of [`Transform2`], or the
/// [links of a belt](crate::motion::Belt::links). Sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait PlanarLocals: PlanarSource {}

pub(crate) trait PlanarSource: Copy {
    fn count(self) -> usize;
    fn is_finite(self) -> bool;
    /// Whether every number is known to be below [`MODERATE`].
    fn is_moderate(self) -> bool {
        false
    }
    /// Writes every local to `planes`.
    fn emit<L: Lanes, const N: usize>(self, planes: &mut Planes<'_, L, N>);
}

impl<T: AsRef<[Transform2]> + ?Sized> PlanarLocals for &T {}

impl<T: AsRef<[Transform2]> + ?Sized> PlanarSource for &T {
    fn count(self) -> usize {
        self.as_ref().len()
    }

    fn is_finite(self) -> bool {
        Transform2::all_finite(self.as_ref())
    }

    #[inline(always)]
    fn emit<L: Lanes, const N: usize>(self, planes: &mut Planes<'_, L, N>) {
        let locals = self.as_ref();
        planes.put(
            0..locals.len(),
            #[inline(always)]
            |i| {
                let low = &locals[i * L::QUADS];
                let high = locals.get((i + 1) * L::QUADS - 1).unwrap_or(low);
                let (low, high) = (halves(low), halves(high));
                let (front, back) =
                    (L::from_quads([low[0], high[0]]), L::from_quads([low[1], high[1]]));
                let linear =
                    back.permute::<{ pick(0, 1, 1, 0) }>() * back.permute::<{ pick(2, 3, 2, 3) }>();
                [
                    linear.shuffle::<{ pick(0, 1, 0, 0) }>(front),
                    linear.shuffle::<{ pick(2, 3, 1, 1) }>(front),
                ]
            },
        );
    }
}

/// The first four numbers and the last four.
#[inline(always)]
fn halves(&Transform2 { translation, rotation, scale }: &Transform2) -> [[f32; 4]; 2] {
    let [cos, sin] = rotation.to_array();
    [[translation.x, translation.y, cos, sin], [cos, sin, scale.x, scale.y]]
}

/// A few products of numbers below this add up without overflow.
pub(crate) const MODERATE: f32 = 1e18;

/// Whether the worlds are sure to be finite.
#[inline(always)]
pub(in crate::solver) fn is_moderate(
    parent: &Affine3,
    locals: impl PlanarSource,
    depths: &[f32],
) -> bool {
    let [a, b, c] = parent.lanes::<Quad>();
    (a.abs() + b.abs() + c.abs()).all_below(Quad::splat(MODERATE))
        && depths.iter().all(|depth| depth.abs() < MODERATE)
        && locals.is_moderate()
}

/// `worlds` has one run of `locals.count()` items for each depth.
#[inline]
pub(in crate::solver) fn solve_planes(
    parent: &Affine3,
    locals: impl PlanarSource,
    depths: &[f32],
    worlds: &mut [Affine3],
) {
    let count = locals.count();
    for (i, pair) in depths.chunks(2).enumerate() {
        let (near, far) = worlds[2 * i * count..].split_at_mut(count);
        match *pair {
            [first, second] => simd::run(PlanarProducts {
                parent,
                locals,
                depths: [first, second],
                worlds: [near, far],
            }),
            _ => simd::run(PlanarProducts { parent, locals, depths: [pair[0]], worlds: [near] }),
        }
    }
}

struct PlanarProducts<'a, S, const N: usize> {
    parent: &'a Affine3,
    locals: S,
    depths: [f32; N],
    worlds: [&'a mut [Affine3]; N],
}

impl<S: PlanarSource, const N: usize> Kernel for PlanarProducts<'_, S, N> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (rows, count) = (self.parent.lanes::<L>(), self.locals.count());
        // Equal lengths let one bounds check serve every plane.
        let worlds = self.worlds.map(|worlds| &mut worlds[..count]);
        // A planar local has a minus sign and two zeros in fixed places. They go into the parent, once.
        let mut axes = [rows; 2];
        for (i, row) in rows.into_iter().enumerate() {
            axes[0][i] = row.permute::<XXXX>() * L::from_array([1.0, -1.0, 0.0, 1.0]);
            axes[1][i] = row.permute::<YYYY>() * L::from_array([1.0, 1.0, 0.0, 1.0]);
        }
        let mut offsets = [rows; N];
        for (offsets, depth) in offsets.iter_mut().zip(self.depths) {
            let third = L::from_array([0.0, 0.0, 1.0, depth]);
            *offsets = L::interleave([
                depth_terms(rows[0], third),
                depth_terms(rows[1], third),
                depth_terms(rows[2], third),
            ]);
        }
        let columns = [last_column(axes[0]), last_column(axes[1])];
        self.locals.emit(&mut Planes { axes, columns, offsets, worlds });
    }
}

/// What each row of the parent multiplies a local's first row by, and its second.
type Axes<L> = [[L; 3]; 2];

/// Takes locals and writes their worlds in one plane or two, with the same sums as a general product.
/// Only the last addition differs between planes.
pub(crate) struct Planes<'a, L, const N: usize> {
    axes: Axes<L>,
    /// The [`last_column`] of each axis.
    columns: [L; 2],
    offsets: [[L; 3]; N],
    worlds: [&'a mut [Affine3]; N],
}

impl<L: Lanes, const N: usize> Planes<'_, L, N> {
    /// Writes the worlds in `range`. `locals(i)` gives the `i`th vector of locals, one to a quad, as
    /// `[cos sx, sin sy, x, x]` and `[sin sx, cos sy, y, y]`.
    #[inline(always)]
    pub fn put(&mut self, range: Range<usize>, locals: impl Fn(usize) -> [L; 2]) {
        self.write(
            range,
            #[inline(always)]
            |axes, i| shared_terms(axes, locals(i)),
        );
    }

    /// [`put`](Self::put) for unscaled locals of one rotation along a line. `start` is
    /// `[x, y, cos, sin]` in every quad, and each `step` adds to its x and y.
    #[inline(always)]
    pub fn put_line(&mut self, range: Range<usize>, start: L, step: L) {
        let [a, b, c] = shared_terms(&self.axes, Self::unscaled(start));
        // Only the last number of each row changes, so one vector holds all that do. Its zero stands
        // for the third number of each.
        let [by_x, by_y] = self.columns;
        let mut steps = last_column([L::from_quads([[0.0; 4], [1.0; 4]]); 3]);
        self.write(
            range,
            #[inline(always)]
            |_, _| {
                let x = start.permute::<XXXX>() + step.permute::<XXXX>() * steps;
                let y = start.permute::<YYYY>() + step.permute::<YYYY>() * steps;
                let moved = by_x * x + by_y * y;
                steps = steps + L::splat(L::QUADS as f32);
                [
                    a.shuffle::<{ pick(0, 1, 0, 1) }>(moved),
                    b.shuffle::<{ pick(0, 1, 0, 2) }>(moved),
                    c.shuffle::<{ pick(0, 1, 0, 3) }>(moved),
                ]
            },
        );
    }

    /// Poses `[x, y, cos, sin]` as [`put`](Self::put) takes them.
    #[inline(always)]
    pub fn unscaled(poses: L) -> [L; 2] {
        [poses.permute::<{ pick(2, 3, 0, 0) }>(), poses.permute::<{ pick(3, 2, 1, 1) }>()]
    }

    /// Finishes one vector of [`shared_terms`] after another, in every plane.
    #[inline(always)]
    fn write(&mut self, range: Range<usize>, mut terms: impl FnMut(&Axes<L>, usize) -> [L; 3]) {
        const { assert!(N <= 2) };
        let Self { axes, offsets, worlds, .. } = self;
        let mut runs = worlds.each_mut().map(|worlds| &mut worlds[range.clone()]);
        let count = runs[0].len();
        if let [near, far] = &mut runs[..] {
            let both = near.chunks_exact_mut(L::QUADS).zip(far.chunks_exact_mut(L::QUADS));
            for (i, (near, far)) in both.enumerate() {
                let shared = terms(axes, i);
                finish(shared, offsets[0], near);
                finish(shared, offsets[N - 1], far);
            }
        } else {
            for (i, worlds) in runs[0].chunks_exact_mut(L::QUADS).enumerate() {
                finish(terms(axes, i), offsets[0], worlds);
            }
        }
        if count % L::QUADS == 1 {
            let shared = terms(axes, count / L::QUADS);
            for (run, offsets) in runs.into_iter().zip(offsets) {
                finish(shared, *offsets, core::slice::from_mut(&mut run[count - 1]));
            }
        }
    }
}

/// What a local's worlds in all planes have in common, in the order of memory.
#[inline(always)]
fn shared_terms<L: Lanes>([by_first, by_second]: &Axes<L>, [first, second]: [L; 2]) -> [L; 3] {
    L::interleave([
        by_first[0] * first + by_second[0] * second,
        by_first[1] * first + by_second[1] * second,
        by_first[2] * first + by_second[2] * second,
    ])
}

/// Writes worlds of one plane, at most one for each quad.
#[inline(always)]
fn finish<L: Lanes>(shared: [L; 3], offsets: [L; 3], worlds: &mut [Affine3]) {
    let mut quads = [[0.0; 4]; 3 * MAX_QUADS];
    for i in 0..3 {
        (shared[i] + offsets[i]).store(&mut quads[i * L::QUADS..]);
    }
    let [a, b, c, d, e, f] = quads;
    let both = [Affine3 { rows: [a, b, c] }, Affine3 { rows: [d, e, f] }];
    worlds.copy_from_slice(&both[..worlds.len()]);
}

/// A zero, then the last number of each row, with the rows in the order of memory.
#[inline(always)]
fn last_column<L: Lanes>(rows: [L; 3]) -> L {
    let [a, b, c] = L::interleave(rows);
    L::transpose([L::splat(0.0), a, b, c])[3]
}
