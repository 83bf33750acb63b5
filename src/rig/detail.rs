//! A skeleton with fewer joints, and its clips and skins.

use alloc::{vec, vec::Vec};

use super::info::Section;
use super::skeleton::Fingerprint;
use super::space::all_finite;
use super::{
    Channel, ClipStorage, GenericClip, GenericSkeleton, JointKey, OwnedClip, RigError, RigSpace,
    Skeleton, SkeletonStorage,
};
use crate::math::WideAffine;
use crate::solver::NO_PARENT;
use crate::space::to_index;

/// Some of a skeleton's joints, for a distant character: the smaller skeleton, and its clips and skins.
///
/// Every joint above a kept one is kept too, so each has the world that it has in the full skeleton.
/// One [`Player`](super::Player) poses every level. [`pack`](Self::pack) gives each its clips and layers.
///
/// ```
/// use kinetree::rig::{LevelOfDetail, Skeleton3};
/// use kinetree::{Transform3, solver::NO_PARENT};
///
/// let body = Skeleton3::new([NO_PARENT, 0, 1, 0], [Transform3::IDENTITY; 4])?;
/// let body = body.with_names(["hips", "hand", "finger", "foot"])?;
/// let far = LevelOfDetail::new(&body, ["hand", "foot"])?;
/// assert_eq!(far.skeleton().parents(), [NO_PARENT, 0, 0]);
/// assert_eq!(far, LevelOfDetail::ending_at(&body, ["hand"])?);
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("LOD", "bone_reduction"))]
pub struct LevelOfDetail<D: RigSpace> {
    skeleton: Skeleton<D>,
    /// For each joint of the full skeleton, its index in the smaller one.
    indices: Vec<Option<usize>>,
    full_parents: Vec<u32>,
    full_reference: Vec<D::Transform>,
    full_fingerprint: Fingerprint,
}

impl<D: RigSpace> LevelOfDetail<D> {
    /// Keeps `joints`, by index or by name, and all that are above them.
    ///
    /// # Errors
    /// Those of [`joint`](GenericSkeleton::joint).
    pub fn new(
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        joints: impl IntoIterator<Item: JointKey>,
    ) -> Result<Self, RigError> {
        let mut is_kept = flags(skeleton, joints)?;
        for (joint, &parent) in skeleton.parents().iter().enumerate().rev() {
            if is_kept[joint] && parent != NO_PARENT {
                is_kept[to_index(parent)] = true;
            }
        }
        Self::keeping(skeleton, &is_kept)
    }

    /// Keeps every joint but those below `joints`. A skeleton that ends at its hands has no fingers.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn ending_at(
        skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        joints: impl IntoIterator<Item: JointKey>,
    ) -> Result<Self, RigError> {
        let (is_end, mut is_kept) = (flags(skeleton, joints)?, Vec::<bool>::new());
        for &parent in skeleton.parents() {
            let above = to_index(parent);
            is_kept.push(parent == NO_PARENT || (is_kept[above] && !is_end[above]));
        }
        Self::keeping(skeleton, &is_kept)
    }

    /// The kept joints in their old order, with their names, rest pose and reference pose.
    pub const fn skeleton(&self) -> &Skeleton<D> {
        &self.skeleton
    }

    /// A clip of the full skeleton as one of the smaller. It keeps its timeline, travel, marks and events.
    ///
    /// # Errors
    /// [`RigError::WrongSkeleton`] and [`RigError::JointOutOfRange`] if it is not for the full skeleton.
    pub fn apply(
        &self,
        clip: &GenericClip<D, impl ClipStorage<D>>,
    ) -> Result<OwnedClip<D>, RigError> {
        clip.info().skeleton().check_count(self.indices.len())?;
        clip.info().skeleton().merged(self.full_fingerprint)?;
        clip.check_joints(self.indices.len())?;
        let channels: Vec<_> = clip
            .each_channel()
            .filter_map(|old| Some(Channel::new(self.indices[old.joint()]?, old.track())))
            .collect();
        let info = Section { skeleton: self.skeleton.fingerprint(), ..clip.info().section() };
        Ok(OwnedClip::from_parts(&channels, clip.timeline(), info.to_bytes()))
    }

    /// The kept joints' part of a list with an entry for each joint of the full skeleton, such as a mask or a pose.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`].
    pub fn select<T: Clone>(&self, values: &[T]) -> Result<Vec<T>, RigError> {
        RigError::check_length(self.indices.len(), values.len())?;
        let pairs = values.iter().zip(&self.indices);
        Ok(pairs.filter(|(_, index)| index.is_some()).map(|(value, _)| value.clone()).collect())
    }

    /// A skin of the full skeleton as one of the smaller: its joints and inverse binds, for [`palette`](super::palette).
    ///
    /// It has as many entries as before, so the mesh stays as it is. A dropped joint follows its nearest
    /// kept ancestor rigidly, as it stands in the bind pose. If that ancestor is not in the skin, the
    /// [`reference`](GenericSkeleton::reference) pose tells where it stands from a joint that is.
    ///
    /// # Errors
    /// [`RigError::NoKeptAncestor`], [`RigError::JointOutOfRange`], [`RigError::LengthMismatch`] and [`RigError::NonFinite`].
    pub fn skin(
        &self,
        joints: impl IntoIterator<Item = usize>,
        inverse_binds: &[D::Affine],
    ) -> Result<(Vec<usize>, Vec<D::Affine>), RigError> {
        let mut joints = Vec::from_iter(joints);
        RigError::check_length(joints.len(), inverse_binds.len())?;
        RigError::check_finite(all_finite(inverse_binds))?;
        joints.iter().try_for_each(|&joint| RigError::check_joint(joint, self.indices.len()))?;

        // For each joint, the index and the inverse bind of the nearest kept one at or above it.
        let mut leaders = Vec::with_capacity(self.indices.len());
        for (joint, bind) in self.all_inverse_binds(&joints, inverse_binds).into_iter().enumerate()
        {
            let above = leaders.get(to_index(self.full_parents[joint])).copied().flatten();
            let own = self.indices[joint].zip(bind.map(|bind| D::narrow_affine(&bind)));
            leaders.push(own.or(above));
        }
        let mut inverse_binds = inverse_binds.to_vec();
        for (joint, bind) in joints.iter_mut().zip(&mut inverse_binds) {
            (*joint, *bind) = match self.indices[*joint] {
                Some(index) => (index, *bind),
                None => leaders[*joint].ok_or(RigError::NoKeptAncestor { joint: *joint })?,
            };
        }
        RigError::check_finite(all_finite(&inverse_binds)).map(|()| (joints, inverse_binds))
    }

    /// The inverse bind of at least each joint that is in the skin or above one that is.
    fn all_inverse_binds(&self, joints: &[usize], given: &[D::Affine]) -> Vec<Option<WideAffine>> {
        let local = |joint: usize| D::widen_transform(&self.full_reference[joint]);
        let mut binds = vec![None; self.indices.len()];
        for (&joint, bind) in joints.iter().zip(given) {
            binds[joint].get_or_insert_with(|| D::widen_affine(bind));
        }
        let links = self.full_parents.iter().enumerate().filter(|&(_, &up)| up != NO_PARENT);
        let links = links.map(|(joint, &parent)| (joint, to_index(parent)));
        // From above where possible, since that asks nothing of how the skin's own joints rest.
        for (joint, parent) in links.clone() {
            binds[joint] = binds[joint].or_else(|| local(joint).inverse_times(&binds[parent]?));
        }
        for (joint, parent) in links.rev() {
            binds[parent] = binds[parent].or_else(|| Some(local(joint) * binds[joint]?));
        }
        binds
    }

    /// The parent of each kept joint is kept.
    fn keeping(
        full: &GenericSkeleton<D, impl SkeletonStorage<D>>,
        is_kept: &[bool],
    ) -> Result<Self, RigError> {
        let kept = Vec::from_iter((0..is_kept.len()).filter(|&joint| is_kept[joint]));
        let mut indices = vec![None; is_kept.len()];
        kept.iter().enumerate().for_each(|(index, &joint)| indices[joint] = Some(index));

        let parents = kept.iter().map(|&joint| {
            let parent = indices.get(to_index(full.parents()[joint])).copied().flatten();
            parent.map_or(NO_PARENT, |parent| parent as u32)
        });
        let part = |pose: &[D::Transform]| Vec::from_iter(kept.iter().map(|&joint| pose[joint]));
        let skeleton = Skeleton::new(Vec::from_iter(parents), part(full.rest()))?
            .with_names(kept.iter().map(|&joint| full.name(joint).unwrap_or_default()))?
            .with_reference(part(full.reference()))?;
        Ok(Self {
            skeleton,
            indices,
            full_parents: full.parents().to_vec(),
            full_reference: full.reference().to_vec(),
            full_fingerprint: full.fingerprint(),
        })
    }
}

/// For each joint, whether it is among `joints`.
fn flags<D: RigSpace>(
    skeleton: &GenericSkeleton<D, impl SkeletonStorage<D>>,
    joints: impl IntoIterator<Item: JointKey>,
) -> Result<Vec<bool>, RigError> {
    let mut flags = vec![false; skeleton.parents().len()];
    for joint in joints {
        flags[skeleton.joint(joint)?] = true;
    }
    Ok(flags)
}
