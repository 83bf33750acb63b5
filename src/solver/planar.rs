//! Worlds for 2D locals repeated in parallel planes of a 3D parent.

use crate::math::kernels::depth_terms;
use crate::math::{Affine3, Transform2};
use crate::simd::{self, Kernel, Lanes, MAX_QUADS, XXXX, YYYY, pick};
use crate::space::Numbers;

/// The locals that [`solve_planar_children`](super::solve_planar_children) takes: a
/// reference to a slice, array or vector of [`Transform2`], or the
/// [links of a belt](crate::motion::Belt::links). Sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait PlanarLocals: Source {}

// cargo-semver-checks takes a new name here for a new supertrait.
pub(crate) trait Source: Copy {
    fn count(self) -> usize;
    fn is_finite(self) -> bool;
    /// Writes every local to `planes`, in rising order.
    fn emit<L: Lanes, const N: usize>(self, planes: &mut Planes<'_, L, N>);
}

impl<T: AsRef<[Transform2]> + ?Sized> PlanarLocals for &T {}

impl<T: AsRef<[Transform2]> + ?Sized> Source for &T {
    fn count(self) -> usize {
        self.as_ref().len()
    }

    fn is_finite(self) -> bool {
        Transform2::all_finite(self.as_ref())
    }

    #[inline(always)]
    fn emit<L: Lanes, const N: usize>(self, planes: &mut Planes<'_, L, N>) {
        for (i, group) in self.as_ref().chunks(L::QUADS).enumerate() {
            let (low, high) = (halves(&group[0]), halves(&group[group.len() - 1]));
            let (front, back) =
                (L::from_quads([low[0], high[0]]), L::from_quads([low[1], high[1]]));
            let linear =
                back.permute::<{ pick(0, 1, 1, 0) }>() * back.permute::<{ pick(2, 3, 2, 3) }>();
            planes.put(
                i * L::QUADS,
                linear.shuffle::<{ pick(0, 1, 0, 0) }>(front),
                linear.shuffle::<{ pick(2, 3, 1, 1) }>(front),
            );
        }
    }
}

/// The first four numbers and the last four.
#[inline(always)]
fn halves(&Transform2 { translation, rotation, scale }: &Transform2) -> [[f32; 4]; 2] {
    let [cos, sin] = rotation.to_array();
    [[translation.x, translation.y, cos, sin], [cos, sin, scale.x, scale.y]]
}

/// `worlds` has one run of `locals.count()` items for each depth.
#[inline]
pub(super) fn solve_planes(
    parent: &Affine3,
    locals: impl Source,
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

impl<S: Source, const N: usize> Kernel for PlanarProducts<'_, S, N> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (rows, count) = (self.parent.lanes::<L>(), self.locals.count());
        // Equal lengths let one bounds check serve every plane.
        let worlds = self.worlds.map(|worlds| &mut worlds[..count]);
        let mut planes = Planes { by_first: rows, by_second: rows, offsets: [rows; N], worlds };
        // A planar local has a minus sign and two zeros in fixed places. They go into the parent, once.
        for (i, row) in rows.into_iter().enumerate() {
            planes.by_first[i] = row.permute::<XXXX>() * L::from_array([1.0, -1.0, 0.0, 1.0]);
            planes.by_second[i] = row.permute::<YYYY>() * L::from_array([1.0, 1.0, 0.0, 1.0]);
        }
        for (offsets, depth) in planes.offsets.iter_mut().zip(self.depths) {
            let third = L::from_array([0.0, 0.0, 1.0, depth]);
            *offsets = L::interleave([
                depth_terms(rows[0], third),
                depth_terms(rows[1], third),
                depth_terms(rows[2], third),
            ]);
        }
        self.locals.emit(&mut planes);
    }
}

/// Takes locals and writes their worlds, with the same sums as a general product. Only the last
/// addition differs between planes.
pub(crate) struct Planes<'a, L, const N: usize> {
    by_first: [L; 3],
    by_second: [L; 3],
    offsets: [[L; 3]; N],
    worlds: [&'a mut [Affine3]; N],
}

impl<L: Lanes, const N: usize> Planes<'_, L, N> {
    /// Writes the worlds from `index` on, a local to a quad, as far as there is room. The quads are
    /// `[cos sx, sin sy, x, x]` and `[sin sx, cos sy, y, y]`.
    #[inline(always)]
    pub fn put(&mut self, index: usize, first: L, second: L) {
        let shared = L::interleave([
            self.by_first[0] * first + self.by_second[0] * second,
            self.by_first[1] * first + self.by_second[1] * second,
            self.by_first[2] * first + self.by_second[2] * second,
        ]);
        let mut quads = [[[0.0; 4]; 3 * MAX_QUADS]; N];
        for (quads, offsets) in quads.iter_mut().zip(self.offsets) {
            for i in 0..3 {
                (shared[i] + offsets[i]).store(&mut quads[i * L::QUADS..]);
            }
        }
        let count = self.worlds[0].len();
        if L::QUADS == 2 && index < count && index + 1 < count {
            for (worlds, [a, b, c, d, e, f]) in self.worlds.iter_mut().zip(quads) {
                (worlds[index].rows, worlds[index + 1].rows) = ([a, b, c], [d, e, f]);
            }
        } else {
            for (worlds, [a, b, c, ..]) in self.worlds.iter_mut().zip(quads) {
                worlds[index].rows = [a, b, c];
            }
        }
    }
}
