//! Explicit conversions between f32 and f64, under glam's names.

use super::*;

macro_rules! conversions {
    ($($single:ident $double:ident $narrow:ident $widen:ident, |$value:ident, $target:ident, $float:ident| $body:expr;)+) => {$(
        impl $single {
            #[doc = concat!("The same value in f64, as a [`", stringify!($double), "`].")]
            #[inline]
            pub fn $widen(&self) -> $double {
                type $target = $double;
                let ($value, $float) = (self, f64::from);
                $body
            }
        }

        impl $double {
            #[doc = concat!("The nearest [`", stringify!($single), "`]. A number beyond f32 becomes infinite.")]
            #[inline]
            pub fn $narrow(&self) -> $single {
                type $target = $single;
                let ($value, $float) = (self, |number: f64| number as f32);
                $body
            }
        }
    )+};
}

conversions! {
    Vec2 DVec2 as_vec2 as_dvec2, |v, To, float| To::from_array(v.to_array().map(float));
    Vec3 DVec3 as_vec3 as_dvec3, |v, To, float| To::from_array(v.to_array().map(float));
    Vec4 DVec4 as_vec4 as_dvec4, |v, To, float| To::from_array(v.to_array().map(float));
    Quat DQuat as_quat as_dquat, |q, To, float| To::from_array(q.to_array().map(float));
    Mat3 DMat3 as_mat3 as_dmat3, |m, To, float| To::from_cols_array(&m.to_cols_array().map(float));
    Mat4 DMat4 as_mat4 as_dmat4, |m, To, float| To::from_cols_array(&m.to_cols_array().map(float));
    Affine2 DAffine2 as_affine2 as_daffine2, |m, To, float| To { rows: m.rows.map(|row| row.map(float)) };
    Affine3 DAffine3 as_affine3 as_daffine3, |m, To, float| To { rows: m.rows.map(|row| row.map(float)) };
    // Rounded to f32, a rotation is not of unit length in f64.
    Rot2 DRot2 as_rot2 as_drot2, |r, To, float| {
        let [cos, sin] = r.to_array().map(float);
        To::try_from_array([cos, sin]).unwrap_or(To::from_unit(cos, sin))
    };
}

macro_rules! by_parts {
    ($($from:ident $method:ident $to:ident: $vector:ident $rotation:ident;)+) => {$(
        impl $from {
            #[doc = concat!("Each part converted, as a [`", stringify!($to), "`].")]
            #[inline]
            pub fn $method(&self) -> $to {
                $to { translation: self.translation.$vector(), rotation: self.rotation.$rotation(), scale: self.scale.$vector() }
            }
        }
    )+};
}

by_parts! {
    Transform2 as_dtransform2 DTransform2: as_dvec2 as_drot2;
    Transform3 as_dtransform3 DTransform3: as_dvec3 as_dquat;
    DTransform2 as_transform2 Transform2: as_vec2 as_rot2;
    DTransform3 as_transform3 Transform3: as_vec3 as_quat;
}
