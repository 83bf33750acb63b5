//! How each space is solved, and how one slot holds either kind of its locals.

use super::batch::Batch;
use super::{pipeline, small};
use crate::math::{
    Affine2, Affine3, DAffine2, DAffine3, DQuat, DRot2, DTransform2, DTransform3, DVec2, DVec3,
    Quat, Rot2, Transform2, Transform3, Vec2, Vec3,
};
use crate::space::{Blank, DDim2, DDim3, Dim2, Dim3, Placement, Space};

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
    /// `None` on overflow.
    fn solve_instances(
        _: &[u32],
        _: &[impl Placement<Space = D>],
        _: &mut [D::Affine],
    ) -> Option<usize> {
        Some(0)
    }
}

impl Blank for () {
    const BLANK: Self = ();
}

impl Blank for [f32; 2] {
    const BLANK: Self = [0.0; 2];
}

impl Blank for [f64; 2] {
    const BLANK: Self = [0.0; 2];
}

macro_rules! planar_slots {
    ($vector:ident, $rotation:ident, $transform:ident, $affine:ident) => {
        type AffineTail = ();

        #[inline(always)]
        fn split(affine: &$affine) -> ($transform, ()) {
            let [[a, b, c], [d, e, f]] = affine.rows;
            (
                $transform {
                    translation: $vector::new(a, b),
                    rotation: $rotation::from_unit(c, d),
                    scale: $vector::new(e, f),
                },
                (),
            )
        }

        #[inline(always)]
        fn join(transform: &$transform, (): &()) -> $affine {
            let ([a, b], [c, d]) =
                (transform.translation.to_array(), transform.rotation.to_array());
            let [e, f] = transform.scale.to_array();
            $affine { rows: [[a, b, c], [d, e, f]] }
        }
    };
}

macro_rules! spatial_slots {
    ($float:ident, $vector:ident, $rotation:ident, $transform:ident, $affine:ident) => {
        type AffineTail = [$float; 2];

        #[inline(always)]
        fn split(affine: &$affine) -> ($transform, [$float; 2]) {
            let [[a, b, c, d], [e, f, g, h], [i, j, k, l]] = affine.rows;
            (
                $transform {
                    translation: $vector::new(a, b, c),
                    rotation: $rotation::from_xyzw(d, e, f, g),
                    scale: $vector::new(h, i, j),
                },
                [k, l],
            )
        }

        #[inline(always)]
        fn join(transform: &$transform, &[k, l]: &[$float; 2]) -> $affine {
            let ([a, b, c], [h, i, j]) =
                (transform.translation.to_array(), transform.scale.to_array());
            let [d, e, f, g] = transform.rotation.to_array();
            $affine { rows: [[a, b, c, d], [e, f, g, h], [i, j, k, l]] }
        }
    };
}

impl Solve<Self> for Dim2 {
    planar_slots!(Vec2, Rot2, Transform2, Affine2);

    #[inline]
    fn solve_batch(nodes: impl Batch<Self>) {
        pipeline::one_by_one(nodes);
    }
}

impl Solve<Self> for Dim3 {
    spatial_slots!(f32, Vec3, Quat, Transform3, Affine3);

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
    ) -> Option<usize> {
        super::instances::in_lanes(parents, locals, worlds)
    }
}

impl Solve<Self> for DDim2 {
    planar_slots!(DVec2, DRot2, DTransform2, DAffine2);

    #[inline]
    fn solve_batch(nodes: impl Batch<Self>) {
        pipeline::one_by_one(nodes);
    }
}

impl Solve<Self> for DDim3 {
    spatial_slots!(f64, DVec3, DQuat, DTransform3, DAffine3);

    #[inline]
    fn solve_batch(nodes: impl Batch<Self>) {
        super::double::solve_batch(nodes);
    }
}
