//! Walks over the joints of a chain, from its tip up, that store nothing for each joint.
//!
//! The outer space is that of the root's local, with its origin on the root.

use crate::math::{WideAffine, WideVec};
use crate::rig::hierarchy::Hierarchy;
use crate::rig::ik::maps::{self, EVEN, linear};
use crate::rig::ik::wide_rotation::WideRotation;
use crate::rig::{RigError, RigSpace};
use crate::space::{Inherit, SceneError};

/// The cosine of 150°. Twist has no meaning at a half turn, and changes wildly near it.
const FOLDED_BACK: f64 = -0.866;

/// A joint that can rotate. Its vectors are in the space of its local.
pub(super) struct Pivot {
    /// Counted from the tip.
    pub index: usize,
    pub is_root: bool,
    /// To the tip: before the walk, and after the rotations that it has made so far.
    pub lever: WideVec,
    pub moved_lever: WideVec,
    /// The direction of its bone, and the one from which its swing counts: that of the bone before,
    /// or for the root, that of its own without its rotation.
    pub bone: WideVec,
    pub straight: WideVec,
    bone_length: f64,
    pub outward: WideAffine,
}

impl Pivot {
    /// The rotation vector that moves the tip fastest along the outer `pull`, without twisting.
    pub fn response(&self, pull: WideVec) -> WideVec {
        let torque = self.lever.cross(WideVec(self.outward.axes.map(|axis| axis.dot(pull))));
        // A rotation keeps the twist exactly if its axis is at right angles to the half-way direction.
        let is_folded = self.bone.dot(self.straight) < FOLDED_BACK;
        let halfway = if is_folded { self.bone } else { self.bone + self.straight };
        torque - halfway * (torque.dot(halfway) / halfway.dot(halfway))
    }

    /// Takes the unit vector `from`, which is in line with the bone, to `to` without twisting.
    pub fn swing<D: RigSpace>(&self, from: WideVec, to: WideVec) -> WideRotation {
        let axis = if D::IS_PLANAR { WideVec::AXES[2] } else { WideVec::ZERO };
        let straight = if from.dot(self.bone) < 0.0 { -self.straight } else { self.straight };
        if from.dot(straight) < FOLDED_BACK || to.dot(straight) < FOLDED_BACK {
            return WideRotation::about(axis, from, to);
        }
        WideRotation::about(axis, straight, to).after(WideRotation::about(axis, from, straight))
    }
}

/// A chain's measurements in the outer space.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub tip: WideVec,
    pub length: f64,
    pub bones: usize,
    /// The index and the length of the longest bone.
    pub longest: (usize, f64),
    /// Whether bones keep their lengths however the joints rotate.
    pub is_even: bool,
    pub is_in_line: bool,
    /// How the tip moves for a pull along each axis, over the square of the length.
    pub compliance: [WideVec; 3],
}

pub(super) struct Bones<'a, D: RigSpace> {
    hierarchy: &'a mut dyn Hierarchy<D>,
    root: usize,
    /// The tip's parent, and the tip in its coordinates.
    last: usize,
    end: WideVec,
    /// From those coordinates to the outer space.
    outward: WideAffine,
    is_even: bool,
}

impl<'a, D: RigSpace> Bones<'a, D> {
    pub fn new(
        hierarchy: &'a mut dyn Hierarchy<D>,
        root: usize,
        tip: usize,
    ) -> Result<Self, RigError> {
        let mut link = hierarchy.link(tip)?;
        let last = link.parent.filter(|_| tip != root).ok_or(RigError::NotALimb)?;
        let (end, mut outward, mut is_even) =
            (link.local.widen().translation, WideAffine::IDENTITY, true);
        for _ in 0..hierarchy.joint_count() {
            let joint =
                link.parent.filter(|_| link.inherit == Inherit::All).ok_or(RigError::NotALimb)?;
            link = hierarchy.link(joint)?;
            let map = D::widen_transform(&link.rotatable()?);
            is_even &= maps::is_even::<D>(&map, EVEN);
            if joint == root {
                let outward = linear(map) * outward;
                return Ok(Self { hierarchy, root, last, end, outward, is_even });
            }
            outward = map * outward;
        }
        Err(SceneError::Cycle.into())
    }

    pub fn tip(&self) -> WideVec {
        self.outward.transform_point(self.end)
    }

    pub fn shape(&mut self) -> Result<Shape, RigError> {
        let (mut length, mut bones, mut longest, mut is_in_line) = (0.0, 0, (0, 0.0), true);
        let mut compliance = [WideVec::ZERO; 3];
        let tip = self.walk(false, |pivot| {
            let bone = pivot.outward.transform_vector(pivot.bone).length() * pivot.bone_length;
            (length, bones) = (length + bone, bones + 1);
            if bone > longest.1 {
                longest = (pivot.index, bone);
            }
            is_in_line &= pivot.is_root || pivot.bone.cross(pivot.straight).length() < 1e-4;
            let dimensions = if D::IS_PLANAR { 2 } else { 3 };
            for (column, axis) in compliance.iter_mut().zip(WideVec::AXES).take(dimensions) {
                *column = *column
                    + pivot.outward.transform_vector(pivot.response(axis).cross(pivot.lever));
            }
            None
        })?;
        if bones == 0 {
            return Err(RigError::ZeroLengthBone);
        }
        let compliance = compliance.map(|column| column * (1.0 / (length * length)));
        RigError::check_finite(
            length.is_finite() && compliance.iter().all(|column| column.is_finite()),
        )?;
        Ok(Shape { tip, length, bones, longest, is_even: self.is_even, is_in_line, compliance })
    }

    /// Where the tip is after the rotations that `visit` asks for. The pose takes them if `commits`.
    ///
    /// A joint that sits on its parent is left to move with it.
    pub fn walk(
        &mut self,
        commits: bool,
        mut visit: impl FnMut(&Pivot) -> Option<WideRotation>,
    ) -> Result<WideVec, RigError> {
        let (mut joint, mut index, mut outward) = (self.last, 0, linear(self.outward));
        let (mut lever, mut bone, mut moved) = (self.end, self.end, WideAffine::IDENTITY);
        loop {
            let link = self.hierarchy.link(joint)?;
            let local = link.rotatable()?;
            let mut map = D::widen_transform(&local);
            let (is_root, position) = (joint == self.root, map.translation);
            let inverse = linear(map).inverse_times(&WideAffine::IDENTITY);
            outward = outward * inverse.ok_or(SceneError::SingularParent)?;
            (lever, bone) = (map.transform_vector(lever), map.transform_vector(bone));
            let straight = if is_root { unturned::<D>(local, bone) } else { position };
            if let Some((direction, straight)) = bone.try_normalize().zip(straight.try_normalize())
            {
                let moved_lever = map.transform_vector(moved.transform_point(self.end));
                let bone_length = bone.length();
                let pivot = Pivot {
                    index,
                    is_root,
                    lever,
                    moved_lever,
                    bone: direction,
                    straight,
                    bone_length,
                    outward,
                };
                match visit(&pivot) {
                    Some(turn) if commits => {
                        let turned = turn.applied_to::<D>(local)?;
                        self.hierarchy.set_local(joint, turned)?;
                        map = D::widen_transform(&turned);
                    }
                    Some(turn) => map.axes = map.axes.map(|axis| turn.rotate(axis)),
                    None => {}
                }
                index += 1;
            }
            let Some(parent) = link.parent.filter(|_| !is_root) else {
                moved = linear(map) * moved;
                if commits {
                    self.outward = moved;
                }
                return Ok(moved.transform_point(self.end));
            };
            if position.length() > 0.0 {
                bone = position;
            }
            (joint, lever, moved) = (parent, lever + position, map * moved);
        }
    }
}

/// `vector` with the rotation of `local` undone.
fn unturned<D: RigSpace>(local: D::Transform, vector: WideVec) -> WideVec {
    let turn = WideRotation::of::<D>(local);
    WideVec(WideVec::AXES.map(|axis| turn.rotate(axis).dot(vector)))
}
