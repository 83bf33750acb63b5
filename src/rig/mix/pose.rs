//! Poses of either space, into lanes and out of them.

use core::ops::Range;

use crate::math::quat_lanes as quats;
use crate::math::{Transform2, Transform3};
use crate::rig::block::{BLOCK_JOINTS, Block};
use crate::rig::space::{BySpace, PerSpace, Posing, all_finite};
use crate::rig::{RigError, RigSpace};
use crate::simd::{Lanes, MAX_WIDTH, StackList};
use crate::solver::TransformLanes;
use crate::space::{Dim2, Dim3};

/// A weight or a mask for the translations, the rotations and the scales of a group of joints.
pub(super) type Parts<L> = [L; 3];

pub(super) type Pose<'a> = BySpace<&'a [Transform2], &'a [Transform3]>;
pub(super) type PoseMut<'a> = BySpace<&'a mut [Transform2], &'a mut [Transform3]>;

impl<'a> PerSpace for Pose<'a> {
    type In<D: RigSpace> = &'a [D::Transform];
}

impl<'a> PerSpace for PoseMut<'a> {
    type In<D: RigSpace> = &'a mut [D::Transform];
}

impl Pose<'_> {
    pub(super) fn check(self, joints: usize) -> Result<(), RigError> {
        let (length, is_finite) = match self {
            Self::Planar(pose) => (pose.len(), all_finite(pose)),
            Self::Spatial(pose) => (pose.len(), all_finite(pose)),
        };
        RigError::check_length(joints, length)?;
        RigError::check_finite(is_finite)
    }

    /// The greatest magnitude of a translation or a scale.
    pub(super) fn magnitude(self) -> f32 {
        // Positive floats are in the order of their bits, and integers compare in lanes.
        let greatest = |bits: u32, number: f32| bits.max(number.abs().to_bits());
        f32::from_bits(
            self.fold(0, |bits, t, s| {
                s.into_iter().fold(t.into_iter().fold(bits, greatest), greatest)
            }),
        )
    }

    /// A bound from below, of at most 1, on the magnitudes of the scales that are not zero.
    pub(super) fn least_scale(self) -> f32 {
        // Taking one from the bits wraps zero, which divides nothing, round to the top.
        let least = |bits: u32, scale: f32| bits.min(scale.abs().to_bits().wrapping_sub(1));
        f32::from_bits(
            self.fold(1f32.to_bits(), |bits, _, scale| scale.into_iter().fold(bits, least)),
        )
    }

    /// Over each joint's translation and scale.
    #[inline(always)]
    fn fold(self, start: u32, step: impl Fn(u32, [f32; 3], [f32; 3]) -> u32) -> u32 {
        match self {
            Self::Planar(pose) => pose.iter().fold(start, |bits, local| {
                step(
                    bits,
                    local.translation.extend(0.0).to_array(),
                    local.scale.extend(1.0).to_array(),
                )
            }),
            Self::Spatial(pose) => pose.iter().fold(start, |bits, local| {
                step(bits, local.translation.to_array(), local.scale.to_array())
            }),
        }
    }

    /// Fills `block` with `count` groups of the joints from `first` on, with unit rotations.
    #[inline(always)]
    pub(super) fn load<L: Lanes>(self, first: usize, count: usize, block: &mut Block<L>) {
        let (whole, end) = (self.in_3d(first), first + count * L::WIDTH);
        let whole = &whole[..(whole.len() / L::WIDTH).min(count) * L::WIDTH];
        let mut rest = Converted::new();
        if first + whole.len() < end {
            self.convert(first + whole.len()..end, &mut rest);
        }
        load_groups(whole, rest.as_mut_slice(), block);
    }

    /// The joints from `first` on that need no converting.
    #[inline(always)]
    fn in_3d(&self, first: usize) -> &[Transform3] {
        match self {
            Self::Planar(_) => &[],
            Self::Spatial(pose) => &pose[first..],
        }
    }

    /// Joints past the end are the identity.
    #[inline(never)]
    fn convert(self, joints: Range<usize>, locals: &mut Converted) {
        locals.refill(joints.len(), |i| {
            match self {
                Self::Planar(pose) => pose.get(joints.start + i).map(|&local| Dim2::into_3d(local)),
                Self::Spatial(pose) => pose.get(joints.start + i).copied(),
            }
            .unwrap_or(Transform3::IDENTITY)
        });
    }
}

type Converted = StackList<Transform3, BLOCK_JOINTS>;

/// Fills `block` with the whole groups of `head` and then of `tail`, with unit rotations.
/// It is out of line, for all paths to share one copy.
#[inline(always)]
pub(super) fn load_groups<L: Lanes>(
    head: &[Transform3],
    tail: &[Transform3],
    block: &mut Block<L>,
) {
    L::apart(
        #[inline(always)]
        || {
            let groups = block.refill(
                (head.len() + tail.len()) / L::WIDTH,
                #[inline(always)]
                |group| {
                    let at = group * L::WIDTH;
                    let locals =
                        if at < head.len() { &head[at..] } else { &tail[at - head.len()..] };
                    TransformLanes::load(&locals[..L::WIDTH])
                },
            );
            // In the loop above, this would make the compiler load the numbers one by one.
            for group in groups {
                group.rotation = quats::unit(group.rotation);
            }
        },
    );
}

impl PoseMut<'_> {
    #[inline(always)]
    pub(super) fn as_pose(&self) -> Pose<'_> {
        match self {
            Self::Planar(pose) => BySpace::Planar(pose),
            Self::Spatial(pose) => BySpace::Spatial(pose),
        }
    }

    /// Writes the joints from `first` on. With `moved`, the parts outside it keep their bits.
    #[inline(always)]
    pub(super) fn store<L: Lanes>(
        &mut self,
        first: usize,
        mixed: &TransformLanes<L>,
        moved: Option<&Parts<L>>,
    ) {
        if let Self::Spatial(pose) = self {
            if let Some(whole) = pose.get_mut(first..first + L::WIDTH) {
                return match moved {
                    Some(&moved) => select(moved, *mixed, TransformLanes::load(whole)).store(whole),
                    None => mixed.store(whole),
                };
            }
        }
        let mut locals = [Transform3::IDENTITY; MAX_WIDTH];
        mixed.store(&mut locals);
        let [t, r, s] = moved.copied().unwrap_or([L::splat(1.0); 3]);
        self.store_each(first, &locals[..L::WIDTH], [t.to_quads(), r.to_quads(), s.to_quads()]);
    }

    #[inline(never)]
    fn store_each(&mut self, first: usize, locals: &[Transform3], moved: Parts<[[f32; 4]; 2]>) {
        fn write<D: RigSpace>(
            pose: &mut [D::Transform],
            locals: &[Transform3],
            moved: Parts<[[f32; 4]; 2]>,
        ) {
            for (lane, (local, &mixed)) in pose.iter_mut().zip(locals).enumerate() {
                let is_moved = |part: usize| moved[part].as_flattened()[lane].to_bits() != 0;
                let mut mixed = D::from_3d(mixed);
                let (old, new) = (D::parts(local), D::parts(&mut mixed));
                *old.0 = if is_moved(0) { *new.0 } else { *old.0 };
                *old.1 = if is_moved(1) { *new.1 } else { *old.1 };
                *old.2 = if is_moved(2) { *new.2 } else { *old.2 };
            }
        }

        match self {
            Self::Planar(pose) => write::<Dim2>(&mut pose[first..], locals, moved),
            Self::Spatial(pose) => write::<Dim3>(&mut pose[first..], locals, moved),
        }
    }
}

#[inline(always)]
pub(super) fn select<L: Lanes>(
    mask: Parts<L>,
    yes: TransformLanes<L>,
    mut no: TransformLanes<L>,
) -> TransformLanes<L> {
    for i in 0..3 {
        no.translation[i] = mask[0].select(yes.translation[i], no.translation[i]);
        no.scale[i] = mask[2].select(yes.scale[i], no.scale[i]);
    }
    TransformLanes { rotation: quats::select(mask[1], yes.rotation, no.rotation), ..no }
}

/// Adds the parts whose weight is not zero to a mask.
#[inline(always)]
pub(super) fn mark<L: Lanes>(moved: &mut Parts<L>, weights: Parts<L>) {
    for (moved, weight) in moved.iter_mut().zip(weights) {
        *moved = moved.select(*moved, L::splat(0.0).below(weight.abs()));
    }
}
