//! How much of its parent's world a node takes.

use super::Space;
use crate::math::WideAffine;

/// How much of its parent's world a node takes; see [`Scene::set_inherit`](crate::Scene::set_inherit).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Inherit {
    /// All of it.
    #[default]
    All,
    /// Its translation only, as for a name tag that stays upright.
    Translation,
    /// Its translation and rotation, without its scale.
    Unscaled,
}

impl Inherit {
    /// What a local is multiplied by, under a parent with this world.
    pub(crate) fn frame<D: Space>(self, parent: D::Affine) -> D::Affine {
        if self == Self::All {
            return parent;
        }
        let world = D::widen_affine(&parent);
        D::narrow_affine(&WideAffine { translation: world.translation, ..WideAffine::IDENTITY })
    }
}
