//! The local to store for a placement that was worked out in wide numbers.

use crate::math::{Real, WideAffine, WideVec};
use crate::space::{Local, Numbers, Space, WideOf};

/// Shear below this cosine is dropped as rounding, so that a transform is stored. A world that is
/// set with a length this near to the one that it has keeps that length.
pub(super) fn negligible<D: Space>() -> f64 {
    D::WideNumber::threshold(2e-6, 1e-13)
}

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
    /// For a local computed in wide numbers from other locals.
    pub fn of_locals<D: Space>() -> Self {
        let noise = D::WideNumber::threshold(1e-9, 1e-14);
        Self { rotation: noise, scale: noise, shear: negligible::<D>() }
    }

    /// For a world that may have been read, decomposed and put together again, under a
    /// parent whose own world is off by `distortion`.
    pub fn of_a_world<D: Space>(distortion: f64) -> Self {
        let negligible = negligible::<D>();
        let inherited =
            2.0 * if distortion < 2.0 * negligible { distortion } else { 2.0 * negligible };
        let shape = negligible + inherited;
        Self { rotation: 0.3 * negligible + inherited, scale: shape, shear: shape }
    }
}

pub(crate) fn only_turning<D: Space>(rotation: D::Rotation) -> D::Transform {
    let mut turn = D::Transform::default();
    *D::parts(&mut turn).1 = rotation;
    turn
}

pub(super) fn directions<D: Space>(affine: &WideOf<D>) -> WideOf<D> {
    WideAffine { axes: affine.axes.map(|axis| axis.try_normalize().unwrap_or(axis)), ..*affine }
}

/// `placement` after an orbit of `point`.
pub(super) fn orbited<D: Space>(
    placement: &WideOf<D>,
    point: D::Vector,
    rotation: D::Rotation,
) -> WideOf<D> {
    let turn = only_turning::<D>(rotation);
    let (turn, point) = (D::widen_transform(&turn), D::widen_vector(point));
    let offset = (placement.translation - point).anchored_about(D::axis(rotation));
    let offset = turn.transform_vector(offset).keeping_orbit(offset, D::axis(rotation));
    WideAffine {
        translation: point + offset,
        ..(turn * *placement).keeping_turned_shape(placement)
    }
}

/// The local to store for `new`, as like `old` as it can be: each part that has not changed keeps
/// its bits, and a mirror stays on its axis.
pub(super) fn closest_local<D: Space>(old: Local<D>, new: &WideOf<D>, noise: Noise) -> Local<D> {
    let affine = D::narrow_affine(new);
    if !affine.is_finite() || new.is_sheared(noise.shear) {
        return Local::Affine(affine);
    }
    let transform = match old {
        Local::Affine(_) => D::nearest_transform(new, &Default::default()),
        Local::Transform(old) => closest_transform::<D>(old, new, noise),
    };
    // An axis can be too long for a scale although each of its entries fits.
    if transform.is_finite() { Local::Transform(transform) } else { Local::Affine(affine) }
}

fn closest_transform<D: Space>(
    mut old: D::Transform,
    new: &WideOf<D>,
    noise: Noise,
) -> D::Transform {
    let before = directions::<D>(&D::widen_transform(&old));
    let is_unturned = directions::<D>(new).departure_from(&before) <= noise.rotation;
    let old_scale = D::widen_vector(*D::parts(&mut old).2).0;
    let mut fitted = if is_unturned { old } else { D::nearest_transform(new, &old) };
    let (translation, _, scale) = D::parts(&mut fitted);
    let fitted_scale = D::widen_vector(*scale).0;
    *translation = D::narrow_vector(new.translation);
    *scale = D::narrow_vector(WideVec(core::array::from_fn(|i| {
        let scale =
            if is_unturned { new.axes[i].length().copysign(old_scale[i]) } else { fitted_scale[i] };
        if (scale - old_scale[i]).abs() <= old_scale[i].abs() * noise.scale {
            old_scale[i]
        } else {
            scale
        }
    })));
    fitted
}
