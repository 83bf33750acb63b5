//! A skeleton of either space as retargeting sees it: in 3D and f64, with the model itself as joint 0.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::once;

use crate::math::{DAffine3, DQuat, DTransform3, DVec3};
use crate::rig::{GenericSkeleton, RigError, RigSpace, SkeletonStorage};
use crate::solver::NO_PARENT;
use crate::space::to_index;

pub(super) const MODEL: usize = 0;

/// A joint's world, and its rotation. A mirror counts as a half turn and a scale of -1, which commutes with all.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub affine: DAffine3,
    pub rotation: DQuat,
}

impl Frame {
    pub const IDENTITY: Self = Self { affine: DAffine3::IDENTITY, rotation: DQuat::IDENTITY };

    pub const fn place(&self) -> DVec3 {
        self.affine.translation()
    }

    /// The frame of a child whose scale has the signs of `signs`.
    pub fn child(&self, local: &DTransform3, signs: DVec3) -> Self {
        let rotation = self.rotation * local.rotation * half_turn_in(signs);
        Self { affine: self.affine * local.to_affine(), rotation: rotation.normalize_or_identity() }
    }
}

/// The rotation that is left of a scale's signs once a factor of -1 is taken out.
pub(super) fn half_turn_in(scale: DVec3) -> DQuat {
    let [x, y, z] = scale.to_array().map(|factor| factor < 0.0);
    let part = |is_axis: bool| f64::from(u8::from(is_axis));
    if x == y && y == z {
        DQuat::IDENTITY
    } else {
        DQuat::from_xyzw(part(y == z), part(z == x), part(x == y), 0.0)
    }
}

pub(super) fn widen<D: RigSpace>(local: D::Transform) -> DTransform3 {
    let local = D::into_3d(local).as_dtransform3();
    local.with_rotation(local.rotation.normalize_or_identity())
}

#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub parents: Vec<usize>,
    pub names: Vec<String>,
    pub rest: Vec<DTransform3>,
    pub reference: Vec<DTransform3>,
    /// In the reference pose.
    pub frames: Vec<Frame>,
    pub is_planar: bool,
}

impl Figure {
    pub fn of<D: RigSpace>(
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
    ) -> Result<Self, RigError> {
        let parent = |&parent: &u32| if parent == NO_PARENT { MODEL } else { to_index(parent) + 1 };
        let name = |joint| skeleton.name(joint).unwrap_or_default().into();
        let pose = |pose: &[D::Transform]| {
            once(DTransform3::IDENTITY).chain(pose.iter().copied().map(widen::<D>)).collect()
        };
        let mut figure = Self {
            parents: once(MODEL).chain(skeleton.parents().iter().map(parent)).collect(),
            names: once(String::new()).chain((0..skeleton.parents().len()).map(name)).collect(),
            rest: pose(skeleton.rest()),
            reference: pose(skeleton.reference()),
            frames: Vec::new(),
            is_planar: D::IS_PLANAR,
        };
        figure.stand_in(Frame::IDENTITY).map(|()| figure)
    }

    /// Puts the model at `frame`.
    pub fn stand_in(&mut self, frame: Frame) -> Result<(), RigError> {
        self.frames = Vec::from([frame]);
        for (&parent, local) in self.parents.iter().zip(&self.reference).skip(1) {
            self.frames.push(self.frames[parent].child(local, local.scale));
        }
        RigError::check_finite(
            self.frames.iter().all(|frame| frame.affine.as_affine3().is_finite()),
        )
    }

    /// Without the model.
    pub fn joints(&self) -> core::ops::Range<usize> {
        1..self.parents.len()
    }

    pub fn place(&self, joint: usize) -> DVec3 {
        self.frames[joint].place()
    }

    pub fn offset(&self, from: usize, to: usize) -> DVec3 {
        self.place(to) - self.place(from)
    }

    /// The smallest subtree that holds these joints, parents first.
    pub fn span(&self, joints: &[usize]) -> Vec<usize> {
        let (mut open, mut span) = (BTreeSet::from_iter(joints.iter().copied()), Vec::new());
        while let Some(joint) = open.pop_last() {
            span.push(joint);
            if !open.is_empty() {
                open.insert(self.parents[joint]);
            }
        }
        span.reverse();
        span
    }

    /// For each joint, the nearest one above it that has an item.
    pub fn nearest_above<T>(&self, items: &[Option<T>]) -> Vec<usize> {
        let mut above = Vec::from([MODEL]);
        for &parent in &self.parents[1..] {
            above.push(if items[parent].is_some() { parent } else { above[parent] });
        }
        above
    }

    /// The least rotation from one direction to another. In 2D it stays in the plane.
    pub fn swing(&self, from: DVec3, to: DVec3) -> DQuat {
        match (from.try_normalize(), to.try_normalize()) {
            (Some(from), Some(to)) if self.is_planar => {
                DQuat::from_rotation_z(from.angle_to(to, DVec3::Z))
            }
            (Some(from), Some(to)) => DQuat::from_rotation_arc(from, to),
            _ => DQuat::IDENTITY,
        }
    }
}
