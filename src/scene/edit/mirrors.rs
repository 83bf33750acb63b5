//! Which axes a node's mirrors lie on. A matrix cannot tell, yet its rotation depends on them.

use core::array::from_fn;

use crate::math::{Real, WideVec};
use crate::space::{Local, Space};

/// The signs of the scale. An affine has its mirror on x, as when it is decomposed.
pub(super) fn mirrors_of<D: Space>(local: Local<D>) -> [f64; 3] {
    let sign = |is_mirrored| if is_mirrored { -1.0 } else { 1.0 };
    match local {
        Local::Transform(mut transform) => {
            D::widen_vector(*D::parts(&mut transform).2).0.map(|scale| sign(scale < 0.0))
        }
        Local::Affine(affine) => {
            let affine = D::widen_affine(&affine);
            [sign(affine.determinant() < 0.0 && affine.is_invertible()), 1.0, 1.0]
        }
    }
}

pub(super) fn combined(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    from_fn(|i| a[i] * b[i])
}

/// A pattern for [`closest_local`](super::closest_local::closest_local) that is like `local`, but has these mirrors.
pub(super) fn with_mirrors<D: Space>(local: Local<D>, mirrors: [f64; 3]) -> Local<D> {
    let mut pattern = match local {
        _ if mirrors_of(local) == mirrors => return local,
        Local::Transform(transform) => transform,
        Local::Affine(_) => Default::default(),
    };
    let scale = D::parts(&mut pattern).2;
    let lengths = D::widen_vector(*scale).0;
    *scale = D::narrow_vector(WideVec(from_fn(|i| lengths[i].abs() * mirrors[i])));
    Local::Transform(pattern)
}
