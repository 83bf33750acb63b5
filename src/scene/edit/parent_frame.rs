//! A local's rotation and translation in the world, for a scene's node or a pose's joint.

use core::array::from_fn;

use super::closest_local::only_turning;
use super::mirrors::{combined, mirrors_of};
use crate::math::{Real, WideAffine, WideVec};
use crate::space::{Local, LocalChain, Numbers, SceneError, Space, WideVecOf};

/// An axis counts as at least this fraction of the longest, so that a flat node keeps its rotation.
fn shortest_axis<D: Space>() -> f64 {
    D::WideNumber::threshold(1e-3, 1e-6)
}

/// A wide product that is thinner than this fraction of its size is flat. It has 53 bits at either width.
const FLAT: f64 = 1e-12;

/// What a local is multiplied by to give its world.
pub(crate) struct ParentFrame<D: Space> {
    pub exact: LocalChain<D::WideNumber>,
    /// For each axis, the product of the signs of the scales that make it up.
    pub mirrors: [f64; 3],
}

impl<D: Space> ParentFrame<D> {
    pub const WORLD: Self = Self { exact: LocalChain::EMPTY, mirrors: [1.0; 3] };

    /// Takes in the next ancestor.
    pub fn reach_up(&mut self, local: Local<D>) {
        self.exact = self.exact.under(local.widen());
        self.mirrors = combined(self.mirrors, mirrors_of(local));
    }

    /// The world rotation of `local`.
    pub fn rotation_of(&self, local: Local<D>) -> Result<D::Rotation, SceneError> {
        let (turned, factors) = match local.to_transform() {
            Some(mut transform) => {
                let turn = only_turning::<D>(*D::parts(&mut transform).1);
                (D::widen_transform(&turn), axis_lengths::<D>(transform))
            }
            None => (local.widen(), mirrors_of(local)),
        };
        nearest_rotation::<D>(from_fn(|i| {
            self.exact.map.transform_vector(turned.axes[i])
                * D::WideNumber::from(factors[i] * self.mirrors[i])
        }))
    }

    /// `old` with this world rotation. `None` if it has it already.
    pub fn rotated(
        &self,
        old: Local<D>,
        rotation: D::Rotation,
    ) -> Result<Option<D::Transform>, SceneError> {
        let rotated = only_turning::<D>(rotation);
        SceneError::check_finite(rotated.is_finite())?;
        let mut local = old.to_transform().ok_or(SceneError::Sheared)?;
        self.exact.check_invertible()?;
        if self.rotation_of(old)? == rotation {
            return Ok(None);
        }
        // P R S is Q times a symmetric stretch just when Pᵀ Q S⁻¹ is R times one.
        let (wanted, lengths) = (D::widen_transform(&rotated).axes, axis_lengths::<D>(local));
        let axes = from_fn(|i| {
            WideVec(self.exact.map.axes.map(|axis| axis.dot(wanted[i])))
                * D::WideNumber::from(self.mirrors[i] / lengths[i])
        });
        *D::parts(&mut local).1 = nearest_rotation::<D>(axes)?;
        Ok(Some(local))
    }
}

/// `local` at this world position. `None` if it is there already. Its parent's frame is `exact`,
/// and `rounded` as the solver works it out.
pub(crate) fn moved<D: Space>(
    exact: &LocalChain<D::WideNumber>,
    rounded: D::Affine,
    mut local: Local<D>,
    position: D::Vector,
) -> Result<Option<Local<D>>, SceneError> {
    let position = D::widen_vector(position);
    SceneError::check_finite(position.is_finite())?;
    exact.check_invertible()?;
    SceneError::check_finite(rounded.is_finite())?;
    if D::widen_affine(&(rounded * local.to_affine())).translation == position {
        return Ok(None);
    }
    let placed = WideAffine { translation: position, ..WideAffine::IDENTITY };
    let below = D::widen_affine(&rounded).inverse_times(&placed);
    let translation = below.ok_or(SceneError::SingularParent)?.translation;
    match &mut local {
        Local::Transform(transform) => *D::parts(transform).0 = D::narrow_vector(translation),
        Local::Affine(affine) => {
            *affine = D::narrow_affine(&WideAffine { translation, ..D::widen_affine(affine) });
        }
    }
    Ok(Some(local))
}

/// The magnitude of the scale along each axis, never zero.
fn axis_lengths<D: Space>(mut transform: D::Transform) -> [f64; 3] {
    let lengths = D::widen_vector(*D::parts(&mut transform).2).abs().0.map(Real::to_f64);
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let longest = lengths.into_iter().fold(0.0, larger);
    if longest == 0.0 {
        [1.0; 3]
    } else {
        lengths.map(|length| larger(length / longest, shortest_axis::<D>()))
    }
}

/// The rotation nearest to axes that do not mirror.
fn nearest_rotation<D: Space>(axes: [WideVecOf<D>; 3]) -> Result<D::Rotation, SceneError> {
    SceneError::check_finite(axes.iter().all(|axis| axis.dot(*axis).is_finite()))?;
    let turn = D::unstretched(&WideAffine { axes, ..WideAffine::IDENTITY }, FLAT);
    Ok(*D::parts(&mut D::nearest_transform(&turn, &Default::default())).1)
}
