//! A product of locals in wide numbers, gathered on the way up from a node to one of its ancestors.

use super::{Geometry, Inherit, SceneError, Space};
use crate::math::{Real, WideAffine};

/// The map from the coordinates of the lowest node to those of the ancestor.
#[derive(Clone, Copy)]
pub(crate) struct LocalChain<W = f64> {
    pub map: WideAffine<W>,
    /// Kept for each local, since rounding can make their product seem to have an inverse.
    is_invertible: bool,
}

impl<W: Real> LocalChain<W> {
    pub const EMPTY: Self = Self { map: WideAffine::IDENTITY, is_invertible: true };

    /// The chain that reaches one node higher.
    pub fn under(self, local: WideAffine<W>) -> Self {
        Self { map: local * self.map, is_invertible: self.is_invertible && local.is_invertible() }
    }

    /// The chain that reaches one node lower.
    pub fn over(self, local: WideAffine<W>) -> Self {
        Self { map: self.map * local, is_invertible: self.is_invertible && local.is_invertible() }
    }

    /// What a child takes of this chain, which must end in the world's axes.
    pub fn inherited<D: Space + Geometry<D, WideNumber = W>>(self, inherit: Inherit) -> Self {
        Self {
            map: inherit.wide_frame::<D>(&self.map),
            is_invertible: self.is_invertible || inherit != Inherit::All,
        }
    }

    pub fn check_invertible(&self) -> Result<(), SceneError> {
        if self.is_invertible { Ok(()) } else { Err(SceneError::SingularParent) }
    }

    /// A placement in the ancestor's coordinates, in those of the lowest node.
    pub fn inverse_times(&self, placement: &WideAffine<W>) -> Result<WideAffine<W>, SceneError> {
        self.check_invertible()?;
        self.map.inverse_times(placement).ok_or(SceneError::SingularParent)
    }
}
