//! The local to store for a placement that was worked out in f64.

use crate::math::{WideAffine, WideVec};
use crate::space::{Local, Numbers, Space};

/// Shear below this cosine is dropped as rounding, so that a transform is stored. A world that is
/// set with a length this near to the one that it has keeps that length.
pub(super) const NEGLIGIBLE: f64 = 2e-6;

/// How much of a difference between the old local and the new is only rounding.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    /// Of the direction of an axis, in radians.
    pub rotation: f64,
    /// Of the length of an axis, as a fraction.
    pub scale: f64,
    /// Of the cosine between two axes.
    pub shear: f64,
}

impl Noise {
    /// For a local computed in f64 from other locals.
    pub const OF_LOCALS: Self = Self { rotation: 1e-9, scale: 1e-9, shear: NEGLIGIBLE };

    /// For a world that may have been read, decomposed and put together again in f32, under a
    /// parent whose own world is off by `distortion`.
    pub fn of_a_world(distortion: f64) -> Self {
        let inherited =
            2.0 * if distortion < 2.0 * NEGLIGIBLE { distortion } else { 2.0 * NEGLIGIBLE };
        let shape = NEGLIGIBLE + inherited;
        Self { rotation: 0.3 * NEGLIGIBLE + inherited, scale: shape, shear: shape }
    }
}

/// `placement` after an orbit of `point`.
pub(super) fn orbited<D: Space>(
    placement: &WideAffine,
    point: D::Vector,
    rotation: D::Rotation,
) -> WideAffine {
    let mut turn = D::Transform::default();
    *D::parts(&mut turn).1 = rotation;
    let (turn, point) = (D::widen_transform(&turn), D::widen_vector(point));
    let offset = (placement.translation - point).anchored_about(D::axis(rotation));
    WideAffine { translation: point + turn.transform_vector(offset), ..turn * *placement }
}

/// The local to store for `new`, as like `old` as it can be: each part that has not changed keeps
/// its bits, and a mirror stays on its axis.
pub(super) fn refit<D: Space>(old: Local<D>, new: &WideAffine, noise: Noise) -> Local<D> {
    let affine = D::narrow_affine(new);
    if !affine.is_finite() || new.is_sheared(noise.shear) {
        return Local::Affine(affine);
    }
    let transform = match old {
        Local::Affine(_) => D::nearest_transform(new, &Default::default()),
        Local::Transform(old) => refit_parts::<D>(old, new, noise),
    };
    // An axis can be too long for a scale although each of its entries fits.
    if transform.is_finite() { Local::Transform(transform) } else { Local::Affine(affine) }
}

fn refit_parts<D: Space>(mut old: D::Transform, new: &WideAffine, noise: Noise) -> D::Transform {
    let directions = |affine: &WideAffine| WideAffine {
        axes: affine.axes.map(|axis| axis.try_normalize().unwrap_or(axis)),
        ..*affine
    };
    let is_unturned =
        directions(new).departure_from(&directions(&D::widen_transform(&old))) <= noise.rotation;
    let old_scale = D::widen_vector(*D::parts(&mut old).2).0;
    let mut fitted = if is_unturned { old } else { D::nearest_transform(new, &old) };
    let (translation, _, scale) = D::parts(&mut fitted);
    let fitted_scale = D::widen_vector(*scale).0;
    *translation = D::narrow_vector(new.translation);
    *scale = D::narrow_vector(WideVec(core::array::from_fn(|i| {
        let scale =
            if is_unturned { new.axes[i].length().copysign(old_scale[i]) } else { fitted_scale[i] };
        if (scale - old_scale[i]).abs() <= noise.scale * old_scale[i].abs() {
            old_scale[i]
        } else {
            scale
        }
    })));
    fitted
}
