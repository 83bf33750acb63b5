//! What every skeleton can do, wherever it keeps its joints.

use core::marker::PhantomData;

use super::fingerprint::Fingerprint;
use crate::rig::RigSpace;

/// The joints that a character's clips animate: their parents, rest pose and names, checked once.
///
/// Build it as a `Skeleton`, which needs `alloc`, or as a [`BorrowedSkeleton`](super::BorrowedSkeleton).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GenericSkeleton<D: RigSpace, S> {
    pub(super) joints: S,
    pub(super) fingerprint: Fingerprint,
    pub(super) space: PhantomData<D>,
}

/// Where a [`GenericSkeleton`] keeps its joints. It is sealed; name it to write one function for both kinds.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait SkeletonStorage<D: RigSpace>: Joints<D> {}

pub(crate) trait Joints<D: RigSpace> {
    fn parents(&self) -> &[u32];
    fn rest(&self) -> &[D::Transform];
    fn reference(&self) -> &[D::Transform] {
        self.rest()
    }
    fn name(&self, joint: usize) -> Option<&str>;
    fn find(&self, name: &str) -> Option<usize>;
}

impl<D: RigSpace, S: SkeletonStorage<D>> GenericSkeleton<D, S> {
    /// Each joint's parent, for [`solver::solve`](crate::solver::solve) and for IK.
    pub fn parents(&self) -> &[u32] {
        self.joints.parents()
    }

    /// Each joint's local where no clip moves it. Start a pose as a copy of this.
    #[doc(alias = "rest_pose")]
    pub fn rest(&self) -> &[D::Transform] {
        self.joints.rest()
    }

    /// The pose in which retargeting compares this skeleton with another, such as a T or an A.
    /// It is the rest pose, unless `with_reference` gave another.
    #[doc(alias = "bind_pose")]
    pub fn reference(&self) -> &[D::Transform] {
        self.joints.reference()
    }

    /// The joint's name. `None` if it has none, or there is no such joint.
    pub fn name(&self, joint: usize) -> Option<&str> {
        self.joints.name(joint).filter(|name| !name.is_empty())
    }

    /// The first joint with exactly this name, in O(log n), or O(n) if the skeleton is borrowed.
    ///
    /// ```
    /// # use kinetree::Transform3;
    /// # use kinetree::rig::BorrowedSkeleton3;
    /// # use kinetree::solver::NO_PARENT;
    /// let leg = BorrowedSkeleton3::new(&[NO_PARENT, 0], &[Transform3::IDENTITY; 2])?.with_names(&["hip", "knee"])?;
    /// assert_eq!((leg.find("knee"), leg.find("Knee")), (Some(1), None));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    #[doc(alias = "getBoneByName")]
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.find(name).filter(|_| !name.is_empty())
    }

    pub(in crate::rig) const fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }
}
