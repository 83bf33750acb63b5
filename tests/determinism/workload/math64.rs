//! The value types in f64: the paths that differ from f32, and a sample of the rest.

use kinetree::{
    Angle, DAffine2, DMat3, DMat4, DQuat, DRot2, DTransform3, DVec2, DVec3, DVec4, EulerRot,
};

use super::hasher::{Hasher, add};

const ROUNDS: usize = 24;

pub fn values(h: &mut Hasher) {
    for round in 0..ROUNDS {
        let magnitude = [1.0, 37.0, 1e-9, 1e-200, 1e200, 3e-310][round % 6];
        vectors(h, magnitude);
        rotations(h, magnitude);
        transforms(h, magnitude);
        matrices(h, magnitude);
    }
}

/// Products and inverses of transforms, in both widths.
pub fn composition(h: &mut Hasher) {
    for _ in 0..ROUNDS {
        let (a, b, c, d) = (h.transform3(), h.transform3(), h.transform2(), h.transform2());
        let (a, c) = (a.with_scale(a.scale.signum() * 1.1), c.with_scale(c.scale.signum() * 1.1));
        add!(h: a.try_mul(b), b.try_mul(a), a.try_inverse(), c.try_mul(d), c.try_inverse());
        let product = a.as_dtransform3().try_mul(b.as_dtransform3());
        h.add(product.map(|t| (t.translation, t.rotation, t.scale)));
    }
}

/// The division fills every bit.
#[inline(never)]
fn vec4(h: &mut Hasher) -> DVec4 {
    h.vec4().as_dvec4() / 0.9
}

fn angle(h: &mut Hasher) -> Angle {
    h.angle() / 0.9
}

#[inline(never)]
fn vectors(h: &mut Hasher, magnitude: f64) {
    let (a, b, t) = (vec4(h).xyz() * magnitude, vec4(h).xyz(), vec4(h).x * 2.0);
    add!(h: a.dot(b), a.length(), a.element_product(), a.angle_between(b), a.xy().angle_to(b.xy()));
    add!(h: DVec2::from_angle(angle(h) * h.magnitude()).to_array(), a.as_vec3(), a.angle_to(b, DVec3::ONE));
    let results = [
        a.normalize_or_zero(),
        a.cross(b),
        a.lerp(b, t),
        a.slerp(b, t),
        a.reflect(b),
        a.move_towards(b, t),
        a.round(),
    ];
    h.add(results.map(DVec3::to_array));
}

#[inline(never)]
fn rotations(h: &mut Hasher, magnitude: f64) {
    let (a, b) = (DQuat::from_vec4(vec4(h) * magnitude), DQuat::from_vec4(vec4(h)));
    let (u, v, t) = (vec4(h).xyz(), vec4(h).xyz(), vec4(h).x * 2.0);
    add!(h: (a * u).to_array(), a.angle_between(b), a.twist_angle(v), a.to_euler(EulerRot::YXZ));
    add!(h: (a * b).to_array(), a.slerp(b, t).to_array(), a.lerp(b, t).to_array(), DQuat::from_scaled_axis(u).to_array());
    add!(h: DQuat::from_rotation_arc(u, v * 1e-9 - u).to_array(), DQuat::look_to(DVec3::Z, DVec3::Y, u, v).map(DQuat::to_array));
    add!(h: DRot2::from_angle(angle(h)).slerp(h.rot2().as_drot2(), t).to_array());
}

#[inline(never)]
fn transforms(h: &mut Hasher, magnitude: f64) {
    let mut a = h.transform3().as_dtransform3();
    a.rotate_around(vec4(h).xyz(), DQuat::from_vec4(vec4(h)));
    let b = DTransform3 { scale: a.scale * magnitude, ..a }.to_affine();
    for affine in [b, b * a] {
        add!(h: affine.determinant(), affine.try_inverse().map(|inverse| inverse.to_cols_array()));
        add!(h: affine.nearest_transform().to_affine().to_cols_array(), affine.to_transform().is_some());
    }
    let flat = DAffine2::from_cols(vec4(h).xy() * magnitude, vec4(h).xy(), vec4(h).xy());
    add!(h: flat.nearest_transform().to_affine().to_cols_array(), flat.determinant());
}

#[inline(never)]
fn matrices(h: &mut Hasher, magnitude: f64) {
    let m = DMat4::from_cols(vec4(h) * magnitude, vec4(h), vec4(h), vec4(h));
    add!(h: m.determinant(), m.try_inverse().map(|inverse| inverse.to_cols_array()), (m * vec4(h)).to_array());
    add!(h: DMat3::from_axis_angle(m.x_axis.xyz(), angle(h)).to_cols_array());
    let projection = DMat4::perspective_rh(angle(h).abs() * 0.4, 1.5, magnitude, 1e12);
    h.add(projection.map(|matrix| matrix.to_cols_array()));
}
