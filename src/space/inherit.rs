//! How much of its parent's world a node takes.

use super::{Space, WideOf};
use crate::math::{Real, WideAffine};

/// A sheared world that is thinner than this fraction of its size may be a flat one, rounded.
fn flat<D: Space>() -> f64 {
    D::WideNumber::threshold(1e-5, 1e-12)
}

/// How much of its parent's world transform a node takes.
///
/// [`Scene::set_inherit`](crate::Scene::set_inherit) chooses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Inherit {
    /// All of it.
    #[default]
    All,
    /// Its translation only, as for a name tag that stays upright.
    Translation,
    /// Its translation and rotation, without its scale or shear, as for a tool in a hand that grows.
    /// A mirrored parent still mirrors the node.
    #[doc(alias = "NoScale")]
    Unscaled,
}

impl Inherit {
    /// What a local is multiplied by, under a parent with this world.
    pub(crate) fn frame<D: Space>(self, parent: D::Affine) -> D::Affine {
        if self == Self::All {
            return parent;
        }
        D::narrow_affine(&self.wide_frame::<D>(&D::widen_affine(&parent)))
    }

    /// [`frame`](Self::frame), unrounded.
    pub(crate) fn wide_frame<D: Space>(self, parent: &WideOf<D>) -> WideOf<D> {
        match self {
            Self::All => *parent,
            Self::Translation => WideAffine { axes: WideAffine::IDENTITY.axes, ..*parent },
            Self::Unscaled => D::unstretched(parent, flat::<D>()),
        }
    }
}
