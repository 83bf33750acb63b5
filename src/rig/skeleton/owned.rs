//! A skeleton on the heap.

use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::fingerprint::Fingerprint;
use super::generic::{GenericSkeleton, Joints, SkeletonStorage};
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};
use crate::solver;
use crate::space::{Dim2, Dim3};

/// A 2D skeleton.
pub type Skeleton2 = Skeleton<Dim2>;
/// A 3D skeleton.
pub type Skeleton3 = Skeleton<Dim3>;

/// The joints that a character's clips animate: their parents, rest pose and names, checked once.
///
/// It owns them. [`GenericSkeleton`] has the methods that read them.
///
/// ```
/// use kinetree::rig::Skeleton3;
/// use kinetree::solver::{self, NO_PARENT};
/// use kinetree::{Affine3, Transform3};
///
/// let arm = Skeleton3::new([NO_PARENT, 0], [Transform3::from_xyz(0.0, 1.0, 0.0); 2])?
///     .with_names(["shoulder", "elbow"])?;
/// let mut worlds = [Affine3::IDENTITY; 2];
/// solver::solve(arm.parents(), arm.rest(), &mut worlds)?;
/// assert_eq!(arm.find("elbow").map(|joint| worlds[joint].translation().y), Some(2.0));
/// # Ok::<(), kinetree::rig::RigError>(())
/// ```
#[doc(alias = "Armature", alias = "Avatar")]
pub type Skeleton<D> = GenericSkeleton<D, OwnedJoints<D>>;

#[derive(Clone, Debug, PartialEq)]
pub struct OwnedJoints<D: RigSpace> {
    parents: Vec<u32>,
    rest: Vec<D::Transform>,
    reference: Option<Vec<D::Transform>>,
    names: Vec<String>,
    /// The named joints, in order of name and then of index.
    by_name: Vec<usize>,
}

impl<D: RigSpace> Skeleton<D> {
    /// A skeleton with no names. As in the [`solver`], each parent comes before its children, and a
    /// root's parent is [`NO_PARENT`](solver::NO_PARENT).
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::NonFinite`], and [`RigError::Scene`] with
    /// [`ParentOutOfRange`](crate::SceneError::ParentOutOfRange) or
    /// [`ParentAfterChild`](crate::SceneError::ParentAfterChild).
    pub fn new(
        parents: impl Into<Vec<u32>>,
        rest: impl Into<Vec<D::Transform>>,
    ) -> Result<Self, RigError> {
        let (parents, rest) = (parents.into(), rest.into());
        RigError::check_length(parents.len(), rest.len())?;
        RigError::check_finite(all_finite(&rest))?;
        solver::check_order(&parents)?;
        let fingerprint = Fingerprint::of_parents(&parents);
        let joints =
            OwnedJoints { parents, rest, reference: None, names: Vec::new(), by_name: Vec::new() };
        Ok(Self { joints, fingerprint, space: PhantomData })
    }

    /// This skeleton with a name for each joint. An empty name is none, and names may repeat.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`].
    pub fn with_names(
        self,
        names: impl IntoIterator<Item: Into<String>>,
    ) -> Result<Self, RigError> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        RigError::check_length(self.parents().len(), names.len())?;
        let mut by_name: Vec<usize> = (0..names.len()).filter(|&i| !names[i].is_empty()).collect();
        by_name.sort_unstable_by_key(|&joint| (&names[joint], joint));
        let fingerprint =
            self.fingerprint.with_names(&Vec::from_iter(names.iter().map(String::as_str)));
        Ok(Self { joints: OwnedJoints { names, by_name, ..self.joints }, fingerprint, ..self })
    }

    /// This skeleton with another [`reference`](Self::reference) pose. Its clips still fit it.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`] and [`RigError::NonFinite`].
    pub fn with_reference(mut self, pose: impl Into<Vec<D::Transform>>) -> Result<Self, RigError> {
        let pose = pose.into();
        RigError::check_length(self.parents().len(), pose.len())?;
        RigError::check_finite(all_finite(&pose))?;
        self.joints.reference = Some(pose);
        Ok(self)
    }
}

impl<D: RigSpace> SkeletonStorage<D> for OwnedJoints<D> {}

impl<D: RigSpace> Joints<D> for OwnedJoints<D> {
    fn parents(&self) -> &[u32] {
        &self.parents
    }

    fn rest(&self) -> &[D::Transform] {
        &self.rest
    }

    fn reference(&self) -> &[D::Transform] {
        self.reference.as_ref().unwrap_or(&self.rest)
    }

    fn name(&self, joint: usize) -> Option<&str> {
        self.names.get(joint).map(String::as_str)
    }

    fn find(&self, name: &str) -> Option<usize> {
        let first = self.by_name.partition_point(|&joint| self.names[joint].as_str() < name);
        self.by_name.get(first).copied().filter(|&joint| self.names[joint] == name)
    }
}
