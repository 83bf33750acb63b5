//! Naming a joint by its index or by its name.

use super::generic::{GenericSkeleton, SkeletonStorage};
use crate::rig::{RigError, RigSpace};

/// A joint's index or its name: a `usize`, a `&str` or a `String`, or a reference to one. It is sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait JointKey: Key {}

impl<K: Key> JointKey for K {}

pub(crate) enum IndexOrName<'a> {
    Index(usize),
    Name(&'a str),
}

pub(crate) trait Key {
    fn key(&self) -> IndexOrName<'_>;
}

impl Key for usize {
    fn key(&self) -> IndexOrName<'_> {
        IndexOrName::Index(*self)
    }
}

impl Key for str {
    fn key(&self) -> IndexOrName<'_> {
        IndexOrName::Name(self)
    }
}

#[cfg(feature = "alloc")]
impl Key for alloc::string::String {
    fn key(&self) -> IndexOrName<'_> {
        IndexOrName::Name(self)
    }
}

impl<K: Key + ?Sized> Key for &K {
    fn key(&self) -> IndexOrName<'_> {
        K::key(self)
    }
}

impl<D: RigSpace, S: SkeletonStorage<D>> GenericSkeleton<D, S> {
    /// The index of a joint that must be there. A name is looked up as by [`find`](Self::find).
    ///
    /// ```
    /// # use kinetree::rig::{BorrowedSkeleton3, RigError};
    /// # use kinetree::{Transform3, solver::NO_PARENT};
    /// let leg = BorrowedSkeleton3::new(&[NO_PARENT, 0], &[Transform3::IDENTITY; 2])?.with_names(&["hip", "knee"])?;
    /// assert_eq!((leg.joint("knee"), leg.joint("toe")), (Ok(1), Err(RigError::UnknownJoint)));
    /// # Ok::<(), RigError>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::UnknownJoint`] for a name, and [`RigError::JointOutOfRange`] for an index.
    pub fn joint(&self, joint: impl JointKey) -> Result<usize, RigError> {
        match joint.key() {
            IndexOrName::Index(joint) => {
                RigError::check_joint(joint, self.parents().len()).map(|()| joint)
            }
            IndexOrName::Name(name) => self.find(name).ok_or(RigError::UnknownJoint),
        }
    }
}
