//! The body, hips and legs of one call.

use crate::math::WideVec;
use crate::rig::hierarchy::Hierarchy;
use crate::rig::{RigError, RigSpace};

pub(super) struct Stance<D: RigSpace, const N: usize> {
    /// `None` if the body's coordinates are those that the roots are in.
    pub body: Option<usize>,
    pub body_world: D::Affine,
    pub hips: usize,
    pub legs: [[usize; 3]; N],
}

impl<D: RigSpace, const N: usize> Stance<D, N> {
    /// The hips must carry the leg, and no earlier leg may carry it or be carried by it.
    pub fn check_place(&self, hierarchy: &dyn Hierarchy<D>, leg: usize) -> Result<(), RigError> {
        let thigh = self.legs[leg][0];
        hierarchy.space_in(self.hips, WideVec::ZERO, thigh)?;
        for &[other, ..] in &self.legs[..leg] {
            let fork = hierarchy.common_ancestor([Some(thigh), Some(other)])?;
            if fork == Some(thigh) || fork == Some(other) {
                return Err(RigError::NotALimb);
            }
        }
        Ok(())
    }
}
