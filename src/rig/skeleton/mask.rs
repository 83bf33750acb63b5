//! A weight for each joint, from a joint's name.

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};

use super::generic::{GenericSkeleton, SkeletonStorage};
use crate::float;
use crate::rig::{RigError, RigSpace};
use crate::space::to_index;

impl<D: RigSpace, S: SkeletonStorage<D>> GenericSkeleton<D, S> {
    /// A mask of the joint `name` and all below it: 1 for those, and 0 for the others.
    ///
    /// It rises to 1 in even steps over the first `feather` joints on each way down.
    ///
    /// ```
    /// # use kinetree::{Transform3, rig::Skeleton3, solver::NO_PARENT};
    /// let body = Skeleton3::new([NO_PARENT, 0, 1, 0], [Transform3::IDENTITY; 4])?;
    /// let body = body.with_names(["hips", "spine", "head", "leg"])?;
    /// assert_eq!(body.mask("spine", 0)?, [0.0, 1.0, 1.0, 0.0]);
    /// assert_eq!(body.mask("spine", 1)?, [0.0, 0.5, 1.0, 0.0]);
    /// # Ok::<(), kinetree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::UnknownJoint`].
    #[cfg(feature = "alloc")]
    #[doc(alias = "AvatarMask")]
    pub fn mask(&self, name: &str, feather: u16) -> Result<Vec<f32>, RigError> {
        let mut mask = vec![0.0; self.parents().len()];
        self.write_mask(name, feather, &mut mask).map(|()| mask)
    }

    /// Writes what `mask` returns, with no `alloc`.
    ///
    /// # Errors
    /// [`RigError::UnknownJoint`] and [`RigError::LengthMismatch`].
    pub fn write_mask(&self, name: &str, feather: u16, mask: &mut [f32]) -> Result<(), RigError> {
        RigError::check_length(self.parents().len(), mask.len())?;
        let (top, steps) = (self.joint(name)?, f32::from(feather) + 1.0);
        for (joint, &parent) in self.parents().iter().enumerate() {
            let above = mask.get(to_index(parent)).copied().unwrap_or(0.0);
            mask[joint] =
                if joint == top || above > 0.0 { float::min(above + 1.0, steps) } else { 0.0 };
        }
        mask.iter_mut().for_each(|weight| *weight /= steps);
        Ok(())
    }
}
