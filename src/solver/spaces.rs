//! How each space is solved, and how one slot holds either kind of its locals.

use super::batch::Batch;
use super::{pipeline, small};
use crate::math::{Affine2, Affine3, Quat, Rot2, Transform2, Transform3, Vec2, Vec3};
use crate::space::{Blank, Dim2, Dim3, Floats, Placement, Space};

/// The private supertrait of [`Space`]. `D` is always the implementing type.
pub(crate) trait Solve<D: Space> {
    /// The numbers of an affine for which a transform has no room.
    type AffineTail: Blank;

    /// Lays an affine's numbers out in a transform, which is only a container, and a tail.
    fn split(affine: &D::Affine) -> (D::Transform, Self::AffineTail);
    fn join(transform: &D::Transform, tail: &Self::AffineTail) -> D::Affine;
    /// Writes `world = parent's world * local` for each node in turn.
    fn solve_batch(nodes: impl Batch<D>);

    /// Checks and solves a small tree, or writes nothing and returns false.
    #[inline(always)]
    fn try_solve_small(_parents: &[u32], _locals: &[Transform3], _: &mut [D::Affine]) -> bool {
        false
    }

    /// Solves the first poses of one skeleton, if it has a faster way, and says how many nodes that was.
    fn solve_instances(_: &[u32], _: &[impl Placement<Space = D>], _: &mut [D::Affine]) -> usize {
        0
    }
}

impl Blank for () {
    const BLANK: Self = ();
}

impl Blank for [f32; 2] {
    const BLANK: Self = [0.0; 2];
}

impl Solve<Self> for Dim2 {
    type AffineTail = ();

    #[inline(always)]
    fn split(affine: &Affine2) -> (Transform2, ()) {
        let [[a, b, c], [d, e, f]] = affine.rows;
        (
            Transform2 {
                translation: Vec2::new(a, b),
                rotation: Rot2::from_unit(c, d),
                scale: Vec2::new(e, f),
            },
            (),
        )
    }

    #[inline(always)]
    fn join(transform: &Transform2, (): &()) -> Affine2 {
        let [a, b, c, d, e, f] = transform.floats();
        Affine2 { rows: [[a, b, c], [d, e, f]] }
    }

    #[inline]
    fn solve_batch(nodes: impl Batch<Self>) {
        pipeline::one_by_one(nodes);
    }
}

impl Solve<Self> for Dim3 {
    type AffineTail = [f32; 2];

    #[inline(always)]
    fn split(affine: &Affine3) -> (Transform3, [f32; 2]) {
        let [[a, b, c, d], [e, f, g, h], [i, j, k, l]] = affine.rows;
        (
            Transform3 {
                translation: Vec3::new(a, b, c),
                rotation: Quat::from_xyzw(d, e, f, g),
                scale: Vec3::new(h, i, j),
            },
            [k, l],
        )
    }

    #[inline(always)]
    fn join(transform: &Transform3, &[k, l]: &[f32; 2]) -> Affine3 {
        let [a, b, c, d, e, f, g, h, i, j] = transform.floats();
        Affine3 { rows: [[a, b, c, d], [e, f, g, h], [i, j, k, l]] }
    }

    #[inline]
    fn solve_batch(nodes: impl Batch<Self>) {
        pipeline::in_lanes(nodes);
    }

    #[inline(always)]
    fn try_solve_small(parents: &[u32], locals: &[Transform3], worlds: &mut [Affine3]) -> bool {
        small::try_solve(parents, locals, worlds)
    }

    #[inline]
    fn solve_instances(
        parents: &[u32],
        locals: &[impl Placement<Space = Self>],
        worlds: &mut [Affine3],
    ) -> usize {
        super::instances::in_lanes(parents, locals, worlds)
    }
}
