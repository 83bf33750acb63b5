//! A skeleton in slices, which can be in flash.

use core::marker::PhantomData;

use super::fingerprint::Fingerprint;
use super::generic::{GenericSkeleton, Joints, SkeletonStorage};
use crate::math::{Transform2, Transform3};
use crate::rig::{RigError, RigSpace};
use crate::solver::NO_PARENT;
use crate::space::{Dim2, Dim3, SceneError};

/// A 2D skeleton that borrows its joints.
pub type BorrowedSkeleton2<'a> = BorrowedSkeleton<'a, Dim2>;
/// A 3D skeleton that borrows its joints.
pub type BorrowedSkeleton3<'a> = BorrowedSkeleton<'a, Dim3>;

/// A skeleton that borrows its joints. It needs no `alloc`, and as a static the compiler checks it.
///
/// [`GenericSkeleton`] has the methods that read it.
///
/// ```
/// use kinetree::rig::BorrowedSkeleton3;
/// use kinetree::{Transform3, solver::NO_PARENT};
///
/// static ARM: BorrowedSkeleton3 = match BorrowedSkeleton3::new(&[NO_PARENT, 0], &[Transform3::IDENTITY; 2]) {
///     Ok(arm) => arm,
///     Err(_) => panic!("bad joints"),
/// };
/// assert_eq!(ARM.parents()[1], 0);
/// ```
pub type BorrowedSkeleton<'a, D> = GenericSkeleton<D, BorrowedJoints<'a, D>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BorrowedJoints<'a, D: RigSpace> {
    parents: &'a [u32],
    rest: &'a [D::Transform],
    names: &'a [&'a str],
}

/// A const fn cannot call a trait, so each space has a `new` of its own.
macro_rules! new {
    ($skeleton:ident, $transform:ident) => {
        impl<'a> $skeleton<'a> {
            /// A skeleton with no names. Each parent comes before its children, and a root's is [`NO_PARENT`].
            ///
            /// # Errors
            /// [`RigError::LengthMismatch`], [`RigError::NonFinite`], and [`RigError::Scene`] with
            /// [`SceneError::ParentOutOfRange`] or [`SceneError::ParentAfterChild`].
            pub const fn new(parents: &'a [u32], rest: &'a [$transform]) -> Result<Self, RigError> {
                let (mut joint, mut is_finite) = (0, true);
                while joint < rest.len() {
                    is_finite &= rest[joint].is_finite();
                    joint += 1;
                }
                Self::checked(parents, rest, is_finite)
            }
        }
    };
}

new!(BorrowedSkeleton2, Transform2);
new!(BorrowedSkeleton3, Transform3);

impl<'a, D: RigSpace> BorrowedSkeleton<'a, D> {
    const fn checked(
        parents: &'a [u32],
        rest: &'a [D::Transform],
        is_finite: bool,
    ) -> Result<Self, RigError> {
        if parents.len() != rest.len() {
            return Err(RigError::LengthMismatch { expected: parents.len(), found: rest.len() });
        } else if !is_finite {
            return Err(RigError::NonFinite);
        }
        let mut index = 0;
        while index < parents.len() {
            match parents[index] as u64 {
                parent if parent == NO_PARENT as u64 || parent < index as u64 => index += 1,
                parent if parent < parents.len() as u64 => {
                    return Err(RigError::Scene(SceneError::ParentAfterChild { index }));
                }
                _ => return Err(RigError::Scene(SceneError::ParentOutOfRange { index })),
            }
        }
        let joints = BorrowedJoints { parents, rest, names: &[] };
        Ok(Self { joints, fingerprint: Fingerprint::of_parents(parents), space: PhantomData })
    }

    /// This skeleton with a name for each joint. An empty name is none, and names may repeat.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`].
    pub const fn with_names(mut self, names: &'a [&'a str]) -> Result<Self, RigError> {
        let (expected, found) = (self.joints.parents.len(), names.len());
        self.joints.names = names;
        self.fingerprint = self.fingerprint.with_names(names);
        if expected == found { Ok(self) } else { Err(RigError::LengthMismatch { expected, found }) }
    }
}

impl<D: RigSpace> SkeletonStorage<D> for BorrowedJoints<'_, D> {}

impl<D: RigSpace> Joints<D> for BorrowedJoints<'_, D> {
    fn parents(&self) -> &[u32] {
        self.parents
    }

    fn rest(&self) -> &[D::Transform] {
        self.rest
    }

    fn name(&self, joint: usize) -> Option<&str> {
        self.names.get(joint).copied()
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|&other| other == name)
    }
}
