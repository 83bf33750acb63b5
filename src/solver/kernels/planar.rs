//! Worlds for 2D locals repeated in parallel planes of a 3D parent.

use core::ops::Range;

use crate::math::kernels::depth_terms;
use crate::math::{Affine3, Transform2};
use crate::simd::{self, Arithmetic, Kernel, Lanes, MAX_QUADS, Quad, WWWW, XXXX, YYYY, pick};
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
        let [a, b, c] = L::interleave(rows);
        let mut offsets = [rows; N];
        for (offsets, depth) in offsets.iter_mut().zip(self.depths) {
            let third = L::from_array([0.0, 0.0, 1.0, depth]);
            *offsets = [depth_terms(a, third), depth_terms(b, third), depth_terms(c, third)];
        }
        let [by_x, by_y, ..] = columns([a, b, c]);
        let mut ends = [a; N];
        for (ends, [a, b, c]) in ends.iter_mut().zip(offsets) {
            let (front, back) = (a.shuffle::<{ pick(3, 3, 2, 2) }>(b), b.shuffle::<WWWW>(c));
            *ends = front.shuffle::<{ pick(0, 2, 0, 2) }>(back);
        }
        self.locals.emit(&mut Planes { axes, columns: [by_x, by_y], offsets, ends, worlds });
    }
}

/// What each row of the parent multiplies a local's first row by, and its second.
type Axes<L> = [[L; 3]; 2];

/// Takes locals and writes their worlds in one plane or two, with the same sums as a general product.
/// Only the last addition differs between planes.
pub(crate) struct Planes<'a, L, const N: usize> {
    axes: Axes<L>,
    /// The first two [`columns`] of the parent.
    columns: [L; 2],
    offsets: [[L; 3]; N],
    /// The last of the offsets' [`columns`], with the second row's third number in place of the zero.
    ends: [L; N],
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
            |axes, offsets, i| in_planes(shared_terms(axes, locals(i)), offsets),
        );
    }

    /// [`put`](Self::put) for unscaled locals of one rotation along a line. `start` is
    /// `[x, y, cos, sin]` in every quad, and each `step` adds to its x and y.
    #[inline(always)]
    pub fn put_line(&mut self, range: Range<usize>, start: L, step: L) {
        let [a, b, c] = shared_terms(&self.axes, Self::unscaled(start));
        // Only the last number of each row changes, so one vector holds all that do. Its zero stands
        // for the third number of each.
        let ([by_x, by_y], ends, [first, second, third]) =
            (self.columns, self.ends, self.offsets[0]);
        let mut steps = columns(L::interleave([L::from_quads([[0.0; 4], [1.0; 4]]); 3]))[0];
        // The other numbers are the same in every plane.
        let still = [(a + first).permute::<{ pick(0, 0, 1, 2) }>(), b + second, c + third];
        self.write(
            range,
            #[inline(always)]
            |_, offsets, _| {
                let x = start.permute::<XXXX>() + step.permute::<XXXX>() * steps;
                let y = start.permute::<YYYY>() + step.permute::<YYYY>() * steps;
                let moved = by_x * x + by_y * y;
                steps = steps + L::splat(L::QUADS as f32);
                // Eight lanes have one instruction for each step of `with_ends`, and SSE2 has not.
                if L::QUADS == 2 {
                    return [
                        with_ends(still, moved + ends[0]),
                        with_ends(still, moved + ends[N - 1]),
                    ];
                }
                let shared = [
                    a.shuffle::<{ pick(0, 1, 1, 0) }>(moved),
                    b.shuffle::<{ pick(0, 1, 1, 2) }>(moved),
                    c.shuffle::<{ pick(0, 1, 1, 3) }>(moved),
                ];
                in_planes(shared, offsets)
            },
        );
    }

    /// Poses `[x, y, cos, sin]` as [`put`](Self::put) takes them.
    #[inline(always)]
    pub fn unscaled(poses: L) -> [L; 2] {
        [poses.permute::<{ pick(2, 3, 0, 0) }>(), poses.permute::<{ pick(3, 2, 1, 1) }>()]
    }

    /// Writes one vector of worlds after another. `rows` gives those of the first plane and the last.
    #[inline(always)]
    fn write(
        &mut self,
        range: Range<usize>,
        mut rows: impl FnMut(&Axes<L>, &[[L; 3]; N], usize) -> [[L; 3]; 2],
    ) {
        const { assert!(N <= 2) };
        let Self { axes, offsets, worlds, .. } = self;
        let mut runs = worlds.each_mut().map(|worlds| &mut worlds[range.clone()]);
        let count = runs[0].len();
        if let [near, far] = &mut runs[..] {
            let both = near.chunks_exact_mut(L::QUADS).zip(far.chunks_exact_mut(L::QUADS));
            for (i, (near, far)) in both.enumerate() {
                let rows = rows(axes, offsets, i);
                store(rows[0], near);
                store(rows[1], far);
            }
        } else {
            for (i, worlds) in runs[0].chunks_exact_mut(L::QUADS).enumerate() {
                store(rows(axes, offsets, i)[0], worlds);
            }
        }
        if count % L::QUADS == 1 {
            let rows = rows(axes, offsets, count / L::QUADS);
            for (run, rows) in runs.into_iter().zip(rows) {
                store(rows, core::slice::from_mut(&mut run[count - 1]));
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

/// The worlds in the first plane and the last, from their [`shared_terms`].
#[inline(always)]
fn in_planes<L: Lanes, const N: usize>([a, b, c]: [L; 3], offsets: &[[L; 3]; N]) -> [[L; 3]; 2] {
    let (near, far) = (offsets[0], offsets[N - 1]);
    [[a + near[0], b + near[1], c + near[2]], [a + far[0], b + far[1], c + far[2]]]
}

/// Completes three rows from a vector like [`Planes::ends`]. The first row comes one lane late.
#[inline(always)]
fn with_ends<L: Lanes>([a, b, c]: [L; 3], ends: L) -> [L; 3] {
    [a.shift_in(ends), b.shuffle::<{ pick(0, 1, 1, 2) }>(ends), c.with_w_of(ends)]
}

/// Writes worlds of one plane, at most one for each quad.
#[inline(always)]
fn store<L: Lanes>(rows: [L; 3], worlds: &mut [Affine3]) {
    let mut quads = [[0.0; 4]; 3 * MAX_QUADS];
    for i in 0..3 {
        rows[i].store(&mut quads[i * L::QUADS..]);
    }
    let [a, b, c, d, e, f] = quads;
    let both = [Affine3 { rows: [a, b, c] }, Affine3 { rows: [d, e, f] }];
    worlds.copy_from_slice(&both[..worlds.len()]);
}

/// The columns of rows that are in the order of memory, each with a zero after its first number.
#[inline(always)]
fn columns<L: Lanes>([a, b, c]: [L; 3]) -> [L; 4] {
    L::transpose([a, L::splat(0.0), b, c])
}
