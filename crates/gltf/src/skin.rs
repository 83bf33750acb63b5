use kinetree::Affine3;

use crate::buffers::Buffers;
use crate::document::{Document, entry};
use crate::error::{Context, Result, invalid};
use crate::json::Entry;
use crate::{accessor, matrix};

/// A mesh's joints and inverse bind matrices, from which [`kinetree::rig::palette`] makes its
/// skinning matrices.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("SkinnedMesh", "SkinnedMeshRenderer"))]
pub struct Skin {
    joints: Vec<usize>,
    inverse_binds: Vec<Affine3>,
    has_bind_pose: bool,
}

impl Skin {
    /// Joints of the model's skeleton, in the order that the mesh's `JOINTS_0` counts them.
    #[doc(alias = "bones")]
    pub fn joints(&self) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        self.joints.iter().copied()
    }

    /// One for each joint. They are identities if the file has none.
    #[doc(alias("bindposes", "boneInverses", "inverseBindMatrices"))]
    pub fn inverse_binds(&self) -> &[Affine3] {
        &self.inverse_binds
    }

    /// Whether the file gave the matrices.
    pub(crate) fn has_bind_pose(&self) -> bool {
        self.has_bind_pose
    }

    /// How many numbers [`read`](Self::read) decodes.
    pub(crate) fn cost(document: &Document, skin: &gltf_json::Skin) -> u64 {
        let matrices = skin.inverse_bind_matrices.and_then(|index| document.accessor(index).ok());
        let changes = matrices.map_or(0, |matrices| accessor::sparse_count(matrices));
        changes.saturating_add(skin.joints.len() as u64).saturating_mul(16)
    }

    pub(crate) fn read(
        buffers: &Buffers,
        skin: &Entry<gltf_json::Skin>,
        node_joints: &[usize],
    ) -> Result<Self> {
        buffers.document.check_extensions(&skin.extensions)?;
        let joints =
            skin.joints.iter().map(|node| entry(node_joints, node.value(), "node").copied());
        let joints = joints.collect::<Result<Vec<_>>>()?;
        let inverse_binds = match skin.inverse_bind_matrices {
            // A file may hold more matrices than joints.
            Some(index) => (accessor::read(buffers, index, joints.len())?.iter().enumerate())
                .map(|(i, entries)| matrix::affine(entries).within("inverse bind matrix", i))
                .collect::<Result<_>>()?,
            None => vec![Affine3::IDENTITY; joints.len()],
        };
        let (needed, found) = (joints.len(), inverse_binds.len());
        if found < needed {
            return Err(invalid(format!("{needed} joints, but {found} inverse bind matrices")));
        }
        Ok(Self { joints, inverse_binds, has_bind_pose: skin.inverse_bind_matrices.is_some() })
    }
}
